#pragma once

#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet::detail {

/// p(z) and p'(z), both divided by z^(n-1) where |z| > 1 so that they stay in range.
template <class P>
struct Evaluation {
  simd::Complex<P> value;
  simd::Complex<P> slope;
  simd::Complex<P> shrink;  ///< 1 / z where |z| > 1, else 1.
  P magnitude;              ///< The rounding error of `value` is about eps times this.
};

/// Divides by the real quadratic (x - z)(x - conj z), which takes half the products of Horner's rule
/// for real coefficients and has half its latency (Goertzel, 1958). Outside the unit circle it takes
/// the reversed polynomial q at w = 1 / z instead. `coefficient(k)` is a real or a complex pack.
template <bool WithSlope, class P, class Coefficients>
ROOTNET_INLINE Evaluation<P> goertzel(const Coefficients& coefficient, std::size_t degree,
                                      const simd::Complex<P>& z) {
  using Complex = simd::Complex<P>;
  using Term = decltype(coefficient(0));
  const auto outside = norm(z) > 1;
  const Complex w = reciprocal(z);
  const Complex x = select(outside, w, z);
  const P sum = x.re + x.re;
  const P product = norm(x);
  const P modulus = sqrt(product);

  Term b1 = select(outside, coefficient(0), coefficient(degree));
  Term b2 = P(0);
  Term d1 = P(0);  // the same division, applied to the quotient
  Term d2 = P(0);
  P magnitude = taxicab(b1);
#pragma GCC unroll 2
  for (std::size_t k = 1; k <= degree; ++k) {
    const Term a = select(outside, coefficient(k), coefficient(degree - k));
    const Term b = mul_add(b1, sum, mul_add(b2, -product, a));
    if constexpr (WithSlope) {
      const Term d = mul_add(d1, sum, mul_add(d2, -product, b2));
      d2 = d1;
      d1 = d;
    }
    b2 = b1;
    b1 = b;
    magnitude = mul_add(magnitude, modulus, taxicab(b));
  }

  const Complex value = mul_add(-conj(x), b2, Complex(b1));
  const Complex quotient = mul_add(-conj(x), d2, Complex(d1));
  const Complex slope = Complex(-quotient.im, quotient.re) * (x.im + x.im) + b2;
  return {select(outside, value * z, value), select(outside, mul_add(value, P(degree), -(w * slope)), slope),
          select(outside, w, Complex(1)), select(outside, magnitude * taxicab(z), magnitude)};
}

}  // namespace rootnet::detail
