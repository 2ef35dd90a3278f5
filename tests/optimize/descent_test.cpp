// The optimizers that use derivatives.

#include "problems.hpp"

#include <rootnet/optimize/detail/line_search.hpp>

#include <cmath>
#include <span>
#include <string>
#include <vector>

using namespace problems;
using namespace rootnet;

namespace {

struct StandardProblem {
  const char* name;
  std::function<Complexes(const Complexes&)> residuals;
  VectorXd start;
  VectorXd answer;
  double tolerance;
};

// Moré, Garbow and Hillstrom, Testing unconstrained optimization software, 1981.
std::vector<StandardProblem> standard_problems() {
  using X = Complexes;
  return {
      {"Beale",
       [](const X& x) {
         return X{1.5 - x[0] * (1. - x[1]), 2.25 - x[0] * (1. - x[1] * x[1]),
                  2.625 - x[0] * (1. - x[1] * x[1] * x[1])};
       },
       VectorXd{{1, 1}}, VectorXd{{3, 0.5}}, 1e-9},
      {"Brown, badly scaled", [](const X& x) { return X{x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2.}; },
       VectorXd{{1, 1}}, VectorXd{{1e6, 2e-6}}, 1e-9},
      {"Powell, badly scaled",
       [](const X& x) { return X{1e4 * x[0] * x[1] - 1., exp(-x[0]) + exp(-x[1]) - 1.0001}; },
       VectorXd{{0, 1}}, VectorXd{{1.098159e-5, 9.106147}}, 1e-6},
      {"Powell, singular",
       [](const X& x) {
         const Complex a = x[1] - 2. * x[2];
         const Complex b = x[0] - x[3];
         return X{x[0] + 10. * x[1], std::sqrt(5.) * (x[2] - x[3]), a * a, std::sqrt(10.) * b * b};
       },
       VectorXd{{3, -1, 0, 1}}, VectorXd{{0, 0, 0, 0}}, 1e-6},
      {"Wood",
       [](const X& x) {
         return X{10. * (x[1] - x[0] * x[0]),
                  1. - x[0],
                  std::sqrt(90.) * (x[3] - x[2] * x[2]),
                  1. - x[2],
                  std::sqrt(10.) * (x[1] + x[3] - 2.),
                  (x[1] - x[3]) / std::sqrt(10.)};
       },
       VectorXd{{-3, -1, -3, -1}}, VectorXd{{1, 1, 1, 1}}, 1e-9},
      {"Jennrich and Sampson",
       [](const X& x) {
         X r(10);
         for (double i = 1; Complex & entry : r) {
           entry = 2 + 2 * i - exp(i * x[0]) - exp(i * x[1]);
           ++i;
         }
         return r;
       },
       VectorXd{{0.3, 0.4}}, VectorXd{{0.2578, 0.2578}}, 2e-4},
      {"a Jacobian that vanishes at the minimum",
       [](const X& x) { return X{(x[0] - 2.) * (x[0] - 2.) + 1.}; }, VectorXd{{5}}, VectorXd{{2}}, 1e-7},
      {"parameters 24 orders of magnitude apart",
       [](const X& x) { return X{1e12 * x[0] - 1., 1e-12 * x[1] - 1., 1e12 * x[0] - 3.}; },
       VectorXd{{1e-12, 3e12}}, VectorXd{{2e-12, 1e12}}, 1e-9},
      {"a first step that lands on a NaN",
       [](const X& x) { return X{x[0].real() > 0 ? log(x[0]) : Complex(not_a_number)}; }, VectorXd{{50}},
       VectorXd{{1}}, 1e-9},
  };
}

// The mean of (x - i)^2 / 2 over samples i, which counts how often each is used.
struct MeanOfIndices {
  mutable std::vector<int> uses = std::vector<int>(1000);

  [[nodiscard]] std::size_t sample_count() const { return uses.size(); }
  double batch_gradient(const VectorXd& x, std::span<const std::size_t> samples, VectorXd& gradient) const {
    const auto count = static_cast<double>(samples.size());
    double cost = gradient[0] = 0;
    for (const std::size_t sample : samples) {
      ++uses[sample];
      const double error = x[0] - static_cast<double>(sample);
      cost += error * error / 2 / count;
      gradient[0] += error / count;
    }
    return cost;
  }
};

}  // namespace

TEST_CASE("LM and BFGS solve the standard problems") {
  for (const StandardProblem& problem : standard_problems()) {
    const Fit fit = differentiate(problem.residuals);
    const auto check = [&](const std::string& name, const auto& optimizer, const auto& objective) {
      INFO(name, " on ", std::string(problem.name));
      VectorXd x = problem.start;
      CHECK(optimizer.minimize(objective, x).stop == Stop::converged);
      for (Eigen::Index i = 0; i < x.size(); ++i) {
        CHECK(std::abs(x[i] - problem.answer[i]) <=
              problem.tolerance * (problem.answer[i] == 0 ? 1 : problem.answer[i]));
      }
    };
    check("LM", LevenbergMarquardt{}, fit);
    check("LM by differences", LevenbergMarquardt{}, Residuals{fit.residuals});
    check("LM by normal equations", LevenbergMarquardt{}, Equations{fit});
    check("scaled LM", LevenbergMarquardt{.diagonal_scaling = true}, fit);
    check("BFGS", Bfgs{}, fit);
  }
}

