#pragma once

#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/length_search.hpp>
#include <rootnet/optimize/detail/line_search.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/survey.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace rootnet::detail::opt {

/// The BFGS iteration. The inverse Hessian is kept as V V' (Brodlie, Gourlay and Greenstadt, 1973), which
/// stays positive definite and holds twice the range of curvatures. When progress ends, a survey either
/// confirms the minimum or supplies a measured V to go on with.
class QuasiNewton {
 public:
  QuasiNewton(const Problem& problem, double step_tolerance, double gradient_tolerance, Eigen::VectorXd& x)
      : problem_(problem),
        step_tolerance_(step_tolerance),
        gradient_tolerance_(gradient_tolerance),
        x_(x),
        cost_(problem.value_and_gradient(x, gradient_)),
        history_(x, cost_, problem.typical_sizes) {}

  [[nodiscard]] double cost() const { return cost_; }

  Ending iterate() {
    constexpr int patience = 3;  // a step may be small only because V has not yet learned of a direction
    // A cost with no minimum runs x up to the largest doubles, where no step can follow.
    if (!all_finite(gradient_) || !std::isfinite(2 * length_of(x_))) return Stop::not_finite;
    history_.record(x_, gradient_);
    if (factor_.size() == 0) start_factor();
    const bool flat = gradient_tolerance_ > 0 && gradient_.lpNorm<Eigen::Infinity>() <= gradient_tolerance_;
    if (flat) return Criterion::small_gradient;
    const bool moved = search();
    if (moved && small_steps_ < patience && slight_steps_ < 20 + x_.size()) return keep_iterating;
    if (cost_ >= confirmed_down_to_) return small_steps_ > 0 ? Criterion::small_step : Criterion::rounding;
    return survey();
  }

 private:
  // V starts diagonal, so that the first trial moves no parameter by more than its size.
  void start_factor() {
    factor_.setZero(x_.size(), x_.size());
    double last_size = 1;
    for (Eigen::Index i = 0; i < x_.size(); ++i) {
      factor_(i, i) = problem_.typical_sizes.size() != 0 ? problem_.typical_sizes[i] : size_of(i, last_size);
      if (factor_(i, i) > 0) last_size = factor_(i, i);
    }
    aim();
    fresh_ = true;
  }

  // A parameter's own size, but no more than a move that would lower the cost by a third: the position of a
  // narrow peak is large. One that starts at 0 takes the move that changes the cost by a tenth.
  [[nodiscard]] double size_of(Eigen::Index i, double guess) const {
    if (cost_ == 0) return problem_.size_of(i, x_[i]);
    const double by_slope = std::abs(cost_ / gradient_[i]) / 3;
    if (x_[i] != 0) return std::min(std::abs(x_[i]), by_slope);
    const double level = std::abs(cost_) / 10;
    Eigen::VectorXd moved = x_;
    LengthSearch search(guess, 1e-200, farthest_probe);
    for (;;) {
      moved[i] = std::copysign(search.length(), gradient_[i]);
      const double change = std::abs(problem_.value(moved) - cost_);
      if (change > level / 2 && change < 2 * level) return search.length();
      // The change lies between linear and quadratic in the move.
      if (!search.rescale(std::isfinite(change) ? std::pow(level / change, 0.7) : 0)) break;
    }
    return gradient_[i] != 0 ? std::min(search.length(), by_slope) : 0;
  }

  void aim() {
    slopes_ = transposed_product(factor_, gradient_);
    direction_.setZero(x_.size());
    add_product(direction_, -1, factor_, slopes_);
  }

  // One line search, and the update of V. Returns whether x moved.
  bool search() {
    const double length = length_of(slopes_);
    if (!(length > 0)) return false;
    const double reach = fresh_ ? 1 / length : 1;
    const LinePoint start{0, cost_, -reach * length * length};
    const std::optional<LinePoint> found = wolfe_search(start, [&](double step) {
      trial_ = x_;
      add_multiple(trial_, reach * step, direction_);
      if (problem_.differenced) {
        // A point that is plainly too high gets the slope of a parabola, which costs nothing.
        const double rise = problem_.value(trial_) - cost_;
        if (!(rise <= 1e-10 * std::abs(cost_)))
          return LinePoint{step, cost_ + rise, 2 * rise / step - start.slope};
      }
      const double cost = problem_.value_and_gradient(trial_, trial_gradient_);
      return LinePoint{step, cost, reach * inner_product(trial_gradient_, direction_)};
    });
    if (!found) return false;
    const bool small = is_small_step(x_, trial_, step_tolerance_, x_) || !(found->cost < cost_);
    const bool slight = cost_ - found->cost <= step_tolerance_ * std::abs(cost_) || trial_ == x_;
    small_steps_ = small && slight ? small_steps_ + 1 : 0;
    slight_steps_ = slight ? slight_steps_ + 1 : 0;
    std::swap(x_, trial_);
    std::swap(gradient_, trial_gradient_);
    cost_ = found->cost;
    update(reach * found->step, found->step * (found->slope - start.slope));
    return true;
  }

  // The step was s = -t V z, and changed the gradient by y, with curvature s'y. Adding s w' to V makes
  // V V' y = s. Entry j of w needs only column j, so one pass over V also yields the next direction.
  void update(double t, double curvature) {
    if (!(curvature > 0)) return aim();
    const Eigen::Index n = x_.size();
    const Eigen::VectorXd s = t * direction_;
    const double ratio = std::sqrt(curvature) / length_of(slopes_);
    const double scale = std::exchange(fresh_, false) ? t / ratio : 1;  // fits the first V to that curvature
    if (scale != 1) factor_ *= scale;
    const double slope_along_step = inner_product(s, gradient_);
    direction_.setZero();
    for (Eigen::Index j = 0; j < n; ++j) {
      double* column = &factor_(0, j);
      const double slope = inner_product(column, gradient_.data(), n);
      const double w = ((scale - ratio) * slopes_[j] - slope) / curvature;
      add_multiple(column, w, s.data(), n);
      slopes_[j] = slope + w * slope_along_step;
      add_multiple(direction_.data(), -slopes_[j], column, n);
    }
  }

  Ending survey() {
    constexpr int max_surveys = 100;
    if (++surveys_ > max_surveys) return Stop::stalled;
    factor_.resize(0, 0);
    Survey survey(problem_, history_);
    const Finding finding = survey.run(x_, cost_);
    if (finding == Finding::not_finite) return Stop::not_finite;
    if (finding == Finding::plateau || finding == Finding::rough) return Stop::stalled;
    // Even a confirmed minimum gains digits from the measured curvature.
    if (finding == Finding::minimum) confirmed_down_to_ = cost_ - 4 * survey.tolerance();
    cost_ = problem_.value_and_gradient(x_, gradient_);
    factor_ = survey.take_directions();
    fresh_ = false;
    aim();
    small_steps_ = slight_steps_ = 0;
    return keep_iterating;
  }

  const Problem& problem_;
  double step_tolerance_, gradient_tolerance_;
  Eigen::VectorXd& x_;
  Eigen::VectorXd gradient_, trial_, trial_gradient_;
  double cost_;
  History history_;
  Eigen::MatrixXd factor_;                  // V
  Eigen::VectorXd slopes_, direction_;      // z = V'g and -V z
  bool fresh_ = false;                      // V has the right shape, but not yet the right size
  int small_steps_ = 0, slight_steps_ = 0;  // in a row: small in x and the cost, and in the cost alone
  int surveys_ = 0;
  double confirmed_down_to_ = std::numeric_limits<double>::infinity();
};

}  // namespace rootnet::detail::opt
