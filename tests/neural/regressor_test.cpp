#include <rootnet/neural/regressor.hpp>
#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <numbers>
#include <stdexcept>
#include <vector>

namespace regressor_test {

using namespace rootnet;

// Multiples of (z - a)(z^2 - 2 z + 1 + b^2), whose roots are a and 1 +- b i.
Polynomial<double> cubic(double a, double b, double factor) {
  const double c = 1 + b * b;
  return Polynomial<double>::from_ascending(
      {-a * c * factor, (c + 2 * a) * factor, -(2 + a) * factor, factor});
}

std::vector<double> cubic_rows() {
  Random random(1);
  std::vector<double> rows;
  for (int row = 0; row < 300; ++row) {
    const double a = random.uniform(-3, -2);
    const double b = random.uniform(1, 2);
    const Polynomial<double> p = cubic(a, b, random.uniform(100, 120));
    rows.insert(rows.end(), p.coefficients().begin(), p.coefficients().end());
  }
  return rows;
}

TEST_CASE("the regressor's targets are the sorted roots, as in the paper's Table A2") {
  const std::vector<double> row{0.6489, 0.5608, 0.0764, 0.9170, 0.6737, 0.0856};
  const Eigen::VectorXd table{{-6.1207, 0, -1.8031, 0, -0.8277, 0, 0.4406, -0.7973, 0.4406, 0.7973}};
  // The coefficients are rounded to four places, which moves the largest root by 0.005.
  CHECK((regressor_targets(row, 5, Coordinates::cartesian) - table).norm() < 0.01);

  using std::numbers::pi;
  using std::numbers::sqrt2;
  const Eigen::VectorXd polar{{2, pi, sqrt2, -pi / 4, sqrt2, pi / 4}};
  CHECK((regressor_targets(cubic(-2, 1, 1).coefficients(), 3, Coordinates::polar) - polar).norm() < 1e-14);
}

TEST_CASE("a regressor learns a smooth family, and seeds the solver") {
  const Polynomial<double> p = cubic(-2.5, 1.5, 112);
  const Eigen::VectorXcd exact{{{-2.5, 0}, {1, -1.5}, {1, 1.5}}};
  for (const Coordinates coordinates : {Coordinates::cartesian, Coordinates::polar}) {
    const auto [regressor, training] = train_regressor(
        cubic_rows(), 3, LevenbergMarquardt{.max_iterations = 50}, {.coordinates = coordinates});
    CHECK(training.samples.test.size() == 90);
    CHECK(regressor.model().network.parameter_count() == 5 * 10 + 11 * 6);
    CHECK((regressor(p) - exact).norm() < 1e-2);
    CHECK((Eigen::VectorXcd::Map(starting_points(p, regressor).data(), 3) - exact).norm() < 1e-2);

    const auto result = solve_dk(p, regressor);
    CHECK(result.status == Status::converged);
    CHECK(!result.seeds_declined);
    CHECK(!result.used_safety_net);
    CHECK((Eigen::VectorXcd::Map(result.roots.data(), 3) - exact).norm() < 1e-14);

    const auto quadratic = Polynomial<double>::from_ascending({1, 2, 3});
    CHECK_THROWS_AS(void(regressor(quadratic)), std::invalid_argument);
    CHECK_THROWS_AS(solve_dk(quadratic, regressor), std::invalid_argument);
  }
}

TEST_CASE("a regressor names the row that it cannot learn from") {
  std::vector<double> rows = cubic_rows();
  rows[7 * 4 + 3] = 0;
  CHECK_THROWS_WITH_AS(train_regressor(rows, 3), doctest::Contains("row 7"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(train_regressor(rows, 0), doctest::Contains("degree is 0"), std::invalid_argument);
  CHECK_THROWS_AS(train_regressor(std::vector<double>{}, 3), std::invalid_argument);
}

}  // namespace regressor_test
