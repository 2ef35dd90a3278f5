#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/collocation_solution.hpp>
#include <rootnet/eigenproblem/detail/collocation/solver.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>
#include <rootnet/optimize/levenberg_marquardt.hpp>
#include <rootnet/optimize/optimizer.hpp>

namespace rootnet {

/// Trains a collocation network on one mode of `problem`. Throws `std::invalid_argument` for a problem or
/// a request that makes no sense; an exception from f reaches the caller.
template <class T = double, OptimizerFor<detail::CollocationObjective<T>> Optimizer = LevenbergMarquardt>
CollocationSolution<T> solve_collocation(const OdeEigenproblem& problem,
                                         const CollocationOptions& options = {}, Optimizer optimizer = {}) {
  // A penalty on the weights must not pull lambda towards zero.
  if constexpr (requires { optimizer.unpenalized; }) optimizer.unpenalized = 1;
  const auto trainer = [&](const auto& fit, Eigen::VectorXd& x, const ProgressCallback& callback) -> Summary {
    return optimizer.minimize(fit, x, callback);
  };
  return detail::train_network<T>(problem, options, trainer);
}

}  // namespace rootnet
