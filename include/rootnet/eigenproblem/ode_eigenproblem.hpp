#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/boundary.hpp>
#include <rootnet/eigenproblem/detail/input_checks.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace rootnet {

/// The condition that rules out y = 0. In a nonlinear problem it also decides the eigenvalue.
struct Normalisation {
  enum class Kind { square_integral, value, slope };

  Kind kind = Kind::square_integral;
  double x = 0;
  double target = 1;

  /// The integral of y^2 over the interval is `integral`.
  static constexpr Normalisation square_integral(double integral = 1) {
    return {Kind::square_integral, 0, integral};
  }
  /// y(at) = value.
  static constexpr Normalisation value_at(double at, double value) { return {Kind::value, at, value}; }
  /// y'(at) = slope.
  static constexpr Normalisation slope_at(double at, double slope) { return {Kind::slope, at, slope}; }
};

/// y'' = f(x, y, y', lambda), linear or not.
struct OdeEigenproblem {
  std::function<double(double x, double y, double slope, double lambda)> f{};
  std::array<double, 2> interval{0, 1};
  BoundaryCondition<double> left{};
  BoundaryCondition<double> right{};
  Normalisation normalisation{};
};

/// The network as published: random inner weights, all weights trained, evenly spaced training points.
struct CollocationNetwork {
  std::size_t units = 5;
  std::size_t points = 10;
  std::uint64_t seed = 1;
};

struct CollocationOptions {
  /// The number of sign changes of y inside the interval.
  std::size_t mode = 0;
  /// On |error| / max(1, |lambda|).
  double tolerance = 1e-10;
  /// Without one, a network with fixed inner weights grows until it meets the tolerance.
  std::optional<CollocationNetwork> network{};
  /// Where the search for lambda begins. It matters only if several values have the same mode.
  double eigenvalue_guess = 0;
  /// Called after each epoch, and between the other steps. It counts epochs; the total is unknown, so 0.
  ProgressCallback progress{};
};

inline constexpr std::size_t max_collocation_mode = 30;

namespace detail {

/// Whether the boundary conditions leave the size of y open.
inline bool has_zero_conditions(const OdeEigenproblem& problem) {
  return problem.left.value == 0 && problem.right.value == 0;
}

inline void check_problem(const OdeEigenproblem& problem) {
  if (!problem.f) reject_eigenproblem("f is an empty function");
  check_interval(problem.interval);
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

}  // namespace detail
}  // namespace rootnet
