#pragma once

// Simple roots of any condition, as long as double can tell them apart. Each round evaluates p at the nodes
// as precisely as it takes, proves what it can, and moves the other nodes to the roots of the secular
// equation.

#include <rootnet/roots/detail/stages/corrections.hpp>
#include <rootnet/roots/detail/stages/nodes.hpp>
#include <rootnet/roots/detail/stages/secular_equation.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <utility>

namespace rootnet::detail {

/// Reads each iterate's offset from rows 0 and 1, and its node's correction from rows 2 and 3. Writes its
/// step to rows 0 and 1, to row 2 whether that is its last, and to row 3 a bound on the sum of |W_j| / |x -
/// b_j|.
inline void secular_steps(Block& block, const Corrections& corrections, const ComplexDouble* offsets) {
  in_lanes(block, [&]<class P>(const NodePack<P>& own) ROOTNET_INLINE_LAMBDA {
    using Complex = simd::Complex<P>;
    const Complex h(own.read(0), own.read(1));
    SecularStep<Complex> secular;
    P coupling = 0;
    P number = 0;
    for (std::size_t j = 0; j < corrections.all().size(); ++j, number += 1) {
      const ScaledComplex& other = corrections.nodes()[j];
      const P scale = own.scale_from(other);
      const auto is_other = own.differs_from(number);
      const Complex to_node = own.gap_to(other, scale) + h;
      const Complex to_iterate = mul_add(own.spread(offsets[j]), -scale, to_node);
      const P node_norm = norm(to_node);
      const P iterate_norm = norm(to_iterate);
      const P both = where(is_other, 1 / (node_norm * iterate_norm));  // one division serves two reciprocals
      const Complex from_node = conj(to_node) * (both * iterate_norm);
      secular.add(own.spread(corrections[j].value) * scale, from_node, conj(to_iterate) * (both * node_norm));
      coupling += where(is_other, taxicab(from_node) * (scale * corrections[j].bound));
    }
    const Complex value = secular.value(h, Complex(own.read(2), own.read(3)));
    const auto in_noise = taxicab(value) <= taxicab(h) * (1 + coupling) * secular.noise;
    const Complex step = select(in_noise, Complex(0), secular.step(h, value));
    // Convergence is cubic, so a step this far below the distance to the others leaves only rounding errors.
    const P closeness = taxicab(secular.repulsion) + own.read(4);
    own.write(0, step);
    own.write(2, where((taxicab(step) * closeness < 0x1p-24) | (taxicab(step) < 0x1p-54), P(1)));
    own.write(3, coupling);
  });
}

/// The disc about b - W, if Rouché's theorem shows that it holds one root, alone and to the last bit. It
/// needs the coupling at the node itself. These are inequalities (S1) to (S4) of docs/proofs.md.
inline std::optional<Disc> secular_disc(const ScaledComplex& node, const BoundedCorrection& w,
                                        double coupling, bool is_real) {
  constexpr double u = std::numeric_limits<double>::epsilon() / 2;
  constexpr double max_coupling = 1.0 / 8;
  constexpr double max_shift = 1.0 / 16;   // of the distance to the other nodes
  constexpr double max_radius = 1.0 / 64;  // likewise
  const double error = w.error + 2.7 * w.bound * coupling;
  if (!(coupling <= max_coupling && w.bound * w.crowding <= max_shift && w.bound <= max_shift && error <= u &&
        4 * u * w.crowding <= max_radius)) {
    return std::nullopt;
  }
  // A part that the error could hide becomes zero. For real coefficients, such a root is real.
  double radius = error;
  const auto part = [&](const Double& b, const Double& correction, bool is_free) {
    const auto sum = DoubleWord<Double>::sum(b, -correction);
    const bool is_hidden = std::abs(sum.high.values) <= 1.01 * error;
    const double lost = is_hidden ? (is_free ? 0 : 1.02 * error) : sum.low.values;
    return std::array{is_hidden ? 0 : sum.high.values, lost};
  };
  const auto [re, re_lost] = part(node.mantissa.re, w.value.re, false);
  const auto [im, im_lost] = part(node.mantissa.im, w.value.im, is_real);
  radius += 1.01 * std::sqrt(re_lost * re_lost + im_lost * im_lost) + 0x1p-300;
  return Disc::simple(to_wide(ComplexDouble(re, im), node.exponent), to_wide(Double(radius), node.exponent));
}

class SecularRounds {
 public:
  explicit SecularRounds(State& state) : state_(state) {}

  void run() {
    // A round gains some 40 bits of backward error, and a cluster of k roots needs 45 k of them.
    const std::size_t max_rounds = in_integers() ? 16 + state_.open : 2;
    for (std::size_t round = 1; examine() && round < max_rounds && move(); ++round) {
    }
    if (team().cancelled()) return;
    for (std::size_t i = 0; i < state_.open; ++i) state_.discs[i].centre = corrections_.node(i);
    state_.certify({found_, found_count_});
  }

