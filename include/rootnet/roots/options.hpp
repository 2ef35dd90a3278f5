#pragma once

#include <rootnet/core/progress.hpp>

#include <cstddef>

namespace rootnet {

/// A larger degree is refused. Time grows with the square of the degree, and memory in proportion.
inline constexpr std::size_t max_degree = 1'000'000;

enum class Accuracy {
  /// Each root within 4 eps |z| of the exact one, with a proved radius no larger.
  full,
  /// |p(z)| <= 4 n eps sum |a_k| |z|^k, in machine arithmetic. Radii are true, but may be large.
  backward_stable,
};

struct Options {
  Accuracy accuracy = Accuracy::full;
  /// For a batch or one large polynomial; 0 is one per core. The results do not depend on it.
  std::size_t threads = 1;
  /// Called on the calling thread: in a batch with the rows done, and for a large or hard polynomial
  /// with the roots that the current stage has settled.
  ProgressCallback progress{};
};

}  // namespace rootnet
