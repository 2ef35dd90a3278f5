#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace rootnet {

/// The most bits that one evaluation may use. An m-fold root in double needs about 80 m.
inline constexpr std::int64_t max_precision_bits = std::int64_t{1} << 20;

namespace detail {

/// Evaluates a polynomial, with its coefficients exactly as given, to any absolute accuracy.
class PreciseHorner {
 public:
  template <class T>
  ROOTNET_COLD explicit PreciseHorner(std::span<const T> coefficients)
      : leading_(to_wide(coefficients.back())) {
    terms_.reserve(coefficients.size());
    for (const T& a : coefficients)
      terms_.push_back({to_dyadic(real_part(a)), to_dyadic(imag_part(a)), abs(to_wide(a))});
  }

  const WideComplex& leading() const { return leading_; }

  /// p(z) within `tolerance`, then rounded to double; nothing if that needs over max_precision_bits.
  std::optional<WideComplex> operator()(const GridPoint& z, const WideReal& tolerance) const {
    // Step k works in whole units of at most budget / |z|^k. It truncates the product and the
    // coefficient, so it adds under 3 budget to the error of the result.
    const WideReal budget = tolerance / WideReal(4 * static_cast<double>(terms_.size()));
    const WideReal modulus = abs(z.rounded());
    WideReal magnitude = 0;
    WideReal unit = budget;
    for (std::size_t k = terms_.size(); k-- > 0;) {
      magnitude = magnitude * modulus + terms_[k].modulus;
      if (k > 0) unit = unit / modulus;
    }
    if (magnitude.exponent() - budget.exponent() > max_precision_bits) return std::nullopt;

    GridPoint sum{0, 0, unit.exponent()};
    BigInt product;
    BigInt cross;
    for (std::size_t k = terms_.size(); k-- > 0; unit *= modulus) {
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
      if (!terms_[k].re.mantissa.is_zero()) sum.re += terms_[k].re.in_units(exponent);
      if (!terms_[k].im.mantissa.is_zero()) sum.im += terms_[k].im.in_units(exponent);
    }
    return sum.rounded();
  }

 private:
  struct Term {
    Dyadic re;
    Dyadic im;
    WideReal modulus;
  };

  std::vector<Term> terms_;
  WideComplex leading_;
};

}  // namespace detail
}  // namespace rootnet
