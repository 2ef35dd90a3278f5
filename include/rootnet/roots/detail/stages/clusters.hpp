#pragma once

// The last stage, for roots that double cannot tell apart: evaluate with as many bits as it takes, enclose by
// Gershgorin's theorem, and move the nodes, until the discs are far apart or far below the last digit.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/roots/detail/stages/fine_node.hpp>
#include <rootnet/roots/detail/stages/fine_secular.hpp>
#include <rootnet/roots/detail/stages/groups.hpp>
#include <rootnet/roots/detail/stages/newton_step.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace rootnet::detail {

class Clusters {
 public:
  ROOTNET_COLD explicit Clusters(State& state)
      : state_(state),
        open_(state.open),
        p_(state.precise()),
        nodes_(fine_nodes_of(state, node_bits())),
        corrections_(open_),
        values_(open_) {}

  /// After `run` has stopped short: whether that was for nodes that came too close to certified discs.
  bool is_blocked() const { return is_blocked_; }

  /// Works to the digits of double, and then to twice as many at a time while any discs are still close.
  ROOTNET_COLD Status run() {
    for (;; digits_ = std::min(2 * digits_, state_.goal.separation)) {
      if (const Status status = shrink_discs(); status != Status::converged) {
        for (std::size_t i = 0; i < open_; ++i) state_.discs[i] = Disc::iterate(nodes_[i].z);
        return status;
      }
      const auto is_isolated = [](const Value& at) { return at.radius * at.crowding < 0x1p-10; };
      if (digits_ >= state_.goal.separation || std::all_of(values_.begin(), values_.end(), is_isolated))
        break;
    }
    certify_groups();
    return Status::converged;
  }

 private:
  using Group = std::span<const std::size_t>;

  /// What is known at an open node.
  struct Value {
    WideComplex p = 0;
    std::int64_t tolerance = std::numeric_limits<std::int64_t>::max();  ///< log2 of the error of p.
    WideReal radius = 0;                                                ///< m |W|.
    WideReal crowding = 0;                                              ///< sum 1 / |b_i - b_j|.
  };

  int bits_of_count() const { return static_cast<int>(std::bit_width(open_)); }

  /// With each radius this far below |z|, even a chain of all m discs spans under a sixteenth of the last
  /// digit.
  int goal_bits() const { return digits_ + 5 + bits_of_count(); }

  /// The significant bits of a node. Beyond the goal, m nodes on a tiny circle must still differ.
  int node_bits() const { return goal_bits() + 2 * bits_of_count() + 14; }

  /// The size of a correction, relative to |z|, whose disc meets the goal with room to spare.
  WideReal small_correction() const {
    return power_of_two(-goal_bits()) / WideReal(8 * static_cast<double>(open_));
  }

  ROOTNET_COLD bool is_finished(std::size_t i) const {
    return values_[i].radius <= abs(nodes_[i].z) * power_of_two(-goal_bits());
  }

  ROOTNET_COLD WideComplex leading() const {
    const ScaledComplex a = state_.terms.all.back().rounded();
    return to_wide(a.mantissa, a.exponent);
  }

  ROOTNET_COLD void place(std::size_t i, const FineNode& node) {
    nodes_[i] = node;
    values_[i].tolerance = Value{}.tolerance;
  }

  ROOTNET_COLD Status shrink_discs() {
    // A round gains some bits on a simple root, usually over 30, or separates the clusters of one scale.
    const int max_rounds = 100 + digits_ / 4 + static_cast<int>(open_);
    for (int round = 0; round < max_rounds; ++round) {
      ++state_.job.report.sweeps;
      separate_equal_nodes();
      std::size_t left = 0;
      for (std::size_t i = 0; i < open_; ++i) {
        if (!state_.job.team.keep_going()) return Status::cancelled;
        if (!enclose(i)) return Status::resolution_limit;
        left += !is_finished(i);
      }
      if (left == 0) return Status::converged;
      if (is_blocked_) break;
      state_.job.team.note_unsettled(left);
      move();
    }
    return Status::sweep_limit;
  }

  /// Brings node i's correction and radius up to date, evaluating only if the old value will not do.
  ROOTNET_COLD bool enclose(std::size_t i) {
    Value& at = values_[i];
    WideComplex divisor = leading();
    WideReal uncertainty =
        0;  // the exact roots in place of the certified centres change the divisor by this share
    at.crowding = 0;
    for (std::size_t j = 0; j < nodes_.size(); ++j) {
      if (j == i) continue;
      const WideComplex gap = nodes_[i] - nodes_[j];
      const WideReal closeness = reciprocal(abs(gap));
      divisor *= gap;
      at.crowding += closeness;
      if (j >= open_) uncertainty += state_.discs[j].radius * closeness;
    }
    is_blocked_ = is_blocked_ || !(uncertainty < 0.25);
    const std::int64_t tolerance = (abs(divisor) * abs(nodes_[i].z) * small_correction()).exponent() - 11;
    if (tolerance < at.tolerance) {
      at.tolerance = tolerance - 20;  // so that the value outlasts moves of the neighbours
      const std::optional<GridPoint> value = p_(nodes_[i].exact, at.tolerance);
      if (!value) return false;
      at.p = value->rounded();
    }
    corrections_[i] = at.p / divisor;
    const WideReal residual = abs(at.p) + power_of_two(at.tolerance);
    at.radius = uncertainty < 0.5 ? residual * (gershgorin_slack * static_cast<double>(open_)) /
                                        (abs(divisor) * (WideReal(1) - uncertainty))
                                  : std::numeric_limits<double>::infinity();
    return true;
  }

