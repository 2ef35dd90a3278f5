#pragma once

#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <iostream>
#include <optional>
#include <string_view>

namespace cli {

/// One line on standard error that rewrites itself. It shows only on a terminal, and only in a long run.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// `share` is of the whole run, if that is known.
  void show(std::size_t done, std::string_view unit, std::optional<double> share) {
    if (!on_terminal_ || Clock::now() < due_) return;
    due_ = Clock::now() + period;
    std::cerr << erase << done << ' ' << unit;
    if (share) std::cerr << ", " << static_cast<int>(100 * *share) << '%';
    std::cerr << ", " << std::chrono::floor<std::chrono::seconds>(Clock::now() - start_).count() << " s";
    visible_ = true;
  }

  /// A progress callback for the library, which must not outlive this line.
  auto counting(std::string_view unit) {
    return [this, unit](const auto& progress) {
      show(progress.done, unit, static_cast<double>(progress.done) / static_cast<double>(progress.total));
      return true;
    };
  }

  void clear() {
    if (visible_) std::cerr << erase;
    visible_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds period{200};
  static constexpr std::string_view erase = "\r\033[K";

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + period;
};

}  // namespace cli
