#pragma once

// The threads of parallel.hpp. They stand apart because <thread> is slow to parse.

#include <rootnet/core/detail/config.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace rootnet::detail {

ROOTNET_DECL std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

ROOTNET_DECL void run_on_threads(std::size_t tasks, std::size_t workers,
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

}  // namespace rootnet::detail
