#pragma once

// Digits beyond those of double: Newton's method on each isolated root, with the precision doubling from step
// to step. The discs of the other roots bound the error of a step. See docs/proofs.md.

#include <rootnet/roots/detail/stages/clusters.hpp>
#include <rootnet/roots/detail/stages/fine_node.hpp>
#include <rootnet/roots/detail/stages/newton_step.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace rootnet::detail {

class MoreDigits {
 public:
  ROOTNET_COLD explicit MoreDigits(State& state)
      : state_(state), nodes_(fine_nodes_of(state, 64)), roots_(nodes_.size()) {}

  /// Returns false, and changes nothing, if the discs are too crowded for Newton's method.
  ROOTNET_COLD bool run() {
    const std::size_t n = nodes_.size();
    const PreciseHorner p = state_.precise();
    const PreciseHorner derivative = p.derivative();
    const auto is_mirror_image = [&](std::size_t i) {
      return state_.input.is_real() && nodes_[i].exact.im.sign() < 0;
    };
    state_.job.team.share(n, n * n * static_cast<std::size_t>(state_.goal.digits), [&](std::size_t i) {
      if (!is_mirror_image(i)) roots_[i] = refine(i, p, derivative);
    });
    if (state_.job.team.cancelled()) return true;

    std::vector<Disc> found(n);
    std::size_t count = 0;
    for (std::size_t i = 0; i < n; ++i) {
      if (is_mirror_image(i)) continue;
      const auto& root = roots_[i];
      if (!root) return false;
      found[count] = state_.job.disc_about(root->centre, root->radius);
      found[count++].multiplicity = state_.discs[i].multiplicity;
    }
    state_.open = n;
    state_.certify({found.data(), count});
    return true;
  }

 private:
  struct Root {
    GridPoint centre;
    WideReal radius;
  };

  /// What the other roots tell about root i.
  struct Surroundings {
    WideReal slope;     ///< About |p'|.
    WideReal crowding;  ///< At least the sum of 1 / |z - root j|, for any z within two radii of the centre.
  };

  ROOTNET_COLD std::optional<Surroundings> surroundings(std::size_t i) const {
    const ScaledComplex leading = state_.terms.all.back().rounded();
    Surroundings around{abs(to_wide(leading.mantissa, leading.exponent)), 0};
    for (std::size_t j = 0; j < nodes_.size(); ++j) {
      if (j == i) continue;
      const WideReal distance = abs(nodes_[i] - nodes_[j]);
      // Inequality (N1): the discs then take at most a quarter off the distance.
      if (!((state_.discs[i].radius * 2 + state_.discs[j].radius) * 4 < distance)) return std::nullopt;
      around.slope *= distance;
      around.crowding += WideReal(1.35) / distance;
    }
    return around;
  }

  ROOTNET_COLD std::optional<Root> refine(std::size_t i, const PreciseHorner& p,
                                          const PreciseHorner& derivative) const {
    Root root{nodes_[i].exact, state_.discs[i].radius};
    const WideReal modulus = abs(nodes_[i].z);
    if (root.radius <= modulus * power_of_two(-state_.goal.digits)) return root;
    const std::optional<Surroundings> around = surroundings(i);
    if (!around) return std::nullopt;
    const std::int64_t goal = modulus.exponent() - state_.goal.digits - 4;
    const std::int64_t crowding = (around->crowding + reciprocal(modulus)).exponent() + 2;
    while (!(root.radius <= power_of_two(goal + 1))) {
      // A step squares radius times crowding. Counting back from the goal wastes no digit on the last and
      // dearest one.
      const std::int64_t now = root.radius.exponent();
      std::int64_t target = goal;
      while (target < std::min(2 * now + crowding, now - 8) && target + crowding < -2)
        target = (target + crowding) / 2 - crowding;
      const std::optional<NewtonStep> step =
          newton_step(p, derivative, root.centre, {around->slope.exponent(), now, std::min(target, now - 8)});
      if (!step) return std::nullopt;
      // Inequality (N2).
      const WideReal bent = step->length * around->crowding;
      const WideReal radius = step->length * bent * 1.35 + step->error;
      if (!(bent < 0.25 && radius * 2 < root.radius)) return std::nullopt;
      root = {step->next, radius};
    }
    const WideReal reach = root.radius;
    snap_to_zero(root.centre.re, root.centre.exponent, reach, root.radius);
    if (!state_.input.is_real()) snap_to_zero(root.centre.im, root.centre.exponent, reach, root.radius);
    return root;
  }

  State& state_;
  std::vector<FineNode> nodes_;
  std::vector<std::optional<Root>> roots_;
};

ROOTNET_COLD inline void add_digits(State& state) {
  if (MoreDigits(state).run()) return;
  // The stage for clusters leaves discs that are far apart or small enough already.
  for (Disc& disc : state.discs) disc.radius = Disc::iterate(disc.centre).radius;
  state.open = state.degree();
  separate_clusters(state);
  if (!state.job.is_stopped() && !MoreDigits(state).run()) state.job.report.status = Status::resolution_limit;
}

}  // namespace rootnet::detail
