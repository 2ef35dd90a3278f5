// solve_modes against shooting with Boost.Odeint and TOMS 748, both to a relative 1e-11.

#include <rootnet/eigenproblem/solve_modes.hpp>

#include <benchmark/benchmark.h>
#include <boost/math/tools/toms748_solve.hpp>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

namespace {

using Problem = rootnet::SturmLiouville<double>;
using std::numbers::pi;

constexpr double accuracy = 1e-11;

/// Shooting for Dirichlet ends, on the scaled Pruefer angle, from both ends to the bottom of the well.
/// The angle counts zeros, so each mode is a root of its own function.
class Shooting {
 public:
  Shooting(const Problem& problem, double jump, double step_tolerance)
      : problem_(problem), jump_(jump), step_tolerance_(step_tolerance) {
    const auto [a, b] = problem.interval;
    match_ = (a + b) / 2;
    for (int i = 1; i < 64; ++i) {
      if (const double x = a + (b - a) * i / 64; potential(x) < potential(match_)) match_ = x;
    }
  }

  [[nodiscard]] std::vector<double> eigenvalues(std::size_t count) const {
    const auto close = [](double a, double b) {
      return std::abs(b - a) <= accuracy / 2 * std::max(1.0, std::abs(a));
    };
    std::vector<double> found;
    double low = potential(match_) - 1;
    double stride = 1;
    for (std::size_t k = 1; k <= count; ++k) {
      const auto miss = [&](double lambda) {
        return angle(0, lambda) - angle(1, lambda) - static_cast<double>(k) * pi;
      };
      double at_low = miss(low);
      double high = low + stride;
      double at_high = miss(high);
      while (at_high < 0) {
        low = high;
        at_low = at_high;
        high += stride *= 2;
        at_high = miss(high);
      }
      std::uintmax_t evaluations = 200;
      const auto [below, above] =
          boost::math::tools::toms748_solve(miss, low, high, at_low, at_high, close, evaluations);
      if (!found.empty()) stride = std::max(1.0, 1.5 * (above - found.back()));
      found.push_back((below + above) / 2);
      low = below;
    }
    return found;
  }

 private:
  [[nodiscard]] double potential(double x) const { return problem_.q(x) / problem_.w(x); }

  [[nodiscard]] double angle(std::size_t side, double lambda) const {
    namespace odeint = boost::numeric::odeint;
    using State = std::array<double, 1>;
    const double scale =
        std::sqrt(problem_.p(match_) * problem_.w(match_) * std::max(1.0, lambda - potential(match_)));
    const auto turn = [&](const State& theta, State& rate, double x) {
      const double sine_squared = std::pow(std::sin(theta[0]), 2);
      rate[0] = scale / problem_.p(x) * (1 - sine_squared) +
                (lambda * problem_.w(x) - problem_.q(x)) / scale * sine_squared;
    };
    State theta{};
    // The stepper's error control is blind to a jump, so shooting is told of one, and restarts beyond it.
    const auto advance = [&](double from, double to) {
      odeint::integrate_adaptive(
          odeint::make_controlled<odeint::runge_kutta_fehlberg78<State>>(step_tolerance_, 0.0), turn, theta,
          from, to, (to - from) / 16);
    };
    double from = problem_.interval[side];
    if (const double gap = std::copysign(1e-15, match_ - from); (jump_ - from) * (match_ - jump_) > 0) {
      advance(from, jump_ - gap);
      from = jump_ + gap;
    }
    advance(from, match_);
    return theta[0];
  }

  const Problem& problem_;
  double jump_;
  double step_tolerance_;
  double match_ = 0;
};

double largest_error(const std::vector<double>& values, const std::vector<double>& reference) {
  double largest = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    largest = std::max(largest, std::abs(values[k] - reference[k]) / std::max(1.0, std::abs(reference[k])));
  }
  return largest;
}

template <class Work>
double seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  benchmark::DoNotOptimize(result);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The time shown is that of solve_modes, which also gives eigenfunctions and error estimates. Shooting
/// gets the loosest step tolerance that meets the accuracy, which a user would not know in advance.
void modes(benchmark::State& state, const Problem& problem, double jump = NAN) {
  const auto count = static_cast<std::size_t>(state.range(0));
  const auto solve = [&] { return rootnet::solve_modes(problem, count, {.tolerance = accuracy}); };
  const auto reference = rootnet::solve_modes(problem, count, {.tolerance = 1e-12});
  if (reference.status != rootnet::Status::converged) return state.SkipWithError("no reference");
  double step_tolerance = 1e-8;
  const auto shoot = [&] { return Shooting(problem, jump, step_tolerance).eigenvalues(count); };
  double shooting_error = largest_error(shoot(), reference.eigenvalues);
  while (shooting_error > accuracy && step_tolerance > 2e-15) {
    step_tolerance /= 10;
    shooting_error = largest_error(shoot(), reference.eigenvalues);
  }
  const double shooting = std::min(seconds(shoot), seconds(shoot));

  double total = 0;
  for ([[maybe_unused]] auto iteration : state) total += seconds(solve);
  state.counters["speedup"] = shooting * static_cast<double>(state.iterations()) / total;
  state.counters["shooting_error"] = shooting_error;
}

void mode_counts(benchmark::internal::Benchmark* run) {
  run->Arg(10)->Arg(50)->Iterations(50)->Unit(benchmark::kMillisecond);
}

double coffey_evans(double x) { return -60 * std::cos(2 * x) + 900 * std::pow(std::sin(2 * x), 2); }

double woods_saxon(double x) {
  const double t = std::exp((x - 7) / 0.6);
  return -50 * (1 - 5 * t / (3 * (1 + t))) / (1 + t);
}

const Problem string{};
const Problem mathieu{.q = [](double x) { return 2 * std::cos(2 * x); }, .interval = {0, pi}};
const Problem oscillator{.q = [](double x) { return x * x; }, .interval = {-10, 10}};
const Problem nucleus{.q = woods_saxon, .interval = {0, 15}};
const Problem triplets{.q = coffey_evans, .interval = {-pi / 2, pi / 2}};
const Problem euler{.p = [](double x) { return x * x; }, .interval = {1, std::numbers::e}};
const Problem layered{.p = [](double x) { return x < 0.3 ? 1 : 4; },
                      .w = [](double x) { return x < 0.3 ? 1 : 9; }};

BENCHMARK_CAPTURE(modes, string, string)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, mathieu, mathieu)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, oscillator, oscillator)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, woods_saxon, nucleus)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, coffey_evans, triplets)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, euler, euler)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, layered, layered, 0.3)->Apply(mode_counts);

}  // namespace
