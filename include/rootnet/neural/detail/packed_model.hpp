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
  Eigen::Index units;
  PackedNumbers ranges;
  std::array<PackedNumbers, 3> layers;
};

inline NeuralSeeds unpack_seeds(const PackedModel& packed) {
  const Layer hidden{packed.units, Activation::relu};
  const Layer output{static_cast<Eigen::Index>(2 * packed.degree), Activation::linear};
  const auto inputs = static_cast<Eigen::Index>(feature_count(packed.degree, false));
  SeedModel model{packed.degree, false, Network(inputs, {hidden, hidden, output})};

  std::vector<double> numbers;
  for (const PackedNumbers& layer : packed.layers) layer.append_to(numbers);
  model.network.parameters() = Eigen::Map<const Eigen::VectorXd>(numbers.data(), std::ssize(numbers));
  numbers.clear();
  packed.ranges.append_to(numbers);
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    model.ranges.push_back({static_cast<float>(numbers[i]), static_cast<float>(numbers[i + 1])});
  }
  return NeuralSeeds(std::move(model));
}

}  // namespace rootnet::detail
