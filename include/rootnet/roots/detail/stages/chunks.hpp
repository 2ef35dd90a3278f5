#pragma once

// Large polynomials go through the kernels in chunks, which threads can share and callers can cancel.

#include <rootnet/core/parallel.hpp>
#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/options.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>

namespace rootnet::detail {

/// From this degree on, a sweep takes much longer than starting a thread.
inline constexpr std::size_t large_degree = 1500;

struct Crew {
  std::size_t threads;
  Monitor& monitor;

  /// Calls `body(items)` to cover `count` items, unless cancelled. `done` of `total` is what to report.
  template <class Body>
  void for_each_chunk(std::size_t count, std::size_t done, std::size_t total, const Body& body) const {
    constexpr std::size_t chunk = 16 * max_lanes;
    const std::size_t chunks = std::max<std::size_t>(count / chunk, 1);
    std::atomic<bool> going = !monitor.cancelled();
    parallel_for(chunks, threads, [&](std::size_t k, std::size_t worker) {
      if (worker == 0 && !monitor.keep_going(done, total)) going = false;
      if (going) body(IndexRange{k * chunk, k + 1 == chunks ? count : (k + 1) * chunk});
    });
  }
};

/// Sweeps until every iterate has settled or max_lane_sweeps is reached, and returns the count. For a
/// large polynomial each sweep sees only the one before, so the order of the chunks does not matter.
template <class Method, class T, bool IsComplex>
int sweep_until_settled(const Iteration<T, IsComplex, 1>& iteration, const Crew& crew, Scratch scratch) {
  const std::size_t n = iteration.degree;
  if (n < large_degree) {
    return static_cast<int>(iteration.template sweep<Method>({0, n}, max_lane_sweeps, iteration.ring)[0]);
  }
  const Ring<T, 1> next(n, scratch);
  const auto copy = [&](const Ring<T, 1>& from, const Ring<T, 1>& to) {
    std::copy_n(from.points.re, 2 * n, to.points.re);
    std::copy_n(from.points.im, 2 * n, to.points.im);
  };
  copy(iteration.ring, next);
  int sweeps = 0;
  int sweeps_in_vain = 0;
  std::size_t settled_before = 0;
  for (; sweeps < max_lane_sweeps && !crew.monitor.cancelled(); ++sweeps) {
    const auto settled =
        static_cast<std::size_t>(std::count(iteration.settled, iteration.settled + iteration.flags(), T(1)));
    // The last few can be held up for ever by neighbours that stopped in the noise.
    sweeps_in_vain =
        settled == std::exchange(settled_before, settled) && settled > n / 2 ? sweeps_in_vain + 1 : 0;
    if (settled == iteration.flags() || sweeps_in_vain == iteration.patience) break;
    crew.for_each_chunk(n, std::min(settled, n), n,
                        [&](IndexRange chunk) { iteration.template sweep<Method>(chunk, 1, next); });
    copy(next, iteration.ring);
  }
  return sweeps;
}

}  // namespace rootnet::detail
