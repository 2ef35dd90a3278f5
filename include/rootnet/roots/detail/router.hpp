#pragma once

// Where every polynomial enters, alone or in a batch: to a formula or a tile, which finish an ordinary one,
// and otherwise on to the pipeline.

#include <rootnet/polynomial/detail/coefficients.hpp>
#include <rootnet/roots/detail/lanes/large.hpp>
#include <rootnet/roots/detail/lanes/low_degree.hpp>
#include <rootnet/roots/detail/lanes/quadratic.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/matching.hpp>
#include <rootnet/roots/detail/output.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/entry.hpp>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet::detail {

[[noreturn]] ROOTNET_COLD inline void refuse_degree(std::size_t degree, std::size_t seeder_degree) {
  throw std::invalid_argument("rootnet: the polynomial has degree " + std::to_string(degree) +
                              (degree > max_degree
                                   ? ", above the limit of " + std::to_string(max_degree)
                                   : ", but the seeds are for degree " + std::to_string(seeder_degree)));
}

template <class Seeds>
void check_degree(std::size_t degree, const Seeds& seeds) {
  if (degree > max_degree || degree_of(seeds, degree) != degree)
    refuse_degree(degree, degree_of(seeds, degree));
}

/// The scratch that `route` needs at this degree.
template <class T, std::size_t Rows = 1>
constexpr std::size_t route_bytes(std::size_t degree) {
  return Tile<T, Rows>::bytes(std::min(degree, large_degree)) + pipeline_bytes(degree) +
         3 * sizeof(RealOf<T>) * degree;  // a wide type's copy of the roots, for order_like
}

template <class Method, bool IsComplex, class Seeds>
FirstStage first_stage(const Seeds& seeds) {
  using T = std::conditional_t<IsComplex, std::complex<double>, double>;
  return {&run_scaled_tile<Method, T, Seeds>, &seeds, !IsFallback<Seeds>};
}

/// Solves a row that may hold anything.
template <class T>
ROOTNET_NOINLINE void solve_in_stages(std::span<const T> row, const Task& task, Scratch scratch,
                                      const Destination<RealOf<T>>& out) {
  using Real = RealOf<T>;
  const std::span<const T> a = trimmed(row);
  if (a.empty() || !std::all_of(a.begin(), a.end(), is_finite<T>)) {
    *out.report = {.status = Status::invalid_input};
    return;
  }
  const std::size_t count = a.size() * (is_complex<T> ? 2 : 1);
  const auto part = [&](std::size_t k) -> Real {
    return !is_complex<T> ? real_part(a[k]) : k % 2 == 0 ? real_part(a[k / 2]) : imag_part(a[k / 2]);
  };
  if constexpr (std::is_same_v<Working<Real>, double>) {
    double* const parts = scratch.take<double>(count);
    for (std::size_t k = 0; k < count; ++k) parts[k] = part(k);
    write_sorted(run_pipeline({parts, count}, task, scratch), out);
  } else {
    std::vector<Expansion> parts(count);
    for (std::size_t k = 0; k < count; ++k) parts[k] = expand(part(k));
    write_sorted(run_pipeline(parts, task, scratch), out);
  }
  merge_equal_values(out);
}

/// A real root of degree 1 is one correctly rounded division, if that stays well in range.
template <class T>
bool solve_linear(const T* a, const Destination<T>& out) {
  const T root = -a[0] / a[1];
  const T radius = std::abs(root) * std::numeric_limits<T>::epsilon() / 2;
  if (!std::isnormal(radius)) return false;
  out.set(0, root, 0, radius, 1);
  *out.report = {.degree = 1};
  return true;
}

/// Calls `visit(lane)` for each row of the set.
template <class Visit>
ROOTNET_INLINE void for_each_lane(RowSet rows, const Visit& visit) {
  for (; rows != 0; rows &= rows - 1) visit(static_cast<std::size_t>(std::countr_zero(rows)));
}

/// A row, and what has been tried on it.
struct Waiting {
  std::size_t row;
  Report report;
};

/// Gathers rows for a tile. Fewer than `Rows` are left over, and two tiles may add theirs.
template <std::size_t Rows>
struct Queue {
  std::array<Waiting, 3 * Rows> rows;
  std::size_t size = 0;

  void push(const Waiting& row) { rows[size++] = row; }

  /// A full tile, or at the end whatever is left. It lasts until the next `push`.
  std::span<const Waiting> take(bool is_last) {
    const std::size_t taken = size >= Rows ? Rows : is_last ? size : 0;
    size -= taken;
    return {rows.data() + size, taken};
  }
};

