#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/optimize/detail/differences.hpp>
#include <rootnet/optimize/detail/polish.hpp>
#include <rootnet/optimize/detail/survey.hpp>

#include <Eigen/Core>

namespace rootnet::detail::opt {

ROOTNET_DECL Finding polish(const Problem& given, const History& history, Eigen::VectorXd& x, double& cost) {
  constexpr int max_rounds = 30;
  const Problem problem = with_gradient(given);
  Survey survey(problem, history);
  Finding finding = Finding::lower_point;
  for (int round = 0; round < max_rounds && finding == Finding::lower_point; ++round)
    finding = survey.run(x, cost);
  return finding;
}

}  // namespace rootnet::detail::opt
