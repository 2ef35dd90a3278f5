#pragma once

// What training learns about the features before the network sees them.

#include <rootnet/network/detail/product.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/neural/seed_model.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

namespace rootnet::detail {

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
