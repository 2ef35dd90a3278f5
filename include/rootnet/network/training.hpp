#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/core/progress.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/network/detail/default_trainer.hpp>
#include <rootnet/network/detail/early_stopping.hpp>
#include <rootnet/network/detail/runs.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/regression.hpp>
#include <rootnet/network/scaling.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace rootnet {

/// A network with the scaling of its training samples, so that it works in the user's units.
struct ScaledNetwork {
  Network network;
  MinMaxScaling input_scaling;
  MinMaxScaling target_scaling;

  /// The outputs for inputs that hold one sample per column.
  template <class Inputs>
  [[nodiscard]] Eigen::MatrixXd operator()(const Eigen::MatrixBase<Inputs>& inputs) const {
    return target_scaling.unscale(network(input_scaling.scale(inputs.template cast<double>())));
  }
};

struct TrainingOptions {
  double test_share = 0.15;        ///< Of the samples. These only measure the result.
  double validation_share = 0.15;  ///< These stop a run early and choose among the runs. 0 turns that off.
  /// A run ends once this share of the optimizer's iteration limit has helped only the training samples.
  double patience = 0.1;
  std::size_t runs = 1;         ///< The first starts from the network as given, the rest from random weights.
  std::uint64_t seed = 1;       ///< For the split and those weights.
  std::size_t threads = 1;      ///< For the runs; 0 is one per core. The result does not depend on it.
  ProgressCallback progress{};  ///< Counts the iterations of all runs. Their threads call it one at a time.
};

/// The columns that served each purpose.
struct SampleSplit {
  std::vector<std::size_t> training{};
  std::vector<std::size_t> validation{};
  std::vector<std::size_t> test{};
};

/// Errors are mean squares in scaled units, and NaN where there were no such samples.
struct TrainingResult {
  ScaledNetwork model;
  SampleSplit samples{};
  Summary summary{};  ///< Of the best run. Its cost is the model's error on the training samples.
  double validation_error = std::numeric_limits<double>::quiet_NaN();
  double test_error = std::numeric_limits<double>::quiet_NaN();
};

namespace detail {

inline std::size_t held_out(double share, std::size_t count) {
  constexpr double min_held_out = 5;  // fewer measure nothing, and training cannot spare them
  const double wanted = std::round(std::min(share, 1.0) * static_cast<double>(count));
  return wanted >= min_held_out ? static_cast<std::size_t>(wanted) : 0;
}

inline SampleSplit split_samples(std::size_t count, const TrainingOptions& options, Random& random) {
  check_fraction("test_share", options.test_share);
  check_fraction("validation_share", options.validation_share);
  check_fraction("test_share + validation_share", options.test_share + options.validation_share);
  std::vector<std::size_t> rest(count);
  std::iota(rest.begin(), rest.end(), std::size_t{0});
  const auto draw = [&](double share) {
    std::vector<std::size_t> drawn(std::min(held_out(share, count), rest.size() - 1));
    for (std::size_t& sample : drawn) {
      sample = std::exchange(rest[random.below(rest.size())], rest.back());
      rest.pop_back();
    }
    return drawn;
  };
  SampleSplit split;
  split.test = draw(options.test_share);
  split.validation = draw(options.validation_share);
  split.training = std::move(rest);
  return split;
}

/// Onto [-1, 1], or onto [0, 1] for an output layer that is never negative.
inline MinMaxScaling target_scaling_for(const Network& network, const Eigen::MatrixXd& targets) {
  MinMaxScaling scaling = MinMaxScaling::of(targets);
  const Activation output = network.layers().back().activation;
  if (output != Activation::logistic && output != Activation::relu) return scaling;
  return {scaling.centers - scaling.half_ranges, 2 * scaling.half_ranges};
}

/// Random output weights are mostly noise, which a swarm needs thousands of iterations to remove. So a
/// network that is worse than always predicting the mean is made to predict nearly that.
template <class Errors>
void start_no_worse_than_mean(Network& network, const Errors& errors) {
  constexpr double kept_share = 0.01;  // with zeros, the hidden layers would have no gradient
  const std::size_t output = network.layers().size() - 1;
  Network quiet = network;
  quiet.weights(output) *= kept_share;
  quiet.biases(output) = errors.mean_target();
  if (errors.value(quiet.parameters()) < errors.value(network.parameters())) network = std::move(quiet);
}

template <class Optimizer>
std::size_t iterations_per_epoch(const Optimizer& optimizer, std::size_t samples) {
  if constexpr (requires { std::size_t{optimizer.batch_size}; }) {
    return std::max<std::size_t>(1, samples / std::max<std::size_t>(1, optimizer.batch_size));
  } else {
    return 1;
  }
}

template <class Optimizer, class Errors>
Summary train_once(const Optimizer& optimizer, const Errors& training,
                   const std::optional<Errors>& validation, double patience, Eigen::VectorXd& parameters,
                   const ProgressCallback& report) {
  if (!validation) return optimizer.minimize(training, parameters, report);

  constexpr std::size_t min_overfitting_epochs = 10;  // fewer are often chance
  const std::size_t epoch = iterations_per_epoch(optimizer, training.sample_count());
  EarlyStopping<Errors> watch(training, *validation);
  watch.observe(parameters);
  bool cancelled = false;
  Summary summary = optimizer.minimize(training, parameters, [&](const Progress& progress) {
    if (progress.done % epoch == 0) watch.observe(parameters);
    cancelled = !report(progress);
    const bool overfitting = watch.overfitting_epochs() >= min_overfitting_epochs &&
                             static_cast<double>(watch.overfitting_epochs() * epoch) >=
                                 patience * static_cast<double>(progress.total);
    return !cancelled && !overfitting;
  });
  if (summary.stop == Stop::cancelled && !cancelled) summary.stop = Stop::overfitting;
  watch.observe(parameters);
  parameters = watch.best();
  const double last_cost = std::exchange(summary.cost, training.value(parameters));
  // The point that converged is given up for an earlier one.
  if (summary.converged() && summary.cost > 1.01 * last_cost) summary.stop = Stop::overfitting;
  if (!summary.converged()) summary.criterion = Criterion::none;
  return summary;
}

}  // namespace detail

