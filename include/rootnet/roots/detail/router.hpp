#pragma once

// Where every polynomial enters, alone or in a batch: to a formula or a tile, which finish an ordinary one,
// and otherwise on to the pipeline.

#include <rootnet/polynomial/detail/coefficients.hpp>
#include <rootnet/roots/detail/lanes/large.hpp>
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

/// Solves `count` rows of degree n that stand back to back, `Rows` at a time. Row i is written to
/// `sink.destination(i)`, and then `sink.finish(destination)` is called.
template <class Method, std::size_t Rows, class T, class Seeds, class Sink>
ROOTNET_INLINE void route(const T* rows, std::size_t count, std::size_t n, const Seeds& seeds,
                          const Options& options, Scratch scratch, Sink& sink) {
  using Out = Destination<RealOf<T>>;
  const auto row = [&](std::size_t i) { return rows + (Rows == 1 ? i : std::min(i, count - 1)) * (n + 1); };
  const auto hand_on = [&](std::size_t i, const TileOutcome* tried, const Scratch& rest, const Out& out) {
    const Task task{is_complex<T>, std::numeric_limits<RealOf<T>>::digits, options,
                    first_stage<Method, is_complex<T>>(seeds), tried};
    solve_in_stages(std::span(row(i), n + 1), task, rest, out);
  };
  // Calls `start(first)` for each tile of rows, and then `solve(row, lane, out)` for each row of it.
  const auto for_each_row = [&](const auto& start, const auto& solve) ROOTNET_INLINE_LAMBDA {
    for (std::size_t first = 0; first < count; first += Rows) {
      start(first);
      for (std::size_t lane = 0; lane < Rows && first + lane < count; ++lane) {
        const Out out = sink.destination(first + lane);
        solve(first + lane, lane, out);
        order_like(seeds, scratch, out);
        sink.finish(out);
      }
    }
  };

  constexpr bool has_formulas = polishable<T> && !is_complex<T>;
  if constexpr (has_formulas && DefersToFormulas<Seeds>) {
    if (n == 2) {
      Quadratics<T, Rows> tile;
      return for_each_row(
          [&](std::size_t first) ROOTNET_INLINE_LAMBDA {
            for (std::size_t lane = 0; lane < Rows; ++lane) tile.load(lane, row(first + lane));
            in_lanes<Working<T>, Rows>([&](const auto& lanes) ROOTNET_INLINE_LAMBDA { tile.solve(lanes); });
          },
          [&](std::size_t i, std::size_t lane, const Out& out) ROOTNET_INLINE_LAMBDA {
            if (!tile.write(lane, out)) hand_on(i, nullptr, scratch, out);
          });
    }
  }
  if constexpr (polishable<T>) {
    // From degree 32 on, it pays to see first whether the polynomial is one in x^k.
    const bool is_sparse =
        Rows == 1 && n >= 32 && DefersToFormulas<Seeds> && rows[1] == T(0) && rows[n - 1] == T(0);
    if (n > (has_formulas ? 1 : 0) && n < large_degree && !is_sparse) {
      Tile<T, Rows> tile(n, scratch);
      std::array<bool, Rows> loaded;
      return for_each_row(
          [&](std::size_t first) ROOTNET_INLINE_LAMBDA {
            const bool normalise = Rows > 1 || !tile.template seeds_suffice<Seeds>();
            for (std::size_t lane = 0; lane < Rows; ++lane)
              loaded[lane] = tile.load(lane, row(first + lane), normalise);
            if (Rows > 1 || loaded[0]) tile.template solve<Method>(seeds);
          },
          [&](std::size_t i, std::size_t lane, const Out& out) ROOTNET_INLINE_LAMBDA {
            if (!loaded[lane]) return hand_on(i, nullptr, scratch, out);
            if (tile.write(lane, out)) return;
            Scratch rest = scratch;
            const TileOutcome outcome = tile.outcome(lane, rest);
            hand_on(i, &outcome, rest, out);
          });
    }
  }
  for_each_row([](std::size_t /*first*/) {},
               [&](std::size_t i, std::size_t /*lane*/, const Out& out) ROOTNET_INLINE_LAMBDA {
                 if constexpr (has_formulas) {
                   if (n == 1 && solve_linear(row(i), out)) return;
                 }
                 hand_on(i, nullptr, scratch, out);
               });
}

template <class Real>
struct OneRow {
  const Destination<Real>& out;

  const Destination<Real>& destination(std::size_t /*row*/) const { return out; }
  void finish(const Destination<Real>& /*written*/) const {}
};

/// Solves one row of ascending coefficients, which must not be empty.
template <class Method, class T, class Seeds>
void solve_row(std::span<const T> a, const Seeds& seeds, const Options& options, const Scratch& scratch,
               const Destination<RealOf<T>>& out) {
  OneRow<RealOf<T>> sink{out};
  route<Method, 1>(a.data(), 1, a.size() - 1, seeds, options, scratch, sink);
}

}  // namespace rootnet::detail
