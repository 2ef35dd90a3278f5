#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/core/detail/config.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ostream>
#include <string>
#include <utility>

namespace rootnet {

/// significand 10^exponent, or infinity. It prints exactly as it is, so a radius about it holds for the text
/// too.
class Decimal {
 public:
  Decimal() = default;
  ROOTNET_DECL Decimal(const detail::BigInt& significand, std::int64_t exponent);

  static Decimal infinity() {
    Decimal x;
    x.is_finite_ = false;
    return x;
  }

  bool is_finite() const { return is_finite_; }
  /// It never ends in 0, unless it is 0.
  const detail::BigInt& significand() const { return significand_; }
  std::int64_t exponent() const { return exponent_; }

  /// Such as "13", "-0.25" or "1.5e-40".
  ROOTNET_DECL std::string str() const;

  /// The nearest double, which may be zero or infinite.
  ROOTNET_DECL explicit operator double() const;

  /// For a finite number: exactly as a `cpp_rational`, or rounded to a float of Boost.Multiprecision.
  template <class Number>
  Number convert_to() const {
    const Number scale('1' + std::string(static_cast<std::size_t>(std::abs(exponent_)), '0'));
    const Number whole(significand_.str());
    return exponent_ < 0 ? Number(whole / scale) : Number(whole * scale);
  }

  bool operator==(const Decimal&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Decimal& x) { return out << x.str(); }

 private:
  detail::BigInt significand_;
  std::int64_t exponent_ = 0;
  bool is_finite_ = true;
};

class ComplexDecimal {
 public:
  ComplexDecimal() = default;
  ComplexDecimal(Decimal re, Decimal im) : re_(std::move(re)), im_(std::move(im)) {}

  const Decimal& real() const { return re_; }
  const Decimal& imag() const { return im_; }

  bool operator==(const ComplexDecimal&) const = default;

  /// Prints as std::complex does.
  friend std::ostream& operator<<(std::ostream& out, const ComplexDecimal& z) {
    return out << '(' << z.re_ << ',' << z.im_ << ')';
  }

 private:
  Decimal re_;
  Decimal im_;
};

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/decimals.hpp>
#endif
