// The root-finding suite. See docs/benchmarks.md.

#include "build_facts.hpp"
#include "contender.hpp"
#include "match.hpp"
#include "plan.hpp"
#include "settings.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr std::size_t smoke_rows = 20;  // a whole tile of a batch, and part of one
constexpr std::size_t smoke_degree = 25;
constexpr std::size_t max_judged_degree = 1000;  // MPSolve takes seconds here, and minutes at 10,000

Entries installed_solvers() {
  Entries all;
  for (const auto source : {single_calls, batch_calls, BENCH_PEERS}) {
    const Entries entries = source();
    all.insert(all.end(), entries.begin(), entries.end());
  }
  return all;
}

class Suite {
 public:
  explicit Suite(Settings settings) : settings_(std::move(settings)) {
    for (const Workload& workload : settings_.file) {
      add_case("file", workload.degree, workload.is_complex(), all_solvers, [&] { return workload; });
    }
    if (settings_.file.empty()) {
      for (const Family& family : planned_families()) add_family(family);
    }
  }

  int run() {
    const std::size_t count = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    for (const std::string& name : broken_)
      std::cerr << "bench_roots: " << name << " failed, or was less accurate than it must be\n";
    return count > 0 && broken_.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
  }

 private:
  void add_family(const Family& family) {
    const std::size_t row_limit = settings_.smoke ? smoke_rows : family.most_rows;
    std::set degrees = settings_.degrees;
    if (degrees.empty()) degrees.insert(family.degrees.begin(), family.degrees.end());
    for (const std::size_t degree : degrees) {
      if (settings_.smoke && degree > smoke_degree) break;
      add_case(family.name, degree, family.is_complex(), family.solvers,
               [=] { return family.generate(degree, row_limit); });
    }
  }

  /// The relative error beyond which the run fails. A peer that is wrong on random polynomials is being
  /// called wrongly, which is for the smoke run to find.
  std::optional<double> required_accuracy(const Entry& entry, const std::string& family) const {
    if (entry.promised_error) return *entry.promised_error * entry.eps;
    if (settings_.smoke && (family == "normal" || family == "complex")) return wrong_above;
    return std::nullopt;
  }

  void add_case(const std::string& family, std::size_t degree, bool is_complex, const Names& solvers,
                const std::function<Workload()>& generate) {
    const auto shared = std::make_shared<Case>(generate, settings_.judged_rows,
                                               settings_.patient || degree <= max_judged_degree);
    for (const Entry& entry : entries_) {
      if (std::ranges::count(solvers, entry.name) == 0 || !(is_complex ? entry.for_complex : entry.for_real))
        continue;
      if (degree < entry.min_degree || degree > entry.max_degree) continue;
      if (degree > entry.slow_above && !settings_.patient) continue;
      const std::string name = family + '/' + std::to_string(degree) + '/' + entry.name;
      const std::optional<double> tolerance = required_accuracy(entry, family);
      const auto match = [this, name, tolerance, &entry, shared](benchmark::State& state) {
        try {
          const Verdict verdict = run_match(state, entry, shared->data());
          const bool all_right = verdict.failed + verdict.wrong == 0;
          if (tolerance && !(all_right && verdict.worst_error <= *tolerance)) broken_.insert(name);
        } catch (const std::exception& error) {
          state.SkipWithError(error.what());
          if (tolerance) broken_.insert(name);
        }
      };
      benchmark::RegisterBenchmark(name.c_str(), match)->UseRealTime()->Unit(benchmark::kMicrosecond);
    }
  }

  Settings settings_;
  Entries entries_ = installed_solvers();
  std::set<std::string> broken_;
};

/// Hundreds of benchmarks at Google Benchmark's half second would take too long. A later flag overrides this.
std::string default_min_time(const std::vector<char*>& arguments) {
  const bool smoke = std::ranges::count(arguments, std::string("--smoke")) > 0;
  return std::string("--benchmark_min_time=") + (smoke ? "0.000001" : "0.1") + BENCH_SECONDS_SUFFIX;
}

int run_suite(std::vector<char*> arguments) {
  std::string min_time = default_min_time(arguments);
  arguments.insert(arguments.begin() + 1, min_time.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data(), print_usage);
  benchmark::AddCustomContext("processor", BENCH_PROCESSOR);
  benchmark::AddCustomContext("compiler", BENCH_COMPILER);
  benchmark::AddCustomContext("peers", BENCH_PEER_VERSIONS);

  return Suite(read_settings(count, arguments.data())).run();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run_suite({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "bench_roots: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
