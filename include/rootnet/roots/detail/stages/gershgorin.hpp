#pragma once

// Inclusion discs for the m roots that are not yet proved. With W_i = p(z_i) / (a_n prod (z_i - z_j)),
// the discs of radius m |W_i| hold them all, and a connected group of k discs holds exactly k.

#include <rootnet/arithmetic/wide.hpp>

#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

namespace rootnet::detail {

/// An iterate, or a proved root with its radius.
struct Point {
  WideComplex z;
  WideReal radius;
};

/// Covers the rounding errors of a product of up to max_degree gaps, each right to 2^-38.
inline constexpr double gershgorin_slack = 1.01;

/// a_n prod (z - z_j), where proved roots stand in for the exact ones.
struct Divisor {
  WideComplex product;
  WideReal uncertainty;  ///< The exact roots would change the product by at most this fraction.

  /// m |W|, given a bound on |p(z)|. It is not finite if the product could be zero.
  ROOTNET_COLD WideReal radius(const WideReal& residual, std::size_t m) const {
    if (!(uncertainty < 0.5)) return std::numeric_limits<double>::infinity();
    return residual * (gershgorin_slack * static_cast<double>(m)) /
           (abs(product) * (WideReal(1) - uncertainty));
  }
};

/// `gap(j)` is z - z_j. Point `own` is left out, and the points from `open` on are the proved ones.
template <class Gaps>
ROOTNET_NOINLINE Divisor divisor_at(std::span<const Point> points, std::size_t open,
                                    const WideComplex& leading, std::size_t own, const Gaps& gap) {
  Divisor divisor{leading, 0};
  for (std::size_t j = 0; j < points.size(); ++j) {
    if (j == own) continue;
    const WideComplex d = gap(j);
    divisor.product *= d;
    if (j >= open) divisor.uncertainty += points[j].radius / abs(d);
  }
  return divisor;
}

/// Calls `visit(members)` for each connected group of 0, ..., count - 1. `order` has room for count.
template <class Touch, class Visit>
ROOTNET_COLD void for_each_group(std::size_t count, std::size_t* order, const Touch& touch,
                                 const Visit& visit) {
  std::iota(order, order + count, std::size_t{0});
  for (std::size_t first = 0, last = 0; first < count; first = last) {
    ++last;
    for (std::size_t member = first; member < last; ++member) {
      for (std::size_t k = last; k < count; ++k) {
        if (touch(order[member], order[k])) std::swap(order[k], order[last++]);
      }
    }
    visit(std::span<const std::size_t>(order + first, last - first));
  }
}

}  // namespace rootnet::detail
