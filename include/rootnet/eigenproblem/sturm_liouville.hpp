#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/boundary.hpp>
#include <rootnet/eigenproblem/detail/input_checks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace rootnet {

/// -(p y')' + q y = lambda w y, with p and w positive inside the interval. T is double or long double.
template <std::floating_point T = double>
struct SturmLiouville {
  std::function<T(T)> p = [](T) { return T{1}; };
  std::function<T(T)> q = [](T) { return T{0}; };
  std::function<T(T)> w = [](T) { return T{1}; };
  std::array<T, 2> interval{0, 1};
  BoundaryCondition<T> left{};
  BoundaryCondition<T> right{};
  std::vector<T> breakpoints{};  ///< Known jumps and kinks of p, q or w. Others are searched for.
};

/// The modes first, ..., first + count - 1. Mode k has k zeros inside the interval.
struct ModeRange {
  std::size_t first = 0;
  std::size_t count = 1;
};

struct ModeOptions {
  /// On |error| / max(1, |lambda|).
  double tolerance = 1e-10;
  /// On the w-weighted L2 error of each eigenfunction. The default is 1e4 tolerance, in [1e-8, 1e-2].
  std::optional<double> eigenfunction_tolerance{};
  /// The coefficients are scanned at this many evenly spaced points. A feature that fits between two
  /// of them can be missed.
  std::size_t scan_points = 2048;
  /// The mesh stops growing here. Time and memory are proportional to pieces times modes.
  std::size_t max_pieces = 20'000;
  /// Called at least once per piece and per mode. It counts the modes that meet the tolerance.
  ProgressCallback progress{};
};

inline constexpr std::size_t max_mode_count = 2'000;
inline constexpr std::size_t max_mode_index = 50'000;

namespace detail {

inline double eigenfunction_tolerance(const ModeOptions& options) {
  return options.eigenfunction_tolerance.value_or(function_tolerance_for(options.tolerance));
}

inline std::size_t piece_limit(ModeRange range, const ModeOptions& options) {
  constexpr std::size_t most_pieces_times_modes = 2'000'000;  // 400 MB of weights
  return std::min(options.max_pieces, most_pieces_times_modes / range.count);
}

/// p, q and w by number, for code that treats them alike.
enum CoefficientName : std::size_t { coefficient_p, coefficient_q, coefficient_w };
inline constexpr std::array all_coefficients{coefficient_p, coefficient_q, coefficient_w};

template <class T>
const std::function<T(T)>& coefficient(const SturmLiouville<T>& problem, CoefficientName which) {
  return which == coefficient_p ? problem.p : which == coefficient_q ? problem.q : problem.w;
}

/// A coefficient at points inside the interval, where it has to be valid.
template <class T>
void tabulate(const SturmLiouville<T>& problem, CoefficientName which, std::span<const T> points, T* values) {
  const std::function<T(T)>& function = coefficient(problem, which);
  const T floor = which == coefficient_q ? -std::numeric_limits<T>::infinity() : 0;
  for (const T x : points) {
    const T value = *values++ = function(x);
    if (floor < value && value <= std::numeric_limits<T>::max()) continue;
    reject_eigenproblem("pqw"[which], "(", x, ") = ", std::isnan(value) ? std::abs(value) : value, ", but ",
                        "pqw"[which], " must be ", std::isfinite(value) ? "positive" : "finite",
                        " inside the interval");
  }
}

template <class T>
T checked_value(const SturmLiouville<T>& problem, CoefficientName which, T x) {
  T value = 0;
  tabulate<T>(problem, which, {&x, 1}, &value);
  return value;
}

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
    for (const CoefficientName which : {coefficient_p, coefficient_w}) {
      if (a < x && x < b && coefficient(problem, which)(x) <= 0) checked_value(problem, which, x);
    }
  }
}

template <class T>
void check_request(ModeRange range, const ModeOptions& options) {
  constexpr double finest = sizeof(T) > sizeof(double) ? 1e-17 : 1e-14;  // some 50 rounding errors
  check_setting<std::size_t>("the number of modes", range.count, 1, max_mode_count);
  check_setting<std::size_t>("the first mode", range.first, 0, max_mode_index + 1 - range.count);
  check_setting("tolerance", options.tolerance, finest, 1.0);
  if (options.eigenfunction_tolerance) {
    check_setting("eigenfunction_tolerance", *options.eigenfunction_tolerance, 1e-9, 1.0);
  }
  check_setting<std::size_t>("scan_points", options.scan_points, 16, 10'000'000);
  check_setting<std::size_t>("max_pieces", options.max_pieces, 1, 100'000);
}

}  // namespace detail
}  // namespace rootnet
