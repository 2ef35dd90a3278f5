// The promise, on exactly known roots and before the exact judge. ROOTNET_PROPERTY_CASES sets the cases per
// number type, and ROOTNET_PROPERTY_SEED the seed.

#include <roots/awkward.hpp>
#include <roots/exact_judge.hpp>
#include <roots/judge.hpp>
#include <roots/known_roots.hpp>

#include <rootnet/roots.hpp>
#if defined(EVERY_NUMBER_TYPE)
#include <rootnet/roots/detail/two_word_rows.hpp>
#endif

#include <doctest/doctest.h>

#include <complex>
#include <cstdlib>
#include <iomanip>
#include <limits>
#include <numbers>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#if defined(__x86_64__) && defined(__GLIBC__)
#include <fpu_control.h>
#endif

namespace {

using namespace rootnet;

unsigned long setting(const char* name, unsigned long fallback) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : fallback;
}

template <class T>
std::string spelled_out(const Polynomial<T>& p) {
  std::ostringstream text;
  text << std::setprecision(std::numeric_limits<RealOf<T>>::max_digits10) << p;
  return text.str();
}

}  // namespace

#if defined(EVERY_NUMBER_TYPE)
#define NUMBER_TYPES double, float, long double, std::complex<double>, boost::multiprecision::cpp_bin_float_50
#define OTHER_COMPLEX_TYPES \
  std::complex<float>, std::complex<long double>, std::complex<boost::multiprecision::cpp_bin_float_50>
#define LANE_TYPES double, float, std::complex<double>, std::complex<float>
#define JUDGED_TYPES NUMBER_TYPES, OTHER_COMPLEX_TYPES
#else
#define NUMBER_TYPES double
#define LANE_TYPES double
#define JUDGED_TYPES double
#endif

#if defined(EVERY_NUMBER_TYPE) && defined(__x86_64__) && defined(__GLIBC__)
TEST_CASE("long double is right when the caller has cut the x87 unit to 53 bits") {
  fpu_control_t usual = 0;
  _FPU_GETCW(usual);
  const auto narrow = static_cast<fpu_control_t>((usual & ~_FPU_EXTENDED) | _FPU_DOUBLE);
  _FPU_SETCW(narrow);
  const auto result = solve(Polynomial<long double>::from_ascending({-1, 3}));
  _FPU_SETCW(usual);
  CHECK(test::fault(result, {{test::Reference(1) / 3}}) == "");
}
#endif

TEST_CASE_TEMPLATE("every disc of a quadratic holds its root", T, NUMBER_TYPES) {
  if constexpr (std::is_floating_point_v<T>) {
    using test::Reference;
    using Limits = std::numeric_limits<T>;
    Random random(setting("ROOTNET_PROPERTY_SEED", 1));
    for (unsigned long index = 0; index < setting("ROOTNET_PROPERTY_CASES", 2000); ++index) {
      const int orders = index % 2 == 0 ? 3 : std::min(Limits::max_exponent / 3 - 2, 400);
      const auto draw = [&] {
        return static_cast<T>(random.normal()) / 3 *
               static_cast<T>(std::exp2(random.uniform(-orders, orders) / 2));
      };
      const T a = draw();
      const T b = index % 7 == 0 ? draw() * Limits::min() : draw() * draw();
      // Near a double root, at every distance down to the last digit.
      const T offset = static_cast<T>(random.normal() * std::exp2(-random.uniform(0, Limits::digits + 8)));
      const T c = index % 3 == 0 && index % 7 != 0 && orders == 3 ? b * b / (4 * a) * (1 + offset) : draw();

      const Reference h = Reference(b) / -2;
      const Reference discriminant = h * h - Reference(a) * c;
      const Reference root = sqrt(abs(discriminant));
      const Reference outer = h < 0 ? h - root : h + root;
      const auto exact = discriminant > 0
                             ? std::vector<test::ExactRoot>{{outer / a}, {c / outer}}
                             : std::vector<test::ExactRoot>{{h / a, root / a}, {h / a, -root / a}};
      const auto p = Polynomial<T>::from_ascending({c, b, a});
      const std::string problem = test::fault(solve(p), exact);
      CHECK_MESSAGE(problem.empty(), problem, ": ", spelled_out(p));
    }
  }
}

