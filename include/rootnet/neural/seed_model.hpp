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

/// What a seed network predicts.
enum class SeedOutputs {
  /// The natural logarithm of each root: all real parts, then all imaginary parts.
  roots,
  /// For a real family, (degree - 3) / 2 factors t^2 + b t + c: all b, then all c. The closed formulas solve
  /// what is left, so up to degree 4 there is no network.
  factors,
};

/// All that defines a NeuralSeeds.
struct SeedModel {
  std::size_t degree = 0;
  bool complex_family = false;
  SeedOutputs outputs = SeedOutputs::roots;
  std::vector<std::size_t> units{};    ///< Of the ReLU layers, and then of a linear one.
  std::vector<double> parameters{};    ///< In the order of `Network::parameters()`.
  std::vector<FeatureRange> ranges{};  ///< One per input.
  SeedReport report{};

  [[nodiscard]] std::size_t output_count() const {
    return 2 * (outputs == SeedOutputs::roots ? degree : detail::factor_count(degree));
  }
  [[nodiscard]] std::size_t input_count() const {
    return output_count() == 0 ? 0 : detail::feature_count(degree, complex_family);
  }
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

inline void check_seed_outputs(SeedOutputs outputs, bool complex_family) {
  if (outputs == SeedOutputs::factors && complex_family)
    throw std::invalid_argument("rootnet: only a real family has real factors to predict");
}

ROOTNET_COLD inline void check_seed_model(const SeedModel& model) {
  check_seed_degree(model.degree);
  check_seed_outputs(model.outputs, model.complex_family);
  check_seed_count("ranges, one for each of the inputs,", model.ranges.size(), model.input_count());
  check_seed_count("outputs", model.units.empty() ? 0 : model.units.back(), model.output_count());
  std::size_t parameters = 0;
  std::size_t inputs = model.input_count();
  for (const std::size_t units : model.units) {
    check_seed_units(units);
    parameters += (inputs + 1) * units;
    inputs = units;
  }
  check_seed_count("parameters", model.parameters.size(), parameters);
  for (const double weight : model.parameters) {
    if (!(std::abs(weight) <= std::numeric_limits<float>::max()))
      refuse_seeds("a weight", weight, "must be finite in float");
  }
  for (const auto& [low, high] : model.ranges) {
    if (!(low <= high)) refuse_seeds("the low end of a range", low, "must be at most its high end");
  }
}

}  // namespace detail
}  // namespace rootnet
