#include <real_roots/judge.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>
#include <vector>

namespace rootnet::test {
namespace {

constexpr double pi = std::numbers::pi;

template <class Roots, class Expected>
double largest_miss(const Roots& roots, std::size_t count, const Expected& expected) {
  REQUIRE(roots.size() == count);
  double miss = 0;
  for (std::size_t k = 0; k < count; ++k)
    miss = std::max(miss, std::abs(roots[k] - expected(static_cast<double>(k))));
  return miss;
}

TEST_CASE("series and their derivatives have the values of their formulas") {
  const auto check = [](const auto& series, const auto& f, const auto& slope) {
    for (const double x : {2.0, 2.7, 6.0, 7.5}) {
      CHECK(series(x) == doctest::Approx(f(x)).epsilon(1e-14));
      CHECK(series.derivative()(x) == doctest::Approx(slope(x)).epsilon(1e-14));
    }
  };
  const auto t = [](double x) { return (x - 4) / 2; };
  check(
      ChebyshevSeries<double>({1, 2, 0, 3}, 2, 6),
      [&](double x) { return 1 - 7 * t(x) + 12 * std::pow(t(x), 3); },
      [&](double x) { return -3.5 + 18 * t(x) * t(x); });
  check(
      LegendreSeries<double>({1, 2, 0, 2}, 2, 6), [&](double x) { return 1 - t(x) + 5 * std::pow(t(x), 3); },
      [&](double x) { return -0.5 + 7.5 * t(x) * t(x); });
  check(
      BernsteinSeries<double>({-1, 1, -1, 1}, 2, 6), [&](double x) { return std::pow(t(x), 3); },
      [&](double x) { return 1.5 * t(x) * t(x); });
  CHECK(ChebyshevSeries<double>({5}).derivative() == ChebyshevSeries<double>({0}));
}

TEST_CASE("bad series are refused") {
  CHECK_THROWS_AS(ChebyshevSeries<double>({1, 2}, 1, 1), std::invalid_argument);
  CHECK_THROWS_AS(BernsteinSeries<double>({1, 2}, 0, HUGE_VAL), std::invalid_argument);
  CHECK_THROWS_AS(LegendreSeries<double>({1, std::nan("")}), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(ChebyshevSeries<double>({0, 0})), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(ChebyshevSeries<double>(std::vector(100'002, 1.0))), std::invalid_argument);
}

TEST_CASE("long series keep every root") {
  std::vector<double> c(2001);
  c.back() = 1;
  const auto chebyshev = [](double k) {
    return static_cast<double>(-std::cos(std::acos(-1.0L) * (k + 0.5) / 2000));
  };
  CHECK(largest_miss(real_roots(ChebyshevSeries<double>(c)), 2000, chebyshev) <= 0x1p-50);

  // The weights of Gauss's rule sum to 2.
  const LegendreSeries<double> legendre{std::span(c).last(301)};
  const auto slope = legendre.derivative();
  double weights = 0;
  for (const double x : real_roots(legendre)) weights += 2 / ((1 - x * x) * std::pow(slope(x), 2));
  CHECK(weights == doctest::Approx(2).epsilon(1e-12));

  // Control points k^2 give n t (1 + (n - 1) t).
  std::vector<double> points;
  for (int k = 0; k <= 400; ++k) points.push_back(k * k - 100 * (1 + 399 * 0.25));
  CHECK(real_roots(BernsteinSeries<double>(points, 4, 8)) == RealRoots<double>{5});
}

TEST_CASE("a long series in float may have roots next to the edges of cells") {
  // T_n - T_(n-1) has roots at the angles 2 pi k / (2 n - 1), the first of which is an end of the domain.
  std::vector<float> c(1201);
  c[1199] = -1;
  c[1200] = 1;
  const auto expected = [](double k) { return std::cos(2 * pi * (1199 - k) / 2399); };
  CHECK(largest_miss(real_roots(ChebyshevSeries<float>(c)), 1200, expected) <= 0x1p-21);

  std::mt19937_64 random(4);
  int differences = 0;
  for (int i = 0; i < 60; ++i) {
    for (float& term : c) term = static_cast<float>(random() % 2001) - 1000;
    differences +=
        solve_real(ChebyshevSeries<float>(c)).roots.size() != real_roots(ChebyshevSeries<double>(c)).size();
  }
  CHECK(differences == 0);
}

TEST_CASE("a multiple root of a series above degree 1,000 is reported as a limit") {
  const auto touching = [](std::size_t degree) {  // T_n - 1
    std::vector<double> c(degree + 1);
    c.front() = -1;
    c.back() = 1;
    return ChebyshevSeries<double>(c);
  };
  CHECK(solve_real(touching(6)).multiplicities == SmallVector<int, 16>{1, 2, 2, 2, 2, 1});
  CHECK(solve_real(touching(1001)).status == Status::resolution_limit);
  CHECK(solve_real(touching(1001)).roots.empty());
  CHECK_THROWS_AS(real_roots(touching(1001)), std::runtime_error);
}

TEST_CASE("a domain may be subnormal") {
  const auto found = solve_real(BernsteinSeries<double>({-3, 7}, 0x3p-1074, 0x65p-1074));
  const Judge judge({Basis::bernstein, {-3, 7}, 0x3p-1074, 0x65p-1074});
  CHECK(judge.objection(Answer(found), 0x1p-52, 0x1p-1074) == "");
}

TEST_CASE("wide types have series too") {
  const auto roots = real_roots(LegendreSeries<long double>({0, 0, 1}));
  REQUIRE(roots.size() == 2);
  CHECK(std::abs(roots[1] - 1 / std::sqrt(3.0L)) <= std::numeric_limits<long double>::epsilon());
  CHECK(real_roots(BernsteinSeries<long double>({0, 3, -6, 6, 0}, 2, 8)) ==
        RealRoots<long double>{2, 4, 5, 8});
}

TEST_CASE("roots in the noise of a series are proved like any other") {
  const auto bump = chebyshev_series([](double x) { return std::exp(-45 * x * x); }, -1, 1);
  // Rounded to 2^-56, so that the judge's numbers stay short.
  std::vector<double> c;
  for (const double term : bump.coefficients().first(60)) c.push_back(std::round(term * 0x1p56));
  const auto found = solve_real(ChebyshevSeries<double>(c));
  CHECK(found.roots.size() > 10);
  CHECK(Judge({Basis::chebyshev, c, -1, 1}).objection(Answer(found), 0x1p-52, 0) == "");
}

TEST_CASE("a function's zeros and extrema come from its series") {
  const auto wave = chebyshev_series([](double x) { return std::cos(50 * x); }, -1, 1);
  CHECK(wave.degree() < 100);
  CHECK(largest_miss(real_roots(wave), 32, [](double k) { return (k - 15.5) * pi / 50; }) < 1e-15);
  CHECK(largest_miss(real_roots(wave.derivative()), 31, [](double k) { return (k - 15) * pi / 50; }) < 1e-13);

  const auto fast = chebyshev_series([](double x) { return 1e200 * std::sin(x); }, 1, 3000);
  CHECK(largest_miss(real_roots(fast), 954, [](double k) { return (k + 1) * pi; }) < 1e-11);
  // The points themselves are rounded to 1e-10 here.
  const auto distant = chebyshev_series([](double x) { return std::sin(x); }, 1e6, 1e6 + 10);
  CHECK(largest_miss(real_roots(distant), 4, [](double k) { return (k + 318310) * pi; }) < 1e-9);
  const auto rough = chebyshev_series<float>([](float x) { return std::sin(x); }, 1, 30);
  CHECK(largest_miss(real_roots(rough), 9, [](double k) { return (k + 1) * pi; }) < 1e-5);
  CHECK(chebyshev_series([](double x) { return x * x * x; }, -2, 3).degree() == 3);
  CHECK(chebyshev_series([](double) { return 0.0; }, -2, 3).degree() == 0);
  // On 65 points this looks like the constant 1.
  CHECK(chebyshev_series([](double x) { return std::cos(128 * std::acos(x)); }, -1, 1).degree() == 128);
}

TEST_CASE("a function that does not resolve is an error") {
  const auto series_of = [](double (*f)(double),
                            const ApproximationOptions& options = {.max_samples = 4096}) {
    return chebyshev_series(f, -1, 1, options);
  };
  CHECK_THROWS_AS(series_of([](double x) { return std::abs(x); }), std::runtime_error);
  CHECK_THROWS_AS(series_of([](double x) { return x < 0.3 ? -1.0 : 1.0; }), std::runtime_error);
  CHECK_THROWS_AS(series_of([](double x) { return 1 / (x - 0.3); }), std::runtime_error);
  CHECK_THROWS_WITH_AS(series_of([](double x) { return std::log(x + 1); }),
                       "rootnet: the function is -inf at -1", std::domain_error);
  CHECK_THROWS_AS(series_of([](double x) { return x; }, {.tolerance = -1}), std::invalid_argument);
  CHECK_THROWS_AS(series_of([](double x) { return x; }, {.max_samples = 20}), std::invalid_argument);
  CHECK(std::abs(series_of([](double x) { return std::abs(x); }, {.tolerance = 1e-2})(0)) < 1e-2);
}

TEST_CASE("a function in long double gets all its digits") {
  const auto wave = chebyshev_series<long double>([](long double x) { return std::cos(x); }, 0, 3);
  const auto roots = real_roots(wave);
  REQUIRE(roots.size() == 1);
  CHECK(std::abs(roots[0] - std::acos(0.0L)) <= 16 * std::numeric_limits<long double>::epsilon());
}

TEST_CASE("more samples find a spike that the first ones miss") {
  const auto spiked = [](double x) { return 1 - 2 * std::exp(-1e6 * (x - 0.3) * (x - 0.3)); };
  const auto roots = real_roots(chebyshev_series(spiked, -1, 1, {.min_samples = 4096}));
  REQUIRE(roots.size() == 2);
  CHECK(std::abs(roots[1] - 0.3 - std::sqrt(std::log(2.0)) / 1000) < 1e-14);
}

}  // namespace
}  // namespace rootnet::test