/// Solves rows of one degree that stand back to back, `Rows` at a time. Row i is written to
/// `sink.outputs()[i]`. The sink is told beforehand of rows that should have simple roots, and afterwards of
/// each that has been through the pipeline.
template <class Method, std::size_t Rows, class T, class Seeds, class Sink>
struct Router {
  const T* rows;
  std::size_t count;
  std::size_t n;
  const Seeds& seeds;
  const Options& options;
  Scratch scratch;
  Sink& sink;

  ROOTNET_INLINE void run() const {
    constexpr bool is_real = polishable<T> && !is_complex<T>;
    if (!options.tolerance.is_zero()) [[unlikely]] {
      // Only the pipeline widens discs.
      for (std::size_t i = 0; i < count; ++i) hand_on(i, nullptr, scratch);
      return;
    }
    if constexpr (Rows > 1 && is_real && MaySuffice<Seeds>) {
      if (n == 2 && defers_to_formulas(seeds, n)) return solve_quadratics();
    }
    if constexpr (polishable<T>) {
      // From degree 32 on, it pays to see first whether the polynomial is one in x^k.
      const bool is_sparse =
          Rows == 1 && n >= 32 && IsFallback<Seeds> && rows[1] == T(0) && rows[n - 1] == T(0);
      if (n > (is_real ? 1 : 0) && n < large_degree && !is_sparse) return solve_in_tiles();
    }
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (is_real) {
        if (n == 1 && solve_linear(row(i), sink.outputs()[i])) continue;
      }
      hand_on(i, nullptr, scratch);
    }
  }

 private:
  /// Up to this many idle lanes in a tile cost less than screening it.
  static constexpr int few_declined = 2;

  ROOTNET_INLINE const T* row(std::size_t i) const { return rows + i * (n + 1); }

  ROOTNET_INLINE void solve_quadratics() const {
    for (std::size_t first = 0; first < count; first += Rows) {
      const std::size_t used = std::min(Rows, count - first);
      Quadratics<T, Rows> tile;
      tile.load(row(first), used);
      RowSet simple = 0;
      in_lanes<Working<T>, Rows>(
          [&](const auto& lanes) ROOTNET_INLINE_LAMBDA { simple |= tile.solve(lanes); }, simd::Wide{});
      sink.expect_simple_roots(first, used);
      const auto outputs = sink.outputs();
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < used; ++lane) {
        const auto out = outputs[first + lane];
        tile.write(lane, out.roots, out.radii);
        *out.report = {.degree = 2};
      }
      for_each_lane(first_rows(used) & ~simple, [&](std::size_t lane) ROOTNET_INLINE_LAMBDA {
        if (!tile.has_double_root(lane)) return hand_on(first + lane, nullptr, scratch);
        std::fill_n(outputs[first + lane].multiplicities, 2, 2);
      });
    }
  }

  void solve_in_tiles() const {
    Scratch rest = scratch;
    Tile<T, Rows> tile(n, rest);
    const auto in_order = [&]<class TileMethod>(TileMethod, const auto& tile_seeds) ROOTNET_INLINE_LAMBDA {
      for (std::size_t first = 0; first < count; first += Rows) {
        const std::size_t used = std::min(Rows, count - first);
        sink.expect_simple_roots(first, used);
        solve_tile<TileMethod>(
            tile, tile_seeds, used, [&](std::size_t lane) { return Waiting{first + lane, {}}; }, rest);
      }
    };
    if constexpr (Rows == 1 || IsFallback<Seeds>) {
      in_order(Method{}, seeds);
    } else {
      if constexpr (MaySuffice<Seeds>) {
        if (defers_to_formulas(seeds, n)) return in_order(Aberth{}, NewtonPolygonSeeds{});
      }
      solve_through_queues(tile, rest);
    }
  }

  /// Rows that the seeds suit and rows that they fail each wait until they fill a tile, so that no lane
  /// idles. Which tile a row joins does not change its result.
  void solve_through_queues(Tile<T, Rows>& tile, const Scratch& rest) const {
    Queue<Rows> seeded;
    Queue<Rows> failed;
    bool is_mixed = false;  // then it pays to ask the seeder first which rows it will decline
    for (std::size_t first = 0; first < count || seeded.size + failed.size > 0; first += Rows) {
      const std::size_t used = first < count ? std::min(Rows, count - first) : 0;
      const bool is_last = first + used >= count;
      RowSet declined = 0;
      if (used > 0) sink.expect_simple_roots(first, used);
      if (used > 0 && is_mixed) {
        const RowSet loaded = tile.load(used, [&](std::size_t lane) { return row(first + lane); });
        declined = loaded & tile.seed(seeds, Asked::only_to_screen);
        is_mixed = std::popcount(declined) > few_declined;
      }
      for_each_lane(first_rows(used) & ~declined, [&](std::size_t lane) { seeded.push({first + lane, {}}); });
      for_each_lane(declined,
                    [&](std::size_t lane) { failed.push({first + lane, {.seeds_declined = true}}); });
      if (const std::span<const Waiting> next = seeded.take(is_last); !next.empty()) {
        const RowSet passed =
            solve_tile<Method>(tile, seeds, next.size(), [&](std::size_t lane) { return next[lane]; }, rest);
        int declines = 0;
        for_each_lane(passed, [&](std::size_t lane) {
          failed.push({next[lane].row, tile.passing_report(lane)});
          declines += tile.passing_report(lane).seeds_declined ? 1 : 0;
        });
        is_mixed = is_mixed || (MaySweep<Seeds> && declines > few_declined);
      }
      for (std::span<const Waiting> next = failed.take(is_last); !next.empty(); next = failed.take(is_last))
        solve_tile<Aberth>(
            tile, NewtonPolygonSeeds{}, next.size(), [&](std::size_t lane) { return next[lane]; }, rest);
    }
  }

  /// Solves the rows `entry(0).row` to `entry(used - 1).row`, but returns those that the seeds fail.
  template <class TileMethod, class TileSeeds, class Entry>
  ROOTNET_INLINE RowSet solve_tile(Tile<T, Rows>& tile, const TileSeeds& tile_seeds, std::size_t used,
                                   const Entry& entry, const Scratch& rest) const {
    const RowSet loaded = tile.load(used, [&](std::size_t lane) { return row(entry(lane).row); });
    const RowSet complete = loaded == 0 ? 0 : loaded & tile.template solve<TileMethod>(tile_seeds);
    const auto outputs = sink.outputs();
    for_each_lane(complete, [&](std::size_t lane) ROOTNET_INLINE_LAMBDA {
      const auto out = outputs[entry(lane).row];
      tile.write(lane, out.roots, out.radii);
      *out.report = tile.report(lane, entry(lane).report);
      order_like(seeds, rest, out);
    });
    if (complete == first_rows(used)) [[likely]]
      return 0;

    for_each_lane(first_rows(used) & ~loaded,
                  [&](std::size_t lane) { hand_on(entry(lane).row, nullptr, rest); });
    const RowSet passed = loaded & tile.passed();
    const RowSet hard = loaded & ~(complete | passed);
    if (hard != 0) tile.prepare_outcomes();
    for_each_lane(hard, [&](std::size_t lane) {
      Scratch beyond = rest;
      const TileOutcome outcome = tile.outcome(lane, beyond, entry(lane).report);
      hand_on(entry(lane).row, &outcome, beyond);
    });
    return passed;
  }

  ROOTNET_NOINLINE void hand_on(std::size_t i, const TileOutcome* tried, const Scratch& rest) const {
    const Task task{is_complex<T>, std::numeric_limits<RealOf<T>>::digits, options,
                    first_stage<Method, is_complex<T>>(seeds), tried};
    solve_in_stages(std::span(row(i), n + 1), task, rest, sink.outputs()[i]);
    order_like(seeds, rest, sink.outputs()[i]);
    sink.finish(i);
  }
};

