#pragma once

#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>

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
    ROOTNET_INLINE Correction(const Complex& /*leading*/, const Complex& /*scale*/) {}

    /// The sum only steers, and does not move the limit, so rough reciprocals will do.
    ROOTNET_INLINE void add(const Complex& gap) {
      repulsion_ = mul_add(conj(gap), rough_reciprocal(norm(gap)), repulsion_);
    }

    ROOTNET_INLINE Complex step(const detail::Evaluation<P>& p) const {
      return p.value / mul_add(-p.value, repulsion_, p.slope);
    }

   private:
    Complex repulsion_ = P(0);
  };

  template <class Complex>
  ROOTNET_INLINE static Complex restrain(const Complex& step, const Complex& /*z*/, std::size_t /*degree*/) {
    return step;
  }
};

}  // namespace rootnet
