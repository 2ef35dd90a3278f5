#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cstddef>

namespace rootnet {

/// Levenberg-Marquardt for least squares. An iteration (an epoch) is one Jacobian and one step.
struct LevenbergMarquardt {
  std::size_t max_iterations = 10'000;
  double step_tolerance = 1e-10;  ///< Converged when an undamped step changes x and the cost by this share.
  double cost_tolerance = 0;  ///< Converged when an undamped step promises at most this share of the cost.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.
  double initial_damping = 1e-3;           ///< As a share of the diagonal of J'J.
  bool diagonal_scaling = false;           ///< Damp by that diagonal alone, whatever the parameters' sizes.
  /// Bounds: empty, or one per parameter, possibly infinite. The objective is never called outside them.
  Eigen::VectorXd lower{};
  Eigen::VectorXd upper{};

  template <FitObjective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    detail::check_dense_start(x);
    return run(detail::opt::fit_of(objective, x.size(), {lower, upper, x.size()}), x, callback);
  }

 private:
  ROOTNET_DECL Summary run(const detail::opt::Problem& fit, Eigen::VectorXd& x,
                           const ProgressCallback& callback) const;
};

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/optimize/detail/levenberg_marquardt_definition.hpp>
#endif
