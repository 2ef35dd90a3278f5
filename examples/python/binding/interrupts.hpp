#pragma once

#include <rootnet/core.hpp>

#include <pybind11/pybind11.h>

#include <chrono>
#include <optional>
#include <thread>

namespace binding {

/// Returns `call()`, a call of Python's C interface. When the interpreter exits, it ends a daemon thread that
/// asks for the GIL by unwinding its stack, which aborts C++. Such a thread sleeps instead, as it does from
/// Python 3.14 on.
template <class Call>
auto unless_exiting(const Call& call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

/// Lets go of the GIL for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  /// Runs Python's signal handlers, and returns whether one raised.
  bool check_signals() {
    take_gil();
    const bool raised = unless_exiting(PyErr_CheckSignals) != 0;
    state_ = PyEval_SaveThread();
    return raised;
  }

 private:
  void take_gil() const {
    unless_exiting([this] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

/// Returns `work(options)`, run without the GIL unless `keeps_gil`. Python's signal handlers get a turn
/// through the progress callback. If one raises, as on Ctrl-C, the work is cancelled and this raises too.
template <class Options, class Work>
auto interruptibly(Options options, const Work& work, bool keeps_gil = false) {
  using Clock = std::chrono::steady_clock;
  // Waiting for the GIL can take 5 ms, so it is not asked for often.
  static constexpr std::chrono::milliseconds interval(50);
  struct {
    std::optional<Clock::time_point> last;
    bool raised = false;
    WithoutGil* released = nullptr;
  } watch;
  options.progress = [&watch](const rootnet::Progress& /*progress*/) {
    const Clock::time_point now = Clock::now();
    if (!watch.last) watch.last = now;
    if (!watch.raised && now - *watch.last >= interval) {
      watch.last = now;
      watch.raised = watch.released != nullptr ? watch.released->check_signals() : PyErr_CheckSignals() != 0;
    }
    return !watch.raised;
  };
  auto result = [&] {
    std::optional<WithoutGil> released;
    if (!keeps_gil) watch.released = &released.emplace();
    return work(options);
  }();
  if (watch.raised) throw pybind11::error_already_set();
  return result;
}

}  // namespace binding
