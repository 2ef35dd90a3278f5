#pragma once

// Between a SeedModel, which needs no Eigen, and a Network.

#include <rootnet/network/feedforward.hpp>
#include <rootnet/neural/seed_model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet {

/// The model's network. One that has no parameters yet gets random ones.
inline Network network_of(const SeedModel& model, std::uint64_t seed = 1) {
  std::vector<Layer> layers;
  for (const std::size_t units : model.units) {
    layers.push_back({static_cast<Eigen::Index>(units),
                      layers.size() + 1 < model.units.size() ? Activation::relu : Activation::linear});
  }
  Network network(static_cast<Eigen::Index>(model.input_count()), std::move(layers), seed);
  if (model.parameters.empty()) return network;
  detail::check_extent("parameters", std::ssize(model.parameters), network.parameter_count());
  std::copy(model.parameters.begin(), model.parameters.end(), network.parameters().data());
  return network;
}

/// Throws std::invalid_argument unless the network has the model's inputs, ReLU layers and then a linear one.
inline void set_network(SeedModel& model, const Network& network) {
  detail::check_extent("inputs", network.inputs(), static_cast<Eigen::Index>(model.input_count()));
  std::vector<std::size_t> units;
  for (const Layer& layer : network.layers()) {
    if (layer.activation != (&layer == &network.layers().back() ? Activation::linear : Activation::relu)) {
      throw std::invalid_argument("rootnet: a seed network has relu layers and then a linear one, but a " +
                                  std::string(to_string(layer.activation)) + " layer is out of place");
    }
    units.push_back(static_cast<std::size_t>(layer.units));
  }
  model.units = std::move(units);
  model.parameters.assign(network.parameters().data(),
                          network.parameters().data() + network.parameters().size());
}

}  // namespace rootnet
