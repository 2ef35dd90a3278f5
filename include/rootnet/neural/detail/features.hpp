#pragma once

// What the seed network sees of a polynomial. Training reads its inputs through this same code.

#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet::detail {

constexpr std::size_t feature_count(std::size_t degree, bool complex_family) {
  return (complex_family ? 2 : 1) * (degree + 2) + 5;
}

/// Calls `take(x)` with each feature in turn. Multiplying the polynomial by a number changes none of them.
/// Saved models depend on this list, so a change to it needs a new file version.
///
/// - The coefficients c_k, scaled to a mean square of 1 with c_n positive.
/// - c_0 / |c_0|, because the angle of the smallest root jumps where c_0 passes zero.
/// - log2 |c_k|^2 for the two lowest and two highest, whose ratios give the smallest and largest root.
/// - The mean of all those logarithms, which tells level coefficients from graded or sparse ones.
template <class Lanes, class Take>
ROOTNET_INLINE void read_features(const Lanes& lanes, bool complex_family, const Take& take) {
  using P = typename Lanes::Pack;
  const std::size_t n = lanes.degree();
  const P per_term = 1 / P(static_cast<int>(n + 1));
  P squares = 0;
  for (std::size_t k = 0; k <= n; ++k) squares += norm(lanes.coefficient(k));
  const auto leading = lanes.coefficient(n);
  const auto scale = reciprocal(leading) * sqrt(norm(leading) / (squares * per_term));
  const auto c = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return lanes.coefficient(k) * scale; };
  const auto take_parts = [&](const typename Lanes::Complex& x) ROOTNET_INLINE_LAMBDA {
    take(x.re);
    if (complex_family) take(x.im);
  };

  P logs = 0;
  for (std::size_t k = 0; k <= n; ++k) {
    logs += rough_log2(norm(c(k)));
    take_parts(c(k));
  }
  take_parts(c(0) * (1 / sqrt(norm(c(0)))));
  for (const std::size_t k : {std::size_t{0}, std::size_t{1}, n - 1, n}) take(rough_log2(norm(c(k))));
  take(logs * per_term);
}

}  // namespace rootnet::detail
