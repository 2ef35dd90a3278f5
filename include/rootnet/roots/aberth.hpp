#pragma once

#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>
#include <limits>

namespace rootnet {

/// z -= p / (p' - p sum 1 / (z - z_j)): Newton's method with the other iterates divided out
/// (Ehrlich, 1967; Aberth, 1973). It converges cubically.
struct Aberth {
  /// A step of this many root spacings |z| / n leaves an error near the rounding error of float.
  static constexpr double last_step = 1e-2;

  template <class P, class Coefficients>
  using Evaluator = detail::Horner<P, Coefficients>;

  /// Takes in the gaps z - z_j, and gives the step.
  template <class P>
  class Correction {
    using Complex = detail::simd::Complex<P>;

   public:
    /// An iterate's gap to itself may be added too.
    static constexpr bool ignores_zero_gap = true;

    template <class Reader>
    ROOTNET_INLINE Correction(const Complex& /*leading*/, const Reader& /*reader*/) {}

    /// The sum only steers, and does not move the limit, so rough reciprocals will do.
    ROOTNET_INLINE void add(const Complex& gap) {
      constexpr auto tiny = std::numeric_limits<typename P::Value>::min();
      mirrored_sum_ = mul_add(gap, rough_reciprocal(mul_add(gap.re, gap.re, mul_add(gap.im, gap.im, tiny))),
                              mirrored_sum_);
    }

    ROOTNET_INLINE Complex step(const detail::Evaluation<P>& p) const {
      return p.value / mul_add(-p.value, conj(mirrored_sum_), p.slope);
    }

   private:
    Complex mirrored_sum_ = P(0);  // the conjugate of sum 1 / (z - z_j)
  };

  template <class Complex>
  ROOTNET_INLINE static Complex restrain(const Complex& step, const Complex& /*z*/, std::size_t /*degree*/) {
    return step;
  }
};

}  // namespace rootnet
