#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/detail/modes/coefficients.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <cmath>
#include <cstddef>

namespace rootnet::detail {

template <class T>
void check_problem(const SturmLiouville<T>& problem) {
  check_interval(problem.interval);
  check_condition(problem.left, "left");
  check_condition(problem.right, "right");
  for (const T value : {problem.left.value, problem.right.value}) {
    if (value != 0) reject_eigenproblem("modes need boundary conditions that equal 0, not ", value);
  }
  const auto [a, b] = problem.interval;
  for (const T x : problem.breakpoints) {
    if (!(a <= x && x <= b)) reject_eigenproblem("the breakpoint ", x, " is outside [", a, ", ", b, "]");
  }
  for (const CoefficientName which : all_coefficients) {
    if (!coefficient(problem, which)) reject_eigenproblem("pqw"[which], " is an empty function");
  }
  // Sampling avoids round numbers, which is where a formula such as x * x touches zero.
  for (const T x : {a + (b - a) / 2, T{0}}) {
    if (a < x && x < b && problem.p(x) <= 0 && !leaves_range(problem.p, x)) {
      reject_value(coefficient_p, x, problem.p(x));
    }
  }
  if (!problem.periodic) return;
  if (!std::isfinite(b - a)) reject_eigenproblem("periodic ends need a finite interval, which is one period");
  if (!std::isfinite(problem.periodic->bloch_phase)) reject_eigenproblem("the Bloch phase is not finite");
  for (const BoundaryCondition<T>& end : {problem.left, problem.right}) {
    if (end.is_stated() || end.beta != 0)
      reject_eigenproblem("periodic ends take no other boundary condition");
  }
}

inline void check_range(ModeRange range) {
  check_setting<std::size_t>("the number of modes", range.count, 1, max_mode_count);
  check_setting<std::size_t>("the first mode", range.first, 0, max_mode_index + 1 - range.count);
}

template <class T>
void check_options(const ModeOptions& options) {
  constexpr double finest = sizeof(T) > sizeof(double) ? 1e-17 : 1e-14;  // some 50 rounding errors
  check_setting("tolerance", options.tolerance, finest, 1.0);
  if (options.eigenfunction_tolerance) {
    check_setting("eigenfunction_tolerance", *options.eigenfunction_tolerance, 1e-9, 1.0);
  }
  check_setting<std::size_t>("scan_points", options.scan_points, 16, 10'000'000);
  check_setting<std::size_t>("max_pieces", options.max_pieces, 1, 100'000);
}

}  // namespace rootnet::detail