/// The sink of a single call.
template <class Real>
struct OneRow {
  Destination<Real> out;
  std::size_t degree;

  const OneRow& outputs() const { return *this; }
  const Destination<Real>& operator[](std::size_t /*row*/) const { return out; }
  void expect_simple_roots(std::size_t /*first*/, std::size_t /*count*/) const {
    std::fill_n(out.multiplicities, degree, 1);
  }
  void finish(std::size_t /*row*/) const {}
};

/// Solves one row of ascending coefficients, which must not be empty, without the formulas' short path.
template <class Method, class T, class Seeds>
void route_row(std::span<const T> a, const Seeds& seeds, const Options& options, const Scratch& scratch,
               const Destination<RealOf<T>>& out) {
  OneRow<RealOf<T>> sink{out, a.size() - 1};
  Router<Method, 1, T, Seeds, OneRow<RealOf<T>>>{a.data(), 1, sink.degree, seeds, options, scratch, sink}
      .run();
}

/// The same with it. `scratch()` is called only if there is a need.
template <class Method, class T, class Seeds, class GetScratch>
ROOTNET_INLINE void solve_row(std::span<const T> a, const Seeds& seeds, const Options& options,
                              const GetScratch& scratch, const Destination<RealOf<T>>& out) {
  if constexpr (polishable<T> && MaySuffice<Seeds>) {
    const std::size_t n = a.size() - 1;
    if (options.tolerance.is_zero() && n >= 2 && defers_to_formulas(seeds, n) &&
        solve_low_degree(a.data(), n, out))
      return;
  }
  route_row<Method>(a, seeds, options, scratch(), out);
}

}  // namespace rootnet::detail
