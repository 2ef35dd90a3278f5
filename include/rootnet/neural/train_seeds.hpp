#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/training.hpp>
#include <rootnet/neural/detail/matching_loss.hpp>
#include <rootnet/neural/detail/seed_samples.hpp>
#include <rootnet/neural/detail/whitening.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/seed_network.hpp>
#include <rootnet/optimize/adam.hpp>
#include <rootnet/roots/batch.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <optional>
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
  std::optional<SeedOutputs> outputs{};     ///< If empty, factors where the family suits them.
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
inline Network untrained_seed_network(const SeedModel& model, std::uint64_t seed) {
  Network network = network_of(model, seed);
  const std::size_t last = model.units.size() - 1;
  network.weights(last) *= 0.01;
  const Eigen::Index count = network.outputs() / 2;
  for (Eigen::Index i = 0; i < count; ++i) {
    const auto share = [&](double offset, Eigen::Index parts) {
      return std::numbers::pi * (static_cast<double>(i) + offset) / static_cast<double>(parts);
    };
    if (model.outputs == SeedOutputs::roots) {
      // The quarter step keeps the seeds from starting in conjugate pairs.
      network.biases(last)[count + i] = 2 * share(0.25, count);
    } else {
      network.biases(last)[i] = -2 * std::cos(share(1, count + 1));
      network.biases(last)[count + i] = 1;
    }
  }
  return network;
}

/// The parameters of a network that has learned factors in this unit, for factors in the caller's.
inline std::vector<double> parameters_in_plain_units(const Network& network, double unit) {
  const auto outputs = static_cast<std::size_t>(network.outputs());
  std::vector<double> parameters(network.parameters().data(),
                                 network.parameters().data() + network.parameter_count());
  const auto first = static_cast<std::size_t>(network.offset(network.layers().size() - 1));
  for (std::size_t k = first; k < parameters.size(); ++k)
    parameters[k] *= (k - first) % outputs < outputs / 2 ? unit : unit * unit;
  return parameters;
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
  detail::check_seed_degree(degree);
  const StridedRows<T> view = detail::view_rows(rows, degree);
  std::vector<T> copy;
  const std::span<const T> all = detail::back_to_back(view, degree, 0, view.count, copy);
  detail::check_fraction("held_out_share", options.held_out_share);
  SeedModel model{degree, detail::is_complex<T>, options.outputs.value_or(SeedOutputs::roots)};
  detail::check_seed_outputs(model.outputs, model.complex_family);
  detail::check_option(model.output_count() > 0, "the degree", static_cast<double>(degree),
                       "at least 5 for factors");
  for (const std::size_t units : options.hidden_units) detail::check_seed_units(units);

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

  const double modulus = detail::typical_modulus(samples);
  if (!options.outputs && !model.complex_family && detail::suits_factors(samples, modulus))
    model.outputs = SeedOutputs::factors;
  const double unit = model.outputs == SeedOutputs::factors ? modulus : 1;
  model.units = options.hidden_units.empty() ? detail::default_hidden_units(degree) : options.hidden_units;
  model.units.push_back(model.output_count());
  Network network = detail::untrained_seed_network(model, options.seed);

  const Eigen::MatrixXd features = detail::gather(samples.features, split.training);
  model.ranges = detail::feature_ranges(features);
  const detail::Whitening<> whiten(features);
  const detail::MatchingLoss<> loss(
      network, degree, model.outputs, whiten(features),
      detail::seed_targets(samples, split.training, model.outputs, unit).cast<float>());
  const Summary summary = optimizer.minimize(loss, network.parameters(), options.progress);
  if (summary.stop == Stop::not_finite) {
    throw std::runtime_error("rootnet: training diverged at iteration " + std::to_string(summary.iterations) +
                             "; give the optimizer smaller steps");
  }
  model.report.cancelled = summary.stop == Stop::cancelled;
  whiten.fold_into(network);
  model.parameters = detail::parameters_in_plain_units(network, unit);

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
