#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <cfenv>
#include <complex>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <vector>

using namespace rootnet;
using namespace rootnet::test;
using namespace std::complex_literals;

namespace {

template <class Result>
std::vector<std::complex<double>> values_of(const Result& result) {
  return result.roots;
}

using Values = std::vector<std::complex<double>>;

}  // namespace

TEST_CASE("roots that the type can hold come out exactly") {
  CHECK(values_of(solve(RealPolynomial::from_ascending({-6, 11, -6, 1}))) == Values{1, 2, 3});
  CHECK(values_of(solve_dk(RealPolynomial::from_ascending({-1, 0, 0, 0, 1}))) == Values{-1, -1i, 1i, 1});
  CHECK(values_of(solve(RealPolynomial::from_ascending({4, 0, 5, 0, 1}))) == Values{-2i, -1i, 1i, 2i});
  CHECK(values_of(solve(RealPolynomial::from_ascending({0, 0, 3, 2}))) == Values{-1.5, 0, 0});
  CHECK(values_of(solve(RealPolynomial::from_ascending({3, 2}))) == Values{-1.5});
}

TEST_CASE_TEMPLATE("random polynomials keep the promise", Method, Aberth, DurandKerner) {
  for (const std::size_t degree : {1U, 2U, 3U, 4U, 5U, 7U, 8U, 9U, 16U, 17U, 25U, 70U}) {
    for (std::uint64_t seed = 0; seed < 200 / (degree * degree) + 2; ++seed) {
      const auto p = RealPolynomial::from_ascending(normal_rows(1, degree, seed));
      const auto result = solve<Method>(p);
      CHECK(fault_by_newton(p.coefficients(), result) == "");
      CHECK(!result.used_safety_net);
      CHECK(fault_by_newton(p.coefficients(), solve<Method>(p, CauchySeeds{seed})) == "");
    }
  }
}

TEST_CASE("a quadratic gives the same bits alone and in a batch, whichever path it takes") {
  std::vector<double> rows = normal_rows(40, 2);
  rows.insert(rows.end(), {9, -6, 1, 0.01, -0.2, 1, 1, 0, 1, 0, 2, 1, 1e-200, 1, 1e200});
  const auto batch = solve_batch(rows, 2);
  for (std::size_t row = 0; row < batch.size(); ++row)
    CHECK(same_bits(batch[row], solve(RealPolynomial::from_ascending(std::span(rows).subspan(3 * row, 3)))));
  CHECK(batch[40].multiplicities[0] == 2);
  CHECK(!std::signbit(batch[42].roots[0].real()));
}

TEST_CASE("multiple roots come out exactly, with their multiplicities") {
  const auto fifty = distinct_roots(solve(power(RealPolynomial::from_ascending({-1, 1}), 50)));
  REQUIRE(fifty.size() == 1);
  CHECK(fifty[0].value == 1.0);
  CHECK(fifty[0].multiplicity == 50);

  const auto twenty = distinct_roots(solve_dk(power(RealPolynomial::from_ascending({1, 0, 1}), 20)));
  REQUIRE(twenty.size() == 2);
  CHECK(twenty[0].value == -1i);
  CHECK(twenty[1].value == 1i);
  CHECK(twenty[0].multiplicity == 20);
  CHECK(twenty[1].multiplicity == 20);
}

TEST_CASE("ill-conditioned roots") {
  std::vector<double> whole;
  for (int k = 1; k <= 25; ++k) whole.push_back(k);
  const auto wilkinson = RealPolynomial::from_roots(whole);
  CHECK(fault_by_newton(wilkinson.coefficients(), solve(wilkinson)) == "");

  // Rounding leaves tiny end taps, which throw two roots far out and two far in.
  std::vector<double> blackman;
  for (int k = -32; k <= 32; ++k) {
    const double x = std::numbers::pi * k;
    blackman.push_back((k == 0 ? 0.25 : std::sin(x / 4) / x) *
                       (0.42 + 0.5 * std::cos(x / 32) + 0.08 * std::cos(x / 16)));
  }
  CHECK(fault_by_newton(blackman, solve(RealPolynomial::from_ascending(blackman))) == "");
}

TEST_CASE_TEMPLATE("hostile seeds still give the right roots", Method, Aberth, DurandKerner) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const auto p = RealPolynomial::from_roots({1i, -1i, 2.0 + 3i, 2.0 - 3i, -4, 0.5, 0.5});
  const std::vector<ExactRoot> exact{{0, 1}, {0, -1}, {2, 3}, {2, -3}, {-4}, {0.5}, {0.5}};
  for (const Values& seeds :
       {Values(7, 1.0), Values(7, 0.0), Values(7, nan), Values(7, 1e300), Values(7, 1e-30),
        Values{1, 2, 3, 4, 5, 6, 7}, Values{1, nan, 1e300i, 0, 1, -1e20, 1i}}) {
    CHECK(fault(solve<Method>(p, WarmStart(seeds)), exact, {.sorted = false}) == "");
  }
  CHECK(solve<Method>(p, WarmStart(Values(7, nan))).used_safety_net);
}

