#pragma once

// The root paper's network as published: coefficients in, ten tanh units, sorted roots out. It is here
// to reproduce the paper. For seeds that save time, see NeuralSeeds.

#include <rootnet/network/training.hpp>
#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <Eigen/Core>

#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet {

/// A root's two outputs: its real and imaginary parts, or its modulus and angle.
enum class Coordinates { cartesian, polar };

/// Predicts the roots of real polynomials of one degree, roughly. It is also a Seeder.
class RootRegressor {
 public:
  RootRegressor(ScaledNetwork model, Coordinates coordinates)
      : model_(std::move(model)), coordinates_(coordinates) {
    detail::check_extent("outputs of a regressor", model_.network.outputs(),
                         2 * (model_.network.inputs() - 1));
  }

  [[nodiscard]] std::size_t degree() const { return static_cast<std::size_t>(model_.network.inputs() - 1); }
  [[nodiscard]] const ScaledNetwork& model() const { return model_; }
  [[nodiscard]] Coordinates coordinates() const { return coordinates_; }

  /// A column of roots for each column of ascending coefficients.
  template <class Coefficients>
  [[nodiscard]] Eigen::MatrixXcd operator()(const Eigen::MatrixBase<Coefficients>& coefficients) const {
    const Eigen::MatrixXd outputs = model_(coefficients);
    Eigen::MatrixXcd roots(outputs.rows() / 2, outputs.cols());
    for (Eigen::Index i = 0; i < roots.size(); ++i) {
      const double first = outputs(2 * i);
      const double second = outputs(2 * i + 1);
      // A predicted modulus may be negative, which std::polar does not allow.
      roots(i) =
          coordinates_ == Coordinates::polar ? first * std::polar(1.0, second) : std::complex(first, second);
    }
    return roots;
  }

  template <std::floating_point T>
  [[nodiscard]] Eigen::VectorXcd operator()(const Polynomial<T>& p) const {
    detail::check_degree(p.degree(), *this);
    return (*this)(
        Eigen::VectorX<T>::Map(p.coefficients().data(), model_.network.inputs()).template cast<double>());
  }

  /// Declines complex polynomials. Seeds are nudged, since conjugate pairs could stay so for ever.
  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    if constexpr (Lanes::is_complex) {
      return !lanes.all();
    } else {
      Eigen::VectorXd coefficients(model_.network.inputs());
      return lanes.for_each_row([&](const auto& coefficient, const auto& set) {
        for (std::size_t k = 0; k <= degree(); ++k) coefficients.data()[k] = coefficient(k).real();
        const Eigen::MatrixXcd roots = predict_apart(coefficients);
        for (std::size_t i = 0; i < degree(); ++i) set(i, detail::nudged(roots.data()[i], i, nudge_size));
        return roots.allFinite();
      });
    }
  }

 private:
  static constexpr double nudge_size = 1e-4;  // far below the network's error, and well above float's

  // The solver inlines all that it calls, and the network has its own dispatch.
  template <class Vector>
  ROOTNET_NOINLINE Eigen::MatrixXcd predict_apart(const Vector& coefficients) const {
    return (*this)(coefficients);
  }

  ScaledNetwork model_;
  Coordinates coordinates_;
};

/// What a regressor should output for `rows`, laid out as for `solve_batch`: one column per row, with
/// the roots sorted by real part and then imaginary part.
template <class Rows>
  requires std::same_as<detail::ElementOf<Rows>, double>
Eigen::MatrixXd regressor_targets(const Rows& rows, std::size_t degree, Coordinates coordinates) {
  const auto batch = solve_batch(rows, degree);
  Eigen::MatrixXd targets(2 * static_cast<Eigen::Index>(degree), static_cast<Eigen::Index>(batch.size()));
  double* next = targets.data();
  for (std::size_t row = 0; row < batch.size(); ++row) {
    if (batch[row].status != Status::converged || batch[row].roots.size() != degree) {
      throw std::invalid_argument("rootnet: row " + std::to_string(row) + " is not a polynomial with " +
                                  std::to_string(degree) + " finite roots");
    }
    for (const std::complex<double>& z : batch[row].roots) {
      // Adding zero gives each negative real root the angle +pi, whatever the sign of its zero.
      *next++ = coordinates == Coordinates::polar ? std::abs(z) : z.real();
      *next++ = coordinates == Coordinates::polar ? std::atan2(z.imag() + 0.0, z.real()) : z.imag();
    }
  }
  return targets;
}

struct RegressorOptions {
  Coordinates coordinates = Coordinates::cartesian;
  Eigen::Index hidden_units = 10;
  TrainingOptions training{.test_share = 0.3, .validation_share = 0};  ///< The paper's split.
};

struct RegressorResult {
  RootRegressor regressor;
  TrainingResult training;
};

/// Labels `rows`, laid out as for `solve_batch`, with their roots, and trains a regressor on them.
template <class Rows, class Optimizer>
  requires OptimizerFor<Optimizer, Regression<detail::ElementOf<Rows>>>
RegressorResult train_regressor(const Rows& rows, std::size_t degree, const Optimizer& optimizer,
                                const RegressorOptions& options = {}) {
  detail::check_positive("the degree", static_cast<double>(degree));
  const Eigen::MatrixXd targets = regressor_targets(rows, degree, options.coordinates);
  const StridedRows<double> view = detail::view_rows(rows, degree);
  std::vector<double> copy;
  const auto inputs = Eigen::MatrixXd::Map(detail::back_to_back(view, degree, 0, view.count, copy).data(),
                                           targets.rows() / 2 + 1, targets.cols());
  const Network network(inputs.rows(),
                        {{options.hidden_units, Activation::tanh}, {targets.rows(), Activation::linear}},
                        options.training.seed);
  TrainingResult training = train(network, inputs, targets, optimizer, options.training);
  return {{training.model, options.coordinates}, std::move(training)};
}

/// The same by up to 100 epochs of Levenberg-Marquardt.
template <class Rows>
RegressorResult train_regressor(const Rows& rows, std::size_t degree, const RegressorOptions& options = {}) {
  return train_regressor(rows, degree, LevenbergMarquardt{.max_iterations = 100}, options);
}

}  // namespace rootnet
