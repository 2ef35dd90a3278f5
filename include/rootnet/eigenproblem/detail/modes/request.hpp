#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace rootnet::detail {

/// The modes from `first` to `last` whose eigenvalues are below the ceiling.
template <class T>
struct Request {
  std::size_t first = 0;
  std::size_t last = 0;
  T ceiling = std::numeric_limits<T>::infinity();
  bool takes_all = false;  ///< Then `last` is one mode too many, and to reach it is an error.
};

[[noreturn]] inline void reject_too_many_modes() {
  reject_eigenproblem("more than ", max_mode_count,
                      " modes lie below the limit; lower it, or ask for a count");
}

inline std::size_t piece_limit(std::size_t modes, const ModeOptions& options) {
  constexpr std::size_t most_pieces_times_modes = 2'000'000;  // 400 MB of weights
  return std::min(options.max_pieces, most_pieces_times_modes / modes);
}

inline double eigenfunction_tolerance(const ModeOptions& options) {
  return options.eigenfunction_tolerance.value_or(function_tolerance_for(options.tolerance));
}

}  // namespace rootnet::detail
