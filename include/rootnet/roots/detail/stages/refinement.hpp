#pragma once

// The last stage, for roots that machine arithmetic cannot prove: evaluate with as many bits as it
// takes, enclose, and move the nodes, until every disc is far below the last digit.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/roots/detail/stages/gershgorin.hpp>
#include <rootnet/roots/detail/stages/nodes.hpp>
#include <rootnet/roots/detail/stages/secular.hpp>
#include <rootnet/roots/options.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// A disc with `count` roots in it.
struct Cluster {
  GridPoint centre;
  WideReal radius;
  std::size_t count;
};

class Refinement {
 public:
  /// The significant bits of a node, when m roots of `digits` digits are open. Beyond the goal, m nodes
  /// on a tiny circle must still differ.
  static int node_bits(int digits, std::size_t m) { return goal_bits(digits, m) + 2 * bits_of(m) + 14; }

  /// The first `open` points are iterates and the others proved; `nodes` has the same with more digits.
  ROOTNET_COLD Refinement(PreciseHorner p, std::span<const Point> points, std::vector<Node> nodes,
                          std::size_t open, int digits)
      : p_(std::move(p)),
        points_(points),
        nodes_(std::move(nodes)),
        open_(open),
        bits_(node_bits(digits, open)),
        goal_(power_of_two(-goal_bits(digits, open))),
        values_(open),
        corrections_(open),
        radii_(open) {}

  ROOTNET_COLD Status run(int& sweeps, Monitor& monitor) {
    // A round gains over 30 bits on a simple root, or separates the clusters of one scale.
    const int max_rounds = 100 + bits_ / 16 + static_cast<int>(open_);
    for (int round = 0; round < max_rounds; ++round) {
      ++sweeps;
      if (const Status status = enclose(monitor); status != Status::converged) return status;
      if (finished_ == open_) return Status::converged;
      sweeps += move(monitor);
    }
    return Status::sweep_limit;
  }

  /// After `run` has converged: one disc for each group of roots that the last digit cannot tell apart.
  /// For real coefficients, only those that reach the upper half-plane, with real centres on the axis.
  ROOTNET_COLD std::vector<Cluster> clusters(bool real_coefficients) const {
    std::vector<Node> nodes;
    std::vector<WideComplex> steps;
    for (std::size_t i = 0; i < open_; ++i) {
      const bool below = real_coefficients && nodes_[i].exact.im.sign() < 0;
      nodes.push_back(below ? nodes_[i].folded() : nodes_[i]);
      steps.push_back(below ? WideComplex::exactly(conj(corrections_[i].mantissa), corrections_[i].blocks)
                            : corrections_[i]);
    }
    std::vector<Cluster> found;
    for_each_overlap(nodes, 1, [&](std::span<const std::size_t> group) {
      const Node centre = centroid(nodes, steps, group);
      WideReal radius = 0;
      for (const std::size_t j : group)
        radius = std::max(radius, (abs(nodes[j] - centre) + radii_[j]) * gershgorin_slack);
      Cluster cluster{centre.exact, radius, group.size()};
      const auto snap_to_zero = [&](BigInt& part) {
        // The part is measured by itself: beside a larger one, a rounded copy would have lost it.
        const WideReal size = abs(GridPoint(part, 0, centre.exact.exponent).rounded());
        if (!(size <= radius * gershgorin_slack)) return false;
        part = 0;
        cluster.radius += size * gershgorin_slack;
        return true;
      };
      snap_to_zero(cluster.centre.re);
      const bool on_axis = snap_to_zero(cluster.centre.im);
      if (real_coefficients && !on_axis) cluster.count /= 2;
      found.push_back(std::move(cluster));
    });
    return found;
  }

  const WideComplex& iterate(std::size_t i) const { return nodes_[i].z; }

 private:
  struct Value {
    WideComplex value = 0;
    WideReal error = 0;
    bool known = false;
  };

  static int bits_of(std::size_t m) { return static_cast<int>(std::bit_width(m)); }

  /// With each radius this far below |z|, even a chain of all m discs spans under eps |z| / 16.
  static int goal_bits(int digits, std::size_t m) { return digits + 5 + bits_of(m); }

  /// The size of a correction, relative to |z|, whose disc meets the goal with room to spare.
  WideReal small_correction() const { return goal_ / WideReal(8 * static_cast<double>(open_)); }

  bool finished(std::size_t i) const { return radii_[i] <= abs(nodes_[i].z) * goal_; }

  ROOTNET_COLD void place(std::size_t i, Node node) {
    nodes_[i] = std::move(node);
    values_[i].known = false;
  }

  /// Brings the corrections and radii up to date, evaluating only where the old value will not do.
  ROOTNET_COLD Status enclose(Monitor& monitor) {
    separate_equal_nodes();
    const std::size_t done = points_.size() - open_ + std::exchange(finished_, 0);
    for (std::size_t i = 0; i < open_; ++i) {
      if (!monitor.keep_going(done, points_.size())) return Status::cancelled;
      const Divisor divisor =
          divisor_at(points_, open_, p_.leading(), i, [&](std::size_t j) { return nodes_[i] - nodes_[j]; });
      const WideReal tolerance = abs(divisor.product) * abs(nodes_[i].z) * small_correction() * 0x1p-10;
      Value& p = values_[i];
      if (!p.known || tolerance < p.error) {
        const WideReal error = tolerance * 0x1p-20;  // so that the value outlasts moves of the neighbours
        const auto value = p_(nodes_[i].exact, error);
        if (!value) return Status::resolution_limit;
        p = {*value, error, true};
      }
      corrections_[i] = p.value / divisor.product;
      radii_[i] = divisor.radius(abs(p.value) + p.error, open_);
      finished_ += finished(i);
    }
    return Status::converged;
  }

