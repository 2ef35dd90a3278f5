#pragma once

// Turns a user's polynomials into the inputs and targets of a seed network.

#include <rootnet/network/detail/product.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/neural/detail/features.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/starting_points.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet::detail {

/// Poses as a seeder, so that training gets the very numbers that inference will.
struct FeatureRecorder {
  bool complex_family;
  double* features;

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    double* next = features;
    read_features(lanes, complex_family,
                  [&](const typename Lanes::Pack& x) ROOTNET_INLINE_LAMBDA { *next++ = x[0]; });
    return !lanes.all();
  }
};

/// Column i belongs to the i-th usable row.
struct SeedSamples {
  Eigen::MatrixXd features;
  Eigen::MatrixXd log_roots;
  std::vector<std::size_t> usable_rows{};
};

/// Labels the rows with the library's own solver.
template <class T>
SeedSamples label_rows(std::span<const T> rows, std::size_t degree) {
  const auto n = static_cast<Eigen::Index>(degree);
  const auto batch = solve_batch<DurandKerner>(rows, degree, {.accuracy = Accuracy::backward_stable});
  SeedSamples samples{Eigen::MatrixXd(feature_count(degree, is_complex<T>), batch.size()),
                      Eigen::MatrixXd(2 * degree, batch.size())};
  for (std::size_t row = 0; row < batch.size(); ++row) {
    const Eigen::Index column = std::ssize(samples.usable_rows);
    const auto result = batch[row];
    if (result.status != Status::converged || result.roots.size() != degree ||
        !ask_seeder(rows.subspan(row * (degree + 1), degree + 1),
                    FeatureRecorder{is_complex<T>, &samples.features(0, column)})) {
      continue;
    }
    for (Eigen::Index i = 0; i < n; ++i) {
      const auto& z = result.roots[static_cast<std::size_t>(i)];
      const std::complex root(static_cast<double>(z.real()), static_cast<double>(z.imag()));
      samples.log_roots(i, column) = std::log(std::norm(root)) / 2;
      samples.log_roots(n + i, column) = std::arg(root);
    }
    samples.usable_rows.push_back(row);
  }
  return samples;
}

/// A feature that varies by less than this share of its size is constant but for rounding.
inline constexpr double feature_noise = 1e-5;

/// The range of each feature, a little widened.
inline std::vector<FeatureRange> feature_ranges(const Eigen::MatrixXd& features) {
  constexpr double widening = 0.02;
  std::vector<FeatureRange> ranges;
  for (Eigen::Index i = 0; i < features.rows(); ++i) {
    double low = features(i, 0);
    double high = low;
    for (Eigen::Index s = 1; s < features.cols(); ++s) {
      low = std::min(low, features(i, s));
      high = std::max(high, features(i, s));
    }
    const double margin = widening * (high - low) + feature_noise * std::abs(high);
    ranges.push_back({static_cast<float>(low - margin), static_cast<float>(high + margin)});
  }
  return ranges;
}

/// Makes the features uncorrelated, with variances near 1. In a narrow family the coefficients move
/// together, and the roots hang on the small differences, which this brings out.
///
/// A template only so that programs that train nothing do not compile it.
template <std::same_as<Eigen::MatrixXd> Matrix = Eigen::MatrixXd>
class Whitening {
 public:
  explicit Whitening(Matrix features)
      : mean_(features.rowwise().mean()), transform_(Matrix::Identity(mean_.size(), mean_.size())) {
    constexpr double ridge = 1e-3;  // so that no direction is stretched more than some 30 times
    features.colwise() -= mean_;
    Matrix covariance(mean_.size(), mean_.size());
    multiply(covariance, features, features.transpose());
    covariance /= static_cast<double>(features.cols());
    for (Eigen::Index i = 0; i < mean_.size(); ++i) {
      const bool varies = std::sqrt(covariance(i, i)) > feature_noise * std::abs(mean_[i]);
      covariance(i, i) = varies ? covariance(i, i) * (1 + ridge) : 1;
    }
    Eigen::LLT<Eigen::Ref<Matrix>>(covariance).matrixL().solveInPlace(transform_);
  }

  [[nodiscard]] Eigen::MatrixXf operator()(Matrix features) const {
    features.colwise() -= mean_;
    Matrix white(features.rows(), features.cols());
    multiply(white, transform_, features);
    return white.template cast<float>();
  }

  /// Makes a network that was trained on whitened features take the raw ones, at no cost.
  void fold_into(Network& network) const {
    const Matrix trained = network.weights(0);
    multiply(network.weights(0), trained, transform_);
    network.biases(0) -= network.weights(0).lazyProduct(mean_);
  }

 private:
  Eigen::VectorX<typename Matrix::Scalar> mean_;
  Matrix transform_;
};

}  // namespace rootnet::detail
