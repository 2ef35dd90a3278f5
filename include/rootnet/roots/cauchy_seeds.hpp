#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/roots/seeder.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace rootnet {

/// Random points on the circle of radius 1 + max |a_k / a_n|, which holds every root: the classical
/// start. The same `random_seed` gives the same angles.
struct CauchySeeds {
  std::uint64_t random_seed = 1;

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    using P = typename Lanes::Pack;
    const std::size_t n = lanes.degree();
    P largest = 0;
    for (std::size_t k = 0; k < n; ++k) largest = max(largest, norm(lanes.coefficient(k)));
    const P radius = 1 + sqrt(largest / norm(lanes.coefficient(n)));

    Random random(random_seed);
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      std::array<float, Lanes::items_per_pack> turns;
      for (float& turn : turns) turn = static_cast<float>(random.uniform());
      lanes.set(i, unit_vector(lanes.lookup(turns.data(), 0)) * radius);
    }
    return lanes.all();
  }
};

}  // namespace rootnet
