#pragma once

// Chooses the path of one polynomial.

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/lanes/tile.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/stages/discs.hpp>
#include <rootnet/roots/stages/stages.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace rootnet::detail {

/// The scratch that `solve_row` needs at this degree.
template <class T>
constexpr std::size_t row_bytes(std::size_t degree) {
  return (degree < large_degree ? Tile<T, 1>::bytes(degree) : Tile<T, 1>::bytes(large_degree)) +
         Stages<T>::bytes(degree) + Scratch::alignment;
}

[[noreturn]] inline void refuse_degree(std::size_t degree, std::size_t seeder_degree) {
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

/// Finishes a row that has been through a tile. `scratch` must not overlap the tile's.
template <class Method, class T, std::size_t Rows>
ROOTNET_NOINLINE Report resume_row(const Tile<T, Rows>& tile, std::size_t row, std::span<const T> a,
                                   const Options& options, const Scratch& scratch,
                                   const Destination<RealOf<T>>& out) {
  Stages<T> stages(a, 0, options, scratch);
  stages.resume(tile, row);
  return stages.template finish<Method>(out);
}

/// Solves a row that no tile would take. It may hold anything.
template <class Method, class T, class Seeds>
ROOTNET_NOINLINE Report solve_odd_row(std::span<const T> row, const Seeds& seeds, const Options& options,
                                      const Scratch& scratch, const Destination<RealOf<T>>& out) {
  const std::span<const T> a = trimmed(row);
  if (a.empty() || !std::all_of(a.begin(), a.end(), is_finite<T>)) return {.status = Status::invalid_input};
  std::size_t zeros = 0;
  while (a[zeros] == T(0)) ++zeros;
  if (zeros + 1 == a.size()) {
    std::fill_n(out.roots, zeros, RealOf<T>(0));
    std::fill_n(out.radii, zeros, 0);
    std::fill_n(out.multiplicities, zeros, static_cast<int>(zeros));
    return {.degree = static_cast<int>(zeros)};
  }
  Stages<T> stages(a.subspan(zeros), zeros, options, scratch);
  stages.template start<Method>(seeds);
  return stages.template finish<Method>(out);
}

/// Puts the roots in the order that the seeds ask for, if any.
template <class Seeds, class Real>
void order_like([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] const Report& report,
                [[maybe_unused]] const Scratch& scratch, [[maybe_unused]] const Destination<Real>& out) {
  if constexpr (std::is_same_v<Seeds, WarmStart>) {
    if (static_cast<std::size_t>(report.degree) == seeds.degree())
      follow_points(seeds.points(), out, scratch);
  }
}

/// Solves one row of ascending coefficients, which must not be empty.
template <class Method, class T, class Seeds>
Report solve_row(std::span<const T> a, const Seeds& seeds, const Options& options, const Scratch& scratch,
                 const Destination<RealOf<T>>& out) {
  const Report report = [&] {
    if (const std::size_t n = a.size() - 1; n > 0 && n < large_degree) {
      Scratch rest = scratch;
      if (Tile<T, 1> tile(n, rest); tile.load(0, a.data())) {
        tile.template solve<Method>(seeds);
        return tile.proof.write(0, out) ? tile.report(0) : resume_row<Method>(tile, 0, a, options, rest, out);
      }
    }
    return solve_odd_row<Method>(a, seeds, options, scratch, out);
  }();
  order_like(seeds, report, scratch, out);
  return report;
}

}  // namespace rootnet::detail
