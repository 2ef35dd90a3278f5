#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/finding.hpp>
#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/problem.hpp>

#include <Eigen/Core>

namespace rootnet::detail::opt {

/// Surveys x, and then each lower point found, up to a limit. For optimizers that know no curvature.
ROOTNET_DECL Finding polish(const Problem& given, const History& history, Eigen::VectorXd& x, double& cost);

}  // namespace rootnet::detail::opt

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/optimize/detail/polish_definition.hpp>
#endif
