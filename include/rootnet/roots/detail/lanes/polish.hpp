#pragma once

// One step from an approximate root to a proved one. The labels (P0) to (P7) are those of docs/proofs.md.

#include <rootnet/polynomial/detail/compensated_horner.hpp>
#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>
#include <limits>

namespace rootnet::detail {

namespace polishing {

inline constexpr double compensated_value_error = 160;  ///< (P1), in N^2 u^2 M
inline constexpr double plain_value_error = 8;          ///< (P7), in N u M
inline constexpr double curvature_growth = 1.3;         ///< (P2), in N^2 M / r^2
inline constexpr double slope_drift = 60;               ///< (P2), in N^2 u M / r
inline constexpr double slope_share = 0.25;             ///< (P2): how far p' may stray on the disc
inline constexpr double derivative_error = 20;          ///< (P3), in N^2 u t
inline constexpr double tail_growth = 1.26;          ///< (P3), (P7): the first term left out, to all of them
inline constexpr double model_residual = 3;          ///< (P3), in t |q|^2
inline constexpr double step_rounding = 16;          ///< (P3), in u t
inline constexpr double residual_to_error = 1.34;    ///< (P4): 1 / (1 - slope_share), rounded up
inline constexpr double accepted_error = 2.5;        ///< (P4), in u r
inline constexpr double negligible_part = 1.0 / 64;  ///< (P5), in u r
inline constexpr double two_parts = 1.42;            ///< (P5): sqrt 2, rounded up
inline constexpr double bound_rounding = 1.01;       ///< (P5)
inline constexpr double modulus_rounding = 4;        ///< In u: makes a computed |z| an upper bound r
inline constexpr double octagon = 0.415;             ///< sqrt 2 - 1, rounded up: see `modulus_bound`
inline constexpr double float_unit = 0x1p-30;        ///< (P7): stands for u if the result is a float

/// (P0): roots are proved only within this factor of 1, where they and their radii are normal numbers in
/// every type.
inline constexpr double root_range = 0x1p60;

/// Next to a multiple root |q| is 1/4 or more.
inline constexpr double crawling = 0.22;

/// Each pass triples the digits.
inline constexpr int max_passes = 4;

}  // namespace polishing

/// (P6): proved roots that are closer than this many eps |z| may be one and the same.
inline constexpr int same_root_distance = 8;

template <class P>
struct Polished {
  simd::Complex<P> root;
  P modulus;
  P radius;  ///< Where proved: exactly one root lies this close, and under 3 eps |z|.
  typename P::Mask proved;
  typename P::Mask hopeless;  ///< Too ill-conditioned for further steps to help.
  typename P::Mask crawls{};  ///< As at a multiple root, where a step gains a bit or two.
};

/// At least |z|. At the lowest degrees, where the wait for a square root shows and the n-th power does no
/// harm, it is up to 8.5% more.
template <class P>
ROOTNET_INLINE P modulus_bound(const simd::Complex<P>& z, std::size_t degree) {
  using T = typename P::Value;
  const P rounded = degree > 4
                        ? sqrt(norm(z))
                        : mul_add(min(abs(z.re), abs(z.im)), polishing::octagon, max(abs(z.re), abs(z.im)));
  return rounded * T(1 + polishing::modulus_rounding * std::numeric_limits<T>::epsilon() / 2);
}

/// What a step has found. Lengths are relative to `modulus`.
template <class P>
struct Landing {
  simd::Complex<P> root;
  P modulus;      ///< r
  P step;         ///< t
  P sensitivity;  ///< K N^2
  P residual;     ///< The right side of (P3) or (P7).

