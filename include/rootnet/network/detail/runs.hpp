#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <atomic>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <tuple>
#include <utility>

namespace rootnet::detail {

/// What the runs of one training share, on whichever threads: their progress, and the best outcome.
class Runs {
 public:
  struct Outcome {
    std::size_t run = 0;
    double error = 0;
    Summary summary{};
    Eigen::VectorXd parameters{};

    /// Ties go to the earlier run, so the order in which runs end does not matter.
    [[nodiscard]] auto rank() const { return std::tuple(std::isnan(error) ? HUGE_VAL : error, run); }
  };

  Runs(std::size_t count, const ProgressCallback& callback) : count_(count), callback_(callback) {}

  /// Moves a run's progress from `last` to `now`, and returns whether to go on.
  bool report(Progress& last, const Progress& now) {
    const std::scoped_lock lock(mutex_);
    done_ += now.done - std::exchange(last, now).done;
    cancelled_ = cancelled_ || !keep_going(callback_, {done_, count_ * now.total, now.cost});
    return !cancelled_;
  }

  void finish(const Progress& last, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    done_ += last.total - last.done;
    if (best_.parameters.size() == 0 || outcome.rank() < best_.rank()) best_ = std::move(outcome);
  }

  [[nodiscard]] bool cancelled() const { return cancelled_; }
  [[nodiscard]] const Outcome& best() const { return best_; }

 private:
  std::size_t count_;
  const ProgressCallback& callback_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::atomic<bool> cancelled_ = false;
  Outcome best_;
};

}  // namespace rootnet::detail
