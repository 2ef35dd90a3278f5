#pragma once

// One step from an approximate root to a proved one. docs/proofs.md derives each inequality.

#include <rootnet/polynomial/detail/compensated_horner.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>
#include <limits>

namespace rootnet::detail {

/// Proved roots that are closer than this many eps |z| are one and the same.
inline constexpr int same_root_distance = 8;

template <class P>
struct Polished {
  simd::Complex<P> root;
  P modulus;
  P radius;  ///< Where proved: exactly one root lies this close, and under 3 eps |z|.
  typename P::Mask proved;
  typename P::Mask hopeless;  ///< Too ill-conditioned for further steps to help.
};

/// |z| up to rounding. At the lowest degrees, where the wait for a square root shows and the n-th power
/// does no harm, it is up to 8.5% more.
template <class P>
ROOTNET_INLINE P modulus_bound(const simd::Complex<P>& z, std::size_t degree) {
  if (degree > 4) return sqrt(norm(z));
  return mul_add(min(abs(z.re), abs(z.im)), 0.415, max(abs(z.re), abs(z.im)));
}

/// Chebyshev's third-order step, with a bound on the error that it leaves. The bound uses nothing but
/// the polynomial near z, so each root is proved on its own. If the coefficients are real, a proved
/// root has imaginary part zero exactly if the true root has.
template <bool IsComplex, class P, class Coefficients>
ROOTNET_INLINE Polished<P> polish(const Coefficients& coefficient, std::size_t degree,
                                  const simd::Complex<P>& z) {
  using T = typename P::Value;
  const P u = T(std::numeric_limits<T>::epsilon() / 2);
  const P tolerance = 2.5 * u;
  const P terms = static_cast<int>(degree + 1);
  const P modulus = modulus_bound(z, degree) * (1 + 4 * u);
  const Taylor<P> p = compensated_horner(coefficient, degree, z, modulus);

  const auto inverse_slope = reciprocal(p.slope);
  const auto newton = p.value * inverse_slope;
  const auto second_order = p.curvature * inverse_slope * newton;
  const auto root = z - mul_add(newton, second_order, newton);

  // From here on, lengths are relative to |z|.
  const P per_modulus = 1 / modulus;
  const P condition = p.magnitude * per_modulus * taxicab(inverse_slope);
  const P step = taxicab(newton) * per_modulus * (1 + taxicab(second_order));
  const P y = terms * u;
  const P triples =
      (terms - 1) * (terms - 2) * (terms - 3) * 0.21;  // C(n, 3), and a quarter for the higher terms
  const P residual = condition * (128 * y * y + step * (19 * terms * y + triples * (step * step))) +
                     step * (3 * norm(second_order) + 16 * u);
  const P error = 1.34 * residual;
  const P sensitivity = condition * (terms * terms);
  const auto isolated = sensitivity * (1.3 * step + 60 * u) <= 0.25;

  // A part far below the last digit is mostly noise, and becomes zero: x^2 + 1 has the roots +-i.
  const P slack = u / 64 * modulus;
  const P re = where(!(abs(root.re) <= slack), root.re);
  const P im = where(!(abs(root.im) <= (IsComplex ? slack : tolerance * modulus)), root.im);
  const P radius = 1.01 * mul_add(error + u, modulus, IsComplex ? 1.42 * slack : slack);
  const auto proved = isolated & (error <= tolerance);
  return {{re, im}, modulus, radius, proved, !(sensitivity * (60 * u) <= 0.25)};
}

}  // namespace rootnet::detail
