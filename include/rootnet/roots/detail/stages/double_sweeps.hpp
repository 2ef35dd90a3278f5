#pragma once

// Aberth's method in double on the open roots, until p at each is down to its rounding error. It certifies
// nothing, but leaves iterates that are backward stable.

#include <rootnet/core/random.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>
#include <rootnet/roots/detail/stages/nodes.hpp>
#include <rootnet/roots/detail/stages/polygon_seeds.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

/// Writes each node's step to rows 0 and 1, and to row 2 whether it should be its last.
inline void aberth_steps(Block& block, std::span<const Term> terms, std::span<const ScaledComplex> nodes) {
  in_lanes(block, [&]<class P>(const NodePack<P>& own) ROOTNET_INLINE_LAMBDA {
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    ValueAndSlope<P> p{own.z.mantissa};
    wide_horner(terms, own.z, p);
    simd::Complex<P> repulsion = P(0);
    P number = 0;
    for (const ScaledComplex& other : nodes) {
      const auto gap = own.gap_to(other, own.scale_from(other));
      repulsion = mul_add(conj(gap), where(own.differs_from(number), 1 / norm(gap)), repulsion);
      number += 1;
    }
    const auto step = p.value / mul_add(-p.value, repulsion, p.slope);
    // The double next to a root has a value about this small.
    const auto in_noise = larger_part(p.value) <= 1.5 * epsilon * p.partial_sums;
    // Convergence is cubic, so a step this far below the distance to the others leaves only rounding errors.
    const auto arrived =
        (larger_part(step) * (larger_part(repulsion) + static_cast<double>(nodes.size())) < 0x1p-30) &
        (larger_part(p.value) < 0x1p-30 * p.partial_sums);
    own.write(0, select(in_noise, simd::Complex<P>(0), step));
    own.write(2, where(in_noise | arrived, P(1)));
  });
}

/// From afar a cluster draws its iterates in straight lines, by steps that shrink at a steady rate. If this
/// step and the `earlier` one look so, it takes most of the rest of that series at once (after Aitken).
inline ComplexDouble extrapolated(const ComplexDouble& step, ComplexDouble& earlier) {
  const ComplexDouble product = step * conj(earlier);
  const double square = norm(earlier).values;
  const double along = product.re.values;
  const bool is_steady =
      along > 0.3 * square && along < 0.7 * square && std::abs(product.im.values) < 0.05 * square;
  earlier = is_steady ? Double(0) : step;
  return is_steady ? step * Double(0.85 * square / (square - along)) : step;
}

/// Returns how many iterates did not settle.
inline std::size_t settle_in_double(State& state) {
  constexpr int max_sweeps = 250;
  struct Step {
    ComplexDouble length;
    bool is_last;
  };
  Scratch scratch = state.scratch;
  const std::span<ScaledComplex> nodes = nodes_of(state, scratch);
  Step* const steps = scratch.take<Step>(state.open);
  ComplexDouble* const earlier = scratch.take<ComplexDouble>(state.open);
  std::fill_n(earlier, state.open, Double(0));
  Selection moving(state.open, scratch);
  moving.select_first(state.open);
  const auto propose = [&](Block& block) {
    aberth_steps(block, state.terms.all, nodes);
    for (std::size_t lane = 0; lane < block.count; ++lane)
      steps[block.number(lane)] = {block.complex(0, lane), block.values[2][lane] > 0};
  };
  // Beside many roots that drown in rounding noise, the last few iterates can jump about for ever. Short
  // steps of varying length lead them downhill instead.
  bool are_wandering = false;
  Random random(1);
  const auto take = [&](std::size_t i) {
    const ComplexDouble before = nodes[i].mantissa;
    ComplexDouble step = extrapolated(steps[i].length, earlier[i]);
    if (are_wandering) step = step * min(Double(random.uniform(0, 0.1)) / taxicab(step), Double(1));
    const ComplexDouble next = before - step;
    nodes[i].mantissa = next;
    if (const double size = larger_part(next).values; !(size >= 1 && size < 2 && is_usable(next))) {
      // Iterates that met each other or a zero of the slope move aside, each in a direction of its own.
      if (!is_usable(next)) nodes[i].mantissa = nudged(before, i, 0x1p-7);
      nodes[i] = nodes[i].normalised();
    }
    return !steps[i].is_last;
  };
  for (int count = 0; count < max_sweeps && moving.size > 0; ++count, ++state.job.report.sweeps) {
    are_wandering = count >= max_sweeps / 5 && 8 * moving.size <= state.degree();
    sweep(nodes, moving, state.degree(), state.job.team, propose, take);
  }
  for (std::size_t i = 0; i < state.open; ++i)
    state.discs[i].centre = to_wide(nodes[i].mantissa, nodes[i].exponent);
  return moving.size;
}

inline void sweep_in_double(State& state) {
  if (state.is_seeded) {
    // More digits will place the last few.
    if (settle_in_double(state) <= (state.goal.in_machine_arithmetic ? 0 : state.open / 8)) return;
    state.job.report.used_safety_net = true;
  }
  seed_from_polygon(state);
  settle_in_double(state);
}

}  // namespace rootnet::detail
