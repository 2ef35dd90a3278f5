#pragma once

// From cells to brackets. A `Source` is Monomials or Orthogonal: it gives Taylor models of the function.

#include <rootnet/roots/detail/real/brackets.hpp>
#include <rootnet/roots/detail/real/taylor_model.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>

namespace rootnet::detail::isolation {

/// Adds the given lanes, whose cells hold one root. The guess is the root of the parabola through the ends
/// and the middle.
template <int Steps, class P, std::size_t Degree>
ROOTNET_INLINE void add_crossings(unsigned lanes, const Cells<P>& cells, const TaylorModel<P, Degree>& model,
                                  const Shape<P>& shape, Brackets& brackets) {
  const P middle = model.t[0] + model.t[0];
  const P rise = 0.5 * (shape.right - shape.left);
  const P spread = sqrt(abs(mul_add(middle - (shape.left + shape.right), middle, rise * rise)));
  const auto rising = shape.left < 0;
  P s = middle / select(rising, -rise - spread, spread - rise);
  for (int step = 0; step < Steps; ++step) s = min(max(s - Jet<P>::at(s, model).halley_step(), P(-1)), P(1));
  brackets.add(lanes, cells.at(s), cells.centre - cells.half, cells.centre + cells.half,
               select(rising, -cells.chart, cells.chart));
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
                                      Brackets& brackets) {
  const P sign = select(shape.bending > 0, P(1), P(-1));
  P s = 0;
  const auto descend = [&](int steps) ROOTNET_INLINE_LAMBDA {
    for (int step = 0; step < steps; ++step) {
      const auto jet = Jet<P>::at(s, model);
      s = min(max(s - 0.5 * jet.slope / jet.half_curvature, P(-1)), P(1));
    }
    return cells.at(s);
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

  P bottom = descend(2);
  const auto jet = Jet<P>::at((bottom - cells.centre) / cells.half, model);
  judge(bottom, jet.value, shape.error, mul_add(model.growth, shape.error, abs(jet.slope)),
        jet.half_curvature);
  if (open == 0) return {lanes};

  bottom = descend(3);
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

  /// The ends of wide noisy stretches of a series take about 100 octets per degree.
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

/// Adds a bracket for each root in the cells. Cells that their models leave
/// open are cut into eight, and get twice the precision once rounding is what blurs them.
template <std::size_t Words, class Source>
ROOTNET_NOINLINE bool isolate(const Source& source, const Octet& octet, Search& search) {
  if (search.octets_left-- == 0 || !search.brackets.has_room(2 * octet_size)) return false;
  unsigned open = 0;
  unsigned blurred = 0;
  unsigned hopeless = 0;
  unsigned above = 0;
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
      if (const unsigned valleys = lanes & shape.is_valley().lanes(); valleys != 0) {
        const Outcome outcome = settle_valleys(valleys, source, cells, model, shape, search.brackets);
        lanes &= ~outcome.settled;
        hopeless |= outcome.hopeless << i;
      }
      // Below these widths the parts of a cell would not cover it, or their powers would underflow.
      const auto divisible = cells.half > max(0x1p-38 * source.scale(cells.centre), P(0x1p-110));
      hopeless |= (lanes & ~(divisible & (shape.error < infinity)).lanes()) << i;
      blurred |= ((Words == 1 ? 0x1p10 : 0x1p2) * model.rounding > model.norm()).lanes() << i;
      open |= lanes << i;
    }
  };
  simd::dispatch(examine, std::conditional_t < Words == 1, simd::Wide, simd::Narrow > {});

  open = search.prune(open, above);
  if ((open & (Words == 1 ? hopeless : hopeless | blurred)) != 0) return false;
  for (; open != 0; open &= open - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(open));
    Octet parts;
    simd::dispatch(
        [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
          using P = simd::Pack<double, Isa>;
          const Cells<P> whole{octet.centre[i], octet.half[i], octet.chart[i]};
          for (std::size_t j = 0; j < octet_size; j += P::size) {
            const P s = mul_add(P::load(lane_numbers + j), P(2.0 / octet_size), P(1.0 / octet_size - 1));
            Cells<P>{whole.at(s), whole.half * (overlap / octet_size), whole.chart}.store(parts, j);
          }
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
