#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/seeder.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace rootnet::detail {

/// Sizes within this many binary orders of 1 are within taylor_range.
inline constexpr std::int64_t double_orders = 398;

/// The powers of two, which change no digit, that bring a polynomial closest to the range of float.
struct Balance {
  std::int64_t value = 0;  ///< As in Scaling.
  std::int64_t variable = 0;
  std::int64_t orders = 0;  ///< How many binary orders the smaller end lies below the largest coefficient.

  template <class R>
  R scaled(const R& coefficient, std::size_t k) const {
    return times_power_of_two(coefficient, static_cast<std::int64_t>(k) * variable - value);
  }
};

/// For a polynomial of positive degree whose first and last coefficients are not zero.
template <class T>
Balance balance(std::span<const T> a) {
  const auto n = static_cast<std::int64_t>(a.size()) - 1;
  const std::int64_t first = binary_exponent(largest_part(a.front()));
  const std::int64_t last = binary_exponent(largest_part(a.back()));
  const auto with = [&](std::int64_t variable) {
    std::int64_t largest = first;
    for (std::int64_t k = 1; k <= n; ++k) {
      const T& term = a[static_cast<std::size_t>(k)];
      if (term != T(0)) largest = std::max(largest, binary_exponent(largest_part(term)) + k * variable);
    }
    return Balance{largest, variable, largest - std::min(first, last + n * variable)};
  };
  const Balance plain = with(0);
  if (plain.orders <= float_orders) return plain;
  // Equal ends put the geometric mean of the roots at 1.
  const Balance level = with(std::llround(static_cast<double>(first - last) / static_cast<double>(n)));
  Balance best = level.orders < plain.orders ? level : plain;
  // Beyond float, the coefficients are centred on 1, which doubles the span that double can hold.
  if (best.orders > float_orders) best.value -= best.orders / 2;
  return best;
}

}  // namespace rootnet::detail
