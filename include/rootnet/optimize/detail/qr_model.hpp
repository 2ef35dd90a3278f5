#pragma once

#include <rootnet/optimize/detail/differences.hpp>
#include <rootnet/optimize/detail/gauss_newton.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/objective.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

namespace rootnet::detail::opt {

/// Folds the first `count` of some further rows into the triangle [R z] of a QR factorisation, by Householder
/// reflections. If they are `triangular` themselves, column k has only k + 1 entries to fold.
inline void fold_rows(Eigen::MatrixXd& triangle, Eigen::MatrixXd& rows, Eigen::Index count, bool triangular) {
  for (Eigen::Index k = 0; k < triangle.rows(); ++k) {
    const Eigen::Index height = triangular ? k + 1 : count;
    const double* tail = &rows(0, k);
    const double tail_square = inner_product(tail, tail, height);
    if (tail_square < 1e-290) continue;
    const double old = triangle(k, k);
    const double pivot = -std::copysign(std::sqrt(old * old + tail_square), old);
    const double head = old - pivot;
    const double scale = 1 / (pivot * head);
    triangle(k, k) = pivot;
    for (Eigen::Index j = k + 1; j < triangle.cols(); ++j) {
      const double share = scale * (head * triangle(k, j) + inner_product(tail, &rows(0, j), height));
      triangle(k, j) += share * head;
      add_multiple(&rows(0, j), share, tail, height);
    }
  }
}

/// The relative error of a column of J that comes from a formula.
inline constexpr double exact_column_error = 1e-14;

/// The model from residuals and a Jacobian, as |z + R u|^2 / 2 with J = QR and z = Q'r. Forming J'J would
/// square the condition number.
class QrModel : public GaussNewton {
 public:
  using Jacobian = std::function<Eigen::MatrixXd(const Eigen::VectorXd&, Eigen::Index residuals)>;

  QrModel(VectorFunction residuals, Jacobian jacobian)
      : residuals_(std::move(residuals)), jacobian_at_(std::move(jacobian)) {}

  void evaluate(Evaluation& point) final {
    point.residuals = residuals_(point.x);
    check_positive("the number of residuals", static_cast<double>(point.residuals.size()));
    if (residual_count_ == 0) residual_count_ = static_cast<std::size_t>(point.residuals.size());
    check_extent("residuals", point.residuals.size(), static_cast<Eigen::Index>(residual_count_));
    point.cost = point.residuals.squaredNorm() / 2;
  }

  bool linearize(const Evaluation& point) final {
    constexpr Eigen::Index block = 256;  // rows at a time, to work in the cache
    jacobian_ = differentiate(point);
    const Eigen::Index m = jacobian_.rows();
    const Eigen::Index n = jacobian_.cols();
    norms_.resize(n);
    for (Eigen::Index j = 0; j < n; ++j) {
      norms_[j] = length_of(&jacobian_(0, j), m);
      if (!std::isfinite(norms_[j])) return false;
      if (!std::isnormal(norms_[j])) norms_[j] = 0;
    }
    triangle_.setZero(n, n + 1);
    rows_.resize(std::max(std::min(m, block), n), n + 1);
    for (Eigen::Index first = 0; first < m; first += block) {
      const Eigen::Index count = std::min(block, m - first);
      for (Eigen::Index j = 0; j < n; ++j) {
        std::fill_n(&rows_(0, j), count, 0.0);
        if (norms_[j] > 0) add_multiple(&rows_(0, j), 1 / norms_[j], &jacobian_(first, j), count);
      }
      std::copy_n(&point.residuals[first], count, &rows_(0, n));
      fold_rows(triangle_, rows_, count, false);
    }
    drop_dependent_pivots();
    return true;
  }

  // With w = r(x + h) - r - J h, the correction c minimises |w + J c|^2 under the damping of h. This is
  // geodesic acceleration (Transtrum and Sethna, 2012), with the trial itself as the second difference.
  bool correct(const Evaluation& from, const Evaluation& to, Eigen::VectorXd& change) final {
    error_ = to.residuals;
    add_multiple(error_, -1, from.residuals);
    add_product(error_, -1, jacobian_, change);
    const Eigen::Index n = norms_.size();
    for (Eigen::Index k = 0; k < n; ++k) {
      const bool moves = norms_[k] > 0 && !pinned(k);
      const double slope =
          moves ? inner_product(&jacobian_(0, k), error_.data(), error_.size()) / norms_[k] : 0;
      change[k] = (-slope - inner_product(&damped_(0, k), change.data(), k)) / damped_(k, k);
    }
    back_substitute(change.data());
    for (Eigen::Index k = 0; k < n; ++k) change[k] = norms_[k] > 0 && !pinned(k) ? change[k] / norms_[k] : 0;
    return true;
  }

