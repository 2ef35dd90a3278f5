#pragma once

// Integers times powers of two: every floating-point number exactly, at a precision chosen at run time.

#include <rootnet/arithmetic/expansion.hpp>
#include <rootnet/arithmetic/number.hpp>
#include <rootnet/arithmetic/wide.hpp>

#include <boost/config.hpp>

// Older Boosts derive from std::unary_function, which libc++ has removed.
#if defined(_LIBCPP_VERSION) && !defined(BOOST_NO_CXX98_FUNCTION_BASE)
#define BOOST_NO_CXX98_FUNCTION_BASE
#endif

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace rootnet::detail {

/// Up to 512 bits it needs no allocation.
using BigInt =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>, boost::multiprecision::et_off>;

inline std::int64_t bit_length(const BigInt& x) {
  const auto top = x.backend().size() - 1;
  const auto& limb = x.backend().limbs()[top];
  return static_cast<std::int64_t>(top * sizeof limb * 8) + static_cast<std::int64_t>(std::bit_width(limb));
}

/// Multiplies by 2^bits, rounding towards zero.
ROOTNET_NOINLINE inline void shift(BigInt& x, std::int64_t bits) {
  if (x.is_zero()) return;
  // Boost shifts negative numbers as if in two's complement, at the cost of two more passes.
  const bool negative = x.sign() < 0;
  x.backend().sign(false);
  if (bits > 0) x <<= static_cast<std::size_t>(bits);
  if (bits < 0) x >>= static_cast<std::size_t>(std::min(-bits, bit_length(x)));
  x.backend().sign(negative);
}

ROOTNET_NOINLINE inline BigInt shifted(const BigInt& x, std::int64_t bits) {
  BigInt result = x;
  shift(result, bits);
  return result;
}

struct Division {
  BigInt quotient;  ///< Rounded towards zero.
  BigInt remainder;
};

ROOTNET_COLD inline Division divided(const BigInt& x, const BigInt& divisor) {
  Division result;
  divide_qr(x, divisor, result.quotient, result.remainder);
  return result;
}

/// The greatest one, with either sign. Boost's own is faster on long numbers, but slow to compile.
ROOTNET_COLD inline BigInt common_divisor(BigInt a, BigInt b) {
  while (!b.is_zero()) a = std::exchange(b, divided(a, b).remainder);
  return a;
}

/// The 64 bits of |x| from bit `first` up. Bits below bit 0 are zeros.
inline std::uint64_t bits_at(const BigInt& x, std::int64_t first) {
  const auto* const limbs = x.backend().limbs();
  constexpr std::int64_t limb_bits = 8 * sizeof *limbs;
  std::uint64_t kept = 0;
  for (std::int64_t i = std::max<std::int64_t>(first, 0) / limb_bits;
       std::cmp_less(i, x.backend().size()) && i * limb_bits - first < 64; ++i) {
    const std::int64_t place = i * limb_bits - first;
    kept |= place < 0 ? std::uint64_t{limbs[i]} >> -place : std::uint64_t{limbs[i]} << place;
  }
  return kept;
}

/// mantissa 2^exponent.
struct Dyadic {
  BigInt mantissa;
  std::int64_t exponent = 0;

  /// As a whole number of 2^unit, rounded towards zero.
  BigInt in_units(std::int64_t unit) const { return shifted(mantissa, exponent - unit); }

  /// The e with 2^(e-1) <= |x| < 2^e, for x other than zero.
  std::int64_t top() const { return exponent + bit_length(mantissa); }

  /// The `count` bits from the one of 2^unit up, as a whole number with the sign of x.
  double field(std::int64_t unit, int count) const {
    const std::uint64_t bits = bits_at(mantissa, unit - exponent) & ((std::uint64_t{1} << count) - 1);
    return static_cast<double>(mantissa.sign() * static_cast<std::int64_t>(bits));
  }
};

/// The mantissa is odd or zero.
inline Dyadic to_dyadic(double x) {
  const auto [mantissa, exponent] = odd_form(x);
  return {mantissa, exponent};
}

ROOTNET_COLD inline Dyadic to_dyadic(const Expansion& x) {
  Dyadic exact{0, x.exponent};
  for (const std::int32_t digit : x.digits) {
    shift(exact.mantissa, Expansion::digit_bits);
    exact.mantissa += BigInt(digit);
    exact.exponent -= Expansion::digit_bits;
  }
  return exact;
}

template <class R>
Dyadic to_dyadic(const R& x) {
  return to_dyadic(expand(x));
}

ROOTNET_COLD inline Expansion expand(const Dyadic& x) {
  Expansion exact{{}, x.top()};
  for (std::int64_t unit = x.top(); unit > x.exponent;) {
    unit -= Expansion::digit_bits;
    exact.digits.push_back(static_cast<std::int32_t>(x.field(unit, Expansion::digit_bits)));
  }
  return exact;
}

/// The nearest number of at most `digits` significant bits.
ROOTNET_COLD inline Dyadic round_to_digits(const Dyadic& x, int digits) {
  const std::int64_t excess = bit_length(x.mantissa) - digits;
  if (excess <= 0) return x;
  return {shifted(shifted(x.mantissa, 1 - excess) + BigInt(x.mantissa.sign()), -1), x.exponent + excess};
}

/// Exact if the value has no more digits than `R` and is in its normal range.
template <class R>
R narrow(const Dyadic& x) {
  return narrow<R>(expand(x));
}

/// Within a relative eps, and exact for up to 53 significant bits.
inline WideReal to_wide(const Dyadic& x) {
  constexpr int kept_bits = 63;
  return WideReal::scaled(x.field(x.top() - kept_bits, kept_bits) * 0x1p-63, x.top());
}

/// (re + i im) 2^exponent.
struct GridPoint {
  BigInt re;
  BigInt im;
  std::int64_t exponent = 0;

  GridPoint() = default;
  GridPoint(BigInt real, BigInt imag, std::int64_t unit)
      : re(std::move(real)), im(std::move(imag)), exponent(unit) {}

  /// Rounds z towards zero, to whole multiples of 2^unit.
  ROOTNET_NOINLINE static GridPoint truncated(const WideComplex& z, std::int64_t unit) {
    const std::int64_t own_unit = unit - z.blocks * WideComplex::block_bits;
    return {to_dyadic(z.mantissa.re.values).in_units(own_unit),
            to_dyadic(z.mantissa.im.values).in_units(own_unit), unit};
  }

  ROOTNET_NOINLINE GridPoint on_grid(std::int64_t unit) const {
    return {shifted(re, exponent - unit), shifted(im, exponent - unit), unit};
  }

  /// The bits of the larger part.
  std::int64_t length() const { return std::max(bit_length(re), bit_length(im)); }

  /// Each part within a relative eps of itself, but no smaller than 2^-800 times the other unless it is zero.
  ROOTNET_NOINLINE WideComplex rounded() const {
    const auto part = [&](const BigInt& x) {
      const std::int64_t top = bit_length(x);
      const double size = static_cast<double>(static_cast<std::int64_t>(bits_at(x, top - 63))) * 0x1p-63;
      return x.sign() * size * two_to(static_cast<int>(std::max<std::int64_t>(top - length(), -800)));
    };
    return WideComplex::scaled({part(re), part(im)}, exponent + length());
  }

  /// Exact, so the two exponents should be close.
  ROOTNET_NOINLINE friend GridPoint operator-(const GridPoint& a, const GridPoint& b) {
    const std::int64_t unit = std::min(a.exponent, b.exponent);
    GridPoint difference = a.on_grid(unit);
    difference.re -= shifted(b.re, b.exponent - unit);
    difference.im -= shifted(b.im, b.exponent - unit);
    return difference;
  }

  ROOTNET_NOINLINE friend GridPoint operator+(const GridPoint& a, const GridPoint& b) {
    return a - GridPoint(-b.re, -b.im, b.exponent);
  }

  /// Exact.
  ROOTNET_NOINLINE friend GridPoint operator*(const GridPoint& a, const GridPoint& b) {
    if (a.im.is_zero() && b.im.is_zero()) return {a.re * b.re, 0, a.exponent + b.exponent};
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.exponent + b.exponent};
  }

  friend GridPoint conj(const GridPoint& z) { return {z.re, -z.im, z.exponent}; }
};

}  // namespace rootnet::detail
