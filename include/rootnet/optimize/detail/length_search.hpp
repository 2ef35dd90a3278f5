#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail::opt {

/// Seeks the right length for a probe whose unit is unknown. After each trial the caller says by what
/// factor to change it: 0 or infinity if it only knows which way. The search then takes ever longer
/// strides, and bisects the logarithm once it has been both too short and too long.
class LengthSearch {
 public:
  LengthSearch(double first, double shortest, double longest)
      : length_(std::min(std::max(first, shortest), longest)), shortest_(shortest), longest_(longest) {}

  [[nodiscard]] double length() const { return length_; }

  /// Returns false, and keeps the length, if there is no other worth trying.
  bool rescale(double factor) {
    constexpr int max_trials = 40;
    (factor > 1 ? too_short_ : too_long_) = length_;
    if (++trials_ == max_trials || too_long_ < 1.5 * too_short_) return false;
    double next = length_ * std::clamp(factor, 1 / stride_, stride_);
    if (factor >= stride_ || factor <= 1 / stride_) stride_ = std::min(stride_ * stride_, 1e32);
    if (next <= 1.2 * too_short_ || 1.2 * next >= too_long_)
      next = std::sqrt(too_short_) * std::sqrt(too_long_);
    next = std::min(std::max(next, shortest_), longest_);
    if (next == length_) return false;
    length_ = next;
    return true;
  }

 private:
  double length_, shortest_, longest_;
  double too_short_ = 0;
  double too_long_ = std::numeric_limits<double>::infinity();
  double stride_ = 100;
  int trials_ = 0;
};

/// How far, as a multiple of its size, a parameter is moved before it is taken to have no effect.
inline constexpr double farthest_probe = 1e60;

}  // namespace rootnet::detail::opt
