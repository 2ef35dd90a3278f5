#pragma once

// A network by the textbook, to check and time the real one against.

#include <rootnet/network.hpp>

#include <cmath>
#include <vector>

namespace reference {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using rootnet::Activation;

inline MatrixXd random_matrix(Index rows, Index columns, std::uint64_t seed) {
  rootnet::Random random(seed);
  MatrixXd matrix(rows, columns);
  for (Index i = 0; i < matrix.size(); ++i) matrix(i) = random.uniform(-1, 1);
  return matrix;
}

inline double activate(Activation activation, double z) {
  if (activation == Activation::tanh) return std::tanh(z);
  if (activation == Activation::logistic) return 1 / (1 + std::exp(-z));
  return activation == Activation::relu && z < 0 ? 0 : z;
}

inline MatrixXd forward(const rootnet::Network& network, MatrixXd values) {
  for (std::size_t l = 0; l < network.layers().size(); ++l) {
    MatrixXd next = network.weights(l).lazyProduct(values).colwise() + network.biases(l);
    for (Index i = 0; i < next.size(); ++i) next(i) = activate(network.layers()[l].activation, next(i));
    values = next;
  }
  return values;
}

/// The derivative of each output of each sample by each parameter, by central differences.
inline MatrixXd jacobian(rootnet::Network network, const MatrixXd& inputs) {
  constexpr double step = 1e-6;
  MatrixXd result(network.outputs() * inputs.cols(), network.parameter_count());
  for (Index i = 0; i < result.cols(); ++i) {
    const double center = network.parameters()[i];
    network.parameters()[i] = center + step;
    MatrixXd change = forward(network, inputs);
    network.parameters()[i] = center - step;
    change -= forward(network, inputs);
    network.parameters()[i] = center;
    result.col(i) = VectorXd::Map(change.data(), change.size()) / (2 * step);
  }
  return result;
}

}  // namespace reference
