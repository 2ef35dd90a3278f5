#pragma once

#include <rootnet/network/activation.hpp>
#include <rootnet/network/detail/product.hpp>
#include <rootnet/optimize/objective.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace rootnet {

/// A dense layer: activation(weights * inputs + biases).
struct Layer {
  Eigen::Index units = 0;
  Activation activation = Activation::linear;

  bool operator==(const Layer&) const = default;
};

namespace detail {

/// The values of all layers, one sample per column. Each layer's input ends in a row of ones, which
/// makes its biases one more column of weights. Lanes run across the units, or across the samples if
/// `Matrix` is stored by rows.
template <class Matrix>
class LayerValues {
  using T = typename Matrix::Scalar;

 public:
  LayerValues(Eigen::Index inputs, std::vector<Layer> layers)
      : inputs_(inputs), layers_(std::move(layers)), values_(layers_.size() + 1) {}

  template <class Inputs>
  void load(const Inputs& inputs) {
    check_extent("inputs per sample", inputs.rows(), inputs_);
    values_[0].resize(inputs_ + 1, inputs.cols());
    values_[0].topRows(inputs_) = inputs.template cast<T>();
    values_[0].row(inputs_).setOnes();
  }

  const Matrix& propagate(const T* parameters) {
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const auto [units, activation] = layers_[l];
      const Eigen::Map<const Eigen::MatrixX<T>> weights(parameters, units, values_[l].rows());
      parameters += weights.size();
      const Eigen::Index ones = l + 1 < layers_.size() ? 1 : 0;
      Matrix& z = values_[l + 1];
      if (z.cols() != values_[l].cols() || z.rows() == 0) z.setOnes(units + ones, values_[l].cols());
      multiply(z.topRows(units), weights, values_[l]);
      activate_all(activation, z.data(), Matrix::IsRowMajor ? units * z.cols() : z.size());
      if (!Matrix::IsRowMajor) z.bottomRows(ones).setOnes();
    }
    return values_.back();
  }

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  /// The input of layer l, which is the output of the one before.
  [[nodiscard]] const Matrix& operator[](std::size_t l) const { return values_[l]; }

 private:
  Eigen::Index inputs_;
  std::vector<Layer> layers_;
  std::vector<Matrix> values_;
};

/// Few enough samples for all layers to stay in the cache, and a whole number of product tiles.
inline constexpr Eigen::Index samples_per_block = 80;

/// Calls `visit(first, count)` for each block of samples.
template <class Visit>
void for_each_block(Eigen::Index samples, const Visit& visit, Eigen::Index block_size = samples_per_block) {
  for (Eigen::Index first = 0; first < samples; first += block_size)
    visit(first, std::min(block_size, samples - first));
}

}  // namespace detail
}  // namespace rootnet
