#pragma once

// The tile for real coefficients that no double holds, such as typed decimals.

#include <rootnet/core/detail/config.hpp>
#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/detail/batch_sink.hpp>
#include <rootnet/roots/detail/router.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace rootnet::detail {

/// `count` real rows of `degree` + 1 ascending coefficients. They stand for every real polynomial with
/// |a_k - (high_k + low_k)| <= 2^-100 |high_k|, given |low_k| <= 2^-52 |high_k|.
struct TwoWordRows {
  const double* high;
  const double* low;
  std::size_t count;
  std::size_t degree;
};

template <class Method, std::size_t Rows, class Seeds>
void solve_two_word_tiles(const TwoWordRows& rows, const Seeds& seeds, const BatchOutput<double>& output) {
  const std::size_t n = rows.degree;
  Workspace<0> workspace;
  Scratch scratch =
      workspace.reserve(BatchSink<double>::bytes(n) + Tile<double, Rows>::bytes(n) + Scratch::alignment);
  BatchSink sink(output, n, 0, scratch);
  Tile<double, Rows> tile(n, scratch);

  // Solves the rows that wait in `next`, and returns those that the seeds fail.
  const auto solve_tile = [&]<class TileMethod>(TileMethod, const auto& tile_seeds,
                                                std::span<const Waiting> next) {
    const auto at = [&](std::size_t lane) { return next[std::min(lane, next.size() - 1)].row * (n + 1); };
    const RowSet loaded = n == 0 || n >= large_degree ? 0 : tile.load(next.size(), [&](std::size_t lane) {
      return rows.high + at(lane);
    });
    RowSet complete = 0;
    if (loaded != 0) {
      for (std::size_t lane = 0; lane < Rows; ++lane) tile.load_low_words(lane, rows.low + at(lane));
      complete = loaded & tile.template solve<TileMethod, Reading::in_two_words>(tile_seeds);
    }
    const RowSet passed = loaded & ~complete & tile.passed();
    for_each_lane(complete, [&](std::size_t lane) {
      const Destination<double> out = sink.outputs()[next[lane].row];
      tile.write(lane, out.roots, out.radii);
      *out.report = tile.report(lane, next[lane].report);
    });
    for_each_lane(first_rows(next.size()) & ~(complete | passed),
                  [&](std::size_t lane) { sink.give_up(next[lane].row, Status::sweep_limit); });
    return passed;
  };

  Queue<Rows> failed;
  for (std::size_t first = 0; first < rows.count; first += Rows) {
    const std::size_t used = std::min(Rows, rows.count - first);
    std::array<Waiting, Rows> fresh;
    for (std::size_t lane = 0; lane < used; ++lane) fresh[lane] = {first + lane, {}};
    sink.expect_simple_roots(first, used);
    const RowSet passed = solve_tile(Method{}, seeds, {fresh.data(), used});
    if constexpr (Rows > 1 && !IsFallback<Seeds>) {
      for_each_lane(passed,
                    [&](std::size_t lane) { failed.push({first + lane, tile.passing_report(lane)}); });
      const bool is_last = first + used == rows.count;
      for (auto next = failed.take(is_last); !next.empty(); next = failed.take(is_last))
        solve_tile(Aberth{}, NewtonPolygonSeeds{}, next);
    }
  }
}

/// Solves the rows on the calling thread. One that the tile cannot prove gets Status::sweep_limit and no
/// roots. The output's sizes are not checked.
template <class Method, class Seeds>
void solve_two_word_rows(const TwoWordRows& rows, const Seeds& seeds, const BatchOutput<double>& output) {
  const simd::IeeeScope<double> modes;
  if (rows.degree <= max_tile_degree) return solve_two_word_tiles<Method, tile_rows>(rows, seeds, output);
  solve_two_word_tiles<Method, 1>(rows, seeds, output);
}

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_TEMPLATE void solve_two_word_rows<Aberth>(const TwoWordRows&, const NewtonPolygonSeeds&,
                                                  const BatchOutput<double>&);
#endif

}  // namespace rootnet::detail
