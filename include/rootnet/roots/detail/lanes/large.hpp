#pragma once

// The tile as a stage of the pipeline. A large polynomial goes through its kernels in chunks, which threads
// can share and callers can cancel.

#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/detail/team.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

namespace rootnet::detail {

/// From this degree on, a sweep takes much longer than starting a thread.
inline constexpr std::size_t large_degree = 1500;

/// Calls `body(items)` to cover `count` of a large polynomial's roots.
template <class Body>
void for_each_chunk(std::size_t count, Team& team, const Body& body) {
  constexpr std::size_t chunk = 128;
  const std::size_t chunks = std::max<std::size_t>(count / chunk, 1);
  team.share(chunks, count * large_degree,
             [&](std::size_t k) { body(IndexRange{k * chunk, k + 1 == chunks ? count : (k + 1) * chunk}); });
}

/// Sweeps until every iterate has settled or max_lane_sweeps is reached, and returns the count. Each sweep
/// sees only the one before, so the order of the chunks does not matter.
template <class Method, bool IsComplex>
int sweep_in_chunks(const Iteration<IsComplex, 1>& iteration, Team& team, Scratch scratch) {
  const std::size_t n = iteration.degree;
  const Iterates<1> next(n, scratch);
  const auto copy = [&](const Iterates<1>& from, const Iterates<1>& to) {
    std::copy_n(from.points.re, n, to.points.re);
    std::copy_n(from.points.im, n, to.points.im);
  };
  copy(iteration.iterates, next);
  int sweeps = 0;
  int sweeps_in_vain = 0;
  std::size_t settled_before = 0;
  for (; sweeps < max_lane_sweeps && !team.cancelled(); ++sweeps) {
    const auto settled = static_cast<std::size_t>(std::count(iteration.settled, iteration.settled + n, 1.0F));
    // The last few can be held up for ever by neighbours that stopped in the noise.
    sweeps_in_vain =
        settled == std::exchange(settled_before, settled) && settled > n / 2 ? sweeps_in_vain + 1 : 0;
    if (settled == n || sweeps_in_vain == iteration.patience) break;
    team.note_unsettled(n - settled);
    for_each_chunk(n, team, [&](IndexRange chunk) { iteration.template sweep<Method>(chunk, 1, next); });
    copy(next, iteration.iterates);
  }
  return sweeps;
}

template <class Method, class T, class Seeds>
TileOutcome run_tile(Tile<T, 1>& tile, const Seeds& seeds, Team& team, Scratch& scratch) {
  const std::size_t n = tile.iteration.degree;
  if (n < large_degree) {
    tile.template solve<Method>(seeds);
    return tile.outcome(0, scratch);
  }

  const bool declined = tile.seed(seeds) != 0;
  if (declined) tile.seed(NewtonPolygonSeeds{});
  const int sweeps = sweep_in_chunks<Method>(tile.iteration, team, scratch);
  tile.proof.gather(tile.iteration.iterates);
  std::atomic<int> most_passes = 0;
  for_each_chunk(tile.proof.longest(), team, [&](IndexRange chunk) {
    const auto passes = static_cast<int>(tile.proof.prove(chunk)[0]);
    for (int most = most_passes; most < passes && !most_passes.compare_exchange_weak(most, passes);) {
    }
  });
  if (team.cancelled()) return {};
  tile.set_counts(declined, sweeps, most_passes);
  return tile.outcome(0, scratch);
}

/// A `FirstStage::Run`, where `T` is double or its complex.
template <class Method, class T, class Seeds>
TileOutcome run_scaled_tile(const void* seeder, std::span<const double> parts, const Scaling& scaling,
                            Team& team, Scratch& scratch) {
  const Seeds& seeds = *static_cast<const Seeds*>(seeder);
  const std::size_t n = parts.size() / (is_complex<T> ? 2 : 1) - 1;
  Tile<T, 1> tile(n, scratch);
  for (std::size_t k = 0; k <= n; ++k)
    tile.set(k, parts[is_complex<T> ? 2 * k : k], is_complex<T> ? parts[2 * k + 1] : 0);
  tile.set_scaling(scaling);
  if constexpr (IsFallback<Seeds>) {
    // An end that is too small for float is raised for the sweeps, which misplaces only the few extreme
    // roots. Those are out of reach of Durand-Kerner's capped steps.
    const Column<float>& rounded = tile.iteration.coefficients;
    const auto size = [&](std::size_t k) {
      return std::abs(rounded.re[k]) + (is_complex<T> ? std::abs(rounded.im[k]) : 0);
    };
    if (std::min(size(0), size(n)) * two_to(float_orders) < 1) {
      for (const auto& [end, next] : {std::pair<std::size_t, std::size_t>(0, 1), {n, n - 1}}) {
        const float least = std::max(size(next) * 0x1p-56F, 0x1p-62F);
        if (size(end) < least) rounded.re[end] = std::copysign(least, rounded.re[end]);
      }
      return run_tile<Aberth>(tile, seeds, team, scratch);
    }
  }
  return run_tile<Method>(tile, seeds, team, scratch);
}

}  // namespace rootnet::detail
