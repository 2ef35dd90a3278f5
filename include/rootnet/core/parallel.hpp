#pragma once

#include <rootnet/core/detail/config.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

namespace rootnet {

inline constexpr std::size_t max_threads = 1024;

namespace detail {

ROOTNET_DECL std::size_t core_count();
ROOTNET_DECL void run_on_threads(std::size_t tasks, std::size_t workers,
                                 const std::function<void(std::size_t, std::size_t)>& body);

/// The meaning of every `threads` option: 0 asks for one thread per core.
inline std::size_t thread_count(std::size_t threads) {
  if (threads > max_threads) {
    throw std::invalid_argument("rootnet: " + std::to_string(threads) + " threads requested; the limit is " +
                                std::to_string(max_threads));
  }
  return threads != 0 ? threads : core_count();
}

/// Calls `body(task, worker)` once for each task below `tasks`. Worker 0 is the calling thread, and
/// `worker < thread_count(threads)`. An exception ends the loop and reaches the caller.
template <class Body>
void parallel_for(std::size_t tasks, std::size_t threads, const Body& body) {
  const std::size_t workers = std::min(tasks, thread_count(threads));
  if (workers > 1) return run_on_threads(tasks, workers, std::cref(body));
  for (std::size_t task = 0; task < tasks; ++task) body(task, std::size_t{0});
}

}  // namespace detail
}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/core/detail/threads.hpp>
#endif
