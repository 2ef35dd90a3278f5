#pragma once

// Most polynomials of degree 3 to 5 are settled by one look at eight or sixteen cells, with Descartes' rule
// of signs. This does only that, in registers, and leaves all else to the search. See "Small degrees" in
// docs/proofs.md.

#include <rootnet/roots/detail/real/cover.hpp>
#include <rootnet/roots/detail/real/polish.hpp>
#include <rootnet/roots/detail/real/writers.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>

namespace rootnet::detail::isolation {

/// Calls `body(Fixed<degree>{})` if the degree has kernels of its own.
template <class Result, class Body>
ROOTNET_INLINE Result with_small_degree(std::size_t degree, Result otherwise, const Body& body) {
  if (degree == 3) return body(Fixed<3>{});
  if (degree == 4) return body(Fixed<4>{});
  if (degree == 5) return body(Fixed<5>{});
  return otherwise;
}

/// Processors without a fused multiply-add are too few to be worth the time that these kernels take to
/// compile.
template <class P>
inline constexpr bool takes_a_glance = P::fuses;

/// The signs of a polynomial's Bernstein coefficients on cells that do not overlap.
template <class P, std::size_t Degree>
struct Glance {
  P a[Degree + 1];  ///< The coefficients in each cell's chart.
  P left;
  P middle;
  P right;
  unsigned one_root;
  unsigned crowded;  ///< The cells with two sign changes or more.
  unsigned blurred;  ///< The cells with a sign that rounding hides.

  template <class Real>
  ROOTNET_INLINE Glance(const Real* ascending, const Cells<P>& cells) {
    const auto reversed = cells.reversed();
    P t[Degree + 1];
    ROOTNET_UNROLL
    for (std::size_t k = 0; k <= Degree; ++k)
      t[k] = a[k] = select(reversed, P(ascending[Degree - k]), P(ascending[k]));
    ROOTNET_UNROLL
    for (std::size_t j = 0; j < Degree; ++j) {
      ROOTNET_UNROLL
      for (std::size_t k = Degree; k > j; --k) t[k - 1] = mul_add(t[k], cells.centre, t[k - 1]);
    }
    const P radius = abs(cells.centre) + cells.half;
    P half_power = cells.half;
    P majorant = abs(a[Degree]);
    ROOTNET_UNROLL
    for (std::size_t j = 1; j <= Degree; ++j, half_power *= cells.half) {
      t[j] *= half_power;
      majorant = mul_add(majorant, radius, abs(a[Degree - j]));
    }
    P b[Degree + 1];
    to_bernstein<Degree>(t, b);

    P least = abs(b[0]);
    unsigned negative = (b[0] < 0).lanes();
    unsigned once = 0;
    unsigned twice = 0;
    ROOTNET_UNROLL
    for (std::size_t i = 1; i <= Degree; ++i) {
      least = min(least, abs(b[i]));
      const unsigned change = negative ^ (b[i] < 0).lanes();
      negative ^= change;
      twice |= once & change;
      once |= change;
    }
    const P limit = where((cells.half > 0x1p-100) & (radius < 0x1p100), P(0x1p500));
    const auto known = (least > mul_add(majorant, P(32 * Degree * u), P(0x1p-500))) & (majorant < limit);
    one_root = once & ~twice;
    crowded = twice;
    blurred = (!known).lanes();
    left = b[0];
    middle = t[0];
    right = b[Degree];
  }
};

/// Sorts the first `count` of `Size` values, without a branch that depends on them.
template <std::size_t Size>
ROOTNET_INLINE void sort_few(double* values, int count) {
  std::fill_n(values + count, Size, infinity);
  ROOTNET_UNROLL
  for (std::size_t i = 1; i < Size; ++i) {
    ROOTNET_UNROLL
    for (std::size_t j = i; j > 0; --j) {
      const double least = std::min(values[j - 1], values[j]);
      values[j] = std::max(values[j - 1], values[j]);
      values[j - 1] = least;
    }
  }
}

/// A bound moved outwards, to take in the roots just beyond it that count. In double, those blur its cell.
ROOTNET_INLINE double padded(double bound, double direction, const Target& target) {
  return target.unit <= u ? bound : bound + direction * padding * std::abs(bound);
}

template <class P>
ROOTNET_INLINE Cells<P> padded_cell(double low, double high, const Target& target) {
  const double from = padded(low, -1, target);
  const double to = padded(high, 1, target);
  return {0.5 * (from + to), 0.5 * (to - from), 1};
}

/// Equal cells serve an interval if it is no wider than this.
inline constexpr double short_interval = 16;

/// Up to this width they seldom need cutting, and their guesses are good.
inline constexpr double narrow_interval = 2;

/// Whether one of Halley's steps is then enough. A float has fewer digits to find.
constexpr bool one_step_serves(std::size_t degree, const Target& target) {
  return degree <= 4 || target.unit > u;
}

/// The whole line, from left to right.
inline constexpr Octet whole_line{{-0.25, -0.75, -0.75, -0.25, 0.25, 0.75, 0.75, 0.25},
                                  {0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25},
                                  {2, 2, 1, 1, 1, 1, 2, 2}};

/// In place of a number of roots.
inline constexpr int needs_cuts = -1;
inline constexpr int needs_search = -2;

/// Appends the roots of the cells that hold one. `in_x` says that no cell is reversed.
template <class P, std::size_t Degree>
ROOTNET_INLINE bool append_roots(const Glance<P, Degree>& glance, const Cells<P>& cells, bool in_x,
                                 bool narrow, double low, double high, const Target& target, double* roots,
                                 int& count) {
  const auto coefficient = [&](std::size_t k)
                               ROOTNET_INLINE_LAMBDA { return Compensated<P, 2>(glance.a[k]); };
  const P guess = cells.at(parabola_root(glance.left, glance.middle, glance.right));
  const auto last = polish(Fixed<Degree>{}, coefficient, guess, narrow, glance.one_root, target);
  const P x = in_x ? last.point + last.step : last.root(cells.reversed());
  const auto inside =
      last.lands_in(cells.centre - cells.half, cells.centre + cells.half, abs(last.point), target);
  x.store_lanes(roots + count, glance.one_root);
  count += std::popcount(glance.one_root);
  return (glance.one_root & ~(inside & (x >= low) & (x <= high)).lanes()) == 0;
}

/// The first try, for a narrow interval or the whole line. It returns the number of roots.
template <std::size_t Degree, bool WholeLine, class Real>
ROOTNET_INLINE int glance_once(const Real* a, double low, double high, double* roots) {
  const auto look = [=]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    int count = 0;
    if constexpr (takes_a_glance<P>) {
      constexpr Target target = Target::of<Real>();
      for (std::size_t i = 0; i < octet_size; i += P::size) {
        const auto cells =
            WholeLine ? Cells<P>::load(whole_line, i) : padded_cell<P>(low, high, target).eighths(i, 1);
        const Glance<P, Degree> glance(a, cells);
        if ((glance.blurred | glance.crowded) != 0) return glance.blurred != 0 ? needs_search : needs_cuts;
        if (glance.one_root != 0 &&
            !append_roots(glance, cells, !WholeLine, !WholeLine && one_step_serves(Degree, target), low, high,
                          target, roots, count))
          return needs_search;
      }
    }
    return takes_a_glance<P> ? count : needs_search;
  };
  return simd::dispatch(look, simd::Wide{});
}

