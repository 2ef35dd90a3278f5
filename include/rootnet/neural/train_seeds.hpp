#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/neural/matching_loss.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/seed_samples.hpp>
#include <rootnet/optimize/adam.hpp>
#include <rootnet/roots/batch.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

namespace rootnet {

struct SeedOptions {
  std::vector<std::size_t> hidden_units{};  ///< Per ReLU layer. If empty, they are chosen by the degree.
  double held_out_share = 0.1;              ///< Of the usable rows. These only serve the report.
  std::uint64_t seed = 1;                   ///< For that split and the first weights.
  ProgressCallback progress{};              ///< Counts the optimizer's iterations.
};

/// What `train_seeds` uses unless it is given another optimizer.
inline constexpr Adam seed_optimizer{.max_iterations = 10'000, .learning_rate = 5e-3};

namespace detail {

/// A network whose seeds start out near the unit circle, evenly spread.
inline Network untrained_seed_network(std::size_t degree, bool complex_family, const SeedOptions& options) {
  const auto n = static_cast<Eigen::Index>(degree);
  std::vector<Layer> layers;
  for (const std::size_t units :
       options.hidden_units.empty() ? std::vector<std::size_t>{64} : options.hidden_units) {
    check_seed_units(static_cast<double>(units));
    layers.push_back({static_cast<Eigen::Index>(units), Activation::relu});
  }
  layers.push_back({2 * n, Activation::linear});
  Network network(static_cast<Eigen::Index>(feature_count(degree, complex_family)), layers, options.seed);
  const std::size_t last = layers.size() - 1;
  network.weights(last) *= 0.01;
  for (Eigen::Index i = 0; i < n; ++i) {
    network.biases(last)[n + i] =
        2 * std::numbers::pi * (static_cast<double>(i) + 0.25) / static_cast<double>(n);
  }
  return network;
}

/// Moves a random share of the samples out, and returns their coefficients.
template <class T>
std::vector<T> hold_out(SeedSamples& samples, std::span<const T> rows, std::size_t degree,
                        const SeedOptions& options) {
  Random random(options.seed);
  const auto wanted =
      static_cast<std::size_t>(options.held_out_share * static_cast<double>(samples.rows.size()));
  std::vector<T> held;
  for (std::size_t k = 0; k < wanted; ++k) {
    const std::size_t drawn = random.below(samples.rows.size());
    const auto row = rows.subspan(samples.rows[drawn] * (degree + 1), degree + 1);
    held.insert(held.end(), row.begin(), row.end());
    samples.rows[drawn] = samples.rows.back();
    samples.rows.pop_back();
    for (Eigen::MatrixXf* part : {&samples.features, &samples.log_roots}) {
      part->col(static_cast<Eigen::Index>(drawn)) = part->col(std::ssize(samples.rows));
    }
  }
  samples.features.conservativeResize(Eigen::NoChange, std::ssize(samples.rows));
  samples.log_roots.conservativeResize(Eigen::NoChange, std::ssize(samples.rows));
  return held;
}

template <class T>
void compare_with_polygon(const NeuralSeeds& seeds, const std::vector<T>& rows, SeedReport& report) {
  const auto polygon = solve_batch<DurandKerner>(rows, seeds.degree());
  const auto neural = solve_batch<DurandKerner>(rows, seeds.degree(), seeds);
  report.held_out_rows = neural.size();
  const auto count = static_cast<double>(neural.size());
  for (std::size_t row = 0; row < neural.size(); ++row) {
    report.polygon_sweeps += polygon[row].sweeps / count;
    report.neural_sweeps += neural[row].sweeps / count;
    report.declined_share += neural[row].seeds_declined ? 1 / count : 0;
  }
}

}  // namespace detail

/// Learns seeds for the family of `rows`: real or complex polynomials back to back, each as degree + 1
/// ascending coefficients. The result's `report()` tells whether they pay. After a cancellation it holds
/// the network so far.
template <class Rows, class Optimizer = Adam>
  requires OptimizerFor<Optimizer, detail::MatchingLoss<>>
NeuralSeeds train_seeds(const Rows& rows, std::size_t degree, const SeedOptions& options = {},
                        const Optimizer& optimizer = seed_optimizer) {
  using T = detail::ElementOf<Rows>;
  const std::span<const T> all(std::data(rows), static_cast<std::size_t>(std::size(rows)));
  detail::check_seed_degree(degree);
  detail::check_fraction("held_out_share", options.held_out_share);
  SeedModel model{degree, detail::is_complex<T>,
                  detail::untrained_seed_network(degree, detail::is_complex<T>, options)};

  detail::SeedSamples samples = detail::label_rows(all, degree);
  detail::check_positive("the number of usable rows", static_cast<double>(samples.rows.size()));
  model.report.skipped_rows = all.size() / (degree + 1) - samples.rows.size();
  const std::vector<T> held_out = detail::hold_out(samples, all, degree, options);
  model.report.training_rows = samples.rows.size();
  model.ranges = detail::feature_ranges(samples.features);

  const detail::Whitening<Eigen::MatrixX<std::conditional_t<true, double, T>>> whiten(samples.features);
  const detail::MatchingLoss<std::conditional_t<true, float, T>> loss(model.network, whiten(samples.features),
                                                                      std::move(samples.log_roots));
  const Summary summary = optimizer.minimize(loss, model.network.parameters(), options.progress);
  model.report.cancelled = summary.stop == Stop::cancelled;
  whiten.fold_into(model.network);

  detail::compare_with_polygon(NeuralSeeds(model), held_out, model.report);
  return NeuralSeeds(std::move(model));
}

}  // namespace rootnet
