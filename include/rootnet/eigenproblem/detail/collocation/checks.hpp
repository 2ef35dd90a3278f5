#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>

#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// Whether the boundary conditions leave the size of y open.
inline bool has_zero_conditions(const OdeEigenproblem& problem) {
  return problem.left.value == 0 && problem.right.value == 0;
}

inline void check_problem(const OdeEigenproblem& problem) {
  if (!problem.f) reject_eigenproblem("f is an empty function");
  check_interval(problem.interval);
  if (std::isinf(problem.interval[1] - problem.interval[0])) {
    reject_eigenproblem("the collocation network needs a finite interval");
  }
  check_condition(problem.left, "left");
  check_condition(problem.right, "right");
  const auto [kind, x, target] = problem.normalisation;
  const bool integral = kind == Normalisation::Kind::square_integral;
  if (!std::isfinite(target) || (integral ? target <= 0 : target == 0 && has_zero_conditions(problem))) {
    reject_eigenproblem("y cannot be normalised to ", target);
  }
  if (integral) return;
  const auto [a, b] = problem.interval;
  if (!(a <= x && x <= b))
    reject_eigenproblem("the normalisation's x = ", x, " is outside [", a, ", ", b, "]");
  const BoundaryCondition<double>& end = x == a ? problem.left : problem.right;
  if ((x == a || x == b) && (kind == Normalisation::Kind::value ? end.beta : end.alpha) == 0) {
    reject_eigenproblem("the normalisation at x = ", x,
                        " sets what the boundary condition there already does");
  }
}

inline void check_request(const CollocationOptions& options) {
  check_setting<std::size_t>("mode", options.mode, 0, max_collocation_mode);
  check_setting("tolerance", options.tolerance, 1e-13, 1.0);
  if (!std::isfinite(options.eigenvalue_guess)) {
    reject_eigenproblem("eigenvalue_guess is ", options.eigenvalue_guess, "; it must be finite");
  }
  if (!options.network) return;
  check_setting<std::size_t>("the number of units", options.network->units, 1, 256);
  check_setting<std::size_t>("the number of points", options.network->points, 2, 10'000);
}

}  // namespace rootnet::detail
