#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/training.hpp>
#include <rootnet/neural/detail/matching_loss.hpp>
#include <rootnet/neural/detail/seed_samples.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/optimize/adam.hpp>
#include <rootnet/roots/batch.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet {

struct SeedOptions {
  std::vector<std::size_t> hidden_units{};  ///< Per ReLU layer. If empty, they are chosen by the degree.
  double held_out_share = 0.1;              ///< Of the usable rows. These only serve the report.
  std::uint64_t seed = 1;                   ///< For that split and the first weights.
  ProgressCallback progress{};              ///< Counts the optimizer's iterations.
};

/// What `train_seeds` uses unless it is given another optimizer. Beyond degree 25 the network is wider and
/// a step is dearer, so the steps get smaller and fewer.
inline Adam seed_optimizer_for(std::size_t degree) {
  const double share = 25 / static_cast<double>(std::max<std::size_t>(degree, 25));
  return {.max_iterations = static_cast<std::size_t>(30'000 * std::pow(share, 1.5)),
          .learning_rate = 6e-3 * share};
}

namespace detail {

/// Two layers with about a unit per output. Wider ones cost more time than the sweeps that they save.
inline std::vector<std::size_t> default_hidden_units(std::size_t degree) {
  const std::size_t units =
      std::clamp<std::size_t>((2 * degree + sums_at_once - 1) / sums_at_once * sums_at_once, 16, 128);
  return {units, units};
}

/// A network whose seeds start out near the unit circle, evenly spread.
inline Network untrained_seed_network(std::size_t degree, bool complex_family, const SeedOptions& options) {
  const auto n = static_cast<Eigen::Index>(degree);
  std::vector<Layer> layers;
  for (const std::size_t units :
       options.hidden_units.empty() ? default_hidden_units(degree) : options.hidden_units) {
    check_seed_units(static_cast<double>(units));
    layers.push_back({static_cast<Eigen::Index>(units), Activation::relu});
  }
  layers.push_back({2 * n, Activation::linear});
  Network network(static_cast<Eigen::Index>(feature_count(degree, complex_family)), layers, options.seed);
  const std::size_t last = layers.size() - 1;
  network.weights(last) *= 0.01;
  for (Eigen::Index i = 0; i < n; ++i) {
    // The quarter step keeps the seeds from starting in conjugate pairs.
    network.biases(last)[n + i] =
        2 * std::numbers::pi * (static_cast<double>(i) + 0.25) / static_cast<double>(n);
  }
  return network;
}

template <class T>
void compare_with_polygon(const NeuralSeeds& seeds, const std::vector<T>& rows, SeedReport& report) {
  const auto polygon = solve_batch<DurandKerner>(rows, seeds.degree());
  const auto neural = solve_batch<DurandKerner>(rows, seeds.degree(), seeds);
  for (std::size_t row = 0; row < neural.size(); ++row) {
    report.polygon_sweeps += polygon[row].sweeps;
    report.neural_sweeps += neural[row].sweeps;
    report.declined_share += neural[row].seeds_declined ? 1 : 0;
  }
  for (double* sum : {&report.polygon_sweeps, &report.neural_sweeps, &report.declined_share}) {
    *sum /= std::max(1.0, static_cast<double>(neural.size()));
  }
}

}  // namespace detail

/// Learns seeds for the family of `rows`: real or complex polynomials back to back, each as degree + 1
/// ascending coefficients. The result's `report()` tells whether they pay. After a cancellation it holds
/// the network so far.
template <class Rows, OptimizerFor<detail::MatchingLoss<>> Optimizer>
NeuralSeeds train_seeds(const Rows& rows, std::size_t degree, const SeedOptions& options,
                        const Optimizer& optimizer) {
  using T = detail::ElementOf<Rows>;
  const std::span<const T> all = detail::back_to_back(rows, degree);
  detail::check_seed_degree(degree);
  detail::check_fraction("held_out_share", options.held_out_share);
  SeedModel model{degree, detail::is_complex<T>,
                  detail::untrained_seed_network(degree, detail::is_complex<T>, options)};

  const detail::SeedSamples samples = detail::label_rows(all, degree);
  const std::size_t usable = samples.usable_rows.size();
  detail::check_option(usable > 0, "the number of usable rows", 0,
                       "positive; a row is skipped if it is not finite, or if its first or last coefficient "
                       "is below 2^-50 of the largest, which scaling the variable may cure");
  Random random(options.seed);
  const SampleSplit split =
      detail::split_samples(usable, {.test_share = options.held_out_share, .validation_share = 0}, random);
  model.report = {.training_rows = split.training.size(),
                  .held_out_rows = split.test.size(),
                  .skipped_rows = all.size() / (degree + 1) - usable};

  const Eigen::MatrixXd features = detail::gather(samples.features, split.training);
  model.ranges = detail::feature_ranges(features);
  const detail::Whitening<> whiten(features);
  const detail::MatchingLoss<> loss(model.network, whiten(features),
                                    detail::gather(samples.log_roots, split.training).cast<float>());
  const Summary summary = optimizer.minimize(loss, model.network.parameters(), options.progress);
  if (summary.stop == Stop::not_finite) {
    throw std::runtime_error("rootnet: training diverged at iteration " + std::to_string(summary.iterations) +
                             "; give the optimizer smaller steps");
  }
  model.report.cancelled = summary.stop == Stop::cancelled;
  whiten.fold_into(model.network);

  std::vector<T> held_out;
  for (const std::size_t sample : split.test) {
    const auto row = all.subspan(samples.usable_rows[sample] * (degree + 1), degree + 1);
    held_out.insert(held_out.end(), row.begin(), row.end());
  }
  detail::compare_with_polygon(NeuralSeeds(model), held_out, model.report);
  return NeuralSeeds(std::move(model));
}

template <class Rows>
NeuralSeeds train_seeds(const Rows& rows, std::size_t degree, const SeedOptions& options = {}) {
  return train_seeds(rows, degree, options, seed_optimizer_for(degree));
}

}  // namespace rootnet
