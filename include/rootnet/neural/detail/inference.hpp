#pragma once

// A seed network's forward pass, in float, inside the solver's own kernel.

#include <rootnet/neural/seed_model.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <cstddef>
#include <limits>
#include <vector>

namespace rootnet::detail {

/// Sums that a batch forms at once: enough to hide the latency of two FMA units.
inline constexpr std::size_t sums_at_once = 8;
/// A single polynomial has too few units for that, and splits each sum into this many parts instead.
inline constexpr std::size_t parts_of_a_sum = 4;

/// A dense layer. Its weights stand in panels of `max_lanes` units, so that they are read in one stream.
class DenseLayer {
 public:
  /// `parameters` has the weights of all units for one input after another, and then the biases.
  DenseLayer(std::size_t inputs, std::size_t units, bool is_relu, const double* parameters)
      : inputs_(inputs),
        units_(units),
        floor_(is_relu ? 0 : std::numeric_limits<float>::lowest()),
        lines_(padded<1>(units) / max_lanes * panel_lines()) {
    for (std::size_t unit = 0; unit < units; ++unit) {
      Line* const panel = &lines_[unit / max_lanes * panel_lines()];
      panel[0].values[unit % max_lanes] = static_cast<float>(parameters[inputs * units + unit]);
      for (std::size_t k = 0; k < inputs; ++k)
        panel[1 + k].values[unit % max_lanes] = static_cast<float>(parameters[k * units + unit]);
    }
  }

  /// Writes whole packs of values, which are zero past the last unit. Reads as far as a multiple of
  /// `parts_of_a_sum`.
  template <class Lanes>
  ROOTNET_INLINE void apply(const Lanes& lanes, const float* from, float* to) const {
    using P = typename Lanes::Pack;
    constexpr bool across_units = Lanes::items_per_pack > 1;
    constexpr std::size_t count = across_units ? parts_of_a_sum : sums_at_once;
    for (std::size_t unit = 0; unit < units_; unit += across_units ? P::size : count) {
      const Line* const panel = &lines_[unit / max_lanes * panel_lines()];
      const auto weight = [&](std::size_t line, std::size_t s) ROOTNET_INLINE_LAMBDA {
        return lanes.lookup(panel[line].values.data() + unit % max_lanes, s);
      };
      P sums[count];
#pragma GCC unroll 8
      for (std::size_t s = 0; s < count; ++s) sums[s] = !across_units || s == 0 ? weight(0, s) : P(0);
      for (std::size_t k = 0; k < inputs_; k += across_units ? count : 1) {
#pragma GCC unroll 8
        for (std::size_t s = 0; s < count; ++s) {
          sums[s] = across_units ? mul_add(weight(1 + k + s, 0), lanes.spread(from, k + s), sums[s])
                                 : mul_add(weight(1 + k, s), lanes.spread(from, k), sums[s]);
        }
      }
      if constexpr (across_units) {
        lanes.store(to, unit, max((sums[0] + sums[1]) + (sums[2] + sums[3]), floor_));
      } else {
#pragma GCC unroll 8
        for (std::size_t s = 0; s < count; ++s) lanes.store(to, unit + s, max(sums[s], floor_));
      }
    }
  }

 private:
  struct alignas(max_lanes * sizeof(float)) Line {
    std::array<float, max_lanes> values{};
  };

  /// The biases, and then a line for each input.
  std::size_t panel_lines() const {
    return 1 + (inputs_ + parts_of_a_sum - 1) / parts_of_a_sum * parts_of_a_sum;
  }

  std::size_t inputs_;
  std::size_t units_;
  float floor_;
  std::vector<Line> lines_;
};

ROOTNET_COLD inline std::vector<DenseLayer> dense_layers(const SeedNetwork& network, std::size_t inputs) {
  std::vector<DenseLayer> layers;
  const double* parameters = network.parameters.data();
  for (const std::size_t units : network.units) {
    layers.emplace_back(inputs, units, layers.size() + 1 < network.units.size(), parameters);
    parameters += (inputs + 1) * units;
    inputs = units;
  }
  return layers;
}

}  // namespace rootnet::detail
