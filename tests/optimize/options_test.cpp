// Each option does what the manual says of it.

#include "problems.hpp"

#include <cmath>
#include <cstddef>

using namespace problems;
using namespace rootnet;

namespace options_test {

/// A cost of the given slopes on either side of 0.
struct Ramps {
  double left = 1;
  double right = 1;

  double value_and_gradient(const VectorXd& x, VectorXd& gradient) const {
    gradient[0] = x[0] < 0 ? left : right;
    return gradient[0] * x[0];
  }
};

double end_of(const Adam& adam, const Ramps& ramps, double start) {
  VectorXd x{{start}};
  adam.minimize(ramps, x);
  return x[0];
}

TEST_CASE("Adam's rate decays along a cosine to its final fraction") {
  // On a constant slope each step is the rate. The second of two is halfway down the cosine.
  for (const double fraction : {0.0, 0.5, 1.0}) {
    const Adam adam{.max_iterations = 2, .learning_rate = 1, .final_rate_fraction = fraction};
    CHECK(end_of(adam, {}, 0) == doctest::Approx(-1 - (1 + fraction) / 2));
  }
}

TEST_CASE("Adam's weight decay shrinks x by the rate times itself") {
  const Adam adam{.max_iterations = 1, .learning_rate = 0.5, .weight_decay = 0.2};
  CHECK(end_of(adam, {}, 10) == doctest::Approx(10 * (1 - 0.5 * 0.2) - 0.5));
}

TEST_CASE("Adam's betas weigh the earlier gradient and its square") {
  // The first step, on the slope 1, leads from 0 onto the slope 3.
  const Adam adam{
      .max_iterations = 2, .learning_rate = 1, .final_rate_fraction = 1, .beta1 = 0.5, .beta2 = 0.25};
  const double mean = (0.5 * 1 + 3) / 1.5;
  const double mean_square = (0.25 * 1 + 9) / 1.25;
  CHECK(end_of(adam, {.left = 3}, 0) == doctest::Approx(-1 - mean / std::sqrt(mean_square)));
}

TEST_CASE("Bayesian regularisation has no penalty during its warm-up") {
  const Fit fit = linear(MatrixXd{{1}, {1}, {1}}, VectorXd{{2, 3, 5}});
  const auto penalty_after_one_epoch = [&](std::size_t warm_up) {
    VectorXd x{{1.0}};
    return BayesianRegularization{.max_iterations = 1, .warm_up = warm_up}.minimize(fit, x).penalty;
  };
  CHECK(penalty_after_one_epoch(1) == 0);
  CHECK(penalty_after_one_epoch(0) > 0);
}

TEST_CASE("the swarm starts within its spread of x, as a share of x") {
  constexpr std::size_t particles = 100;
  std::size_t calls = 0;
  double farthest = 0;
  const Cost cost{[&](const VectorXd& x) {
    if (calls++ < particles) farthest = std::max(farthest, std::abs(x[0] - 200));
    return x[0] * x[0];
  }};
  VectorXd x{{200.0}};
  ParticleSwarm{.max_iterations = 1, .particles = particles, .spread = 0.1}.minimize(cost, x);
  CHECK(farthest > 15);
  CHECK(farthest <= 20);
}

TEST_CASE("a looser position tolerance ends the swarm sooner") {
  const auto iterations_to = [](double tolerance) {
    VectorXd x{{2.0, 2.0}};
    const Cost bowl{[](const VectorXd& at) { return (at.array() - 3).square().sum(); }};
    const Summary summary = ParticleSwarm{.position_tolerance = tolerance}.minimize(bowl, x);
    CHECK(summary.criterion == Criterion::small_step);
    CHECK(distance(x, VectorXd{{3, 3}}) < 3 * tolerance);
    return summary.iterations;
  };
  CHECK(iterations_to(1e-3) < iterations_to(1e-8));
}

}  // namespace options_test
