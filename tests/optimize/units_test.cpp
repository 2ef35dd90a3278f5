// The answer does not depend on the units of a parameter, and `converged` means a minimum.

#include "problems.hpp"

#include <cmath>
#include <string>
#include <vector>

using namespace problems;
using namespace rootnet;

namespace {

// Runs LM and BFGS on each form of the objective that they take.
void for_each_descent(const Fit& fit, const VectorXd& start,
                      const std::function<void(const Summary&, const VectorXd&)>& judge) {
  const auto run = [&](const std::string& name, const auto& optimizer, const auto& objective) {
    INFO(name);
    VectorXd x = start;
    const Summary summary = optimizer.minimize(objective, x);
    judge(summary, x);
  };
  run("LM", LevenbergMarquardt{}, fit);
  run("LM from residuals", LevenbergMarquardt{}, Residuals{fit.residuals});
  run("LM from normal equations", LevenbergMarquardt{}, Equations{fit});
  run("BFGS", Bfgs{}, fit);
  run("BFGS from residuals", Bfgs{}, Residuals{fit.residuals});
  run("BFGS from values", Bfgs{}, cost_alone(fit));
}

void check_finds(const Fit& fit, const VectorXd& start, const VectorXd& answer) {
  for_each_descent(fit, start, [&](const Summary& summary, const VectorXd& x) {
    CHECK(summary.converged());
    CHECK(relative_error(x, answer) < 1e-6);
  });
}

void check_reaches(const Fit& fit, const VectorXd& start, double least) {
  for_each_descent(fit, start, [&](const Summary& summary, const VectorXd&) {
    CHECK(summary.converged());
    CHECK(summary.cost <= least * (1 + 1e-8) + 1e-20);
  });
}

void check_never_converges(const Fit& fit, const VectorXd& start) {
  for_each_descent(fit, start, [](const Summary& summary, const VectorXd&) { CHECK(!summary.converged()); });
}

Complex peak(const Complexes& x, double t) { return x[0] * exp(-((t - x[1]) / x[2]) * ((t - x[1]) / x[2])); }

}  // namespace

TEST_CASE("each parameter may have a unit of its own") {
  const auto valley = [](const Complexes& x) { return Complexes{10. * (x[1] - x[0] * x[0]), 1. - x[0]}; };
  Random random(1);
  for (int draw = 0; draw < 10; ++draw) {
    const VectorXd units{{std::pow(10, random.uniform(-50, 50)), std::pow(10, random.uniform(-50, 50))}};
    const Fit fit = differentiate(valley, units);
    check_finds(fit, VectorXd{{-1.2 * units[0], 2 * units[1]}}, units);
    check_finds(fit, VectorXd{{0, 0}}, units);
    VectorXd x{{0, 0}};
    CHECK(ParticleSwarm{.lower = -3 * units, .upper = 3 * units}.minimize(fit, x).converged());
    CHECK(relative_error(x, units) < 1e-6);
  }
}

TEST_CASE("units that are powers of two change no bit of the path") {
  const auto decay =
      curve_fit([](const Complexes& x, double t) { return x[0] * exp(-x[1] * t); }, {3, 2}, 0, 3, 0.1);
  const auto check = [&](const auto& optimizer) {
    const VectorXd units{{0x1p-200, 0x1p90}};
    VectorXd plain{{1, 1}};
    VectorXd scaled = units;
    optimizer.minimize(differentiate(decay), plain);
    optimizer.minimize(differentiate(decay, units), scaled);
    CHECK(scaled == VectorXd(plain.cwiseProduct(units)));
  };
  check(LevenbergMarquardt{.max_iterations = 3});
  check(Bfgs{.max_iterations = 3});
  check(ParticleSwarm{.max_iterations = 3});
}

TEST_CASE("typical sizes give Adam its units") {
  struct Sized : Fit {
    VectorXd sizes;
    [[nodiscard]] VectorXd typical_sizes() const { return sizes; }
  };
  Sized fit{linear(MatrixXd{{1e19, 0}, {0, 1e-6}}, VectorXd{{3, 2}}), VectorXd{{1e-19, 1e6}}};
  VectorXd x{{0, 0}};
  CHECK(Adam{}.minimize(fit, x).converged());
  CHECK(relative_error(x, VectorXd{{3e-19, 2e6}}) < 1e-6);
  fit.sizes[1] = 0;
  check_rejects([&] { Adam{}.minimize(fit, x); }, "typical size is 0");
}

TEST_CASE("Lennard-Jones constants in SI units, from any start") {
  MatrixXd design(30, 2);
  for (int i = 0; i < 30; ++i) {
    design(i, 1) = -std::pow(3e-10 + i * 2e-11, -6);
    design(i, 0) = design(i, 1) * design(i, 1);
  }
  const VectorXd truth{{1.6e-134, 1e-77}};
  for (const VectorXd& start : {VectorXd{{1e-134, 2e-77}}, VectorXd{{0, 0}}, VectorXd{{1, 1}}})
    check_finds(linear(design, design * truth), start, truth);
}

