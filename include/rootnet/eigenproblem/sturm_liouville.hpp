#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/boundary.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace rootnet {

/// -(p y')' + q y = lambda w y. Inside the interval p is positive, and so is w but for isolated zeros.
/// T is double or long double.
template <std::floating_point T = double>
struct SturmLiouville {
  std::function<T(T)> p = [](T) { return T{1}; };
  std::function<T(T)> q = [](T) { return T{0}; };
  std::function<T(T)> w = [](T) { return T{1}; };
  std::array<T, 2> interval{0, 1};  ///< Either end may be infinite.
  BoundaryCondition<T> left{};
  BoundaryCondition<T> right{};
  std::vector<T> breakpoints{};        ///< Known jumps and kinks of p, q or w. Others are searched for.
  std::optional<Periodic> periodic{};  ///< Takes the place of `left` and `right`.
};

/// The modes first, ..., first + count - 1, counted from the lowest. Unless the ends are periodic, mode k
/// has k zeros inside the interval.
struct ModeRange {
  std::size_t first = 0;
  std::size_t count = 1;
};

struct ModeOptions {
  /// On |error| / max(1, |lambda|).
  double tolerance = 1e-10;
  /// On the w-weighted L2 error of each eigenfunction. The default is 1e4 tolerance, in [1e-8, 1e-2].
  std::optional<double> eigenfunction_tolerance{};
  /// The coefficients are scanned at this many evenly spaced points, and at every scale round zero, the
  /// middle and the ends. A feature that fits between two of the points can be missed.
  std::size_t scan_points = 2048;
  /// The mesh stops growing here. Time and memory are proportional to pieces times modes.
  std::size_t max_pieces = 20'000;
  /// Called at least once per piece and per mode. It counts the modes that meet the tolerance.
  ProgressCallback progress{};
};

inline constexpr std::size_t max_mode_count = 2'000;
inline constexpr std::size_t max_mode_index = 50'000;

}  // namespace rootnet
