#pragma once

// Integers times powers of two: every floating-point number exactly, at a precision chosen at run time.

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/arithmetic/wide.hpp>

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace rootnet::detail {

/// Up to 512 bits, which serves all but multiple roots, it needs no allocation.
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

ROOTNET_NOINLINE inline BigInt shifted(BigInt x, std::int64_t bits) {
  shift(x, bits);
  return x;
}

/// x / 2^dropped, rounded towards zero and then to double. It must be below 2^63, and `dropped` above -64.
inline double leading_bits(const BigInt& x, std::int64_t dropped) {
  const auto* const limbs = x.backend().limbs();
  constexpr std::int64_t limb_bits = 8 * sizeof *limbs;
  std::uint64_t kept = 0;
  for (std::int64_t i = std::max<std::int64_t>(dropped, 0) / limb_bits; std::cmp_less(i, x.backend().size());
       ++i) {
    const std::int64_t place = i * limb_bits - dropped;
    kept |= place < 0 ? std::uint64_t{limbs[i]} >> -place : std::uint64_t{limbs[i]} << place;
  }
  return static_cast<double>(x.sign() * static_cast<std::int64_t>(kept));
}

/// mantissa 2^exponent.
struct Dyadic {
  BigInt mantissa;
  std::int64_t exponent = 0;

  /// As a whole number of 2^unit, rounded towards zero.
  BigInt in_units(std::int64_t unit) const { return shifted(mantissa, exponent - unit); }
};

inline constexpr int dyadic_chunk_bits = 24;  // exact in every floating-point type

inline Dyadic to_dyadic(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  return {static_cast<std::int64_t>(fraction * 0x1p53), exponent - 53};
}

template <class R>
ROOTNET_COLD Dyadic to_dyadic(const R& x) {
  Dyadic exact{0, binary_exponent(x)};
  for (R rest = times_power_of_two(x, -exact.exponent); rest != 0; exact.exponent -= dyadic_chunk_bits) {
    rest *= 1 << dyadic_chunk_bits;
    const auto chunk = static_cast<long>(rest);
    rest -= static_cast<R>(chunk);
    shift(exact.mantissa, dyadic_chunk_bits);
    exact.mantissa += chunk;
  }
  return exact;
}

/// The nearest number of at most `digits` significant bits.
ROOTNET_COLD inline Dyadic round_to_digits(const Dyadic& x, int digits) {
  const std::int64_t excess = bit_length(x.mantissa) - digits;
  if (excess <= 0) return x;
  return {shifted(shifted(x.mantissa, 1 - excess) + x.mantissa.sign(), -1), x.exponent + excess};
}

/// Exact if the value has no more digits than `R` and is in its normal range.
template <class R>
ROOTNET_COLD R narrow(const Dyadic& x) {
  R fraction = 0;
  std::int64_t exponent = x.exponent;
  for (BigInt rest = abs(x.mantissa); !rest.is_zero(); exponent += dyadic_chunk_bits) {
    fraction += static_cast<R>(static_cast<long>(*rest.backend().limbs() % (1U << dyadic_chunk_bits)));
    fraction /= 1 << dyadic_chunk_bits;
    shift(rest, -dyadic_chunk_bits);
  }
  return times_power_of_two(x.mantissa.sign() < 0 ? R(-fraction) : fraction, exponent);
}

/// (re + i im) 2^exponent.
struct GridPoint {
  BigInt re;
  BigInt im;
  std::int64_t exponent = 0;

  GridPoint() = default;
  GridPoint(BigInt real, BigInt imag, std::int64_t unit)
      : re(std::move(real)), im(std::move(imag)), exponent(unit) {}

  /// Rounds x to whole multiples of 2^unit.
  template <class T>
  ROOTNET_COLD static GridPoint truncated(const T& x, std::int64_t unit) {
    return {to_dyadic(real_part(x)).in_units(unit), to_dyadic(imag_part(x)).in_units(unit), unit};
  }

  ROOTNET_COLD static GridPoint truncated(const WideComplex& z, std::int64_t unit) {
    const std::int64_t scale = z.blocks * WideComplex::block_bits;
    GridPoint point = truncated(std::complex(z.mantissa.re.values, z.mantissa.im.values), unit - scale);
    point.exponent = unit;
    return point;
  }

  ROOTNET_COLD GridPoint on_grid(std::int64_t unit) const {
    return {shifted(re, exponent - unit), shifted(im, exponent - unit), unit};
  }

  /// Within a relative eps of the point.
  WideComplex rounded() const {
    constexpr std::int64_t kept_bits = 63;
    const std::int64_t dropped = std::max(bit_length(re), bit_length(im)) - kept_bits;
    return WideComplex::scaled({leading_bits(re, dropped) * 0x1p-63, leading_bits(im, dropped) * 0x1p-63},
                               exponent + dropped + kept_bits);
  }

  /// Exact, so the two exponents should be close.
  friend GridPoint operator-(const GridPoint& a, const GridPoint& b) {
    if (a.exponent == b.exponent) return {a.re - b.re, a.im - b.im, a.exponent};
    const std::int64_t unit = std::min(a.exponent, b.exponent);
    GridPoint difference = a.on_grid(unit);
    difference.re -= shifted(b.re, b.exponent - unit);
    difference.im -= shifted(b.im, b.exponent - unit);
    return difference;
  }
};

}  // namespace rootnet::detail
