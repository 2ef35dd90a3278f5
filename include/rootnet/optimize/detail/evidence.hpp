#pragma once

#include <rootnet/optimize/objective.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail {

/// MacKay's evidence for a penalty a |w|^2 / 2, under the Gauss-Newton model at x. The weights w are
/// the first entries of x. A template, so that only its users compile the factorisation.
template <class Matrix = Eigen::MatrixXd>
class Evidence {
  using Vector = Eigen::VectorX<typename Matrix::Scalar>;
  using Cholesky = Eigen::LLT<Eigen::Ref<Matrix>>;

 public:
  Evidence(const NormalEquations& model, const Vector& x, Eigen::Index weights, double cost)
      : model_(model),
        weights_(x.head(weights)),
        cost_(cost),
        weight_cost_(weights_.squaredNorm() / 2),
        data_(static_cast<double>(model.residual_count) - static_cast<double>(x.size() - weights)),
        scale_(model.curvature.diagonal().maxCoeff()) {}

  /// Smaller penalties drown in the rounding errors of J'J.
  [[nodiscard]] double smallest_penalty() const { return 1e-13 * scale_; }

  /// gamma = n - a trace (J'J + a I)^-1: how many of the n weights the data determine.
  [[nodiscard]] double determined_weights(double penalty) const {
    penalty = std::max(penalty, smallest_penalty());
    Matrix curvature = penalized_curvature(penalty);
    const Cholesky cholesky(curvature);
    const auto count = static_cast<double>(weights_.size());
    if (cholesky.info() != Eigen::Success) return std::min(count, data_);
    Matrix inverse_factor = Matrix::Identity(curvature.rows(), weights_.size());
    cholesky.matrixL().solveInPlace(inverse_factor);
    return std::max(0.0, count - penalty * inverse_factor.squaredNorm());
  }

  /// MacKay's update: alpha / beta, with alpha = gamma / 2 E_w and beta = (N - gamma) / 2 E_d.
  [[nodiscard]] double next_penalty(double gamma) const {
    constexpr double least_spare_data = 1e-3;  // an interpolant leaves none
    if (weight_cost_ == 0 || gamma == 0) return 0;
    return gamma * cost_ / (std::max(data_ - gamma, least_spare_data) * weight_cost_);
  }

  /// The update only climbs to the nearest maximum, and a fit that follows the noise sits on one.
  /// This tries each decade, and keeps `penalty` unless another is decisively more probable.
  [[nodiscard]] double survey(double penalty) const {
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
  [[nodiscard]] Matrix penalized_curvature(double penalty) const {
    Matrix curvature = model_.curvature;
    curvature.diagonal().head(weights_.size()).array() += penalty;
    return curvature;
  }

  // With the noise level at its best, and M the least penalised cost, twice this is
  // n log a - log det (J'J + a I) - N log M, up to a constant.
  [[nodiscard]] double log_evidence(double penalty) const {
    Matrix curvature = penalized_curvature(penalty);
    const Cholesky cholesky(curvature);
    if (cholesky.info() != Eigen::Success) return std::numeric_limits<double>::quiet_NaN();
    Vector gradient = model_.gradient;
    gradient.head(weights_.size()) += penalty * weights_;
    const double least_cost = cost_ + penalty * weight_cost_ - gradient.dot(cholesky.solve(gradient)) / 2;
    return (static_cast<double>(weights_.size()) * std::log(penalty) - data_ * std::log(least_cost)) / 2 -
           curvature.diagonal().array().log().sum();
  }

  const NormalEquations& model_;
  Vector weights_;
  double cost_;         // E_d
  double weight_cost_;  // E_w
  double data_;         // N, less one for each free parameter
  double scale_;
};

}  // namespace rootnet::detail
