#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/core/progress.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/simd/isa.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

namespace rootnet::detail {

/// The threads that work on one polynomial, and the caller who may stop them.
class Team {
 public:
  Team(const Options& options, std::size_t roots) : options_(options), total_(roots) {}

  /// Sets how many roots the current stage has yet to settle.
  void note_unsettled(std::size_t roots) { done_ = total_ - std::min(roots, total_); }

  /// Reports progress, and remembers a request to stop. Only for the calling thread.
  bool keep_going() {
    if (options_.progress && !cancelled_) cancelled_ = !options_.progress({.done = done_, .total = total_});
    return !cancelled_;
  }
  bool cancelled() const { return cancelled_; }

  /// Calls `body(task)` for each task below `tasks`, unless cancelled. Threads are started only if
  /// `nanoseconds`, a rough estimate of the whole time, pays for them.
  template <class Body>
  ROOTNET_INLINE void share(std::size_t tasks, std::size_t nanoseconds, const Body& body) {
    constexpr std::size_t worth_sharing = 200'000;
    if (nanoseconds >= worth_sharing) return share_long_work(tasks, std::cref(body));
    for (std::size_t task = 0; task < tasks; ++task) body(task);
  }

 private:
  ROOTNET_NOINLINE void share_long_work(std::size_t tasks, const std::function<void(std::size_t)>& body) {
    parallel_for(tasks, options_.threads, [&](std::size_t task, std::size_t worker) {
      if (worker == 0 ? keep_going() : !cancelled()) body(task);
    });
  }

  const Options& options_;
  std::size_t done_ = 0;
  std::size_t total_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace rootnet::detail
