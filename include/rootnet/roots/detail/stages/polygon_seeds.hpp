#pragma once

// Seeds over any range of sizes, for the roots that no earlier stage has come near.

#include <rootnet/roots/detail/stages/polygon.hpp>
#include <rootnet/roots/detail/state.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>

#include <cmath>
#include <cstddef>
#include <span>

namespace rootnet::detail {

/// The Newton polygon tells roughly how many roots there are of each size. The open roots get the sizes that
/// the certified ones leave over.
ROOTNET_COLD inline void seed_from_polygon(State& state) {
  Scratch scratch = state.scratch;
  const std::span<const Corner> polygon = polygon_of(state.terms.all, scratch);
  const std::size_t edges = polygon.size() - 1;
  double* const sizes = scratch.take<double>(edges);
  double* const places = scratch.take<double>(edges);
  for (std::size_t e = 0; e < edges; ++e) {
    sizes[e] = log_modulus_of(polygon[e], polygon[e + 1]);
    places[e] = polygon[e + 1].power - polygon[e].power;
  }
  // Each certified root takes a place on the nearest edge that has one left.
  for (const Disc& root : state.certified()) {
    const double size = log2(abs(root.centre));
    std::size_t above = first_edge_after(
        polygon, [&](const Corner& a, const Corner& b) { return log_modulus_of(a, b) < size; });
    std::size_t below = above;  // one past the edge
    while (above < edges && places[above] == 0) ++above;
    while (below > 0 && places[below - 1] == 0) --below;
    const bool is_below = above == edges || (below > 0 && size - sizes[below - 1] < sizes[above] - size);
    --places[is_below ? below - 1 : above];
  }
  double* const turns = scratch.take<double>(state.open);
  spread_angles(state.open, turns);
  for (std::size_t i = 0, e = 0; i < state.open; ++i, --places[e]) {
    while (places[e] == 0) ++e;
    state.discs[i] = Disc::iterate(from_polar(sizes[e], turns[i]));
  }
  state.is_seeded = true;
}

}  // namespace rootnet::detail
