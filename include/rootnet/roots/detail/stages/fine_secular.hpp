#pragma once

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/detail/stages/fine_node.hpp>
#include <rootnet/roots/detail/stages/secular_equation.hpp>
#include <rootnet/roots/detail/team.hpp>

#include <cstddef>
#include <span>
#include <utility>

namespace rootnet::detail {

/// The secular equation at nodes that are too close for lanes.
struct FineSecularEquation {
  std::span<const FineNode> nodes;
  std::span<const WideComplex> corrections;
  WideReal resolution;  ///< Relative steps below this are not worth taking.

  /// Aberth's method on the iterates b_i + offsets[i], of which those in `moving` move. Returns the sweeps.
  ROOTNET_COLD int solve(std::span<WideComplex> offsets, std::span<std::size_t> moving, Team& team) const {
    constexpr int max_sweeps = 60;  // a cluster reaches the noise in about 20
    int sweeps = 0;
    for (; sweeps < max_sweeps && !moving.empty(); ++sweeps) {
      std::size_t kept = 0;
      for (std::size_t& i : moving) {
        if (team.keep_going() && !update(i, offsets)) std::swap(i, moving[kept++]);
      }
      moving = moving.first(kept);
    }
    return sweeps;
  }

 private:
  /// Returns whether iterate i has settled.
  ROOTNET_COLD bool update(std::size_t i, std::span<WideComplex> offsets) const {
    const WideComplex h = offsets[i];
    SecularStep<WideComplex> secular;
    WideReal magnitude = 1;
    for (std::size_t j = 0; j < nodes.size(); ++j) {
      if (j == i) continue;
      const WideComplex gap = (nodes[i] - nodes[j]) + h;
      const WideComplex from_node = reciprocal(gap);
      secular.add(corrections[j], from_node, reciprocal(gap - offsets[j]));
      magnitude += taxicab(corrections[j]) * taxicab(from_node);
    }
    const WideComplex value = secular.value(h, corrections[i]);
    if (taxicab(value) <= taxicab(h) * magnitude * secular.noise) return true;
    const WideComplex step = secular.step(h, value);
    if (!step.is_finite()) return true;
    offsets[i] = h - step;
    return taxicab(step) <= taxicab(h) * secular.noise + taxicab(nodes[i].z) * resolution;
  }
};

}  // namespace rootnet::detail