 private:
  struct Step {
    ComplexDouble length;
    double coupling;
    bool is_last;
  };

  Team& team() const { return state_.job.team; }
  bool in_integers() const { return !state_.goal.in_machine_arithmetic; }

  void propose(Block& block) const {
    for (std::size_t lane = 0; lane < block.filled(); ++lane) {
      const std::size_t i = block.number(lane);
      block.values[0][lane] = offsets_[i].re.values;
      block.values[1][lane] = offsets_[i].im.values;
      block.values[2][lane] = corrections_[i].value.re.values;
      block.values[3][lane] = corrections_[i].value.im.values;
      block.values[4][lane] = corrections_[i].crowding;
    }
    secular_steps(block, corrections_, offsets_);
    for (std::size_t lane = 0; lane < block.count; ++lane)
      steps_[block.number(lane)] = {block.complex(0, lane), block.values[3][lane], block.values[2][lane] > 0};
  }

  /// Returns whether the iterate goes on.
  bool take(std::size_t i) const {
    if (!(taxicab(steps_[i].length).values < 0x1p200)) return false;
    offsets_[i] = offsets_[i] - steps_[i].length;
    return !steps_[i].is_last;
  }

  /// Nodes that have all but met belong to a cluster for a later stage. They are parted, so that their
  /// corrections stay small, and then stay where they are. Returns whether there were any.
  bool pin_crowded_nodes() {
    bool any = false;
    for (std::size_t i = 0; i < state_.open; ++i) {
      if (corrections_[i].crowding < 0x1p47 || std::exchange(pinned_[i], true)) continue;
      corrections_.place(i, nudged(corrections_.nodes()[i].mantissa, i, 0x1p-44));
      any = true;
    }
    return any;
  }

  /// Finds the discs that the present nodes prove, and takes the first step from the others. Returns whether
  /// there are others.
  bool examine() {
    ++state_.job.report.sweeps;
    corrections_.update();
    if (!team().cancelled() && pin_crowded_nodes()) corrections_.update();
    if (!team().cancelled() && in_integers()) corrections_.sharpen();
    if (team().cancelled()) return false;
    std::fill_n(offsets_, state_.open, Double(0));
    moving_.select_first(state_.open);
    for_each_block(corrections_.nodes(), moving_.numbers, state_.open, state_.open, team(),
                   [&](Block& block) { propose(block); });
    if (team().cancelled()) return false;

    found_count_ = moving_.size = 0;
    bool is_any_open = false;
    for (std::size_t i = 0; i < state_.open; ++i) {
      const bool is_real = state_.input.is_real();
      if (const auto disc =
              secular_disc(corrections_.nodes()[i], corrections_[i], steps_[i].coupling, is_real)) {
        if (!is_real || disc->centre.mantissa.im.values >= 0) found_[found_count_++] = *disc;
      } else if (!pinned_[i] && (in_integers() || steps_[i].coupling < 0x1p-10)) {
        // On a budget, only roots that double has told apart are worth another round.
        is_any_open = true;
        if (take(i)) moving_.add(i);
      }
    }
    return is_any_open;
  }

  /// Returns whether any node moved by more than its last bits.
  bool move() {
    constexpr int max_sweeps = 60;  // a cluster reaches the noise in about 20
    for (int count = 0; count < max_sweeps && moving_.size > 0; ++count, ++state_.job.report.sweeps) {
      sweep(
          corrections_.nodes(), moving_, state_.open, team(), [&](Block& block) { propose(block); },
          [&](std::size_t i) { return take(i); });
    }
    bool moved = false;
    for (std::size_t i = 0; i < state_.open; ++i) {
      const ComplexDouble iterate = corrections_.nodes()[i].mantissa + offsets_[i];
      if (!(taxicab(offsets_[i]).values > 0x1p-51) || !is_usable(iterate)) continue;
      corrections_.place(i, iterate);
      moved = true;
    }
    return moved && !team().cancelled();
  }

  State& state_;
  Scratch scratch_ = state_.scratch;
  Corrections corrections_{state_, scratch_};
  ComplexDouble* offsets_ = scratch_.take<ComplexDouble>(state_.open);
  Step* steps_ = scratch_.take<Step>(state_.open);
  bool* pinned_ = std::fill_n(scratch_.take<bool>(state_.open), state_.open, false) - state_.open;
  Selection moving_{state_.open, scratch_};
  Disc* found_ = scratch_.take<Disc>(state_.open);
  std::size_t found_count_ = 0;
};

inline void solve_secular(State& state) { SecularRounds(state).run(); }

}  // namespace rootnet::detail
