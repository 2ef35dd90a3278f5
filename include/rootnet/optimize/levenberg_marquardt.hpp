#pragma once

#include <rootnet/optimize/detail/damped_step.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

namespace rootnet {

/// Levenberg-Marquardt for least squares. An iteration (an epoch) is one Jacobian and one step.
struct LevenbergMarquardt {
  std::size_t max_iterations = 10'000;
  double step_tolerance = 1e-10;           ///< Converged when each |step_i| <= this * (|x_i| + this).
  double cost_tolerance = 0;               ///< Converged when a step lowers the cost by at most this share.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.
  double initial_damping = 1e-3;           ///< As a share of the largest diagonal entry of J'J.
  bool diagonal_scaling = false;           ///< Damp each parameter in proportion to its own curvature.

  template <LeastSquaresObjective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    detail::check_dense_start(x);
    detail::DampedStep<> step({step_tolerance, cost_tolerance, initial_damping, diagonal_scaling});
    const auto cost_at = [&](const Eigen::VectorXd& point) { return cost_of(objective, point); };
    return detail::iterate_until_stop(cost_at(x), max_iterations, target_cost, callback, [&](double& cost) {
      return step.take(normal_equations_of(objective, x), cost_at, x, cost);
    });
  }
};

}  // namespace rootnet
