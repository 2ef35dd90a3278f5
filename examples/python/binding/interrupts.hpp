#pragma once

#include <rootnet/core.hpp>

#include <pybind11/pybind11.h>

#include <chrono>
#include <optional>

namespace binding {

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
  } watch;
  options.progress = [&watch](const rootnet::Progress& /*progress*/) {
    const Clock::time_point now = Clock::now();
    if (!watch.last) watch.last = now;
    if (!watch.raised && now - *watch.last >= interval) {
      const pybind11::gil_scoped_acquire gil;
      watch = {now, PyErr_CheckSignals() != 0};
    }
    return !watch.raised;
  };
  auto result = [&] {
    std::optional<pybind11::gil_scoped_release> released;
    if (!keeps_gil) released.emplace();
    return work(options);
  }();
  if (watch.raised) throw pybind11::error_already_set();
  return result;
}

}  // namespace binding
