#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/collocation/trial_function.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// Points of [-1, 1] with quadrature weights.
template <class T>
struct PointSet {
  Eigen::VectorX<T> t, weights;

  static PointSet even(Eigen::Index count, T outermost) {
    return {Eigen::VectorX<T>::LinSpaced(count, -outermost, outermost),
            Eigen::VectorX<T>::Constant(count, 2 / T(count))};
  }

  /// The midpoint rule in the angle, which crowds the points where least squares needs them. Fejer's
  /// correction of its weights makes it `exact` for polynomials.
  static PointSet chebyshev(Eigen::Index count, bool exact = false) {
    PointSet points = even(count, 1);
    for (Eigen::Index i = 0; i < count; ++i) {
      const T angle = pi_v<T> * (T(i) + T(0.5)) / T(count);
      T factor = exact ? 1 : std::sin(angle) * pi_v<T> / 2;
      for (T k = 2; exact && k < T(count); k += 2) factor -= 2 * std::cos(k * angle) / (k * k - 1);
      points.t[i] = -std::cos(angle);
      points.weights[i] *= factor;
    }
    return points;
  }
};

/// The sign changes among the values that exceed this share of the largest.
template <class T>
std::size_t sign_changes(const Eigen::VectorX<T>& values, T share) {
  const T floor = share * values.cwiseAbs().maxCoeff();
  std::size_t changes = 0;
  T previous = 0;
  for (const T value : values) {
    if (!(std::abs(value) > floor)) continue;
    if (value * previous < 0) ++changes;
    previous = value;
  }
  return changes;
}

/// The problem in terms of u and t: u'' = g(t, u, u', lambda).
template <class T>
struct ScaledEquation {
  const OdeEigenproblem& problem;
  std::size_t mode;
  TrialFunction<T> trial{problem, mode};
  T wave_number = T(mode + 1) * pi_v<T> / 2;
  T lambda_unit = 1;   ///< A change of lambda that matters.
  T nonlinearity = 1;  ///< A homotopy takes this from 0, where g is linearised, to 1.

  [[nodiscard]] T x(T t) const {
    return std::clamp(trial.centre + trial.half * t, problem.interval[0], problem.interval[1]);
  }

  /// `point` holds u, u' and lambda.
  [[nodiscard]] T g(T t, const std::array<T, 3>& point) const {
    if (nonlinearity == 1) return full(t, point);
    const auto [at_zero, by_value, by_slope] = secants(t, point[2]);
    return std::lerp(at_zero + by_value * point[0] + by_slope * point[1], full(t, point), nonlinearity);
  }

  /// g at u = 0, and its slopes in u and u' from there. Secants this wide see an f such as lambda y^3.
  [[nodiscard]] std::array<T, 3> secants(T t, T lambda) const {
    const T probe = std::copysign(T(0.25), problem.normalisation.target);
    const T at_zero = full(t, {0, 0, lambda});
    return {at_zero, (full(t, {probe, 0, lambda}) - at_zero) / probe,
            (full(t, {0, probe, lambda}) - full(t, {0, -probe, lambda})) / (2 * probe)};
  }

  [[nodiscard]] T full(T t, const std::array<T, 3>& point) const {
    const auto [u, slope, lambda] = point;
    const typename Envelope<T>::Jet e = trial.envelope.at(t);
    const T scale = trial.amplitude * e.value;
    const T f = problem.f(x(t), scale * u, scale * (slope + e.rate * u) / trial.half, lambda);
    return f * trial.half * trial.half / scale - 2 * e.rate * slope - e.bend * u;
  }

  /// The derivatives of g in the entries of `point`. Central differences give ten digits, which affects
  /// how fast training ends but hardly where. At the edge of f's domain they are one-sided.
  [[nodiscard]] std::array<T, 3> gradient(T t, const std::array<T, 3>& point) const {
    constexpr T relative_step = T(0x1p-17);  // the cube root of the rounding unit
    const std::array<T, 3> units{1, wave_number, lambda_unit};
    std::array<T, 3> result{};
    for (std::size_t i = 0; i < point.size(); ++i) {
      std::array<T, 3> above = point;
      std::array<T, 3> below = point;
      above[i] += relative_step * std::max(std::abs(point[i]), units[i]);
      below[i] -= above[i] - point[i];
      T high = g(t, above);
      T low = g(t, below);
      if (!std::isfinite(high)) high = g(t, above = point);
      if (!std::isfinite(low)) low = g(t, below = point);
      if (above[i] > below[i]) result[i] = (high - low) / (above[i] - below[i]);
    }
    return result;
  }
};

/// The residuals of the equation at a set of points, and one more for the normalisation.
template <class T>
class CollocationResiduals {
 public:
  using Vector = Eigen::VectorX<T>;

