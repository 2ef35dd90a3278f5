#pragma once

#include <rootnet/arithmetic/wide.hpp>

#include <algorithm>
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
  // No gap counts for less than the spacing of evenly spread points. Else all repeats would come last, in a
  // run that is as bad as any other unbalanced one.
  const WideReal spacing = 1 / static_cast<double>(points.size() + 1);
  const auto distance = [&](const WideComplex& a, const WideComplex& b) {
    return std::max(abs(a - b), abs(a) * spacing);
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