TEST_CASE("LM reaches full precision though the residuals stay large") {
  // The fit of exp(x) to 1 and 9 is their mean. Comparing costs alone would settle 8 digits.
  const Fit fit = differentiate([](const Complexes& x) { return Complexes{exp(x[0]) - 1., exp(x[0]) - 9.}; });
  VectorXd x{{0.0}};
  CHECK(LevenbergMarquardt{.step_tolerance = 0}.minimize(fit, x).converged());
  CHECK(std::abs(x[0] - std::log(5)) < 1e-15);
}

TEST_CASE("LM and BFGS leave alone a parameter that has no effect") {
  const auto check = [](const auto& optimizer) {
    VectorXd x{{0, 7}};
    CHECK(optimizer.minimize(linear(MatrixXd{{2, 0}}, VectorXd{{6}}), x).converged());
    CHECK(distance(x, VectorXd{{3, 7}}) < 1e-9);
  };
  check(LevenbergMarquardt{});
  check(LevenbergMarquardt{.diagonal_scaling = true});
  check(Bfgs{});
}

TEST_CASE("no optimizer stops on the floor of a narrow valley") {
  // A line through readings stamped with Unix time. The noise is orthogonal to every line.
  for (const double seconds : {60.0, 3600.0, 86400.0}) {
    CAPTURE(seconds);
    const Eigen::ArrayXd share = Eigen::ArrayXd::LinSpaced(4, 0, 1);
    const VectorXd noise{{0.1, -0.1, -0.1, 0.1}};
    MatrixXd columns(4, 2);
    columns << VectorXd::Ones(4), 1.7e9 + seconds * share;
    const Fit fit = linear(columns, VectorXd(20 + 5 * share) + noise);
    const auto run = [&](const auto& optimizer) {
      VectorXd x{{0, 0}};
      return optimizer.minimize(fit, x);
    };
    const auto lowest = doctest::Approx(0.02).scale(0).epsilon(1e-3);
    CHECK(run(LevenbergMarquardt{}).cost == lowest);
    CHECK(run(LevenbergMarquardt{.diagonal_scaling = true}).cost == lowest);
    CHECK(run(BayesianRegularization{}).cost == lowest);
    CHECK(run(Bfgs{}).cost == lowest);
    CHECK(!run(Adam{}).converged());
  }
}

TEST_CASE("a steep start does not pass for convergence") {
  const Fit growth = differentiate(
      curve_fit([](const Complexes& x, double t) { return x[0] * exp(x[1] * t); }, {5, 0.1}, 0, 30));
  for (const bool scaled : {false, true}) {
    VectorXd x{{1, 1}};
    CHECK(LevenbergMarquardt{.diagonal_scaling = scaled}.minimize(growth, x).converged());
    CHECK(distance(x, VectorXd{{5, 0.1}}) < 1e-9);
  }
  VectorXd x{{1, 0}};
  Adam{}.minimize(linear(MatrixXd{{1e6, 0}, {0, 1}}, VectorXd{{0, 10}}), x);
  CHECK(distance(x, VectorXd{{0, 10}}) < 1e-6);
}

TEST_CASE("a target cost ends the run early") {
  VectorXd x{{-1.2, 1}};
  const Summary summary = LevenbergMarquardt{.target_cost = 0.5}.minimize(rosenbrock(), x);
  CHECK(summary.converged());
  CHECK(summary.cost <= 0.5);
  CHECK(summary.cost > 0.01);
}

TEST_CASE("the line search meets the strong Wolfe conditions from any scale") {
  for (const double scale : {1e-9, 1e-3, 1.0, 1e3, 1e9}) {
    const auto line = [&](double step) {
      const double t = scale * step - 1;
      return detail::LinePoint{step, t * t * t * t + t * t, scale * (4 * t * t * t + 2 * t)};
    };
    const detail::LinePoint start = line(0);
    const detail::LinePoint found = detail::wolfe_search(start, line).value_or(start);
    CHECK(found.cost <= start.cost + 1e-4 * found.step * start.slope);
    CHECK(std::abs(found.slope) <= 0.9 * std::abs(start.slope));
  }
}

TEST_CASE("BFGS takes value and gradient, and claims no minimum of a cost that has none") {
  struct Slope {
    [[nodiscard]] double value(const VectorXd& x) const { return x[0]; }
    [[nodiscard]] VectorXd gradient(const VectorXd&) const { return VectorXd{{1.0}}; }
  };
  VectorXd x{{0.0}};
  const Summary summary = Bfgs{}.minimize(Slope{}, x);
  CHECK(!summary.converged());
  CHECK(summary.cost < -1e30);

  struct Trough {
    [[nodiscard]] double value(const VectorXd& x) const { return x[0] + x[1] * x[1]; }
    [[nodiscard]] VectorXd gradient(const VectorXd& x) const { return VectorXd{{1, 2 * x[1]}}; }
  };
  x = VectorXd{{1, 1}};
  CHECK(!Bfgs{}.minimize(Trough{}, x).converged());
}

