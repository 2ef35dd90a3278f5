#pragma once

// What a NeuralSeeds is made of, as plain data.

#include <rootnet/neural/detail/features.hpp>
#include <rootnet/roots/detail/lanes/factors.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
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

/// ReLU layers and then a linear one.
struct SeedNetwork {
  std::vector<std::size_t> units{};  ///< Per layer. None if there is no such network.
  std::vector<double> parameters{};  ///< In the order of `Network::parameters()`.

  [[nodiscard]] bool empty() const { return units.empty(); }
  bool operator==(const SeedNetwork&) const = default;
};

/// All that defines a NeuralSeeds.
struct SeedModel {
  std::size_t degree = 0;
  bool complex_family = false;
  /// Gives the natural logarithms of the seeds: all real parts, then all imaginary parts. Up to degree 4 it
  /// may be empty, which stands for the closed formulas.
  SeedNetwork network{};
  std::vector<FeatureRange> ranges{};  ///< One per input.
  SeedReport report{};
  /// If a real family has it, batches take this instead. It gives (degree - 3) / 2 factors t^2 + b t + c: all
  /// b, then all c.
  SeedNetwork factor_network{};

  [[nodiscard]] std::size_t inputs() const { return detail::feature_count(degree, complex_family); }
  bool operator==(const SeedModel&) const = default;
};

namespace detail {

[[noreturn]] ROOTNET_COLD inline void refuse_seeds(const std::string& name, double value,
                                                   const std::string& rule) {
  std::ostringstream message;
  message.precision(15);
  message << "rootnet: " << name << " is " << value << ", but " << rule;
  throw std::invalid_argument(message.str());
}

inline void check_seed_degree(std::size_t degree) {
  if (degree >= min_seed_degree && degree <= max_seed_degree) return;
  refuse_seeds(
      "the degree", static_cast<double>(degree),
      "neural seeds take " + std::to_string(min_seed_degree) + " to " + std::to_string(max_seed_degree));
}

inline void check_seed_units(std::size_t units) {
  if (units >= 1 && units <= max_seed_units) return;
  refuse_seeds("the width of a seed layer", static_cast<double>(units),
               "must be from 1 to " + std::to_string(max_seed_units));
}

inline void check_seed_count(const char* what, std::size_t count, std::size_t expected) {
  if (count == expected) return;
  refuse_seeds(std::string("the number of ") + what, static_cast<double>(count),
               "must be " + std::to_string(expected));
}

ROOTNET_COLD inline void check_seed_network(const SeedNetwork& network, std::size_t inputs,
                                            std::size_t outputs) {
  check_seed_count("outputs", network.empty() ? 0 : network.units.back(), outputs);
  std::size_t parameters = 0;
  for (const std::size_t units : network.units) {
    check_seed_units(units);
    parameters += (inputs + 1) * units;
    inputs = units;
  }
  check_seed_count("parameters", network.parameters.size(), parameters);
  for (const double weight : network.parameters) {
    if (!(std::abs(weight) <= std::numeric_limits<float>::max()))
      refuse_seeds("a weight", weight, "must be finite in float");
  }
}

ROOTNET_COLD inline void check_seed_model(const SeedModel& model) {
  check_seed_degree(model.degree);
  const bool by_formula = model.network.empty() && model.degree <= max_closed_form_degree;
  check_seed_count("ranges, one for each of the inputs,", model.ranges.size(),
                   by_formula ? 0 : model.inputs());
  check_seed_network(model.network, model.inputs(), by_formula ? 0 : 2 * model.degree);
  if (!model.factor_network.empty()) {
    if (model.complex_family)
      throw std::invalid_argument("rootnet: only a real family has real factors to predict");
    check_seed_network(model.factor_network, model.inputs(), 2 * factor_count(model.degree));
  }
  for (const auto& [low, high] : model.ranges) {
    if (!(low <= high)) refuse_seeds("the low end of a range", low, "must be at most its high end");
  }
}

}  // namespace detail
}  // namespace rootnet
