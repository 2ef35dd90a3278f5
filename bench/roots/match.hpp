#pragma once

// One benchmark: a solver on a workload, timed and then judged.

#include "build_facts.hpp"
#include "contender.hpp"
#include "judge.hpp"
#include "workload.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// A workload with its reference roots. It is made at first use, so a filtered run pays only for its own.
class Case {
 public:
  struct Data {
    Workload workload;
    Workload judged{};
    std::vector<ExactRoots> reference{};
    std::string judge = "none";
  };

  Case(std::function<Workload()> generate, std::size_t judged_rows, bool mpsolve_affordable)
      : generate_(std::move(generate)), judged_rows_(judged_rows), mpsolve_affordable_(mpsolve_affordable) {}

  const Data& data() {
    if (!data_) data_ = prepare();
    return *data_;
  }

 private:
  Data prepare() const {
    Data data{generate_()};
    data.judged = data.workload.first(judged_rows_);
    if (!data.workload.known_roots.empty()) {
      data.reference = data.workload.known_roots;
      data.judge = "known roots";
    } else if (mpsolve_affordable_) {
#ifdef BENCH_HAS_MPSOLVE
      data.reference = mpsolve_reference(data.judged);
      data.judge = "MPSolve";
#endif
    }
    return data;
  }

  std::function<Workload()> generate_;
  std::size_t judged_rows_;
  bool mpsolve_affordable_;
  std::optional<Data> data_;
};

/// An iteration is one polynomial. Returns its time in the fastest pass over all rows, which a busy
/// machine disturbs far less than the mean.
inline double time_passes(benchmark::State& state, Contender& contender, std::size_t rows) {
  using Clock = std::chrono::steady_clock;
  auto fastest = Clock::duration::max();
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(rows))) {
    const auto start = Clock::now();
    contender.solve();
    fastest = std::min(fastest, Clock::now() - start);
  }
  return std::chrono::duration<double>(fastest).count() / static_cast<double>(rows);
}

inline Verdict run_match(benchmark::State& state, const Entry& entry, const Case::Data& data) {
  const Workload& workload = entry.judged_rows_only ? data.judged : data.workload;
  const ContenderPtr contender = (workload.is_complex() ? entry.for_complex : entry.for_real)(workload);
  const std::size_t rows = workload.rows();
  state.counters["best"] = time_passes(state, *contender, rows);

  const Verdict verdict = judge(*contender, rows, data.reference, entry.real_roots_only);
  const double error = std::min(verdict.worst_error / entry.eps, std::numeric_limits<double>::max());
  state.counters["rows"] = static_cast<double>(rows);
  state.counters["failed"] = static_cast<double>(verdict.failed);
  if (!data.reference.empty()) {
    state.counters["judged"] = static_cast<double>(std::min(rows, data.reference.size()));
    state.counters["error"] = error;
    state.counters["wrong"] = static_cast<double>(verdict.wrong);
  }
  state.SetLabel("judge: " + data.judge);
  return verdict;
}

}  // namespace bench
