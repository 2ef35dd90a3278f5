#pragma once

#include "numbers.hpp"
#include "seeds.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace toolkit {

using Points = std::vector<Complex>;

/// The textbook Durand-Kerner iteration, sweep by sweep.
struct Paths {
  std::vector<Points> sweeps{};  ///< The first holds the seeds.
  bool arrived = false;          ///< Each root has an iterate within `arrival_tolerance` of it.
  bool declined = false;         ///< The network passed, so the seeds are the polygon's.
};

inline constexpr double arrival_tolerance = 1e-3;
inline constexpr std::size_t max_path_degree = 50;

/// Throws std::invalid_argument if these seeds are not for this polynomial.
Paths trace_paths(std::span<const Complex> coefficients, std::span<const Complex> roots, const Seeds& seeds);

}  // namespace toolkit
