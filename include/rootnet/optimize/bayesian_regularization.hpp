#pragma once

#include <rootnet/optimize/damped_step.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <cmath>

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
    detail::check_option(unpenalized < static_cast<std::size_t>(x.size()), "unpenalized",
                         static_cast<double>(unpenalized), "below the number of parameters");
    const Eigen::Index weights = x.size() - static_cast<Eigen::Index>(unpenalized);
    const detail::DampingOptions damping{step_tolerance, 0, initial_damping, false};
    detail::DampedStep<> step(damping);
    double penalty = 0;
    double gamma = static_cast<double>(weights);
    std::size_t plain_epochs = warm_up;

    double data_cost = 0;
    const auto weight_cost = [&](const Eigen::VectorXd& point) {
      return point.head(weights).squaredNorm() / 2;
    };
    const auto total_cost = [&](const Eigen::VectorXd& point) {
      data_cost = cost_of(objective, point);
      return data_cost + penalty * weight_cost(point);
    };
    const Summary summary = detail::iterate_until_stop(
        cost_of(objective, x), max_iterations, target_cost, callback, [&](double& cost) {
          NormalEquations model = normal_equations_of(objective, x);
          const double old_penalty = penalty;
          const bool warming = plain_epochs > 0;
          if (!warming && weight_cost(x) > 0) {
            gamma = determined_parameters(model.curvature, weights, penalty);
            const double spare =
                static_cast<double>(model.residual_count) - static_cast<double>(unpenalized) - gamma;
            penalty = gamma * cost / (std::max(spare, 1e-3) * weight_cost(x));
          }
          model.curvature.diagonal().head(weights).array() += penalty;
          model.gradient.head(weights) += penalty * x.head(weights);

          double total = cost + penalty * weight_cost(x);
          const double old_total = total;
          const Stop stop = step.take(model, total_cost, x, total);
          if (total != old_total) cost = data_cost;
          if (warming) plain_epochs = stop == detail::unfinished ? plain_epochs - 1 : 0;
          const bool settled = !warming && std::abs(penalty - old_penalty) * weight_cost(x) <= 1e-6 * total;
          if (stop != Stop::converged || settled) return stop;
          step = detail::DampedStep<>(damping);
          return detail::unfinished;
        });
    return {summary, penalty, gamma};
  }

 private:
  // gamma = n - penalty * trace (J'J + penalty I)^-1, over the n penalised parameters.
  template <class Matrix>
  static double determined_parameters(const Matrix& curvature, Eigen::Index weights, double penalty) {
    penalty = std::max(penalty, 1e-13 * curvature.diagonal().maxCoeff());
    Matrix regularized = curvature;
    regularized.diagonal().head(weights).array() += penalty;
    const Eigen::LLT<Eigen::Ref<Matrix>> cholesky(regularized);
    if (cholesky.info() != Eigen::Success) return 0;
    Matrix inverse_factor = Matrix::Identity(curvature.rows(), weights);
    cholesky.matrixL().solveInPlace(inverse_factor);
    return std::max(0.0, static_cast<double>(weights) - penalty * inverse_factor.squaredNorm());
  }
};

}  // namespace rootnet
