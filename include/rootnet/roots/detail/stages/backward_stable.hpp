#pragma once

// The last stage under Accuracy::backward_stable: the open roots keep their iterates, and get discs of
// whatever size it takes.

#include <rootnet/roots/detail/stages/corrections.hpp>
#include <rootnet/roots/detail/stages/double_sweeps.hpp>
#include <rootnet/roots/detail/stages/groups.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

/// Returns false, and certifies nothing, if an iterate is not backward stable.
inline bool enclose_iterates(State& state) {
  Scratch scratch = state.scratch;
  Corrections corrections(state, scratch);
  corrections.update();
  if (state.job.team.cancelled()) return false;

  const std::size_t m = state.open;
  const double promised = 4 * static_cast<double>(state.degree()) * std::numeric_limits<double>::epsilon();
  WideReal* const radii = scratch.take<WideReal>(m);
  for (std::size_t i = 0; i < m; ++i) {
    const Residual& p = corrections.residual(i);
    if (!((sqrt(norm(p.value)).values + p.error) * gershgorin_slack <= promised * p.magnitude)) return false;
    state.discs[i].centre = corrections.node(i);
    radii[i] =
        to_wide(Double(static_cast<double>(m) * corrections[i].bound), corrections.nodes()[i].exponent);
  }
  // Without a bound on every correction there is none on any root.
  if (std::all_of(radii, radii + m, [](const WideReal& radius) { return radius.is_finite(); })) {
    const auto distance = [&](std::size_t i, std::size_t j) {
      return abs(state.discs[i].centre - state.discs[j].centre);
    };
    for_each_group(
        m, scratch.take<std::size_t>(m),
        [&](std::size_t i, std::size_t j) {
          return distance(i, j) <= (radii[i] + radii[j]) * gershgorin_slack;
        },
        [&](std::span<const std::size_t> group) {
          for (const std::size_t i : group) {
            WideReal reach = 0;
            for (const std::size_t j : group) reach = std::max(reach, distance(i, j) + radii[j]);
            state.discs[i].radius = reach * gershgorin_slack;
          }
        });
  }
  state.open = 0;
  return true;
}

inline void enclose_clusters(State& state) {
  if (!state.goal.in_machine_arithmetic || state.goal.leave_clusters || enclose_iterates(state)) return;
  settle_in_double(state);
  if (!enclose_iterates(state)) state.job.report.status = Status::sweep_limit;
}

}  // namespace rootnet::detail
