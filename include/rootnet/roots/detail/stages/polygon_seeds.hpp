#pragma once

// Seeds over any range of sizes, for the roots that no earlier stage has come near.

#include <rootnet/roots/detail/state.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>

#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// The Newton polygon tells roughly how many roots there are of each size. The open roots get the sizes that
/// the certified ones leave over.
ROOTNET_COLD inline void seed_from_polygon(State& state) {
  const std::size_t n = state.degree();
  Scratch scratch = state.scratch;
  double* const logs = scratch.take<double>(3 * (n + 1));
  double* const log_moduli = logs + n + 1;
  double* const turns = log_moduli + n + 1;
  for (std::size_t k = 0; k <= n; ++k) {
    const Term& a = state.terms.all[k];
    logs[k] = a.exponent + (a.modulus > 0 ? std::log2(a.modulus) : 0);
  }
  newton_polygon(n, logs, log_moduli);
  spread_angles(state.open, turns);
  for (std::size_t i = 0; i < state.open; ++i)
    state.discs[i] = Disc::iterate(from_polar(log_moduli[i], turns[i]));
  state.is_seeded = true;
}

}  // namespace rootnet::detail