TEST_CASE_TEMPLATE("every disc holds its root", T, NUMBER_TYPES) {
  test::KnownRootsGenerator<T> generate(setting("ROOTNET_PROPERTY_SEED", 1));
  const unsigned long cases = setting("ROOTNET_PROPERTY_CASES", 2000);
  for (unsigned long index = 0; index < cases; ++index) {
    const test::KnownRoots<T> known = generate();
    const auto p = Polynomial<T>::from_ascending(known.coefficients);
    const Options options{.accuracy = index % 5 == 4 ? Accuracy::backward_stable : Accuracy::full};
    const test::Demands demands{.real_coefficients = !detail::is_complex<T>, .accuracy = options.accuracy};
    std::string problem;
    if (index % 3 == 0) {
      problem = test::fault(solve(p, options), known.roots, demands);
    } else if (index % 3 == 1) {
      using Seeds = std::conditional_t<std::is_same_v<T, double>, CauchySeeds, NewtonPolygonSeeds>;
      problem = test::fault(solve_dk(p, Seeds{}, options), known.roots, demands);
    } else {
      problem = test::fault(solve_batch(known.coefficients, p.degree(), options)[0], known.roots, demands);
    }
    CHECK_MESSAGE(problem.empty(), "case ", index, ": ", problem, ": ", spelled_out(p));
  }
}

TEST_CASE_TEMPLATE("the exact judge finds no fault", T, JUDGED_TYPES) {
  constexpr std::size_t rows = 40;  // more than one tile
  const unsigned long seed = setting("ROOTNET_PROPERTY_SEED", 1);
  test::AwkwardGenerator<T> generate(seed);
  for (unsigned long turn = 0; turn * rows < setting("ROOTNET_PROPERTY_CASES", 640); ++turn) {
    const std::size_t degree = turn % 16 == 15 ? 9 + turn / 16 % 6 : 1 + (turn + turn / 16) % 8;
    const Options options{.accuracy = turn % 5 == 4 ? Accuracy::backward_stable : Accuracy::full};
    const judge::Promise promise{!detail::is_complex<T>, options.accuracy == Accuracy::full};
    std::vector<T> all;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const T& a : generate(degree)) all.push_back(a);
    }
    const auto batch = solve_batch(all, degree, options);
    for (std::size_t row = 0; row < rows; ++row) {
      const auto p = Polynomial<T>::from_ascending(std::span(all).subspan(row * (degree + 1), degree + 1));
      const judge::Coefficients exact = judge::coefficients_of(p.coefficients());
      std::string problem = row % 2 == 0 ? judge::fault(exact, batch[row], promise)
                                         : judge::fault(exact, solve(p, options), promise);
      if (const Stability verdict = stability(batch[row], UnitCircle{});
          verdict != Stability::boundary && row % 8 == 0 && degree < 6) {
        if ((judge::roots_within(exact, {}, {1, 0}) == degree) != (verdict == Stability::inside))
          problem += " wrong verdict on the unit circle";
      }
      CHECK_MESSAGE(problem.empty(), "turn ", turn, ", row ", row, ": ", problem, ": ", spelled_out(p));
    }
  }
}

TEST_CASE_TEMPLATE("the exact judge finds no fault with ordinary rows, which stay in lanes", T, LANE_TYPES) {
  Random random(setting("ROOTNET_PROPERTY_SEED", 1));
  for (const std::size_t degree : {2U, 3U, 4U, 5U, 9U, 17U}) {
    const std::size_t rows = 3 + setting("ROOTNET_PROPERTY_CASES", 640) / (degree * degree);
    std::vector<T> all(rows * (degree + 1));
    for (std::size_t k = 0; k < all.size(); ++k) {
      // Every third row has roots of many sizes, which need the reversed polynomial and rescaled sums.
      const auto draw = [&] {
        return static_cast<RealOf<T>>(random.normal() *
                                      std::exp2(k / (degree + 1) % 3 == 0 ? random.uniform(-12, 12) : 0));
      };
      all[k] = draw();
      if constexpr (detail::is_complex<T>) all[k].imag(draw());
    }
    const auto batch = solve_batch(all, degree);
    for (std::size_t row = 0; row < rows; ++row) {
      const auto p = Polynomial<T>::from_ascending(std::span(all).subspan(row * (degree + 1), degree + 1));
      const judge::Coefficients exact = judge::coefficients_of(p.coefficients());
      const judge::Promise promise{!detail::is_complex<T>};
      const std::string problem =
          judge::fault(exact, batch[row], promise) + judge::fault(exact, solve(p), promise);
      CHECK_MESSAGE(problem.empty(), problem, ": ", spelled_out(p));
    }
  }
}

