#pragma once

#include <rootnet/optimize.hpp>

#include <doctest/doctest.h>

#include <functional>
#include <limits>
#include <stdexcept>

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
