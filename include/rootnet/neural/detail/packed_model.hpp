#pragma once

// The form of the pretrained models. A compiler reads a string far faster than a list of numbers.

#include <rootnet/neural/neural_seeds.hpp>

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Numbers from -limit to limit in equal steps, each as two digits from '@' to '~'. Line breaks are skipped.
struct PackedNumbers {
  static constexpr char zero = '@';
  static constexpr int base = '~' - zero + 1;
  static constexpr int middle = base * base / 2;

  double limit = 0;
  std::string_view digits;

  void append_to(std::vector<double>& numbers) const {
    for (std::size_t at = 0; at < digits.size();) {
      if (digits[at] == '\n') {
        ++at;
      } else {
        numbers.push_back(((digits[at] - zero) * base + (digits[at + 1] - zero) - middle) * (limit / middle));
        at += 2;
      }
    }
  }
};

/// A network with two hidden layers of one width, or with no units for none.
struct PackedNetwork {
  std::size_t units = 0;
  std::array<PackedNumbers, 3> layers{};

  SeedNetwork unpacked(std::size_t outputs) const {
    if (units == 0) return {};
    SeedNetwork network{{units, units, outputs}};
    for (const PackedNumbers& layer : layers) layer.append_to(network.parameters);
    return network;
  }
};

/// A model of a real family.
struct PackedModel {
  std::size_t degree;
  PackedNumbers ranges{};
  PackedNetwork network{};
  PackedNetwork factor_network{};
};

ROOTNET_COLD inline NeuralSeeds unpack_seeds(const PackedModel& packed) {
  SeedModel model{.degree = packed.degree,
                  .network = packed.network.unpacked(2 * packed.degree),
                  .factor_network = packed.factor_network.unpacked(2 * factor_count(packed.degree))};
  std::vector<double> numbers;
  packed.ranges.append_to(numbers);
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    model.ranges.push_back({static_cast<float>(numbers[i]), static_cast<float>(numbers[i + 1])});
  }
  return NeuralSeeds(std::move(model));
}

}  // namespace rootnet::detail
