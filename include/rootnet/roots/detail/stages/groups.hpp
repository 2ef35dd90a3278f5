#pragma once

// By Gershgorin's theorem, the discs of radius m |W_i| about m nodes hold all open roots, and a connected
// group of k discs holds exactly k.

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>

namespace rootnet::detail {

/// Covers the rounding errors of a product of up to max_degree gaps, each right to 2^-38.
inline constexpr double gershgorin_slack = 1.01;

/// Calls `visit(members)` for each connected group of 0, ..., count - 1. `order` has room for count.
template <class Touch, class Visit>
void for_each_group(std::size_t count, std::size_t* order, const Touch& touch, const Visit& visit) {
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
