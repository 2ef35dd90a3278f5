#pragma once

// Given the corrections W_j at nodes b_j, p(x) = a_n prod (x - b_j) (1 + sum W_j / (x - b_j)). This
// secular form is well conditioned once the nodes are near the roots, however bad the coefficients are,
// so one costly evaluation per node pays for many sweeps in double (Bini and Robol, 2014).

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/detail/stages/nodes.hpp>
#include <rootnet/roots/options.hpp>

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace rootnet::detail {

struct SecularEquation {
  std::span<const Node> nodes;
  std::span<const WideComplex> corrections;
  WideReal resolution;  ///< Relative steps below this are not worth taking.

  /// Aberth's method on the iterates b_i + offsets[i], of which those in `moving` move. Returns the sweeps.
  int solve(std::span<WideComplex> offsets, std::vector<std::size_t> moving, Monitor& monitor) const {
    constexpr int max_sweeps = 60;  // a cluster reaches the noise in about 20
    int sweeps = 0;
    for (; sweeps < max_sweeps && !moving.empty(); ++sweeps) {
      const std::size_t done = nodes.size() - moving.size();
      std::erase_if(moving, [&](std::size_t i) {
        return !monitor.keep_going(done, nodes.size()) || update(i, offsets);
      });
    }
    return sweeps;
  }

 private:
  /// Returns whether iterate i has settled.
  bool update(std::size_t i, std::span<WideComplex> offsets) const {
    const WideComplex h = offsets[i];
    WideComplex sum = 1;
    WideComplex sum_slope = 0;
    WideComplex repulsion = 0;
    WideReal magnitude = 1;
    for (std::size_t j = 0; j < nodes.size(); ++j) {
      if (j == i) continue;
      const WideComplex gap = (nodes[i] - nodes[j]) + h;
      const WideComplex inverse = reciprocal(gap);
      const WideComplex term = corrections[j] * inverse;
      sum += term;
      sum_slope += term * inverse;
      magnitude += taxicab(term);
      if (!offsets[j].is_zero()) repulsion += reciprocal(gap - offsets[j]) - inverse;
    }
    // Multiplying by h clears the iterate's own pole.
    const WideComplex value = h * sum + corrections[i];
    const WideComplex slope = sum - h * sum_slope;
    constexpr double noise = 4 * std::numeric_limits<double>::epsilon();
    if (taxicab(value) <= taxicab(h) * magnitude * noise) return true;
    const WideComplex step = value / (slope - value * repulsion);
    if (!step.is_finite()) return true;
    offsets[i] = h - step;
    return taxicab(step) <= taxicab(h) * noise + taxicab(nodes[i].z) * resolution;
  }
};

}  // namespace rootnet::detail
