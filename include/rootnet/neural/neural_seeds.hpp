#pragma once

#include <rootnet/network/feedforward.hpp>
#include <rootnet/neural/detail/features.hpp>
#include <rootnet/optimize/optimizer.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <numbers>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet {

inline constexpr std::size_t min_seed_degree = 3;
inline constexpr std::size_t max_seed_degree = 100;
inline constexpr std::size_t max_pretrained_degree = 25;
/// The widest layer of a seed network, whose values live on the stack.
inline constexpr std::size_t max_seed_units = 256;

/// What training did, and what it gained. Sweeps are means over the held-out rows, by Durand-Kerner.
struct SeedReport {
  std::size_t training_rows = 0;
  std::size_t held_out_rows = 0;
  std::size_t skipped_rows = 0;  ///< Not finite, or with a first or last coefficient at or near zero.
  double polygon_sweeps = 0;
  double neural_sweeps = 0;
  double declined_share = 0;  ///< Of the held-out rows.
  bool cancelled = false;

  [[nodiscard]] double sweeps_saved() const { return polygon_sweeps - neural_sweeps; }
  bool operator==(const SeedReport&) const = default;
};

/// The values of one input that the network has been trained for.
struct FeatureRange {
  float low = 0;
  float high = 0;

  bool operator==(const FeatureRange&) const = default;
};

/// All that defines a NeuralSeeds.
struct SeedModel {
  std::size_t degree = 0;
  bool complex_family = false;
  /// ReLU layers, then a linear one with the natural logarithms of the seeds: all real parts, then all
  /// imaginary parts.
  Network network;
  std::vector<FeatureRange> ranges{};  ///< One per input.
  SeedReport report{};
};

