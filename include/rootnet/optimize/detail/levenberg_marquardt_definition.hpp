#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/damped_descent.hpp>
#include <rootnet/optimize/detail/differences.hpp>
#include <rootnet/optimize/detail/model_of.hpp>
#include <rootnet/optimize/levenberg_marquardt.hpp>

#include <Eigen/Core>

namespace rootnet {

ROOTNET_DECL Summary LevenbergMarquardt::run(const detail::opt::Problem& fit, Eigen::VectorXd& x,
                                             const ProgressCallback& callback) const {
  const detail::opt::Problem problem = detail::opt::with_gradient(fit);
  const auto model = detail::opt::model_of(problem);
  detail::opt::DampedDescent descent(*model, problem,
                                     {step_tolerance, cost_tolerance, initial_damping, diagonal_scaling}, x);
  x = descent.here().x;
  return detail::iterate_until_stop(
      descent.here().cost, max_iterations, target_cost, callback, [&](double& cost) {
        const detail::Ending ending = descent.advance() ? detail::keep_iterating : descent.conclude();
        x = descent.here().x;
        cost = descent.here().cost;
        return ending;
      });
}

}  // namespace rootnet
