#pragma once

#include <rootnet/core/status.hpp>
#include <rootnet/roots/detail/real/writers.hpp>

#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

/// A batch of polynomials with coefficients of type `T`, and where their real roots go.
template <class Real, class T = Real>
struct RealRows {
  std::span<const T> all;
  std::size_t degree;
  Real low;
  Real high;
  RealDestination<Real> out;
  int* counts;       ///< May be null.
  Status* statuses;  ///< May be null.

  std::span<const T> coefficients(std::size_t row) const {
    return all.subspan(row * (degree + 1), degree + 1);
  }
  RealDestination<Real> destination(std::size_t row) const { return out.from(row * degree); }

  /// Marks the entries that the row did not fill.
  void conclude(std::size_t row, const Found& found) const {
    const Real nan = std::numeric_limits<Real>::quiet_NaN();
    for (std::size_t i = found.count; i < degree; ++i) out.set(row * degree + i, nan, nan, 0);
    report(row, found);
  }

  void report(std::size_t row, const Found& found) const {
    if (counts != nullptr) counts[row] = static_cast<int>(found.count);
    if (statuses != nullptr) statuses[row] = found.status;
  }
};

}  // namespace rootnet::detail
