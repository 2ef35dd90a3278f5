#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/roots/detail/batch_sink.hpp>
#include <rootnet/roots/detail/lanes/large.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>

#include <algorithm>
#include <cstddef>

namespace rootnet::detail {

template <std::size_t Rows>
void solve_two_word_tiles(const double* high, const double* low, std::size_t count, std::size_t n,
                          const BatchOutput<double>& output) {
  Workspace<0> workspace;
  Scratch scratch =
      workspace.reserve(BatchSink<double>::bytes(n) + Tile<double, Rows>::bytes(n) + Scratch::alignment);
  BatchSink sink(output, n, 0, scratch);
  Tile<double, Rows> tile(n, scratch);
  for (std::size_t first = 0; first < count; first += Rows) {
    const std::size_t used = std::min(Rows, count - first);
    const auto at = [&](std::size_t lane) { return (first + std::min(lane, used - 1)) * (n + 1); };
    RowSet complete =
        n == 0 || n >= large_degree ? 0 : tile.load(used, [&](std::size_t lane) { return high + at(lane); });
    if (complete != 0) {
      for (std::size_t lane = 0; lane < Rows; ++lane) tile.load_low_words(lane, low + at(lane));
      complete &= tile.template solve<Aberth, Reading::in_two_words>(NewtonPolygonSeeds{});
    }
    sink.expect_simple_roots(first, used);
    for (std::size_t lane = 0; lane < used; ++lane) {
      const Destination<double> out = sink.outputs()[first + lane];
      if (((complete >> lane) & 1U) == 0) {
        sink.give_up(first + lane, Status::sweep_limit);
        continue;
      }
      tile.write(lane, out.roots, out.radii);
      *out.report = tile.report(lane);
    }
  }
}

ROOTNET_DECL void solve_two_word_rows(const double* high, const double* low, std::size_t count,
                                      std::size_t degree, const BatchOutput<double>& output) {
  const simd::IeeeScope<double> modes;
  const auto solve = degree <= max_tile_degree ? solve_two_word_tiles<tile_rows> : solve_two_word_tiles<1>;
  solve(high, low, count, degree, output);
}

}  // namespace rootnet::detail
