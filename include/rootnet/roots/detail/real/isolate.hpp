#pragma once

// From cells to brackets. A `Source` is Monomials or Orthogonal: it gives Taylor models of the function.

#include <rootnet/roots/detail/real/brackets.hpp>
#include <rootnet/roots/detail/real/taylor_model.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <bit>
#include <cstddef>

namespace rootnet::detail::isolation {

/// Adds the given lanes, whose cells hold one root.
template <int Steps, class P, std::size_t Degree>
ROOTNET_INLINE void add_crossings(unsigned lanes, const Cells<P>& cells, const TaylorModel<P, Degree>& model,
                                  const Shape<P>& shape, Brackets& brackets) {
  P s = parabola_root(shape.left, model.t[0], shape.right);
  for (int step = 0; step < Steps; ++step) s = min(max(s - Jet<P>::at(s, model).halley_step(), P(-1)), P(1));
  brackets.add(lanes, cells.at(s), cells.centre - cells.half, cells.centre + cells.half,
               select(shape.left < 0, -cells.chart, cells.chart));
}

/// Lanes, by what became of them.
struct Outcome {
  unsigned settled = 0;
  unsigned hopeless = 0;
};

/// Settles cells in which f bends away from zero, by its value at the bottom of the valley. That takes the
/// same time however close the two roots are.
template <class Source, class P, std::size_t Degree>
ROOTNET_INLINE Outcome settle_valleys(unsigned lanes, const Source& source, const Cells<P>& cells,
                                      const TaylorModel<P, Degree>& model, const Shape<P>& shape,
                                      Brackets& brackets, P& bottom) {
  const P sign = select(shape.curvature > 0, P(1), P(-1));
  // Newton's method on the model's slope. Each point is a double, so that f can be evaluated there too.
  constexpr double inside = 1 - 0x1p-11;  // so that rounding leaves the point in the cell
  P s = 0;
  Jet<P> jet{model.t[0], model.t[1], model.t[2]};
  const auto descend = [&]() ROOTNET_INLINE_LAMBDA {
    s = min(max(mul_add(-0.5 * jet.slope, rough_reciprocal(jet.half_curvature), s), P(-inside)), P(inside));
    bottom = cells.at(s);
  };
  unsigned open = lanes;
  // The slope is in s. A convex function stays above the parabola of its least curvature.
  const auto judge = [&](const P& x, const P& value, const P& error, const P& greatest_slope,
                         const P& half_curvature) ROOTNET_INLINE_LAMBDA {
    const P height = sign * value;
    open &= ~(height - error > 0.51 * greatest_slope * (greatest_slope / shape.convexity)).lanes();
    if (const unsigned pairs = open & (height < -error).lanes(); pairs != 0) {
      const P distance = cells.half * sqrt(abs(value / half_curvature));
      brackets.add(pairs, x - distance, cells.centre - cells.half, x, sign * cells.chart);
      brackets.add(pairs, x + distance, x, cells.centre + cells.half, -sign * cells.chart);
      open &= ~pairs;
    }
  };

  descend();
  jet = Jet<P>::at(s, model);
  descend();
  jet = Jet<P>::at((bottom - cells.centre) * (1 / cells.half), model);
  judge(bottom, jet.value, shape.error, mul_add(model.growth, shape.error, abs(jet.slope)),
        jet.half_curvature);
  if (open == 0) return {lanes};

  descend();
  jet = Jet<P>::at(s, model);
  descend();
  const P reach = source.reach(bottom);
  const auto tangent = source.template model<1, 2>(bottom, reach, cells.reversed());
  const P error = mul_add(abs(tangent.t[0]), P(4 * u), tangent.rounding);
  const P slope = mul_add(tangent.growth, tangent.rounding, abs(tangent.t[1])) * (cells.half / reach);
  judge(bottom, tangent.t[0], error, slope, jet.half_curvature);
  return {lanes & ~open, open & (abs(tangent.t[0]) <= error).lanes()};
}

/// The state of one search. It fails if machine arithmetic cannot tell the roots apart.
struct Search {
  Brackets& brackets;
  std::size_t octets_left;
  /// Once a root is known to lie above this, all cells beyond it may be left out.
  double first_above = infinity;
  bool stopped = false;