  ROOTNET_COLD void separate_equal_nodes() {
    for (std::size_t i = 0; i < open_; ++i) {
      for (std::size_t j = 0; j < nodes_.size(); ++j) {
        if (j == i || !(nodes_[i] - nodes_[j]).is_zero()) continue;
        const WideComplex step =
            nodes_[i].z * from_polar(log2(small_correction()), 0.382 * static_cast<double>(i + j));
        place(i, nodes_[i].moved(step, node_bits()));
      }
    }
  }

  /// Moves the unfinished nodes: a group that looks like one multiple root to a circle, and the others by the
  /// secular equation.
  ROOTNET_COLD void move() {
    std::vector<FineNode> next = nodes_;
    std::vector<WideComplex> offsets(open_, 0);
    std::vector<std::size_t> moving(open_);
    std::size_t count = 0;
    // Round a k-fold root, neighbouring discs touch at a radius of pi |W|.
    for_each_overlap(std::min(1.0, 8 / static_cast<double>(open_)), [&](Group group) {
      if (std::all_of(group.begin(), group.end(), [&](std::size_t i) { return is_finished(i); })) return;
      FineNode centre = centroid(group);
      const std::optional<double> log_radius = group.size() > 1 ? tight_circle(centre, group) : std::nullopt;
      for (std::size_t k = 0; k < group.size(); ++k) {
        const std::size_t i = group[k];
        if (log_radius) {
          const double turns = (static_cast<double>(k) + 0.3) / static_cast<double>(group.size());
          next[i] = centre.moved(from_polar(*log_radius, turns), node_bits());
          offsets[i] = next[i] - nodes_[i];
        } else if (!is_finished(i)) {
          moving[count++] = i;
        }
      }
    });
    const FineSecularEquation secular{{nodes_.data(), open_}, corrections_, small_correction() * 0x1p-4};
    state_.job.report.sweeps += secular.solve(offsets, {moving.data(), count}, state_.job.team);
    for (std::size_t k = 0; k < count; ++k)
      next[moving[k]] = nodes_[moving[k]].moved(offsets[moving[k]], node_bits());
    for (std::size_t i = 0; i < open_; ++i) {
      if (!offsets[i].is_zero()) place(i, next[i]);
    }
  }

  /// What p would be at a point if the group were one multiple root, with `offset` in place of each gap to
  /// it.
  ROOTNET_COLD WideComplex as_if_multiple(const FineNode& point, Group group,
                                          const WideComplex& offset) const {
    std::vector<char> is_member(nodes_.size());
    for (const std::size_t j : group) is_member[j] = 1;
    WideComplex product = leading();
    for (std::size_t j = 0; j < nodes_.size(); ++j) product *= is_member[j] != 0 ? offset : point - nodes_[j];
    return product;
  }

  /// Sweeps close in on a cluster only linearly, but its centre is found quickly. This finds the smallest
  /// circle about it, if any is much smaller than the nodes' spread, from which the group's k roots still
  /// look like one k-fold root. Returns log2 of its radius.
  ROOTNET_COLD std::optional<double> tight_circle(FineNode& centre, Group group) const {
    WideReal spread = 0;
    for (const std::size_t j : group) spread = std::max(spread, abs(nodes_[j] - centre));
    const auto looks_multiple = [&](double log_radius) {
      const FineNode probe = centre.moved(from_polar(log_radius, 0.17), node_bits());
      const WideComplex expected = as_if_multiple(probe, group, probe - centre);
      if (expected.is_zero() || !state_.job.team.keep_going()) return false;
      const std::optional<GridPoint> value = p_(probe.exact, expected.exponent() - 8);
      return value && abs(value->rounded() - expected) < abs(expected) * 0.5;
    };
    double passes = log2(spread) - 2;
    double fails = std::max(log2(abs(centre.z) * small_correction()), passes - node_bits());
    if (passes <= fails || !looks_multiple(passes)) return std::nullopt;
    if (passes - fails > double_digits) sharpen(centre, group, spread);
    if (looks_multiple(fails)) return fails;
    while (passes - fails > 1) {
      const double middle = (passes + fails) / 2;
      (looks_multiple(middle) ? passes : fails) = middle;
    }
    return passes;
  }

