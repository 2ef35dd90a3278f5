// What every optimizer promises.

#include "problems.hpp"

#include <cmath>
#include <vector>

using namespace problems;
using namespace rootnet;

static_assert(OptimizerFor<ParticleSwarm, Cost> && OptimizerFor<ParticleSwarm, Fit>);
static_assert(!OptimizerFor<LevenbergMarquardt, Cost> && !OptimizerFor<BayesianRegularization, Cost>);
static_assert(OptimizerFor<LevenbergMarquardt, Residuals> && OptimizerFor<Bfgs, Cost>);
static_assert(!OptimizerFor<Adam, Cost> && !OptimizerFor<ParticleSwarm, int>);

TYPE_TO_STRING(LevenbergMarquardt);
TYPE_TO_STRING(BayesianRegularization);
TYPE_TO_STRING(Bfgs);
TYPE_TO_STRING(ParticleSwarm);
TYPE_TO_STRING(Adam);

TEST_CASE_TEMPLATE("conformance", Optimizer, LevenbergMarquardt, BayesianRegularization, Bfgs, ParticleSwarm,
                   Adam) {
  static_assert(OptimizerFor<Optimizer, Fit>);
  const VectorXd start{{-1.2, 1}};
  const VectorXd answer{{1, 1}};
  VectorXd x = start;
  Fit fit = rosenbrock();

  SUBCASE("finds the minimum, and reports the cost there") {
    const Summary summary = Optimizer{}.minimize(fit, x);
    CHECK(summary.converged());
    CHECK(summary.criterion != Criterion::none);
    CHECK(distance(x, answer) < 1e-6);
    CHECK(summary.cost == fit.residuals(x).squaredNorm() / 2);
  }
  SUBCASE("is not misled by the units of the cost") {
    for (const double scale : {1e-12, 1e12}) {
      x = start;
      Optimizer{}.minimize(rosenbrock(scale), x);
      CHECK(distance(x, answer) < 1e-6);
    }
  }
  SUBCASE("stays at a minimum") {
    x = answer;
    CHECK(Optimizer{}.minimize(fit, x).converged());
    CHECK(x == answer);
  }
  SUBCASE("repeats itself exactly") {
    VectorXd again = start;
    CHECK(Optimizer{}.minimize(fit, x).iterations == Optimizer{}.minimize(fit, again).iterations);
    CHECK(x == again);
  }
  SUBCASE("keeps to the iteration limit") {
    for (const std::size_t limit : {0U, 3U}) {
      const Summary summary = Optimizer{.max_iterations = limit}.minimize(fit, x);
      CHECK(summary.stop == Stop::iteration_limit);
      CHECK(summary.iterations == limit);
      CHECK(summary.criterion == Criterion::none);
      CHECK(summary.cost <= cost_of(fit, start));
    }
  }
  SUBCASE("shows each iteration to the callback, which can cancel") {
    std::vector<std::size_t> seen;
    const Summary summary = Optimizer{.max_iterations = 50}.minimize(fit, x, [&](const Progress& progress) {
      seen.push_back(progress.done);
      CHECK(progress.total == 50);
      CHECK(progress.cost == cost_of(fit, x));
      return progress.done < 3;
    });
    CHECK(seen == std::vector<std::size_t>{1, 2, 3});
    CHECK(summary.stop == Stop::cancelled);
    CHECK(summary.iterations == 3);
  }
  SUBCASE("reports an objective that is never finite") {
    for (const double bad : {not_a_number, infinity}) {
      fit.residuals = [=](const VectorXd&) { return VectorXd{{bad, 0}}; };
      CHECK(Optimizer{}.minimize(fit, x).stop == Stop::not_finite);
      CHECK(x == start);
    }
  }
  SUBCASE("claims no success at a wall of NaNs before the minimum") {
    for (const double wall : {-0.5, 0.0, 0.5, 0.9}) {
      CAPTURE(wall);
      x = start;
      fit.residuals = [=](const VectorXd& at) {
        return at[0] > wall ? VectorXd{{not_a_number, 0}} : rosenbrock().residuals(at);
      };
      const Summary summary = Optimizer{}.minimize(fit, x);
      CHECK(!summary.converged());
      CHECK(summary.cost == cost_of(fit, x));
      CHECK(summary.cost < cost_of(fit, start));
    }
  }
  SUBCASE("refuses a bad start") {
    const auto run = [&] { Optimizer{}.minimize(fit, x); };
    x[1] = infinity;
    check_rejects(run, "entry 1 of the start is inf");
    x.resize(0);
    check_rejects(run, "size of the start is 0");
  }
  if constexpr (!std::same_as<Optimizer, ParticleSwarm>) {
    SUBCASE("reports a NaN in the Jacobian") {
      fit.jacobian = [](const VectorXd&) { return MatrixXd{{1, 0}, {0, not_a_number}}; };
      CHECK(Optimizer{}.minimize(fit, x).stop == Stop::not_finite);
      CHECK(x == start);
    }
    SUBCASE("claims no success with a Jacobian of the wrong sign") {
      fit.jacobian = [](const VectorXd& at) -> MatrixXd { return -rosenbrock().jacobian(at); };
      CHECK(!Optimizer{}.minimize(fit, x).converged());
    }
    SUBCASE("refuses a Jacobian of the wrong shape") {
      fit.jacobian = [](const VectorXd&) { return MatrixXd{{1, 0, 0}, {0, 1, 0}}; };
      check_rejects([&] { Optimizer{}.minimize(fit, x); }, "columns of the Jacobian is 3");
    }
  }
}

TEST_CASE("bad options are refused, with their value") {
  const auto rejects = [](const auto& optimizer, const char* message, Eigen::Index size = 2) {
    VectorXd x = VectorXd::Zero(size);
    check_rejects([&] { optimizer.minimize(rosenbrock(), x); }, message);
  };
  rejects(LevenbergMarquardt{.step_tolerance = -1}, "step_tolerance is -1");
  rejects(LevenbergMarquardt{.initial_damping = 0}, "initial_damping is 0");
  rejects(LevenbergMarquardt{}, "start is 10001", max_dense_parameters + 1);
  rejects(LevenbergMarquardt{.upper = VectorXd{{0.0}}}, "upper bounds is 1");
  rejects(LevenbergMarquardt{.lower = VectorXd{{0, not_a_number}}}, "index 1 is");
  rejects(BayesianRegularization{.unpenalized = 2}, "unpenalized is 2");
  rejects(Bfgs{.gradient_tolerance = not_a_number}, "gradient_tolerance is nan");
  rejects(Adam{.learning_rate = 0}, "learning_rate is 0");
  rejects(Adam{.batch_size = 0}, "batch_size is 0");
  rejects(Adam{.beta2 = 1}, "beta2 is 1");
  rejects(ParticleSwarm{.particles = 1}, "particles is 1");
  rejects(ParticleSwarm{.cognitive = 1, .social = 2}, "cognitive + social is 3");
  rejects(ParticleSwarm{.lower = VectorXd{{0, 0, 0}}}, "lower bounds is 3");
  rejects(ParticleSwarm{.lower = VectorXd{{0, 2}}, .upper = VectorXd{{1, 1}}}, "index 1 is -1");
  rejects(ParticleSwarm{.threads = 5000}, "5000 threads");
}
