#pragma once

#include <rootnet/optimize/detail/box.hpp>
#include <rootnet/optimize/detail/vectors.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace rootnet::detail::opt {

/// A point with its cost, and its residuals if the objective shows them.
struct Evaluation {
  Eigen::VectorXd x{};
  Eigen::VectorXd residuals{};
  double cost = 0;
};

/// The Gauss-Newton model |r + J h|^2 / 2 of a sum of squares. It works in the coordinates u_i = |J_i| h_i,
/// in which each column of J has length 1, so nothing here depends on the units of a parameter.
class GaussNewton {
 public:
  GaussNewton() = default;
  GaussNewton(const GaussNewton&) = delete;
  GaussNewton& operator=(const GaussNewton&) = delete;
  virtual ~GaussNewton() = default;

  /// Fills in the cost and the residuals at `point.x`.
  virtual void evaluate(Evaluation& point) = 0;
  /// Builds the model at an evaluated point. Returns false if the derivatives are not finite.
  virtual bool linearize(const Evaluation& point) = 0;
  /// Asks for better derivatives from now on. Returns false if they were already the best.
  virtual bool refine() { return false; }
  /// For a single `linearize`, with no run before it: asks for the best derivatives at any cost.
  virtual void spare_no_calls() {}
  /// Moves the end of the last step so as to cancel the error of the model there, if that error is known.
  virtual bool correct(const Evaluation& /*from*/, const Evaluation& /*to*/, Eigen::VectorXd& /*change*/) {
    return false;
  }
  /// Whether the residuals seem to have the derivatives that the model took.
  [[nodiscard]] virtual bool smooth() const { return true; }
  /// A pivot below this may be mostly error.
  [[nodiscard]] virtual double resolution() const = 0;
  /// Entry (i, j), with i <= j, of the triangle R of the last step: R'R = J'J + damping, in u.
  [[nodiscard]] virtual double triangle(Eigen::Index i, Eigen::Index j) const = 0;

  [[nodiscard]] const Eigen::VectorXd& column_norms() const { return norms_; }
  [[nodiscard]] std::size_t residual_count() const { return residual_count_; }

  /// How far the residuals move when each parameter is rounded.
  [[nodiscard]] double noise_at(const Evaluation& point) const {
    double sum = std::sqrt(2 * point.cost);
    for (Eigen::Index i = 0; i < norms_.size(); ++i) sum += norms_[i] * std::abs(point.x[i]);
    return double_epsilon * sum;
  }

  /// The least distance of a column from the span of those before it, among the parameters that the last
  /// step left off their bounds.
  [[nodiscard]] double weakest_pivot() const {
    double weakest = 1;
    for (Eigen::Index i = 0; i < norms_.size(); ++i) {
      if (side(i) == Side::free) weakest = std::min(weakest, norms_[i] > 0 ? std::abs(triangle(i, i)) : 0);
    }
    return weakest;
  }

  /// Sets `to` to the x + h in the box that minimises the model plus damping |scales h|^2 / 2. Returns the
  /// decrease that the model predicts, or NaN if the damping is too light to solve for one.
  ///
  /// The bounds are met by active sets, as in Stark and Parker's bounded-variable least squares (1995).
  double step(const Eigen::VectorXd& x, double damping, const Eigen::VectorXd& scales, const Box& box,
              Eigen::VectorXd& to) {
    const Eigen::Index n = x.size();
    const double root_damping = std::sqrt(damping);
    weights_.resize(n);
    sides_.resize(static_cast<std::size_t>(n));
    feasible_.setZero(n);
    for (Eigen::Index i = 0; i < n; ++i) {
      weights_[i] =
          norms_[i] > 0 ? std::clamp(root_damping * scales[i] / norms_[i], least_weight(), 1e100) : 1;
      side(i) = x[i] == box.low(i) ? Side::low : x[i] == box.high(i) ? Side::high : Side::free;
    }
    bool released = false;
    for (Eigen::Index round = 0; round < 10 + 3 * n; ++round) {
      u_ = feasible_;
      if (!solve(u_)) return std::nan("");
      if (box.unlimited()) {
        feasible_.swap(u_);
        break;
      }
      if (advance(x, box, released)) continue;
      if (!release(box)) break;
      released = true;
    }
    to.resize(n);
    for (Eigen::Index i = 0; i < n; ++i) {
      const double moved = norms_[i] > 0 ? x[i] + feasible_[i] / norms_[i] : x[i];
      to[i] = side(i) == Side::low ? box.low(i) : side(i) == Side::high ? box.high(i) : moved;
    }
    box.clamp(to);
    return all_finite(to) ? decrease(feasible_) : std::nan("");
  }

