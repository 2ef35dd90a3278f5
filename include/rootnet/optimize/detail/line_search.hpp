#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace rootnet::detail {

/// A point on a line of search: the cost there, and its derivative along the line.
struct LinePoint {
  double step = 0;
  double cost = 0;
  double slope = 0;

  [[nodiscard]] bool finite() const { return std::isfinite(cost) && std::isfinite(slope); }
};

/// The minimum of the cubic through two points, kept away from both so that the bracket shrinks.
/// Costs within `noise` of each other say nothing, which leaves the secant of the slopes.
inline double interpolate_minimum(const LinePoint& a, const LinePoint& b, double noise) {
  constexpr double margin = 0.1;
  const double width = b.step - a.step;
  const double d1 = a.slope + b.slope - 3 * (b.cost - a.cost) / width;
  const double d2 = std::copysign(std::sqrt(d1 * d1 - a.slope * b.slope), width);
  const double share = std::abs(b.cost - a.cost) <= noise
                           ? a.slope / (a.slope - b.slope)
                           : 1 - (b.slope + d2 - d1) / (b.slope - a.slope + 2 * d2);
  return a.step + width * (std::isfinite(share) ? std::clamp(share, margin, 1 - margin) : 0.5);
}

/// Searches from step 1 for a point that meets the strong Wolfe conditions (Nocedal and Wright,
/// Numerical Optimization, algorithms 3.5 and 3.6), or failing that, a lower one. The point returned
/// is the last that `evaluate(step)` saw.
template <class Evaluate>
std::optional<LinePoint> wolfe_search(const LinePoint& start, const Evaluate& evaluate) {
  constexpr double sufficient_decrease = 1e-4;
  constexpr double curvature = 0.9;
  constexpr double expansion = 4;
  constexpr int max_trials = 60;
  // Near a minimum, costs differ by less than their rounding errors, while slopes still tell (Hager and
  // Zhang, 2005). The allowance suits a cost that has lost five digits.
  const double noise = 1e-11 * std::abs(start.cost);

  LinePoint low = start;
  std::optional<LinePoint> high;
  double step = 1;
  for (int trial = 0; trial < max_trials && step != low.step; ++trial) {
    const LinePoint point = evaluate(step);
    const double ceiling = std::min(low.cost, start.cost + sufficient_decrease * step * start.slope);
    if (!point.finite() || point.cost > ceiling + noise) {
      high = point;
    } else if (std::abs(point.slope) <= -curvature * start.slope) {
      return point;
    } else {
      if (point.slope * (point.step - low.step) >= 0) high = low;
      low = point;
    }
    step = high ? interpolate_minimum(low, *high, noise) : expansion * step;
  }
  if (low.cost < start.cost - noise) return evaluate(low.step);
  return std::nullopt;
}

}  // namespace rootnet::detail
