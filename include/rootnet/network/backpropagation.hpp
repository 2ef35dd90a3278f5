#pragma once

#include <rootnet/network/activation.hpp>
#include <rootnet/network/detail/product.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/optimize/objective.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace rootnet {

/// Batched forward and backward passes through a network's layers, in float or double, with one
/// sample per column. It keeps its buffers between calls, so each thread needs its own.
template <class T = double>
class Backpropagation {
 public:
  using Matrix = Eigen::MatrixX<T>;

  explicit Backpropagation(const Network& network)
      : values_(network.inputs(), network.layers()),
        deltas_(network.layers().size()),
        parameters_(network.parameter_count()) {}

  /// The outputs under the given parameters. They stay valid until the next forward pass.
  const Matrix& forward(const Eigen::VectorXd& parameters, const Eigen::Ref<const Matrix>& inputs) {
    detail::check_extent("parameters", parameters.size(), parameters_.size());
    parameters_ = parameters.cast<T>();
    values_.load(inputs);
    return values_.propagate(parameters_.data());
  }

  /// Takes a loss's derivative by each output of the last forward pass, and overwrites `gradient`
  /// with its derivative by each parameter.
  void backward(const Eigen::Ref<const Matrix>& output_gradient, Eigen::VectorXd& gradient) {
    propagate_back(output_gradient);
    gradient_.resize(parameters_.size());
    T* next = gradient_.data();
    for (std::size_t l = 0; l < deltas_.size(); ++l) {
      Eigen::Map<Matrix> by_weights(next, values_.layers()[l].units, layer_inputs(l).rows());
      detail::multiply(by_weights, deltas(l), layer_inputs(l).transpose());
      next += by_weights.size();
    }
    gradient = gradient_.template cast<double>();
  }

  /// The first half of `backward`: it finds `deltas` and no gradient.
  void propagate_back(const Eigen::Ref<const Matrix>& output_gradient) {
    const std::vector<Layer>& layers = values_.layers();
    detail::check_extent("rows of the output gradient", output_gradient.rows(),
                         values_[layers.size()].rows());
    detail::check_extent("columns of the output gradient", output_gradient.cols(), values_[0].cols());
    deltas_.back() = output_gradient;
    const T* weights = parameters_.data() + parameters_.size();
    for (std::size_t l = layers.size(); l-- > 0;) {
      detail::scale_by_slopes(layers[l].activation, deltas_[l].data(), values_[l + 1].data(),
                              deltas_[l].size());
      if (l == 0) break;
      weights -= layers[l].units * values_[l].rows();
      transposed_ = Eigen::Map<const Matrix>(weights, layers[l].units, layers[l - 1].units).transpose();
      deltas_[l - 1].setZero(values_[l].rows(), values_[l].cols());
      detail::multiply(deltas_[l - 1].topRows(layers[l - 1].units), transposed_, deltas(l));
    }
  }

  /// What layer l saw in the last forward pass, above a row of ones for its biases.
  [[nodiscard]] const Matrix& layer_inputs(std::size_t l) const { return values_[l]; }
  /// The loss's derivative by layer l's weighted sums, from the last backward pass.
  [[nodiscard]] auto deltas(std::size_t l) const { return deltas_[l].topRows(values_.layers()[l].units); }

 private:
  detail::LayerValues<Matrix> values_;
  std::vector<Matrix> deltas_;  // shaped like the layers' outputs, so that one loop runs over both
  Eigen::VectorX<T> parameters_;
  Eigen::VectorX<T> gradient_;
  Matrix transposed_;
};

}  // namespace rootnet
