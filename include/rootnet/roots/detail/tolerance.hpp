#pragma once

// Coefficients that are known only within a tolerance. If |p| exceeds the largest possible change E all round
// a circle, then by Rouché's theorem every such polynomial has as many roots inside as p has. Roots are
// merged into groups until each group has such a circle. docs/proofs.md has the argument.

#include <rootnet/roots/detail/stages/fine_node.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

class Widening {
 public:
  /// All roots of the state must be certified.
  ROOTNET_COLD explicit Widening(State& state)
      : state_(state),
        n_(state.degree()),
        nodes_(fine_nodes_of(state, bits())),
        roots_(n_),
        offsets_(n_),
        errors_(n_ + 1) {
    for (std::size_t k = 0; k <= n_; ++k)
      errors_[k] = modulus_of(k) * state.goal.relative_tolerance + state.goal.absolute_tolerance;
    for (std::size_t i = 0; i < n_; ++i) roots_[i] = {i, i, false, false, {}};
  }

  ROOTNET_COLD void run() {
    pair_up();
    for (bool has_joined = true; has_joined;) {
      for (std::size_t i = 0; i < n_; ++i) {
        if (!state_.job.team.keep_going()) return;
        if (is_open_group(i) && !std::exchange(roots_[i].was_tried, true)) find_circle(i);
      }
      // A group that has grown waits for the next round. Only if no two open groups are plainly one do they
      // swallow their neighbours.
      has_joined = false;
      for (const bool swallow : {false, true}) {
        if (has_joined) break;
        for (std::size_t i = 0; i < n_; ++i) {
          if (is_open_group(i) && roots_[i].was_tried && state_.job.team.keep_going())
            has_joined = (swallow ? swallow_nearest(i) : join_connected(i)) || has_joined;
        }
      }
    }
    if (state_.job.team.cancelled()) return;
    for (std::size_t i = 0; i < n_; ++i) state_.discs[i] = roots_[roots_[i].group].circle;
  }

 private:
  struct Root {
    std::size_t group;  ///< The number of the root that stands for its group, and has the last three members.
    std::size_t mirror;  ///< For real coefficients, the number of its conjugate.
    bool was_tried;
    bool has_circle;
    Disc circle;
  };

  /// Covers the rounding of products of up to max_degree factors.
  static constexpr double rounding = 1.01;

  /// So few roots look much alike from all sides, so that one arc serves.
  static constexpr int few_roots = 3;

  int bits() const { return state_.goal.digits + 16; }
  bool is_open_group(std::size_t i) const { return roots_[i].group == i && !roots_[i].has_circle; }

  /// Finds each root's conjugate, and joins equal roots.
  ROOTNET_COLD void pair_up() {
    for (std::size_t i = 0; i < n_ && state_.job.team.keep_going(); ++i) {
      const FineNode image(conj(nodes_[i].exact));
      for (std::size_t j = 0; j < n_ && state_.input.is_real(); ++j) {
        if ((image - nodes_[j]).is_zero()) roots_[i].mirror = j;
      }
    }
    for (std::size_t i = 0; i < n_ && state_.job.team.keep_going(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if ((nodes_[i] - nodes_[j]).is_zero()) join(i, j);
      }
    }
  }

  ROOTNET_COLD void join(std::size_t i, std::size_t j) {
    for (int side = 0; side < 2; ++side, i = roots_[i].mirror, j = roots_[j].mirror) {
      const std::size_t kept = roots_[i].group;
      const std::size_t merged = roots_[j].group;
      if (kept == merged) continue;
      for (Root& root : roots_) root.group = root.group == merged ? kept : root.group;
      roots_[kept].has_circle = roots_[kept].was_tried = false;
    }
  }

  ROOTNET_COLD WideReal modulus_of(std::size_t k) const {
    const Term& a = state_.terms.all[k];
    return a.modulus > 0 ? to_wide(Double(a.modulus), a.exponent) : 0;
  }

  /// E(r): the most that the tolerance can change p by, where |z| <= r.
  ROOTNET_COLD WideReal change_within(const WideReal& r) const {
    WideReal sum = 0;
    for (std::size_t k = n_ + 1; k-- > 0;) sum = sum * r + errors_[k];
    return sum;
  }

  /// The mean of the group's roots. Sets `offsets_` to the way from there to each root.
  ROOTNET_COLD FineNode centre_on(std::size_t group) {
    WideComplex sum = 0;
    WideReal spread = 0;
    double count = 0;
    for (std::size_t j = 0; j < n_; ++j) {
      if (roots_[j].group != group) continue;
      sum += nodes_[j] - nodes_[group];
      spread = std::max(spread, abs(nodes_[j] - nodes_[group]));
      ++count;
    }
    FineNode centre = nodes_[group];
    if (!spread.is_zero()) {
      GridPoint mean = sum.is_zero() ? centre.exact : centre.moved(sum / WideComplex(count), bits()).exact;
      WideReal ignored = 0;
      snap_to_zero(mean.re, mean.exponent, spread * 0x1p-50, ignored);
      if (state_.input.is_real() && roots_[roots_[group].mirror].group == group) mean.im = 0;
      centre = FineNode(mean);
    }
    for (std::size_t j = 0; j < n_; ++j) offsets_[j] = nodes_[j] - centre;
    return centre;
  }

