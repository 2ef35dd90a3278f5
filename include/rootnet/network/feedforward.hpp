#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/network/layer.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace rootnet {

inline constexpr Eigen::Index max_network_parameters = 100'000'000;

/// A feedforward network. Its parameters are one flat vector, which an optimizer takes as its x:
/// layer by layer, the weights in column-major order and then the biases.
class Network {
 public:
  /// Draws the weights by the rule of Glorot and Bengio, or of He et al. for ReLU.
  Network(Eigen::Index inputs, std::vector<Layer> layers, std::uint64_t seed = 1)
      : inputs_(inputs), layers_(std::move(layers)) {
    detail::check_positive("the number of inputs", static_cast<double>(inputs_));
    detail::check_positive("the number of layers", static_cast<double>(layers_.size()));
    double count = 0;  // a double cannot overflow on absurd sizes
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      const auto units = static_cast<double>(layers_[layer].units);
      detail::check_positive("the number of units in layer " + std::to_string(layer), units);
      offsets_.push_back(static_cast<Eigen::Index>(count));
      count += units * (static_cast<double>(fan_in(layer)) + 1);
      detail::check_option(count <= max_network_parameters, "the number of parameters", count,
                           "at most " + std::to_string(max_network_parameters));
    }
    parameter_count_ = static_cast<Eigen::Index>(count);
    randomize(seed);
  }

  void randomize(std::uint64_t seed) {
    Random random(seed);
    parameters_.setZero(parameter_count_);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      const auto [units, activation] = layers_[layer];
      const Eigen::Index fan = fan_in(layer) + (activation == Activation::relu ? 0 : units);
      const double limit = std::sqrt(6 / static_cast<double>(fan));
      for (Eigen::Index i = 0; i < units * fan_in(layer); ++i) {
        parameters_[offset(layer) + i] = random.uniform(-limit, limit);
      }
      // With no biases, a network of sigmoids is an odd function, and training is slow to break that
      // symmetry.
      if (activation != Activation::tanh && activation != Activation::logistic) continue;
      for (Eigen::Index i = 0; i < units; ++i)
        parameters_[bias_offset(layer) + i] = random.uniform(-0.5, 0.5);
    }
  }

  [[nodiscard]] Eigen::Index inputs() const { return inputs_; }
  [[nodiscard]] Eigen::Index outputs() const { return layers_.back().units; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] Eigen::Index fan_in(std::size_t layer) const {
    return layer == 0 ? inputs_ : layers_.at(layer - 1).units;
  }

  [[nodiscard]] Eigen::Index parameter_count() const { return parameter_count_; }
  [[nodiscard]] Eigen::VectorXd& parameters() { return parameters_; }
  [[nodiscard]] const Eigen::VectorXd& parameters() const { return parameters_; }
  /// Where a layer's parameters begin.
  [[nodiscard]] Eigen::Index offset(std::size_t layer) const { return offsets_.at(layer); }

  /// A view with one row per unit.
  [[nodiscard]] Eigen::Map<Eigen::MatrixXd> weights(std::size_t layer) {
    return {parameters_.data() + offset(layer), layers_[layer].units, fan_in(layer)};
  }
  [[nodiscard]] Eigen::Map<const Eigen::MatrixXd> weights(std::size_t layer) const {
    return {parameters_.data() + offset(layer), layers_[layer].units, fan_in(layer)};
  }
  [[nodiscard]] Eigen::Map<Eigen::VectorXd> biases(std::size_t layer) {
    return {parameters_.data() + bias_offset(layer), layers_[layer].units};
  }
  [[nodiscard]] Eigen::Map<const Eigen::VectorXd> biases(std::size_t layer) const {
    return {parameters_.data() + bias_offset(layer), layers_[layer].units};
  }

  /// The outputs for inputs that hold one sample per column.
  template <class Inputs>
  [[nodiscard]] Eigen::MatrixX<typename Inputs::Scalar> operator()(
      const Eigen::MatrixBase<Inputs>& inputs) const {
    using T = typename Inputs::Scalar;
    static_assert(std::is_floating_point_v<T>, "rootnet: a network takes floating-point inputs");
    detail::check_extent("parameters", parameters_.size(), parameter_count_);
    const Eigen::Ref<const Eigen::MatrixX<T>> samples(inputs);
    const Eigen::Ref<const Eigen::VectorX<T>> weights(parameters_.cast<T>());
    detail::LayerValues<Eigen::MatrixX<T>> values(inputs_, layers_);
    Eigen::MatrixX<T> result(outputs(), samples.cols());
    detail::for_each_block(samples.cols(), [&](Eigen::Index first, Eigen::Index count) {
      values.load(samples.middleCols(first, count));
      result.middleCols(first, count) = values.propagate(weights.data());
    });
    return result;
  }

 private:
  [[nodiscard]] Eigen::Index bias_offset(std::size_t layer) const {
    const Eigen::Index first = offset(layer);
    return first + layers_[layer].units * fan_in(layer);
  }

  Eigen::Index inputs_;
  std::vector<Layer> layers_;
  std::vector<Eigen::Index> offsets_;
  Eigen::Index parameter_count_ = 0;
  Eigen::VectorXd parameters_;
};

}  // namespace rootnet
