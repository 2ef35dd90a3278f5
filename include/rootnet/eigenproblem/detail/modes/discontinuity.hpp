#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>

namespace rootnet::detail {

/// Narrows [low, high] to the two adjacent numbers between which f changes most, and returns the upper.
template <class T>
T pin_jump(const std::function<T(T)>& f, T low, T high) {
  constexpr int most_steps = 160;  // the window is a few numbers wide, unless it began far wider than |x|
  T at_low = f(low);
  T at_high = f(high);
  for (int step = 0; step < most_steps; ++step) {
    const T middle = low + (high - low) / 2;
    if (middle == low || middle == high) break;
    const T value = f(middle);
    if (!std::isfinite(value)) return middle;
    const bool is_past = std::abs(value - at_low) > std::abs(at_high - value);
    (is_past ? high : low) = middle;
    (is_past ? at_high : at_low) = value;
  }
  return high;
}

/// The window of [from, to] in which f has its largest fourth difference.
template <class T>
std::array<T, 2> roughest_window(const std::function<T(T)>& f, T from, T to) {
  constexpr std::size_t cells = 128;
  const auto point = [&](std::size_t i) { return i == cells ? to : from + (to - from) * T(i) / T(cells); };
  std::array<T, cells + 1> y{};
  for (std::size_t i = 0; i <= cells; ++i) y[i] = f(point(i));
  std::size_t best = 0;
  T largest = 0;
  for (std::size_t i = 0; i + 4 <= cells; ++i) {
    const T difference = std::abs(y[i] - 4 * y[i + 1] + 6 * y[i + 2] - 4 * y[i + 3] + y[i + 4]);
    if (difference > largest) {
      largest = difference;
      best = i;
    }
  }
  return {point(best), point(best + 4)};
}

/// Where f has a jump, a kink, a cusp or a very sharp turn in [from, to], if anywhere. The result is
/// `from` or `to` itself if f is singular at or beyond that edge.
///
/// A window is halved again and again, towards the largest second difference. Per halving, that stays
/// the same at a jump, falls by 2 at a kink, and falls by 4 once f is smooth on the window's scale.
template <class T>
std::optional<T> find_discontinuity(const std::function<T(T)>& f, T from, T to) {
  constexpr std::size_t most_steps = std::numeric_limits<T>::digits;
  constexpr std::size_t memory = 5;      // steps over which a kink falls by 32 and a smooth f by 1024,
  constexpr T smooth_fall = 256;         // which this tells apart
  constexpr std::size_t convincing = 8;  // steps that a break must survive

  auto [low, high] = roughest_window(f, from, to);
  std::array<T, most_steps> bends{};
  std::size_t step = 0;
  for (; step < most_steps && high - low > 4 * spacing_at(low); ++step) {
    const T quarter = (high - low) / 4;
    const std::array<T, 5> x{low, low + quarter, low + 2 * quarter, high - quarter, high};
    std::array<T, 5> y{};
    for (std::size_t i = 0; i < x.size(); ++i) {
      y[i] = f(x[i]);
      if (!std::isfinite(y[i])) return x[i];
    }
    for (std::size_t i = 0; i < 3; ++i) {
      const T bend = std::abs(y[i] - 2 * y[i + 1] + y[i + 2]);
      if (bend <= bends[step]) continue;
      bends[step] = bend;
      low = x[i];
      high = x[i + 2];
    }
    const bool smooth = step >= memory && bends[step] * smooth_fall < bends[step - memory];
    if (smooth || bends[step] <= 4 * spacing_at(y[2])) {
      if (step < convincing) return std::nullopt;
      return low == from ? from : high == to ? to : low + (high - low) / 2;
    }
  }
  return low == from ? from : high == to ? to : pin_jump(f, low, high);
}

}  // namespace rootnet::detail
