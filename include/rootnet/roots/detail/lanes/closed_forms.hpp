#pragma once

// The formulas for degrees 1 to 4, in float. They are not answers, but one polishing step makes them so.
// `Term` is a real or a complex pack.

#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace rootnet::detail {

inline constexpr std::size_t max_closed_form_degree = 4;

/// Where adding a and b would cancel.
template <class P>
ROOTNET_INLINE auto opposed(const simd::Complex<P>& a, const simd::Complex<P>& b) {
  return mul_add(a.re, b.re, a.im * b.im) < 0;
}

template <class Isa>
ROOTNET_INLINE auto opposed(const simd::Floats<Isa>& a, const simd::Floats<Isa>& b) {
  return a * b < 0;
}

/// Either of the two square roots.
template <class P>
ROOTNET_INLINE simd::Complex<P> square_root(const simd::Complex<P>& z) {
  const P large = sqrt(0.5F * (sqrt(norm(z)) + abs(z.re)));
  const P small = 0.5F * z.im / max(large, 0x1p-100F);
  return select(z.re < 0, simd::Complex(small, large), simd::Complex(large, small));
}

/// For an x that only rounding can have made negative.
template <class Isa>
ROOTNET_INLINE simd::Floats<Isa> square_root(const simd::Floats<Isa>& x) {
  return sqrt(abs(x));
}

/// The roots of x^2 + 2 h x + c.
template <class P>
ROOTNET_INLINE std::array<simd::Complex<P>, 2> quadratic_roots(const simd::Complex<P>& h,
                                                               const simd::Complex<P>& c) {
  const auto root = square_root(mul_add(h, h, -c));
  const auto larger = select(opposed(h, root), root, -root) - h;
  return {larger, c / larger};
}

template <class Isa, class P = simd::Floats<Isa>>
ROOTNET_INLINE std::array<simd::Complex<P>, 2> quadratic_roots(const simd::Floats<Isa>& h, const P& c) {
  const P discriminant = mul_add(h, h, -c);
  const P root = square_root(discriminant);
  const P larger = select(h < 0, root, -root) - h;
  const auto pair = discriminant < 0;
  return {simd::Complex(select(pair, -h, larger), where(pair, root)),
          simd::Complex(select(pair, -h, c / larger), where(pair, -root))};
}

/// x^3 + a x^2 + b x + c as t^3 - 3 m t - 2 h, with x = t - shift.
template <class P, class Term>
struct DepressedCubic {
  Term shift;
  Term m;
  Term h;

  ROOTNET_INLINE DepressedCubic(const Term& a, const Term& b, const Term& c)
      : shift(a * P(1.0 / 3)),
        m(mul_add(shift, shift, b * P(-1.0 / 3))),
        h(mul_add(shift, mul_add(shift, -shift, b * P(0.5)), c * P(-0.5))) {}

  ROOTNET_INLINE Term discriminant() const { return h * h - m * (m * m); }
};

/// The root of largest modulus, by Cardano's t = u + m / u.
template <class P>
ROOTNET_INLINE simd::Complex<P> extreme_root(const DepressedCubic<P, simd::Complex<P>>& cubic,
                                             const typename P::Mask& /*lowest*/) {
  using Complex = simd::Complex<P>;
  const Complex root = square_root(cubic.discriminant());
  const Complex cube = cubic.h + select(opposed(cubic.h, root), -root, root);
  const Complex phase = unit_vector(turns_of(cube) * P(1.0 / 3));
  const P modulus_cubed = sqrt(norm(cube));
  const P inverse = inverse_cube_root(modulus_cubed);
  const Complex u = phase * (modulus_cubed * inverse * inverse);
  const Complex v = conj(phase) * (cubic.m * inverse);
  const Complex first = u + v - cubic.shift;
  const Complex middle = (u + v) * P(-0.5) - cubic.shift;
  const Complex side = Complex(v.im - u.im, u.re - v.re) * P(0.8660254);  // i (u - v) sqrt(3) / 2
  const Complex other = middle + select(opposed(middle, side), -side, side);
  return select(norm(first) < norm(other), other, first);
}

/// The highest real root, or where `lowest` holds the lowest: by Cardano's formula if there is one, and
/// by Viete's t = 2 sqrt(m) cos(acos(h / m^1.5) / 3) if there are three.
template <class P>
ROOTNET_INLINE P extreme_root(const DepressedCubic<P, P>& cubic, const typename P::Mask& lowest) {
  const P discriminant = cubic.discriminant();
  const P cube = abs(cubic.h) + square_root(discriminant);
  const P inverse = inverse_cube_root(cube);
  const P only = inverse * mul_add(cube, inverse, cubic.m);

  const P scale = square_root(cubic.m);
  const P s = square_root(1 + select(lowest, -cubic.h, cubic.h) / (cubic.m * scale));
  // 2 cos(acos(s^2 - 1) / 3), interpolated at the Chebyshev points of [0, sqrt 2].
  const P highest = scale * simd::series(s, 1.00000005, 0.816491841, -0.111038511, 0.0373645187,
                                         -0.0151176988, 0.00567357039, -0.00152233642, 0.000199339808);
  const auto three = discriminant < 0;
  const P size = select(three, highest, only);
  return select((three & lowest) | ((cubic.h < 0) & !three), -size, size) - cubic.shift;
}

