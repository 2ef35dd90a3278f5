#pragma once

// Weierstrass's corrections W_i = p(b_i) / (a_n prod (b_i - b_j)) at the open roots' nodes, with bounds on
// their errors. The product also runs over the certified roots, which divides them out. docs/proofs.md has
// the bounds.

#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>
#include <rootnet/roots/detail/stages/nodes.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace rootnet::detail {

/// Lengths are in the unit of the node's exponent.
struct BoundedCorrection {
  ComplexDouble value;
  double error;     ///< The exact W is within this distance.
  double bound;     ///< At least |W|.
  double crowding;  ///< At least the sum of 1 / |b_i - b_j| over all other nodes.
};

/// p at a node, in units of 2^exponent.
struct Residual {
  ComplexDouble value;
  double error;  ///< Besides eps times the value.
  double magnitude;
  double exponent;
  bool is_known;
};

/// Writes the value to rows 0 and 1, and its error, magnitude and exponent to the next three.
inline void evaluate_in_three_words(Block& block, const Terms& terms) {
  in_lanes(block, [&]<class P>(const NodePack<P>& own) ROOTNET_INLINE_LAMBDA {
    TripleValue<P> p(terms, own.z.mantissa);
    const HornerScale<P> scale = wide_horner(terms.all, own.z, p);
    own.write(0, p.rounded());
    own.write(2, p.error(scale.magnitude));
    own.write(3, scale.magnitude);
    own.write(4, scale.exponent);
  });
}

/// Writes a_n prod (b_i - b_j) to rows 0 to 2, normalised, the crowding to row 3, and to row 4 the sum of
/// radius_j / |b_i - b_j|.
inline void multiply_gaps(Block& block, const ScaledComplex& leading, std::span<const ScaledComplex> nodes,
                          const double* radii) {
  in_lanes(block, [&]<class P>(const NodePack<P>& own) ROOTNET_INLINE_LAMBDA {
    Scaled<P> product{
        own.spread(leading.mantissa),
        mul_add(own.z.exponent, static_cast<double>(nodes.size() - 1), leading.exponent.values)};
    P crowding = 0;
    P uncertainty = 0;
    P number = 0;
    for (std::size_t j = 0; j < nodes.size(); ++j, number += 1) {
      const P scale = own.scale_from(nodes[j]);
      const auto is_other = own.differs_from(number);
      const auto gap = select(is_other, own.gap_to(nodes[j], scale), simd::Complex<P>(1));
      const P closeness = where(is_other, 1 / larger_part(gap));
      crowding += closeness;
      uncertainty = mul_add(closeness, scale * radii[j], uncertainty);
      product.mantissa *= gap;
      product.exponent += max(nodes[j].exponent.values - own.z.exponent - own.reach, P(0));
      // Four gaps from 2^-100 to 2^123 stay in range.
      if (j % 4 == 3 || j + 1 == nodes.size()) product = product.normalised();
    }
    own.write(0, product.mantissa);
    own.write(2, product.exponent);
    own.write(3, crowding);
    own.write(4, uncertainty);
  });
}

/// The nodes of a state's discs, with a correction at each open one.
class Corrections {
 public:
  /// Nodes lie on a grid this many bits below their exponent, so that each part is one machine integer.
  static constexpr int node_bits = 60;

  Corrections(State& state, Scratch& scratch)
      : state_(state),
        nodes_(nodes_of(state, scratch)),
        radii_(scratch.take<double>(state.degree())),
        residuals_(scratch.take<Residual>(state.open)),
        divisors_(scratch.take<Divisor>(state.open)),
        corrections_(scratch.take<BoundedCorrection>(state.open), state.open),
        selection_(state.open, scratch) {
    for (std::size_t i = 0; i < state.open; ++i) {
      place(i, nodes_[i].mantissa);
      radii_[i] = 0;
    }
    for (std::size_t j = state.open; j < nodes_.size(); ++j) {
      const auto exponent = static_cast<std::int64_t>(nodes_[j].exponent.values);
      radii_[j] = narrow<double>(state.discs[j].radius * power_of_two(-exponent));
    }
  }

  std::span<const ScaledComplex> nodes() const { return nodes_; }
  std::span<const BoundedCorrection> all() const { return corrections_; }
  const BoundedCorrection& operator[](std::size_t i) const { return corrections_[i]; }
  const Residual& residual(std::size_t i) const { return residuals_[i]; }
  WideComplex node(std::size_t i) const { return to_wide(nodes_[i].mantissa, nodes_[i].exponent); }

  /// Moves node i to a point that is given in its present unit.
  void place(std::size_t i, const ComplexDouble& point) {
    const auto on_grid = [](const Double& x) {
      return static_cast<double>(static_cast<std::int64_t>(x.values * two_to(node_bits))) *
             two_to(-node_bits);
    };
    const ScaledComplex z = ScaledComplex{point, nodes_[i].exponent}.normalised();
    nodes_[i] = {{on_grid(z.mantissa.re), on_grid(z.mantissa.im)}, z.exponent};
    residuals_[i].is_known = false;
  }

