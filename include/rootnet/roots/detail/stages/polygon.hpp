#pragma once

// The Newton polygon over any range of sizes, in linear time.

#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>

#include <cmath>
#include <cstddef>
#include <span>

namespace rootnet::detail {

struct Corner {
  double power;
  double height;

  /// log2 of this term's size at |z| = 2^log_modulus.
  double level(double log_modulus) const { return height + power * log_modulus; }
};

/// The edge from a to b stands for b.power - a.power roots of about this log2 |z|.
inline double log_modulus_of(const Corner& a, const Corner& b) {
  return (a.height - b.height) / (b.power - a.power);
}

/// The upper convex hull of the points (k, log2 |a_k|). Heights are rounded up to a grid, which makes the
/// hull exact while they are below 2^21.
ROOTNET_COLD inline std::span<const Corner> polygon_of(std::span<const Term> terms, Scratch& scratch) {
  constexpr double grid = 1024;
  Corner* const corners = scratch.take<Corner>(terms.size());
  std::size_t count = 0;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (terms[k].modulus == 0) continue;
    const Corner c{static_cast<double>(k),
                   terms[k].exponent + std::ceil(std::log2(terms[k].modulus) * grid) / grid};
    for (; count >= 2; --count) {
      const Corner& a = corners[count - 2];
      const Corner& b = corners[count - 1];
      if ((b.height - a.height) * (c.power - a.power) > (c.height - a.height) * (b.power - a.power)) break;
    }
    corners[count++] = c;
  }
  return {corners, count};
}

/// The index of the first edge that `is_before(its first corner, its second)` does not hold for, or else of
/// the last edge.
template <class Test>
std::size_t first_edge_after(std::span<const Corner> polygon, const Test& is_before) {
  std::size_t low = 0;
  for (std::size_t high = polygon.size() - 2; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (is_before(polygon[middle], polygon[middle + 1])) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace rootnet::detail