/// The roots of x^3 + a x^2 + b x + c: the best-conditioned one, then those of the quadratic it leaves.
template <class P, class Term>
ROOTNET_INLINE std::array<simd::Complex<P>, 3> cubic_roots(const Term& a, const Term& b, const Term& c) {
  const DepressedCubic<P, Term> cubic(a, b, c);
  const Term x = extreme_root(cubic, simd::Complex<P>(cubic.h).re < 0);
  // Dividing by a large root is stable from the constant term up, and by a small one from the top down.
  const auto large = taxicab(x * x * x) > taxicab(c);
  const Term top_down = mul_add(a + x, x, b);
  const Term inverse = select(large, reciprocal(x), reciprocal(top_down));
  const Term quotient = -c * inverse;
  const auto rest = quadratic_roots(select(large, (quotient - b) * inverse, a + x) * P(0.5),
                                    select(large, quotient, top_down));
  return {simd::Complex<P>(select(large, x, quotient)), rest[0], rest[1]};
}

/// The roots of x^4 + a x^3 + b x^2 + c x + d = (x^2 + a x / 2 + y)^2 - (e x + f)^2, after Ferrari.
template <class P, class Term>
ROOTNET_INLINE std::array<simd::Complex<P>, 4> quartic_roots(const Term& a, const Term& b, const Term& c,
                                                             const Term& d) {
  const Term half = a * P(0.5);
  const Term excess = mul_add(half, half, -b);
  const DepressedCubic<P, Term> resolvent(b * P(-0.5), mul_add(a * P(0.25), c, -d),
                                          c * c * P(-0.125) - excess * d * P(0.5));
  const Term y = extreme_root(resolvent, typename P::Mask{});
  // Take the square root of whichever of e^2 and f^2 cancelled less, and the other from e f.
  const Term e_squared = y + y + excess;
  const Term f_squared = mul_add(y, y, -d);
  const auto trust_e =
      taxicab(e_squared) * (norm(y) + taxicab(d)) > taxicab(f_squared) * (taxicab(y + y) + taxicab(excess));
  const Term trusted = square_root(select(trust_e, e_squared, f_squared));
  const Term derived = mul_add(y, half, c * P(-0.5)) / trusted;
  const Term e = select(trust_e, trusted, derived);
  const Term f = select(trust_e, derived, trusted);
  // The factor x^2 + p x + q with the larger q is free of cancellation, and gives the other.
  const auto flip = opposed(y, f);
  const Term p = half + select(flip, -e, e);
  const Term q = y + select(flip, -f, f);
  const Term inverse = reciprocal(q);
  const auto first = quadratic_roots(p * P(0.5), q);
  const auto second = quadratic_roots(mul_add(-p * d, inverse, c) * (inverse * P(0.5)), d * inverse);
  return {first[0], first[1], second[0], second[1]};
}

/// Calls `take(roots)` with an array of the n roots of the polynomial with these coefficients.
template <class P, std::size_t LeastDegree = 1, class Coefficients, class Take>
ROOTNET_INLINE void closed_form_roots(std::size_t n, const Coefficients& coefficient, const Take& take) {
  const auto scale = reciprocal(coefficient(n));
  const auto monic = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return coefficient(k) * scale; };
  if (n == 3) return take(cubic_roots<P>(monic(2), monic(1), monic(0)));
  if (n == 4) return take(quartic_roots<P>(monic(3), monic(2), monic(1), monic(0)));
  if constexpr (LeastDegree <= 2) {
    if (n == 2) return take(quadratic_roots(monic(1) * P(0.5), monic(0)));
  }
  if constexpr (LeastDegree <= 1) take(std::array{simd::Complex<P>(-monic(0))});
}

/// The pack that starts at item i of N values, each of which is the same in all lanes of a row. Lanes past
/// the last value repeat it.
template <class Lanes, class Value, std::size_t N>
ROOTNET_INLINE Value pack_at(const Lanes& lanes, const std::array<Value, N>& values, std::size_t i) {
  constexpr std::size_t width = std::min(N, Lanes::items_per_pack);
  Value pack = values[i];
#pragma GCC unroll 4
  for (std::size_t j = 1; j < width; ++j)
    pack = select(lanes.index(0) < int(j), pack, values[std::min(i + j, N - 1)]);
  return pack;
}

template <class Lanes>
ROOTNET_INLINE void seed_by_closed_form(const Lanes& lanes) {
  closed_form_roots<typename Lanes::Pack>(
      lanes.degree(), [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return lanes.coefficient(k); },
      [&](const auto& roots) ROOTNET_INLINE_LAMBDA {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < roots.size(); i += Lanes::items_per_pack)
          lanes.set(i, pack_at(lanes, roots, i));
      });
}

}  // namespace rootnet::detail
