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

  double limit;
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

/// A model of a real family, with two hidden layers of one width.
struct PackedModel {
  std::size_t degree;
  std::size_t units;
  PackedNumbers ranges;
  std::array<PackedNumbers, 3> layers;
  SeedOutputs outputs = SeedOutputs::roots;
};

ROOTNET_COLD inline NeuralSeeds unpack_seeds(const PackedModel& packed) {
  if (packed.degree <= max_closed_form_degree)
    return NeuralSeeds({packed.degree, false, SeedOutputs::factors});
  SeedModel model{packed.degree, false, packed.outputs};
  model.units = {packed.units, packed.units, model.output_count()};
  for (const PackedNumbers& layer : packed.layers) layer.append_to(model.parameters);
  std::vector<double> numbers;
  packed.ranges.append_to(numbers);
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    model.ranges.push_back({static_cast<float>(numbers[i]), static_cast<float>(numbers[i + 1])});
  }
  return NeuralSeeds(std::move(model));
}

}  // namespace rootnet::detail
