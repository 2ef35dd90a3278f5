#pragma once

// Complex numbers of any size, in a form that suits lanes.

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/simd.hpp>

#include <cstdint>

namespace rootnet::detail {

/// max(|re|, |im|): between 0.7 |z| and |z|.
template <class P>
ROOTNET_INLINE P larger_part(const simd::Complex<P>& z) {
  return max(abs(z.re), abs(z.im));
}

/// 2^e, with e first brought between `lowest` and `highest`.
template <class P>
ROOTNET_INLINE P clamped_power_of_two(const P& e, double lowest, double highest) {
  return simd::power_of_two(min(max(e, P(lowest)), P(highest)));
}

/// mantissa 2^exponent. Unlike `Wide`, it never rescales itself, so its arithmetic has no branches.
template <class P>
struct Scaled {
  simd::Complex<P> mantissa;
  P exponent;

  /// The same number, with the larger part of the mantissa from 1 to 2. That part must be a normal number.
  ROOTNET_INLINE Scaled normalised() const {
    const P shift = simd::exponent_of(larger_part(mantissa));
    return {mantissa * simd::power_of_two(-shift), exponent + shift};
  }
};

using ScaledComplex = Scaled<Double>;

inline ScaledComplex to_scaled(const WideComplex& z) {
  return ScaledComplex{z.mantissa, static_cast<double>(z.blocks * WideComplex::block_bits)}.normalised();
}

/// x 2^exponent, for a real or complex x of moderate size.
template <class Mantissa>
Wide<Mantissa> to_wide(const Mantissa& x, const Double& exponent) {
  return Wide<Mantissa>::scaled(x, static_cast<std::int64_t>(exponent.values));
}

}  // namespace rootnet::detail