TEST_CASE("the swarm finds a minimum far smaller than its bounds, and one at zero") {
  for (const double high : {1e-18, 1.0}) {
    VectorXd x{{0, 0}};
    const Fit fit = linear(MatrixXd{{1e19, 0}, {0, 1e19}}, VectorXd{{3, 2}});
    CHECK(ParticleSwarm{.lower = x, .upper = VectorXd{{high, high}}}.minimize(fit, x).converged());
    CHECK(relative_error(x, VectorXd{{3e-19, 2e-19}}) < 1e-6);
  }
  VectorXd x{{1, 2}};
  CHECK(ParticleSwarm{}
            .minimize(Cost{[](const VectorXd& at) { return std::abs(at[0]) + std::abs(at[1] - 1); }}, x)
            .converged());
  CHECK(distance(x, VectorXd{{0, 1}}) < 1e-8);
}

TEST_CASE("a narrow peak far from zero needs no derivatives") {
  for (const VectorXd& truth :
       {VectorXd{{3e-12, 656.28e-9, 2e-11}}, VectorXd{{4e4, 1.42e9, 5e3}}, VectorXd{{4, 1.7e9, 1}}}) {
    CAPTURE(truth[1]);
    const Fit fit = differentiate(
        curve_fit(peak, {truth[0], truth[1], truth[2]}, truth[1] - 4 * truth[2], truth[1] + 4 * truth[2]));
    check_finds(fit, VectorXd{{0.7 * truth[0], truth[1] + 0.4 * truth[2], 1.3 * truth[2]}}, truth);
  }
}

TEST_CASE("differences see through the noise of a model that is computed in float") {
  const Fit exact = differentiate(curve_fit(peak, {4, 5, 1}, 0, 10));
  const Fit model = differentiate(curve_fit(peak, {0, 5, 1}, 0, 10));
  const VectorXd data = -exact.residuals(VectorXd{{0, 5, 1}});
  const Residuals rounded{[&](const VectorXd& at) {
    VectorXd r = model.residuals(at);
    for (Eigen::Index i = 0; i < r.size(); ++i) r[i] = static_cast<float>(r[i]) - data[i];
    return r;
  }};
  VectorXd x{{3, 5.4, 1.3}};
  LevenbergMarquardt{}.minimize(rounded, x);
  CHECK(relative_error(x, VectorXd{{4, 5, 1}}) < 1e-6);
}

TEST_CASE("a trend against years converges at its minimum or not at all") {
  VectorXd data(21);
  for (int i = 0; i < 21; ++i) data[i] = std::sin(8.0 * i / 21);
  // Orthogonal polynomials give the least cost at each degree.
  MatrixXd basis = powers(7, -10);
  VectorXd rest = data;
  for (int degree = 0; degree <= 7; ++degree) {
    CAPTURE(degree);
    VectorXd next = basis.col(degree);
    for (int k = 0; k < degree; ++k) next -= next.dot(basis.col(k)) * basis.col(k);
    basis.col(degree) = next /= next.norm();
    rest -= rest.dot(next) * next;
    const double least = rest.squaredNorm() / 2;
    const Fit fit = linear(powers(degree, 2000), data);
    for (const double start : {0, 1}) {
      for_each_descent(fit, VectorXd::Constant(degree + 1, start),
                       [&](const Summary& summary, const VectorXd&) {
                         if (summary.converged() || degree <= 2) CHECK(summary.cost < 1.001 * least);
                       });
      VectorXd x = VectorXd::Constant(degree + 1, start);
      CHECK(LevenbergMarquardt{}.minimize(fit, x).converged() == (degree <= 4));
    }
  }
}

TEST_CASE("a saddle or a maximum is left behind") {
  using X = Complexes;
  check_reaches(differentiate([](const X& x) { return X{x[0] * x[0] - 1.}; }), VectorXd{{0.0}}, 0);
  check_reaches(differentiate([](const X& x) { return X{x[0] * x[1] - 1., x[2] - 1., x[2] - 3.}; }),
                VectorXd{{0, 0, 0}}, 1);
  // In these two the Jacobian has full rank on the saddle.
  check_reaches(differentiate([](const X& x) { return X{x[0], 2. - x[0] * x[0], x[1] - 1.}; }),
                VectorXd{{0, 5}}, 0.875);
  check_reaches(differentiate([](const X& x) {
                  return X{x[0] - x[1], 2. - (x[0] - x[1]) * (x[0] - x[1]), x[0] + x[1] - 1.};
                }),
                VectorXd{{3, 3}}, 0.875);
  // The top of a tilted ring, which every straight line leaves uphill.
  check_reaches(
      differentiate([](const X& x) { return X{100. * (x[0] * x[0] + x[1] * x[1] - 1.), 1. + x[0] / 100.}; }),
      VectorXd{{1.1, 0}}, 0.99 * 0.99 / 2);
  const Curve two_rates = [](const X& x, double t) { return x[0] * exp(-x[1] * t) + x[2] * exp(-x[3] * t); };
  check_reaches(differentiate(curve_fit(two_rates, {3, 3, 1, 0.4}, 0, 5)), VectorXd{{1, 1, 1, 1}}, 0);
}

