#pragma once

#include <rootnet/neural/detail/packed_model.hpp>
#include <rootnet/neural/detail/pretrained_weights.hpp>
#include <rootnet/neural/neural_seeds.hpp>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace rootnet {

namespace detail {

template <std::size_t Index>
const NeuralSeeds& unpacked_once() {
  static const NeuralSeeds seeds = unpack_seeds(pretrained_models[Index]);
  return seeds;
}

template <std::size_t... Indices>
const NeuralSeeds& unpacked_at(std::size_t index, std::index_sequence<Indices...>) {
  static constexpr std::array getters{&unpacked_once<Indices>...};
  return getters[index]();
}

[[noreturn]] inline void refuse_pretrained(std::size_t degree) {
  throw std::invalid_argument("rootnet: pretrained seeds are for degrees " + std::to_string(min_seed_degree) +
                              " to " + std::to_string(max_pretrained_degree) + ", not " +
                              std::to_string(degree) + "; train_seeds makes seeds up to degree " +
                              std::to_string(max_seed_degree));
}

}  // namespace detail

/// Seeds for real polynomials whose coefficients are of one order of size, positive or signed. The first
/// call for a degree unpacks its weights; later calls cost a few nanoseconds, from any thread.
inline const NeuralSeeds& pretrained_seeds(std::size_t degree) {
  if (degree < min_seed_degree || degree > max_pretrained_degree) detail::refuse_pretrained(degree);
  return detail::unpacked_at(degree - min_seed_degree,
                             std::make_index_sequence<max_pretrained_degree - min_seed_degree + 1>{});
}

}  // namespace rootnet