  /// A normalising integral gets a quadrature rule of its own, with this many nodes.
  CollocationResiduals(const ScaledEquation<T>& equation, const PointSet<T>& points, Eigen::Index nodes)
      : equation_(equation),
        kind_(equation.problem.normalisation.kind),
        factors_(points.weights.cwiseSqrt() / (equation.wave_number * equation.wave_number)) {
    const TrialFunction<T>& trial = equation.trial;
    const Normalisation& normalisation = equation.problem.normalisation;
    target_ = normalisation.target / trial.amplitude;
    rule_ = {Vector::Constant(1, (normalisation.x - trial.centre) / trial.half), Vector::Ones(1)};
    if (kind_ == Normalisation::Kind::square_integral) {
      rule_ = PointSet<T>::chebyshev(nodes, true);
      target_ /= trial.amplitude * trial.half;
    } else if (kind_ == Normalisation::Kind::slope) {
      rule_.weights /= equation.wave_number;
      target_ *= trial.half / equation.wave_number;
    }
    t_.resize(points.t.size() + rule_.t.size() + 2);
    t_ << points.t, rule_.t, -1, 1;
    for (Eigen::Index i = 0; i < rule_.t.size(); ++i) {
      const typename Envelope<T>::Jet e = trial.envelope.at(rule_.t[i]);
      rule_.weights[i] *= kind_ == Normalisation::Kind::square_integral ? e.value * e.value : e.value;
      if (kind_ == Normalisation::Kind::slope) rate_ = e.rate;
    }
    // This clears the equation's pole at a singular end, which is double where y goes like a power.
    for (const std::size_t side : {0U, 1U}) {
      const int order = !trial.envelope.singular[side] ? 0 : trial.envelope.powers[side] == 0 ? 1 : 2;
      for (Eigen::Index i = 0; order > 0 && i < factors_.size(); ++i) {
        factors_[i] *= std::pow(side == 0 ? 1 + t_[i] : 1 - t_[i], order);
      }
    }
  }

  /// Where a function must be known: the points, the normalisation's nodes, and the ends.
  [[nodiscard]] const Vector& t() const { return t_; }
  [[nodiscard]] Eigen::Index points() const { return factors_.size(); }
  [[nodiscard]] T target() const { return target_; }

  /// The quantity that the normalisation sets to `target()`.
  [[nodiscard]] T measure(const Jets<T>& u) const {
    const Vector terms = measured(u).col(0);
    return rule_.weights.dot(kind_ == Normalisation::Kind::square_integral ? Vector(terms.cwiseAbs2())
                                                                           : terms);
  }

  [[nodiscard]] Vector residuals(const Jets<T>& u, T lambda) const {
    Vector r(points() + 1);
    for (Eigen::Index i = 0; i < points(); ++i) {
      r[i] = factors_[i] * (u.curvature(i, 0) - equation_.g(t_[i], {u.value(i, 0), u.slope(i, 0), lambda}));
    }
    r[points()] = measure(u) - target_;
    return r;
  }

  /// The derivatives of the residuals along each of the tangents, and last in lambda / lambda_unit.
  [[nodiscard]] Eigen::MatrixX<T> jacobian(const Jets<T>& u, T lambda, const Jets<T>& tangents) const {
    const Eigen::Index columns = tangents.value.cols();
    Eigen::MatrixX<T> result = Eigen::MatrixX<T>::Zero(points() + 1, columns + 1);
    for (Eigen::Index i = 0; i < points(); ++i) {
      const auto [by_value, by_slope, by_lambda] =
          equation_.gradient(t_[i], {u.value(i, 0), u.slope(i, 0), lambda});
      result.row(i).head(columns) =
          factors_[i] *
          (tangents.curvature.row(i) - by_value * tangents.value.row(i) - by_slope * tangents.slope.row(i));
      result(i, columns) = -factors_[i] * by_lambda * equation_.lambda_unit;
    }
    Vector weights = rule_.weights;
    if (kind_ == Normalisation::Kind::square_integral) weights = 2 * weights.cwiseProduct(measured(u).col(0));
    const Eigen::MatrixX<T> terms = measured(tangents);
    for (Eigen::Index j = 0; j < columns; ++j) result(points(), j) = weights.dot(terms.col(j));
    return result;
  }

 private:
  /// y / E or y' / E, at the nodes of the normalisation.
  [[nodiscard]] Eigen::MatrixX<T> measured(const Jets<T>& u) const {
    Eigen::MatrixX<T> terms = u.value.middleRows(points(), rule_.t.size());
    for (Eigen::Index j = 0; kind_ == Normalisation::Kind::slope && j < terms.cols(); ++j) {
      terms(0, j) = u.slope(points(), j) + rate_ * terms(0, j);
    }
    return terms;
  }

  const ScaledEquation<T>& equation_;
  Normalisation::Kind kind_;
  Vector factors_;
  PointSet<T> rule_;
  T target_ = 1;
  T rate_ = 0;  ///< E' / E where a slope is normalised.
  Vector t_;
};

}  // namespace rootnet::detail
