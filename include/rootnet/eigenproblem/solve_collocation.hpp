#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/collocation/error_estimate.hpp>
#include <rootnet/eigenproblem/detail/collocation/objective.hpp>
#include <rootnet/eigenproblem/detail/collocation/initial_guess.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/optimize/levenberg_marquardt.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace rootnet {

/// A trained trial function. It is defined for every x, though only trained inside the interval.
template <class T>
class CollocationFunction {
 public:
  CollocationFunction(const detail::TrialFunction<T>& trial, Network network)
      : trial_(trial), network_(std::move(network)) {}

  T operator()(T x) const { return at(x).value(0, 0) * trial_.amplitude; }
  [[nodiscard]] T derivative(T x) const { return at(x).slope(0, 0) * trial_.amplitude / trial_.half; }

  /// The N of A + B N, whose input is x mapped to [-1, 1].
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  [[nodiscard]] detail::Jets<T> at(T x) const {
    return trial_.evaluate(Eigen::Vector3<T>((x - trial_.centre) / trial_.half, -1, 1),
                           network_.parameters());
  }

  detail::TrialFunction<T> trial_;
  Network network_;
};

/// What `solve_collocation` found. A run that ends early holds its best network so far.
template <class T = double>
struct CollocationSolution {
  CollocationFunction<T> eigenfunction;
  Status status = Status::resolution_limit;  ///< Or `converged`, or `cancelled`.
  T eigenvalue = std::numeric_limits<T>::quiet_NaN();
  /// Cautious estimates of the eigenvalue's error and of the largest error of y. They are infinite if y
  /// is far from the mode asked for.
  T error = std::numeric_limits<T>::infinity();
  T function_error = std::numeric_limits<T>::infinity();
  T training_cost = std::numeric_limits<T>::quiet_NaN();  ///< On the training points; no measure of error.
  std::size_t epochs = 0;
};

namespace detail {

template <class T>
class CollocationSolver {
 public:
  using Vector = Eigen::VectorX<T>;
  using Trainer = std::function<Summary(const CollocationObjective<T>&, Vector&, const ProgressCallback&)>;

  CollocationSolver(const OdeEigenproblem& problem, const CollocationOptions& options, Trainer trainer)
      : options_(options),
        equation_{problem, options.mode},
        trainer_(std::move(trainer)),
        best_{{equation_.trial, collocation_network(1)}} {}

  CollocationSolution<T> run() {
    try {
      if (options_.network) {
        train_published(*options_.network);
      } else {
        grow();
      }
    } catch (const EigenproblemCancelled&) {
      best_.status = Status::cancelled;
    }
    best_.epochs = epochs_;
    return std::move(best_);
  }

 private:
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
        std::isfinite(equation_.g(-1, {1, 1, grid.lambda}) + equation_.g(1, {1, 1, grid.lambda}));
    const PointSet<T> points = PointSet<T>::even(count, regular ? 1 : 1 - 1 / T(count));
    judge(train(std::move(network), grid.lambda, {equation_, points, 2 * units + 14}, true));
  }

  void grow() {
    constexpr std::array<Eigen::Index, 8> sizes{24, 36, 48, 64, 96, 128, 192, 256};
    constexpr T trustworthy = T(1e-8);  // the cost below which a network is a better start than a grid
    constexpr int most_failed_starts = 3;
    int failed_starts = 0;
    GridFunction<T> grid;
    T previous_cost = std::numeric_limits<T>::infinity();
    for (const Eigen::Index units : sizes) {
      if (units < 16 + 5 * static_cast<Eigen::Index>(options_.mode)) continue;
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
  Trainer trainer_;
  CollocationSolution<T> best_;
  std::size_t epochs_ = 0;
  bool cancelled_ = false;
};

}  // namespace detail

/// Trains a collocation network on one mode of `problem`. Throws `std::invalid_argument` for a problem or
/// a request that makes no sense; an exception from f reaches the caller.
template <class T = double, OptimizerFor<detail::CollocationObjective<T>> Optimizer = LevenbergMarquardt>
CollocationSolution<T> solve_collocation(const OdeEigenproblem& problem,
                                         const CollocationOptions& options = {}, Optimizer optimizer = {}) {
  detail::check_problem(problem);
  detail::check_request(options);
  // A penalty on the weights must not pull lambda towards zero.
  if constexpr (requires { optimizer.unpenalized; }) optimizer.unpenalized = 1;
  const auto trainer = [&](const auto& fit, Eigen::VectorXd& x, const ProgressCallback& callback) -> Summary {
    return optimizer.minimize(fit, x, callback);
  };
  return detail::CollocationSolver<T>(problem, options, trainer).run();
}

}  // namespace rootnet
