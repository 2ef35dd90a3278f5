#pragma once

#include <rootnet/polynomial/goertzel.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet {

/// z -= p / (p' - p sum 1 / (z - z_j)): Newton's method with the other iterates divided out
/// (Ehrlich, 1967; Aberth, 1973). It converges cubically.
struct Aberth {
  static constexpr bool needs_slope = true;

  /// A step of this many root spacings |z| / n leaves an error near the rounding error of float.
  static constexpr double last_step = 1e-2;

  /// `gap(j)` is z - z_j for j = 1, ..., degree - 1.
  template <class P, class Gaps, class Leading>
  ROOTNET_INLINE static auto correction(const detail::Evaluation<P>& p, const Gaps& gap, std::size_t degree,
                                        const Leading& /*leading*/) {
    using Complex = detail::simd::Complex<P>;
    // The sum only steers, and does not move the limit, so rough reciprocals will do.
    const auto add_reciprocal = [&](std::size_t j, const Complex& sum) ROOTNET_INLINE_LAMBDA {
      const Complex d = gap(j);
      return mul_add(conj(d), rough_reciprocal(norm(d)), sum);
    };
    Complex odd = P(0);  // two sums, so that neither waits for the other
    Complex even = P(0);
    std::size_t j = 1;
    for (; j + 1 < degree; j += 2) {
      odd = add_reciprocal(j, odd);
      even = add_reciprocal(j + 1, even);
    }
    if (j < degree) odd = add_reciprocal(j, odd);
    return p.value / mul_add(-p.value, odd + even, p.slope);
  }
};

}  // namespace rootnet
