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
#include <complex>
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
  bool factors = true;  ///< Whether to train a network of factors too, for batches, if the family suits one.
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
inline Network untrained_seed_network(const SeedModel& model, SeedOutputs outputs,
                                      const SeedOptions& options) {
  SeedNetwork shape{options.hidden_units.empty() ? default_hidden_units(model.degree) : options.hidden_units};
  shape.units.push_back(2 * (outputs == SeedOutputs::roots ? model.degree : factor_count(model.degree)));
  Network network = to_network(shape, model.inputs(), options.seed);
  const std::size_t last = shape.units.size() - 1;
  network.weights(last) *= 0.01;
  const Eigen::Index count = network.outputs() / 2;
  for (Eigen::Index i = 0; i < count; ++i) {
    const auto share = [&](double offset, Eigen::Index parts) {
      return std::numbers::pi * (static_cast<double>(i) + offset) / static_cast<double>(parts);
    };
    if (outputs == SeedOutputs::roots) {
      // The quarter step keeps the seeds from starting in conjugate pairs.
      network.biases(last)[count + i] = 2 * share(0.25, count);
    } else {
      network.biases(last)[i] = -2 * std::cos(share(1, count + 1));
      network.biases(last)[count + i] = 1;
    }
  }
  return network;
}

/// Makes a network that has learned factors in this unit give them in the caller's.
inline void rescale_factors(Network& network, double unit) {
  const Eigen::Index outputs = network.outputs();
  const Eigen::Index first = network.offset(network.layers().size() - 1);
  for (Eigen::Index k = first; k < network.parameter_count(); ++k)
    network.parameters()[k] *= (k - first) % outputs < outputs / 2 ? unit : unit * unit;
}

/// Rows whose factors fail are solved twice. With more of them than this, the network of roots is faster.
inline constexpr double max_failing_share = 0.2;

template <class T>
double failing_share(const NeuralSeeds& seeds, const std::vector<T>& rows) {
  const auto batch = solve_batch<DurandKerner>(rows, seeds.degree(), seeds);
  double failed = 0;
  for (const auto& result : batch) failed += result.used_safety_net ? 1 : 0;
  return failed / static_cast<double>(batch.size());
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

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_COMPILED_BATCH(DurandKerner, std::complex<double>, NeuralSeeds);
#endif

inline namespace ROOTNET_EIGEN_ABI {

template <class T, class Optimizer>
NeuralSeeds learn_seeds(std::span<const T> all, std::size_t degree, const SeedOptions& options,
                        const Optimizer& optimizer) {
  check_fraction("held_out_share", options.held_out_share);
  SeedModel model{degree, is_complex<T>};
  for (const std::size_t units : options.hidden_units) check_seed_units(units);

  const SeedSamples samples = label_rows(all, degree);
  const std::size_t usable = samples.usable_rows.size();
  check_option(usable > 0, "the number of usable rows", 0,
               "positive; a row is skipped if it is not finite, or if its first or last coefficient "
               "is below 2^-50 of the largest, which scaling the variable may cure");
  Random random(options.seed);
  const SampleSplit split =
      split_samples(usable, {.test_share = options.held_out_share, .validation_share = 0}, random);
  model.report = {.training_rows = split.training.size(),
                  .held_out_rows = split.test.size(),
                  .skipped_rows = all.size() / (degree + 1) - usable};

  const double modulus = typical_modulus(samples);
  const bool with_factors = options.factors && !model.complex_family && suits_factors(samples, modulus);
  const Eigen::MatrixXd features = gather(samples.features, split.training);
  model.ranges = feature_ranges(features);
  const Whitening<> whiten(features);
  const auto train_network = [&](SeedOutputs outputs) {
    const bool is_second = outputs == SeedOutputs::factors;
    const double unit = is_second ? modulus : 1;
    ProgressCallback progress = options.progress;
    if (progress && with_factors) {
      progress = [&](Progress both) {
        both.done += is_second ? both.total : 0;
        both.total *= 2;
        return options.progress(both);
      };
    }
    Network network = untrained_seed_network(model, outputs, options);
    const MatchingLoss<> loss(network, degree, outputs, whiten(features),
                              seed_targets(samples, split.training, outputs, unit).cast<float>());
    const Summary summary = optimizer.minimize(loss, network.parameters(), progress);
    if (summary.stop == Stop::not_finite) {
      throw std::runtime_error("rootnet: training diverged at iteration " +
                               std::to_string(summary.iterations) + "; give the optimizer smaller steps");
    }
    model.report.cancelled = summary.stop == Stop::cancelled;
    whiten.fold_into(network);
    rescale_factors(network, unit);
    return to_seed_network(network, model.inputs());
  };
  const auto rows_of = [&](std::span<const std::size_t> chosen) {
    std::vector<T> some;
    for (const std::size_t sample : chosen) {
      const auto row = all.subspan(samples.usable_rows[sample] * (degree + 1), degree + 1);
      some.insert(some.end(), row.begin(), row.end());
    }
    return some;
  };

  model.network = train_network(SeedOutputs::roots);
  if (with_factors && !model.report.cancelled) {
    constexpr std::size_t enough_rows = 2000;
    model.factor_network = train_network(SeedOutputs::factors);
    const auto trial = std::span(split.training).first(std::min(split.training.size(), enough_rows));
    if (failing_share(NeuralSeeds(model), rows_of(trial)) > max_failing_share) model.factor_network = {};
  }
  compare_with_polygon(NeuralSeeds(model), rows_of(split.test), model.report);
  return NeuralSeeds(std::move(model));
}

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_TEMPLATE NeuralSeeds learn_seeds(std::span<const double>, std::size_t, const SeedOptions&,
                                         const Adam&);
ROOTNET_TEMPLATE NeuralSeeds learn_seeds(std::span<const std::complex<double>>, std::size_t,
                                         const SeedOptions&, const Adam&);
#endif

}  // namespace ROOTNET_EIGEN_ABI
}  // namespace detail

/// Learns seeds for the family of `rows`: real or complex polynomials, laid out as for `solve_batch`. The
/// result's `report()` tells whether they pay. After a cancellation it holds the network so far.
template <class Rows, OptimizerFor<detail::MatchingLoss<>> Optimizer>
NeuralSeeds train_seeds(const Rows& rows, std::size_t degree, const SeedOptions& options,
                        const Optimizer& optimizer) {
  detail::check_seed_degree(degree);
  const auto view = detail::view_rows(rows, degree);
  std::vector<detail::ElementOf<Rows>> copy;
  return detail::learn_seeds(detail::back_to_back(view, degree, 0, view.count, copy), degree, options,
                             optimizer);
}

template <class Rows>
NeuralSeeds train_seeds(const Rows& rows, std::size_t degree, const SeedOptions& options = {}) {
  return train_seeds(rows, degree, options, seed_optimizer_for(degree));
}

}  // namespace rootnet