  /// Far more than even a series needs that is noise from end to end.
  static constexpr std::size_t budget(std::size_t degree) { return 1024 + 512 * degree; }

  /// The open cells that still matter, given those that hold a root.
  unsigned prune(unsigned open, unsigned roots_above) {
    stopped = roots_above != 0;
    return open & ((roots_above & (0 - roots_above)) - 1);
  }
};

template <class P>
ROOTNET_INLINE unsigned roots_above(double bound, const Cells<P>& cells, const Shape<P>& shape) {
  return (shape.one_root & !cells.reversed() & (cells.centre - cells.half > bound)).lanes();
}

/// Adds a bracket for each root in the cells. Cells that their models leave open are cut into eight, and get
/// twice the precision once rounding is what blurs them.
template <std::size_t Words, class Source>
ROOTNET_NOINLINE bool isolate(const Source& source, const Octet& octet, Search& search) {
  if (search.octets_left-- == 0 || !search.brackets.has_room(2 * octet_size)) return false;
  unsigned open = 0;
  unsigned blurred = 0;
  unsigned hopeless = 0;
  unsigned above = 0;
  double spots[octet_size];  // of each open cell, the likeliest place for a multiple root
  const auto examine = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    for (std::size_t i = 0; i < octet_size; i += P::size) {
      const auto cells = Cells<P>::load(octet, i);
      const auto model =
          source.template model<model_degree, Words>(cells.centre, cells.half, cells.reversed());
      const Shape<P> shape(model);
      add_crossings<Source::steps_on_model>(shape.one_root.lanes(), cells, model, shape, search.brackets);
      above |= roots_above(search.first_above, cells, shape) << i;
      unsigned lanes = (!(shape.no_root | shape.one_root)).lanes();
      if (lanes == 0) continue;
      P spot = cells.centre;
      if (const unsigned valleys = lanes & shape.is_valley().lanes(); valleys != 0) {
        P bottom;
        const Outcome outcome = settle_valleys(valleys, source, cells, model, shape, search.brackets, bottom);
        spot = select(shape.is_valley(), bottom, spot);
        lanes &= ~outcome.settled;
        hopeless |= outcome.hopeless << i;
      }
      // Below these widths the parts of a cell would not cover it, or their powers would underflow.
      const auto divisible = cells.half > max(0x1p-38 * source.scale(cells.centre), P(0x1p-110));
      hopeless |= (lanes & ~(divisible & (shape.error < infinity)).lanes()) << i;
      blurred |= ((Words == 1 ? 0x1p6 : 0x1p2) * model.rounding > model.norm() + model.truncation).lanes()
                 << i;
      open |= lanes << i;
      spot.store(spots + i);
    }
  };
  simd::dispatch(examine, WideIf < Words == 1 > {});

  open = search.prune(open, above);
  if (const unsigned failed = open & (Words == 1 ? hopeless : hopeless | blurred); failed != 0) {
    const int i = std::countr_zero(failed);
    search.brackets.failed_at = octet.chart[i] > 1 ? 1 / spots[i] : spots[i];
    return false;
  }
  for (; open != 0; open &= open - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(open));
    Octet parts;
    simd::dispatch(
        [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
          Cells<simd::Pack<double, Isa>>{octet.centre[i], octet.half[i], octet.chart[i]}.cut(parts, overlap);
        },
        simd::Wide{});
    const bool done =
        (blurred >> i & 1) != 0 ? isolate<2>(source, parts, search) : isolate<Words>(source, parts, search);
    if (!done || search.stopped) return done;
  }
  search.stopped = above != 0;
  return true;
}

}  // namespace rootnet::detail::isolation
