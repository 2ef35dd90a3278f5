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
  P guess;
  unsigned one_root;
  unsigned open;  ///< The cells that may hold more roots, or one close to an edge.

  template <class Real>
  ROOTNET_INLINE Glance(const Real* ascending, const Cells<P>& cells, const Target& target) {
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
    const auto known =
        (least > mul_add(majorant, P(256 * Degree * target.unit), P(0x1p-500))) & (majorant < limit);
    one_root = once;
    open = twice | (!known).lanes();
    guess = mul_add((b[0] + b[Degree]) * cells.half, rough_reciprocal(b[0] - b[Degree]), cells.centre);
  }
};

/// Equal cells serve an interval if it is no wider than this.
inline constexpr double short_interval = 16;

template <class P>
ROOTNET_INLINE Cells<P> equal_cells(double low, double high, std::size_t i) {
  const P half = (high - low) * (0.5 / octet_size);
  return {mul_add(mul_add(P::load(lane_numbers + i), P(2), P(1)), half, P(low)), half, P(1)};
}

/// What `Cover::lay` gives for the whole line and size 1.
inline constexpr Cover whole_line = [] {
  Cover cover{2, {}};
  for (std::size_t i = 0; i < octet_size; ++i) {
    const std::size_t from_zero = std::min(i, octet_size - 1 - i);
    for (std::size_t o = 0; o < 2; ++o) {
      cover.octet[o].centre[i] = (o == 0 ? -1 : 1) * (0.125 + 0.25 * static_cast<double>(from_zero));
      cover.octet[o].half[i] = 0.125;
      cover.octet[o].chart[i] = (i < octet_size / 2) == (o == 0) ? 2 : 1;
    }
  }
  return cover;
}();

/// Returns the number of roots, or -1 if this is not enough.
template <std::size_t Degree, class Real>
ROOTNET_INLINE int find_at_a_glance(Fixed<Degree> degree, const Real* a, double low, double high,
                                    const RealDestination<Real>& out) {
  const auto look = [=, &out]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    if constexpr (!takes_a_glance<P>) {
      return -1;
    } else {
      constexpr Target target = Target::of<Real>();
      const bool equal = high - low <= short_interval;
      if (!(low < high)) return -1;
      Cover laid;
      const Cover* cover = &whole_line;
      if (!equal && (low > -infinity || high < infinity)) {
        laid.lay<P, false>(low, high, typical_size(a, Degree), Degree);
        cover = &laid;
      }
      double roots[Degree + octet_size];
      int count = 0;
      for (std::size_t i = 0; i < (equal ? 1 : cover->octets) * octet_size; i += P::size) {
        const auto cells = equal ? equal_cells<P>(low, high, i)
                                 : Cells<P>::load(cover->octet[i / octet_size], i % octet_size);
        const Glance<P, Degree> glance(a, cells, target);
        if (glance.open != 0) return -1;
        if (glance.one_root == 0) continue;
        const auto coefficient = [&](std::size_t k)
                                     ROOTNET_INLINE_LAMBDA { return Compensated<P, 2>(glance.a[k]); };
        const auto last = polish(degree, coefficient, glance.guess, glance.one_root, target);
        const auto inside =
            last.lands_in(cells.centre - cells.half, cells.centre + cells.half, abs(last.point), target);
        if ((glance.one_root & ~inside.lanes()) != 0) return -1;
        (equal ? last.point + last.step : last.root(cells.reversed()))
            .store_lanes(roots + count, glance.one_root);
        count += std::popcount(glance.one_root);
      }
      if (count == 0) return 0;
      ROOTNET_UNROLL
      for (std::size_t k = 0; k < Degree; ++k) out.roots[k] = static_cast<Real>(roots[k]);
      for (int k = 0; out.radii != nullptr && k < count; ++k)
        RootWriter<Real>::set_simple(out, static_cast<std::size_t>(k), roots[k]);
      return count;
    }
  };
  return simd::dispatch(look, simd::Wide{});
}

}  // namespace rootnet::detail::isolation
