#include "support.hpp"

#include <rootnet/optimize.hpp>

#include <cstdint>

namespace rootnet::test {
namespace {

double string_equation(double /*x*/, double y, double /*slope*/, double lambda) { return -lambda * y; }

template <class Optimizer = LevenbergMarquardt>
CollocationSolution<> check_collocation(const OdeEigenproblem& problem, std::size_t mode, double exact,
                                        const Optimizer& optimizer = {}) {
  CAPTURE(exact);
  auto solution = solve_collocation(problem, {.mode = mode}, optimizer);
  CHECK(solution.status == Status::converged);
  CHECK(std::abs(solution.eigenvalue - exact) <= solution.error + 1e-14 * std::abs(exact));
  CHECK(solution.error <= 1e-10 * std::max(1.0, std::abs(exact)));
  return solution;
}

TEST_CASE("Bratu's problem, on both sides of the fold") {
  for (const double height : {0.5, 1.0, 4.0}) {
    const double u = std::acosh(std::exp(height / 2));
    const auto solution =
        check_collocation({.f = [](double, double y, double, double lambda) { return -lambda * std::exp(y); },
                           .normalisation = Normalisation::value_at(0.5, height)},
                          0, 8 * square(u / std::cosh(u)));
    for (const double x : {0.0, 0.123, 0.77, 1.0}) {
      const double argument = u * (2 * x - 1);
      CHECK(std::abs(solution.eigenfunction(x) - height + 2 * std::log(std::cosh(argument))) <=
            solution.function_error + 1e-14);
      CHECK(std::abs(solution.eigenfunction.derivative(x) + 4 * u * std::tanh(argument)) < 1e-6);
    }
  }
}

TEST_CASE("equations that a load or a boundary value drives") {
  const auto cable = [](double, double, double slope, double lambda) {
    return lambda * std::hypot(1, slope);
  };
  const auto meniscus = [](double, double, double slope, double lambda) {
    return -lambda * std::pow(1 + slope * slope, 1.5);
  };
  for (const double size : {1e-6, 1.0, 1e3}) {
    check_collocation({.f = cable,
                       .interval = {-size, size},
                       .normalisation = Normalisation::value_at(0, size * (1 - std::cosh(1.0)))},
                      0, 1 / size);
    check_collocation(
        {.f = meniscus, .interval = {-size, size}, .normalisation = Normalisation::value_at(0, size / 2)}, 0,
        0.8 / size);
  }
  // Lane-Emden with n = 0
  check_collocation(
      {.f = [](double x, double, double slope, double lambda) { return -2 * slope / x - lambda; },
       .left = Bounded{},
       .normalisation = Normalisation::value_at(0, 1)},
      0, 6);
  check_collocation({.f = [](double, double y, double, double lambda) { return lambda * lambda * y; },
                     .right = Dirichlet{1},
                     .normalisation = Normalisation::slope_at(0, 3 / std::sinh(3.0))},
                    0, 3);
}

TEST_CASE("Euler's elastica") {
  for (const auto& [angle, zeros] : {std::pair{1.0, 1U}, {2.0, 1U}, {3.0, 1U}, {1.0, 2U}}) {
    check_collocation({[](double, double y, double, double lambda) { return -lambda * std::sin(y); },
                       {0, 1},
                       Neumann{},
                       Neumann{},
                       Normalisation::value_at(0, angle)},
                      zeros, square(2 * zeros * elliptic_k(std::sin(angle / 2))));
  }
}

TEST_CASE("the Gross-Pitaevskii equation in a box") {
  const auto box = [](double g) {
    return OdeEigenproblem{[=](double, double y, double, double lambda) { return (g * y * y - lambda) * y; }};
  };
  // lambda = 4 n^2 K^2 (1 + m), where g = 8 n^2 K (K - E) and n is one more than the mode.
  check_collocation(box(10), 0, 24.113158403880597);
  check_collocation(box(100), 1, 174.9989122402958);
  const auto y = check_collocation(box(100), 0, 132.5658810061805).eigenfunction;
  CHECK(std::abs(integrate([&](double x) { return square(y(x)); }, {0, 1}) - 1) < 1e-10);
  check_collocation(box(10), 0, 24.113158403880597, Bfgs{});
  check_collocation(box(10), 0, 24.113158403880597, BayesianRegularization{});
}

TEST_CASE("a strongly attractive condensate") {
  check_collocation({[](double, double y, double, double lambda) { return -(50 * y * y + lambda) * y; }}, 0,
                    -156.2941726995676);
}

TEST_CASE("singular ends: Legendre, Bessel and Lane-Emden") {
  OdeEigenproblem legendre{[](double x, double y, double slope, double lambda) {
                             return (2 * x * slope - lambda * y) / (1 - x * x);
                           },
                           {-1, 1},
                           Bounded{},
                           Bounded{},
                           Normalisation::value_at(1, 1)};
  CHECK(std::abs(check_collocation(legendre, 2, 6).eigenfunction(0.3) - (3 * 0.09 - 1) / 2) < 1e-9);
  legendre.left = Dirichlet{};
  check_rejected([&] { solve_collocation(legendre); }, "cannot hold at the singular end x = -1");

  // Of order 1/2, it is sin(pi x) / sqrt(x).
  const auto y = check_collocation({[](double x, double u, double slope, double lambda) {
                                      return (0.25 / (x * x) - lambda) * u - slope / x;
                                    },
                                    {0, 1},
                                    {},
                                    {},
                                    Normalisation::value_at(0.25, std::numbers::sqrt2)},
                                   0, pi * pi)
                     .eigenfunction;
  CHECK(std::abs(y(0.01) - 10 * std::sin(0.01 * pi)) < 1e-9);
  CHECK(std::abs(y.derivative(1) + pi) < 1e-8);

  check_collocation(
      {[](double x, double u, double slope, double lambda) { return -2 * slope / x - lambda * u * u * u; },
       {0, 1},
       Neumann{},
       {},
       Normalisation::value_at(0, 1)},
      0, square(6.896848619376960));
}

TEST_CASE("a strong term in y', whether or not y follows its integrating factor") {
  const auto f = [](double, double y, double slope, double lambda) { return -40 * slope - lambda * y; };
  check_collocation({f}, 3, 400 + 16 * pi * pi);
  const auto y =
      check_collocation({.f = f, .normalisation = Normalisation::slope_at(0, pi)}, 0, 400 + pi * pi)
          .eigenfunction;
  CHECK(std::abs(y(0.5) * std::exp(10) - 1) < 1e-8);
  check_collocation({f, {0, 1}, Neumann{}, Neumann{}}, 0, 0);
}

TEST_CASE("every kind of boundary condition, zero or not") {
  check_collocation({string_equation}, 10, square(11 * pi));
  check_collocation({string_equation, {0, 1}, Neumann{}, Dirichlet{}}, 2, square(2.5 * pi));
  check_collocation({string_equation, {0, 1}, Neumann{}, Neumann{}}, 0, 0);
  // y = sin(2 x + 1) on [0, 0.5]
  const auto y = [](double x) { return std::sin(2 * x + 1); };
  const auto end = [&](double x, double alpha, double beta) {
    return BoundaryCondition<double>{alpha, beta, alpha * y(x) + beta * 2 * std::cos(2 * x + 1)};
  };
  for (const auto& left : {end(0, 1, 0), end(0, 0, 1), end(0, 2, -1)}) {
    for (const auto& right : {end(0.5, 3, 0), end(0.5, 0, 1), end(0.5, 2, 1)}) {
      const OdeEigenproblem problem{
          string_equation, {0, 0.5}, left, right, Normalisation::value_at(0.2, y(0.2))};
      CHECK(std::abs(check_collocation(problem, 0, 4).eigenfunction(0.4) - y(0.4)) < 1e-9);

      // The conditions hold by construction, even for a network that has not been trained.
      const auto raw = solve_collocation(problem, {.network = CollocationNetwork{}},
                                         LevenbergMarquardt{.max_iterations = 0})
                           .eigenfunction;
      CHECK(std::abs(left.alpha * raw(0) + left.beta * raw.derivative(0) - left.value) < 1e-13);
      CHECK(std::abs(right.alpha * raw(0.5) + right.beta * raw.derivative(0.5) - right.value) < 1e-13);
    }
  }
}

TEST_CASE("unusual forms of f") {
  check_collocation({[](double, double y, double, double lambda) { return lambda * y; }}, 1, -4 * pi * pi);
  check_collocation({[](double, double y, double slope, double lambda) { return -20 * slope - lambda * y; }},
                    0, 100 + pi * pi);
  check_collocation(
      {.f = string_equation, .interval = {0, 1e-9}, .normalisation = Normalisation::slope_at(0, 1)}, 1,
      4e18 * pi * pi);
  check_collocation(
      {.f = [](double x, double y, double slope, double lambda) { return -slope / x - lambda * y; },
       .left = Neumann{}},
      0, square(2.404825557695772769));
  check_collocation({.f = [](double, double y, double, double lambda) { return -lambda * y * y * y; },
                     .normalisation = Normalisation::value_at(0.5, 1)},
                    0, square(2 * elliptic_k(std::sqrt(0.5))));
  const OdeEigenproblem quadratic{
      [](double, double y, double, double lambda) { return -lambda * lambda * y; }};
  check_collocation(quadratic, 0, pi);
  CHECK(std::abs(solve_collocation(quadratic, {.eigenvalue_guess = -1}).eigenvalue + pi) < 1e-9);
}

TEST_CASE("the Jacobian in all the weights matches differences of the residuals") {
  const OdeEigenproblem problem{
      [](double x, double y, double slope, double lambda) { return x * slope - lambda * std::sin(y); },
      {1, 3},
      Dirichlet{0.5},
      {1, 2, 0.3}};
  const detail::ScaledEquation<double> equation{problem, 0};
  Network network = detail::random_units<double>(4, 7);
  network.weights(1).setConstant(0.7);
  const detail::CollocationObjective<double> fit(
      equation, {equation, detail::PointSet<double>::even(9, 1), 12}, network, 2, true);
  const Eigen::VectorXd x = fit.start();
  const Eigen::MatrixXd jacobian = fit.jacobian(x);
  for (Eigen::Index j = 0; j < x.size(); ++j) {
    const Eigen::VectorXd step = 1e-5 * Eigen::VectorXd::Unit(x.size(), j);
    CHECK(((fit.residuals(x + step) - fit.residuals(x - step)) / 2e-5 - jacobian.col(j)).norm() < 1e-7);
  }
}

TEST_CASE_TEMPLATE("five units and ten points give five digits from 19 of 20 draws", Optimizer,
                   LevenbergMarquardt, Bfgs, BayesianRegularization) {
  int accurate = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const auto solution = solve_collocation({string_equation}, {.network = CollocationNetwork{.seed = seed}},
                                            Optimizer{.max_iterations = 1000});
    const double error = std::abs(solution.eigenvalue - pi * pi);
    accurate += error <= 1e-5 * pi * pi ? 1 : 0;
    CHECK(error <= solution.error);
    CHECK(solution.status == Status::resolution_limit);  // of the default tolerance, 1e-10
  }
  CHECK(accurate >= 19);
}

TEST_CASE("a perfect fit on the training points is not taken for convergence") {
  const auto solution =
      solve_collocation({string_equation}, {.tolerance = 1e-6, .network = CollocationNetwork{.points = 3}});
  CHECK(solution.training_cost < 1e-20);
  CHECK(solution.status == Status::resolution_limit);
  CHECK(std::abs(solution.eigenvalue - pi * pi) <= solution.error);
}

TEST_CASE("a mode that does not exist does not converge") {
  const OdeEigenproblem overturned{
      [](double, double y, double, double lambda) { return -lambda * std::sin(y); },
      {0, 1},
      Neumann{},
      Neumann{},
      Normalisation::value_at(0, 4)};
  CHECK(solve_collocation(overturned, {.mode = 1}).status == Status::resolution_limit);
}

TEST_CASE("training can be cancelled") {
  CHECK(solve_collocation({string_equation}, {.progress = [](const Progress&) { return false; }}).status ==
        Status::cancelled);
  const auto solution = solve_collocation(
      {string_equation}, {.network = CollocationNetwork{},
                          .progress = [](const Progress& progress) { return progress.done < 20; }});
  CHECK(solution.status == Status::cancelled);
  CHECK(solution.epochs == 20);
  CHECK(std::abs(solution.eigenvalue - pi * pi) <= solution.error);
}

TEST_CASE("solve_collocation names what is wrong with its input") {
  const auto rejects = [](const OdeEigenproblem& problem, const CollocationOptions& options,
                          const char* phrase) {
    check_rejected([&] { solve_collocation(problem, options); }, phrase);
  };
  const auto normalised = [](Normalisation how) {
    return OdeEigenproblem{.f = string_equation, .normalisation = how};
  };
  rejects({}, {}, "f is an empty function");
  rejects({string_equation, half_line}, {}, "finite interval");
  rejects({string_equation, {1, 0}}, {}, "[1, 0] is empty");
  rejects({string_equation, {0, 1}, {0, 0}}, {}, "left boundary condition");
  rejects({[](double x, double y, double, double lambda) { return std::sqrt(0.5 - x) - lambda * y; }}, {},
          "not finite at x = 0.5");
  rejects({[](double, double y, double, double) { return -y; }}, {}, "does f depend on lambda");
  rejects(normalised(Normalisation::value_at(0.5, 0)), {}, "normalised to 0");
  rejects(normalised(Normalisation::value_at(2, 1)), {}, "x = 2 is outside");
  rejects(normalised(Normalisation::value_at(0, 1)), {}, "boundary condition there");
  rejects(normalised(Normalisation::value_at(0.5, 1)), {.mode = 1}, "zero in mode 1");
  rejects({string_equation}, {.mode = 31}, "mode is 31");
  rejects({string_equation}, {.tolerance = 0}, "tolerance is 0");
  rejects({string_equation}, {.network = CollocationNetwork{.units = 0}}, "units is 0");
}

}  // namespace
}  // namespace rootnet::test
