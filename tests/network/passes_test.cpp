#include "reference.hpp"

#include <doctest/doctest.h>

#include <limits>
#include <stdexcept>

using namespace reference;
using namespace rootnet;

namespace {

// Between them: every activation, hidden and last; one to three layers; widths on both sides of a pack.
std::vector<Network> assorted_networks() {
  using enum Activation;
  std::vector<Network> networks{Network(1, {{1, linear}}),
                                Network(3, {{2, logistic}}),
                                Network(6, {{10, tanh}, {10, linear}}),
                                Network(2, {{3, relu}, {1, linear}}),
                                Network(4, {{17, logistic}, {3, tanh}}),
                                Network(2, {{5, relu}, {9, tanh}, {4, linear}}),
                                Network(1, {{4, linear}, {8, logistic}, {2, relu}})};
  for (Network& network : networks) network.parameters() = random_matrix(network.parameter_count(), 1, 3);
  return networks;
}

double relative_error(const MatrixXd& actual, const MatrixXd& expected) {
  return (actual - expected).norm() / std::max(expected.norm(), 1e-3);
}

}  // namespace

TEST_CASE("parameters are laid out as documented") {
  Network network(2, {{2, Activation::relu}, {1, Activation::linear}});
  network.parameters() = VectorXd{{1, 2, 3, -4, 5, 6, 7, 8, 9}};
  CHECK(network(VectorXd{{1, 10}})(0) == 7 * (1 + 30 + 5) + 9);
  CHECK(network.weights(0)(1, 0) == 2);
  CHECK(network.biases(1)[0] == 9);
  CHECK(Network(26, {{10, Activation::tanh}, {50, Activation::linear}}).parameter_count() == 820);
}

TEST_CASE("passes agree with the textbook and with finite differences") {
  for (const Network& network : assorted_networks()) {
    for (const Index samples : {1, 4, 7, 171}) {
      CAPTURE(network.parameter_count());
      CAPTURE(samples);
      const MatrixXd inputs = random_matrix(network.inputs(), samples, 1);
      const MatrixXd targets = random_matrix(network.outputs(), samples, 2);
      const MatrixXd outputs = forward(network, inputs);
      CHECK(relative_error(network(inputs), outputs) < 1e-14);

      const MatrixXd errors = outputs - targets;
      const MatrixXd dense = jacobian(network, inputs);
      const double scale = 2 / static_cast<double>(errors.size());
      const MatrixXd gradient =
          scale * dense.transpose().lazyProduct(VectorXd::Map(errors.data(), errors.size()));
      const double mean_square = errors.squaredNorm() * scale / 2;

      const Regression objective(network, inputs, targets);
      const VectorXd& x = network.parameters();
      VectorXd found;
      CHECK(objective.value(x) == doctest::Approx(mean_square).epsilon(1e-13));
      CHECK(objective.values(x.replicate(1, 3))[2] == doctest::Approx(mean_square).epsilon(1e-6));
      CHECK(objective.value_and_gradient(x, found) == doctest::Approx(mean_square).epsilon(1e-13));
      CHECK(relative_error(found, gradient) < 1e-7);

      const NormalEquations model = objective.normal_equations(x);
      const MatrixXd curvature = scale * dense.transpose().lazyProduct(dense);
      CHECK(relative_error(model.gradient, gradient) < 1e-7);
      CHECK(relative_error(model.curvature.selfadjointView<Eigen::Lower>(), curvature) < 1e-7);
      CHECK(std::cmp_equal(model.residual_count, errors.size()));

      Backpropagation<float> pass(network);
      CHECK(relative_error(pass.forward(x, Eigen::MatrixXf(inputs.cast<float>())).cast<double>(), outputs) <
            1e-5);
      pass.backward(Eigen::MatrixXf((scale * errors).cast<float>()), found);
      CHECK(relative_error(found, gradient) < 1e-5);
    }
  }
}

TEST_CASE("a mini-batch is the regression on its samples") {
  const Network network(2, {{3, Activation::tanh}, {2, Activation::linear}});
  const MatrixXd inputs = random_matrix(2, 9, 1);
  const MatrixXd targets = random_matrix(2, 9, 2);
  VectorXd batch;
  VectorXd whole;
  CHECK(Regression(network, inputs, targets)
            .batch_gradient(network.parameters(), std::vector<std::size_t>{4, 5}, batch) ==
        Regression(network, inputs.middleCols(4, 2), targets.middleCols(4, 2))
            .value_and_gradient(network.parameters(), whole));
  CHECK(batch == whole);
}

TEST_CASE_TEMPLATE("activations are right to 4 ulps, saturate, and pass NaNs on", T, float, double) {
  using Limits = std::numeric_limits<T>;
  for (const Activation activation : {Activation::tanh, Activation::logistic, Activation::relu}) {
    std::vector<T> inputs{0, Limits::max(), Limits::lowest()};
    for (int step = -6000; step < 800; ++step) {
      for (const int sign : {-1, 1}) inputs.push_back(static_cast<T>(sign * std::exp(step / 100.0)));
    }
    std::vector<T> outputs = inputs;
    outputs.push_back(Limits::quiet_NaN());
    detail::activate_all(activation, outputs.data(), std::ssize(outputs));
    CHECK(std::isnan(outputs.back()));
    double worst = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double exact = activate(activation, inputs[i]);
      const double ulp = Limits::epsilon() * std::abs(exact) + 2 * Limits::min();
      worst = std::max(worst, std::abs(outputs[i] - exact) / ulp);
    }
    CHECK(worst <= 4);
  }
}

TEST_CASE("bad shapes are refused") {
  using doctest::Contains;
  using std::invalid_argument;
  CHECK_THROWS_WITH_AS(Network(0, {{1}}), Contains("inputs is 0"), invalid_argument);
  CHECK_THROWS_WITH_AS(Network(1, {}), Contains("layers is 0"), invalid_argument);
  CHECK_THROWS_WITH_AS(Network(1, {{2}, {-3}}), Contains("layer 1 is -3"), invalid_argument);
  CHECK_THROWS_WITH_AS(Network(1 << 20, {{1 << 20}}), Contains("at most 100000000"), invalid_argument);
  const Network network(2, {{1}});
  Backpropagation pass(network);
  VectorXd gradient;
  CHECK_THROWS_WITH_AS(void(network(VectorXd{{1, 2, 3}})), Contains("per sample is 3"), invalid_argument);
  CHECK_THROWS_WITH_AS(pass.forward(VectorXd{{1.0}}, VectorXd{{1, 2}}), Contains("parameters is 1"),
                       invalid_argument);
  CHECK_THROWS_AS(pass.backward(VectorXd{{1.0}}, gradient), invalid_argument);
}
