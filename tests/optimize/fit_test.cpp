// Bounds and uncertainties of a least-squares fit.

#include "problems.hpp"

#include <rootnet/optimize/detail/cholesky.hpp>

#include <cmath>

using namespace problems;
using namespace rootnet;

namespace {

void for_each_form(const Fit& fit, const auto& check) {
  check(fit);
  check(Residuals{fit.residuals});
  check(Equations{fit});
}

}  // namespace

TEST_CASE("bounded fits meet the Karush-Kuhn-Tucker conditions, and never leave their box") {
  Random random(1);
  for (int draw = 0; draw < 60; ++draw) {
    CAPTURE(draw);
    const Eigen::Index n = 1 + draw % 9;
    MatrixXd a(n + 3, n);
    VectorXd b(n + 3);
    for (Eigen::Index i = 0; i < a.size(); ++i) a(i) = 2 + random.normal();  // so that the columns are alike
    for (double& entry : b) entry = 5 * random.normal();
    LevenbergMarquardt lm{.lower = VectorXd(n), .upper = VectorXd(n)};
    VectorXd start(n);
    for (Eigen::Index i = 0; i < n; ++i) {
      lm.lower[i] = random.below(4) == 0 ? -infinity : -random.uniform();
      lm.upper[i] = random.below(4) == 0 ? infinity : random.uniform();
      if (random.below(8) == 0) lm.lower[i] = lm.upper[i] = 0.25;
      start[i] = random.normal();
    }
    const Fit plain = linear(a, b);
    Fit watched = plain;
    bool inside = true;
    watched.residuals = [&](const VectorXd& at) {
      for (Eigen::Index i = 0; i < n; ++i) inside = inside && at[i] >= lm.lower[i] && at[i] <= lm.upper[i];
      return plain.residuals(at);
    };
    for_each_form(watched, [&](const auto& objective) {
      VectorXd x = start;
      CHECK(lm.minimize(objective, x).converged());
      VectorXd gradient;
      cost_and_gradient_of(plain, x, gradient);
      for (Eigen::Index i = 0; i < n; ++i) {
        if (x[i] > lm.lower[i]) CHECK(gradient[i] < 1e-7);
        if (x[i] < lm.upper[i]) CHECK(gradient[i] > -1e-7);
      }
    });
    CHECK(inside);
  }
}

TEST_CASE("a bound across Rosenbrock's valley is met exactly") {
  for_each_form(rosenbrock(), [](const auto& objective) {
    VectorXd x{{-1.2, 1}};
    CHECK(LevenbergMarquardt{.upper = VectorXd{{0.5, infinity}}}.minimize(objective, x).converged());
    CHECK(x[0] == 0.5);
    CHECK(std::abs(x[1] - 0.25) < 1e-12);
  });
}

TEST_CASE("a start on a saddle in a corner of the box is left behind") {
  const Fit product =
      differentiate([](const Complexes& x) { return Complexes{x[0] * x[1] - 1., x[0] * x[1] - 3.}; });
  for_each_form(product, [](const auto& objective) {
    VectorXd x{{0, 0}};
    CHECK(LevenbergMarquardt{.lower = x}.minimize(objective, x).converged());
    CHECK(x[0] * x[1] == doctest::Approx(2));
  });
}

