#include "support.hpp"

#include <rootnet/core/random.hpp>

#include <utility>

namespace rootnet::test {
namespace {

const Problem oscillator{.q = square, .interval = {-12, 12}};

double oscillator_eigenvalue(double k) { return 2 * k + 1; }

/// Hermite's function of order n.
double oscillator_mode(std::size_t n, double x) {
  double previous = 0;
  double current = std::exp(-x * x / 2) / std::pow(pi, 0.25);
  for (std::size_t i = 1; i <= n; ++i) {
    const auto k = static_cast<double>(i);
    previous = std::exchange(current, std::sqrt(2 / k) * x * current - std::sqrt((k - 1) / k) * previous);
  }
  return current;
}

TEST_CASE("a string, at every tolerance and with every pair of ends") {
  for (const double tolerance : {1e-3, 1e-8, 1e-14}) {
    const ModeOptions options{.tolerance = tolerance};
    check_modes({}, [](double k) { return square((k + 1) * pi); }, {0, 10}, options);
    check_modes({.right = Neumann{}}, [](double k) { return square((k + 0.5) * pi); }, {0, 10}, options);
    check_modes(
        {.left = Neumann{}, .right = Neumann{}}, [](double k) { return square(k * pi); }, {0, 10}, options);
  }
}

TEST_CASE("200 modes, and modes of high index") {
  check_modes({.q = square, .interval = {-30, 30}}, oscillator_eigenvalue, {0, 200});
  check_modes({.p = [](double x) { return 1 - x * x; }, .interval = {-1, 1}},
              [](double k) { return k * (k + 1); }, {0, 200});
  check_modes({.q = square, .interval = {-80, 80}}, oscillator_eigenvalue, {2000, 3});
  check_modes({}, [](double k) { return square((k + 1) * pi); }, {max_mode_index - 1, 2});
}

TEST_CASE("the scale of x and of the coefficients does not matter") {
  for (const double s : {1e-9, 1e9}) {
    const auto modes = check_modes({.interval = {0, s}, .left = Neumann{}, .right = Neumann{}},
                                   [=](double k) { return square(k * pi / s); });
    CHECK(std::abs(modes.eigenvalues[9] / square(9 * pi / s) - 1) < 1e-10);
    check_modes({[=](double) { return s; },
                 [=](double x) { return s * x * x; },
                 [=](double) { return 1 / s; },
                 {-10, 10}},
                [=](double k) { return s * s * oscillator_eigenvalue(k); });
  }
  check_modes({.q = [](double x) { return square(x - 0.3); }, .interval = {-1e9, 2e9}},
              oscillator_eigenvalue);
  check_modes({.q = [](double x) { return square(x - 1e6); }, .interval = {1e6 - 10, 1e6 + 10}},
              oscillator_eigenvalue);
}

TEST_CASE("a smooth well a thousandth of the interval wide is found anywhere") {
  constexpr double width = 2e-4;  // sech^2 is down to 3% at 2.5 widths on either side
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const double centre = random.uniform(0.01, 0.99);
    CAPTURE(centre);
    check_modes({.q = [=](double x) { return -12 / square(width * std::cosh((x - centre) / width)); }},
                [](double k) { return -square((3 - k) / width); }, {0, 3}, {});
  }
}

TEST_CASE("a kink") {
  // The zeros of Ai' and of Ai, in turn.
  const std::array zeros{1.018792971647471089, 2.338107410459767038, 3.248197582179836538,
                         4.087949444130970617};
  check_modes({.q = [](double x) { return std::abs(x - 0.3217); }, .interval = {-20, 21}},
              [&](double k) { return zeros.at(static_cast<std::size_t>(k)); }, {0, 4});
}

TEST_CASE("a removable singularity at the midpoint is not sampled") {
  const Problem problem{.q = [](double x) { return x * x * x / x; }, .interval = {-10, 10}};
  check_modes(problem, oscillator_eigenvalue);
}

TEST_CASE("eigenfunctions and their derivatives are as accurate as asked") {
  for (const double accuracy : {1e-6, 1e-8}) {
    const ModeOptions options =
        accuracy == 1e-6 ? ModeOptions{} : ModeOptions{.eigenfunction_tolerance = accuracy};
    const auto modes = check_modes(oscillator, oscillator_eigenvalue, {0, 20}, options);
    for (std::size_t k = 0; k < 20; ++k) {
      const auto y = modes.eigenfunction(k);
      const double sign = k % 2 == 0 ? 1 : -1;  // the leftmost lobe is positive
      const auto slope = [&](double x) {
        return x * oscillator_mode(k, x) -
               std::sqrt(2.0 * static_cast<double>(k + 1)) * oscillator_mode(k + 1, x);
      };
      CHECK(integrate([&](double x) { return square(y(x) - sign * oscillator_mode(k, x)); }, {-12, 12}) <
            square(accuracy));
      CHECK(integrate([&](double x) { return square(y.derivative(x) - sign * slope(x)); }, {-12, 12}) <
            square(30 * accuracy));
    }
  }
}

TEST_CASE("eigenfunctions of a weighted problem, and next to singular ends") {
  for (const double accuracy : {1e-6, 1e-8}) {
    const ModeOptions options{.tolerance = 1e-6, .eigenfunction_tolerance = accuracy};
    const auto w = [](double x) { return 1 / x; };
    const auto euler = solve_modes(
        Problem{.p = [](double x) { return x; }, .w = w, .interval = {1, std::exp(2)}}, 50, options);
    const auto legendre =
        solve_modes(Problem{.p = [](double x) { return 1 - x * x; }, .interval = {-1, 1}}, 50, options);
    for (const unsigned k : {0U, 7U, 48U, 49U}) {
      const auto y = euler.eigenfunction(k);
      const auto z = legendre.eigenfunction(k);
      CHECK(
          integrate([&](double x) { return w(x) * square(y(x) - std::sin((k + 1) * pi * std::log(x) / 2)); },
                    {1, std::exp(2)}) < square(accuracy));
      CHECK(
          integrate([&](double x) { return square(z(x) - std::sqrt(k + 0.5) * legendre_polynomial(k, -x)); },
                    {-1, 1}) < square(accuracy));
    }
  }
}

TEST_CASE("a mode with a zero on every joint keeps the same amplitude on all pieces") {
  for (int pieces = 2; pieces <= 12; ++pieces) {
    Problem problem;
    for (int j = 1; j < pieces; ++j) problem.breakpoints.push_back(1.0 * j / pieces);
    const auto modes = solve_modes(problem, 5 * pieces);
    CHECK(modes.pieces == problem.breakpoints.size() + 1);
    for (int n = pieces; n <= 5 * pieces; n += pieces) {
      const auto y = modes.eigenfunction(static_cast<std::size_t>(n - 1));
      const auto miss = [&](double x) { return square(y(x) - std::numbers::sqrt2 * std::sin(n * pi * x)); };
      CHECK(integrate(miss, {0, 1}, 50) < square(1e-8));
    }
  }
}

TEST_CASE("equal eigenvalues each get a mode, and the modes span their eigenspace") {
  const Problem wells{.q = [](double x) { return square(std::remainder(x, 30)); }, .interval = {-75, 75}};
  const auto level = [](double k) { return oscillator_eigenvalue(std::floor(k / 5)); };
  CHECK(check_modes(wells, level, {7, 5}).mixed == std::vector(5, true));
  const auto modes = check_modes(wells, level, {0, 7}, {.eigenfunction_tolerance = 1e-8});
  for (std::size_t k = 0; k < 7; ++k) {
    const auto y = modes.eigenfunction(k);
    double distance = 0;
    for (const double centre : {-60, -30, 0, 30, 60}) {
      const std::array well{centre - 15, centre + 15};
      const auto exact = [&](double x) { return oscillator_mode(k / 5, x - centre); };
      const double share = integrate([&](double x) { return y(x) * exact(x); }, well);
      distance += integrate([&](double x) { return square(y(x) - share * exact(x)); }, well);
    }
    CHECK(distance < square(1e-8));
    for (std::size_t j = 0; j <= k; ++j) {
      const auto other = modes.eigenfunction(j);
      CHECK(std::abs(integrate([&](double x) { return y(x) * other(x); }, wells.interval, 2000) - (j == k)) <
            1e-9);
    }
  }
}

TEST_CASE("a symmetric double well has even and odd modes, and a tilted one is marked as mixed") {
  for (const auto& [centre, reach] : {std::pair(0.0, 10.0), {0.0, infinity}, {3.7, infinity}}) {
    CAPTURE(centre);
    const auto q = [c = centre](double x) { return square(x - c) * (square(x - c) - 20); };
    const auto modes = solve_modes(Problem{.q = q, .interval = {centre - reach, centre + reach}}, {1, 4});
    REQUIRE(modes.status == Status::converged);
    CHECK(modes.mixed == std::vector(4, false));
    CHECK((modes.extent[0] < centre - 4 && centre + 4 < modes.extent[1]));
    for (std::size_t k = 0; k < 4; ++k) {
      const auto y = modes.eigenfunction(k);
      const double parity = k % 2 == 0 ? -1 : 1;
      CHECK(y(centre - 3.6) > 0.1);
      CHECK(std::abs(y(centre + 3.6) - parity * y(centre - 3.6)) < 1e-9);
      CHECK(std::abs(y.derivative(centre + 3.6) + parity * y.derivative(centre - 3.6)) < 1e-8);
      CHECK(std::abs(integrate([&](double x) { return square(y(x)); }, {centre - 8, centre + 8}) - 1) < 1e-9);
    }
  }
  const Problem tilted{.q = [](double x) { return x * x * (x * x - 20) + 1e-11 * x; }, .interval = line};
  CHECK(solve_modes(tilted, 1).mixed[0]);
  const auto lopsided = [](double x) { return x * x * (x * x - 20) + (x > 5.2 ? 0.01 : 0); };
  CHECK(solve_modes(Problem{.q = lopsided, .interval = line}, 1).mixed[0]);
  CHECK(solve_modes(oscillator, 9).mixed == std::vector(9, false));
}

TEST_CASE("a run that misses its tolerance says so, with honest errors") {
  const auto cramped = solve_modes(oscillator, 40, {.max_pieces = 4});
  CHECK(cramped.status == Status::resolution_limit);
  CHECK(cramped.pieces <= 4);
  CHECK(std::abs(cramped.eigenvalues.back() - 79) <= cramped.errors.back());

  const Problem noisy{.q = [](double x) { return x * x + 1e-7 * std::sin(1e12 * x); }, .interval = {-10, 10}};
  const auto modes = solve_modes(noisy, 1);
  CHECK(modes.status == Status::resolution_limit);
  CHECK(std::abs(modes.eigenvalues[0] - 1) <= modes.errors[0]);
  check_modes(noisy, oscillator_eigenvalue, {0, 3}, {.tolerance = 1e-6});
}

TEST_CASE("solve_modes can be cancelled at any point") {
  int calls = 0;
  solve_modes(oscillator, 5,
              {.progress = [&](const Progress& progress) { return ++calls > 0 && progress.total == 5; }});
  REQUIRE(calls > 10);
  for (int limit = 1; limit <= calls; ++limit) {
    int seen = 0;
    CHECK(solve_modes(oscillator, 5, {.progress = [&](const Progress&) { return ++seen < limit; }}).status ==
          Status::cancelled);
    CHECK(seen == limit);
  }
}

TEST_CASE("solve_modes names what is wrong with its input") {
  const auto rejects = [](const Problem& problem, const char* phrase) {
    check_rejected([&] { solve_modes(problem, 3); }, phrase);
  };
  rejects({.interval = {2, 2}}, "[2, 2] is empty");
  rejects({.interval = {infinity, infinity}}, "[inf, inf] is empty");
  rejects({.q = [](double x) { return std::sqrt(5 - x); }, .interval = line}, "must be finite");
  rejects({.p = [](double x) { return 5 - x; }, .q = square, .interval = line}, "p must be positive");
  rejects({.interval = half_line, .periodic = Periodic{}}, "one period");
  rejects({.left = Neumann{}, .periodic = Periodic{}}, "no other boundary condition");
  rejects({.p = [](double x) { return x; }, .periodic = Periodic{}}, "cannot be periodic");
  rejects({.interval = {1, 1 + 1e-14}}, "too few");
  rejects({.p = [](double x) { return 0.9 - x; }}, "p(0.9");
  rejects({.p = square, .interval = {-1, 2}}, "p(0) = 0, but p must be positive");
  rejects({.w = [](double x) { return x < 0.5 ? 1 : 0; }}, "w must be positive");
  rejects({.q = [](double x) { return std::sqrt(0.75 - x); }}, "q(0.75");
  rejects({.q = nullptr}, "q is an empty function");
  rejects({.right = {0, 0}}, "right boundary condition 0 y + 0 y'");
  rejects({.left = Dirichlet{2}}, "not 2");
  rejects({.breakpoints = {1.5}}, "breakpoint 1.5");
  check_rejected([] { solve_modes(Problem{}, -1); }, "modes is -1");
  check_rejected([] { solve_modes(Problem{}, 2001); }, "modes is 2001");
  check_rejected([] { solve_modes(Problem{}, {.first = 60'000}); }, "mode is 60000");
  check_rejected([] { solve_modes(Problem{}, 1, {.tolerance = 1e-20}); }, "tolerance is 1e-20");
  check_rejected([] { solve_modes(Problem{}, 1, {.eigenfunction_tolerance = 0}); },
                 "eigenfunction_tolerance is 0");
  const auto modes = solve_modes(Problem{}, 2);
  check_rejected([&] { (void)modes.eigenfunction(2); }, "eigenfunction 2");
  check_rejected([&] { modes.eigenfunction(0)(1.5); }, "x = 1.5");
}

}  // namespace
}  // namespace rootnet::test
