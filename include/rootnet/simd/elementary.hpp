#pragma once

// Elementary functions on packs of floats, right to about 1e-6. Angles are in whole turns.
// The coefficients are Chebyshev interpolants on the stated intervals.

#include <rootnet/simd/complex.hpp>
#include <rootnet/simd/pack.hpp>

#include <bit>
#include <cstdint>

namespace rootnet::detail::simd {

template <class Isa>
using Floats = Pack<float, Isa>;

/// c0 + c1 x + c2 x^2 + ..., in pairs, which halves the chain of dependent operations.
template <class P, class... Rest>
ROOTNET_INLINE P series(const P& x, double c0, double c1, Rest... rest) {
  const P pair = mul_add(x, P(c1), P(c0));
  if constexpr (sizeof...(rest) == 0) {
    return pair;
  } else {
    return mul_add(series(x, rest...), x * x, pair);
  }
}

/// The nearest integer, for |x| below 2^22.
template <class Isa>
ROOTNET_INLINE Floats<Isa> nearest_integer(const Floats<Isa>& x) {
  constexpr float drops_fraction = 0x1.8p23F;
  return (x + drops_fraction) - drops_fraction;
}

/// The bits of |x|, read as a whole number.
template <class Isa>
ROOTNET_INLINE Floats<Isa> bits_of(const Floats<Isa>& x) {
  using P = Floats<Isa>;
  if constexpr (P::size == 1) {
    return P(std::bit_cast<std::int32_t>(abs(x).values));
  } else {
    return P::of(__builtin_convertvector(typename P::Bits(abs(x).values), typename P::Values));
  }
}

/// log2 |x| within 0.09, read off the bits. Zero gives -127.
template <class Isa>
ROOTNET_INLINE Floats<Isa> rough_log2(const Floats<Isa>& x) {
  return mul_add(bits_of(x), 0x1p-23F, -127);
}

/// The float whose bits are those of the whole number.
template <class Isa>
ROOTNET_INLINE Floats<Isa> from_bits(const Floats<Isa>& number) {
  using P = Floats<Isa>;
  if constexpr (P::size == 1) {
    return P(std::bit_cast<float>(static_cast<std::int32_t>(number.values)));
  } else {
    return P::of(typename P::Values(__builtin_convertvector(number.values, typename P::Bits)));
  }
}

/// The inverse of rough_log2, for |x| below 127. It is exact at integers.
template <class Isa>
ROOTNET_INLINE Floats<Isa> rough_exp2(const Floats<Isa>& x) {
  return from_bits(mul_add(min(max(x, -127), 127), 0x1p23F, 127 * 0x1p23F));
}

template <class Isa>
ROOTNET_INLINE Floats<Isa> exp2(const Floats<Isa>& x) {
  const Floats<Isa> whole = nearest_integer(x);
  return rough_exp2(whole) * series(x - whole, 1.00000008, 0.693147188, 0.240221075, 0.0555035711,
                                    0.00967603192, 0.00133908634);  // on [-1/2, 1/2]
}

template <class Isa>
ROOTNET_INLINE Floats<Isa> log2(const Floats<Isa>& x) {
  const Floats<Isa> whole = nearest_integer(rough_log2(x));
  const Floats<Isa> excess = mul_add(x, rough_exp2(-whole), -1);  // on [-1/4, 1/2]
  return mul_add(excess,
                 series(excess, 1.44269527, -0.72135008, 0.480842665, -0.360368292, 0.290264516, -0.250414432,
                        0.202076588, -0.0938960967),
                 whole);
}

/// x^(-1/3) for x >= 0: a guess from the bits, times the binomial series of what it misses.
template <class Isa>
ROOTNET_INLINE Floats<Isa> inverse_cube_root(const Floats<Isa>& x) {
  using P = Floats<Isa>;
  constexpr float centring = -0.066F;  // halves the worst error of the guess
  const P guess = from_bits(mul_add(bits_of(x), -1.0F / 3, (127 * 4.0F / 3 + centring) * 0x1p23F));
  const P miss = mul_add(-x * guess, guess * guess, 1);
  return guess * series(miss, 1, 1.0 / 3, 2.0 / 9, 14.0 / 81, 35.0 / 243, 91.0 / 729);
}

/// exp(2 pi i turns).
template <class Isa>
ROOTNET_INLINE Complex<Floats<Isa>> unit_vector(const Floats<Isa>& turns) {
  const Floats<Isa> x = turns - nearest_integer(turns);  // on [-1/2, 1/2]
  return {series(x * x, 0.9999992, -19.7389782, 64.9285878, -85.2708436, 58.7869408, -21.0654294),
          x * series(x * x, 6.28318491, -41.3415883, 81.5999136, -76.6141403, 41.3413654, -12.4688186)};
}

/// The angle of z in turns, on [-1/2, 1/2].
template <class Isa>
ROOTNET_INLINE Floats<Isa> turns_of(const Complex<Floats<Isa>>& z) {
  using P = Floats<Isa>;
  const P x = abs(z.re);
  const P y = abs(z.im);
  const P tangent = min(x, y) / max(max(x, y), 0x1p-126F);  // on [0, 1]
  P turns = tangent * series(tangent * tangent, 0.159154121, -0.0529917699, 0.0310903754, -0.0191699877,
                             0.00900657587, -0.00208976521);
  turns = select(x < y, 0.25F - turns, turns);
  turns = select(z.re < 0, 0.5F - turns, turns);
  return select(z.im < 0, -turns, turns);
}

}  // namespace rootnet::detail::simd
