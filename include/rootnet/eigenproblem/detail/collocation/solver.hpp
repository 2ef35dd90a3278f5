#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/collocation_solution.hpp>
#include <rootnet/eigenproblem/detail/collocation/checks.hpp>
#include <rootnet/eigenproblem/detail/collocation/envelope.hpp>
#include <rootnet/eigenproblem/detail/collocation/error_estimate.hpp>
#include <rootnet/eigenproblem/detail/collocation/initial_guess.hpp>
#include <rootnet/eigenproblem/detail/collocation/objective.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace rootnet::detail {

/// An optimizer with its type erased, so that the solver is compiled once for all of them.
template <class T>
using Trainer =
    std::function<Summary(const CollocationObjective<T>&, Eigen::VectorX<T>&, const ProgressCallback&)>;

/// Trains ever larger networks, each from a rough solution, until one passes the check.
template <class T>
class CollocationSolver {
 public:
  using Vector = Eigen::VectorX<T>;

  CollocationSolver(const OdeEigenproblem& problem, const CollocationOptions& options, Trainer<T> trainer)
      : options_(options),
        equation_{problem, options.mode},
        trainer_(std::move(trainer)),
        best_{{equation_.trial, collocation_network(1)}} {}

  CollocationSolution<T> run() {
    const OdeEigenproblem& problem = equation_.problem;
    const T lambda = options_.eigenvalue_guess != 0 ? options_.eigenvalue_guess : 1;
    const Envelope<T> singular = singular_envelope(problem, lambda);
    try {
      // Not every solution follows the integrating factor, so it gets a short trial.
      const Envelope<T> integrating = with_integrating_factor(singular, problem, lambda);
      if (integrating.has_exponential() && !options_.network) {
        equation_.trial = {problem, options_.mode, integrating};
        grow(4);
      }
      equation_.trial = {problem, options_.mode, singular};
      if (options_.network) {
        train_published(*options_.network);
      } else if (best_.status != Status::converged) {
        grow(sizes.size());
      }
    } catch (const EigenproblemCancelled&) {
      best_.status = Status::cancelled;
    }
    best_.epochs = epochs_;
    return std::move(best_);
  }

 private:
  static constexpr std::array<Eigen::Index, 8> sizes{24, 36, 48, 64, 96, 128, 192, 256};

  struct Trained {
    Network network;
    T lambda, cost;
  };

  void checkpoint() const {
    if (!keep_going(options_.progress, {.done = epochs_})) throw EigenproblemCancelled{};
  }

  GridFunction<T> rough_solution(Eigen::Index units) {
    const Eigen::Index cells =
        std::max<Eigen::Index>(32 + 8 * static_cast<Eigen::Index>(options_.mode), units + units / 2);
    return InitialGuess<T>(equation_, cells, [this] { checkpoint(); }).find(options_.eigenvalue_guess);
  }

  void train_published(const CollocationNetwork& layout) {
    constexpr T ridge = T(1e-3);
    const auto units = static_cast<Eigen::Index>(layout.units);
    const auto count = static_cast<Eigen::Index>(layout.points);
    const GridFunction<T> grid = rough_solution(units);
    Network network = random_units<T>(units, layout.seed);
    fit_output_weights(network, equation_.trial, grid, ridge);
    // The ends are training points unless f is singular there, as with a term y' / x.
    const bool regular =
        equation_.trial.envelope.singular == std::array{false, false} &&
        std::isfinite(equation_.g(-1, {1, 1, grid.lambda}) + equation_.g(1, {1, 1, grid.lambda}));
    const PointSet<T> points = PointSet<T>::even(count, regular ? 1 : 1 - 1 / T(count));
    judge(train(std::move(network), grid.lambda, {equation_, points, 2 * units + 14}, true));
  }

