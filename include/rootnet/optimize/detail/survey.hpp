#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/optimize/detail/finding.hpp>
#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/length_search.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/vectors.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace rootnet::detail::opt {

/// Tests whether a point where progress has ended is a minimum: the cost must rise both ways, as a parabola
/// does, along each of n conjugate directions. Those are found by Gram-Schmidt in the Hessian's inner
/// product, measured by differences of gradients. Every probe is as long as it takes to change the cost by
/// one same level, so units play no part, and a narrow valley is probed along its whole floor.
class Survey {
 public:
  Survey(const Problem& problem, const History& history) : problem_(problem), history_(history) {}

  /// Moves x to any lower point that it finds.
  Finding run(Eigen::VectorXd& x, double& cost) {
    constexpr int attempts = 3;
    try_zeros(x, cost);
    noise_ = measure_noise(x, cost);
    // A constant added to the cost must not make the probes step over its features.
    variation_ = std::min(std::abs(cost), 100 * std::abs(history_.first_cost() - cost));
    // Rounding inside the objective can hide from that measure. It then shows as roughness.
    const double plausible_noise =
        1e-6 * std::abs(cost) + 16 * double_epsilon * std::abs(history_.first_cost());
    for (int attempt = 1;; ++attempt) {
      const Finding finding = sweep(x, cost, attempt > 1);
      if (finding == Finding::lower_point) {
        x = x_;
        cost = cost_;
      }
      if (finding == Finding::minimum || finding == Finding::lower_point || attempt == attempts ||
          roughness_ <= noise_ || roughness_ > plausible_noise)
        return finding;
      noise_ = roughness_;
    }
  }

  /// A decrease of the cost that is too small to refute a minimum.
  [[nodiscard]] double tolerance() const { return 4 * noise_ + 1e-11 * variation_; }

  /// The directions as columns V, with V V' close to the inverse Hessian.
  Eigen::MatrixXd take_directions() { return std::move(directions_); }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double max_parabola_power = 2.5;

  /// What the cost does along one direction.
  enum class Shape {
    bowl,     // it rises smoothly both ways
    level,    // it stays the same
    rough,    // a kink, a jump, noise, or a gradient that does not match
    barred,   // it is not finite
    plateau,  // it rises one way at most, or only at a distance
  };

  /// The changes of the cost at x + d and x - d. Outside the box they are infinite.
  struct Probe {
    double ahead = 0, behind = 0;
    Shape shape = Shape::bowl;  // anything else if no length gave the level
  };