  /// A bound on E / |p| all round the circle of this radius about the point of the `offsets_`, from bounds on
  /// each of so many arcs, if it is below 1. It is infinite if a root could lie on the circle or on its wrong
  /// side.
  ROOTNET_COLD WideReal worst_ratio(std::size_t group, const WideComplex& centre, const WideReal& radius,
                                    int arcs) const {
    const WideReal half_arc = radius * (std::numbers::pi * rounding / arcs);
    WideReal worst = 0;
    for (int arc = 0; arc < arcs && worst < 1; ++arc) {
      const WideComplex middle = as_complex(radius) * from_polar(0, static_cast<double>(arc) / arcs);
      WideReal least = modulus_of(n_);
      for (std::size_t j = 0; j < n_; ++j) {
        const WideReal distance = abs(offsets_[j]);
        const WideReal margin = state_.discs[j].radius + (distance + radius) * 0x1p-36;
        const WideReal across = roots_[j].group == group ? radius - distance : distance - radius;
        if (!(margin < across)) return std::numeric_limits<double>::infinity();
        least *= (arcs > 1 ? std::max(across, abs(middle - offsets_[j]) - half_arc) : across) - margin;
      }
      const WideReal outermost = std::min(abs(centre) + radius, abs(centre + middle) + half_arc);
      worst = std::max(worst, change_within(outermost + (abs(centre) + radius) * 0x1p-48) * rounding / least);
    }
    return worst;
  }

  /// Looks for a small circle about the group's mean. A group of all roots that has none gets an infinite
  /// one.
  ROOTNET_COLD void find_circle(std::size_t group) {
    const FineNode centre = centre_on(group);
    WideReal inner = 0;
    WideReal others = modulus_of(n_);
    int count = 0;
    for (std::size_t j = 0; j < n_; ++j) {
      if (roots_[j].group == group) {
        inner = std::max(inner, abs(offsets_[j]) + state_.discs[j].radius);
        ++count;
      } else {
        others *= abs(offsets_[j]);
      }
    }
    // The first guess takes the group for one multiple root.
    const auto root_of = [&](const WideReal& x) { return abs(from_polar(log2(x) / count, 0)); };
    const WideReal change = change_within(abs(centre.z) + inner);
    WideReal radius = inner * 1.02;
    if (!others.is_zero() && !change.is_zero()) {
      const WideReal reach = root_of(change / others) * 1.02;
      radius = count <= few_roots ? radius + reach : std::max(radius, reach);
    }
    WideReal ratio = 1;
    for (int attempt = 0; attempt < 32; ++attempt) {
      const bool is_round = count <= few_roots && attempt < 3;
      ratio = worst_ratio(group, centre.z, radius, is_round ? 1 : 32 * std::min(count, 4));
      if (!ratio.is_finite() || ratio < 1) break;
      radius *= std::clamp(root_of(ratio), WideReal(1), WideReal(1.25)) * (1.02 + 0.02 * attempt);
    }
    const bool is_found = ratio.is_finite() && ratio < 1;
    if (!is_found && static_cast<std::size_t>(count) < n_) return;
    const auto settle = [&](Root& root, const GridPoint& point) {
      root.has_circle = true;
      root.circle = state_.job.disc_about(point, is_found ? radius : std::numeric_limits<double>::infinity());
      root.circle.multiplicity = count;
    };
    if (state_.input.is_real()) settle(roots_[roots_[roots_[group].mirror].group], conj(centre.exact));
    settle(roots_[group], centre.exact);
  }

  /// Joins the nearest group without a circle, if a root could lie halfway to it.
  ROOTNET_COLD bool join_connected(std::size_t group) {
    std::size_t from = n_;
    std::size_t to = n_;
    WideReal least = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      for (std::size_t j = 0; j < n_ && roots_[i].group == group; ++j) {
        if (roots_[j].group == group || roots_[roots_[j].group].has_circle) continue;
        if (const WideReal distance = abs(nodes_[i] - nodes_[j]); to == n_ || distance < least) {
          least = distance;
          from = i;
          to = j;
        }
      }
    }
    if (to == n_) return false;
    const WideComplex half = (nodes_[to] - nodes_[from]) * 0.5;
    WideReal value = modulus_of(n_);
    for (std::size_t j = 0; j < n_; ++j) value *= abs(nodes_[from] - nodes_[j] + half);
    if (change_within(abs(nodes_[from].z + half)) * 2 < value) return false;
    join(from, to);
    return true;
  }

  /// Joins the roots outside the group that are about the nearest to its mean. Returns whether there were
  /// any.
  ROOTNET_COLD bool swallow_nearest(std::size_t group) {
    centre_on(group);
    WideReal least = -1;
    for (std::size_t j = 0; j < n_; ++j) {
      if (roots_[j].group != group && (least < 0 || abs(offsets_[j]) < least)) least = abs(offsets_[j]);
    }
    for (std::size_t j = 0; j < n_; ++j) {
      if (abs(offsets_[j]) <= least * 1.125) join(group, j);
    }
    return !(least < 0);
  }

  State& state_;
  std::size_t n_;
  std::vector<FineNode> nodes_;
  std::vector<Root> roots_;
  std::vector<WideComplex> offsets_;
  std::vector<WideReal> errors_;  // of the coefficients
};

}  // namespace rootnet::detail
