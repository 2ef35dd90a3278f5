#pragma once

#include <rootnet/optimize/detail/cholesky_model.hpp>
#include <rootnet/optimize/detail/gauss_newton.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/qr_model.hpp>

#include <memory>

namespace rootnet::detail::opt {

/// The Gauss-Newton model that suits what the objective offers.
inline std::unique_ptr<GaussNewton> model_of(const Problem& fit) {
  if (fit.normal_equations) return std::make_unique<CholeskyModel>(fit.value, fit.normal_equations);
  if (fit.jacobian) return std::make_unique<QrModel>(fit.residuals, fit.jacobian);
  return std::make_unique<DifferencedModel>(fit.residuals, fit.box);
}

}  // namespace rootnet::detail::opt