  [[nodiscard]] double resolution() const final { return 1000 * column_error(); }
  [[nodiscard]] double triangle(Eigen::Index i, Eigen::Index j) const final { return damped_(i, j); }

 private:
  virtual Eigen::MatrixXd differentiate(const Evaluation& point) {
    return jacobian_at_(point.x, point.residuals.size());
  }
  [[nodiscard]] virtual double column_error() const { return exact_column_error; }

  // A column that depends on the others leaves a pivot of pure error, which would send the step anywhere.
  void drop_dependent_pivots() {
    for (Eigen::Index k = 0; k < triangle_.rows(); ++k) {
      if (std::abs(triangle_(k, k)) > column_error()) continue;
      triangle_(k, k) = 0;
      for (Eigen::Index j = 0; j < triangle_.cols(); ++j) rows_(0, j) = std::exchange(triangle_(k, j), 0);
      fold_rows(triangle_, rows_, 1, false);
    }
  }

  bool solve(Eigen::VectorXd& u) final {
    const Eigen::Index n = u.size();
    damped_ = triangle_;
    for (Eigen::Index j = 0; j <= n; ++j) std::fill_n(&rows_(0, j), n, 0.0);
    for (Eigen::Index j = 0; j < n; ++j) {
      rows_(j, j) = pinned(j) ? 1 : weights_[j];
      if (!pinned(j)) continue;
      add_multiple(&damped_(0, n), u[j], &damped_(0, j), j + 1);
      std::fill_n(&damped_(0, j), j + 1, 0.0);
    }
    fold_rows(damped_, rows_, n, true);
    back_substitute(&damped_(0, n));
    for (Eigen::Index j = 0; j < n; ++j) u[j] = pinned(j) ? u[j] : -damped_(j, n);
    return all_finite(u);
  }

  void back_substitute(double* v) {
    for (Eigen::Index k = damped_.rows(); k-- > 0;) {
      v[k] /= damped_(k, k);
      add_multiple(v, -v[k], &damped_(0, k), k);
    }
  }

  [[nodiscard]] double row_times(Eigen::Index i, const Eigen::VectorXd& u) const {
    double sum = 0;
    for (Eigen::Index j = i; j < u.size(); ++j) sum += triangle_(i, j) * u[j];
    return sum;
  }

  [[nodiscard]] double decrease(const Eigen::VectorXd& u) const final {
    double sum = 0;
    for (Eigen::Index i = 0; i < u.size(); ++i) {
      const double change = row_times(i, u);
      sum -= change * (triangle_(i, u.size()) + change / 2);
    }
    return sum;
  }

  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::VectorXd& u) const final {
    Eigen::VectorXd left(u.size());
    for (Eigen::Index i = 0; i < u.size(); ++i) left[i] = triangle_(i, u.size()) + row_times(i, u);
    Eigen::VectorXd slopes = transposed_product(triangle_, left);
    return slopes.head(u.size());
  }

  [[nodiscard]] double least_weight() const final { return column_error() / 10; }

  VectorFunction residuals_;
  Jacobian jacobian_at_;
  Eigen::MatrixXd jacobian_;
  Eigen::MatrixXd triangle_;  // [R z]
  Eigen::MatrixXd damped_;    // the same with the damping folded in
  Eigen::MatrixXd rows_;
  Eigen::VectorXd error_;
};

/// The same from residuals alone. Rough differences serve until they lead no further.
class DifferencedModel final : public QrModel {
 public:
  DifferencedModel(const VectorFunction& residuals, const Box& box)
      : QrModel(residuals, {}), differences_(residuals, box) {}

  bool refine() override { return !std::exchange(fine_, true); }
  void spare_no_calls() override { fine_ = finest_ = true; }
  [[nodiscard]] bool smooth() const override { return differences_.smooth(); }

 private:
  Eigen::MatrixXd differentiate(const Evaluation& point) override {
    if (finest_) return differences_.finest(point.x, point.residuals);
    return fine_ ? differences_.fine(point.x, point.residuals) : differences_.rough(point.x, point.residuals);
  }
  [[nodiscard]] double column_error() const override {
    constexpr double fine_error = 3e-11;
    // An error that was measured needs less of a margin than one that is assumed.
    if (finest_) return std::clamp(differences_.measured_error() / 10, exact_column_error, fine_error);
    return fine_ ? fine_error : 1e-7;
  }

  Differences differences_;
  bool fine_ = false, finest_ = false;
};

}  // namespace rootnet::detail::opt
