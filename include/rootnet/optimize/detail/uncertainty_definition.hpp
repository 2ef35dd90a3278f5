#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/model_of.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/uncertainty.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <stdexcept>

namespace rootnet::detail::opt {

inline bool is_dependent(const GaussNewton& model, Eigen::Index i) {
  return model.column_norms()[i] == 0 || std::abs(model.triangle(i, i)) < model.resolution();
}

/// The u with u_k = 1 that moves the residuals least, by the independent parameters before k. Divided by its
/// pivot it is column k of the inverse of R. If that pivot vanishes, it does not move the residuals at all.
inline Eigen::VectorXd compensated_move(const GaussNewton& model, Eigen::Index k) {
  Eigen::VectorXd u = Eigen::VectorXd::Zero(k + 1);
  u[k] = 1;
  for (Eigen::Index j = k; j > 0; --j) {
    for (Eigen::Index i = 0; i < j; ++i) u[i] -= model.triangle(i, j) * u[j];
    u[j - 1] = is_dependent(model, j - 1) ? 0 : u[j - 1] / model.triangle(j - 1, j - 1);
  }
  return u;
}

ROOTNET_DECL Uncertainty uncertainty_at(const Problem& fit, const Eigen::VectorXd& x, bool known_noise) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (fit.box.excludes(x)) throw std::invalid_argument("rootnet: x is outside the bounds");
  const std::unique_ptr<GaussNewton> model = model_of(fit);
  Evaluation point{x};
  model->spare_no_calls();
  model->evaluate(point);
  if (!std::isfinite(point.cost) || !model->linearize(point) || !model->factor(fit.box))
    throw std::invalid_argument("rootnet: the residuals or their derivatives are not finite at x");
  if (!known_noise) check_positive("residual_count", static_cast<double>(model->residual_count()));

  const Eigen::Index n = x.size();
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Zero(n, n);  // of R, transposed
  Eigen::VectorXd units = Eigen::VectorXd::Zero(n);       // from u to x; infinite if undetermined
  std::size_t rank = 0;
  for (Eigen::Index k = 0; k < n; ++k) {
    if (fit.box.fixes(k)) continue;
    const Eigen::VectorXd u = compensated_move(*model, k);
    if (is_dependent(*model, k)) {
      for (Eigen::Index i = 0; i <= k; ++i) {
        if (std::abs(u[i]) > std::sqrt(model->resolution())) units[i] = infinity;
      }
    } else {
      for (Eigen::Index i = 0; i <= k; ++i) inverse(k, i) = u[i] / model->triangle(k, k);
      units[k] = 1 / model->column_norms()[k];
      ++rank;
    }
  }

  const std::size_t spare = std::max(model->residual_count(), rank) - rank;
  const double deviation = spare > 0 ? std::sqrt(2 * point.cost / static_cast<double>(spare)) : infinity;
  Uncertainty result{Eigen::MatrixXd(n, n), Eigen::VectorXd(n), deviation, spare};
  for (Eigen::Index i = 0; i < n; ++i) {
    if (std::isnormal(units[i]) && !known_noise) units[i] *= deviation;
    for (Eigen::Index j = 0; j <= i; ++j) {
      const double entry = units[i] * inner_product(&inverse(i, i), &inverse(i, j), n - i) * units[j];
      const double unknown = i == j ? infinity : std::numeric_limits<double>::quiet_NaN();
      result.covariance(i, j) = result.covariance(j, i) =
          std::isfinite(units[i] + units[j]) ? entry : unknown;
    }
    result.standard_errors[i] = std::isfinite(units[i]) ? units[i] * length_of(&inverse(0, i), n) : infinity;
  }
  return result;
}

}  // namespace rootnet::detail::opt
