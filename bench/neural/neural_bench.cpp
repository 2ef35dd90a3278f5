// Neural seeds against the classical ones, on polynomials that training never saw, at full accuracy and
// with inference counted. The seeders take turns. The time shown is that of the neural seeds for all rows,
// and `speedup` is the time of the default call, Aberth's method from polygon seeds, over it.

#include "families.hpp"

#include <rootnet/neural.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>

namespace {

using namespace rootnet;
using families::Family;

constexpr std::size_t training_rows = 100'000;
constexpr std::size_t timed_rows = 4096;
constexpr int rounds = 7;

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// One seeder's best time, and how its rows went.
struct Score {
  double time = std::numeric_limits<double>::infinity();
  std::vector<Report> reports = std::vector<Report>(timed_rows);

  template <class Member>
  [[nodiscard]] double mean(Member Report::* member) const {
    double sum = 0;
    for (const Report& report : reports) sum += report.*member;
    return sum / timed_rows;
  }
};

template <class T>
class Contest {
 public:
  Contest(Family<T> family, std::size_t degree, bool trained)
      : family_(family), degree_(degree), trained_(trained) {}

  template <class Method, bool Single>
  void run(benchmark::State& state) {
    const NeuralSeeds& seeds = prepare();
    Score neural;
    Score polygon;
    for ([[maybe_unused]] auto _ : state) {
      time<Method, Single>(seeds, neural);
      time<Aberth, Single>(NewtonPolygonSeeds{}, polygon);
      state.SetIterationTime(neural.time);
    }
    state.counters = {{"speedup", polygon.time / neural.time},
                      {"row_ns", neural.time * 1e9 / timed_rows},
                      {"sweeps", neural.mean(&Report::sweeps)},
                      {"default_sweeps", polygon.mean(&Report::sweeps)},
                      {"declined", neural.mean(&Report::seeds_declined)},
                      {"restarted", neural.mean(&Report::used_safety_net)},
                      {"training_s", training_time_}};
  }

 private:
  const NeuralSeeds& prepare() {
    if (seeds_) return *seeds_;
    rows_ = families::draw(family_, degree_, timed_rows, 2);
    for (std::size_t at = 0; at < rows_.size(); at += degree_ + 1) {
      polynomials_.push_back(Polynomial<T>::from_ascending(std::span(rows_).subspan(at, degree_ + 1)));
    }
    const std::vector<T> samples = families::draw(family_, degree_, trained_ ? training_rows : 0, 1);
    const auto start = Clock::now();
    const NeuralSeeds& seeds =
        seeds_.emplace(trained_ ? train_seeds(samples, degree_) : pretrained_seeds(degree_));
    training_time_ = seconds_since(start);
    return seeds;
  }

  template <class Method, bool Single, class Seeds>
  void time(const Seeds& seeds, Score& score) const {
    std::vector<std::complex<double>> roots(timed_rows * degree_);
    const auto start = Clock::now();
    if constexpr (Single) {
      for (std::size_t row = 0; row < timed_rows; ++row)
        score.reports[row] = solve<Method>(polynomials_[row], seeds);
    } else {
      solve_batch_into<Method>({.roots = roots, .reports = score.reports}, rows_, degree_, seeds);
    }
    score.time = std::min(score.time, seconds_since(start));
  }

  Family<T> family_;
  std::size_t degree_;
  bool trained_;
  std::vector<T> rows_;
  std::vector<Polynomial<T>> polynomials_;
  std::optional<NeuralSeeds> seeds_;
  double training_time_ = 0;
};

template <class T>
void add(bool trained, const std::string& name, Family<T> family,
         std::initializer_list<std::size_t> degrees) {
  for (const std::size_t degree : degrees) {
    const auto contest = std::make_shared<Contest<T>>(family, degree, trained);
    const std::string group =
        (trained ? "trained/" : "pretrained/") + name + '/' + std::to_string(degree) + '/';
    const auto add_call = [&](const char* call, auto run) {
      const std::string title = group + call;
      benchmark::RegisterBenchmark(title.c_str(),
                                   [=](benchmark::State& state) { std::invoke(run, contest, state); })
          ->Iterations(rounds)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    };
    add_call("dk_batch", &Contest<T>::template run<DurandKerner, false>);
    add_call("aberth_batch", &Contest<T>::template run<Aberth, false>);
    add_call("dk_single", &Contest<T>::template run<DurandKerner, true>);
  }
}

}  // namespace

int main(int argc, char** argv) {
  add(true, "uniform", families::uniform, {10});
  add(true, "speech", families::speech, {10, 16});
  add(true, "one_lens", families::one_lens, {5});
  add(true, "any_lens", families::any_lens, {5});
  add(true, "torus", families::torus, {4});
  add(false, "uniform", families::uniform, {5, 7, 10, 15, 18, 25});
  add(false, "normal", families::normal, {5, 7, 10, 15, 18, 25});
  add(false, "binomial", families::binomial, {5, 10, 25});
  add(false, "scattered", families::scattered, {5, 10, 25});
  add(false, "graded", families::graded, {5, 10, 25});
  add(false, "disc_roots", families::disc_roots, {5, 10, 25});
  add(false, "speech", families::speech, {10, 16});
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