TEST_CASE("a line's uncertainty is that of the textbook, in any units") {
  // y = 1 + 2 t at t = 0..3, plus noise orthogonal to every line. So s^2 = 0.04 / 2, the mean t is 1.5,
  // and the sum of (t - 1.5)^2 is 5.
  const VectorXd y{{1.1, 2.9, 4.9, 7.1}};
  const double variance = 0.02;
  for (const double unit : {1.0, 1e-100}) {
    const Fit fit = linear(MatrixXd{{1, 0}, {1, 1 / unit}, {1, 2 / unit}, {1, 3 / unit}}, y);
    for_each_form(fit, [&](const auto& objective) {
      const VectorXd x{{1, 2 * unit}};
      const Uncertainty found = uncertainty_of(objective, x);
      const VectorXd errors{{std::sqrt(variance * (0.25 + 1.5 * 1.5 / 5)), unit * std::sqrt(variance / 5)}};
      CHECK(relative_error(found.standard_errors, errors) < 1e-9);
      CHECK(found.covariance(0, 1) / unit == doctest::Approx(-variance * 1.5 / 5).epsilon(1e-9));
      CHECK(found.covariance(1, 0) == found.covariance(0, 1));
      CHECK(found.degrees_of_freedom == 2);
      CHECK(found.residual_deviation == doctest::Approx(std::sqrt(variance)));
      CHECK(uncertainty_of(objective, x, {.known_noise = true}).covariance(0, 0) == doctest::Approx(0.7));

      const Uncertainty fixed =
          uncertainty_of(objective, x, {.lower = VectorXd{{1, -infinity}}, .upper = VectorXd{{1, infinity}}});
      CHECK(fixed.degrees_of_freedom == 3);
      CHECK(relative_error(fixed.standard_errors, VectorXd{{0, unit * std::sqrt(0.04 / 3 / 14)}}) < 1e-9);
    });
  }
}

TEST_CASE("parameters that the data do not determine have infinite errors, and spoil no others") {
  // The same line, with its intercept split in two, and a parameter without effect.
  const MatrixXd design{{1, 3, 0, 0}, {1, 3, 0, 1}, {1, 3, 0, 2}, {1, 3, 0, 3}};
  for_each_form(linear(design, VectorXd{{1.1, 2.9, 4.9, 7.1}}), [](const auto& objective) {
    const Uncertainty found = uncertainty_of(objective, VectorXd{{0.25, 0.25, 1, 2}});
    for (const Eigen::Index i : {0, 1, 2}) CHECK(found.standard_errors[i] == infinity);
    CHECK(found.standard_errors[3] == doctest::Approx(std::sqrt(0.02 / 5)));
    CHECK(std::isnan(found.covariance(0, 3)));
    CHECK(found.degrees_of_freedom == 2);
  });
  CHECK(uncertainty_of(rosenbrock(), VectorXd{{1, 1}}).standard_errors[0] == infinity);  // no spare data
}

TEST_CASE("bad fits are refused") {
  const Residuals broken{[](const VectorXd&) { return VectorXd{{not_a_number}}; }};
  check_rejects([&] { uncertainty_of(broken, VectorXd{{1.0}}); }, "not finite");
  check_rejects([] { uncertainty_of(rosenbrock(), VectorXd{{1, 1}}, {.upper = VectorXd{{0, 0}}}); },
                "outside");
  VectorXd x{{1.0}};
  const Residuals changing{[](const VectorXd& at) -> VectorXd { return VectorXd::Ones(at[0] == 1 ? 2 : 3); }};
  check_rejects([&] { LevenbergMarquardt{}.minimize(changing, x); }, "residuals is 3");
  const Residuals none{[](const VectorXd&) { return VectorXd(); }};
  check_rejects([&] { LevenbergMarquardt{}.minimize(none, x); }, "residuals is 0");
}

TEST_CASE("Cholesky's factor solves and inverts at every size of its blocks") {
  for (const Eigen::Index n : {1, 3, 4, 33, 70}) {
    // min(i, j) + 1 has a tridiagonal inverse: 2 on the diagonal but for a last 1, and -1 beside it.
    detail::opt::Cholesky factor;
    REQUIRE(factor.compute(n, [](Eigen::Index i, Eigen::Index) { return static_cast<double>(i + 1); }));
    CHECK(factor.inverse_trace(n) == doctest::Approx(static_cast<double>(2 * n - 1)));
    CHECK(factor.inverse_trace(n - 1) == doctest::Approx(static_cast<double>(2 * n - 2)));
    VectorXd v = VectorXd::Ones(n);
    factor.solve(v);
    CHECK(distance(v, VectorXd::Unit(n, 0)) < 1e-12);
    CHECK(!factor.compute(n, [](Eigen::Index, Eigen::Index) { return -1.0; }));
  }
}
