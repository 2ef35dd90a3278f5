#pragma once

#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

namespace rootnet {

/// Maps each feature's range to [-1, 1]. A feature that was constant maps to 0, whatever its value.
struct MinMaxScaling {
  Eigen::VectorXd centers{};
  Eigen::VectorXd half_ranges{};

  /// Fits to samples, one per column.
  template <class Samples>
  static MinMaxScaling of(const Eigen::MatrixBase<Samples>& samples) {
    detail::check_positive("the number of samples", static_cast<double>(samples.cols()));
    // Halved first, so that no range overflows.
    Eigen::VectorXd low = samples.col(0) / 2;
    Eigen::VectorXd high = low;
    for (Eigen::Index s = 1; s < samples.cols(); ++s) {
      low = low.cwiseMin(samples.col(s) / 2);
      high = high.cwiseMax(samples.col(s) / 2);
    }
    return {high + low, high - low};
  }

  [[nodiscard]] Eigen::MatrixXd scale(Eigen::MatrixXd samples) const {
    detail::check_extent("features per sample", samples.rows(), centers.size());
    for (Eigen::Index s = 0; s < samples.cols(); ++s) {
      for (Eigen::Index i = 0; i < samples.rows(); ++i) {
        samples(i, s) = half_ranges[i] > 0 ? (samples(i, s) - centers[i]) / half_ranges[i] : 0;
      }
    }
    return samples;
  }

  [[nodiscard]] Eigen::MatrixXd unscale(Eigen::MatrixXd samples) const {
    detail::check_extent("features per sample", samples.rows(), centers.size());
    for (Eigen::Index s = 0; s < samples.cols(); ++s) {
      for (Eigen::Index i = 0; i < samples.rows(); ++i)
        samples(i, s) = centers[i] + half_ranges[i] * samples(i, s);
    }
    return samples;
  }
};

}  // namespace rootnet
