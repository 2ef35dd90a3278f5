// GSL: QR on the balanced companion matrix, and closed forms for degrees 2 and 3.

#include "../contender.hpp"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_poly.h>

#include <cstddef>
#include <memory>

namespace bench {
namespace {

ContenderPtr companion_qr(const Workload& workload) {
  require_finite_companion(workload);
  gsl_set_error_handler_off();  // the default handler aborts
  const std::shared_ptr<gsl_poly_complex_workspace> workspace(
      gsl_poly_complex_workspace_alloc(workload.degree + 1), gsl_poly_complex_workspace_free);
  if (!workspace) throw std::bad_alloc();
  return row_by_row(workload, [&workload, workspace](std::size_t row, Complex* out) {
    const auto a = workload.row<double>(row);
    const int status =
        gsl_poly_complex_solve(a.data(), a.size(), workspace.get(), reinterpret_cast<double*>(out));
    return status == GSL_SUCCESS ? Found(workload.degree) : std::nullopt;
  });
}

/// The closed forms for complex roots and for real ones have the same shape.
template <class Root, class GslRoot, auto Quadratic, auto Cubic>
ContenderPtr closed_form(const Workload& workload) {
  return row_by_row<Root>(workload, [&](std::size_t row, Root* out) {
    const auto a = workload.row<double>(row);
    auto* z = reinterpret_cast<GslRoot*>(out);
    return Found(workload.degree == 2 ? Quadratic(a[2], a[1], a[0], z, z + 1)
                                      : Cubic(a[2] / a[3], a[1] / a[3], a[0] / a[3], z, z + 1, z + 2));
  });
}

}  // namespace

Entries gsl_peers() {
  return {
      {.name = "gsl", .for_real = companion_qr},
      {.name = "gsl_closed",
       .for_real =
           closed_form<Complex, gsl_complex, gsl_poly_complex_solve_quadratic, gsl_poly_complex_solve_cubic>,
       .min_degree = 2,
       .max_degree = 3},
      {.name = "gsl_closed_real",
       .for_real = closed_form<double, double, gsl_poly_solve_quadratic, gsl_poly_solve_cubic>,
       .min_degree = 2,
       .max_degree = 3,
       .real_roots_only = true},
  };
}

}  // namespace bench
