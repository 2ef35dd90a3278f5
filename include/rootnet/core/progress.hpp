#pragma once

#include <atomic>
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

/// The progress of rows that threads share. Only thread 0, which is the caller's, runs the callback.
class SharedProgress {
 public:
  SharedProgress(const ProgressCallback& callback, std::size_t total) : callback_(callback), total_(total) {}

  bool keep_going(std::size_t thread) {
    if (thread == 0 && !cancelled_)
      cancelled_ = !detail::keep_going(callback_, {.done = done_, .total = total_});
    return !cancelled_;
  }

  /// The callback for the work within one row.
  ProgressCallback within_row(std::size_t thread) {
    if (!callback_) return {};
    return [this, thread](const Progress& /*own*/) { return keep_going(thread); };
  }

  void add(std::size_t rows) { done_ += rows; }

  /// False if the batch was cancelled. Else it reports the end, when it is too late to cancel.
  bool finish() {
    if (cancelled_) return false;
    keep_going(0);
    return true;
  }

 private:
  const ProgressCallback& callback_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace detail
}  // namespace rootnet
