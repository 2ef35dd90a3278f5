// The solver's evaluators, against a float of a hundred digits.

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/polynomial/detail/compensated_horner.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <doctest/doctest.h>

#include <complex>
#include <span>
#include <vector>

namespace {

namespace detail = rootnet::detail;
using Big = boost::multiprecision::cpp_bin_float_100;

struct BigComplex {
  Big re = 0;
  Big im = 0;

  void times_plus(const std::complex<double>& z, const BigComplex& a) {
    *this = {re * z.real() - im * z.imag() + a.re, re * z.imag() + im * z.real() + a.im};
  }
  double distance(double x, double y) const {
    return std::hypot(static_cast<double>(re - x), static_cast<double>(im - y));
  }
};

}  // namespace

TEST_CASE("the evaluations in two words, in three and in integers keep their error bounds") {
  rootnet::Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    // A root of high multiplicity next to z makes the terms cancel.
    const std::size_t n = 1 + random.below(30);
    const std::complex<double> root(random.normal(), random.normal());
    std::vector<std::complex<double>> a{1};
    for (std::size_t k = 0; k < n; ++k) {
      a.insert(a.begin(), 0);
      for (std::size_t j = 0; j + 1 < a.size(); ++j) a[j] -= root * a[j + 1];
    }
    const std::complex<double> z = root * (1 + 1e-3 * random.normal());
    BigComplex value;
    BigComplex slope;
    BigComplex curvature;
    for (std::size_t k = n + 1; k-- > 0;) {
      curvature.times_plus(z, slope);
      slope.times_plus(z, value);
      value.times_plus(z, {a[k].real(), a[k].imag()});
    }
    const double size = value.distance(0, 0);

    const double modulus = std::abs(z) * (1 + 0x1p-51);
    const auto coefficient = [&](std::size_t k) { return detail::ComplexDouble(a[k].real(), a[k].imag()); };
    const auto p = detail::compensated_horner(coefficient, n, detail::ComplexDouble(z.real(), z.imag()),
                                              detail::Double(modulus));
    const double terms = static_cast<double>(n + 1);
    const double unit = 0x1p-53 * terms * terms * p.magnitude[0];
    CHECK(value.distance(p.value.re[0], p.value.im[0]) <= 0x1p-53 * (size + 128 * unit));
    CHECK(slope.distance(p.slope.re[0], p.slope.im[0]) <= 17 * unit / modulus);
    CHECK(curvature.distance(p.curvature.re[0], p.curvature.im[0]) <= 7 * terms * unit / (modulus * modulus));

    std::vector<detail::Term> scaled;
    for (const auto& term : a) {
      const auto [mantissa, exponent] = detail::to_scaled(detail::to_wide(term));
      scaled.push_back({{mantissa.re[0]}, {mantissa.im[0]}, sqrt(norm(mantissa))[0], exponent[0]});
    }
    const detail::ScaledComplex point = detail::to_scaled(detail::to_wide(z));
    detail::TripleValue<detail::Double> triple({scaled, false, false}, point.mantissa);
    const auto [exponent, magnitude] = detail::wide_horner<detail::Double>(scaled, point, triple);
    const double scale = std::exp2(exponent[0]);
    CHECK(value.distance(triple.rounded().re[0] * scale, triple.rounded().im[0] * scale) <=
          triple.error(magnitude)[0] * scale + 0x1p-52 * size);
    CHECK(triple.error(magnitude)[0] < 0x1p-130 * magnitude[0]);

    std::vector<detail::ComplexDyadic> exact;
    exact.reserve(a.size());
    for (const auto& term : a)
      exact.push_back({detail::to_dyadic(term.real()), detail::to_dyadic(term.imag())});
    const int tolerance = std::ilogb(size) + 5 - static_cast<int>(random.below(55));
    const auto precise =
        detail::PreciseHorner(exact)(detail::GridPoint::truncated(detail::to_wide(z), -200), tolerance);
    CHECK(precise.has_value());
    const detail::WideComplex result = precise.value_or(detail::GridPoint{}).rounded();
    CHECK(value.distance(detail::narrow<double>(real(result)), detail::narrow<double>(imag(result))) <=
          std::ldexp(1.0, tolerance) + 0x1p-51 * size);
  }
}

TEST_CASE("an evaluation that needs too many bits is refused") {
  const detail::PreciseHorner p({{{-1}, {}}, {{1}, {}}});
  CHECK(!p({1, 0, 0}, -2 * rootnet::max_precision_bits));
}

TEST_CASE("wide numbers reach far beyond double") {
  detail::WideReal x = 3;
  for (int i = 0; i < 100; ++i) x *= 0x1p1000;
  CHECK(x.exponent() == 100'002);
  CHECK(detail::narrow<double>((x + 1) / detail::power_of_two(100'000)) == 3);
  CHECK(detail::narrow<double>(x) == std::numeric_limits<double>::infinity());
  CHECK((x - x).is_zero());
  CHECK(detail::WideReal(0) < reciprocal(x));
}