/// Fits a network to samples, one per column: splits them, scales both sides by the range of the training
/// share, and keeps the best of the runs. After a cancellation it returns the best model so far.
template <class Optimizer, class Errors = Regression<>>
  requires OptimizerFor<Optimizer, Errors>
TrainingResult train(const Network& network, const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                     const Eigen::Ref<const Eigen::MatrixXd>& targets, const Optimizer& optimizer,
                     const TrainingOptions& options = {}) {
  detail::check_samples(network, inputs, targets);
  detail::check_positive("runs", static_cast<double>(options.runs));
  detail::check_positive("patience", options.patience);
  Random random(options.seed);
  const SampleSplit split = detail::split_samples(static_cast<std::size_t>(inputs.cols()), options, random);
  TrainingResult result{{network, MinMaxScaling::of(detail::gather(inputs, split.training)),
                         detail::target_scaling_for(network, detail::gather(targets, split.training))},
                        split};
  const auto errors_on = [&](std::span<const std::size_t> samples) {
    return Errors(network, result.model.input_scaling.scale(detail::gather(inputs, samples)),
                  result.model.target_scaling.scale(detail::gather(targets, samples)));
  };
  const Errors training = errors_on(split.training);
  const auto validation =
      split.validation.empty() ? std::nullopt : std::optional(errors_on(split.validation));

  const std::uint64_t weights_seed = random();
  detail::Runs runs(options.runs, options.progress);
  detail::parallel_for(options.runs, options.threads, [&](std::size_t run, std::size_t) {
    if (runs.cancelled()) return;
    Network trained = network;
    if (run > 0) trained.randomize(weights_seed + run);
    detail::start_no_worse_than_mean(trained, training);
    Optimizer own = optimizer;  // NOLINT(performance-unnecessary-copy-initialization): its seed may change
    if constexpr (requires { own.seed += run; }) own.seed += run;
    Progress last;
    const Summary summary =
        detail::train_once(own, training, validation, options.patience, trained.parameters(),
                           [&](const Progress& progress) { return runs.report(last, progress); });
    const double error = (validation ? *validation : training).value(trained.parameters());
    runs.finish(last, {run, error, summary, std::move(trained.parameters())});
  });
  result.model.network.parameters() = runs.best().parameters;
  result.summary = runs.best().summary;
  if (runs.cancelled()) result.summary = {Stop::cancelled, result.summary.iterations, result.summary.cost};
  if (validation) result.validation_error = runs.best().error;
  if (!split.test.empty()) result.test_error = errors_on(split.test).value(result.model.network.parameters());
  return result;
}

/// The same by up to 1,000 epochs of Levenberg-Marquardt. A table that is too small to spare the validation
/// samples asked for is kept from overfitting by Bayesian regularisation instead.
template <class Optimizer = detail::DefaultTrainer>
TrainingResult train(const Network& network, const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                     const Eigen::Ref<const Eigen::MatrixXd>& targets, const TrainingOptions& options = {}) {
  const bool unwatched =
      options.validation_share > 0 &&
      detail::held_out(options.validation_share, static_cast<std::size_t>(inputs.cols())) == 0;
  return train(network, inputs, targets,
               Optimizer{.regularized = unwatched && detail::can_show_noise(inputs)}, options);
}

}  // namespace rootnet