  /// Leaves in `triangle` the undamped factor for the parameters that the box does not fix.
  bool factor(const Box& box) {
    weights_.setConstant(norms_.size(), least_weight());
    sides_.clear();
    for (Eigen::Index i = 0; i < norms_.size(); ++i) sides_.push_back(box.fixes(i) ? Side::low : Side::free);
    u_.setZero(norms_.size());
    return solve(u_);
  }

 protected:
  /// Minimises the model plus |weights u|^2 / 2 over the entries of u that are not pinned.
  virtual bool solve(Eigen::VectorXd& u) = 0;
  [[nodiscard]] virtual double decrease(const Eigen::VectorXd& u) const = 0;
  [[nodiscard]] virtual Eigen::VectorXd gradient(const Eigen::VectorXd& u) const = 0;
  /// The damping that stands for none. It keeps a singular model solvable.
  [[nodiscard]] virtual double least_weight() const = 0;

  [[nodiscard]] bool pinned(Eigen::Index i) const { return side(i) != Side::free; }
  [[nodiscard]] bool any_pinned() const {
    return std::any_of(sides_.begin(), sides_.end(), [](Side s) { return s != Side::free; });
  }

  Eigen::VectorXd norms_;
  Eigen::VectorXd weights_;
  std::size_t residual_count_ = 0;

 private:
  enum class Side { free, low, high };

  Side& side(Eigen::Index i) { return sides_[static_cast<std::size_t>(i)]; }
  [[nodiscard]] Side side(Eigen::Index i) const { return sides_[static_cast<std::size_t>(i)]; }

  // Moves toward the solution, and returns whether that pinned a parameter. Pinning all that cross a bound
  // is quick, but after a release only stopping at the first of them rules out a cycle.
  bool advance(const Eigen::VectorXd& x, const Box& box, bool stop_at_first) {
    const auto limited = [&](Eigen::Index i) {
      if (norms_[i] == 0 || pinned(i)) return u_[i];
      return std::clamp(u_[i], norms_[i] * (box.low(i) - x[i]), norms_[i] * (box.high(i) - x[i]));
    };
    const auto share_of = [&](Eigen::Index i) {
      return (limited(i) - feasible_[i]) / (u_[i] - feasible_[i]);
    };
    double share = 1;
    for (Eigen::Index i = 0; stop_at_first && i < x.size(); ++i) {
      if (limited(i) != u_[i]) share = std::min(share, share_of(i));
    }
    bool blocked = false;
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      const double limit = limited(i);
      if (limit != u_[i] && share_of(i) <= share) {
        side(i) = u_[i] < limit ? Side::low : Side::high;
        feasible_[i] = limit;
        blocked = true;
      } else {
        feasible_[i] += share * (u_[i] - feasible_[i]);
      }
    }
    return blocked;
  }

  // Frees the pinned parameters that the model pulls back into the box.
  bool release(const Box& box) {
    if (!any_pinned()) return false;
    const Eigen::VectorXd slopes = gradient(feasible_);
    bool any = false;
    for (Eigen::Index i = 0; i < slopes.size(); ++i) {
      const double slope = slopes[i] + weights_[i] * weights_[i] * feasible_[i];
      if (!pinned(i) || box.fixes(i) || (side(i) == Side::low ? slope >= 0 : slope <= 0)) continue;
      side(i) = Side::free;
      any = true;
    }
    return any;
  }

  std::vector<Side> sides_;
  Eigen::VectorXd u_;
  Eigen::VectorXd feasible_;
};

}  // namespace rootnet::detail::opt
