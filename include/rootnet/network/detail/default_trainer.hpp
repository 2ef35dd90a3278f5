#pragma once

#include <rootnet/optimize/bayesian_regularization.hpp>
#include <rootnet/optimize/levenberg_marquardt.hpp>

#include <Eigen/Core>

#include <cstddef>

namespace rootnet::detail {

/// What `train` uses when it is given no optimizer.
struct DefaultTrainer {
  bool regularized = false;

  template <LeastSquaresObjective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback) const {
    constexpr std::size_t epochs = 1000;
    if (regularized) return BayesianRegularization{.max_iterations = epochs}.minimize(objective, x, callback);
    return LevenbergMarquardt{.max_iterations = epochs}.minimize(objective, x, callback);
  }
};

/// Whether samples at these inputs can tell noise from signal. The evidence takes a handful of points for
/// pure noise, and likewise a truth table, in which no input has more than two values.
inline bool can_show_noise(const Eigen::Ref<const Eigen::MatrixXd>& inputs) {
  constexpr Eigen::Index min_samples = 10;
  if (inputs.cols() < min_samples) return false;
  for (Eigen::Index i = 0; i < inputs.rows(); ++i) {
    double other = inputs(i, 0);
    for (Eigen::Index s = 1; s < inputs.cols(); ++s) {
      if (inputs(i, s) == inputs(i, 0) || inputs(i, s) == other) continue;
      if (other != inputs(i, 0)) return true;
      other = inputs(i, s);
    }
  }
  return false;
}

}  // namespace rootnet::detail
