// Infinite intervals, and finite ones that reach far beyond their modes.

#include "support.hpp"

#include <rootnet/core/random.hpp>

#include <boost/math/special_functions/bessel.hpp>

namespace rootnet::test {
namespace {

/// A well of width 1 and strength s, with all its levels in closed form, or the lowest 40.
struct Well {
  Function q;
  std::vector<double> levels{};
  bool has_continuum = true;
};

Well sech_well(double s, double tilt = 0) {
  Well well{[=](double t) { return 2 * tilt * std::tanh(t) - s * (s + 1) / square(std::cosh(t)); }};
  for (int k = 0; s - k > std::sqrt(tilt); ++k)
    well.levels.push_back(-square(s - k) - square(tilt / (s - k)));
  return well;
}

Well morse_well(double s) {
  Well well{[=](double t) { return square(s * (1 - std::exp(t))); }};
  for (int k = 0; k + 0.5 < s; ++k) well.levels.push_back(s * s - square(s - k - 0.5));
  return well;
}

/// Level k is -(s sin a)^2, where s cos a = a + k pi / 2.
Well square_well(double s) {
  Well well{[=](double t) { return std::abs(t) < 1 ? -s * s : 0; }};
  for (int k = 0; k * pi / 2 < s; ++k) {
    double a = pi / 2;
    for (int step = 0; step < 60; ++step) a += (s * std::cos(a) - a - k * pi / 2) / (s * std::sin(a) + 1);
    well.levels.push_back(-square(s * std::sin(a)));
  }
  return well;
}

Well harmonic_well(double s) {
  Well well{[=](double t) { return square(s * t); }, {}, false};
  for (int k = 0; k < 40; ++k) well.levels.push_back(s * (2 * k + 1));
  return well;
}

void check_levels(const Problem& problem, const std::vector<double>& levels) {
  check_modes(problem, [&](double k) { return levels[static_cast<std::size_t>(k)]; }, {0, levels.size()}, {});
}

/// Asks for more modes than are bound.
void check_all_bound(const Problem& problem, const std::vector<double>& levels, double continuum) {
  const Modes<double> modes = solve_modes(problem, levels.size() + 3);
  CHECK(modes.status == Status::converged);
  CHECK(modes.bound_states == levels.size());
  CHECK(std::abs(modes.continuum - continuum) <= 1e-12 * continuum);
  REQUIRE(modes.eigenvalues.size() == levels.size());
  for (std::size_t k = 0; k < levels.size(); ++k) {
    CHECK(std::abs(modes.eigenvalues[k] - levels[k]) <= modes.errors[k] + 1e-12 * std::abs(levels[k]));
  }
}

TEST_CASE("wells of random depth, width and position on the whole line") {
  constexpr int trials = 500;
  Random random(16);
  int converged = 0;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    const double width = std::pow(10, random.uniform(-10, 6));
    const double centre = width * random.uniform(-100, 100);
    const double s = trial % 2 == 0 ? std::pow(10, random.uniform(-4, 1)) : random.uniform(0.1, 20);
    const std::array wells{sech_well(s), sech_well(s, random.uniform(0, s * s)), morse_well(s),
                           square_well(s), harmonic_well(s)};
    const Well& well = wells[random.below(wells.size())];
    const std::size_t count = 1 + random.below(trial % 3 == 0 ? 3 : 30);
    const auto q = [&](double x) { return well.q((x - centre) / width) / square(width); };
    const Modes<double> modes = solve_modes(Problem{.q = q, .interval = line}, count);
    if (modes.status != Status::converged) continue;
    ++converged;
    REQUIRE(modes.eigenvalues.size() == std::min(count, well.levels.size()));
    CHECK(modes.bound_states.has_value() == (count > well.levels.size()));
    CHECK(std::isfinite(modes.continuum) == well.has_continuum);
    for (std::size_t k = 0; k < modes.eigenvalues.size(); ++k) {
      // Rounding x - centre changes the well's width by some 1e-14.
      const double exact = well.levels[k] / square(width);
      CHECK(std::abs(modes.eigenvalues[k] - exact) <= modes.errors[k] + 3e-13 * std::abs(exact));
      CHECK(std::abs(modes.eigenvalues[k] - exact) <= 1e-8 * std::abs(exact));
    }
  }
  CHECK(converged >= 0.99 * trials);
}

TEST_CASE("Coulomb tails: hydrogen in three forms, in SI units, and at a high level") {
  const auto rydberg = [](double k) { return -1 / square(k + 1); };
  const Problem hydrogen{.q = [](double x) { return -2 / x; }, .interval = half_line};
  check_modes(hydrogen, rydberg, {0, 20});
  check_modes(hydrogen, rydberg, {300, 1});
  check_modes({square, [](double x) { return -2 * x; }, square, half_line}, rydberg);
  check_modes({.q = [](double x) { return 5 + 2 / (x - 3); }, .interval = {-infinity, 3}},
              [&](double k) { return 5 + rydberg(k); });
  constexpr double p = 6.1e-39;
  constexpr double charge = 2.3e-28;
  const auto atom = check_modes(
      {[](double) { return p; }, [](double x) { return -charge / x; }, [](double) { return 1; }, half_line},
      [&](double k) { return charge * charge / (4 * p) * rydberg(k); });
  CHECK(atom.errors[0] < 1e-10 * std::abs(atom.eigenvalues[0]));

  const auto y = solve_modes(hydrogen, 1).eigenfunction(0);
  for (const double x : {0.0, 1.0, 10.0, 30.0, 1e300}) CHECK(std::abs(y(x) - 2 * x * std::exp(-x)) < 1e-6);
}

TEST_CASE("weights that confine: Hermite, Laguerre, and an end that is reached in a finite time") {
  const auto gaussian = [](double x) { return std::exp(-square(x - 50)); };
  check_modes({.p = gaussian, .w = gaussian, .interval = line}, [](double k) { return 2 * k; });
  check_modes({.p = [](double x) { return x * std::exp(-x); },
               .w = [](double x) { return std::exp(-x); },
               .interval = half_line},
              [](double k) { return k; });
  for (const double m : {0.0, 0.01, 1.0}) {
    check_modes({.q = [=](double) { return m * m; },
                 .w = [](double x) { return 1 / square(std::cosh(x)); },
                 .interval = line},
                [=](double k) { return (k + m) * (k + m + 1); }, {0, 4});
  }
  Problem string{.p = square, .w = [](double x) { return 1 / (x * x); }, .interval = {1, infinity}};
  check_modes(string, [](double k) { return square((k + 1) * pi); }, {0, 2}, {});
  string.right = Neumann{};
  check_modes(string, [](double k) { return square((k + 0.5) * pi); }, {0, 2}, {});
}

TEST_CASE("an infinite end takes a condition only if 1 / p and w are both integrable") {
  // With p = x^a and w = x^b, y is a power of x times a Bessel function of x^-g.
  for (const auto& [a, b] : {std::pair{0.9, -3.0}, {1.0, -3.0}, {2.0, -12.0}, {3.0, 0.0}, {2.0, -0.5}}) {
    for (const bool neumann : {false, true}) {
      Problem problem{.p = [power = a](double x) { return std::pow(x, power); },
                      .w = [power = b](double x) { return std::pow(x, power); },
                      .interval = {1, infinity}};
      if (neumann) problem.right = Neumann{};
      const double g = (a - b - 2) / 2;
      const bool free = a <= 1 || (b < -1 && neumann);
      const double order = (free ? 1 - a : a - 1) / (2 * g);
      CAPTURE(order);
      const auto exact = [&](double k) {
        return square(g * boost::math::cyl_bessel_j_zero(order, static_cast<int>(k) + 1));
      };
      check_modes(problem, exact, {0, 3}, {});
    }
  }
  // The sphere in stereographic projection, and the depths at which an exponential well begins to bind.
  check_modes({.p = [](double x) { return x; },
               .w = [](double x) { return x / square(1 + x * x); },
               .interval = half_line},
              [](double k) { return 4 * k * (k + 1); }, {0, 4}, {});
  check_modes(
      {.p = square, .w = [](double x) { return x * x * std::exp(-x); }, .interval = half_line},
      [](double k) { return square(boost::math::cyl_bessel_j_zero(0.0, static_cast<int>(k) + 1)) / 4; },
      {0, 3}, {});
}

TEST_CASE("a weight that underflows before p does is no wall") {
  check_all_bound({.p = [](double x) { return std::pow(1 + x * x, -4); },
                   .w = [](double x) { return std::pow(1 + x * x, -5); },
                   .interval = line},
                  {0, 8, 14, 18, 20}, 20.25);
  check_all_bound({.p = [](double x) { return 1e40 * std::pow(std::cosh(x), -3); },
                   .q = [](double x) { return std::pow(std::cosh(x), -3) * 1e40; },
                   .w = [](double x) { return std::pow(std::cosh(x), -3); },
                   .interval = line},
                  {1e40, 3e40}, 3.25e40);
}

TEST_CASE("a weight far from zero") {
  for (const double centre : {-14.64, 60.08, 204.8}) {
    check_levels({.q = [](double) { return 1; },
                  .w = [=](double x) { return 1 / square(std::cosh(x - centre)); },
                  .interval = line},
                 {2, 6, 12});
  }
}

TEST_CASE("a well is found by a single point on its outskirts") {
  const auto check_ground_state = [](const Problem& problem) {
    const Modes<double> modes = solve_modes(problem, 5);
    CHECK(modes.status == Status::converged);
    REQUIRE(!modes.eigenvalues.empty());
    CHECK(std::abs(modes.eigenvalues[0] + 9) < 1e-9);
  };
  for (const double centre : {13'800.0, -15'250.0, 17'860.0, 30'000.0}) {
    CAPTURE(centre);
    const auto q = [=, well = sech_well(3)](double x) { return well.q(x - centre); };
    check_ground_state({.q = q, .interval = line});
    check_ground_state({.q = q, .interval = {-7e4, 7e4}});
    check_ground_state({.q = q, .interval = {-7e4, 7e4}, .periodic = Periodic{}});
  }
}

TEST_CASE("the count of bound states is right next to the threshold") {
  for (const double s : {1e-6, 1.0, 3.0, 3.001}) {  // a whole s has one more state exactly at the threshold
    CAPTURE(s);
    check_all_bound({.q = sech_well(s).q, .interval = line}, sech_well(s).levels, 0);
  }
  check_all_bound({.interval = line}, {}, 0);
  check_all_bound({.q = [](double x) { return 1 / x; }, .interval = half_line}, {}, 0);
  check_all_bound({.interval = half_line, .left = {1e-6, 1}}, {-1e-12}, 0);
  check_all_bound({.p = square, .interval = {1, infinity}}, {}, 0.25);
  const auto decay = [](double x) { return std::exp(-x); };
  check_all_bound({.p = decay, .w = decay, .interval = half_line, .left = Neumann{}}, {0}, 0.25);
  // This way to write sech^2 overflows to NaN long before the last mode has decayed.
  const auto overflowing = [](double x) {
    return -2.01 * 3.01 * 4 * std::exp(2 * x) / square(1 + std::exp(2 * x));
  };
  check_all_bound({.q = overflowing, .interval = line}, sech_well(2.01).levels, 0);
  // A step leaves little of a shallow well's pull, and the mesh must resolve it all the same.
  check_all_bound(
      {.q = [](double x) { return 1e-7 + sech_well(1.2857e-4, 1.4325e-8).q(x); }, .interval = line},
      {1e-7 + sech_well(1.2857e-4, 1.4325e-8).levels[0]}, 1e-7 - 2 * 1.4325e-8);
}

TEST_CASE("wells far from zero and from each other") {
  const Well morse = morse_well(10);
  check_all_bound({.q = [&](double x) { return morse.q(x + 1000); }, .interval = line}, morse.levels, 100);
  check_levels({.q = [](double x) { return std::min(x * x, square(x - 1000) - 4.5); }, .interval = line},
               {-3.5, -1.5, 0.5, 1});
  const Well box = square_well(10);
  const Well dimple = sech_well(1);
  check_levels({.q = [&](double x) { return dimple.q(x) + box.q(x - 90); }, .interval = line},
               {box.levels[0]});
}

TEST_CASE("a generous cut is safe round zero, the middle and the ends") {
  const Well box = square_well(10);
  for (const auto& [centre, a, b] : {std::array{0.0, -3e3, 3e3},
                                     {50, -1e9, 2e9},
                                     {0, -1e30, 1e30},
                                     {1e3, -1e7, 1.0002e7},
                                     {125, 100, 1e6}}) {
    CAPTURE(centre);
    const Problem problem{.q = [&, c = centre](double x) { return box.q(x - c); }, .interval = {a, b}};
    CHECK(check_modes(problem, [&](double) { return box.levels[0]; }, {0, 1}, {}).resolution ==
          (b - a) / 2048);
  }
  check_levels({.q = square_well(0.03).q, .interval = {-1e8, 1e8}}, square_well(0.03).levels);
  check_levels({.q = morse_well(10).q, .interval = {-1e4, 1e4}}, morse_well(10).levels);
  check_levels({.q = [](double x) { return -2 / x; }, .interval = {0, 1e12}}, {-1, -0.25});
  // Ripples that die away are not taken for rounding noise.
  const auto rippled = [](double x) { return 100 - 10 * std::cos(x) / square(1 + x * x); };
  CHECK(solve_modes(Problem{.q = rippled, .interval = {-1e8, 1e8}}, 1).eigenvalues.at(0) < 99);
  // Behind this centrifugal barrier, a well binds once it is deeper than pi^2.
  const auto radial = [](double x) { return 2 / (x * x) - (x < 1 ? 1.02 * pi * pi : 0); };
  CHECK(solve_modes(Problem{.q = radial, .interval = {0, 1e6}}, 1).eigenvalues[0] < -0.01);
}

TEST_CASE("all modes below a value") {
  CHECK(solve_modes_below(Problem{}, 100).eigenvalues.size() == 3);
  CHECK(solve_modes_below(Problem{.periodic = Periodic{}}, 100).eigenvalues.size() == 3);
  const Problem oscillating{.q = square, .interval = line};
  CHECK(solve_modes_below(oscillating, 0.5).eigenvalues.empty());
  CHECK(solve_modes_below(oscillating, 9 + 1e-9).eigenvalues.size() == 5);
  CHECK(solve_modes_below(oscillating, 9 - 1e-9).eigenvalues.size() == 4);
  const Problem well{.q = sech_well(4.2).q, .interval = line};
  CHECK(solve_modes_below(well, infinity).bound_states == 5);
  CHECK(!solve_modes_below(well, -1).bound_states);
  const auto beyond = solve_modes(well, {.first = 7, .count = 2});
  CHECK((beyond.eigenvalues.empty() && beyond.bound_states == 5));
  const Problem distant{.q = [](double x) { return std::abs(x - 5000) < 30 ? -1.0 / 9 : 0; },
                        .interval = line};
  CHECK(solve_modes_below(distant, -0.1).eigenvalues.size() == 2);
  const Problem hydrogen{.q = [](double x) { return -2 / x; }, .interval = half_line};
  CHECK(solve_modes_below(hydrogen, -0.0101).eigenvalues.size() == 9);
  check_rejected([&] { solve_modes_below(hydrogen, 0); }, "more than 2000 modes");
}

TEST_CASE("a potential that falls without bound, or oscillates for ever, claims no count") {
  const auto stark =
      solve_modes(Problem{.q = [](double x) { return x * x + 0.01 * x * x * x; }, .interval = line}, 1);
  CHECK((stark.status == Status::resolution_limit && stark.continuum == -infinity));
  const auto lattice = solve_modes(Problem{.q = [](double x) { return std::cos(x); }, .interval = line}, 1);
  CHECK((lattice.status == Status::resolution_limit && !lattice.bound_states));
}

}  // namespace
}  // namespace rootnet::test
