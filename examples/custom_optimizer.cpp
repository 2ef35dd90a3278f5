// An optimizer of your own needs one member, `minimize`. This one trains a network.

#include <rootnet/network.hpp>

#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <numbers>

/// Rprop (Riedmiller and Braun, 1993): each parameter has a step size of its own, which grows while
/// its derivative keeps its sign and shrinks when the sign flips.
struct Rprop {
  std::size_t max_iterations = 3000;

  template <rootnet::DifferentiableObjective F>
  rootnet::Summary minimize(const F& objective, Eigen::VectorXd& x,
                            const rootnet::ProgressCallback& callback = {}) const {
    Eigen::VectorXd gradient;
    Eigen::ArrayXd steps = Eigen::ArrayXd::Constant(x.size(), 0.01);
    Eigen::ArrayXd signs = Eigen::ArrayXd::Zero(x.size());
    rootnet::Summary summary{.cost = rootnet::cost_and_gradient_of(objective, x, gradient)};
    while (summary.iterations < max_iterations) {
      for (Eigen::Index i = 0; i < x.size(); ++i) {
        const double sign = gradient[i] > 0 ? 1 : -1;
        const bool flipped = sign * signs[i] < 0;
        if (signs[i] != 0) steps[i] = std::clamp(steps[i] * (flipped ? 0.5 : 1.2), 1e-9, 1.0);
        signs[i] = flipped ? 0 : sign;
        x[i] -= signs[i] * steps[i];
      }
      summary.cost = rootnet::cost_and_gradient_of(objective, x, gradient);
      ++summary.iterations;
      if (callback && !callback({summary.iterations, max_iterations, summary.cost})) {
        summary.stop = rootnet::Stop::cancelled;
        break;
      }
    }
    return summary;
  }
};

int main() try {
  using rootnet::Activation;
  // The larger root of z^2 - z - c, as a function of c.
  const Eigen::RowVectorXd c = Eigen::RowVectorXd::LinSpaced(200, 0, 6);
  const Eigen::RowVectorXd roots = 0.5 + (0.25 + c.array()).sqrt();

  const rootnet::Network network(1, {{8, Activation::tanh}, {1, Activation::linear}});
  const rootnet::TrainingResult result = rootnet::train(network, c, roots, Rprop{});

  const double golden_ratio = result.model(Eigen::VectorXd{{1.0}})(0);
  std::cout << "test error " << result.test_error << " after " << result.summary.iterations << " iterations\n"
            << "the larger root of z^2 - z - 1 is about " << golden_ratio << '\n';
  return std::abs(golden_ratio - std::numbers::phi) < 0.01 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
