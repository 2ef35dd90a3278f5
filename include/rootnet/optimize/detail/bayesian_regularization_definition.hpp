#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/bayesian_regularization.hpp>
#include <rootnet/optimize/detail/cholesky_model.hpp>
#include <rootnet/optimize/detail/damped_descent.hpp>
#include <rootnet/optimize/detail/evidence.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace rootnet {
namespace detail::opt {

class BayesianRun {
  using Vector = Eigen::VectorXd;

 public:
  BayesianRun(const Problem& data, const Vector& start, Eigen::Index weights, std::size_t warm_up,
              const DampingOptions& damping)
      : data_(data),
        weights_(weights),
        plain_epochs_(warm_up),
        total_{.value = [this](const Vector& x) { return data_cost(x) + penalty_ * weight_cost(x); },
               .value_and_gradient =
                   [this](const Vector& x, Vector& gradient) {
                     const double cost = data_.value_and_gradient(x, gradient);
                     add_multiple(gradient.data(), penalty_, x.data(), weights_);
                     return cost + penalty_ * weight_cost(x);
                   },
               .typical_sizes = data.typical_sizes},
        model_(total_.value, [this](const Vector& x) { return penalized_equations(x); }),
        descent_(model_, total_, damping, start) {}

  Ending epoch(Vector& x, double& cost) {
    equations_ = data_.normal_equations(x);
    check_positive("residual_count", static_cast<double>(equations_.residual_count));
    if (!all_finite(equations_.gradient)) return Stop::not_finite;
    const bool warming = plain_epochs_ > 0;
    const bool settled =
        !warming && update_penalty(Evidence(equations_, x, weights_, cost), weight_cost(x), cost);
    descent_.set_cost(cost + penalty_ * weight_cost(x));
    const bool advanced = descent_.advance();
    const Ending ending = advanced || !(warming || settled) ? keep_iterating : descent_.conclude();
    x = descent_.here().x;
    cost = data_cost(x);
    if (warming && !descent_.hindered()) --plain_epochs_;  // a fit that NaNs hold back is not yet warm
    if (ending.stops()) plain_epochs_ = 0;
    // When the data determine nothing, the weights shrink for ever.
    if (settled) return advanced && gamma_ < negligible ? Criterion::small_step : ending;
    if (!advanced) descent_.restart();  // the cost is about to change
    return ending.stop == Stop::not_finite ? ending : keep_iterating;
  }

  /// The cost without the penalty. It remembers the last, which is most often the step just taken.
  double data_cost(const Vector& x) {
    if (last_x_.size() == 0 || x != last_x_) last_cost_ = data_.value(x);
    last_x_ = x;
    return last_cost_;
  }

  [[nodiscard]] double penalty() const { return penalty_; }
  [[nodiscard]] double gamma() const { return gamma_; }

 private:
  static constexpr double negligible = 1e-6;

  [[nodiscard]] double weight_cost(const Eigen::VectorXd& x) const {
    return inner_product(x.data(), x.data(), weights_) / 2;
  }

  // Returns whether the change was too small to matter.
  bool update_penalty(const Evidence& evidence, double weight_cost, double cost) {
    const double old = penalty_;
    gamma_ = evidence.determined_weights(old);
    penalty_ = evidence.next_penalty(gamma_);
    if (!std::exchange(scanned_, true)) penalty_ = evidence.scan(penalty_);
    return std::abs(penalty_ - old) * weight_cost <= negligible * (cost + old * weight_cost) ||
           std::max(penalty_, old) <= evidence.smallest_penalty();
  }

  NormalEquations penalized_equations(const Vector& x) {
    for (Eigen::Index i = 0; i < weights_; ++i) equations_.curvature(i, i) += penalty_;
    add_multiple(equations_.gradient.data(), penalty_, x.data(), weights_);
    return std::move(equations_);
  }

  const Problem& data_;
  Eigen::Index weights_;
  std::size_t plain_epochs_;
  double penalty_ = 0;
  double gamma_ = static_cast<double>(weights_);
  bool scanned_ = false;
  NormalEquations equations_;  // of this epoch
  Vector last_x_;
  double last_cost_ = 0;
  Problem total_;
  CholeskyModel model_;
  DampedDescent descent_;
};

}  // namespace detail::opt

ROOTNET_DECL BayesianSummary BayesianRegularization::run(const detail::opt::Problem& data, Eigen::VectorXd& x,
                                                         const ProgressCallback& callback) const {
  detail::check_option(unpenalized < static_cast<std::size_t>(x.size()), "unpenalized",
                       static_cast<double>(unpenalized), "below the number of parameters");
  detail::opt::BayesianRun state(data, x, x.size() - static_cast<Eigen::Index>(unpenalized), warm_up,
                                 {.step_tolerance = step_tolerance, .initial_damping = initial_damping});
  const Summary summary =
      detail::iterate_until_stop(state.data_cost(x), max_iterations, target_cost, callback,
                                 [&](double& cost) { return state.epoch(x, cost); });
  return {summary, state.penalty(), state.gamma()};
}

}  // namespace rootnet
