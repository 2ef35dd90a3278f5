#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/eigenproblem/detail/collocation/initial_guess.hpp>
#include <rootnet/eigenproblem/detail/collocation/residuals.hpp>
#include <rootnet/network/feedforward.hpp>

#include <Eigen/QR>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace rootnet::detail {

inline Network collocation_network(Eigen::Index units) {
  return {1, {{units, Activation::tanh}, {1, Activation::linear}}};
}

/// Units of slope up to 1 in t, centred anywhere in or near the interval.
template <class T>
Network random_units(Eigen::Index units, std::uint64_t seed) {
  Network network = collocation_network(units);
  Random random(seed);
  for (T& parameter : network.parameters().head(2 * units)) parameter = random.uniform(-1, 1);
  return network;
}

/// Evenly spaced units. They overlap enough to fit smooth functions to rounding, and reach past the ends.
template <class T>
Network even_units(Eigen::Index units) {
  constexpr T spacing = T(0.25);  // of the units' arguments
  constexpr T overhang = 2;
  Network network = collocation_network(units);
  const T reach = spacing * T(units - 1) / 2;
  network.weights(0).setConstant(reach - overhang);
  network.biases(0) = Eigen::VectorX<T>::LinSpaced(units, -reach, reach);
  return network;
}

/// Sets the output weights to follow a grid function. The ridge keeps them small where that is rough.
template <class T>
void fit_output_weights(Network& network, const TrialFunction<T>& trial, const GridFunction<T>& grid,
                        T ridge) {
  const Eigen::Index points = grid.t.size();
  const Eigen::Index weights = network.layers()[0].units + 1;
  Eigen::VectorX<T> t(points + 2);
  t << grid.t, -1, 1;
  Eigen::MatrixX<T> matrix = Eigen::MatrixX<T>::Zero(points + weights, weights);
  matrix.topRows(points) = trial.tangents(t, network.parameters(), false).value.topRows(points);
  matrix.diagonal(-points).setConstant(ridge * std::sqrt(T(points)));
  Eigen::VectorX<T> goal = Eigen::VectorX<T>::Zero(points + weights);
  goal.head(points) = grid.u - trial.fixed_part(t).value.col(0).head(points);
  const Eigen::VectorX<T> solution = PivotedQr<T>(matrix).solve(goal);
  network.parameters().tail(weights) = solution;
}

/// The least-squares objective that an optimizer trains. Its last parameter stands for lambda.
template <class T>
class CollocationObjective {
 public:
  using Vector = Eigen::VectorX<T>;
  using Matrix = Eigen::MatrixX<T>;

  /// If `train_inner`, the parameters are the network's own. Otherwise only the output weights move, in
  /// coordinates that make the Jacobian at the start orthonormal. Neighbouring units are so alike that
  /// J'J would otherwise hide all but the first eight digits of the answer.
  CollocationObjective(const ScaledEquation<T>& equation, CollocationResiduals<T> equations,
                       const Network& network, T lambda, bool train_inner)
      : equation_(equation),
        equations_(std::move(equations)),
        origin_(network.parameters()),
        lambda_(lambda),
        train_inner_(train_inner) {
    if (train_inner) return;
    constexpr T negligible = T(1e-13);  // a pivot that is mostly rounding
    tangents_ = equation.trial.tangents(equations_.t(), origin_, false);
    start_ = equation.trial.evaluate(equations_.t(), origin_);
    const Eigen::Index weights = tangents_.value.cols();
    Matrix jacobian = equations_.jacobian(start_, lambda, tangents_);
    PivotedQr<T> qr(jacobian);
    const Eigen::Index rank = qr.setThreshold(negligible).rank();
    directions_ = Matrix::Identity(weights + 1, rank);
    qr.matrixR()
        .topLeftCorner(rank, rank)
        .template triangularView<Eigen::Upper>()
        .solveInPlace(directions_.topRows(rank));
    directions_ = qr.colsPermutation() * directions_;
  }

  [[nodiscard]] Vector start() const {
    if (!train_inner_) return Vector::Zero(directions_.cols());
    Vector x(origin_.size() + 1);
    x << origin_, lambda_ / equation_.lambda_unit;
    return x;
  }

  /// The network's own weights are all alike, however small some of them start.
  [[nodiscard]] Vector typical_sizes() const { return Vector::Ones(train_inner_ ? origin_.size() + 1 : 0); }

  /// The network's parameters and the eigenvalue that x stands for.
  [[nodiscard]] std::pair<Vector, T> decode(const Vector& x) const {
    if (train_inner_) return {x.head(origin_.size()), x[origin_.size()] * equation_.lambda_unit};
    const Vector change = directions_ * x;
    const Eigen::Index weights = change.size() - 1;
    Vector parameters = origin_;
    parameters.tail(weights) += change.head(weights);
    return {parameters, lambda_ + change[weights] * equation_.lambda_unit};
  }

  [[nodiscard]] Vector residuals(const Vector& x) const {
    const auto [parameters, lambda] = decode(x);
    return equations_.residuals(function(parameters), lambda);
  }

  [[nodiscard]] Matrix jacobian(const Vector& x) const {
    const auto [parameters, lambda] = decode(x);
    if (!train_inner_) return equations_.jacobian(function(parameters), lambda, tangents_) * directions_;
    return equations_.jacobian(function(parameters), lambda,
                               equation_.trial.tangents(equations_.t(), parameters, true));
  }

 private:
  [[nodiscard]] Jets<T> function(const Vector& parameters) const {
    if (train_inner_) return equation_.trial.evaluate(equations_.t(), parameters);
    return start_.plus(tangents_, (parameters - origin_).tail(tangents_.value.cols()));
  }

  const ScaledEquation<T>& equation_;
  CollocationResiduals<T> equations_;
  Vector origin_;
  T lambda_;
  bool train_inner_;
  Jets<T> tangents_, start_;
  Matrix directions_;
};

}  // namespace rootnet::detail