  /// Brings the corrections up to date with the nodes. Only those that moved are evaluated again.
  void update() {
    const std::size_t n = nodes_.size();
    selection_.size = 0;
    for (std::size_t i = 0; i < state_.open; ++i) {
      if (!residuals_[i].is_known) selection_.add(i);
    }
    for_each_block(nodes_, selection_.numbers, selection_.size, 2 * n, team(), [&](Block& block) {
      evaluate_in_three_words(block, state_.terms);
      const auto& row = block.values;
      for (std::size_t lane = 0; lane < block.count; ++lane)
        residuals_[block.number(lane)] = {block.complex(0, lane), row[2][lane], row[3][lane], row[4][lane],
                                          true};
    });
    selection_.select_first(state_.open);
    for_each_block(nodes_, selection_.numbers, selection_.size, n, team(), [&](Block& block) {
      multiply_gaps(block, state_.terms.all.back().rounded(), nodes_, radii_);
      for (std::size_t lane = 0; lane < block.count && !team().cancelled(); ++lane) {
        const std::size_t i = block.number(lane);
        divisors_[i] = {{block.complex(0, lane), block.values[2][lane]}, block.values[4][lane]};
        corrections_[i].crowding = block.values[3][lane];
        divide(i);
      }
    });
  }

  /// After `update`: evaluates again in integers wherever three words left too few digits.
  void sharpen() {
    selection_.size = 0;
    for (std::size_t i = 0; i < state_.open; ++i) {
      const BoundedCorrection& w = corrections_[i];
      if (w.crowding < max_crowding && noise(i) > 0x1p-56 + 0x1p-45 * taxicab(w.value).values)
        selection_.add(i);
    }
    if (selection_.size > 0) evaluate_in_integers();
  }

 private:
  struct Divisor {
    ScaledComplex product;
    double uncertainty;  ///< The exact roots in place of the certified centres would change it by this share.
  };

  /// With a node closer than this allows, the product of gaps could underflow.
  static constexpr double max_crowding = 0x1p100;

  Team& team() const { return state_.job.team; }

  /// What takes a residual, divided by the divisor's mantissa, to the node's unit. It is infinite if too
  /// large, and rounded up if too small.
  double unit_of(std::size_t i) const {
    const Double exponent = residuals_[i].exponent - divisors_[i].product.exponent - nodes_[i].exponent;
    return exponent.values > 600 ? std::numeric_limits<double>::infinity()
                                 : clamped_power_of_two(exponent, -700, 600).values;
  }

  /// The error that the evaluation causes in W. A normalised divisor is at least 1.
  double noise(std::size_t i) const { return residuals_[i].error * unit_of(i); }

  void divide(std::size_t i) {
    // Inequality (W) of docs/proofs.md.
    constexpr double u = std::numeric_limits<double>::epsilon() / 2;
    constexpr double negligible = 0x1p-300;
    const double rounding = (4 * static_cast<double>(nodes_.size()) + 16) * u;
    const double relative = rounding + 2 * divisors_[i].uncertainty;
    BoundedCorrection& w = corrections_[i];
    w.value = residuals_[i].value / divisors_[i].product.mantissa * Double(unit_of(i));
    const double size = taxicab(w.value).values;
    w.error = 1.01 * (noise(i) + (size + noise(i)) * relative) + negligible;
    if (!(w.crowding < max_crowding && relative < 0.5 && w.error < 1 / negligible)) {
      w.value = Double(0);
      w.error = std::numeric_limits<double>::infinity();
    }
    w.bound = size + w.error;
  }

  ROOTNET_COLD void evaluate_in_integers() {
    if (!precise_) precise_.emplace(state_.precise());
    team().share(selection_.size, 50 * selection_.size * nodes_.size(), [&](std::size_t k) {
      const std::size_t i = selection_.numbers[k];
      Residual& p = residuals_[i];
      // In this unit the value is about the correction.
      const double unit = (divisors_[i].product.exponent + nodes_[i].exponent).values;
      const auto exponent = static_cast<std::int64_t>(nodes_[i].exponent.values);
      constexpr int tolerance_bits = 80;  // enough to outlast moves of the neighbours
      const std::optional<GridPoint> value = (*precise_)(GridPoint::truncated(node(i), exponent - node_bits),
                                                         static_cast<std::int64_t>(unit) - tolerance_bits);
      if (!value) return;
      const WideComplex rounded =
          value->rounded() * as_complex(power_of_two(-static_cast<std::int64_t>(unit)));
      p = {{narrow<double>(real(rounded)), narrow<double>(imag(rounded))},
           two_to(-tolerance_bits),
           0,
           unit,
           true};
      divide(i);
    });
  }

  State& state_;
  std::span<ScaledComplex> nodes_;
  double* radii_;
  Residual* residuals_;
  Divisor* divisors_;
  std::span<BoundedCorrection> corrections_;
  Selection selection_;
  std::optional<PreciseHorner> precise_;
};

}  // namespace rootnet::detail
