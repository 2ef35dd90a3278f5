#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet {

/// The most bits that one evaluation may use.
inline constexpr std::int64_t max_precision_bits = std::int64_t{1} << 20;

namespace detail {

struct ComplexDyadic {
  Dyadic re;
  Dyadic im;
};

/// Evaluates a polynomial, with its coefficients exactly as given, to any absolute accuracy.
class PreciseHorner {
 public:
  /// In ascending powers.
  explicit PreciseHorner(std::vector<ComplexDyadic> coefficients) : a_(std::move(coefficients)) {}

  ROOTNET_COLD PreciseHorner derivative() const {
    std::vector<ComplexDyadic> slope(a_.size() - 1);
    for (std::size_t k = 1; k < a_.size(); ++k) {
      const auto times_k = [&](const Dyadic& x) { return Dyadic{x.mantissa * BigInt(k), x.exponent}; };
      slope[k - 1] = {times_k(a_[k].re), times_k(a_[k].im)};
    }
    return PreciseHorner(std::move(slope));
  }

  /// p(z) within 2^tolerance, for z other than zero; nothing if that needs over max_precision_bits.
  ROOTNET_NOINLINE std::optional<GridPoint> operator()(const GridPoint& z, std::int64_t tolerance) const {
    // Step k works in whole units of at most budget / |z|^k. It truncates the product and the coefficient, so
    // it adds under 3 budget to the error of the result.
    const WideReal modulus = abs(z.rounded());
    WideReal unit = power_of_two(tolerance) / WideReal(4 * static_cast<double>(a_.size()));
    for (std::size_t k = 0; k < a_.size(); ++k) {
      if (k > 0) unit = unit / modulus;
      if (is_too_long(a_[k].re, unit) || is_too_long(a_[k].im, unit)) return std::nullopt;
    }

    GridPoint sum{0, 0, unit.exponent()};
    BigInt product;
    BigInt cross;
    for (std::size_t k = a_.size(); k-- > 0; unit *= modulus) {
      multiply(cross, sum.im, z.im);
      multiply(product, sum.im, z.re);
      multiply(sum.im, sum.re, z.im);
      sum.im += product;
      multiply(product, sum.re, z.re);
      subtract(sum.re, product, cross);

      const std::int64_t exponent = unit.exponent() - 1;
      shift(sum.re, sum.exponent + z.exponent - exponent);
      shift(sum.im, sum.exponent + z.exponent - exponent);
      sum.exponent = exponent;
      if (!a_[k].re.mantissa.is_zero()) sum.re += a_[k].re.in_units(exponent);
      if (!a_[k].im.mantissa.is_zero()) sum.im += a_[k].im.in_units(exponent);
    }
    return sum;
  }

 private:
  static bool is_too_long(const Dyadic& x, const WideReal& unit) {
    return !x.mantissa.is_zero() && x.top() - unit.exponent() > max_precision_bits;
  }

  std::vector<ComplexDyadic> a_;
};

}  // namespace detail
}  // namespace rootnet
