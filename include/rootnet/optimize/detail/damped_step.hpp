#pragma once

#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace rootnet::detail {

struct DampingOptions {
  double step_tolerance = 0;
  double cost_tolerance = 0;
  double initial_damping = 0;
  bool diagonal_scaling = false;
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
    if (cost == 0 || model.gradient.isZero(0)) return Stop::converged;
    if (peak_curvature_.size() == 0) first_cost_ = cost;
    update_scales(model.curvature.diagonal());
    const Vector column_norms = model.curvature.diagonal().cwiseSqrt();
    const double residual_norm = std::sqrt(2 * cost);
    // How far r moves when one parameter changes by its own size.
    const double sensitivity = column_norms.cwiseProduct(x).template lpNorm<Eigen::Infinity>();
    const double cost_noise = rounding * residual_norm * (residual_norm + sensitivity);
    // Heavy damping makes every step small, so a small step counts only if no parameter, moved alone,
    // could remove more than a negligible part of r. That part is |J_i'r| / |J_i|.
    const double negligible = std::sqrt(std::max(resolution, options_.cost_tolerance)) * residual_norm +
                              std::max(resolution, options_.step_tolerance) * sensitivity;
    const auto is_stationary = [&](const Vector& norms) {
      return (model.gradient.array().abs() <= negligible * norms.array()).all();
    };
    const bool stationary = is_stationary(column_norms);
    const double worthwhile = std::max(cost_noise, std::max(resolution, options_.cost_tolerance) * cost);

    for (double growth = 2; std::isfinite(damping_); damping_ *= growth, growth *= 2) {
      const std::optional<Trial> trial = solve(model, damping_ * scales_, x);
      if (!trial) continue;
      const auto& [point, predicted, small] = *trial;
      const double trial_cost = cost_at(point);
      const double decrease = cost - trial_cost;
      // Comparing costs settles only half the digits of x. Below their rounding errors, the model is
      // trusted for as long as its steps keep shrinking.
      const bool trusted =
          stationary && predicted < last_predicted_ && std::max(predicted, std::abs(decrease)) <= cost_noise;

      if (!std::isfinite(trial_cost)) {
        met_non_finite_ = true;
      } else if (decrease > 0 || trusted) {
        const double gain = trusted ? 1 : decrease / predicted;
        // Toward a singular zero, steps never become small beside x, but r sinks below its first rounding
        // error, and from there it only creeps.
        const bool vanished = trial_cost <= epsilon * epsilon * first_cost_;
        const bool flat = std::max(predicted, decrease) <= options_.cost_tolerance * cost;
        const bool last = stationary && (small || flat || vanished);
        if (last && escape(model, cost_at, vanished ? cost / 2 : worthwhile, x, cost)) return unfinished;
        damping_ = std::max(damping_ * std::max(1.0 / 3, 1 - std::pow(2 * gain - 1, 3)), smallest);
        last_predicted_ = predicted;
        x = point;
        cost = trial_cost;
        return last ? Stop::converged : unfinished;
      }
      if (small) break;
    }
    if (escape(model, cost_at, worthwhile, x, cost)) return unfinished;
    if (stationary) return Stop::converged;
    if (met_non_finite_) return Stop::not_finite;
    // A column of J may vanish at a minimum, and is then measured by its earlier size.
    return is_stationary(peak_curvature_.cwiseSqrt()) ? Stop::converged : Stop::stalled;
  }

 private:
  static constexpr double smallest = std::numeric_limits<double>::min();
  static constexpr double epsilon = std::numeric_limits<double>::epsilon();
  static constexpr double rounding = 16 * epsilon;  // of a short formula
  static constexpr double resolution = 1e-10;       // a stricter test could fail on rounding errors alone

  struct Trial {
    Vector point;
    double predicted;  // decrease of the cost
    bool small;
  };

  void update_scales(const Vector& curvature) {
    peak_curvature_ = peak_curvature_.size() == 0 ? curvature : peak_curvature_.cwiseMax(curvature);
    if (scales_.size() == 0) {
      scales_.setConstant(curvature.size(),
                          options_.diagonal_scaling ? smallest : std::max(smallest, curvature.maxCoeff()));
    }
    if (options_.diagonal_scaling) scales_ = scales_.cwiseMax(curvature);
  }

  std::optional<Trial> solve(const NormalEquations& model, const Vector& damping, const Vector& x) const {
    Matrix damped = model.curvature;
    damped.diagonal() += damping;
    const Eigen::LLT<Eigen::Ref<Matrix>> cholesky(damped);
    if (cholesky.info() != Eigen::Success) return std::nullopt;
    const Vector step = -cholesky.solve(model.gradient);
    if (!(x + step).allFinite()) return std::nullopt;
    return Trial{x + step, step.dot(damping.cwiseProduct(step) - model.gradient) / 2,
                 is_small_step(step, x, options_.step_tolerance)};
  }

  // Damping freezes parameters of low curvature, and valleys that no parameter can follow alone. So before
  // a run ends, each parameter is damped by its present curvature, as lightly as still lowers the cost.
  template <class CostAt>
  bool escape(const NormalEquations& model, const CostAt& cost_at, double worthwhile, Vector& x,
              double& cost) {
    const Vector scales = model.curvature.diagonal().cwiseMax(smallest);
    for (double damping = epsilon; damping < 1 / epsilon; damping *= 16) {
      const std::optional<Trial> trial = solve(model, damping * scales, x);
      if (!trial) continue;
      if (trial->small || trial->predicted <= worthwhile) break;
      const double trial_cost = cost_at(trial->point);
      if (!std::isfinite(trial_cost) || cost - trial_cost <= worthwhile) continue;
      options_.diagonal_scaling = true;
      damping_ = damping;
      scales_ = scales;
      x = trial->point;
      cost = trial_cost;
      return true;
    }
    return false;
  }

  DampingOptions options_;
  double damping_ = options_.initial_damping;  // mu
  Vector scales_;                              // D
  Vector peak_curvature_;                      // the largest diagonal of J'J so far
  double first_cost_ = 0;
  double last_predicted_ = std::numeric_limits<double>::infinity();
  bool met_non_finite_ = false;
};

}  // namespace rootnet::detail
