#pragma once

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
      : inputs_(network.inputs()),
        parameter_count_(network.parameter_count()),
        layers_(network.layers()),
        weights_(layers_.size()),
        values_(layers_.size() + 1) {}

  /// The outputs under the given parameters. They stay valid until the next forward pass.
  const Matrix& forward(const Eigen::VectorXd& parameters, const Eigen::Ref<const Matrix>& inputs) {
    detail::check_extent("parameters", parameters.size(), parameter_count_);
    detail::check_extent("inputs per sample", inputs.rows(), inputs_);
    values_[0] = inputs;
    const double* next = parameters.data();
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const Eigen::Index fan_in = values_[l].rows();
      weights_[l] = Eigen::Map<const Eigen::MatrixXd>(next, layers_[l].units, fan_in + 1).cast<T>();
      next += weights_[l].size();
      Matrix& z = values_[l + 1];
      z.noalias() = weights_[l].leftCols(fan_in) * values_[l];
      z.colwise() += weights_[l].col(fan_in);
      if (layers_[l].activation == Activation::tanh) z = z.array().tanh();
      if (layers_[l].activation == Activation::logistic) z = (z.array() / 2).tanh() / 2 + T(0.5);
      if (layers_[l].activation == Activation::relu) z = z.cwiseMax(T(0));
    }
    return values_.back();
  }

  /// Takes a loss's derivative by each output of the last forward pass, and overwrites `gradient`
  /// with its derivative by each parameter.
  void backward(const Eigen::Ref<const Matrix>& output_gradient, Eigen::VectorXd& gradient) {
    detail::check_extent("rows of the output gradient", output_gradient.rows(), values_.back().rows());
    detail::check_extent("columns of the output gradient", output_gradient.cols(), values_.back().cols());
    gradient.resize(parameter_count_);
    double* next = gradient.data() + parameter_count_;
    Matrix delta = output_gradient;
    for (std::size_t l = layers_.size(); l-- > 0;) {
      const auto y = values_[l + 1].array();
      if (layers_[l].activation == Activation::tanh) delta.array() *= 1 - y * y;
      if (layers_[l].activation == Activation::logistic) delta.array() *= y * (1 - y);
      if (layers_[l].activation == Activation::relu) delta = (y > 0).select(delta, T(0));
      const Eigen::Index fan_in = values_[l].rows();
      next -= weights_[l].size();
      Eigen::Map<Eigen::MatrixXd> part(next, layers_[l].units, fan_in + 1);
      part.leftCols(fan_in) = Matrix(delta * values_[l].transpose()).template cast<double>();
      part.col(fan_in) = delta.rowwise().sum().template cast<double>();
      if (l > 0) delta = weights_[l].leftCols(fan_in).transpose() * delta;
    }
  }

 private:
  Eigen::Index inputs_;
  Eigen::Index parameter_count_;
  std::vector<Layer> layers_;
  std::vector<Matrix> weights_;  // with the biases as a last column
  std::vector<Matrix> values_;   // the inputs, then each layer's outputs
};

}  // namespace rootnet