TEST_CASE("a large constant in the cost hides no saddle") {
  VectorXd x{{0, 2}};
  Bfgs{}.minimize(Cost{[](const VectorXd& at) {
                    return 1e9 + std::pow(at[0], 4) - at[0] * at[0] / 8 + std::pow(at[1] - 1, 2);
                  }},
                  x);
  CHECK(std::abs(std::abs(x[0]) - 0.25) < 1e-3);
}

TEST_CASE("a mistake in the Jacobian does not move the point that converges") {
  for (const MatrixXd& wrong : {MatrixXd{{1, 0}, {0, 1}, {1, 0}}, MatrixXd{{1, 0}, {0, 1e20}, {1, 1e20}}}) {
    Fit fit = linear(MatrixXd{{1, 0}, {0, 1}, {1, 1}}, VectorXd{{1, 2, 0}});
    fit.jacobian = [&](const VectorXd&) { return wrong; };
    for (const bool by_lm : {true, false}) {
      VectorXd x{{5, 5}};
      const Summary summary = by_lm ? LevenbergMarquardt{}.minimize(fit, x) : Bfgs{}.minimize(fit, x);
      CHECK((!summary.converged() || distance(x, VectorXd{{0, 1}}) < 1e-4));
    }
  }
}

TEST_CASE("residuals too small to square do not pass for a perfect fit") {
  VectorXd x{{5.0}};
  CHECK(LevenbergMarquardt{}.minimize(linear(MatrixXd{{1e-170}}, VectorXd{{1e-170}}), x).stop ==
        Stop::stalled);
}

TEST_CASE("a plateau is no minimum") {
  using X = Complexes;
  check_never_converges(differentiate([](const X& x) { return X{1. + exp(-x[0]), x[1] - 1.}; }),
                        VectorXd{{1, 3}});
  check_never_converges(differentiate([](const X& x) { return X{1. + 1. / (x[0] + x[1]), x[1] - x[0]}; }),
                        VectorXd{{1, 3}});
  check_never_converges(differentiate([](const X&) { return X{1.}; }), VectorXd{{1, 3}});
  for_each_descent(
      differentiate(curve_fit(peak, {4, 5, 1}, 0, 10)), VectorXd{{3, 50, 1}},
      [](const Summary& summary, const VectorXd&) { CHECK((!summary.converged() || summary.cost < 1e-20)); });
  VectorXd x{{1.0}};
  CHECK(!ParticleSwarm{}
             .minimize(Cost{[](const VectorXd& at) { return 1 + std::exp(-at[0]); }}, x)
             .converged());
}

TEST_CASE("redundant parameters do not keep a fit from converging") {
  using X = Complexes;
  // The fit of a constant to 1, 2 and 6 costs 7.
  for (const auto& join :
       {+[](Complex a, Complex b) { return a + b; }, +[](Complex a, Complex b) { return a * b; }}) {
    const Fit fit = differentiate(
        [=](const X& x) { return X{join(x[0], x[1]) - 1., join(x[0], x[1]) - 2., join(x[0], x[1]) - 6.}; });
    check_reaches(fit, VectorXd{{1, 1.5}}, 7);
  }
}

TEST_CASE("the summary names the rule that fired") {
  const Fit noisy = differentiate(curve_fit(peak, {4, 5, 1}, 0, 10, 0.1));
  const auto criterion = [](const auto& optimizer, const Fit& fit) {
    VectorXd x{{3, 5.4, 1.3}};
    return to_string(optimizer.minimize(fit, x).criterion);
  };
  CHECK(criterion(LevenbergMarquardt{}, noisy) == "small_step");
  CHECK(criterion(LevenbergMarquardt{.cost_tolerance = 1e-3}, noisy) == "small_decrease");
  CHECK(criterion(LevenbergMarquardt{.target_cost = 1}, noisy) == "target_cost");
  CHECK(criterion(LevenbergMarquardt{}, differentiate(curve_fit(peak, {4, 5, 1}, 0, 10))) == "rounding");
  CHECK(criterion(Bfgs{.gradient_tolerance = 1e-3}, noisy) == "small_gradient");
}
