#pragma once

#include <rootnet/optimize/detail/damped_step.hpp>
#include <rootnet/optimize/detail/evidence.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace rootnet {
namespace detail {

template <LeastSquaresObjective F>
class BayesianRun {
 public:
  BayesianRun(const F& objective, Eigen::Index weights, std::size_t warm_up, const DampingOptions& damping)
      : objective_(objective), weights_(weights), plain_epochs_(warm_up), damping_(damping) {}

  Stop epoch(Eigen::VectorXd& x, double& cost) {
    NormalEquations model = normal_equations_of(objective_, x);
    check_positive("residual_count", static_cast<double>(model.residual_count));
    const bool warming = plain_epochs_ > 0;
    const bool settled =
        !warming && update_penalty(Evidence<>(model, x, weights_, cost), weight_cost(x), cost);
    const Stop stop = descend(std::move(model), x, cost);
    if (warming) plain_epochs_ = stop == unfinished ? plain_epochs_ - 1 : 0;
    // When the data determine nothing, the weights shrink for ever.
    if (settled && stop == unfinished && gamma_ < negligible) return Stop::converged;
    if (stop != Stop::converged || settled) return stop;
    step_ = DampedStep<>(damping_);  // its last steps raised the damping, and the cost is about to change
    return unfinished;
  }

  [[nodiscard]] double penalty() const { return penalty_; }
  [[nodiscard]] double gamma() const { return gamma_; }

 private:
  static constexpr double negligible = 1e-6;

  [[nodiscard]] double weight_cost(const Eigen::VectorXd& x) const {
    return x.head(weights_).squaredNorm() / 2;
  }

  // Returns whether the change was too small to matter.
  template <class Model>
  bool update_penalty(const Model& evidence, double weight_cost, double cost) {
    const double old = penalty_;
    gamma_ = evidence.determined_weights(old);
    penalty_ = evidence.next_penalty(gamma_);
    if (!std::exchange(surveyed_, true)) penalty_ = evidence.survey(penalty_);
    return std::abs(penalty_ - old) * weight_cost <= negligible * (cost + old * weight_cost) ||
           std::max(penalty_, old) <= evidence.smallest_penalty();
  }

  Stop descend(NormalEquations model, Eigen::VectorXd& x, double& cost) {
    model.curvature.diagonal().head(weights_).array() += penalty_;
    model.gradient.head(weights_) += penalty_ * x.head(weights_);
    double trial_cost = cost;
    const auto total_at = [&](const Eigen::VectorXd& point) {
      trial_cost = cost_of(objective_, point);
      return trial_cost + penalty_ * weight_cost(point);
    };
    const Eigen::VectorXd old = x;
    double total = cost + penalty_ * weight_cost(x);
    const Stop stop = step_.take(model, total_at, x, total);
    if (x != old) cost = stop == unfinished ? trial_cost : cost_of(objective_, x);
    return stop;
  }

  const F& objective_;
  Eigen::Index weights_;
  std::size_t plain_epochs_;
  DampingOptions damping_;
  DampedStep<> step_{damping_};
  double penalty_ = 0;
  double gamma_ = static_cast<double>(weights_);
  bool surveyed_ = false;
};

}  // namespace detail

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
    detail::BayesianRun<F> run(objective, x.size() - static_cast<Eigen::Index>(unpenalized), warm_up,
                               {.step_tolerance = step_tolerance, .initial_damping = initial_damping});
    const Summary summary =
        detail::iterate_until_stop(cost_of(objective, x), max_iterations, target_cost, callback,
                                   [&](double& cost) { return run.epoch(x, cost); });
    return {summary, run.penalty(), run.gamma()};
  }
};

}  // namespace rootnet
