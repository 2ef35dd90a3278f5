#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cstddef>

namespace rootnet {

struct UncertaintyOptions {
  /// Each residual is already divided by its standard deviation. Otherwise their scatter estimates it.
  bool known_noise = false;
  /// The bounds of the fit. Parameters with equal bounds are constants; the rest count as free.
  Eigen::VectorXd lower{};
  Eigen::VectorXd upper{};
};

/// A parameter that the data do not determine has an infinite variance, and NaN for its covariances.
struct Uncertainty {
  Eigen::MatrixXd covariance{};       ///< s^2 (J'J)^-1, with s = 1 for known noise.
  Eigen::VectorXd standard_errors{};  ///< The square roots of its diagonal.
  double residual_deviation =
      0;  ///< s = |r| / sqrt(degrees_of_freedom), which is infinite if there are none.
  std::size_t degrees_of_freedom = 0;  ///< The number of residuals, less the rank of J.
};

namespace detail::opt {

ROOTNET_DECL Uncertainty uncertainty_at(const Problem& fit, const Eigen::VectorXd& x, bool known_noise);

}  // namespace detail::opt

/// The covariance and standard errors of a fit whose minimum is x, from the linear model there.
template <FitObjective F>
Uncertainty uncertainty_of(const F& objective, const Eigen::VectorXd& x,
                           const UncertaintyOptions& options = {}) {
  detail::check_dense_start(x);
  return detail::opt::uncertainty_at(
      detail::opt::fit_of(objective, x.size(), {options.lower, options.upper, x.size()}), x,
      options.known_noise);
}

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/optimize/detail/uncertainty_definition.hpp>
#endif
