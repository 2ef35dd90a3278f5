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

Fit fit_of(const Curve& curve, const Complexes& truth, double from, double to, double noise) {
  return differentiate(curve_fit(curve, truth, from, to, noise));
}

constexpr double unix_time = 1.7e9;

Complex pulse(const Complexes& p, double t) {
  return p[0] * std::exp(-(t - p[1]) * (t - p[1]) / (p[2] * p[2]));
}
Complex decay(const Complexes& p, double t) { return p[0] * std::exp(-p[1] * t) + p[2]; }
Complex line(const Complexes& p, double t) { return p[0] + p[1] * t; }

/// How far the standard errors by differences are from those by the Jacobian.
double error_by_differences(const Fit& fit, const VectorXd& x) {
  const VectorXd found = uncertainty_of(Residuals{fit.residuals}, x).standard_errors;
  return relative_error(found, uncertainty_of(fit, x).standard_errors);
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

TEST_CASE("standard errors by differences survive a poor condition") {
  // Over t = 0..30 in steps of 1, the sum of (t - 15)^2 is 2480.
  const Fit drift = fit_of(line, {5 - 0.3 * unix_time, 0.3}, unix_time, unix_time + 30, 0.01);
  const Uncertainty found =
      uncertainty_of(Residuals{drift.residuals}, VectorXd{{5 - 0.3 * unix_time, 0.3}}, {.known_noise = true});
  CHECK(relative_error(found.standard_errors, VectorXd{{unix_time, 1}} / std::sqrt(2480)) < 1e-4);
  CHECK(found.degrees_of_freedom == 29);
}

TEST_CASE("standard errors by differences survive rounding") {
  const Fit on_a_carrier = fit_of(decay, {0.02, 4, 9.19e9}, 0, 1, 1e-3);
  CHECK(error_by_differences(on_a_carrier, VectorXd{{0.02, 4, 9.19e9}}) < 0.02);

  const Fit narrow = fit_of(pulse, {2, unix_time, 1e-3}, unix_time - 5e-3, unix_time + 5e-3, 0.01);
  CHECK(error_by_differences(narrow, VectorXd{{2, unix_time, 1e-3}}) < 1e-6);

  const Curve in_floats = [](const Complexes& p, double t) {
    return Complex(static_cast<float>(decay(p, t).real()), decay(p, t).imag());
  };
  for (int k = 0; k < 20; ++k) {
    const double rate = 3 + k / 10.0;
    CHECK(error_by_differences(fit_of(in_floats, {2, rate, 1}, 0, 1, 1e-3), VectorXd{{2, rate, 1}}) < 0.01);
  }
}

TEST_CASE("a minimum on a bound is confirmed under heavy rounding") {
  for (int k = 1; k <= 10; ++k) {
    CAPTURE(k);
    const double slope = 0.3 + k / 100.0;
    const Fit drift = fit_of(line, {5 - 0.3 * unix_time, 0.3}, unix_time, unix_time + 10, 0);
    VectorXd x{{0, slope}};
    CHECK(LevenbergMarquardt{.lower = VectorXd{{-infinity, slope}}}.minimize(drift, x).converged());
    CHECK(std::abs(x[0] + slope * (unix_time + 5) - 6.5) < 1e-3);  // the lines cross in the middle

    const Fit narrow = fit_of(pulse, {2, unix_time, 0.01}, unix_time - 0.05, unix_time + 0.05, 0.01);
    const LevenbergMarquardt lm{.upper = VectorXd{{1.8, unix_time - k * 3e-4, infinity}}};
    VectorXd expected{{2, unix_time, 0.008}};
    x = expected;
    CHECK(lm.minimize(narrow, expected).converged());
    CHECK(lm.minimize(Residuals{narrow.residuals}, x).converged());
    CHECK(relative_error(x, expected) < 1e-4);
  }
}

TEST_CASE("a plateau that ends at a bound is no minimum") {
  const Curve growth = [](const Complexes& p, double year) { return p[0] * std::exp(p[1] * year); };
  const double amplitude = 3 * std::exp(-60);
  const LevenbergMarquardt lm{.lower = VectorXd{{0, -0.03}}, .upper = VectorXd{{3 * amplitude, 0.027}}};
  VectorXd x{{0, 0}};
  CHECK(lm.minimize(fit_of(growth, {amplitude, 0.03}, 2000, 2024, 0.01), x).converged());
  CHECK(x == lm.upper);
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
