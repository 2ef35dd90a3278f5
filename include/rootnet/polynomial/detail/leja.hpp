#pragma once

#include <rootnet/arithmetic/wide.hpp>

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Leja's order: the point of largest modulus, then always the one whose distances to those before have the
/// largest product. Linear factors multiplied in this order keep small coefficients all the way (Reichel,
/// 1990). With `mirrored`, each point off the real axis also stands for its conjugate.
inline std::vector<std::size_t> leja_order(std::span<const WideComplex> points, bool mirrored) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::vector<WideReal> products(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) products[i] = abs(points[i]);
  // Counting a repeat as very close, not as at distance zero, spreads the second copies like the first.
  const WideReal repeat = power_of_two(-(std::int64_t{1} << 24));
  const auto distance = [&](const WideComplex& a, const WideComplex& b) {
    const WideReal gap = abs(a - b);
    return gap.is_zero() ? repeat : gap;
  };
  for (std::size_t taken = 0; taken < order.size(); ++taken) {
    for (std::size_t i = taken + 1; i < order.size(); ++i) {
      if (products[order[taken]] < products[order[i]]) std::swap(order[taken], order[i]);
    }
    const WideComplex& last = points[order[taken]];
    const bool paired = mirrored && !imag(last).is_zero();
    for (const std::size_t i : std::span(order).subspan(taken + 1)) {
      products[i] = (taken == 0 ? WideReal(1) : products[i]) * distance(points[i], last);
      if (paired) products[i] *= distance(points[i], conj(last));
    }
  }
  return order;
}

}  // namespace rootnet::detail