  // Toward a minimum at exactly 0 there is always a lower point, so parameters that have all but vanished
  // are tried there.
  void try_zeros(Eigen::VectorXd& x, double& cost) const {
    Eigen::VectorXd snapped = x;
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (std::abs(x[i]) < 1e-6 * history_.largest_sizes()[i]) snapped[i] = 0;
    }
    problem_.box.clamp(snapped);
    const double there = problem_.value(snapped);
    if (!(there < cost && std::isfinite(there))) return;
    x = snapped;
    cost = there;
  }

  [[nodiscard]] double measure_noise(const Eigen::VectorXd& x, double cost) const {
    Random random(1);
    double noise = std::max(2 * double_epsilon * std::abs(cost), 1e-290);
    for (int trial = 0; trial < 8; ++trial) {
      Eigen::VectorXd moved = x;
      for (Eigen::Index i = 0; i < x.size(); ++i) {
        if (!problem_.box.touches(i, x[i])) moved[i] *= 1 + random.uniform(-2, 2) * double_epsilon;
      }
      problem_.box.clamp(moved);
      const double change = std::abs(problem_.value(moved) - cost);
      if (std::isfinite(change)) noise = std::max(noise, change);
    }
    return noise;
  }

  Finding sweep(const Eigen::VectorXd& x, double cost, bool noisy) {
    constexpr double mild_amplification = 1e5;
    const Eigen::Index n = x.size();
    x_ = x;
    cost_ = cost;
    level_ = std::max(1e-8 * variation_, 1e4 * noise_);
    roughness_ = amplified_ = 0;
    high_powers_.clear();
    directions_.setZero(n, n);
    widths_.setConstant(n, infinity);
    convex_.clear();
    parabolas_.clear();
    Shape worst = Shape::bowl;
    for (Eigen::Index j = 0; j < n; ++j) {
      Eigen::VectorXd direction = Eigen::VectorXd::Zero(n);
      worst = std::max(worst, examine(j, direction));
      std::copy_n(direction.data(), n, &directions_(0, j));
    }
    for (const Eigen::VectorXd& d : high_powers_) {
      for (const double t : {0.5, 0.125})
        descend(t * d, {change_at(t, d), change_at(-t, d)});  // a shallow dip
      const double ahead = follow_floor(1, d);
      const bool rises = std::min(ahead, follow_floor(-1, d)) >= std::max(16 * noise_, 1e-4 * level_);
      if (rises) amplified_ = std::max(amplified_, amplification(d));
      const bool suspect = noisy || history_.ran_away(x) || (!rises && drifted_along(d));
      worst = std::max(worst, suspect ? Shape::plateau : rises ? Shape::bowl : Shape::level);
    }
    if (cost_ < cost - tolerance() / 2) return Finding::lower_point;
    if (worst == Shape::barred) return Finding::not_finite;
    if (worst == Shape::rough) return Finding::rough;
    // Redundant parameters leave a level direction among well-conditioned ones. Without that gap, it is
    // more likely a slope too slight for double precision.
    const bool redundant = amplified_ > 0 && amplified_ <= mild_amplification && !history_.ran_away(x);
    return worst == Shape::bowl || (worst == Shape::level && redundant) ? Finding::minimum : Finding::plateau;
  }

  // A straight probe leaves a curved valley, and rises as a fourth power whatever its floor does. Newton
  // steps in the other directions lead back down to that floor. Returns the change there, and moves if it is
  // a fall.
  double follow_floor(double t, const Eigen::VectorXd& d) {
    constexpr int newton_steps = 3;
    Eigen::VectorXd move = t * d;
    Eigen::VectorXd gradient;
    for (int step = 0; step < newton_steps && std::isfinite(change_at(1, move)); ++step) {
      problem_.value_and_gradient(point_at(1, move), gradient);
      for (const Eigen::Index k : parabolas_) {
        const double* direction = &directions_(0, k);
        add_multiple(move.data(), -inner_product(direction, gradient.data(), k + 1), direction, k + 1);
      }
    }
    const double change = change_at(1, move);
    if (change < -margin(move, 1)) {
      x_ = point_at(1, move);
      cost_ = problem_.value(x_);
    }
    return std::isnan(change) || change > 32 * level_ ? 0 : change;  // the steps went astray
  }

  // A curved valley with a level floor is either a redundancy, as in a b, or a term of the model that has
  // degenerated. The latter takes a long way: a parameter of the valley has changed tenfold.
  [[nodiscard]] bool drifted_along(const Eigen::VectorXd& d) const {
    const double share = amplification(d) / 1000;
    for (Eigen::Index i = 0; i < d.size(); ++i) {
      const double growth = history_.growth(i, x_[i]);
      if (std::abs(d[i]) / widths_[i] > share && (growth > 10 || growth < 0.1)) return true;
    }
    return false;
  }

  // How much the cost must fall at x + t d for that to be more than rounding.
  [[nodiscard]] double margin(const Eigen::VectorXd& d, double t) const {
    return tolerance() + level_ / 8 * std::abs(t) * amplification(d) / max_amplification();
  }

  // Turns axis j into a direction that is conjugate to those before it. Each pass gains a few digits of
  // that, and lets the next probe reach further along a valley.
  Shape examine(Eigen::Index j, Eigen::VectorXd& d) {
    constexpr int max_passes = 10;
    if (problem_.box.fixes(j)) return Shape::bowl;
    const double size = problem_.size_of(j, x_[j]);
    d[j] = 1e-4 * size;
    for (int pass = 0; pass < max_passes; ++pass) {
      const auto longest = [&] {
        return pass == 0 ? farthest_probe * (size / d[j]) : max_amplification() / amplification(d);
      };
      Probe probe = stretch(d, longest());
      if (descend(d, probe)) probe = stretch(d, longest());
      if (pass == 0 && (probe.shape == Shape::level || (probe.shape == Shape::barred && d[j] > size)))
        return idle(j, size, d);
      if (probe.shape != Shape::bowl) return probe.shape;
      if (pass == 0) widths_[j] = d[j];
      const double bend = probe.ahead + probe.behind;
      if (bend == infinity) {  // a bound is as good as a rise
        amplified_ = std::max(amplified_, 1.0);
        return Shape::bowl;
      }

      const Eigen::VectorXd y = gradient_change(d);
      const double curvature = inner_product(d, y);
      if (!std::isfinite(curvature)) return Shape::barred;
      if (conjugate(d, y) > 0.01 * std::abs(curvature)) continue;
      const Shape shape = classify(d, probe, curvature);
      if (curvature > 0) {
        d /= std::sqrt(curvature);
        convex_.push_back(j);
        if (shape == Shape::bowl && curvature <= max_parabola_power / 2 * bend) parabolas_.push_back(j);
      }
      return shape;
    }
    roughness_ = std::max(roughness_, level_);
    return Shape::rough;
  }

  // The gradients and the values together give the power p of a cost |t|^p. Noise can mimic that by chance,
  // but hardly also at half the length.
  Shape classify(const Eigen::VectorXd& d, const Probe& probe, double curvature) {
    const double even = (probe.ahead + probe.behind) / 2;
    const double odd = (probe.ahead - probe.behind) / 2;
    const double power = curvature / even;
    const bool two_sided = std::abs(odd) < 0.98 * even;
    if (power > 8.5 || (power >= 1.5 && !two_sided)) return Shape::plateau;
    const auto fits_at = [&](double t) {
      return std::abs(change_at(t, d) - t * odd - std::pow(std::abs(t), power) * even) <= 0.08 * even;
    };
    if (!(power >= 1.5 && fits_at(0.5) && fits_at(-0.5))) {
      roughness_ = std::max({roughness_, probe.ahead, probe.behind});
      return two_sided ? Shape::rough : Shape::plateau;
    }
    amplified_ = std::max(amplified_, power <= max_parabola_power ? amplification(d) : 1);
    if (power > max_parabola_power) high_powers_.push_back(d);
    return Shape::bowl;
  }

  // Parameter j has no effect. If it had one before, it has run onto a plateau. Otherwise it may be a factor
  // of one that is zero, as in a saddle a b, so the other axes are examined with this one moved.
  Shape idle(Eigen::Index j, double size, Eigen::VectorXd& d) {
    d[j] = 0;
    if (history_.largest_effect(j) > 0) return Shape::plateau;
    Eigen::VectorXd moved = x_;
    moved[j] += x_[j] + size / 2 <= problem_.box.high(j) ? size / 2 : -size / 2;
    problem_.box.clamp(moved);
    if (std::abs(problem_.value(moved) - cost_) <= noise_) x_ = moved;
    return Shape::level;
  }

  // Scales d until the larger change of the cost is about the level.
  Probe stretch(Eigen::VectorXd& d, double longest) {
    LengthSearch search(1, 1e-200, longest);
    Probe probe;
    Shape beyond = Shape::level;  // what the shortest probe that was too long met
    double jump = 0;
    for (;;) {
      probe = {change_at(search.length(), d), change_at(-search.length(), d)};
      const bool confined = probe.ahead == infinity && probe.behind == infinity;
      const bool finite = !std::isnan(probe.ahead + probe.behind);
      const auto inside = [](double change) { return change == infinity ? 0 : std::abs(change); };
      const double change = std::max(inside(probe.ahead), inside(probe.behind));
      if (finite && change >= level_ / 4 && change <= 16 * level_) break;
      const bool too_long = confined || !finite || change > level_;
      if (too_long) {
        beyond = confined ? Shape::level : finite ? Shape::rough : Shape::barred;
        jump = change;
      }
      if (search.rescale(confined || !finite ? 0 : std::sqrt(2 * level_ / change))) continue;
      probe.shape = beyond;
      if (beyond == Shape::rough) roughness_ = std::max(roughness_, jump);
      break;
    }
    d *= search.length();
    return probe;
  }

  // Moves along d if that lowers the cost by more than rounding could.
  bool descend(const Eigen::VectorXd& d, const Probe& probe) {
    double best = 0;
    double lowest = 0;
    const auto improves = [&](double t, double change) {
      if (!(change < lowest - margin(d, t))) return false;
      best = t;
      lowest = change;
      return true;
    };
    improves(1, probe.ahead);
    improves(-1, probe.behind);
    const double bend = probe.ahead + probe.behind;
    const double vertex = (probe.behind - probe.ahead) / (2 * bend);
    if (vertex * vertex * bend / 2 > margin(d, vertex)) improves(vertex, change_at(vertex, d));
    while (std::abs(best) >= 1 && improves(2 * best, change_at(2 * best, d))) continue;
    if (best == 0) return false;
    add_multiple(x_, best, d);
    cost_ = problem_.value(x_);
    return true;
  }

  // Takes the earlier directions out of d, whose product with the Hessian is y. Returns their curvature.
  double conjugate(Eigen::VectorXd& d, const Eigen::VectorXd& y) const {
    double removed = 0;
    for (const Eigen::Index k : convex_) {
      const double* earlier = directions_.data() + k * d.size();  // it is zero past entry k
      const double share = inner_product(earlier, y.data(), k + 1);
      if (share != 0) add_multiple(d.data(), -share, earlier, k + 1);
      removed += share * share;
    }
    return removed;
  }

  [[nodiscard]] Eigen::VectorXd point_at(double t, const Eigen::VectorXd& d) const {
    Eigen::VectorXd point = x_;
    add_multiple(point, t, d);
    return point;
  }

  // NaN where the cost is not finite.
  [[nodiscard]] double change_at(double t, const Eigen::VectorXd& d) const {
    const Eigen::VectorXd point = point_at(t, d);
    if (problem_.box.excludes(point)) return infinity;
    const double change = all_finite(point) ? problem_.value(point) - cost_ : infinity;
    return std::isfinite(change) ? change : std::nan("");
  }

  [[nodiscard]] Eigen::VectorXd gradient_change(const Eigen::VectorXd& d) const {
    Eigen::VectorXd ahead;
    Eigen::VectorXd behind;
    problem_.value_and_gradient(point_at(1, d), ahead);
    problem_.value_and_gradient(point_at(-1, d), behind);
    add_multiple(ahead, -1, behind);
    return ahead *= 0.5;
  }

  // How many times the moves of the single parameters outweigh the level.
  [[nodiscard]] double amplification(const Eigen::VectorXd& d) const {
    double sum = 0;
    for (Eigen::Index i = 0; i < d.size(); ++i) sum += std::abs(d[i]) / widths_[i];
    return sum;
  }

  // Beyond this, rounding x + d changes the cost by more than a few percent of the level.
  [[nodiscard]] double max_amplification() const {
    return std::min(1e12, 0.03 / double_epsilon * std::sqrt(level_ / (2 * std::abs(cost_) + level_)));
  }

  const Problem& problem_;
  const History& history_;
  Eigen::VectorXd x_;
  double cost_ = 0;
  double noise_ = 0;
  double variation_ = 0;  // the size of the cost, less any large constant
  double level_ = 0;      // the change that each probe seeks
  double roughness_ = 0;  // the largest change of the cost that no parabola explained
  double amplified_ = 0;  // the most among the parabolas, and 0 until the cost has risen at all
  Eigen::MatrixXd directions_;
  std::vector<Eigen::VectorXd> high_powers_;  // probes that rose faster than a parabola
  Eigen::VectorXd widths_;                    // the length of each axis's probe
  std::vector<Eigen::Index> convex_;          // the directions that have been scaled to curvature 1
  std::vector<Eigen::Index> parabolas_;       // those of them that are no higher power
};

}  // namespace rootnet::detail::opt
