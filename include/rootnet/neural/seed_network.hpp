#pragma once

// Between a SeedNetwork, which needs no Eigen, and a Network.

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

/// One of a model's networks, which takes `model.inputs()` inputs. If it has no parameters yet, it gets
/// random ones.
inline Network to_network(const SeedNetwork& plain, std::size_t inputs, std::uint64_t seed = 1) {
  std::vector<Layer> layers;
  layers.reserve(plain.units.size());
  for (const std::size_t units : plain.units) {
    layers.push_back({static_cast<Eigen::Index>(units),
                      layers.size() + 1 < plain.units.size() ? Activation::relu : Activation::linear});
  }
  Network network(static_cast<Eigen::Index>(inputs), std::move(layers), seed);
  if (plain.parameters.empty()) return network;
  detail::check_extent("parameters", std::ssize(plain.parameters), network.parameter_count());
  std::copy(plain.parameters.begin(), plain.parameters.end(), network.parameters().data());
  return network;
}

/// Throws std::invalid_argument unless the network has these inputs, ReLU layers and then a linear one.
inline SeedNetwork to_seed_network(const Network& network, std::size_t inputs) {
  detail::check_extent("inputs", network.inputs(), static_cast<Eigen::Index>(inputs));
  SeedNetwork plain;
  for (const Layer& layer : network.layers()) {
    if (layer.activation != (&layer == &network.layers().back() ? Activation::linear : Activation::relu)) {
      throw std::invalid_argument("rootnet: a seed network has relu layers and then a linear one, but a " +
                                  std::string(to_string(layer.activation)) + " layer is out of place");
    }
    plain.units.push_back(static_cast<std::size_t>(layer.units));
  }
  plain.parameters.assign(network.parameters().data(),
                          network.parameters().data() + network.parameters().size());
  return plain;
}

}  // namespace rootnet
