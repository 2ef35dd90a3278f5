#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace rootnet {

inline constexpr std::size_t max_threads = 1024;

namespace detail {

/// The meaning of every `threads` option: 0 asks for one thread per core.
inline std::size_t thread_count(std::size_t threads) {
  if (threads > max_threads) {
    throw std::invalid_argument("rootnet: " + std::to_string(threads) + " threads requested; the limit is " +
                                std::to_string(max_threads));
  }
  return threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
}

inline void run_on_threads(std::size_t tasks, std::size_t workers,
                           const std::function<void(std::size_t, std::size_t)>& body) {
  std::atomic<std::size_t> next{0};
  std::vector<std::exception_ptr> errors(workers);
  const auto work = [&](std::size_t worker) {
    try {
      for (std::size_t task = next++; task < tasks; task = next++) body(task, worker);
    } catch (...) {
      errors[worker] = std::current_exception();
      next = tasks;
    }
  };
  std::vector<std::thread> helpers;
  try {
    for (std::size_t worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
  } catch (...) {
    errors[0] = std::current_exception();
    next = tasks;
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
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