TEST_CASE("BFGS does not take a kink for a minimum") {
  struct Crease {  // 10 |x - y| + |x + y - 4|
    MatrixXd a{{10, -10}, {1, 1}};
    double value_and_gradient(const VectorXd& x, VectorXd& gradient) const {
      const VectorXd r = a * x - VectorXd{{0, 4}};
      gradient = a.transpose() * r.unaryExpr([](double part) { return std::copysign(1.0, part); });
      return r.lpNorm<1>();
    }
  };
  VectorXd x{{0, 0}};
  CHECK(Bfgs{}.minimize(Crease{}, x).stop == Stop::stalled);
}

TEST_CASE("Bayesian regularisation needs the number of residuals") {
  struct Uncounted {
    [[nodiscard]] double value(const VectorXd& x) const { return x.squaredNorm() / 2; }
    [[nodiscard]] NormalEquations normal_equations(const VectorXd& x) const { return {MatrixXd{{1}}, x}; }
  };
  VectorXd x{{1.0}};
  check_rejects([&] { BayesianRegularization{}.minimize(Uncounted{}, x); }, "residual_count is 0");
}

TEST_CASE("Bayesian regularisation finds the evidence's maximum for a mean") {
  // For N samples of mean m and unbiased variance v, it lies at x = m - v / (N m), with gamma = x / m.
  const Fit fit = linear(MatrixXd::Ones(4, 1), VectorXd{{0, 1, 3, 4}});
  VectorXd x{{1.0}};
  const BayesianSummary summary = BayesianRegularization{}.minimize(fit, x);
  const double expected = 2 - (10.0 / 3) / 8;
  CHECK(summary.converged());
  CHECK(x[0] == doctest::Approx(expected).epsilon(1e-5));
  CHECK(summary.effective_parameters == doctest::Approx(expected / 2).epsilon(1e-5));
}

TEST_CASE("Bayesian regularisation leaves a fit that interpolates the noise") {
  const auto bumps = [](Eigen::Index points) {  // 60 narrow Gaussians on [-1, 1]
    MatrixXd features(points, 60);
    for (Eigen::Index j = 0; j < features.cols(); ++j) {
      const double center = static_cast<double>(j) / 29.5 - 1;
      features.col(j) = (-100 * (Eigen::ArrayXd::LinSpaced(points, -1, 1) - center).square()).exp();
    }
    return features;
  };
  const auto wave = [](Eigen::Index points) -> VectorXd {
    return Eigen::ArrayXd::LinSpaced(points, -3, 3).sin();
  };
  Random random(1);
  for (int draw = 0; draw < 5; ++draw) {
    VectorXd noisy = wave(40);
    for (double& y : noisy) y += 0.2 * random.normal();
    VectorXd plain = VectorXd::Zero(60);
    VectorXd bayesian = plain;
    LevenbergMarquardt{}.minimize(linear(bumps(40), noisy), plain);
    CHECK(BayesianRegularization{}.minimize(linear(bumps(40), noisy), bayesian).converged());
    CHECK(distance(bumps(300) * bayesian, wave(300)) < 0.9 * distance(bumps(300) * plain, wave(300)));
  }
}

TEST_CASE("Bayesian regularisation does not shrink unpenalized parameters") {
  const Fit fit = linear(MatrixXd{{1, 0}, {1, 0}, {0, 1}, {0, 1}}, VectorXd{{2, 4, 2, 4}});
  VectorXd x{{1, 1}};
  CHECK(BayesianRegularization{.unpenalized = 1}.minimize(fit, x).converged());
  CHECK(x[0] < 2.9);
  CHECK(x[1] == doctest::Approx(3).epsilon(1e-7));
}

TEST_CASE("Adam's first step is the learning rate") {
  VectorXd x{{0, 0}};
  Adam{.max_iterations = 1, .learning_rate = 0.25}.minimize(
      linear(MatrixXd{{1, 0}, {0, 30}}, VectorXd{{1, -1}}), x);
  CHECK(distance(x, VectorXd{{0.25, -0.25}}) < 1e-6);
}

TEST_CASE("Adam draws each sample once an epoch, and reports the cost over all") {
  const MeanOfIndices objective;
  VectorXd x{{0.0}};
  const Summary summary =
      Adam{.max_iterations = 1999, .learning_rate = 2, .batch_size = 100}.minimize(objective, x);
  CHECK(objective.uses == std::vector<int>(1000, 201));
  CHECK(std::abs(x[0] - 499.5) < 0.5);
  CHECK(summary.cost == doctest::Approx((1e6 - 1) / 24));
}

TEST_CASE("mini-batches serve BFGS too") {
  VectorXd x{{0.0}};
  CHECK(Bfgs{}.minimize(MeanOfIndices{}, x).converged());
  CHECK(std::abs(x[0] - 499.5) < 1e-9);
}
