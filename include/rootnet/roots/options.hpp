#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/core/progress.hpp>

#include <cstddef>
#include <limits>
#include <stdexcept>

namespace rootnet {

/// A larger degree is refused. Memory grows in proportion to the degree, and at high degree so does time,
/// unless many roots are ill-conditioned.
inline constexpr std::size_t max_degree = 1'000'000;

enum class Accuracy {
  /// Each root within 4 eps |z| of the exact one, with a proved radius no larger.
  full,
  /// |p(z)| <= 4 n eps sum |a_k| |z|^k, in machine arithmetic. Radii are true, but may be large.
  backward_stable,
};

/// How well the coefficients are known: each a_k may be off by up to relative |a_k| + absolute.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  bool is_zero() const { return relative == 0 && absolute == 0; }
};

struct Options {
  Accuracy accuracy = Accuracy::full;
  /// For a batch or one large polynomial; 0 is one per core. The results do not depend on it.
  std::size_t threads = 1;
  /// Called on the calling thread: in a batch with the rows done, and for a large or hard polynomial
  /// with the roots that the current stage has settled.
  ProgressCallback progress{};
  /// Unless it is zero, the discs hold for every polynomial within it. Roots that it leaves no way to tell
  /// apart come as their mean, with a multiplicity.
  Tolerance tolerance{};
};

namespace detail {

[[noreturn]] inline void refuse_tolerance() {
  throw std::invalid_argument(
      "rootnet: a tolerance must be finite and not negative, and a relative one must be below 1");
}

inline void check_options(const Options& options) {
  if (options.threads > max_threads) thread_count(options.threads);
  const auto [relative, absolute] = options.tolerance;
  if (!(relative >= 0 && relative < 1 && absolute >= 0 && absolute <= std::numeric_limits<double>::max()))
    refuse_tolerance();
}

}  // namespace detail

}  // namespace rootnet