  /// Tries up to this many sizes of network.
  void grow(std::size_t attempts) {
    constexpr T trustworthy = T(1e-8);  // the cost below which a network is the best start for the next
    constexpr int most_failed_starts = 3;
    int failed_starts = 0;
    GridFunction<T> grid;
    T previous_cost = std::numeric_limits<T>::infinity();
    for (const Eigen::Index units : sizes) {
      if (units < 16 + 5 * static_cast<Eigen::Index>(options_.mode)) continue;
      if (attempts-- == 0) return;
      const bool inherited = previous_cost < trustworthy;
      if (!inherited) grid = rough_solution(units);
      // There is probably no such solution, and finer grids would take seconds to confirm it.
      if (!grid.solved && ++failed_starts > most_failed_starts) return;
      Network network = even_units<T>(units);
      fit_output_weights(network, equation_.trial, grid, inherited ? T(1e-10) : T(1e-5));
      const Trained trained = train(std::move(network), grid.lambda,
                                    {equation_, PointSet<T>::chebyshev(3 * units), 2 * units + 24}, false);
      const bool right_mode = judge(trained);
      if (best_.status == Status::converged) return;
      previous_cost = right_mode ? trained.cost : std::numeric_limits<T>::infinity();

      Vector t(4 * units + 2);
      t << PointSet<T>::chebyshev(4 * units).t, -1, 1;
      const Jets<T> u = equation_.trial.evaluate(t, trained.network.parameters());
      grid = {t.head(4 * units), u.value.col(0).head(4 * units), trained.lambda, true};
    }
  }

  Trained train(Network network, T lambda, CollocationResiduals<T> equations, bool train_inner) {
    checkpoint();
    const CollocationObjective<T> fit(equation_, std::move(equations), network, lambda, train_inner);
    Vector x = fit.start();
    if (x.size() == 0 || !x.allFinite())
      return {std::move(network), lambda, std::numeric_limits<T>::quiet_NaN()};
    // The orthonormal coordinates make a network that can fit do so in a few epochs. If progress is
    // slow, more units help more than more epochs.
    constexpr std::size_t patience = 25;
    T milestone = std::numeric_limits<T>::infinity();
    std::size_t reached = epochs_;
    const Summary summary = trainer_(fit, x, [&](const Progress& progress) {
      cancelled_ = !keep_going(options_.progress, {.done = ++epochs_, .cost = progress.cost});
      if (progress.cost < milestone / 2) {
        milestone = progress.cost;
        reached = epochs_;
      }
      return !cancelled_ && (train_inner || epochs_ < reached + patience);
    });
    std::tie(network.parameters(), lambda) = fit.decode(x);
    return {std::move(network), lambda, summary.cost};
  }

  /// Keeps the network if it is the best so far. Returns whether it has the right number of zeros.
  bool judge(const Trained& trained) {
    const CollocationError<T> check(equation_, trained.network.parameters(), trained.lambda);
    const bool right_mode = check.zeros == options_.mode && check.function_error < 1;
    const bool converged =
        right_mode &&
        check.eigenvalue_error <= options_.tolerance * std::max(T{1}, std::abs(trained.lambda)) &&
        check.function_error <= function_tolerance_for(options_.tolerance);
    if (converged || std::isinf(best_.error) || (right_mode && check.eigenvalue_error < best_.error)) {
      best_ = {.eigenfunction = {equation_.trial, trained.network},
               .eigenvalue = trained.lambda,
               .training_cost = trained.cost};
      if (converged) best_.status = Status::converged;
      if (right_mode) {
        best_.error = check.eigenvalue_error;
        best_.function_error = check.function_error * check.largest_value * equation_.trial.amplitude;
      }
    }
    if (cancelled_) throw EigenproblemCancelled{};
    return right_mode;
  }

  const CollocationOptions& options_;
  ScaledEquation<T> equation_;
  Trainer<T> trainer_;
  CollocationSolution<T> best_;
  std::size_t epochs_ = 0;
  bool cancelled_ = false;
};

inline namespace ROOTNET_EIGEN_ABI {

template <class T>
CollocationSolution<T> train_network(const OdeEigenproblem& problem, const CollocationOptions& options,
                                     Trainer<T> trainer) {
  check_problem(problem);
  check_request(options);
  return CollocationSolver<T>(problem, options, std::move(trainer)).run();
}

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_TEMPLATE CollocationSolution<double> train_network(const OdeEigenproblem&, const CollocationOptions&,
                                                           Trainer<double>);
#endif

}  // namespace ROOTNET_EIGEN_ABI
}  // namespace rootnet::detail
