#pragma once

// Decimals: exact arithmetic on them, and rounding to them.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/exact/decimal.hpp>
#include <rootnet/exact/detail/numbers.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>

namespace rootnet {

ROOTNET_DECL Decimal::Decimal(const detail::BigInt& significand, std::int64_t exponent)
    : significand_(significand), exponent_(significand.is_zero() ? 0 : exponent) {
  for (std::int64_t zeros = 16; zeros > 0 && !significand_.is_zero();) {
    const detail::Division division = detail::divided(significand_, detail::power_of_ten(zeros));
    if (division.remainder.is_zero()) {
      significand_ = division.quotient;
      exponent_ += zeros;
    } else {
      zeros /= 4;
    }
  }
}

ROOTNET_DECL std::string Decimal::str() const {
  if (!is_finite_) return "inf";
  std::string text = abs(significand_).str();
  const auto length = static_cast<std::int64_t>(text.size());
  const std::int64_t before_point = length + exponent_;
  if (before_point < -4 || before_point > std::max<std::int64_t>(length, 17)) {
    if (length > 1) text.insert(1, ".");
    text += 'e' + std::to_string(before_point - 1);
  } else if (exponent_ >= 0) {
    text.append(static_cast<std::size_t>(exponent_), '0');
  } else {
    if (before_point <= 0) text.insert(0, static_cast<std::size_t>(1 - before_point), '0');
    text.insert(text.size() - static_cast<std::size_t>(-exponent_), ".");
  }
  return significand_.sign() < 0 ? '-' + text : text;
}

ROOTNET_DECL Decimal::operator double() const {
  if (!is_finite_) return std::numeric_limits<double>::infinity();
  return detail::simd::in_default_modes<double>([&] {
    return detail::nearest_double(significand_ * detail::power_of_ten(exponent_),
                                  detail::power_of_ten(-exponent_));
  });
}

namespace detail {

/// a + sign b, exactly.
ROOTNET_COLD inline Decimal sum(const Decimal& a, const Decimal& b, int sign = 1) {
  const std::int64_t unit = std::min(a.exponent(), b.exponent());
  const auto in_units = [&](const Decimal& x) { return x.significand() * power_of_ten(x.exponent() - unit); };
  return {in_units(a) + in_units(b) * BigInt(sign), unit};
}

inline Decimal square(const Decimal& x) { return {x.significand() * x.significand(), 2 * x.exponent()}; }

/// The sign of a - b.
inline int compare(const Decimal& a, const Decimal& b) { return sum(a, b, -1).significand().sign(); }

/// Within a relative 4 eps.
ROOTNET_COLD inline WideReal to_wide(const Decimal& x) {
  return to_wide(Dyadic{x.significand() * power_of_ten(x.exponent())}) /
         to_wide(Dyadic{power_of_ten(-x.exponent())});
}

/// The e with 10^e <= x, for a positive x. It is the largest such, or just above a power of ten one less.
inline std::int64_t decimal_exponent(const WideReal& x) {
  return static_cast<std::int64_t>(std::floor(log2(x) * (std::numbers::ln2 / std::numbers::ln10) - 1e-9));
}

struct RoundedDecimal {
  Decimal value;
  WideReal change;  ///< The distance from the number that was rounded, within a relative 2 eps.
};

/// The nearest multiple of 10^unit.
ROOTNET_COLD inline RoundedDecimal rounded_to(const Dyadic& x, std::int64_t unit) {
  // In whole multiples of 2^grid / 10^-unit, both x and 10^unit are integers.
  const std::int64_t grid = std::min<std::int64_t>(x.exponent, 0);
  const BigInt scale = power_of_ten(-unit);
  const BigInt size = abs(x.in_units(grid)) * scale;
  const BigInt step = shifted(power_of_ten(unit), -grid);
  const BigInt count =
      unit <= 0 ? shifted(size + shifted(step, -1), grid) : divided(size + shifted(step, -1), step).quotient;
  const WideReal change =
      abs(to_wide(Dyadic{shifted(count * power_of_ten(unit), -grid) - size, grid})) / to_wide(Dyadic{scale});
  return {{x.mantissa.sign() < 0 ? -count : count, unit}, change};
}

/// A decimal of about three digits that is above x.
ROOTNET_COLD inline Decimal rounded_up(const WideReal& x) {
  if (!x.is_finite()) return Decimal::infinity();
  if (x.is_zero()) return {};
  const std::int64_t unit = decimal_exponent(x) - 2;
  return {static_cast<std::int64_t>(narrow<double>(x / to_wide(Decimal(1, unit))) * (1 + 1e-9)) + 1, unit};
}

}  // namespace detail
}  // namespace rootnet
