#pragma once

#include <rootnet/optimize/detail/box.hpp>
#include <rootnet/optimize/detail/length_search.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/vectors.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

namespace rootnet::detail::opt {

/// A Jacobian from values alone. The size of a parameter says little about the step that suits it: a
/// line at 1.42 GHz may be 5 kHz wide. So each step is fitted to the function, by the higher differences
/// of five points, and is kept from one call to the next. No point lies outside the box.
class Differences {
 public:
  Differences(VectorFunction function, Box box) : function_(std::move(function)), box_(std::move(box)) {}

  /// About 12 digits, from four calls per parameter.
  Eigen::MatrixXd fine(const Eigen::VectorXd& x, const Eigen::VectorXd& value) {
    Eigen::MatrixXd jacobian = prepare(x, value);
    for (Eigen::Index i = 0; i < x.size(); ++i) five_point(i, value, &jacobian(0, i));
    return jacobian;
  }

  /// Up to 14 digits, for a first call. The steps depend on the rounding error, and that on the slopes, so it
  /// takes two passes. A third, with half the steps, measures the error.
  Eigen::MatrixXd finest(const Eigen::VectorXd& x, const Eigen::VectorXd& value) {
    largest_magnitude_ = 1000 * length_of(value);  // as a run would have seen, to judge what may be noise
    fine(x, value);
    enough_ = 1e-13;
    Eigen::MatrixXd jacobian = fine(x, value);
    Eigen::VectorXd change(value.size());
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      const double length = length_of(&jacobian(0, i), value.size());
      if (length == 0) continue;
      change.setZero();
      if (steps_[i] > 0) differentiate(i, steps_[i] / 2, value, change.data());
      add_multiple(change.data(), -1, &jacobian(0, i), value.size());
      measured_error_ = std::max(measured_error_, all_finite(change) ? length_of(change) / length : 1);
    }
    return jacobian;
  }

  /// The largest relative error of a column from `finest`.
  [[nodiscard]] double measured_error() const { return measured_error_; }

