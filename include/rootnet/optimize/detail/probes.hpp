#pragma once

// What gradients a short way off say about a point where progress has ended.

#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail {

/// The step of steepest descent that has length 1 when each x_i is measured in units of scales_i.
template <class Vector>
Vector steepest_descent(const Vector& gradient, const Vector& scales) {
  return -scales.cwiseProduct(Vector(scales.cwiseProduct(gradient)).stableNormalized());
}

/// Each probe moves x_i by at most reach * (|x_i| + reach), where reach^2 is the tolerance on x.
template <DifferentiableObjective F>
class Probes {
 public:
  Probes(const F& objective, double tolerance)
      : objective_(objective),
        reach_(std::sqrt(std::max(tolerance, std::numeric_limits<double>::epsilon()))) {}

  [[nodiscard]] Eigen::VectorXd sizes(const Eigen::VectorXd& x) const { return x.array().abs() + reach_; }

  /// How far each parameter must move alone to raise the cost by about |cost|. It takes a gradient each.
  [[nodiscard]] Eigen::VectorXd widths(const Eigen::VectorXd& x, double cost,
                                       const Eigen::VectorXd& gradient) const {
    Eigen::VectorXd widths = sizes(x);
    Eigen::VectorXd moved = x;
    Eigen::VectorXd moved_gradient;
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      const double step = std::copysign(reach_ * widths[i], -gradient[i]);
      moved[i] += step;
      cost_and_gradient_of(objective_, moved, moved_gradient);
      moved[i] = x[i];
      const double width = std::sqrt(std::abs(cost) * step / (moved_gradient[i] - gradient[i]));
      if (std::isnormal(width)) widths[i] = width;
    }
    return widths;
  }

  /// Down the gradient from a smooth minimum, the slope soon turns upward and far outgrows that at x.
  [[nodiscard]] Stop verdict(const Eigen::VectorXd& x, const Eigen::VectorXd& gradient) const {
    constexpr double growth = 10;  // across a kink the slope merely changes sign
    const Eigen::VectorXd down = steepest_descent(gradient, sizes(x));
    Eigen::VectorXd beyond;
    const double cost = cost_and_gradient_of(objective_, x + reach_ * down, beyond);
    if (!std::isfinite(cost + beyond.dot(down))) return Stop::not_finite;
    return beyond.dot(down) >= -growth * gradient.dot(down) ? Stop::converged : Stop::stalled;
  }

 private:
  const F& objective_;
  double reach_;
};

}  // namespace rootnet::detail
