// solve_modes against shooting with Boost.Odeint and TOMS 748, both to a relative 1e-11, and infinite
// intervals against a good truncation by hand.

#include "problems.hpp"

#include <benchmark/benchmark.h>
#include <boost/math/tools/toms748_solve.hpp>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace {

using namespace problems;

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
  const double shooting = least_seconds(shoot, 2);

  double total = 0;
  for ([[maybe_unused]] auto iteration : state) total += least_seconds(solve, 1);
  state.counters["speedup"] = shooting * static_cast<double>(state.iterations()) / total;
  state.counters["shooting_error"] = shooting_error;
}

void mode_counts(benchmark::internal::Benchmark* run) {
  run->Arg(10)->Arg(50)->Iterations(50)->Unit(benchmark::kMillisecond);
}

/// `problem` has the truncation: about the shortest interval that gives these modes to the accuracy.
void unbounded(benchmark::State& state, const Problem& problem, const std::array<double, 2>& interval,
               int count) {
  Problem whole = problem;
  whole.interval = interval;
  const auto by_hand = [&] { return rootnet::solve_modes(problem, count, {.tolerance = accuracy}); };
  const auto solve = [&] { return rootnet::solve_modes(whole, count, {.tolerance = accuracy}); };
  if (largest_error(solve().eigenvalues, by_hand().eigenvalues) > accuracy)
    return state.SkipWithError("they differ");
  double least = infinity;
  for ([[maybe_unused]] auto iteration : state) least = std::min(least, least_seconds(solve, 1));
  state.counters["cost"] = least / least_seconds(by_hand, 50);
}

void fifty_runs(benchmark::internal::Benchmark* run) { run->Iterations(50)->Unit(benchmark::kMillisecond); }

constexpr std::array line{-infinity, infinity};
constexpr std::array half_line{0.0, infinity};
const Problem hydrogen{.q = [](double x) { return -2 / x; }, .interval = {0, 400}};
const Problem morse{.q = [](double x) { return 100 * std::pow(1 - std::exp(-x), 2); }, .interval = {-2, 12}};
const Problem sech_well{.q = [](double x) { return -21.84 / std::pow(std::cosh(x), 2); },
                        .interval = {-80, 80}};
const Problem square_well{.q = [](double x) { return std::abs(x) < 1 ? -10 : 0; }, .interval = {-9, 9}};
const Problem airy{.q = [](double x) { return x; }, .interval = {0, 22}};
double gaussian(double x) { return std::exp(-x * x); }
const Problem hermite{.p = gaussian, .w = gaussian, .interval = {-8, 8}};

BENCHMARK_CAPTURE(modes, string, string)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, mathieu, mathieu)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, oscillator, oscillator)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, woods_saxon, nucleus)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, coffey_evans, triplets)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, euler, euler)->Apply(mode_counts);
BENCHMARK_CAPTURE(modes, layered, layered, 0.3)->Apply(mode_counts);

BENCHMARK_CAPTURE(unbounded, oscillator, oscillator, line, 10)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, hydrogen, hydrogen, half_line, 10)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, morse, morse, line, 8)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, sech_well, sech_well, line, 5)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, square_well, square_well, line, 2)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, woods_saxon, nucleus, half_line, 10)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, airy, airy, half_line, 10)->Apply(fifty_runs);
BENCHMARK_CAPTURE(unbounded, hermite, hermite, line, 10)->Apply(fifty_runs);

}  // namespace