  /// The centroid is known only to the digits of double. A cluster of k roots has a simple root of the
  /// (k-1)-th derivative at its centre, to which Newton's method converges quadratically.
  ROOTNET_COLD void sharpen(FineNode& centre, Group group, WideReal distance) const {
    PreciseHorner lower = p_;
    WideReal slope = abs(as_if_multiple(centre, group, 1));
    for (std::size_t k = 2; k <= group.size(); ++k) {
      lower = lower.derivative();
      slope *= static_cast<double>(k);
    }
    const PreciseHorner higher = lower.derivative();
    const std::int64_t target = centre.z.exponent() - node_bits();
    while (target + 8 < distance.exponent() && state_.job.team.keep_going()) {
      const auto step =
          newton_step(lower, higher, centre.exact, {slope.exponent(), distance.exponent(), target});
      if (!step || !(step->length * 4 < distance) || step->next.length() == 0) return;
      centre = FineNode(step->next);
      distance = step->length;
    }
  }

  /// The mean of b_i - W_i, which converges quadratically to the mean of the group's roots.
  ROOTNET_COLD FineNode centroid(Group group) const {
    const FineNode& first = nodes_[group[0]];
    WideComplex sum = 0;
    for (const std::size_t j : group) sum += (nodes_[j] - first) - corrections_[j];
    return first.moved(sum / WideComplex(static_cast<double>(group.size())), node_bits());
  }

  /// Visits each connected group of discs, with the radii times `reach`.
  ROOTNET_COLD void for_each_overlap(double reach, const std::function<void(Group)>& visit) const {
    std::vector<std::size_t> order(open_);
    const auto touch = [&](std::size_t i, std::size_t j) {
      return !((values_[i].radius + values_[j].radius) * (reach * gershgorin_slack) <
               abs(nodes_[i] - nodes_[j]));
    };
    for_each_group(open_, order.data(), touch, visit);
  }

  /// Each group becomes one value. For real coefficients the discs are first folded into the upper
  /// half-plane, which brings each root into one group with its conjugate.
  ROOTNET_COLD void certify_groups() {
    const bool is_real = state_.input.is_real();
    for (std::size_t i = 0; i < open_; ++i) {
      if (!is_real || nodes_[i].exact.im.sign() >= 0) continue;
      nodes_[i] = FineNode(conj(nodes_[i].exact));
      corrections_[i] = conj(corrections_[i]);
    }
    std::vector<Disc> found(open_);
    Disc* next = found.data();
    for_each_overlap(1, [&](Group group) {
      FineNode centre = centroid(group);
      WideReal reach = 0;
      for (const std::size_t j : group)
        reach = std::max(reach, (abs(nodes_[j] - centre) + values_[j].radius) * gershgorin_slack);
      WideReal radius = reach;
      snap_to_zero(centre.exact.re, centre.exact.exponent, reach, radius);
      const bool on_axis = snap_to_zero(centre.exact.im, centre.exact.exponent, reach, radius);
      const std::size_t count = is_real && !on_axis ? group.size() / 2 : group.size();
      state_.job.has_shared_discs = state_.job.has_shared_discs || count > 1;
      next = std::fill_n(next, count, state_.job.disc_about(centre.exact, radius));
    });
    state_.certify({found.data(), next});
  }

  State& state_;
  std::size_t open_;
  int digits_ = double_digits;
  bool is_blocked_ = false;
  PreciseHorner p_;
  std::vector<FineNode> nodes_;
  std::vector<WideComplex> corrections_;
  std::vector<Value> values_;
};

/// Opens the certified discs that are too coarse for the iterates beside them. Returns whether there were
/// any.
ROOTNET_COLD inline bool reopen_neighbours(State& state) {
  const std::size_t open = state.open;
  const double reach = 8 * static_cast<double>(state.degree());
  for (std::size_t j = open; j < state.degree(); ++j) {
    const Disc disc = state.discs[j];
    const WideReal room = disc.radius * reach + abs(disc.centre) * 0x1p-50;
    // A disc and its mirror image go together.
    const auto is_beside = [&](const Disc& iterate) {
      return abs(iterate.centre - disc.centre) <= room || abs(iterate.centre - conj(disc.centre)) <= room;
    };
    if (std::none_of(state.discs.data(), state.discs.data() + open, is_beside)) continue;
    state.discs[j] = state.discs[state.open];
    state.discs[state.open++] = Disc::iterate(disc.centre);
  }
  return state.open > open;
}

ROOTNET_COLD inline void separate_clusters(State& state) {
  for (bool again = !state.goal.leave_clusters; again;) {
    Clusters clusters(state);
    const Status status = clusters.run();
    again = status == Status::sweep_limit && clusters.is_blocked() && reopen_neighbours(state);
    if (!again) state.job.report.status = status;
  }
}

}  // namespace rootnet::detail
