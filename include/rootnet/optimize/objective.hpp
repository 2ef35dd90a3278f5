#pragma once

// What an optimizer may ask of an objective. An objective supplies whichever members come naturally,
// and `cost_of`, `cost_and_gradient_of` and `normal_equations_of` derive the simpler quantities.

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace rootnet {

/// The Gauss-Newton model of the cost |r|^2 / 2, for residuals r with Jacobian J.
struct NormalEquations {
  Eigen::MatrixXd curvature;  ///< J'J. Only its lower triangle is read.
  Eigen::VectorXd gradient;   ///< J'r
  std::size_t residual_count = 0;
};

template <class F>
concept HasValue = requires(const F& f, const Eigen::VectorXd& x) {
  { f.value(x) } -> std::convertible_to<double>;
};

template <class F>
concept HasGradient = requires(const F& f, const Eigen::VectorXd& x) {
  { f.gradient(x) } -> std::convertible_to<Eigen::VectorXd>;
};

/// Returns the cost and overwrites the gradient, which arrives with the size of x.
template <class F>
concept HasValueAndGradient = requires(const F& f, const Eigen::VectorXd& x, Eigen::VectorXd& gradient) {
  { f.value_and_gradient(x, gradient) } -> std::convertible_to<double>;
};

/// The cost is half the sum of the squared residuals.
template <class F>
concept HasResiduals = requires(const F& f, const Eigen::VectorXd& x) {
  { f.residuals(x) } -> std::convertible_to<Eigen::VectorXd>;
};

template <class F>
concept HasJacobian = requires(const F& f, const Eigen::VectorXd& x) {
  { f.jacobian(x) } -> std::convertible_to<Eigen::MatrixXd>;
};

template <class F>
concept HasNormalEquations = requires(const F& f, const Eigen::VectorXd& x) {
  { f.normal_equations(x) } -> std::convertible_to<NormalEquations>;
};

/// A cost that is a mean over samples. `batch_gradient` returns the mean over the listed samples, and
/// overwrites the gradient, which arrives with the size of x, with the gradient of that mean.
template <class F>
concept MiniBatchObjective = requires(const F& f, const Eigen::VectorXd& x,
                                      std::span<const std::size_t> samples, Eigen::VectorXd& gradient) {
  { f.sample_count() } -> std::convertible_to<std::size_t>;
  { f.batch_gradient(x, samples, gradient) } -> std::convertible_to<double>;
};

/// How far each parameter may sensibly move. Without this, or if it is empty, optimizers judge by the start
/// and the derivatives.
template <class F>
concept HasTypicalSizes = requires(const F& f) {
  { f.typical_sizes() } -> std::convertible_to<Eigen::VectorXd>;
};

/// Anything with a cost.
template <class F>
concept Objective = HasValue<F> || HasResiduals<F> || HasValueAndGradient<F> || MiniBatchObjective<F>;

template <class F>
concept LeastSquaresObjective =
    Objective<F> && (HasNormalEquations<F> || (HasResiduals<F> && HasJacobian<F>));

/// A sum of squares, with or without its derivatives.
template <class F>
concept FitObjective = HasResiduals<F> || LeastSquaresObjective<F>;

template <class F>
concept DifferentiableObjective = HasValueAndGradient<F> || (HasValue<F> && HasGradient<F>) ||
                                  MiniBatchObjective<F> || LeastSquaresObjective<F>;

namespace detail {

inline void check_extent(const char* what, Eigen::Index actual, Eigen::Index expected) {
  if (actual == expected) return;
  throw std::invalid_argument(std::string("rootnet: the number of ") + what + " is " +
                              std::to_string(actual) + ", but must be " + std::to_string(expected));
}

template <class F>
Eigen::MatrixXd checked_jacobian(const F& objective, const Eigen::VectorXd& x, Eigen::Index residuals) {
  Eigen::MatrixXd jacobian = objective.jacobian(x);
  check_extent("rows of the Jacobian", jacobian.rows(), residuals);
  check_extent("columns of the Jacobian", jacobian.cols(), x.size());
  return jacobian;
}

template <MiniBatchObjective F>
std::vector<std::size_t> all_samples(const F& objective) {
  std::vector<std::size_t> samples(objective.sample_count());
  if (samples.empty()) throw std::invalid_argument("rootnet: the objective has 0 samples");
  std::iota(samples.begin(), samples.end(), std::size_t{0});
  return samples;
}

template <MiniBatchObjective F>
double mean_over_batches(const F& objective, const Eigen::VectorXd& x, Eigen::VectorXd& gradient) {
  constexpr std::size_t batch_size = 256;  // keeps the objective's workspace in the cache
  const std::vector<std::size_t> samples = all_samples(objective);
  Eigen::VectorXd part(x.size());
  double cost = 0;
  gradient.setZero();
  for (std::size_t first = 0; first < samples.size(); first += batch_size) {
    const auto batch = std::span(samples).subspan(first, std::min(batch_size, samples.size() - first));
    const double share = static_cast<double>(batch.size()) / static_cast<double>(samples.size());
    cost += share * objective.batch_gradient(x, batch, part);
    check_extent("entries of the gradient", part.size(), x.size());
    gradient += share * part;
  }
  return cost;
}

}  // namespace detail

template <LeastSquaresObjective F>
NormalEquations normal_equations_of(const F& objective, const Eigen::VectorXd& x) {
  if constexpr (HasNormalEquations<F>) {
    NormalEquations model = objective.normal_equations(x);
    detail::check_extent("rows of the curvature", model.curvature.rows(), x.size());
    detail::check_extent("columns of the curvature", model.curvature.cols(), x.size());
    detail::check_extent("entries of the gradient", model.gradient.size(), x.size());
    return model;
  } else {
    const Eigen::VectorXd residuals = objective.residuals(x);
    const Eigen::MatrixXd jacobian = detail::checked_jacobian(objective, x, residuals.size());
    NormalEquations model{Eigen::MatrixXd::Zero(x.size(), x.size()), jacobian.transpose() * residuals,
                          static_cast<std::size_t>(residuals.size())};
    model.curvature.selfadjointView<Eigen::Lower>().rankUpdate(jacobian.transpose());
    return model;
  }
}

template <Objective F>
double cost_of(const F& objective, const Eigen::VectorXd& x);

/// Returns the cost at x, and resizes and overwrites `gradient`.
template <DifferentiableObjective F>
double cost_and_gradient_of(const F& objective, const Eigen::VectorXd& x, Eigen::VectorXd& gradient) {
  gradient.resize(x.size());
  double cost = 0;
  if constexpr (HasValueAndGradient<F>) {
    cost = objective.value_and_gradient(x, gradient);
  } else if constexpr (HasValue<F> && HasGradient<F>) {
    cost = objective.value(x);
    gradient = objective.gradient(x);
  } else if constexpr (MiniBatchObjective<F>) {
    cost = detail::mean_over_batches(objective, x, gradient);
  } else if constexpr (HasResiduals<F> && HasJacobian<F>) {
    const Eigen::VectorXd residuals = objective.residuals(x);
    cost = residuals.squaredNorm() / 2;
    gradient.noalias() = detail::checked_jacobian(objective, x, residuals.size()).transpose() * residuals;
  } else {
    cost = cost_of(objective, x);
    gradient = normal_equations_of(objective, x).gradient;
  }
  detail::check_extent("entries of the gradient", gradient.size(), x.size());
  return cost;
}

template <Objective F>
double cost_of(const F& objective, const Eigen::VectorXd& x) {
  if constexpr (HasValue<F>) {
    return objective.value(x);
  } else if constexpr (HasResiduals<F>) {
    return Eigen::VectorXd(objective.residuals(x)).squaredNorm() / 2;
  } else {
    Eigen::VectorXd unused;
    return cost_and_gradient_of(objective, x, unused);
  }
}

}  // namespace rootnet
