#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/box.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cmath>
#include <functional>

namespace rootnet::detail::opt {

using VectorFunction = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

inline namespace ROOTNET_EIGEN_ABI {

/// An objective with its type erased, so that each algorithm is compiled once. What it lacks is empty.
struct Problem {
  std::function<double(const Eigen::VectorXd&)> value{};
  std::function<double(const Eigen::VectorXd&, Eigen::VectorXd&)> value_and_gradient{};
  VectorFunction residuals{};
  std::function<Eigen::MatrixXd(const Eigen::VectorXd&, Eigen::Index residuals)> jacobian{};
  std::function<NormalEquations(const Eigen::VectorXd&)> normal_equations{};
  Eigen::VectorXd typical_sizes{};
  Box box{};
  bool differenced = false;  ///< The gradient takes many values.

  /// The best guess at the size of parameter i, now at `at`, that takes no call of the objective.
  [[nodiscard]] double size_of(Eigen::Index i, double at) const {
    if (typical_sizes.size() != 0) return typical_sizes[i];
    return at != 0 ? std::abs(at) : 1;
  }
};

}  // namespace ROOTNET_EIGEN_ABI

/// The cost, and its gradient if that is known. The result refers to the objective.
template <Objective F>
Problem problem_of(const F& objective, Eigen::Index size, const Box& box = {}) {
  using Vector = Eigen::VectorXd;
  Problem problem{.value = [&objective](const Vector& x) { return cost_of(objective, x); }, .box = box};
  if constexpr (DifferentiableObjective<F>) {
    problem.value_and_gradient = [&objective](const Vector& x, Vector& gradient) {
      return cost_and_gradient_of(objective, x, gradient);
    };
  }
  if constexpr (HasResiduals<F> && !HasValue<F>)
    problem.residuals = [&objective](const Vector& x) -> Vector { return objective.residuals(x); };
  if constexpr (HasTypicalSizes<F>) {
    problem.typical_sizes = objective.typical_sizes();
    if (problem.typical_sizes.size() != 0) check_extent("typical sizes", problem.typical_sizes.size(), size);
    for (const double typical : problem.typical_sizes) check_positive("a typical size", typical);
  }
  return problem;
}

/// The same, with what a Gauss-Newton model needs.
template <FitObjective F>
Problem fit_of(const F& objective, Eigen::Index size, const Box& box) {
  using Vector = Eigen::VectorXd;
  Problem problem = problem_of(objective, size, box);
  if constexpr (HasNormalEquations<F>) {
    problem.normal_equations = [&objective](const Vector& x) { return normal_equations_of(objective, x); };
  } else {
    if constexpr (HasValue<F>)
      problem.residuals = [&objective](const Vector& x) -> Vector { return objective.residuals(x); };
    if constexpr (HasJacobian<F>) {
      problem.jacobian = [&objective](const Vector& x, Eigen::Index residuals) {
        return checked_jacobian(objective, x, residuals);
      };
    }
  }
  return problem;
}

}  // namespace rootnet::detail::opt