  ROOTNET_COLD void separate_equal_nodes() {
    for (std::size_t i = 0; i < open_; ++i) {
      for (std::size_t j = 0; j < nodes_.size(); ++j) {
        if (j == i || !(nodes_[i] - nodes_[j]).is_zero()) continue;
        const WideComplex step =
            nodes_[i].z * from_polar(log2(small_correction()), 0.382 * static_cast<double>(i + j));
        place(i, nodes_[i].moved(step, bits_));
      }
    }
  }

  /// Moves the unfinished nodes, and returns the sweeps spent.
  ROOTNET_COLD int move(Monitor& monitor) {
    const std::span<const Node> nodes(nodes_.data(), open_);
    std::vector<WideComplex> offsets(open_, 0);
    std::vector<std::pair<std::size_t, Node>> moves;
    std::vector<std::size_t> moving;
    // Round a k-fold root, neighbouring discs touch at a radius of pi |W|.
    const double reach = std::min(1.0, 8 / static_cast<double>(open_));
    for_each_overlap(nodes, reach, [&](std::span<const std::size_t> group) {
      if (std::all_of(group.begin(), group.end(), [&](std::size_t i) { return finished(i); })) return;
      const Node centre = centroid(nodes, corrections_, group);
      const std::optional<double> log_radius = group.size() > 1 ? tight_circle(centre, group) : std::nullopt;
      for (std::size_t k = 0; k < group.size(); ++k) {
        const std::size_t i = group[k];
        if (log_radius) {
          const double turns = (static_cast<double>(k) + 0.3) / static_cast<double>(group.size());
          moves.emplace_back(i, centre.moved(from_polar(*log_radius, turns), bits_));
          offsets[i] = moves.back().second - nodes[i];
        } else if (!finished(i)) {
          moving.push_back(i);
        }
      }
    });
    const int sweeps =
        SecularEquation{nodes, corrections_, small_correction() * 0x1p-4}.solve(offsets, moving, monitor);
    for (const std::size_t i : moving) place(i, nodes[i].moved(offsets[i], bits_));
    for (auto& [i, node] : moves) place(i, std::move(node));
    return sweeps;
  }

  /// Sweeps close in on a cluster only linearly, but its centroid is known at once. This finds the
  /// smallest circle about it, if any is much smaller than the nodes' spread, from which the group's k
  /// roots still look like one k-fold root. Returns log2 of its radius.
  ROOTNET_COLD std::optional<double> tight_circle(const Node& centre,
                                                  std::span<const std::size_t> group) const {
    WideReal spread = 0;
    for (const std::size_t j : group) spread = std::max(spread, abs(nodes_[j] - centre));
    std::vector<bool> inside(nodes_.size());
    for (const std::size_t j : group) inside[j] = true;

    const auto looks_multiple = [&](double log_radius) {
      const Node probe = centre.moved(from_polar(log_radius, 0.17), bits_);
      const WideComplex offset = probe - centre;
      WideComplex expected = p_.leading();
      for (std::size_t j = 0; j < nodes_.size(); ++j) expected *= inside[j] ? offset : probe - nodes_[j];
      const auto value = p_(probe.exact, abs(expected) * 0x1p-6);
      return value && abs(*value - expected) < abs(expected) * 0.5;
    };
    double passes = log2(spread) - 2;
    double fails = std::max(log2(abs(centre.z) * small_correction()), passes - bits_);
    if (passes <= fails || !looks_multiple(passes)) return std::nullopt;
    if (looks_multiple(fails)) return fails;
    while (passes - fails > 1) {
      const double middle = (passes + fails) / 2;
      (looks_multiple(middle) ? passes : fails) = middle;
    }
    return passes;
  }

  /// The mean of z_i - W_i, which converges quadratically to the mean of the group's roots.
  ROOTNET_COLD Node centroid(std::span<const Node> nodes, std::span<const WideComplex> steps,
                             std::span<const std::size_t> group) const {
    const Node& first = nodes[group[0]];
    WideComplex sum = 0;
    for (const std::size_t j : group) sum += (nodes[j] - first) - steps[j];
    return first.moved(sum / WideComplex(static_cast<double>(group.size())), bits_);
  }

  /// Visits each connected group of discs, with the radii times `reach`.
  template <class Visit>
  void for_each_overlap(std::span<const Node> nodes, double reach, const Visit& visit) const {
    std::vector<std::size_t> order(open_);
    const auto touch = [&](std::size_t i, std::size_t j) {
      return !((radii_[i] + radii_[j]) * (reach * gershgorin_slack) < abs(nodes[i] - nodes[j]));
    };
    for_each_group(open_, order.data(), touch, visit);
  }

  PreciseHorner p_;
  std::span<const Point> points_;
  std::vector<Node> nodes_;
  std::size_t open_;
  int bits_;
  WideReal goal_;
  std::vector<Value> values_;
  std::vector<WideComplex> corrections_;
  std::vector<WideReal> radii_;
  std::size_t finished_ = 0;
};

}  // namespace rootnet::detail
