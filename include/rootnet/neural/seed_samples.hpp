#pragma once

// Turns a user's polynomials into the inputs and targets of a seed network.

#include <rootnet/core/progress.hpp>
#include <rootnet/neural/features.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/textbook_durand_kerner.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

namespace rootnet::detail {

/// Poses as a seeder, so that training gets the very numbers that inference will.
struct FeatureRecorder {
  bool complex_family;
  float* features;

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    float* next = features;
    read_features(lanes, complex_family,
                  [&](const typename Lanes::Pack& x) ROOTNET_INLINE_LAMBDA { *next++ = x[0]; });
    return !lanes.all();
  }
};

/// Returns false for a row that no seeder would be asked about as it stands.
template <class T>
bool record_features(std::span<const T> row, float* features) {
  try {
    starting_points(Polynomial<T>::from_ascending(row), FeatureRecorder{is_complex<T>, features});
    return row.back() != T(0);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

/// One column per usable row.
struct SeedSamples {
  Eigen::MatrixXf features;
  Eigen::MatrixXf log_roots;
  std::vector<std::size_t> rows;  ///< Where each column came from.
};

/// Labels the rows with the library's own solver.
template <class T>
SeedSamples label_rows(std::span<const T> rows, std::size_t degree) {
  const auto n = static_cast<Eigen::Index>(degree);
  const auto batch = solve_batch<DurandKerner>(rows, degree, {.accuracy = Accuracy::backward_stable});
  const auto most = static_cast<Eigen::Index>(batch.size());
  SeedSamples samples{
      Eigen::MatrixXf(feature_count(degree, is_complex<T>), most), Eigen::MatrixXf(2 * n, most), {}};
  for (std::size_t row = 0; row < batch.size(); ++row) {
    const Eigen::Index column = std::ssize(samples.rows);
    const auto result = batch[row];
    if (result.status != Status::converged || result.roots.size() != degree ||
        !record_features(rows.subspan(row * (degree + 1), degree + 1), &samples.features(0, column))) {
      continue;
    }
    for (Eigen::Index i = 0; i < n; ++i) {
      const auto& z = result.roots[static_cast<std::size_t>(i)];
      const std::complex root(static_cast<double>(z.real()), static_cast<double>(z.imag()));
      samples.log_roots(i, column) = static_cast<float>(std::log(std::norm(root)) / 2);
      samples.log_roots(n + i, column) = static_cast<float>(std::arg(root));
    }
    samples.rows.push_back(row);
  }
  samples.features.conservativeResize(Eigen::NoChange, std::ssize(samples.rows));
  samples.log_roots.conservativeResize(Eigen::NoChange, std::ssize(samples.rows));
  return samples;
}

/// The range of each feature, a little widened.
template <class Matrix>
std::vector<FeatureRange> feature_ranges(const Matrix& features) {
  std::vector<FeatureRange> ranges;
  for (Eigen::Index i = 0; i < features.rows(); ++i) {
    const float low = features.row(i).minCoeff();
    const float high = features.row(i).maxCoeff();
    const float margin = 0.02F * (high - low) + 1e-4F;
    ranges.push_back({low - margin, high + margin});
  }
  return ranges;
}

/// y = transform (x - mean) has uncorrelated entries of variance near 1. The coefficients of a real family
/// move together, and the roots hang on the small differences, which this brings out.
template <class Matrix = Eigen::MatrixXd>
struct Whitening {
  Eigen::VectorXd mean;
  Matrix transform;

  explicit Whitening(const Eigen::MatrixXf& features) {
    constexpr double ridge = 1e-3;
    Matrix centered = features.cast<double>();
    mean = centered.rowwise().mean();
    centered.colwise() -= mean;
    Matrix covariance(mean.size(), mean.size());
    multiply(covariance, centered, centered.transpose());
    covariance /= static_cast<double>(features.cols());
    covariance.diagonal().array() = covariance.diagonal().array() * (1 + ridge) + 1e-8;
    transform = Matrix::Identity(mean.size(), mean.size());
    Eigen::LLT<Eigen::Ref<Matrix>>(covariance).matrixL().solveInPlace(transform);
  }

  [[nodiscard]] Eigen::MatrixXf operator()(const Eigen::MatrixXf& features) const {
    const Matrix centered = features.cast<double>().colwise() - mean;
    Matrix white(centered.rows(), centered.cols());
    multiply(white, transform, centered);
    return white.template cast<float>();
  }

  /// Makes a network that was trained on whitened features take the raw ones, at no cost.
  void fold_into(Network& network) const {
    const Matrix trained = network.weights(0);
    multiply(network.weights(0), trained, transform);
    network.biases(0) -= network.weights(0).lazyProduct(mean);
  }
};

}  // namespace rootnet::detail
