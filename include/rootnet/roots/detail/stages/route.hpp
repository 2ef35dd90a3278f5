#pragma once

// Chooses the path of one polynomial.

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/detail/lanes/quadratic.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/stages/matching.hpp>
#include <rootnet/roots/detail/stages/stages.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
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

/// Finishes a row that has been through a tile. `scratch` must not overlap the tile's.
template <class Method, class T, std::size_t Rows>
ROOTNET_NOINLINE void resume_row(const Tile<T, Rows>& tile, std::size_t row, std::span<const T> a,
                                 const Options& options, const Scratch& scratch,
                                 const Destination<RealOf<T>>& out) {
  Stages<T> stages(a, 0, options, scratch);
  stages.resume(tile, row);
  stages.template finish<Method>(out);
}

/// Solves a row that no tile would take. It may hold anything.
template <class Method, class T, class Seeds>
ROOTNET_NOINLINE void solve_odd_row(std::span<const T> row, const Seeds& seeds, const Options& options,
                                    const Scratch& scratch, const Destination<RealOf<T>>& out) {
  const std::span<const T> a = trimmed(row);
  if (a.empty() || !std::all_of(a.begin(), a.end(), is_finite<T>)) {
    *out.report = {.status = Status::invalid_input};
    return;
  }
  std::size_t zeros = 0;
  while (a[zeros] == T(0)) ++zeros;
  if (zeros + 1 == a.size()) {
    for (std::size_t i = 0; i < zeros; ++i) out.set(i, 0, 0, 0, static_cast<int>(zeros));
    *out.report = {.degree = static_cast<int>(zeros)};
    return;
  }
  Stages<T> stages(a.subspan(zeros), zeros, options, scratch);
  stages.template start<Method>(seeds);
  stages.template finish<Method>(out);
}

/// Puts the roots in the order that the seeds ask for, if any.
template <class Seeds, class Real>
void order_like([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] const Scratch& scratch,
                [[maybe_unused]] const Destination<Real>& out) {
  if constexpr (std::is_base_of_v<WarmStart, Seeds>) {
    if (static_cast<std::size_t>(out.report->degree) == seeds.degree())
      follow_points(seeds.points(), out, scratch);
  }
}

/// A real root of degree 1 is one correctly rounded division, if that stays well in range.
template <class T>
bool solve_linear([[maybe_unused]] std::span<const T> a, [[maybe_unused]] const Destination<RealOf<T>>& out) {
  if constexpr (std::is_floating_point_v<T>) {
    const T root = -a[0] / a[1];
    const T radius = std::abs(root) * std::numeric_limits<T>::epsilon() / 2;
    if (!std::isnormal(radius)) return false;
    out.set(0, root, 0, radius, 1);
    *out.report = {.degree = 1};
    return true;
  }
  return false;
}

/// Whether degree 2 goes to `Quadratics` first. Seeds that a caller has chosen are always used.
template <class T, class Seeds>
inline constexpr bool has_quadratic_formula =
    polishable<T> && !is_complex<T> && std::is_same_v<Seeds, NewtonPolygonSeeds>;

/// Solves a row that a formula can prove, and returns false for any other.
template <class Seeds, class T>
ROOTNET_INLINE bool solve_by_formula(std::span<const T> a, const Destination<RealOf<T>>& out) {
  if constexpr (has_quadratic_formula<T, Seeds>) {
    if (a.size() == 3) {
      bool solved = false;
      in_lanes<Working<T>, 1>([&](const auto& lanes) ROOTNET_INLINE_LAMBDA {
        Quadratics<T, 1> quadratic;
        quadratic.load(0, a.data());
        quadratic.solve(lanes);
        solved = quadratic.write(0, out);
      });
      return solved;
    }
  }
  return a.size() == 2 && solve_linear(a, out);
}

/// Solves a row of ordinary degree and scale, and returns false for any other.
template <class Method, class T, class Seeds>
ROOTNET_INLINE bool solve_ordinary_row(std::span<const T> a, const Seeds& seeds, const Options& options,
                                       Scratch scratch, const Destination<RealOf<T>>& out) {
  const std::size_t n = a.size() - 1;
  if (n == 0 || n >= large_degree) return false;
  Tile<T, 1> tile(n, scratch);
  if (!tile.load(0, a.data(), !tile.template seeds_suffice<Seeds>())) return false;
  tile.template solve<Method>(seeds);
  if (!tile.write(0, out)) resume_row<Method>(tile, 0, a, options, scratch, out);
  return true;
}

/// Solves one row of ascending coefficients, which must not be empty.
template <class Method, class T, class Seeds>
void solve_row(std::span<const T> a, const Seeds& seeds, const Options& options, const Scratch& scratch,
               const Destination<RealOf<T>>& out) {
  bool solved = false;
  if constexpr (polishable<T>)
    solved = solve_by_formula<Seeds>(a, out) || solve_ordinary_row<Method>(a, seeds, options, scratch, out);
  if (!solved) solve_odd_row<Method>(a, seeds, options, scratch, out);
  order_like(seeds, scratch, out);
}

}  // namespace rootnet::detail
