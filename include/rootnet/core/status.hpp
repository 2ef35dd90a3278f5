#pragma once

#include <ostream>
#include <string_view>

namespace rootnet {

/// How a solver ended. Only `converged` vouches for every value in the result.
enum class Status {
  converged,
  sweep_limit,       ///< The iteration ran out of sweeps.
  out_of_range,      ///< A root is too large or too small for the number type; the others are right.
  invalid_input,     ///< A row of a batch is all zeros, or holds a NaN or an infinity.
  resolution_limit,  ///< The finest precision or mesh allowed still missed the tolerance.
  cancelled,         ///< The progress callback asked to stop.
};

constexpr std::string_view to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::sweep_limit:
      return "sweep_limit";
    case Status::out_of_range:
      return "out_of_range";
    case Status::invalid_input:
      return "invalid_input";
    case Status::resolution_limit:
      return "resolution_limit";
    case Status::cancelled:
      return "cancelled";
  }
  return "unknown";
}

inline std::ostream& operator<<(std::ostream& out, Status status) { return out << to_string(status); }

}  // namespace rootnet