TEST_CASE("a warm start keeps each root in its place") {
  const auto at = [](double t) {
    const std::complex<double> circling = std::polar(1.0, 0.1 + t);
    return Values{circling, 2 * std::cos(t), -5, std::conj(circling), 3 + t};
  };
  WarmStart seeds(at(0));
  for (int step = 1; step <= 100; ++step) {
    const Values expected = at(0.029 * step);
    const auto result = solve(RealPolynomial::from_roots(expected), seeds);
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(std::abs(result.roots[i] - expected[i]) < 1e-12);
    CHECK(result.sweeps <= 5);
    seeds.assign(result.roots);
  }
  CHECK(values_of(solve(RealPolynomial::from_roots({0, 2, 2}), WarmStart{2.1, 0.1, 1.9})) == Values{2, 0, 2});
  CHECK(values_of(solve(RealPolynomial::from_ascending({-1e-300, 0, 1e300}), WarmStart{2e-300, -2e-300}))[0]
            .real() > 0);
}

TEST_CASE("a root beyond the range leaves the others right") {
  const auto huge = solve(RealPolynomial::from_ascending({-0x1p1000, 0x1p1000, 0x1p-1000}));
  CHECK(huge.status == Status::out_of_range);
  CHECK(values_of(huge) == Values{-std::numeric_limits<double>::infinity(), 1});
  const auto tiny = solve(RealPolynomial::from_ascending({0x1p-1000, 0x1p1000, -0x1p1000}));
  CHECK(tiny.status == Status::out_of_range);
  CHECK(values_of(tiny) == Values{0, 1});
}

TEST_CASE("bad input names its cause") {
  CHECK(solve(RealPolynomial::from_ascending({5})).roots.empty());
  CHECK(solve(RealPolynomial::from_ascending({5})).status == Status::converged);
  CHECK_THROWS_WITH_AS(solve(RealPolynomial{}), doctest::Contains("is zero"), std::invalid_argument);
  const auto cubic = RealPolynomial::from_roots({1, 2, 3});
  CHECK_THROWS_WITH_AS(solve_dk(cubic, WarmStart{1.0, 2.0}), doctest::Contains("seeds are for degree 2"),
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(solve(cubic, {.threads = 5000}), doctest::Contains("5000 threads"),
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(solve(RealPolynomial::from_ascending(std::vector<double>(max_degree + 2, 1))),
                       doctest::Contains("above the limit"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(solve_ascending(std::array{1.0, std::nan(""), 1.0}),
                       doctest::Contains("coefficient 1"), std::invalid_argument);
}

TEST_CASE("the caller's rounding mode changes nothing, and is kept") {
  const auto p = RealPolynomial::from_ascending(normal_rows(1, 12));
  const auto expected = solve(p);
  std::fesetround(FE_UPWARD);
  const auto result = solve(p);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode == FE_UPWARD);
  CHECK(same_bits(result, expected));
}

TEST_CASE("a large polynomial gives the same bits on any number of threads, and can be cancelled") {
  const auto p = RealPolynomial::from_ascending(normal_rows(1, 2051));
  const auto result = solve(p);
  REQUIRE(result.status == Status::converged);
  CHECK(same_bits(result, solve(p, {.threads = 3})));
  CHECK(!solve_dk(p).used_safety_net);
  for (std::size_t i = 0; i < result.roots.size(); i += 205) {
    const ExactRoot exact = refined(p.coefficients(), result.roots[i]);
    CHECK(std::hypot(static_cast<double>(exact.re - result.roots[i].real()),
                     static_cast<double>(exact.im - result.roots[i].imag())) <= result.radii[i]);
  }

  int calls = 0;
  const auto stopped =
      solve(p, {.progress = [&](const Progress& progress) { return progress.total == 2051 && ++calls < 5; }});
  CHECK(calls == 5);
  CHECK(stopped.status == Status::cancelled);
  CHECK(stopped.roots.size() == 2051);
  CHECK(stopped.radii[0] == std::numeric_limits<double>::infinity());
}

TEST_CASE("Cauchy's seeds lie on his circle, and the textbook iteration starts from them") {
  const auto p = RealPolynomial::from_roots({1, 2, 3});
  for (const auto& z : starting_points(p, CauchySeeds{})) CHECK(std::abs(std::abs(z) - 12) < 1e-4);
  CHECK(starting_points(p, CauchySeeds{1}) != starting_points(p, CauchySeeds{2}));

  const Values z = starting_points(p, CauchySeeds{});
  const auto once = textbook_durand_kerner(p, CauchySeeds{}, {.max_sweeps = 1});
  CHECK(!once.met_tolerance);
  CHECK(std::abs(once.roots[2] - (z[2] - p(z[2]) / ((z[2] - z[0]) * (z[2] - z[1])))) < 1e-12);
  const auto done = textbook_durand_kerner(p, CauchySeeds{});
  CHECK(done.met_tolerance);
  for (const auto& root : done.roots) CHECK(std::abs(root - std::round(root.real())) < 1e-11);
}

TEST_CASE("the textbook iteration comes back from a circle where its products are huge") {
  std::vector<double> a(26, 1);
  a.back() = 1e-7;
  const auto p = RealPolynomial::from_ascending(a);
  const Values found = textbook_durand_kerner(p, CauchySeeds{}).roots;
  for (const auto& root : solve(p).roots)
    CHECK(std::ranges::any_of(found, [&](const auto& z) { return std::abs(z / root - 1.0) < 1e-9; }));
}

TEST_CASE("a part far below the modulus stays inside the disc") {
  // The pair is -d +- i sqrt(1 - d^2), but for terms of order 2^-900.
  const Reference d = ldexp(Reference(1), -67);
  const auto pair = solve(RealPolynomial::from_ascending({0x1p-900, 1, 0x1p-66, 1}));
  CHECK(std::ranges::count_if(pair.roots, [&](const auto& z) { return abs(z.real() + d) < d / 2; }) == 2);
}
