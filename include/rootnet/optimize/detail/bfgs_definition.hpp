#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/bfgs.hpp>
#include <rootnet/optimize/detail/differences.hpp>
#include <rootnet/optimize/detail/quasi_newton.hpp>

#include <Eigen/Core>

namespace rootnet {

ROOTNET_DECL Summary Bfgs::run(const detail::opt::Problem& given, Eigen::VectorXd& x,
                               const ProgressCallback& callback) const {
  detail::check_not_negative("step_tolerance", step_tolerance);
  detail::check_not_negative("gradient_tolerance", gradient_tolerance);
  const detail::opt::Problem problem = detail::opt::with_gradient(given);
  detail::opt::QuasiNewton method(problem, step_tolerance, gradient_tolerance, x);
  return detail::iterate_until_stop(method.cost(), max_iterations, target_cost, callback, [&](double& cost) {
    const detail::Ending ending = method.iterate();
    cost = method.cost();
    return ending;
  });
}

}  // namespace rootnet
