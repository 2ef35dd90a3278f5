// The near-linear stage. Small polynomials are handed to it directly, as `solve` would never do.

#include <roots/exact_judge.hpp>
#include <roots/families.hpp>

#include <rootnet/roots.hpp>
#include <rootnet/roots/detail/stages/annuli.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <numbers>
#include <span>
#include <string>
#include <vector>

namespace annuli_test {

using namespace rootnet;
using namespace rootnet::detail;
using test::ExactRoot;
using test::Reference;

/// A state with room for the search at any degree.
struct Problem {
  Input input;
  Options options{};
  Job job{nullptr, {}, {options, input.degree()}};
  Workspace<0> workspace{};
  State state{job, {}, input, {}, workspace.reserve(pipeline_bytes(input.degree() + 100))};

  /// As if each root were worth a millisecond.
  std::span<Disc> search() const { return AnnulusSearch(state, 1e6).run(); }
};

/// Kinds 0 to 5: noise, small whole numbers, decay, wide scaling, a cluster of roots, and a smooth window.
std::vector<double> draw_coefficients(Random& random, std::size_t degree, std::size_t parts,
                                      unsigned long kind) {
  std::vector<double> a((degree + 1) * parts);
  const double strength = random.uniform(0, 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::size_t power = i / parts;
    const double t = static_cast<double>(power) / static_cast<double>(degree);
    a[i] = kind == 1 ? std::round(random.normal()) : random.normal();
    if (kind == 2) a[i] *= std::exp(-600 * strength * t);
    if (kind == 3) a[i] *= std::exp(8 * strength * random.normal());
    if (kind == 5) a[i] = std::exp(-160 * strength * (t - 0.5) * (t - 0.5));
  }
  if (kind == 1) a.front() = a.back() = 1;
  // Multiplying by (x - 1)^m in double scatters m roots about 1, and harms the condition of those nearby.
  const auto cluster = kind == 4 ? static_cast<std::size_t>(strength * static_cast<double>(degree) / 2) : 0;
  std::fill_n(a.rbegin(), cluster * parts, 0);
  for (std::size_t m = 0; m < cluster; ++m) {
    for (std::size_t i = a.size(); i-- > 0;) a[i] = (i >= parts ? a[i - parts] : 0) - a[i];
  }
  return a;
}

judge::Number exact_value(const Dyadic& x) {
  return {judge::Integer(x.mantissa), 0, static_cast<long>(x.exponent)};
}

/// Each disc must hold exactly one root, be small, and stay clear of the others and of all mirror images.
std::string fault_of(const Input& input, std::span<const Disc> discs) {
  judge::Coefficients p;
  for (std::size_t k = 0; k <= input.degree(); ++k) {
    const judge::Number im = exact_value(input.exact(k, 1));
    p.push_back(exact_value(input.exact(k, 0)) + judge::Number{0, im.re, im.exponent});
  }
  for (const Disc& disc : discs) {
    const std::complex<double> z = position(disc.centre);
    const auto radius = narrow<double>(disc.radius);
    if (judge::roots_within(p, judge::exactly(z), judge::exactly(radius)) != 1)
      return "a disc misses its root";
    if (!(radius < 0x1p-52 * std::abs(z))) return "a radius is too large";
    if (input.is_real() && z.imag() != 0 && z.imag() <= radius) return "a disc reaches below the axis";
    for (const Disc* other = discs.data(); other != &disc; ++other) {
      if (abs(disc.centre - other->centre) <= disc.radius + other->radius) return "one root twice";
    }
  }
  return "";
}

ExactRoot operator*(const ExactRoot& a, const ExactRoot& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

ExactRoot reference_of(const TwoWords<Double>& x) {
  return {Reference(x.high.re.values) + x.low.re.values, Reference(x.high.im.values) + x.low.im.values};
}

double distance(const ExactRoot& a, const ExactRoot& b) {
  return std::hypot(static_cast<double>(a.re - b.re), static_cast<double>(a.im - b.im));
}

Models models_beside(const State& state, double edge, Annulus& annulus, Scratch& scratch) {
  annulus = Annulus::beside(polygon_of(state.terms.all, scratch), edge, 1, 0, 64);
  Models models(state.terms.all, annulus, 32, scratch);
  models.start(0.1);
  for (std::size_t task = 0; task < models.fold_tasks(); ++task) models.fold(task);
  models.fft.run(0);
  return models;
}

TEST_CASE("the search's discs pass the exact judge") {
  const char* const setting = std::getenv("ROOTNET_PROPERTY_CASES");
  Random random(1);
  std::size_t roots = 0;
  std::size_t proved = 0;
  for (unsigned long index = 0; index < (setting != nullptr ? std::stoul(setting) : 96); ++index) {
    const auto degree = static_cast<std::size_t>(random.uniform(2, 48));
    const std::size_t parts = index / 6 % 2 + 1;
    const std::vector<double> a = draw_coefficients(random, degree, parts, index % 6);
    // Every other round of kinds has coefficients of about 200 bits.
    std::vector<Dyadic> longer;
    for (const double x : a) {
      const Dyadic word = to_dyadic(x);
      longer.push_back(
          {word.mantissa * ((BigInt(1) << 150) + (BigInt(1) << 99) / (longer.size() + 3)), word.exponent});
    }
    const Problem problem{index / 12 % 2 == 0 ? Input(a, parts == 2) : Input(longer, parts == 2)};
    const std::span<Disc> discs = problem.search();
    INFO("case ", index);
    REQUIRE(fault_of(problem.input, discs) == "");
    roots += degree;
    for (const Disc& disc : discs) proved += parts == 1 && position(disc.centre).imag() > 0 ? 2 : 1;
  }
  CHECK(proved > roots * 3 / 4);
}

TEST_CASE("the roots of unity are as accurate as the proof assumes") {
  // The largest table is made of these square roots, with at most 19 products for an entry.
  ExactRoot exact{0, 1};
  TwoWordComplex turn{{{0, 1}, 0}};
  for (int level = 0; level < 20; ++level) {
    const Reference cosine = sqrt((1 + exact.re) / 2);
    exact = {cosine, exact.im / (2 * cosine)};
    turn = half_angle(turn.value());
    CHECK(distance(reference_of(turn.value()), exact) <= (twiddle_error / 19 - 64) * 0x1p-106);
  }
}

TEST_CASE("a model is within its error bound, near the unit circle and far from it") {
  const std::vector<double> a = test::normal_rows(1, 900);
  const Problem problem{Input(a, false)};
  for (const double edge : {0.0, 0.03, -0.2, 0.5}) {
    Scratch scratch = problem.state.scratch;
    Annulus annulus{Annulus::min_cells};
    const Models models = models_beside(problem.state, edge, annulus, scratch);
    constexpr std::size_t cell = 21;
    WordBlock points{};
    for (std::size_t i = 0; i < WordBlock::lanes; ++i) {
      const auto x = std::polar(Annulus::reach * static_cast<double>(i) / 7, 2.4 * static_cast<double>(i));
      points.store<Double>(i, {{x.real(), x.imag()}, Double(0)});
    }
    const WordBlock values = models.evaluate(cell, points);
    const ExactRoot centre = reference_of(models.centre(cell).value());
    for (std::size_t i = 0; i < WordBlock::lanes; ++i) {
      const ExactRoot growth{1 + Reference(points.re[i]) * annulus.unit, points.im[i] * annulus.unit};
      const ExactRoot z = centre * growth;
      ExactRoot value{0, 0};
      ExactRoot divisor{ldexp(Reference(1), static_cast<int>(annulus.scale)), 0};
      for (std::size_t k = a.size(); k-- > 0;) {
        value = value * z;
        value.re += a[k];
        if (k < annulus.first) divisor = divisor * centre;
        if (static_cast<double>(k) < annulus.pivot) divisor = divisor * growth;
      }
      const double power =
          std::pow(std::hypot(points.re[i], points.im[i]), static_cast<double>(annulus.order));
      const double bound = models.error().fixed + models.error().tail * power;
      CHECK(distance(value, reference_of(values.load(i)) * divisor) <= bound * distance(divisor, {0, 0}));
      CHECK(bound < 0x1p-56);
    }
  }
}

TEST_CASE("a step from a poor point proves a true disc or none") {
  const std::vector<double> a = test::normal_rows(1, 30);
  const Problem problem{Input(a, false)};
  Scratch scratch = problem.state.scratch;
  Annulus annulus{Annulus::min_cells};
  const Models models = models_beside(problem.state, -0.07, annulus, scratch);
  const ModelError error = models.error();
  std::size_t proved = 0;
  std::size_t refused = 0;
  for (std::size_t cell = 0; cell < models.fft.rows; ++cell) {
    RoundedModel model(models, cell);
    const Points roots = CellSearch(model, 0.4).roots;
    for (int bits = 16; bits < 40 && roots.count > 0; bits += 2) {
      Points points;
      points.add(roots[0] + Double(two_to(-bits)));
      Harvest harvest{};
      CellProof(models, error, true, cell, model).advance(points, harvest);
      proved += harvest.count;
      refused += points.count;
      const Disc disc = Disc::simple({harvest.roots[0].centre, 0}, harvest.roots[0].radius);
      CHECK(fault_of(problem.input, {&disc, harvest.count}) == "");
    }
  }
  CHECK(proved > 20);
  CHECK(refused > 20);
}

TEST_CASE("the search finds nearly all roots that suit it, and gives up on a smooth window") {
  constexpr std::size_t degree = 4095;
  Random random(2);
  const auto found = [](const std::vector<double>& a) {
    return Problem{Input(a, a.size() > degree + 1)}.search().size();
  };
  for (unsigned long kind = 0; kind < 4; ++kind)
    CHECK(found(draw_coefficients(random, degree, 2, kind)) > degree - 16);
  // Many of these roots lie on the borders of cells. One is real.
  CHECK(found(std::vector<double>(degree + 1, 1)) == degree / 2 + 1);
  // The stopband of this filter is too deep for the usual models.
  constexpr std::size_t half = 2500;
  std::vector<double> filter(2 * half + 1);
  for (std::size_t k = 0; k < filter.size(); ++k) {
    const double x = static_cast<double>(k) - half;
    const double angle = std::numbers::pi * x / half;
    filter[k] = (x == 0 ? 1 : std::sin(x) / x) * (0.42 + 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle));
  }
  CHECK(Problem{Input(filter, false)}.search().size() > half * 99 / 100);
  std::vector<double> bell(degree + 1);
  for (std::size_t k = 0; k <= degree; ++k)
    bell[k] = std::exp(-200 * std::pow(static_cast<double>(k) / degree - 0.5, 2));
  CHECK(found(bell) == 0);
}

TEST_CASE("a long polynomial has the same roots by the search as by sweeps") {
  // Tiny ends add two roots that only the later stages can reach.
  std::vector<double> a = test::normal_rows(1, annulus_degree + 1);
  a.front() = 1e-9;
  a.back() = 1e-12;
  const auto p = Polynomial<double>::from_ascending(a);
  const auto searched = solve(p);
  const auto swept = solve(p, WarmStart(searched.roots));
  REQUIRE(searched.status == Status::converged);
  REQUIRE(swept.status == Status::converged);
  CHECK(!swept.seeds_declined);
  std::size_t apart = 0;
  for (std::size_t i = 0; i < p.degree(); ++i)
    apart += !(std::abs(searched.roots[i] - swept.roots[i]) <= searched.radii[i] + swept.radii[i]);
  CHECK(apart == 0);
  CHECK(test::same_bits(searched, solve(p, {.threads = 3})));

  int all_calls = 0;
  solve(p, {.progress = [&](const Progress&) { return ++all_calls > 0; }});
  REQUIRE(all_calls > 12);
  for (const int last_call : {2, 3, 4, all_calls / 2}) {
    int calls = 0;
    const auto stopped = solve(p, {.progress = [&](const Progress&) { return ++calls < last_call; }});
    CHECK(calls == last_call);
    CHECK(stopped.status == Status::cancelled);
    CHECK(stopped.roots.size() == p.degree());
  }
}

TEST_CASE("a warm start keeps its order when the search takes its place") {
  const auto p = Polynomial<double>::from_ascending(test::normal_rows(1, 4 * annulus_degree));
  std::vector<std::complex<double>> points = solve(p).roots;
  std::reverse(points.begin(), points.end());
  const auto followed = solve(p, WarmStart(points));
  CHECK(followed.seeds_declined);
  CHECK(std::ranges::equal(followed.roots, points));
}

TEST_CASE("the open roots are seeded at the sizes that the certified ones leave over") {
  const auto p = Polynomial<double>::from_roots({1e-30, 1e-10, 1, -2, 1e10, 1e30});
  Problem problem{Input(p.coefficients(), false)};
  std::vector<Disc> discs(p.degree());
  State& state = problem.state;
  state.discs = discs;
  state.open = discs.size();
  state.certify(
      std::vector{Disc::simple(1e-30, 0), Disc::simple(1, 0), Disc::simple(-2, 0), Disc::simple(1e10, 0)});
  seed_from_polygon(state);
  CHECK(std::abs(position(discs[0].centre)) == doctest::Approx(1e-10).scale(0).epsilon(0.01));
  CHECK(std::abs(position(discs[1].centre)) == doctest::Approx(1e30).epsilon(0.01));
}

}  // namespace annuli_test
