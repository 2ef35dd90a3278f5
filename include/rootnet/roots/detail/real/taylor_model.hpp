#pragma once

// A function on a cell as a polynomial of low degree and an error bound, and what that proves about its
// roots. See "Counting the roots in a cell" in docs/proofs.md.

#include <rootnet/roots/detail/real/compensated.hpp>

#include <array>
#include <cstddef>

namespace rootnet::detail::isolation {

/// The degree of the model of a cell.
inline constexpr std::size_t model_degree = 7;

/// For |s| <= 1, f(centre + half s) is the sum of t[j] s^j, within rounding + truncation |s|^(Degree + 1).
/// Each derivative in s multiplies the whole error by at most `growth`. The t[j] are themselves rounded.
template <class P, std::size_t Degree>
struct TaylorModel {
  P t[Degree + 1];
  P rounding;
  P truncation;
  P growth;

  ROOTNET_INLINE P norm() const {
    P even = abs(t[0]);
    P odd = abs(t[1]);
    ROOTNET_UNROLL
    for (std::size_t j = 2; j <= Degree; ++j) (j % 2 == 0 ? even : odd) += abs(t[j]);
    return even + odd;
  }

  /// Also covers the rounding of the t[j] and of what is computed from them. It is infinite or NaN if any
  /// of that can overflow.
  ROOTNET_INLINE P error() const { return mul_add(16 * norm(), P(4 * u), rounding + truncation); }
};

/// A polynomial's value, slope, and half its second derivative.
template <class P>
struct Jet {
  P value;
  P slope;
  P half_curvature;

  /// Horner's rule on `coefficient(k)`, for a degree of two or more.
  template <class Size, class Coefficient>
  ROOTNET_INLINE static Jet at(const P& x, Size degree, const Coefficient& coefficient) {
    const P top = coefficient(degree);
    const P second = mul_add(top, x, coefficient(degree - 1));
    Jet jet{mul_add(second, x, coefficient(degree - 2)), mul_add(top, x, second), top};
    count_down(minus<2>(degree), [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
      jet.half_curvature = mul_add(jet.half_curvature, x, jet.slope);
      jet.slope = mul_add(jet.slope, x, jet.value);
      jet.value = mul_add(jet.value, x, coefficient(k));
    });
    return jet;
  }

  template <std::size_t Degree>
  ROOTNET_INLINE static Jet at(const P& s, const TaylorModel<P, Degree>& model) {
    return at(s, Fixed<Degree>{}, [&](std::size_t j) ROOTNET_INLINE_LAMBDA { return model.t[j]; });
  }

  /// Halley's method subtracts value slope / denominator().
  ROOTNET_INLINE P denominator() const { return mul_add(-value, half_curvature, slope * slope); }
  ROOTNET_INLINE P halley_step() const { return value * slope / denominator(); }
};

/// A first guess: the root in [-1, 1] of the parabola with these values at -1, 0 and 1. The ends differ in
/// sign.
template <class P>
ROOTNET_INLINE P parabola_root(const P& left, const P& middle, const P& right) {
  const P twice = middle + middle;
  const P rise = 0.5 * (right - left);
  const P spread = rough_sqrt(abs(mul_add(twice - (left + right), twice, rise * rise)));
  return twice * rough_reciprocal(select(left < 0, -rise - spread, spread - rise));
}

/// Entry [i][j] is Bernstein coefficient i of s^j on [-1, 1]: the mean product of j out of i ones and
/// Degree - i minus ones.
template <std::size_t Degree>
inline constexpr auto bernstein_of_powers = [] {
  std::array<std::array<double, Degree + 1>, Degree + 1> table{};
  for (std::size_t i = Degree + 1; i-- > 0;) {
    table[i][0] = 1;
    for (std::size_t factor = 0; factor < Degree; ++factor) {
      for (std::size_t j = Degree; j > 0; --j) table[i][j] += factor < i ? table[i][j - 1] : -table[i][j - 1];
    }
  }
  const auto binomials = table[Degree];
  for (auto& row : table) {
    for (std::size_t j = 0; j <= Degree; ++j) row[j] /= binomials[j];
  }
  return table;
}();

template <std::size_t Degree, class P>
ROOTNET_INLINE void to_bernstein(const P* t, P* b) {
  ROOTNET_UNROLL
  for (std::size_t i = Degree; 2 * i >= Degree; --i) {
    P even = t[0];
    P odd = t[1] * bernstein_of_powers<Degree>[i][1];
    ROOTNET_UNROLL
    for (std::size_t j = 2; j <= Degree; ++j) {
      P& part = j % 2 == 0 ? even : odd;
      part = i == Degree ? part + t[j] : mul_add(t[j], P(bernstein_of_powers<Degree>[i][j]), part);
    }
    b[Degree - i] = even - odd;
    b[i] = even + odd;
  }
}

/// What the model's Bernstein coefficients show. The model lies between the least and the greatest of them,
/// and their differences enclose its derivatives in the same way.
template <class P>
struct Shape {
  using Mask = typename P::Mask;

  P left;   ///< The model at s = -1.
  P right;  ///< The model at s = 1.
  P error;
  P convexity;  ///< Where positive, f'' has the sign of `curvature` and is at least this large.
  P curvature;
  Mask no_root;
  Mask one_root;

  template <std::size_t Degree>
  ROOTNET_INLINE explicit Shape(const TaylorModel<P, Degree>& model) : error(model.error()) {
    P b[Degree + 1];
    to_bernstein<Degree>(model.t, b);
    left = b[0];
    right = b[Degree];
    no_root = distance_from_zero<Degree>(b) > error;

    const P slope_error = model.growth * error;
    take_differences<Degree>(b);
    const P steepness = mul_add(distance_from_zero<Degree - 1>(b), P(Degree / 2.0), -slope_error);
    take_differences<Degree - 1>(b);
    curvature = b[0];
    convexity = mul_add(distance_from_zero<Degree - 2>(b), P(Degree * (Degree - 1) / 4.0),
                        -model.growth * slope_error);
    const P crossing = max(min(left, -right), min(-left, right));
    one_root = (crossing > error) & (max(steepness, convexity) > 0);
  }

  /// Both ends have the sign of f'', so the cell holds two roots or none.
  ROOTNET_INLINE Mask is_valley() const {
    return (convexity > 0) & (select(curvature > 0, min(left, right), -max(left, right)) > error);
  }

 private:
  /// Of the hull of b[0] to b[Last]; negative if the hull holds zero.
  template <std::size_t Last>
  ROOTNET_INLINE static P distance_from_zero(const P* b) {
    P least = b[0];
    P greatest = b[0];
    ROOTNET_UNROLL
    for (std::size_t i = 1; i <= Last; ++i) {
      least = min(least, b[i]);
      greatest = max(greatest, b[i]);
    }
    return max(least, -greatest);
  }

  template <std::size_t Last>
  ROOTNET_INLINE static void take_differences(P* b) {
    ROOTNET_UNROLL
    for (std::size_t i = 0; i < Last; ++i) b[i] = b[i + 1] - b[i];
  }
};

}  // namespace rootnet::detail::isolation
