// Times the real-root solvers beside the specialists, and prints a Markdown table.
//
//     bench_real_roots [WORD]       only the jobs whose names hold WORD
//     bench_real_roots --smoke      every job, on a few rows
//     bench_real_roots --series     the roots of the Chebyshev series on each line of the input

#include "jobs.hpp"

#include <rootnet/roots.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace real_bench {
namespace {

volatile double sink;

/// The best of several runs, in nanoseconds.
template <class Run>
double best_time(const Run& run) {
  using Clock = std::chrono::steady_clock;
  double best = infinity;
  const auto begin = Clock::now();
  for (int round = 0; round < 2 || (round < 9 && Clock::now() - begin < std::chrono::milliseconds(20));
       ++round) {
    const auto start = Clock::now();
    run();
    best = std::min(best, std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  return best;
}

template <class Real>
void compare(const std::string& name, const Job<Real>& job, const std::vector<Peer<Real>>& peers) {
  const auto per_row = [&](const auto& run) { return best_time(run) / static_cast<double>(job.size()); };
  std::vector<rootnet::Polynomial<Real>> polynomials;
  polynomials.reserve(job.size());
  for (std::size_t i = 0; i < job.size(); ++i)
    polynomials.push_back(rootnet::Polynomial<Real>::from_ascending(job.row(i)));
  std::vector<Real> roots(job.size() * job.degree);
  std::vector<int> counts(job.size());

  const double single = per_row([&] {
    for (const auto& p : polynomials)
      sink = static_cast<double>(rootnet::real_roots(p, job.low, job.high).size());
  });
  const double first = per_row([&] {
    for (const auto& p : polynomials) sink = rootnet::first_root(p, job.low, job.high).has_value();
  });
  const double into = per_row(
      [&] { rootnet::real_roots_batch_into({roots, counts}, job.rows, job.degree, job.low, job.high); });
  rootnet::RealBatch<Real> exact;
  const double batch =
      per_row([&] { exact = rootnet::real_roots_batch(job.rows, job.degree, job.low, job.high); });
  std::printf("| %s | %zu | %.0f | %.0f | %.1f | %.0f |", name.c_str(), job.degree, single, first, into,
              batch);

  for (const Peer<Real>& peer : peers) {
    const double time = per_row([&] { peer.solve(job, roots.data(), counts.data()); });
    double miscounted = 0;
    for (std::size_t i = 0; i < job.size(); ++i)
      miscounted += static_cast<std::size_t>(counts[i]) != exact[i].roots.size();
    std::printf(" %s %.0f (%.1fx, %.1fx; %.2g%% miscounted)", peer.name.c_str(), time, time / single,
                time / into, 100 * miscounted / static_cast<double>(job.size()));
  }
  std::puts(" |");
}

void time_polynomials(const std::string& word, std::size_t rows) {
  std::puts(
      "| Job | Degree | `real_roots` | `first_root` | `batch_into` | `batch` | Peers, in ns (times a single "
      "call, times a batch) |");
  std::puts("|---|---|---|---|---|---|---|");
  const auto run = [&]<class Real>(Real, const std::string& name, double low, double high, const auto& make) {
    if (name.find(word) == std::string::npos) return;
    const auto job = make_job<Real>(rows, low, high, make);
    compare(name, job, peers_for<Real>(job.degree));
  };
  const auto normal = [](std::size_t n) { return [n](Families& f) { return f.normal(n); }; };
  for (const std::size_t n : {2U, 3U, 4U, 5U, 6U, 8U, 10U, 15U, 20U})
    run(0.0, "normal on [0, 1]", 0, 1, normal(n));
  for (const std::size_t n : {2U, 3U, 4U, 5U, 6U, 8U, 10U, 15U, 20U})
    run(0.0, "normal, whole line", -infinity, infinity, normal(n));
  for (const std::size_t n : {3U, 5U, 10U}) run(0.0F, "normal in float on [0, 1]", 0, 1, normal(n));
  for (const std::size_t n : {5U, 6U, 10U, 20U})
    run(0.0, "all roots real", -infinity, infinity, [n](Families& f) { return f.real_rooted(n); });
  for (const int distance : {3, 30, 1000}) {
    const auto ray = [distance](Families& f) { return f.torus(distance); };
    const std::string name = "torus from " + std::to_string(distance);
    if (distance < 100) run(0.0F, name + " in float", 0, 2.0 * distance, ray);
    run(0.0, name, 0, 2.0 * distance, ray);
  }
  run(0.0, "Bezier, closest point", 0, 1, [](Families& f) { return f.bezier(); });
  run(0.0, "five-point pose", -infinity, infinity, [](Families& f) { return f.pose(); });
  run(0.0, "least jerk", 0, 1, [](Families& f) { return f.least_jerk(false); });
  run(0.0, "least jerk, to rest", 0, 1, [](Families& f) { return f.least_jerk(true); });
  if (std::string("loan").find(word) != std::string::npos)
    compare("loan", make_job<double>(rows / 40 + 1, 0, 1, [](Families& f) { return f.loan(); }),
            {{"Newton", newton}});
}

/// Prints the nanoseconds and the number of roots for each line.
void time_series() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    const rootnet::ChebyshevSeries<double> series(
        std::vector<double>(std::istream_iterator<double>(words), {}));
    std::size_t count = 0;
    const double time = best_time([&] { count = rootnet::real_roots(series).size(); });
    std::printf("%.0f %zu\n", time, count);
  }
}

}  // namespace
}  // namespace real_bench

int main(int argc, char** argv) try {
  const std::string word = argc > 1 ? argv[1] : "";
  if (word == "--series") {
    real_bench::time_series();
  } else if (word == "--smoke") {
    real_bench::time_polynomials("", 20);
  } else {
    real_bench::time_polynomials(word, 20'000);  // too many for the processor to learn their branches
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
