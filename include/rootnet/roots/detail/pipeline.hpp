#pragma once

// The path of every polynomial that the router could not finish.

#include <rootnet/roots/detail/stages/annuli.hpp>
#include <rootnet/roots/detail/stages/backward_stable.hpp>
#include <rootnet/roots/detail/stages/clusters.hpp>
#include <rootnet/roots/detail/stages/double_sweeps.hpp>
#include <rootnet/roots/detail/stages/float_sweeps.hpp>
#include <rootnet/roots/detail/stages/more_digits.hpp>
#include <rootnet/roots/detail/stages/powers.hpp>
#include <rootnet/roots/detail/stages/secular.hpp>
#include <rootnet/roots/detail/stages/square_free.hpp>
#include <rootnet/roots/detail/state.hpp>

namespace rootnet::detail {

using Stage = void(State&);

/// Each stage works on the roots that are still open, and certifies those that it can prove. It returns at
/// once if it does not suit the polynomial or the goal.
inline constexpr Stage* stages[] = {
    reduce_powers,      // p(x) = q(x^k): solve q, and take k-th roots
    search_annuli,      // high degree: local models by FFTs, in near-linear time
    sweep_in_float,     // the tile: seeds, sweeps in float, and a proof in twice the precision of double
    split_if_likely,    // multiple roots: solve each square-free factor
    sweep_in_double,    // Aberth's method over any range of sizes, as far as double can take it
    solve_secular,      // ill-conditioned roots: values in three doubles or in integers, sweeps in double
    enclose_clusters,   // under backward_stable, whatever is left gets Gershgorin's discs
    split_if_needed,    // multiple roots that were not expected
    separate_clusters,  // roots that double cannot tell apart, in integers
};

inline void find_roots(State& state) {
  for (Stage* const stage : stages) {
    state.job.team.note_unsettled(state.open);
    if (state.open == 0 || !state.job.team.keep_going() || state.job.is_stopped()) break;
    stage(state);
  }
  if (state.open > 0 && !state.is_seeded) seed_from_polygon(state);
  if (state.goal.digits > double_digits && !state.job.is_stopped()) add_digits(state);  // by Newton's method
}

}  // namespace rootnet::detail
