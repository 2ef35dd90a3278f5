#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/collocation/envelope.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// Functions of t with two derivatives: a row for each point, and a column for each function.
template <class T>
struct Jets {
  Eigen::MatrixX<T> value, slope, curvature;

  static Jets zero(Eigen::Index points, Eigen::Index functions) {
    const Eigen::MatrixX<T> zeros = Eigen::MatrixX<T>::Zero(points, functions);
    return {zeros, zeros, zeros};
  }

  void set(Eigen::Index point, Eigen::Index function, const std::array<T, 3>& jet) {
    value(point, function) = jet[0];
    slope(point, function) = jet[1];
    curvature(point, function) = jet[2];
  }

  /// This one function plus a combination of `functions`.
  [[nodiscard]] Jets plus(const Jets& functions, const Eigen::VectorX<T>& weights) const {
    Jets sum = *this;
    sum.value.col(0).noalias() += functions.value * weights;
    sum.slope.col(0).noalias() += functions.slope * weights;
    sum.curvature.col(0).noalias() += functions.curvature * weights;
    return sum;
  }
};

/// The trial function u(t) = A(t) + B(t) N(t), which meets the boundary conditions whatever N is.
///
/// It lives on t in [-1, 1], and y = amplitude * E * u is of the size that the problem asks for. B vanishes
/// at each end with a Dirichlet condition. At an end whose condition involves the slope, what B N contributes
/// to the condition is taken off again by a cubic. Every list of points ends in -1 and 1, for that purpose.
template <class T>
struct TrialFunction {
  using Vector = Eigen::VectorX<T>;

  T centre, half, amplitude;
  std::array<BoundaryCondition<T>, 2> ends;  ///< In terms of u and t.
  Envelope<T> envelope;

  TrialFunction(const OdeEigenproblem& problem, std::size_t mode, const Envelope<T>& factor = {})
      : centre((problem.interval[0] + problem.interval[1]) / 2),
        half((problem.interval[1] - problem.interval[0]) / 2),
        ends{problem.left, problem.right},
        envelope(factor) {
    const T wave_number = T(mode + 1) * pi_v<T> / (2 * half);
    const T target = std::abs(problem.normalisation.target);
    const Normalisation::Kind kind = problem.normalisation.kind;
    amplitude = kind == Normalisation::Kind::value   ? target
                : kind == Normalisation::Kind::slope ? target / wave_number
                                                     : std::sqrt(target / half);
    for (const BoundaryCondition<T>& end : ends) {
      amplitude = std::max(amplitude, std::abs(end.value) / std::hypot(end.alpha, end.beta * wave_number));
    }
    for (const std::size_t side : {0U, 1U}) {
      BoundaryCondition<T>& end = ends[side];
      const typename Envelope<T>::Jet e = envelope.at(side == 0 ? -1 : 1);
      end = envelope.singular[side] ? Neumann{}
                                    : BoundaryCondition<T>(end.alpha + end.beta / half * e.rate,
                                                           end.beta / half, end.value / amplitude / e.value);
    }
  }

  /// A(t)
  [[nodiscard]] Jets<T> fixed_part(const Vector& t) const {
    Jets<T> sum = Jets<T>::zero(t.size(), 1);
    for (const std::size_t side : {0U, 1U})
      sum = sum.plus(lift(side, t), Vector::Constant(1, ends[side].value));
    return sum;
  }

  /// What each of the functions adds to u, as a term of N.
  [[nodiscard]] Jets<T> constrain(const Vector& t, Jets<T> n) const {
    for (const std::size_t side : {0U, 1U}) {
      if (ends[side].beta != 0) continue;
      const T direction = side == 0 ? 1 : -1;
      const Vector factor = (1 + direction * t.array()).matrix();
      n.curvature = factor.asDiagonal() * n.curvature + 2 * direction * n.slope;
      n.slope = factor.asDiagonal() * n.slope + direction * n.value;
      n.value = factor.asDiagonal() * n.value;
    }
    for (const std::size_t side : {0U, 1U}) {
      if (ends[side].beta == 0 || envelope.singular[side]) continue;
      const Eigen::Index row = t.size() - (side == 0 ? 2 : 1);
      const Jets<T> cubic = lift(side, t);
      for (Eigen::Index j = 0; j < n.value.cols(); ++j) {
        const T excess = ends[side].alpha * n.value(row, j) + ends[side].beta * n.slope(row, j);
        n.value.col(j) -= excess * cubic.value;
        n.slope.col(j) -= excess * cubic.slope;
        n.curvature.col(j) -= excess * cubic.curvature;
      }
    }
    return n;
  }

  /// The derivatives of u in a network's parameters, which are ordered as in `Network`: the inner weights
  /// and biases if `with_inner`, then the output weights and bias. u is linear in the latter.
  [[nodiscard]] Jets<T> tangents(const Vector& t, const Vector& parameters, bool with_inner) const {
    const Eigen::Index units = parameters.size() / 3;
    const Eigen::Index outer = with_inner ? 2 * units : 0;
    Jets<T> n = Jets<T>::zero(t.size(), outer + units + 1);
    n.value.col(outer + units).setOnes();
    for (Eigen::Index j = 0; j < units; ++j) {
      const T w = parameters[j];
      const T v = parameters[2 * units + j];
      for (Eigen::Index i = 0; i < t.size(); ++i) {
        const T s = std::tanh(w * t[i] + parameters[units + j]);
        const T s1 = 1 - s * s;
        const T s2 = -2 * s * s1;
        n.set(i, outer + j, {s, w * s1, w * w * s2});
        if (!with_inner) continue;
        const T s3 = -2 * (s1 * s1 + s * s2);
        n.set(i, j, {v * t[i] * s1, v * (s1 + w * t[i] * s2), v * w * (2 * s2 + w * t[i] * s3)});
        n.set(i, units + j, {v * s1, v * w * s2, v * w * w * s3});
      }
    }
    return constrain(t, std::move(n));
  }

  /// u for a network with these parameters.
  [[nodiscard]] Jets<T> evaluate(const Vector& t, const Vector& parameters) const {
    return fixed_part(t).plus(tangents(t, parameters, false), parameters.tail(parameters.size() / 3 + 1));
  }

 private:
  /// A polynomial for which this end's condition gives 1 and the other end's gives 0.
  [[nodiscard]] Jets<T> lift(std::size_t side, const Vector& t) const {
    const BoundaryCondition<T>& end = ends[side];
    const T ds = side == 0 ? T(-0.5) : T(0.5);
    Jets<T> jets = Jets<T>::zero(t.size(), 1);
    for (Eigen::Index i = 0; i < t.size(); ++i) {
      const T s = T(0.5) + ds * t[i];  // 1 at this end, 0 at the other
      std::array<T, 3> jet{s, 1, 0};
      if (ends[1 - side].beta != 0) jet = {s * s, 2 * s, 2};
      if (end.beta != 0) jet = {s * s * (s - 1), s * (3 * s - 2), 6 * s - 2};
      const T scale = 1 / (end.beta != 0 ? end.beta * ds : end.alpha);
      jets.set(i, 0, {scale * jet[0], scale * ds * jet[1], scale * ds * ds * jet[2]});
    }
    return jets;
  }
};

}  // namespace rootnet::detail
