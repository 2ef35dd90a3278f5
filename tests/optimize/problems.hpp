#pragma once

#include <rootnet/optimize.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <stdexcept>
#include <vector>

namespace problems {

using Eigen::MatrixXd;
using Eigen::VectorXd;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// One type for all problems, so that each optimizer is compiled once.
struct Fit {
  std::function<VectorXd(const VectorXd&)> residuals;
  std::function<MatrixXd(const VectorXd&)> jacobian;
};

struct Cost {
  std::function<double(const VectorXd&)> value;
};

struct Residuals {
  std::function<VectorXd(const VectorXd&)> residuals;
};

struct Equations {
  Fit fit;
  [[nodiscard]] double value(const VectorXd& x) const { return rootnet::cost_of(fit, x); }
  [[nodiscard]] rootnet::NormalEquations normal_equations(const VectorXd& x) const {
    return rootnet::normal_equations_of(fit, x);
  }
};

inline Cost cost_alone(const Fit& fit) {
  return {[=](const VectorXd& x) { return rootnet::cost_of(fit, x); }};
}

using Complex = std::complex<double>;
using Complexes = std::vector<Complex>;

/// The complex-step derivative is exact to rounding. Parameter i is given to the fit in multiples of units_i.
inline Fit differentiate(const std::function<Complexes(const Complexes&)>& residuals,
                         const VectorXd& units = {}) {
  const auto unit = [=](Eigen::Index i) { return units.size() == 0 ? 1 : units[i]; };
  const auto column = [=](const VectorXd& x, Eigen::Index moved) {
    constexpr double step = 1e-50;
    Complexes z;
    for (Eigen::Index i = 0; i < x.size(); ++i) z.emplace_back(x[i] / unit(i), i == moved ? step : 0);
    const Complexes r = residuals(z);
    VectorXd part(std::ssize(r));
    std::transform(r.begin(), r.end(), part.data(),
                   [&](Complex c) { return moved < 0 ? c.real() : c.imag() / step / unit(moved); });
    return part;
  };
  return {[=](const VectorXd& x) { return column(x, -1); },
          [=](const VectorXd& x) {
            MatrixXd jacobian(column(x, -1).size(), x.size());
            for (Eigen::Index i = 0; i < x.size(); ++i) jacobian.col(i) = column(x, i);
            return jacobian;
          }};
}

using Curve = std::function<Complex(const Complexes&, double)>;

/// Fits a curve to its own values under `truth`, plus noise, at even points of [from, to].
inline std::function<Complexes(const Complexes&)> curve_fit(const Curve& curve, const Complexes& truth,
                                                            double from, double to, double noise = 0) {
  constexpr int count = 31;
  const auto point = [=](int i) { return from + (to - from) * i / (count - 1); };
  rootnet::Random random(3);
  Complexes data;
  data.reserve(count);
  for (int i = 0; i < count; ++i) data.push_back(curve(truth, point(i)) + noise * random.normal());
  return [=](const Complexes& x) {
    Complexes r = data;
    for (int i = 0; Complex & entry : r) entry = curve(x, point(i++)) - entry;
    return r;
  };
}

/// The powers of the 21 times first, first + 1, ...
inline MatrixXd powers(int degree, double first) {
  MatrixXd design(21, degree + 1);
  for (int i = 0; i < 21; ++i) {
    for (int k = 0; k <= degree; ++k) design(i, k) = std::pow(first + i, k);
  }
  return design;
}

/// The largest relative error of an entry.
inline double relative_error(const VectorXd& x, const VectorXd& truth) {
  double worst = 0;
  for (Eigen::Index i = 0; i < x.size(); ++i) {
    const double error = std::abs(x[i] - truth[i]) / (truth[i] == 0 ? 1 : std::abs(truth[i]));
    worst = error <= worst ? worst : std::isnan(error) ? infinity : error;
  }
  return worst;
}

/// Its minimum is 0, at (1, 1).
inline Fit rosenbrock(double scale = 1) {
  return {
      [=](const VectorXd& x) { return VectorXd{{scale * 10 * (x[1] - x[0] * x[0]), scale * (1 - x[0])}}; },
      [=](const VectorXd& x) { return MatrixXd{{scale * -20 * x[0], scale * 10}, {-scale, 0}}; }};
}

/// r = A x - b
inline Fit linear(const MatrixXd& a, const VectorXd& b) {
  return {[=](const VectorXd& x) -> VectorXd { return a * x - b; }, [=](const VectorXd&) { return a; }};
}

inline double distance(const VectorXd& a, const VectorXd& b) { return (a - b).norm(); }

template <class Call>
void check_rejects(const Call& call, const char* message) {
  CHECK_THROWS_WITH_AS(call(), doctest::Contains(message), std::invalid_argument);
}

}  // namespace problems
