#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cstddef>

namespace rootnet {

struct BayesianSummary : Summary {
  double penalty = 0;               ///< The final alpha / beta.
  double effective_parameters = 0;  ///< gamma: how many of the penalised parameters the data determine.
};

/// Levenberg-Marquardt on cost + penalty |x|^2 / 2, with the penalty chosen at each epoch to maximise
/// the evidence (MacKay, 1992; Foresee and Hagan, 1997). Reported costs leave the penalty out.
struct BayesianRegularization {
  std::size_t max_iterations = 1000;
  std::size_t warm_up = 30;                ///< Plain epochs first: the evidence of a poor fit favours x = 0.
  std::size_t unpenalized = 0;             ///< This many parameters, at the end of x, go free.
  double step_tolerance = 1e-8;            ///< As in LevenbergMarquardt; the penalty must settle too.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.
  double initial_damping = 1e-3;

  template <LeastSquaresObjective F>
  BayesianSummary minimize(const F& objective, Eigen::VectorXd& x,
                           const ProgressCallback& callback = {}) const {
    detail::check_dense_start(x);
    detail::opt::Problem data = detail::opt::problem_of(objective, x.size());
    data.normal_equations = [&](const Eigen::VectorXd& at) { return normal_equations_of(objective, at); };
    return run(data, x, callback);
  }

 private:
  ROOTNET_DECL BayesianSummary run(const detail::opt::Problem& data, Eigen::VectorXd& x,
                                   const ProgressCallback& callback) const;
};

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/optimize/detail/bayesian_regularization_definition.hpp>
#endif
