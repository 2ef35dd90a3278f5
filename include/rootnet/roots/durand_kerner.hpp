#pragma once

#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet {

/// z -= p / (a_n prod (z - z_j)) (Weierstrass, 1891; Durand, 1960; Kerner, 1966). It needs no
/// derivative and converges quadratically.
struct DurandKerner {
  /// A step of this many root spacings |z| / n leaves an error near the rounding error of float.
  static constexpr double last_step = 1e-3;

  template <class P, class Coefficients>
  using Evaluator = detail::Goertzel<P, Coefficients>;

  /// Takes in the gaps z - z_j, and gives the step. The value comes times scale^(n-1), so each gap is
  /// multiplied by scale too.
  template <class P>
  class Correction {
    using Complex = detail::simd::Complex<P>;

   public:
    static constexpr bool ignores_zero_gap = false;

    template <class Reader>
    ROOTNET_INLINE Correction(const Complex& leading, const Reader& reader)
        : product_(leading), scale_(reader.scale()), scale4_(scale_), scaled_(reader.reverses()) {
      if (scaled_) scale4_ = (scale_ * scale_) * (scale_ * scale_);
    }

    ROOTNET_INLINE void add(const Complex& gap) { product_ *= scaled_ ? gap * scale_ : gap; }
    ROOTNET_INLINE void add(const Complex& a, const Complex& b, const Complex& c, const Complex& d) {
      Complex four = (a * b) * (c * d);
      if (scaled_) four *= scale4_;
      product_ *= four;
    }

    ROOTNET_INLINE Complex step(const detail::Evaluation<P>& p) const { return p.value / product_; }

   private:
    Complex product_;
    Complex scale_;
    Complex scale4_;
    bool scaled_;
  };

  /// Two close iterates throw each other far out, and coming back is slow. So no step exceeds a share of
  /// |z|. Nor may it exceed the distance to the unit circle by more than half the spacing of n roots round
  /// it, which is where those of a high degree crowd.
  template <class P>
  ROOTNET_INLINE static auto restrain(const detail::simd::Complex<P>& step, const detail::simd::Complex<P>& z,
                                      std::size_t degree) {
    constexpr double share = 0.8;
    const P near_circle = mul_add(abs(1 - norm(z)), 0.5, 2.5 / P(static_cast<int>(degree)));
    return step * min(min(share * taxicab(z), near_circle) * rough_reciprocal(taxicab(step)), P(1));
  }
};

}  // namespace rootnet
