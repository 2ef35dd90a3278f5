// Eigen's PolynomialSolver, one object for all rows.

#include "../contender.hpp"

#include <unsupported/Eigen/Polynomials>

#include <algorithm>
#include <cstddef>
#include <memory>

namespace bench {
namespace {

template <class T>
ContenderPtr polynomial_solver(const Workload& workload) {
  require_finite_companion(workload);
  const auto solver = std::make_shared<Eigen::PolynomialSolver<T, Eigen::Dynamic>>();
  return row_by_row(workload, [&workload, solver](std::size_t row, Complex* out) {
    const auto a = workload.row<T>(row);
    solver->compute(Eigen::Map<const Eigen::VectorX<T>>(a.data(), static_cast<Eigen::Index>(a.size())));
    std::copy_n(solver->roots().data(), workload.degree, out);
    return Found(workload.degree);  // it has no way to report a failure
  });
}

}  // namespace

Entries eigen_peers() {
  return {{.name = "eigen",
           .for_real = polynomial_solver<double>,
           .for_complex = polynomial_solver<Complex>,
           .slow_above = 256}};
}

}  // namespace bench
