#pragma once

#include <cstddef>
#include <functional>
#include <limits>

namespace rootnet {

/// Where a long call stands. Each call documents its unit: roots, rows or iterations.
struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  double cost = std::numeric_limits<double>::quiet_NaN();  ///< Set by calls that minimise something.
};

/// Returns true to go on and false to cancel. It is never called from two threads at once.
using ProgressCallback = std::function<bool(const Progress&)>;

namespace detail {

inline bool keep_going(const ProgressCallback& callback, const Progress& progress) {
  return !callback || callback(progress);
}

}  // namespace detail
}  // namespace rootnet
