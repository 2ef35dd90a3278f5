#pragma once

#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail {

struct DampingOptions {
  double step_tolerance;
  double cost_tolerance;
  double initial_damping;
  bool diagonal_scaling;
};

/// The Levenberg-Marquardt step (J'J + mu D) h = -J'r, with Nielsen's update of mu (Madsen, Nielsen
/// and Tingleff, Methods for non-linear least squares problems, 2004). A template, so that only its
/// users compile the factorisation.
template <class Matrix = Eigen::MatrixXd>
class DampedStep {
  using Vector = Eigen::VectorX<typename Matrix::Scalar>;

 public:
  explicit DampedStep(const DampingOptions& options) : options_(options) {
    check_not_negative("step_tolerance", options.step_tolerance);
    check_not_negative("cost_tolerance", options.cost_tolerance);
    check_positive("initial_damping", options.initial_damping);
  }

  /// Raises the damping until a step lowers `cost_at`, and takes that step.
  template <class CostAt>
  Stop take(const NormalEquations& model, const CostAt& cost_at, Vector& x, double& cost) {
    if (!model.gradient.allFinite() || !model.curvature.diagonal().allFinite()) return Stop::not_finite;
    if (model.gradient.isZero(0)) return Stop::converged;
    update_scales(model);

    bool blocked = false;
    for (double growth = 2; std::isfinite(damping_); damping_ *= growth, growth *= 2) {
      Matrix damped = model.curvature;
      damped.diagonal() += damping_ * scales_;
      const Eigen::LLT<Eigen::Ref<Matrix>> cholesky(damped);
      if (cholesky.info() != Eigen::Success) continue;
      const Vector step = -cholesky.solve(model.gradient);
      const Vector trial = x + step;
      const double trial_cost = trial.allFinite() ? cost_at(trial) : std::numeric_limits<double>::infinity();
      const bool small = is_small(step, x);
      blocked = blocked || !std::isfinite(trial_cost);

      if (std::isfinite(trial_cost) && trial_cost < cost) {
        const double predicted = step.dot(damping_ * scales_.cwiseProduct(step) - model.gradient) / 2;
        const double gain = (cost - trial_cost) / predicted;
        const bool done =
            (small || cost - trial_cost <= options_.cost_tolerance * cost) && is_stationary(model, x, cost);
        damping_ = std::max(damping_ * std::max(1.0 / 3, 1 - std::pow(2 * gain - 1, 3)), smallest);
        x = trial;
        cost = trial_cost;
        return done ? Stop::converged : unfinished;
      }
      if (small) break;
    }
    if (is_stationary(model, x, cost)) return Stop::converged;
    return blocked ? Stop::not_finite : Stop::stalled;
  }

 private:
  static constexpr double smallest = std::numeric_limits<double>::min();

  void update_scales(const NormalEquations& model) {
    const bool first = peak_curvature_.size() == 0;
    if (first) peak_curvature_.setZero(model.gradient.size());
    peak_curvature_ = peak_curvature_.cwiseMax(model.curvature.diagonal());
    if (options_.diagonal_scaling) {
      scales_ = (peak_curvature_.array() > 0).select(peak_curvature_, 1.0);
    } else if (first) {
      scales_.setConstant(peak_curvature_.size(), std::max(peak_curvature_.maxCoeff(), smallest));
    }
  }

  [[nodiscard]] bool is_small(const Vector& step, const Vector& x) const {
    const double tolerance = std::max(options_.step_tolerance, std::numeric_limits<double>::epsilon());
    return (step.array().abs() <= tolerance * (x.array().abs() + tolerance)).all();
  }

  // Heavy damping makes every step small, so a small step counts only if no parameter, moved alone,
  // promises much: its column of J is nearly orthogonal to r, or its Newton step is negligible.
  [[nodiscard]] bool is_stationary(const NormalEquations& model, const Vector& x, double cost) const {
    const double cosine = std::max(1e-5, std::sqrt(options_.cost_tolerance));
    const double reach = std::max(1e-10, options_.step_tolerance);
    const auto column_norms = peak_curvature_.array().sqrt();
    const double negligible =
        cosine * std::sqrt(2 * cost) + reach * (column_norms * (x.array().abs() + reach)).maxCoeff();
    return (model.gradient.array().abs() <= negligible * column_norms).all();
  }

  DampingOptions options_;
  double damping_ = options_.initial_damping;
  Vector peak_curvature_;  // the largest diagonal of J'J so far
  Vector scales_;          // D
};

}  // namespace rootnet::detail