  /// Applies (P2), (P4) and (P5).
  template <bool IsComplex>
  ROOTNET_INLINE Polished<P> judge(typename P::Value u) const {
    using namespace polishing;
    const P tolerance = accepted_error * u;
    const P error = residual_to_error * residual;
    const auto isolated = sensitivity * mul_add(step, curvature_growth, slope_drift * u) <= slope_share;

    // A part far below the last digit is mostly noise, and becomes zero: x^2 + 1 has the roots +-i.
    const P slack = P(negligible_part * u) * modulus;
    const P re = select(abs(root.re) <= slack, P(0), root.re);
    const P im = select(abs(root.im) <= (IsComplex ? slack : tolerance * modulus), P(0), root.im);
    const P margin = bound_rounding * (1 + negligible_part * (IsComplex ? two_parts : 1)) * u;
    return {{re, im},
            modulus,
            mul_add(error, bound_rounding, margin) * modulus,
            isolated & (error <= tolerance) & (modulus < root_range) & (modulus > 1 / root_range),
            !(sensitivity <= slope_share / (slope_drift * u))};
  }
};

/// Chebyshev's third-order step, with a bound on the error that it leaves. The bound uses nothing but
/// the polynomial near z, so each root is proved on its own. If the coefficients are real, a proved
/// root has imaginary part zero exactly if the true root has.
template <bool IsComplex, bool MayCopyLoop = false, class P, class Coefficients, class Degree,
          class LowWords = OneWord>
ROOTNET_INLINE Polished<P> polish(const Coefficients& coefficient, Degree degree, const simd::Complex<P>& z,
                                  const LowWords& low = {}) {
  using namespace polishing;
  using T = typename P::Value;
  const T u = std::numeric_limits<T>::epsilon() / 2;
  const T n = static_cast<int>(degree);
  const T terms_squared = (n + 1) * (n + 1);
  const P modulus = modulus_bound(z, degree);
  const P per_modulus = 1 / modulus;
  const Taylor<P> p = compensated_horner<MayCopyLoop>(coefficient, degree, z, modulus, low);

  const auto inverse_slope = reciprocal(p.slope);
  const auto newton = p.value * inverse_slope;
  const auto second_order = p.curvature * inverse_slope * newton;

  const P condition = p.magnitude * per_modulus * taxicab(inverse_slope);
  const P step = taxicab(newton) * per_modulus * (1 + taxicab(second_order));
  const P tail =
      mul_add(step * step, tail_growth / 6 * n * (n - 1) * (n - 2), derivative_error * u * terms_squared);
  const P residual = mul_add(condition, mul_add(step, tail, compensated_value_error * u * u * terms_squared),
                             step * mul_add(norm(second_order), model_residual, step_rounding * u));
  const Landing<P> landing{z - mul_add(newton, second_order, newton), modulus, step,
                           condition * terms_squared, residual};
  Polished<P> result = landing.template judge<IsComplex>(u);
  result.crawls = norm(second_order) > crawling * crawling;
  return result;
}

/// The same for a root that will be rounded to float: Newton's step in plain double, at a third of the cost.
template <bool IsComplex, class P, class Coefficients>
ROOTNET_INLINE Polished<P> polish_for_float(const Coefficients& coefficient, std::size_t degree,
                                            const simd::Complex<P>& z) {
  using namespace polishing;
  constexpr double u = std::numeric_limits<double>::epsilon() / 2;
  const double n = static_cast<int>(degree);
  const double terms_squared = (n + 1) * (n + 1);
  const P modulus = modulus_bound(z, degree);
  const P per_modulus = 1 / modulus;
  Evaluation<P> p{coefficient(degree), P(0), taxicab(coefficient(degree))};
  for (std::size_t k = degree; k-- > 0;) {
    p = {mul_add(p.value, z, simd::Complex<P>(coefficient(k))), mul_add(p.slope, z, p.value),
         mul_add(p.magnitude, modulus, taxicab(coefficient(k)))};
  }

  const auto inverse_slope = reciprocal(p.slope);
  const auto newton = p.value * inverse_slope;
  const P condition = p.magnitude * per_modulus * taxicab(inverse_slope);
  const P step = taxicab(newton) * per_modulus;
  const P tail = mul_add(step, tail_growth / 2 * n * (n - 1), derivative_error * u * terms_squared);
  const P residual =
      mul_add(condition, mul_add(step, tail, plain_value_error * u * (n + 1)), step * (step_rounding * u));
  Polished<P> result =
      Landing<P>{z - newton, modulus, step, condition * terms_squared, residual}.template judge<IsComplex>(
          float_unit);
  result.proved = result.proved & (p.magnitude < taylor_range);
  return result;
}

}  // namespace rootnet::detail
