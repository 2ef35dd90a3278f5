#pragma once

// A polynomial with multiple roots is split into factors that have none, and each is solved by itself.

#include <rootnet/roots/detail/square_free_factors.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rootnet::detail {

ROOTNET_NOINLINE inline void split(State& state) {
  if (state.is_square_free || state.goal.in_machine_arithmetic) return;
  Team& team = state.job.team;
  const auto factors = square_free_factors(state.input, [&] { return team.keep_going(); });
  if (!factors) {
    if (state.goal.exact_multiplicities) state.job.report.status = Status::resolution_limit;
    return;
  }
  state.is_square_free = factors->empty();
  if (factors->empty()) return;

  Workspace<0> workspace;
  Disc* next = state.discs.data();
  for (const Factor& factor : *factors) {
    const Input input(factor.parts, !state.input.is_real());
    Scratch scratch = workspace.reserve(pipeline_bytes(input.degree()));
    State piece{state.job, state.goal, input, {scratch.take<Disc>(input.degree()), input.degree()}, scratch};
    piece.is_square_free = true;
    state.job.find_roots(piece);
    for (Disc& disc : piece.discs) {
      disc.multiplicity = factor.multiplicity;
      next = std::fill_n(next, factor.multiplicity, disc);
    }
  }
  state.open = 0;
  state.goal.digits = double_digits;  // the factors have all their digits
}

/// The search takes about as long as a few sweeps over all roots, which is too long if very few are open.
inline bool is_worth_splitting(const State& state) { return state.degree() <= 64 * state.open; }

/// Rounding all but always destroys a multiple root, and most rounded doubles use their last few bits.
inline bool looks_rounded(const Input& input) {
  constexpr std::uint64_t last_bits = 7;
  std::size_t full = 0;
  for (std::size_t k = 0; k <= input.degree() && input.in_double(0); ++k)
    full += (std::bit_cast<std::uint64_t>(*input.in_double(k)) & last_bits) != 0;
  return 3 * full > input.degree();
}

inline void split_if_likely(State& state) {
  if (is_worth_splitting(state) && !looks_rounded(state.input)) split(state);
}

inline void split_if_needed(State& state) {
  if (is_worth_splitting(state) || state.goal.exact_multiplicities) split(state);
}

}  // namespace rootnet::detail
