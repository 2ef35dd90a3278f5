#pragma once

#include <rootnet/optimize/detail/line_search.hpp>
#include <rootnet/optimize/detail/probes.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <utility>

namespace rootnet {
namespace detail {

/// The BFGS estimate H of the inverse Hessian. A template, so that only its users compile it.
template <class Matrix = Eigen::MatrixXd>
class InverseHessian {
  using Vector = Eigen::VectorX<typename Matrix::Scalar>;

 public:
  /// H starts as a multiple of diag(scales)^2, so that a first step moves no x_i by more than scales_i.
  explicit InverseHessian(Vector scales) : scales_(std::move(scales)) {}

  /// -H g
  [[nodiscard]] Vector direction(const Vector& gradient) const {
    if (lower_.size() != 0) return -times(gradient);
    return steepest_descent(gradient, scales_);
  }

  /// Makes H y = s, for a step s that changed the gradient by y.
  void update(const Vector& s, const Vector& y) {
    const double curvature = s.dot(y);
    if (!(curvature > 0)) return;
    if (lower_.size() == 0) {
      lower_.setZero(s.size(), s.size());
      lower_.diagonal() = s.cwiseQuotient(scales_).squaredNorm() / curvature * scales_.cwiseAbs2();
    }
    const Vector hy = times(y);
    const Vector u = ((1 + y.dot(hy) / curvature) / 2 * s - hy) / curvature;
    lower_.template selfadjointView<Eigen::Lower>().rankUpdate(s, u);  // H += s u' + u s'
  }

 private:
  [[nodiscard]] Vector times(const Vector& v) const {
    return lower_.template selfadjointView<Eigen::Lower>() * v;
  }

  Vector scales_;
  Matrix lower_;
};

}  // namespace detail

/// The BFGS quasi-Newton method with a strong Wolfe line search. An iteration is one search.
struct Bfgs {
  std::size_t max_iterations = 10'000;
  double step_tolerance = 1e-10;           ///< Converged when each |step_i| <= this * (|x_i| + this).
  double gradient_tolerance = 0;           ///< Converged when each |gradient_i| <= this.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.

  template <DifferentiableObjective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    detail::check_not_negative("step_tolerance", step_tolerance);
    detail::check_not_negative("gradient_tolerance", gradient_tolerance);
    detail::check_dense_start(x);
    const detail::Probes<F> probes(objective, step_tolerance);
    // Steps stay small while H learns of a flat direction, and it learns one direction per step.
    const Eigen::Index patience = 2 + std::min<Eigen::Index>(x.size(), 20);
    Eigen::Index small_steps = 0;
    int idle_restarts = 0;
    detail::InverseHessian<> inverse_hessian(Eigen::VectorXd::Ones(x.size()));
    Eigen::VectorXd gradient;
    Eigen::VectorXd direction;
    Eigen::VectorXd trial;
    Eigen::VectorXd trial_gradient;
    const auto evaluate = [&](double step) {
      trial = x + step * direction;
      const double cost = cost_and_gradient_of(objective, trial, trial_gradient);
      return detail::LinePoint{step, cost, trial_gradient.dot(direction)};
    };

    const double first_cost = cost_and_gradient_of(objective, x, gradient);
    return detail::iterate_until_stop(first_cost, max_iterations, target_cost, callback, [&](double& cost) {
      // A cost with no minimum runs x up to the largest doubles, where no step can follow.
      if (!gradient.allFinite() || !(2 * x).allFinite()) return Stop::not_finite;
      if (gradient.lpNorm<Eigen::Infinity>() <= gradient_tolerance) return Stop::converged;
      direction = inverse_hessian.direction(gradient);
      const detail::LinePoint start{0, cost, gradient.dot(direction)};
      if (const auto found = start.slope < 0 ? detail::wolfe_search(start, evaluate) : std::nullopt) {
        const Eigen::VectorXd step = trial - x;
        inverse_hessian.update(step, trial_gradient - gradient);
        x = trial;
        gradient = trial_gradient;
        cost = found->cost;
        small_steps = detail::is_small_step(step, x, step_tolerance) ? small_steps + 1 : 0;
        if (small_steps == 0) idle_restarts = 0;
        if (small_steps < patience) return detail::unfinished;
      }
      // A poor H also ends progress, so start afresh: with each parameter measured by its own size, and
      // if that moves nothing, by its curvature.
      if (++idle_restarts > 2) return probes.verdict(x, gradient);
      inverse_hessian =
          detail::InverseHessian<>(idle_restarts == 1 ? probes.sizes(x) : probes.widths(x, cost, gradient));
      small_steps = 0;
      return detail::unfinished;
    });
  }
};

}  // namespace rootnet
