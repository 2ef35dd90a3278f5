#pragma once

// The formulas for degrees 1 to 4. Cancellation makes them unfit as answers, but they are fine seeds.

#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace rootnet::detail {

inline constexpr std::size_t max_closed_form_degree = 4;

/// The square root that points the same way as `direction`, so that adding the two cancels nothing.
template <class P>
ROOTNET_INLINE simd::Complex<P> aligned_sqrt(const simd::Complex<P>& z, const simd::Complex<P>& direction) {
  const P large = sqrt(0.5F * (sqrt(norm(z)) + abs(z.re)));
  const P small = 0.5F * z.im / max(large, 0x1p-100F);
  const auto root = select(z.re < 0, simd::Complex(small, large), simd::Complex(large, small));
  return select(mul_add(root.re, direction.re, root.im * direction.im) < 0, -root, root);
}

/// The roots of x^2 + 2 h x + c, the larger first.
template <class C>
ROOTNET_INLINE std::array<C, 2> quadratic_roots(const C& h, const C& c) {
  const C larger = -(h + aligned_sqrt(mul_add(h, h, -c), h));
  return {larger, c / larger};
}

/// The roots of x^3 + a x^2 + b x + c, by Cardano's formula.
template <class P, class Term>
ROOTNET_INLINE std::array<simd::Complex<P>, 3> cubic_roots(const Term& a, const Term& b, const Term& c) {
  using Complex = simd::Complex<P>;
  // With x = u + v - shift, u v = m and u^3 + v^3 = 2 h.
  const Term shift = a * P(1.0 / 3);
  const Term m = shift * shift - b * P(1.0 / 3);
  const Term h = (shift * b - c) * P(0.5) - shift * (shift * shift);
  const Complex cube = aligned_sqrt(Complex(h * h - m * (m * m)), Complex(h)) + h;
  const Complex phase = unit_vector(turns_of(cube) * P(1.0 / 3));
  const P modulus = exp2(log2(max(norm(cube), 0x1p-120F)) * P(1.0 / 6));
  const Complex u = phase * modulus;
  const Complex v = conj(phase) * (m * reciprocal(modulus));
  const Complex middle = (u + v) * P(-0.5) - shift;
  const Complex side = Complex(v.im - u.im, u.re - v.re) * P(0.8660254);  // i (u - v) sqrt(3) / 2
  return {u + v - shift, middle + side, middle - side};
}

/// The roots of x^4 + a x^3 + b x^2 + c x + d, by Ferrari's split into (x^2 + a x / 2 + y)^2 - (e x + f)^2.
template <class P, class Term>
ROOTNET_INLINE std::array<simd::Complex<P>, 4> quartic_roots(const Term& a, const Term& b, const Term& c,
                                                             const Term& d) {
  using Complex = simd::Complex<P>;
  const Term half = a * P(0.5);
  const Term excess = half * half - b;
  const auto resolvent =
      cubic_roots<P>(b * P(-0.5), half * c * P(0.5) - d, (c * c * P(-0.25) - excess * d) * P(0.5));
  // Any root of the resolvent will do. The one with the largest e divides most safely.
  const auto e_squared = [&](const Complex& y) ROOTNET_INLINE_LAMBDA { return y + y + excess; };
  Complex y =
      select(norm(e_squared(resolvent[0])) < norm(e_squared(resolvent[1])), resolvent[1], resolvent[0]);
  y = select(norm(e_squared(y)) < norm(e_squared(resolvent[2])), resolvent[2], y);
  const Complex e = aligned_sqrt(e_squared(y), Complex(half));
  const Complex f = (y * half - c * P(0.5)) / e;
  const auto first = quadratic_roots((e + half) * P(0.5), y + f);
  const auto second = quadratic_roots((-e + half) * P(0.5), y - f);
  return {first[0], first[1], second[0], second[1]};
}

template <class Lanes>
ROOTNET_INLINE void seed_by_closed_form(const Lanes& lanes) {
  using P = typename Lanes::Pack;
  using Complex = typename Lanes::Complex;
  const std::size_t n = lanes.degree();
  const auto scale = reciprocal(lanes.coefficient(n));
  const auto monic = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return lanes.coefficient(k) * scale; };
  const auto set = [&]<std::size_t N>(const std::array<Complex, N>& roots) ROOTNET_INLINE_LAMBDA {
    constexpr std::size_t width = std::min(N, Lanes::items_per_pack);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < N; i += Lanes::items_per_pack) {
      Complex pack = roots[i];
#pragma GCC unroll 4
      for (std::size_t j = 1; j < width; ++j) {
        pack = select(lanes.index(0) < P(j), pack, roots[j]);
      }
      lanes.set(i, pack);
    }
  };
  if (n == 1) set(std::array{Complex(-monic(0))});
  if (n == 2) set(quadratic_roots(Complex(monic(1) * P(0.5)), Complex(monic(0))));
  if (n == 3) set(cubic_roots<P>(monic(2), monic(1), monic(0)));
  if (n == 4) set(quartic_roots<P>(monic(3), monic(2), monic(1), monic(0)));
}

}  // namespace rootnet::detail
