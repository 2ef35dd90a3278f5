#pragma once

#include <rootnet/eigenproblem/detail/collocation/initial_guess.hpp>
#include <rootnet/eigenproblem/detail/collocation/residuals.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace rootnet::detail {

/// The Chebyshev polynomials T_0, ..., T_(count - 1).
template <class T>
Jets<T> chebyshev_polynomials(const Eigen::VectorX<T>& t, Eigen::Index count) {
  Jets<T> p = Jets<T>::zero(t.size(), count);
  p.value.col(0).setOnes();
  p.value.col(1) = t;
  p.slope.col(1).setOnes();
  for (Eigen::Index n = 2; n < count; ++n) {
    for (Eigen::Index i = 0; i < t.size(); ++i) {
      p.set(i, n,
            {2 * t[i] * p.value(i, n - 1) - p.value(i, n - 2),
             2 * t[i] * p.slope(i, n - 1) + 2 * p.value(i, n - 1) - p.slope(i, n - 2),
             2 * t[i] * p.curvature(i, n - 1) + 4 * p.slope(i, n - 1) - p.curvature(i, n - 2)});
    }
  }
  return p;
}

/// Judges a trained network between its training points, since on them a network with more weights than
/// points has a residual of zero however wrong it is.
///
/// One Gauss-Newton step in a polynomial basis, on a fine grid, tells how far the true solution is. The
/// residual that the step leaves is charged in full, as if all of it moved lambda.
template <class T>
struct CollocationError {
  T eigenvalue_error = std::numeric_limits<T>::infinity();
  T function_error = std::numeric_limits<T>::infinity();  ///< As a share of the largest |E u|.
  T largest_value = 0;                                    ///< Of |E u|.
  std::size_t zeros = 0;

  CollocationError(const ScaledEquation<T>& equation, const Eigen::VectorX<T>& parameters, T lambda) {
    using Vector = Eigen::VectorX<T>;
    constexpr Eigen::Index points = 1024;
    constexpr T safety = 2;
    const Eigen::Index degree =
        std::max<Eigen::Index>(parameters.size() / 3, 4 * static_cast<Eigen::Index>(equation.mode)) + 24;
    const CollocationResiduals<T> equations(equation, PointSet<T>::chebyshev(points), 2 * degree + 1);
    const Jets<T> u = equation.trial.evaluate(equations.t(), parameters);
    const Vector values = u.value.col(0).head(points);
    const Vector residuals = equations.residuals(u, lambda);
    const Jets<T> basis =
        equation.trial.constrain(equations.t(), chebyshev_polynomials(equations.t(), degree));
    const Eigen::MatrixX<T> jacobian = equations.jacobian(u, lambda, basis);
    if (!residuals.allFinite() || !jacobian.allFinite()) return;

    // Only the part of lambda's column that no change of u can imitate determines lambda.
    const Eigen::MatrixX<T> by_function = jacobian.leftCols(degree);
    const Vector by_lambda = jacobian.col(degree);
    PivotedQr<T> qr(by_function);
    const Vector imitation = qr.solve(by_lambda);
    const Vector cure = qr.solve(residuals);
    const Vector own = by_lambda - by_function * imitation;
    const T step = -own.dot(residuals - by_function * cure) / own.squaredNorm();
    const Jets<T> better = u.plus(basis, -cure - step * imitation);
    const T left = equations.residuals(better, lambda + step * equation.lambda_unit).norm();

    const T error =
        safety * (std::abs(step) + left / own.norm()) * equation.lambda_unit + 8 * spacing_at(lambda);
    if (!std::isfinite(error)) return;
    eigenvalue_error = error;
    T change = 0;    // of u
    T weighted = 0;  // of E u
    for (Eigen::Index i = 0; i < points; ++i) {
      const T factor = equation.trial.envelope.at(equations.t()[i]).value;
      const T here = std::abs(better.value(i, 0) - values[i]) + left;
      change = std::max(change, here);
      weighted = std::max(weighted, factor * here);
      largest_value = std::max(largest_value, factor * std::abs(values[i]));
    }
    function_error = safety * weighted / largest_value;
    zeros = sign_changes(values,
                         std::clamp(2 * safety * change / values.cwiseAbs().maxCoeff(), T(1e-12), T(0.1)));
  }
};

}  // namespace rootnet::detail
