#pragma once

// What the seed network sees of a polynomial. Training reads its inputs through this same code.

#include <rootnet/simd.hpp>

#include <cstddef>

namespace rootnet::detail {

constexpr std::size_t feature_count(std::size_t degree, bool complex_family) {
  return (complex_family ? 2 : 1) * (degree + 1) + 5;
}

/// Calls `take(x)` with each feature in turn. Multiplying the polynomial by a number changes none:
///
/// - the coefficients c_k, scaled to a mean square of 1 with c_n positive;
/// - log |c_k|^2 for the two lowest and two highest, whose ratios give the smallest and largest root;
/// - the mean of all those logarithms, which tells level coefficients from graded or sparse ones.
template <class Lanes, class Take>
ROOTNET_INLINE void read_features(const Lanes& lanes, bool complex_family, const Take& take) {
  using P = typename Lanes::Pack;
  constexpr float least_square = 0x1p-110F;  // gives a zero coefficient a logarithm
  const std::size_t n = lanes.degree();
  const P per_term = 1 / P(static_cast<int>(n + 1));
  P squares = 0;
  for (std::size_t k = 0; k <= n; ++k) squares += norm(lanes.coefficient(k));
  const auto leading = lanes.coefficient(n);
  const auto scale = reciprocal(leading) * sqrt(norm(leading) / (squares * per_term));

  P logs = 0;
  for (std::size_t k = 0; k <= n; ++k) {
    const auto c = lanes.coefficient(k) * scale;
    const typename Lanes::Complex parts = c;
    take(parts.re);
    if (complex_family) take(parts.im);
    logs += rough_log2(norm(c) + least_square);
  }
  for (const std::size_t k : {std::size_t{0}, std::size_t{1}, n - 1, n}) {
    take(log2(norm(lanes.coefficient(k) * scale) + least_square));
  }
  take(logs * per_term);
}

}  // namespace rootnet::detail