#if defined(EVERY_NUMBER_TYPE)
TEST_CASE("rows of two words are proved for every polynomial that the words can stand for") {
  Random random(setting("ROOTNET_PROPERTY_SEED", 1));
  test::AwkwardGenerator<double> generate(setting("ROOTNET_PROPERTY_SEED", 1));
  for (const std::size_t degree : {1U, 2U, 3U, 4U, 7U, 41U}) {
    const std::size_t rows = degree > 40 ? 1 : setting("ROOTNET_PROPERTY_CASES", 640) / 16;
    std::vector<double> high;
    std::vector<double> low;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const double a : generate(degree)) {
        high.push_back(row % 2 == 0 ? random.normal() : a);
        low.push_back(high.back() * 0x1p-53 * random.uniform(-1, 1));
      }
    }
    const Batch<double> batch(rows, degree, [&](const BatchOutput<double>& output) {
      detail::solve_two_word_rows<Aberth>({high.data(), low.data(), rows, degree}, NewtonPolygonSeeds{},
                                          output);
      return Status::converged;
    });
    for (std::size_t row = 0; row < rows; ++row) {
      if (row % 2 == 1 && batch[row].status == Status::sweep_limit) continue;
      judge::Coefficients exact;
      for (std::size_t k = row * (degree + 1); exact.size() <= degree; ++k) {
        // The judge's cost grows fast with the degree and the digits.
        judge::Number unknown = judge::exactly(degree > 40 ? 0 : random.uniform() < 0.5 ? high[k] : -high[k]);
        unknown.exponent -= 100;
        exact.push_back(judge::exactly(high[k]) + judge::exactly(low[k]) + unknown);
      }
      CHECK_MESSAGE(judge::fault(exact, batch[row]) == "", "degree ", degree, ", row ", row);
    }
  }
}

TEST_CASE("the exact judge counts roots to the last bit, and objects to a false disc") {
  const auto p = judge::coefficients_of(std::vector{-2.0, 0.0, 1.0});
  const double root = std::numbers::sqrt2;  // just above the true one
  CHECK(judge::roots_within(p, {}, judge::exactly(root)) == 2);
  CHECK(judge::roots_within(p, {}, judge::exactly(std::nextafter(root, 0.0))) == 0);
  CHECK(judge::roots_within(judge::coefficients_of(std::vector{-1.0, 3.0, -3.0, 1.0}), {1, 0}, {}) == 3);

  auto result = solve(Polynomial<double>::from_ascending({-2, 0, 1}));
  result.radii[1] = 9.6673e-17;  // the distance is 9.66729e-17
  CHECK(judge::fault(p, result) == "");
  result.radii[1] = 9.6672e-17;
  CHECK(judge::fault(p, result) == "a disc misses its root");
  auto pair = solve(Polynomial<double>::from_ascending({1, -2, 1}));
  pair.roots = {{1, -1e-17}, {1, 1e-17}};
  pair.multiplicities = {1, 1};
  CHECK(judge::fault(judge::coefficients_of(std::vector{1.0, -2.0, 1.0}), pair) ==
        "a real root has an imaginary part");
  result.roots[1] = root + 1e-13;
  result.radii[1] = 1;
  CHECK(judge::fault(p, result, {.full_accuracy = false}) == "residual above 4 n eps");
}

TEST_CASE("the exact judge accepts a root at zero on the rim of its neighbour's disc") {
  constexpr double step = std::numeric_limits<double>::denorm_min();
  const std::vector a{0.0, step, 0.45};  // the other root is -2.22 steps
  auto result = solve(Polynomial<double>::from_ascending(a));
  CHECK(judge::fault(judge::coefficients_of(a), result) == "");
  result.roots[0] = -step;
  result.radii[0] = step;
  CHECK(judge::fault(judge::coefficients_of(a), result) == "a disc misses its root");
}
#endif