namespace detail {

/// Sums that a layer forms at once: enough to hide the latency of two FMA units.
inline constexpr std::size_t sums_at_once = 8;
/// How far the last of those sums may run past a layer's end.
inline constexpr std::size_t layer_overhang = sums_at_once * max_lanes;

/// One layer, in the parameter order of Network. Returns the next layer's weights.
template <class Lanes>
ROOTNET_INLINE const float* apply_layer(const Lanes& lanes, const float* weights, std::size_t inputs,
                                        const Layer& layer, const float* from, float* to) {
  using P = typename Lanes::Pack;
  constexpr std::size_t step = Lanes::items_per_pack;
  const auto units = static_cast<std::size_t>(layer.units);
  const P floor = layer.activation == Activation::relu ? 0 : std::numeric_limits<float>::lowest();
  for (std::size_t unit = 0; unit < units; unit += sums_at_once * step) {
    P sums[sums_at_once];
#pragma GCC unroll 8
    for (std::size_t s = 0; s < sums_at_once; ++s)
      sums[s] = lanes.lookup(weights + inputs * units + unit, s * step);
    for (std::size_t k = 0; k < inputs; ++k) {
      const P x = lanes.spread(from, k);
#pragma GCC unroll 8
      for (std::size_t s = 0; s < sums_at_once; ++s) {
        sums[s] = mul_add(lanes.lookup(weights + k * units + unit, s * step), x, sums[s]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t s = 0; s < sums_at_once; ++s) lanes.store(to, unit + s * step, max(sums[s], floor));
  }
  return weights + (inputs + 1) * units;
}

inline void check_seed_degree(std::size_t degree) {
  if (degree >= min_seed_degree && degree <= max_seed_degree) return;
  throw std::invalid_argument("rootnet: the degree is " + std::to_string(degree) +
                              ", but neural seeds take " + std::to_string(min_seed_degree) + " to " +
                              std::to_string(max_seed_degree));
}

inline void check_seed_units(double units) {
  check_option(units >= 1 && units <= max_seed_units, "the width of a seed layer", units,
               "from 1 to " + std::to_string(max_seed_units));
}

inline void check_seed_model(const SeedModel& model) {
  const Network& network = model.network;
  check_seed_degree(model.degree);
  check_extent("inputs", network.inputs(),
               static_cast<Eigen::Index>(feature_count(model.degree, model.complex_family)));
  check_extent("outputs", network.outputs(), static_cast<Eigen::Index>(2 * model.degree));
  check_extent("ranges", std::ssize(model.ranges), network.inputs());
  check_extent("parameters", network.parameters().size(), network.parameter_count());
  for (const Layer& layer : network.layers()) {
    check_seed_units(static_cast<double>(layer.units));
    if (layer.activation != (&layer == &network.layers().back() ? Activation::linear : Activation::relu)) {
      throw std::invalid_argument("rootnet: a seed network has relu layers and then a linear one, but a " +
                                  std::string(to_string(layer.activation)) + " layer is out of place");
    }
  }
  for (Eigen::Index i = 0; i < network.parameter_count(); ++i) {
    const double weight = network.parameters()[i];
    check_option(std::abs(weight) <= std::numeric_limits<float>::max(), "a weight", weight,
                 "finite in float");
  }
  for (const auto& [low, high] : model.ranges) {
    check_option(low <= high, "the low end of a range", low, "at most its high end");
  }
}

}  // namespace detail

/// Seeds from a network, for one degree. A polynomial unlike those of its training is declined, and gets
/// polygon seeds. Seeding allocates nothing, and copies share one immutable model.
class NeuralSeeds {
 public:
  /// Most callers want `train_seeds`, `pretrained_seeds` or `load_model` instead.
  explicit NeuralSeeds(SeedModel model) {
    detail::check_seed_model(model);
    const Eigen::VectorXd& parameters = model.network.parameters();
    std::vector<float> weights(static_cast<std::size_t>(parameters.size()) + detail::layer_overhang);
    std::transform(parameters.data(), parameters.data() + parameters.size(), weights.begin(),
                   [](double weight) { return static_cast<float>(weight); });
    shared_ = std::make_shared<const Shared>(Shared{std::move(model), std::move(weights)});
  }

  // With these declared a move is a copy, so that no NeuralSeeds is ever empty.
  NeuralSeeds(const NeuralSeeds&) = default;
  NeuralSeeds& operator=(const NeuralSeeds&) = default;

  [[nodiscard]] const SeedModel& model() const { return shared_->model; }
  [[nodiscard]] std::size_t degree() const { return model().degree; }
  [[nodiscard]] const SeedReport& report() const { return model().report; }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    using P = typename Lanes::Pack;
    const detail::Layout<P, Lanes::rows_per_pack> local{0};
    using Values = std::array<float, (max_seed_units + detail::layer_overhang) * Lanes::rows_per_pack>;
    alignas(P) Values first;
    alignas(P) Values second;
    float* values = first.data();
    float* spare = second.data();

    const SeedModel& own = model();
    auto familiar = fits_family(lanes);
    std::size_t width = 0;
    detail::read_features(lanes, own.complex_family, [&](const P& x) ROOTNET_INLINE_LAMBDA {
      familiar = familiar & (x >= own.ranges[width].low) & (x <= own.ranges[width].high);
      local.put(values, width++, x);
    });
    if (!any(familiar)) return familiar;

    const float* weights = shared_->weights.data();
    for (const Layer& layer : own.network.layers()) {
      weights = detail::apply_layer(local, weights, width, layer, values, spare);
      width = static_cast<std::size_t>(layer.units);
      std::swap(values, spare);
    }
    const std::size_t n = lanes.degree();
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      const P modulus = exp2(local.load(values, i) * std::numbers::log2e);
      lanes.set(i, unit_vector(local.load(values, n + i) * (std::numbers::inv_pi / 2)) * modulus);
    }
    return familiar;
  }

 private:
  struct Shared {
    SeedModel model;
    std::vector<float> weights;
  };

  /// Rules out what the features cannot show: a rescaled variable, and imaginary parts in a real family.
  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask fits_family(const Lanes& lanes) const {
    auto fits = lanes.variable_exponent() == 0 ? lanes.all() : !lanes.all();
    if constexpr (Lanes::is_complex) {
      for (std::size_t k = 0; k <= lanes.degree() && !model().complex_family; ++k) {
        fits = fits & (abs(lanes.coefficient(k).im) <= 0);
      }
    }
    return fits;
  }

  std::shared_ptr<const Shared> shared_;
};

}  // namespace rootnet