/// The second try, for any interval, which cuts a few crowded cells into eight.
template <std::size_t Degree>
ROOTNET_NOINLINE int glance_and_cut(const double* a, double low, double high, const Target& target,
                                    double* roots) {
  const auto look = [=, &target]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    int count = 0;
    if constexpr (takes_a_glance<P>) {
      const bool in_x = high - low <= short_interval;
      Octet queue[8];
      std::size_t octets = 1;
      if (in_x) {
        padded_cell<P>(low, high, target).cut(queue[0], 1);
      } else {
        octets = lay_cover<P, false>(padded(low, -1, target), padded(high, 1, target),
                                     typical_size(a, Degree), Degree, queue);
      }
      for (std::size_t i = 0; i < octets * octet_size; i += P::size) {
        const Octet& octet = queue[i / octet_size];
        const auto cells = Cells<P>::load(octet, i % octet_size);
        const Glance<P, Degree> glance(a, cells);
        if (glance.blurred != 0) return needs_search;
        for (unsigned left = glance.crowded << i % octet_size; left != 0; left &= left - 1) {
          if (octets == std::size(queue)) return needs_search;
          const int j = std::countr_zero(left);
          Cells<P>{octet.centre[j], octet.half[j], octet.chart[j]}.cut(queue[octets++], 1);
        }
        if (glance.one_root != 0 &&
            !append_roots(glance, cells, in_x, false, low, high, target, roots, count))
          return needs_search;
      }
      sort_few<Degree>(roots, count);
    }
    return takes_a_glance<P> ? count : needs_search;
  };
  return simd::dispatch(look, simd::Wide{});
}

/// Writes the roots and returns their number, which is negative if the search must take over.
/// `is_crowded` says that the first try is known to fail.
template <std::size_t Degree, class Real>
ROOTNET_INLINE int find_at_a_glance(Fixed<Degree> /*degree*/, const Real* a, double low, double high,
                                    bool is_crowded, const RealDestination<Real>& out) {
  if (!(low < high)) return needs_search;
  double roots[2 * Degree + octet_size];
  int count = needs_cuts;
  if (!is_crowded && high - low <= narrow_interval) {
    count = glance_once<Degree, false>(a, low, high, roots);
  } else if constexpr (Degree <= 4) {
    if (!is_crowded && low == -infinity && high == infinity)
      count = glance_once<Degree, true>(a, low, high, roots);
  }
  if (count == needs_cuts) {
    double wide[Degree + 1];
    std::copy_n(a, Degree + 1, wide);
    count = glance_and_cut<Degree>(wide, low, high, Target::of<Real>(), roots);
  }
  if (count <= 0) return count;
  // Copying them all, with whatever follows the last, saves a mispredicted branch.
  ROOTNET_UNROLL
  for (std::size_t k = 0; k < Degree; ++k) out.roots[k] = static_cast<Real>(roots[k]);
  for (int k = 0; (out.radii != nullptr || out.multiplicities != nullptr) && k < count; ++k)
    RootWriter<Real>::set_simple(out, static_cast<std::size_t>(k), roots[k]);
  return count;
}

}  // namespace rootnet::detail::isolation
