#pragma once

#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

namespace rootnet::detail::opt {

/// Bounds on the parameters. Each side is empty, or has one entry per parameter, possibly infinite.
class Box {
 public:
  Box() = default;
  Box(Eigen::VectorXd lower, Eigen::VectorXd upper, Eigen::Index size)
      : lower_(std::move(lower)), upper_(std::move(upper)) {
    if (lower_.size() != 0) check_extent("lower bounds", lower_.size(), size);
    if (upper_.size() != 0) check_extent("upper bounds", upper_.size(), size);
    for (Eigen::Index i = 0; i < size; ++i) {
      if (low(i) <= high(i) && low(i) < unbounded && high(i) > -unbounded) continue;
      check_option(false, "upper - lower at index " + std::to_string(i), high(i) - low(i), "at least 0");
    }
  }

  [[nodiscard]] bool unlimited() const { return lower_.size() == 0 && upper_.size() == 0; }
  [[nodiscard]] double low(Eigen::Index i) const { return lower_.size() == 0 ? -unbounded : lower_[i]; }
  [[nodiscard]] double high(Eigen::Index i) const { return upper_.size() == 0 ? unbounded : upper_[i]; }
  [[nodiscard]] bool fixes(Eigen::Index i) const { return low(i) == high(i); }
  [[nodiscard]] bool touches(Eigen::Index i, double value) const {
    return value == low(i) || value == high(i);
  }

  [[nodiscard]] bool excludes(const Eigen::VectorXd& x) const {
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (x[i] < low(i) || x[i] > high(i)) return true;
    }
    return false;
  }

  void clamp(Eigen::VectorXd& x) const {
    if (unlimited()) return;
    for (Eigen::Index i = 0; i < x.size(); ++i) x[i] = std::clamp(x[i], low(i), high(i));
  }

 private:
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Eigen::VectorXd lower_;
  Eigen::VectorXd upper_;
};

}  // namespace rootnet::detail::opt
