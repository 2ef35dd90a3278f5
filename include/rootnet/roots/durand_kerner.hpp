#pragma once

#include <rootnet/polynomial/goertzel.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet {

/// z -= p / (a_n prod (z - z_j)) (Weierstrass, 1891; Durand, 1960; Kerner, 1966). It needs no
/// derivative and converges quadratically.
struct DurandKerner {
  static constexpr bool needs_slope = false;

  /// A step of this many root spacings |z| / n leaves an error near the rounding error of float.
  static constexpr double last_step = 1e-3;

  /// `gap(j)` is z - z_j for j = 1, ..., degree - 1.
  template <class P, class Gaps, class Leading>
  ROOTNET_INLINE static auto correction(const detail::Evaluation<P>& p, const Gaps& gap, std::size_t degree,
                                        const Leading& leading) {
    // The value comes times shrink^(n-1), and so must the product. Taking one gap from each quarter
    // of the circle at a time keeps the partial products near 1.
    const auto shrink4 = (p.shrink * p.shrink) * (p.shrink * p.shrink);
    const std::size_t quarter = (degree - 1) / 4;
    detail::simd::Complex<P> product = leading;
    for (std::size_t j = 1; j <= quarter; ++j) {
      product *= (gap(j) * gap(j + quarter)) * (gap(j + 2 * quarter) * gap(j + 3 * quarter)) * shrink4;
    }
    for (std::size_t j = 4 * quarter + 1; j < degree; ++j) product *= gap(j) * p.shrink;
    return p.value / product;
  }
};

}  // namespace rootnet
