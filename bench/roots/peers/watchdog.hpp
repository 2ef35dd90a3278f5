#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

namespace bench {

/// Interrupts a job that overruns. One thread serves all jobs, and looks only now and then, so that
/// watching adds nothing to a job's time.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  /// Returns false if `interrupt` had to be called.
  bool finishes_within(std::chrono::duration<double> limit, const std::function<void()>& job,
                       std::function<void()> interrupt) {
    std::unique_lock lock(mutex_);
    deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
    interrupt_ = std::move(interrupt);
    lock.unlock();
    job();
    lock.lock();
    return std::exchange(interrupt_, nullptr) != nullptr;
  }

 private:
  void watch(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      const std::scoped_lock lock(mutex_);
      if (interrupt_ && Clock::now() > deadline_) std::exchange(interrupt_, nullptr)();
    }
  }

  std::mutex mutex_;
  Clock::time_point deadline_;
  std::function<void()> interrupt_;
  std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

}  // namespace bench
