#include "support.hpp"

#include <boost/math/special_functions/bessel.hpp>

namespace rootnet::test {
namespace {

/// The squares of the zeros of J_order, times `factor`.
Function bessel_eigenvalues(double order, double factor = 1) {
  return [=](double k) {
    return factor * square(boost::math::cyl_bessel_j_zero(order, static_cast<int>(k) + 1));
  };
}

TEST_CASE("Bessel's equation, with the singular end on either side and in normal form") {
  for (const double order : {0.0, 0.01, 1.0 / 3, 1.0, 7.5}) {
    CAPTURE(order);
    for (const double end : {0.0, 1.0}) {
      const auto r = [=](double x) { return std::abs(x - end); };
      check_modes({r, [=](double x) { return order * order / r(x); }, r}, bessel_eigenvalues(order));
    }
    check_modes({.q = [=](double x) { return (order * order - 0.25) / (x * x); }}, bessel_eigenvalues(order));
  }
}

TEST_CASE("Legendre's associated equation") {
  for (const double m : {0.0, 0.5, 1.0, 5.0}) {
    CAPTURE(m);
    const auto p = [](double x) { return 1 - x * x; };
    check_modes({.p = p,
                 .q = [=](double x) { return m * m / p(x); },
                 .interval = {-1, 1},
                 .left = Neumann{},
                 .right = Neumann{}},
                [=](double k) { return (k + m) * (k + m + 1); });
  }
  const auto sine = [](double x) { return std::sin(x); };
  check_modes({.p = sine, .w = sine, .interval = {0, pi}}, [](double k) { return k * (k + 1); });
}

TEST_CASE("Legendre's equation in normal form, whose poles lie just beyond the ends") {
  for (const double m : {0.0, 0.1, 0.25, 1.0}) {
    CAPTURE(m);
    const auto exact = [=](double k) { return square(k + m + 0.5); };
    check_modes({.q = [=](double x) { return (m * m - 0.25) / square(std::sin(x)); }, .interval = {0, pi}},
                exact, {0, 4}, {});
    check_modes(
        {.q = [=](double x) { return (m * m - 0.25) / square(std::cos(x)); }, .interval = {-pi / 2, pi / 2}},
        exact, {0, 10}, {});
  }
  const Problem bottomless{.q = [](double x) { return -0.2500001 / square(std::cos(x)); },
                           .interval = {0, pi / 2}};
  CHECK(solve_modes(bottomless, 2).status == Status::resolution_limit);
}

TEST_CASE("Jacobi's equation, of which Chebyshev's is one") {
  for (const auto& exponents : {std::array{-0.5, -0.5}, {-0.3, 0.7}, {1.0, 2.0}, {4.0, 3.0}}) {
    const auto w = [=](double x) { return std::pow(1 - x, exponents[0]) * std::pow(1 + x, exponents[1]); };
    check_modes({.p = [=](double x) { return (1 - x) * (1 + x) * w(x); },
                 .w = w,
                 .interval = {-1, 1},
                 .left = Neumann{},
                 .right = Neumann{}},
                [=](double k) { return k * (k + exponents[0] + exponents[1] + 1); });
  }
}

TEST_CASE("Laguerre's equation, whose weight spans 65 decades") {
  check_modes({.p = [](double x) { return x * std::exp(-x); },
               .w = [](double x) { return std::exp(-x); },
               .interval = {0, 150},
               .right = Neumann{}},
              [](double k) { return k; });
}

TEST_CASE("powers of x in p and in w") {
  for (const double a : {-1.0, 0.3, 0.9995}) {
    check_modes({.p = [=](double x) { return std::pow(x, a); }},
                bessel_eigenvalues((1 - a) / (2 - a), square(1 - a / 2)));
  }
  for (const double a : {-1.5, -0.5, 6.0}) {
    check_modes({.w = [=](double x) { return std::pow(x, a); }},
                bessel_eigenvalues(1 / (a + 2), square(1 + a / 2)));
  }
}

TEST_CASE("weights that underflow or touch zero") {
  for (const double a : {29.0, 99.0}) {
    const auto power = [=](double x) { return std::pow(x, a); };
    check_modes({.p = power, .w = power, .left = Bounded{}}, bessel_eigenvalues((a - 1) / 2), {0, 3});
  }
  const auto gaussian = [](double x) { return std::exp(-x * x); };
  check_modes({.p = gaussian, .w = gaussian, .interval = {-30, 30}}, [](double k) { return 2 * k; });
  // The even and the odd modes are sqrt(x) J(sqrt(lambda) x^2 / 2), of order -1/4 and 1/4.
  check_modes({.w = square, .interval = {-1, 1}},
              [](double k) { return bessel_eigenvalues(std::fmod(k, 2) / 2 - 0.25, 4)(std::floor(k / 2)); });
}

TEST_CASE("a condition that cannot hold at a singular end is refused, with those that can") {
  const auto rejects = [](const Problem& problem, const char* phrase) {
    check_rejected([&] { solve_modes(problem, 1); }, phrase);
  };
  const auto power = [](double a) { return [=](double x) { return std::pow(x, a); }; };
  const auto coulomb = [](double x) { return -1 / x; };
  rejects({.p = power(0.5), .w = power(-0.5), .left = {1, -1}}, "dirichlet (y = 0), neumann (p y' = 0) or");
  for (const double a : {1.0, 99.0}) {
    rejects({.p = power(a), .w = power(a), .left = Dirichlet{}}, "x = 0; choose neumann");
  }
  rejects({.p = [](double x) { return 1 - x; }, .right = {1, 1}}, "the right condition cannot hold");
  rejects({.q = coulomb, .left = Neumann{}}, "choose dirichlet (y = 0) or bounded");
  check_modes({.q = coulomb, .interval = half_line, .left = Bounded{}},
              [](double k) { return -0.25 / square(k + 1); });
  check_modes({.p = power(1), .q = power(-1), .w = power(1), .left = Dirichlet{}}, bessel_eigenvalues(1));
}

TEST_CASE("Coulomb potentials") {
  check_modes({.q = [](double x) { return -1 / x; }, .interval = {0, 2000}},
              [](double k) { return -0.25 / square(k + 1); });
  check_modes({.p = square, .q = [](double x) { return -x; }, .w = square, .interval = {0, 2000}},
              [](double k) { return -0.25 / square(k + 1); });
  // Hulthen's potential, written so that it loses its digits next to the end.
  check_modes({.q = [](double x) { return -200 / (std::exp(x) - 1); }, .interval = {0, 80}},
              [](double k) { return -square(100 / (k + 1) - (k + 1) / 2); });
}

TEST_CASE("an end that is only nearly singular keeps its boundary condition") {
  for (const double inner : {1e-3, 1e-12}) {
    check_modes(
        {.p = [](double x) { return x; }, .w = [](double x) { return 1 / x; }, .interval = {inner, 1}},
        [=](double k) { return square((k + 1) * pi / std::log(inner)); });
  }
}

/// With w = 1 / p, the problem is a uniform string in t, the integral of 1 / p.
Problem stretched_string(const Function& p, double end) {
  return {.p = p, .w = [=](double x) { return 1 / p(x); }, .interval = {0, end}};
}

/// Of a string with dy/dt = pull * y at one end and y = 0 at the other: tan(s length) = -s / pull.
Function robin_eigenvalues(double length, double pull) {
  return [=](double k) {
    double s = 0;
    for (int step = 0; step < 100; ++step) s = ((k + 1) * pi - std::atan(s / pull)) / length;
    return s * s;
  };
}

TEST_CASE("a Robin condition takes the limit of p, whatever p is at the end itself") {
  const auto check_left = [](const Function& p, double length, double limit) {
    Problem problem = stretched_string(p, 1);
    problem.left = {-1, 1};
    check_modes(problem, robin_eigenvalues(length, limit), {0, 4}, {});
  };
  check_left([](double x) { return x > 0 ? 1 + x : 7; }, std::numbers::ln2, 1);
  check_left([](double x) { return 2 + x / std::sqrt(x); }, 2 - 4 * std::log(1.5), 2);
  check_left([](double x) { return 1 / (1 + std::pow(x, 0.02)); }, 1 + 1 / 1.02, 1);

  for (const double end : {0.3, 0.1 * 3}) {
    check_modes({.p = [](double x) { return x < 0.3 ? 1 : 5; }, .interval = {0, end}, .right = {1, 1}},
                robin_eigenvalues(0.3, 1), {0, 4});
  }
  Problem cusp = stretched_string([](double x) { return 1 / (1 + std::pow(1 - x, 0.1)); }, 1);
  cusp.right = {1, 1};
  check_modes(cusp, robin_eigenvalues(1 + 1 / 1.1, 1), {0, 4}, {});
}

TEST_CASE("a p whose limit is in doubt does not converge under a Robin condition") {
  Problem problem = stretched_string([](double x) { return 1 / (1 + std::pow(x, 0.002)); }, 1);
  problem.left = {-1, 1};
  CHECK(solve_modes(problem, 2).status == Status::resolution_limit);
}

TEST_CASE("a p that loses its digits next to an end keeps its boundary condition") {
  const auto check = [](const Function& noisy, const Function& exact, double end) {
    CAPTURE(end);
    const ModeOptions options{.tolerance = 1e-7};
    const double length = integrate([&](double x) { return 1 / exact(x); }, {0, end}, 100);
    Problem problem = stretched_string(noisy, end);
    check_modes(problem, [=](double k) { return square((k + 1) * pi / length); }, {0, 3}, options);
    problem.left = {-1, 1};
    check_modes(problem, robin_eigenvalues(length, 1), {0, 3}, options);
  };
  for (const double end : {0.03, 0.3}) {
    check([](double x) { return (std::exp(x) - 1) / x; }, [](double x) { return std::expm1(x) / x; }, end);
    check([](double x) { return std::log(1 + x) / x; }, [](double x) { return std::log1p(x) / x; }, end);
  }
  // Next to the end this one is exactly 0, as if it vanished there.
  check([](double x) { return 2 * (1 - std::cos(x)) / (x * x); },
        [](double x) { return square(2 * std::sin(x / 2) / x); }, 1);
}

TEST_CASE("problems without a discrete spectrum do not converge") {
  for (const double a : {2.0, 2.5, 4.0, 6.0}) {
    CAPTURE(a);
    for (const int count : {1, 3}) {
      CHECK(solve_modes(Problem{.p = [=](double x) { return std::pow(x, a); }}, count).status ==
            Status::resolution_limit);
    }
  }
  CHECK(solve_modes(Problem{.q = [](double x) { return -1 / (x * x); }}, 3).status ==
        Status::resolution_limit);
  CHECK(solve_modes(Problem{.q = [](double x) { return -1e-12 / (x * x * x); }}, 3).status ==
        Status::resolution_limit);
}

TEST_CASE("an eigenfunction follows its power law right up to a singular end") {
  constexpr double order = 1.0 / 3;
  const auto r = [](double x) { return x; };
  const auto y = solve_modes(Problem{r, [](double x) { return order * order / x; }, r}, 1).eigenfunction(0);
  const double zero = boost::math::cyl_bessel_j_zero(order, 1);
  const double scale = std::numbers::sqrt2 / boost::math::cyl_bessel_j(order + 1, zero);
  CHECK(y(0) == 0);
  for (const double x : {1e-30, 1e-9, 1e-4, 0.5}) {
    const double value = scale * boost::math::cyl_bessel_j(order, zero * x);
    const double slope = order / x * value - scale * zero * boost::math::cyl_bessel_j(order + 1, zero * x);
    CHECK(std::abs(y(x) / value - 1) < 1e-6);
    CHECK(std::abs(y.derivative(x) / slope - 1) < 1e-4);
  }
}

}  // namespace
}  // namespace rootnet::test
