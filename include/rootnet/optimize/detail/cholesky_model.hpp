#pragma once

#include <rootnet/optimize/detail/cholesky.hpp>
#include <rootnet/optimize/detail/gauss_newton.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/objective.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace rootnet::detail::opt {

/// The model from normal equations, for objectives that form J'J faster than J.
class CholeskyModel final : public GaussNewton {
 public:
  CholeskyModel(std::function<double(const Eigen::VectorXd&)> value,
                std::function<NormalEquations(const Eigen::VectorXd&)> equations)
      : value_(std::move(value)), equations_at_(std::move(equations)) {}

  void evaluate(Evaluation& point) override { point.cost = value_(point.x); }

  bool linearize(const Evaluation& point) override {
    equations_ = {};  // it is large, so it makes room for the next
    equations_ = equations_at_(point.x);
    residual_count_ = equations_.residual_count;
    norms_ = inverse_norms_ = equations_.gradient;
    for (Eigen::Index j = 0; j < norms_.size(); ++j) {
      norms_[j] = std::sqrt(equations_.curvature(j, j));
      inverse_norms_[j] = norms_[j] > 0 ? 1 / norms_[j] : 0;
    }
    return all_finite(norms_) && all_finite(equations_.gradient);
  }

  [[nodiscard]] double resolution() const override { return 10 * least_weight(); }
  [[nodiscard]] double triangle(Eigen::Index i, Eigen::Index j) const override { return factor_(i, j); }

 private:
  bool solve(Eigen::VectorXd& u) override {
    units_ = inverse_norms_;
    for (Eigen::Index j = 0; j < u.size(); ++j) {
      units_[j] = pinned(j) ? 0 : units_[j];
      u[j] = pinned(j) ? u[j] : 0;
    }
    const auto entry = [&](Eigen::Index i, Eigen::Index j) {
      if (i == j) return units_[j] == 0 ? 1 : 1 + weights_[j] * weights_[j];
      return equations_.curvature(j, i) * units_[i] * units_[j];
    };
    if (!factor_.compute(u.size(), entry)) return false;
    Eigen::VectorXd step = gradient(u);
    for (Eigen::Index j = 0; j < u.size(); ++j) step[j] = pinned(j) ? 0 : step[j];
    factor_.solve(step);
    add_multiple(u, -1, step);
    return all_finite(u);
  }

  // The mean of the slopes at both ends, times the step. At its end the damping balances each free slope.
  [[nodiscard]] double decrease(const Eigen::VectorXd& u) const override {
    const Eigen::VectorXd slopes = any_pinned() ? gradient(u) : Eigen::VectorXd();
    double sum = 0;
    for (Eigen::Index j = 0; j < u.size(); ++j) {
      const double at_end = pinned(j) ? slopes[j] : -weights_[j] * weights_[j] * u[j];
      sum -= (equations_.gradient[j] * inverse_norms_[j] + at_end) * u[j];
    }
    return sum / 2;
  }

  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::VectorXd& u) const override {
    const Eigen::Index n = u.size();
    Eigen::VectorXd slopes = equations_.gradient;
    if (std::any_of(u.data(), u.data() + n, [](double entry) { return entry != 0; })) {
      const Eigen::VectorXd h = u.cwiseProduct(inverse_norms_);
      for (Eigen::Index j = 0; j < n; ++j) {
        const double* lower = equations_.curvature.data() + j * n + j;
        slopes[j] += inner_product(lower, h.data() + j, n - j);
        add_multiple(slopes.data() + j + 1, h[j], lower + 1, n - j - 1);
      }
    }
    slopes = slopes.cwiseProduct(inverse_norms_);
    return slopes;
  }

  [[nodiscard]] double least_weight() const override { return 1e-7; }  // J'J holds only its square

  std::function<double(const Eigen::VectorXd&)> value_;
  std::function<NormalEquations(const Eigen::VectorXd&)> equations_at_;
  NormalEquations equations_;  // in h, not in u
  Eigen::VectorXd inverse_norms_;
  Eigen::VectorXd units_;  // the same, but 0 where a parameter is pinned
  Cholesky factor_;
};

}  // namespace rootnet::detail::opt