  /// About 7 digits, from one call for each parameter whose step has an effect of a plausible size.
  Eigen::MatrixXd rough(const Eigen::VectorXd& x, const Eigen::VectorXd& value) {
    constexpr double shortening = 0x1p-14;  // a first-order formula wants sqrt(epsilon), not its fifth root
    Eigen::MatrixXd jacobian = prepare(x, value);
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      double* column = &jacobian(0, i);
      const double moved = x[i] + shortening * first_step(i);
      if (moved != x[i] && moved <= box_.high(i)) {
        const double step = moved - x[i];
        Eigen::VectorXd change = value_at(i, moved, value.size());
        add_multiple(change, -1, value);
        const double effect = length_of(change);
        if (effect > 1e4 * noise_ && effect < 1e-4 * largest_magnitude_) {
          add_multiple(column, 1 / step, change.data(), change.size());
          slopes_[i] = effect / step;
          continue;
        }
      }
      five_point(i, value, column);
    }
    return jacobian;
  }

  /// Whether the last Jacobian met no kink or jump, and no parameter without effect.
  [[nodiscard]] bool smooth() const { return smooth_; }

 private:
  /// The norms of the first, the second, and the third and fourth differences.
  struct Stencil {
    double first = 0, second = 0, higher = 0;

    [[nodiscard]] double signal() const { return first + second; }
    [[nodiscard]] bool finite() const { return std::isfinite(first + second + higher); }
    /// The step, as a share of the distance over which the function bends.
    [[nodiscard]] double coarseness(double noise) const {
      const double real = higher - 16 * noise;
      return real <= 0 ? 0 : real / (second + std::sqrt(first) * std::sqrt(real));
    }
  };

  // Also estimates the rounding error of the value. At the minimum of a cost its slopes vanish, but those
  // of its terms do not, and the curvature then stands for them.
  Eigen::MatrixXd prepare(const Eigen::VectorXd& x, const Eigen::VectorXd& value) {
    if (steps_.size() == 0) steps_ = slopes_ = bends_ = Eigen::VectorXd::Zero(x.size());
    point_ = x;
    const double before = std::exchange(magnitude_, length_of(value));
    largest_magnitude_ = std::max(largest_magnitude_, magnitude_);
    const double fall =
        magnitude_ < before ? magnitude_ / before : 1;  // the last point may have been a wild one
    smooth_ = true;
    double by_slopes = magnitude_;
    double by_bends = 0;
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      by_slopes += std::abs(x[i]) * fall * slopes_[i];
      by_bends += double_epsilon * std::abs(x[i]) * std::sqrt(fall) * bends_[i];
    }
    noise_ = std::max(double_epsilon * by_slopes + by_bends * (std::sqrt(magnitude_) + by_bends),
                      hidden_noise_ * magnitude_);
    return Eigen::MatrixXd::Zero(value.size(), x.size());
  }

  [[nodiscard]] double size_of(Eigen::Index i) const { return point_[i] != 0 ? std::abs(point_[i]) : 1; }
  [[nodiscard]] double first_step(Eigen::Index i) const {
    return steps_[i] > 0 ? steps_[i] : 0x1p-12 * size_of(i);
  }

  [[nodiscard]] double shortest_step(Eigen::Index i) const {
    return std::max(2 * double_epsilon * std::abs(point_[i]), 1e-300);
  }

  // With such a step, x + step is exact.
  static double power_of_two_below(double length) { return std::ldexp(1.0, std::ilogb(length)); }

  Eigen::VectorXd value_at(Eigen::Index i, double moved, Eigen::Index size) {
    std::swap(point_[i], moved);
    Eigen::VectorXd value = function_(point_);
    point_[i] = moved;
    check_extent("residuals", value.size(), size);
    return value;
  }

  void five_point(Eigen::Index i, const Eigen::VectorXd& value, double* column) {
    const double x = point_[i];
    const double longest =
        std::min(std::max(box_.high(i) - x, x - box_.low(i)) / 4, farthest_probe * size_of(i));
    if (longest == 0) return;
    LengthSearch search(first_step(i), shortest_step(i), longest);
    Stencil now;
    double step = 0;
    bool flat = false;  // some step has changed nothing
    for (double factor = 0; factor < 1.0 / 3 || factor > 3;) {
      const double last_step = std::exchange(step, power_of_two_below(search.length()));
      const Stencil last = std::exchange(now, differentiate(i, step, value, column));
      // A formula's error falls with the step. What does not is noise, as from an ODE solver.
      if (step < last_step && last.coarseness(noise_) > 0 && last.coarseness(noise_) < 0.1 &&
          last.higher < 1e-4 * largest_magnitude_ &&
          (now.signal() == 0 || now.coarseness(noise_) > last.coarseness(noise_))) {
        noise_ = last.higher / 4;
        if (magnitude_ > 0) hidden_noise_ = std::min(noise_ / magnitude_, 1.0);
        search = {step, step, longest};
      }
      flat = flat || now.signal() == 0;
      factor = step_factor(now, std::max(noise_, double_epsilon * now.first * std::abs(x) / step));
      if (factor == 1 || !search.rescale(factor)) break;
    }
    // Where the function is level, what happens far away is no derivative.
    if (flat && !(now.finite() && now.coarseness(noise_) < 0.5)) {
      std::fill_n(column, value.size(), 0.0);
      now = {};
    }
    if (now.finite() && now.signal() > 0) sharpen(i, step, now, value, column);
    const bool found = now.finite() && now.signal() > 0 && now.coarseness(0) < 0.5;
    smooth_ = smooth_ && found;
    steps_[i] = found ? step : 0;
    slopes_[i] = found ? now.first / step : 0;
    bends_[i] = found ? std::sqrt(now.second) / step : 0;
  }

  // The rounding error is taken to be that of x. But a model may subtract the centre of a narrow peak
  // exactly, and then bears a far shorter step. The higher differences of a very short one bound the true
  // error, given enough residuals to rule out chance.
  void sharpen(Eigen::Index i, double& step, Stencil& now, const Eigen::VectorXd& value, double* column) {
    constexpr Eigen::Index min_residuals = 5;
    constexpr double tolerable_coarseness = 0.01;  // 8 digits
    if (value.size() < min_residuals || now.coarseness(0) < tolerable_coarseness) return;
    const double shortest = power_of_two_below(std::max(step / 256, shortest_step(i)));
    Eigen::VectorXd unused(value.size());
    const Stencil probe = differentiate(i, shortest, value, unused.data());
    if (!(probe.finite() && probe.signal() > 0 && probe.coarseness(0) < now.coarseness(0) / 4)) return;
    const double factor = step_factor(now, probe.higher);
    if (!(factor < 1)) return;
    step = power_of_two_below(std::max(factor * step, shortest));
    now = differentiate(i, step, value, column);
  }

  // The change of step that balances the error of the formula against that of rounding.
  [[nodiscard]] double step_factor(const Stencil& stencil, double noise) const {
    if (!stencil.finite()) return 0;
    const double rounding = noise / stencil.signal();
    if (!(rounding < 0.01)) return std::numeric_limits<double>::infinity();
    // A parabola has no formula error, but far out its rise drowns the slope.
    if (stencil.second > std::max(1e16 * magnitude_, stencil.first) && magnitude_ > 0 && rounding < enough_)
      return std::sqrt(1e10 * magnitude_ / stencil.second);
    const double coarseness = stencil.coarseness(noise);
    const double truncation = coarseness * coarseness * coarseness * coarseness;
    if (rounding + truncation <= enough_) return 1;
    if (coarseness > 0.5 && rounding < 1e-4) return 0;
    const double to_enough =
        stencil.first > stencil.second ? 10 * rounding / enough_ : std::sqrt(10 * rounding / enough_);
    return std::min(std::pow(rounding / truncation, 0.2), to_enough);
  }

  Stencil differentiate(Eigen::Index i, double step, const Eigen::VectorXd& value, double* column) {
    constexpr std::array<double, 5> central_weights{1, -8, 0, 8, -1};
    constexpr std::array<double, 5> forward_weights{-25, 48, -36, 16, -3};
    const double x = point_[i];
    const bool central = x - 2 * step >= box_.low(i) && x + 2 * step <= box_.high(i);
    if (!central && box_.high(i) - x < x - box_.low(i)) step = -step;
    std::array<Eigen::VectorXd, 5> f;
    for (std::size_t k = 0; k < f.size(); ++k) {
      const double offset = static_cast<double>(k) - (central ? 2 : 0);
      f[k] = offset == 0
                 ? value
                 : value_at(i, std::clamp(x + offset * step, box_.low(i), box_.high(i)), value.size());
      add_multiple(f[k], -1, value);
    }
    const auto combine = [&](const std::array<double, 5>& weights) {
      for (Eigen::Index row = 0; row < value.size(); ++row) {
        column[row] = weights[0] * f[0][row] + weights[1] * f[1][row] + weights[2] * f[2][row] +
                      weights[3] * f[3][row] + weights[4] * f[4][row];
      }
      return length_of(column, value.size());
    };
    Stencil stencil;
    stencil.higher = combine({-0.5, 1, 0, -1, 0.5}) + combine({1, -4, 6, -4, 1});
    stencil.second = combine({0, 1, -2, 1, 0});
    stencil.first = combine(central ? central_weights : forward_weights) / 12;
    for (Eigen::Index row = 0; row < value.size(); ++row) column[row] /= 12 * step;
    return stencil;
  }

  VectorFunction function_;
  Box box_;
  Eigen::VectorXd point_;
  Eigen::VectorXd steps_;           // 0 where none has been found
  Eigen::VectorXd slopes_, bends_;  // the norm of each first derivative, and the root of that of each second
  double magnitude_ = 0, largest_magnitude_ = 0;  // of the value
  bool smooth_ = true;
  double enough_ = 1e-11;  // the relative error at which the search for a step ends
  double measured_error_ = 0;
  double noise_ = 0;
  double hidden_noise_ = 0;  // what has been seen beyond rounding, as a share of the magnitude
};

/// Gives a problem that has no gradient one by differences: of its residuals if it has them, since their
/// slopes do not vanish at the minimum.
inline Problem with_gradient(Problem problem) {
  using Vector = Eigen::VectorXd;
  if (problem.value_and_gradient) return problem;
  const bool squares = problem.residuals != nullptr;
  VectorFunction function = problem.residuals;
  if (!squares)
    function = [value = problem.value](const Vector& x) -> Vector { return Vector::Constant(1, value(x)); };
  problem.value_and_gradient = [=, differences = Differences(function, problem.box)](
                                   const Vector& x, Vector& gradient) mutable {
    Vector value = function(x);
    const double cost = squares ? value.squaredNorm() / 2 : value[0];
    gradient.setConstant(x.size(), std::numeric_limits<double>::quiet_NaN());
    if (!std::isfinite(cost) || value.size() == 0) return cost;
    const Eigen::MatrixXd jacobian = differences.fine(x, value);
    if (!squares) value[0] = 1;
    gradient = transposed_product(jacobian, value);
    return cost;
  };
  problem.differenced = true;
  return problem;
}

}  // namespace rootnet::detail::opt
