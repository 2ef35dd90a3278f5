#pragma once

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>

namespace rootnet::detail::opt {

/// What a run has seen that its last point cannot show.
class History {
 public:
  History(Eigen::VectorXd start, double cost, const Eigen::VectorXd& typical_sizes)
      : start_(std::move(start)), first_cost_(cost) {
    first_sizes_ = start_;
    for (Eigen::Index i = 0; i < start_.size(); ++i)
      first_sizes_[i] = std::max(std::abs(start_[i]), typical_sizes.size() != 0 ? typical_sizes[i] : 0);
    sizes_.setZero(start_.size());
    effects_.setZero(start_.size());
  }

  /// Takes a gradient, or the lengths of the Jacobian's columns.
  void record(const Eigen::VectorXd& x, const Eigen::VectorXd& derivatives) {
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (first_sizes_[i] == 0) first_sizes_[i] = std::abs(x[i]);
      sizes_[i] = std::max(sizes_[i], std::abs(x[i]));
      effects_[i] = std::max(effects_[i], std::abs(derivatives[i]));
    }
  }

  [[nodiscard]] const Eigen::VectorXd& start() const { return start_; }
  [[nodiscard]] double first_cost() const { return first_cost_; }
  [[nodiscard]] const Eigen::VectorXd& largest_sizes() const { return sizes_; }
  [[nodiscard]] double largest_effect(Eigen::Index i) const { return effects_[i]; }

  /// How many times its first size, other than 0, parameter i has become.
  [[nodiscard]] double growth(Eigen::Index i, double now) const {
    return first_sizes_[i] > 0 ? std::abs(now) / first_sizes_[i] : 1;
  }

  /// A cost that levels off toward infinity looks like a valley of minima, but for how x got there.
  [[nodiscard]] bool ran_away(const Eigen::VectorXd& x) const {
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (growth(i, x[i]) > 1000) return true;
    }
    return false;
  }

 private:
  Eigen::VectorXd start_;
  double first_cost_;
  Eigen::VectorXd first_sizes_, sizes_, effects_;
};

}  // namespace rootnet::detail::opt
