#include <roots/awkward.hpp>
#include <roots/exact_judge.hpp>
#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

using namespace rootnet;
using namespace rootnet::test;

namespace {

const Options last_digit{.tolerance = {.relative = 1e-15}};

}  // namespace

TEST_CASE("roots that rounding has scattered come back as one") {
  // The numerator of a Butterworth low-pass filter is a gain times (1 + z)^n.
  const auto zeros =
      distinct_roots(solve(power(RealPolynomial::from_ascending({1, 1}), 20) * 3.7e-9, last_digit));
  REQUIRE(zeros.size() == 1);
  CHECK(zeros[0].multiplicity == 20);
  CHECK(std::abs(zeros[0].value + 1.0) < 1e-12);
  CHECK(zeros[0].radius < 0.6);

  const auto roots = distinct_roots(solve(RealPolynomial::from_roots({-0.1, -0.1, -0.1, -2}), last_digit));
  REQUIRE(roots.size() == 2);
  CHECK((roots[0].multiplicity == 1 && roots[0].radius < 1e-14));
  CHECK(roots[1].multiplicity == 3);
  CHECK(std::abs(roots[1].value + 0.1) < 1e-15);
}

TEST_CASE("a root that rounding has moved off the boundary gives no verdict") {
  const auto p = RealPolynomial::from_descending({1, -1.9, 0.9});
  CHECK(stability(p, UnitCircle{}) == Stability::inside);
  CHECK(stability(p, UnitCircle{}, last_digit) == Stability::boundary);
  CHECK(stability(p + 1e-12, UnitCircle{}, last_digit) == Stability::inside);
}

TEST_CASE("the speed of a minimum-jerk move keeps its double root at the end") {
  Random random(1);
  int kept = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const double end = std::exp(random.uniform(-5, 5));
    const auto result =
        solve(RealPolynomial::from_ascending({0, 0, 30 * end * end, -60 * end, 30}), last_digit);
    kept += result.multiplicities[3] == 2 && result.roots[1] == 0.0 &&
            std::abs(result.roots[3] - end) <= 1e-15 * end;
  }
  CHECK(kept == 20'000);
}

TEST_CASE_TEMPLATE("the discs hold the roots of perturbed polynomials", T, double, std::complex<double>) {
  AwkwardGenerator<T> generate(5);
  Random random(5);
  const char* const cases = std::getenv("ROOTNET_PROPERTY_CASES");
  for (unsigned long index = 0; index < (cases ? std::stoul(cases) : 300); ++index) {
    const std::size_t degree = 1 + index % 7;
    const std::vector<T> a = generate(degree);
    const double size = std::pow(10, -random.uniform(1, 17));
    const Tolerance tolerance = index % 4 == 0 ? Tolerance{.absolute = size} : Tolerance{.relative = size};
    const auto result = index % 3 == 0 ? solve(Polynomial<T>::from_ascending(a), {.tolerance = tolerance})
                                       : solve_dk(Polynomial<T>::from_ascending(a), {.tolerance = tolerance});
    // Each coefficient moves all but the whole way, in a direction that is often the worst for some root.
    judge::Coefficients perturbed = judge::coefficients_of(a);
    const std::complex<double> aim = result.roots[random.below(degree)];
    const double turn = random.uniform(0, 2 * std::numbers::pi);
    for (std::size_t k = 0; k <= degree; ++k) {
      const double reach = 0.999999 * (tolerance.relative * std::abs(a[k]) + tolerance.absolute);
      const double angle =
          index % 5 == 0 ? random.uniform(0, 7) : turn - static_cast<double>(k) * std::arg(aim);
      if (std::isnormal(reach * 0x1p-60))
        perturbed[k] = perturbed[k] + judge::exactly(std::polar(reach, angle));
    }
    CAPTURE(index);
    for (const auto& [value, radius, multiplicity] : distinct_roots(result)) {
      if (!std::isfinite(radius)) continue;
      CHECK(std::cmp_greater_equal(
          judge::roots_within(perturbed, judge::exactly(value), judge::exactly(radius)), multiplicity));
      CHECK((detail::is_complex<T> || std::ranges::count(result.roots, std::conj(value)) == multiplicity));
    }
  }
}

TEST_CASE("a simple root's disc is as large as its condition number says") {
  const auto p = RealPolynomial::from_ascending(normal_rows(1, 30));
  const auto result = solve_batch(p.coefficients(), 30, {.tolerance = {.relative = 1e-9}});
  const std::vector<double> conditions = condition_numbers(p, result[0].roots);
  for (std::size_t i = 0; i < 30; ++i) {
    const double share = result[0].radii[i] / (1e-9 * conditions[i] * std::abs(result[0].roots[i]));
    CHECK((share > 1 && share < 1.1));
  }
  const auto q = RealPolynomial::from_roots({0, 1, 2, 2});
  CHECK(condition_numbers(q, solve(q).roots) == std::vector{0.0, 18.0, HUGE_VAL, HUGE_VAL});
}

TEST_CASE("a tolerance that swallows the leading coefficient bounds nothing, and a bad one is refused") {
  const auto p = RealPolynomial::from_ascending({0, 1, 1e-3});
  CHECK(std::isinf(solve(p, {.tolerance = {.absolute = 1e-2}}).radii[0]));
  CHECK(solve(p, {.tolerance = {.absolute = 1e-6}}).radii[1] == doctest::Approx(1e-6).epsilon(0.1).scale(0));
  for (const double bad : {-1e-9, 1.0, std::nan("")})
    CHECK_THROWS_WITH_AS(solve(p, {.tolerance = {bad}}), doctest::Contains("tolerance"),
                         std::invalid_argument);
}

TEST_CASE("an overflowing root that the tolerance could bring back gives no verdict") {
  const auto p = RealPolynomial::from_ascending({1e10, 1e-300});
  CHECK(stability(p, UnitCircle{}) == Stability::outside);
  CHECK(stability(p, UnitCircle{}, {.tolerance = {.absolute = 1e11}}) == Stability::boundary);
}

TEST_CASE("a stop at any point of a solve with a tolerance leaves no disc that claims a proof") {
  const auto p = Polynomial<double>::from_roots({-0.1, -0.1, -0.1, -2, 3});
  int calls = 0;
  int allowed = std::numeric_limits<int>::max();
  const Options options{.progress = [&](const Progress&) { return ++calls <= allowed; },
                        .tolerance = {.relative = 1e-15}};
  REQUIRE(solve(p, options).status == Status::converged);
  for (allowed = calls - 1; allowed >= 0; --allowed) {
    calls = 0;
    const auto result = solve(p, options);
    CHECK(result.status == Status::cancelled);
    CHECK(std::ranges::all_of(result.radii, [](double radius) { return std::isinf(radius); }));
  }
}
