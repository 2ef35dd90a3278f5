#pragma once

// What the pipeline is asked, and what it answers. This is all that the templates see of it.

#include <rootnet/arithmetic/expansion.hpp>
#include <rootnet/core/detail/config.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/roots/detail/disc.hpp>
#include <rootnet/roots/detail/team.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet::detail {

/// What a tile made of one polynomial. The arrays are taken from the pipeline's scratch.
struct TileOutcome {
  Report report;
  std::span<Disc> iterates;  ///< One per root, or none if the iteration failed.
  /// Simple roots, each within 2 eps |z|. One may stand twice. For real coefficients, none below the axis.
  std::span<Disc> proved;
};

/// The tile with the caller's method and seeds, for any polynomial that the pipeline has brought in range.
struct FirstStage {
  /// `parts` has the ascending coefficients; complex ones take two places each.
  using Run = TileOutcome(const void* seeds, std::span<const double> parts, const Scaling& scaling,
                          Team& team, Scratch& scratch);

  Run* run;
  const void* seeds;
  bool can_decline;  ///< Whether the report should say so if the seeds go unused.
};

struct Task {
  bool is_complex;
  int digits;  ///< In bits, of the number type of the result.
  const Options& options;
  FirstStage first_stage;
  const TileOutcome* tried;  ///< If the tile has had the polynomial already.
};

/// One disc per root, nearly sorted. Beyond the digits of double, disc d is about `parts[2 d.digits]` plus
/// i times the next part.
struct Solution {
  Report report;
  std::span<const Disc> discs;
  std::vector<Expansion> parts;
};

/// The scratch that the pipeline needs: what it keeps for a polynomial and for its reduction in x^k, and what
/// its largest stage borrows.
constexpr std::size_t pipeline_bytes(std::size_t degree) { return 4096 + 600 * degree; }

/// `parts` has finite ascending coefficients, the last of which is not zero.
ROOTNET_DECL Solution run_pipeline(std::span<const double> parts, const Task& task, Scratch& scratch);
ROOTNET_DECL Solution run_pipeline(std::span<const Expansion> parts, const Task& task, Scratch& scratch);

}  // namespace rootnet::detail
