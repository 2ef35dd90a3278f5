#pragma once

#include <rootnet/optimize/detail/cholesky.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/objective.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail::opt {

/// MacKay's evidence for a penalty a |w|^2 / 2, under the Gauss-Newton model at x. The weights w are
/// the first entries of x.
class Evidence {
 public:
  Evidence(const NormalEquations& model, const Eigen::VectorXd& x, Eigen::Index weights, double cost)
      : model_(model),
        x_(x),
        weights_(weights),
        cost_(cost),
        weight_cost_(inner_product(x.data(), x.data(), weights) / 2),
        data_(static_cast<double>(model.residual_count) - static_cast<double>(x.size() - weights)) {
    for (Eigen::Index i = 0; i < x.size(); ++i) scale_ = std::max(scale_, model.curvature(i, i));
  }

  /// Smaller penalties drown in the rounding errors of J'J.
  [[nodiscard]] double smallest_penalty() const { return 1e-13 * scale_; }

  /// gamma = n - a trace (J'J + a I)^-1: how many of the n weights the data determine.
  [[nodiscard]] double determined_weights(double penalty) const {
    penalty = std::max(penalty, smallest_penalty());
    Cholesky cholesky;
    const auto count = static_cast<double>(weights_);
    if (!factor(penalty, cholesky)) return std::min(count, data_);
    return std::max(0.0, count - penalty * cholesky.inverse_trace(weights_));
  }

  /// MacKay's update: alpha / beta, with alpha = gamma / 2 E_w and beta = (N - gamma) / 2 E_d.
  [[nodiscard]] double next_penalty(double gamma) const {
    constexpr double least_spare_data = 1e-3;  // an interpolant leaves none
    if (weight_cost_ == 0 || gamma == 0) return 0;
    return gamma * cost_ / (std::max(data_ - gamma, least_spare_data) * weight_cost_);
  }

  /// The update only climbs to the nearest maximum, and a fit that follows the noise sits on one.
  /// This tries each decade, and keeps `penalty` unless another is decisively more probable.
  [[nodiscard]] double scan(double penalty) const {
    constexpr double decisive = 3;  // odds of 20 to 1
    double best = log_evidence(std::max(penalty, smallest_penalty())) + decisive;
    for (int decade = -12; decade <= 0; ++decade) {
      const double candidate = scale_ * std::pow(10.0, decade);
      const double value = log_evidence(candidate);
      if (value > best) {
        best = value;
        penalty = candidate;
      }
    }
    return penalty;
  }

 private:
  [[nodiscard]] bool factor(double penalty, Cholesky& cholesky) const {
    return cholesky.compute(x_.size(), [&](Eigen::Index i, Eigen::Index j) {
      return model_.curvature(j, i) + (i == j && i < weights_ ? penalty : 0);
    });
  }

  // With the noise level at its best, and M the least penalised cost, twice this is
  // n log a - log det (J'J + a I) - N log M, up to a constant.
  [[nodiscard]] double log_evidence(double penalty) const {
    Cholesky cholesky;
    if (!factor(penalty, cholesky)) return std::numeric_limits<double>::quiet_NaN();
    Eigen::VectorXd gradient = model_.gradient;
    add_multiple(gradient.data(), penalty, x_.data(), weights_);
    Eigen::VectorXd step = gradient;
    cholesky.solve(step);
    const double total = cost_ + penalty * weight_cost_;
    const double least_cost = total - inner_product(gradient, step) / 2;
    if (least_cost < 1e-12 * total) return std::numeric_limits<double>::quiet_NaN();  // all rounding
    double log_root_determinant = 0;
    for (Eigen::Index i = 0; i < x_.size(); ++i) log_root_determinant += std::log(cholesky(i, i));
    return (static_cast<double>(weights_) * std::log(penalty) - data_ * std::log(least_cost)) / 2 -
           log_root_determinant;
  }

  const NormalEquations& model_;
  const Eigen::VectorXd& x_;
  Eigen::Index weights_;
  double cost_;         // E_d
  double weight_cost_;  // E_w
  double data_;         // N, less one for each free parameter
  double scale_ = 0;    // the largest diagonal entry of J'J
};

}  // namespace rootnet::detail::opt
