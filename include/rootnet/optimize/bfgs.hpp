#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cstddef>

namespace rootnet {

/// The BFGS quasi-Newton method with a strong Wolfe line search. An iteration is one search.
struct Bfgs {
  std::size_t max_iterations = 10'000;
  double step_tolerance = 1e-10;  ///< Converged when steps at a minimum change x and the cost by this share.
  double gradient_tolerance = 0;  ///< Converged when each |gradient_i| <= this, in your units. 0 is off.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.

  template <Objective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    detail::check_dense_start(x);
    return run(detail::opt::problem_of(objective, x.size()), x, callback);
  }

 private:
  ROOTNET_DECL Summary run(const detail::opt::Problem& given, Eigen::VectorXd& x,
                           const ProgressCallback& callback) const;
};

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/optimize/detail/bfgs_definition.hpp>
#endif
