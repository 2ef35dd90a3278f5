#pragma once

// The problem in Liouville's normal form, on the cells between the points of the scan. With the travel time
// t = integral of sqrt(w / p) and u = (p w)^(1/4) y, it is -u'' + Q u = lambda u. That form shows where the
// modes live and where the continuum begins, whichever of p, q and w confines them.

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace rootnet::detail {

/// A stretch on which q / w is taken as constant, and p w as exponential in t.
template <class T>
struct LiouvilleCell {
  T time = 0;
  T potential = 0;  ///< The mean of q / w.
  T least = 0;      ///< The smaller of its two values.
  T drift = 0;      ///< The rate at which log (p w)^(1/4) rises with t, from the first point to the second.

  LiouvilleCell(const Sample<T>& from, const Sample<T>& to)
      : time(std::abs(to.x - from.x) * std::sqrt(from.w() / from.p())),
        potential((from.potential() + to.potential()) / 2),
        least(std::min(from.potential(), to.potential())) {
    if (from.p() != to.p() || from.w() != to.w()) add_gradients(from, to);
  }

  /// Q, which is q / w plus the square of the drift.
  [[nodiscard]] T height() const { return potential + drift * drift; }

 private:
  /// The mean is taken over log |x|, which makes it exact for powers of x.
  ROOTNET_NOINLINE void add_gradients(const Sample<T>& from, const Sample<T>& to) {
    const T of_p = std::log(to.p() / from.p());
    const T of_w = std::log(to.w() / from.w());
    const auto mean_of_exp = [](T rise) { return rise != 0 ? std::expm1(rise) / rise : 1; };
    const T of_x = to.x / from.x > 0 ? std::log(to.x / from.x) : 0;
    // w / p itself can underflow.
    if (from.w() < T(1e-290) * from.p())
      time = std::abs(to.x - from.x) * std::sqrt(from.w()) / std::sqrt(from.p());
    time *= mean_of_exp((of_w - of_p) / 2 + of_x) / mean_of_exp(of_x);
    if (time > 0) drift = (of_p + of_w) / 4 / time;
  }
};

/// What the spectrum owes to one infinite end.
template <class T>
struct Continuum {
  T threshold = std::numeric_limits<T>::infinity();  ///< The limit of Q.
  T uncertainty = 0;
  bool settles = true;  ///< If Q oscillates for ever, its least value is only a lower bound.
};

/// Whether an infinite end is reached in a finite travel time. `outwards` leads up to it.
template <class T>
bool is_finitely_far(const std::vector<Sample<T>>& outwards) {
  const auto pace = [](const Sample<T>& s) { return std::abs(s.x) * std::sqrt(s.w()) / std::sqrt(s.p()); };
  return outwards.back().is_weightless() || pace(outwards.back()) < T(0.99) * pace(outwards.front());
}

/// The limit of Q, from samples in geometric progression towards an infinite end.
template <class T>
ROOTNET_COLD Continuum<T> continuum_of(const std::vector<Sample<T>>& outwards) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (is_finitely_far(outwards)) return {};
  std::vector<T> heights;
  T precision = 16 * std::numeric_limits<T>::epsilon();
  for (std::size_t i = 1; i < outwards.size(); ++i) {
    const LiouvilleCell<T> cell(outwards[i - 1], outwards[i]);
    heights.push_back(cell.height());
    if (cell.drift != 0) precision = T(1e-12);
  }
  const T last = heights.back();
  const std::size_t stride = (heights.size() - 1) / 2;
  const T middle = heights[heights.size() - 1 - stride];
  const T first = heights[heights.size() - 1 - 2 * stride];
  const T step = last - middle;
  const T earlier_step = middle - first;
  const T rounding = precision * std::abs(last);
  const T spread = std::abs(step) + std::abs(earlier_step);
  if (spread <= rounding) return {last, rounding};
  if (spread <= 1000 * rounding) return {last, 100 * spread};  // too close to noise to extrapolate

  if (step > 0 && last > T(1e30) * std::abs(first)) return {};  // a wall
  if (std::ranges::is_sorted(heights) || std::is_sorted(heights.rbegin(), heights.rend())) {
    const T ratio = step / earlier_step;
    if (!(ratio < T(0.9999))) return {std::copysign(infinity, step)};
    const T rest = step * ratio / (1 - ratio);  // by Aitken's extrapolation
    if (std::abs(last + rest) <= T(1e-3) * std::abs(first)) return {0};
    return {last + rest, rounding + T(1e-3) * std::abs(rest)};
  }
  return {std::ranges::min(heights), 0, false};
}

/// The WKB count of the modes below a level.
template <class T>
class PhaseIntegral {
 public:
  PhaseIntegral(const std::vector<LiouvilleCell<T>>& cells, T ceiling) {
    for (const LiouvilleCell<T>& cell : cells) {
      // A point that was sampled twice takes no time, and an infinite level times that is no number.
      if (cell.height() < ceiling && cell.time > 0) terms_.push_back({cell.height(), cell.time / pi_v<T>});
    }
  }

  [[nodiscard]] T half_waves(T level) const {
    T sum = 0;
    for (const auto& [height, time] : terms_) {
      if (height < level) sum += time * std::sqrt(level - height);
    }
    return sum;
  }

  /// A level below `high` at which this many half waves fit, or up to `slack` more.
  [[nodiscard]] ROOTNET_NOINLINE T level(T target, T slack, T high) const {
    T low = high;
    for (const auto& term : terms_) low = std::min(low, term[0]);
    for (T middle = between(low, high); low < middle && middle < high; middle = between(low, high)) {
      const T surplus = half_waves(middle) - target;
      (surplus < 0 ? low : high) = middle;
      if (0 <= surplus && surplus < slack) break;
    }
    return high;
  }

 private:
  /// Bisects the exponent first, since the scale of the problem is unknown.
  static T between(T low, T high) {
    if (low < 0 && high > 0) return 0;
    const T small = std::max(std::min(std::abs(low), std::abs(high)), T(1e-290));
    const T large = std::min(std::max(std::abs(low), std::abs(high)), T(1e290));
    if (large < 4 * small) return low + (high - low) / 2;
    return std::copysign(std::sqrt(small) * std::sqrt(large), low + high);
  }

  std::vector<std::array<T, 2>> terms_;
};

/// Carries z = -(dy/dt) / y, with t outwards, across a cell towards the inside. Nothing if y has a zero
/// there. z sqrt(p w) is the least energy, per y^2, that all beyond a point can have.
template <class T>
std::optional<T> carry_inwards(const LiouvilleCell<T>& outwards, T level, T z) {
  // Products with the time stay in range where w is next to nothing, and the square of the drift does not.
  const T pull = (outwards.potential - level) * outwards.time;
  const T rise = outwards.drift * outwards.time;
  const T excess = pull * outwards.time + rise * rise;
  const T angle = std::sqrt(std::abs(excess));
  if (excess < 0 && angle >= pi_v<T>) return std::nullopt;
  T span = 1;  // tanh(angle) / angle, or its circular counterpart
  T sign = 1;
  if (angle > T(1e-8)) {
    span = (excess > 0 ? std::tanh(angle) : std::tan(angle)) / angle;
    if (excess < 0 && angle > pi_v<T> / 2) sign = -1;
  }
  const T growth = 1 + (z * outwards.time - rise) * span;
  if (!(sign * growth > 0)) return std::nullopt;
  return (z + (pull + z * rise) * span) / growth;
}

}  // namespace rootnet::detail
