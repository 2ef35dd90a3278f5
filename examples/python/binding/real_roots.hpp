#pragma once

#include "arrays.hpp"
#include "interrupts.hpp"
#include "roots.hpp"

#include <rootnet/exact.hpp>

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

namespace binding {

using rootnet::Basis;
using rootnet::ExactSeries;

template <class Polynomial, class Bound>
rootnet::RealSolution<double> roots_between(const Polynomial& p, const Bound& low, const Bound& high,
                                            const Options& options) {
  return interruptibly(options,
                       [&](const Options& watched) { return rootnet::solve_real(p, low, high, watched); });
}

/// The result of `real_roots(p, low, high)` for a plain argument, or None.
inline py::object plain_real_roots(const py::object& argument, double low, double high) {
  return on_plain_polynomial(argument, [&]<class T>(const rootnet::Polynomial<T>& p) -> py::object {
    if constexpr (std::is_same_v<T, double>) {
      const auto result = roots_between(p, low, high, {});
      if (result.status == rootnet::Status::converged) return to_array(result.roots);
    }
    return py::none();
  });
}

template <class Series>
py::tuple solve_series(const Series& series) {
  return to_tuple(
      interruptibly(Options{}, [&](const Options& /*watched*/) { return rootnet::solve_real(series); }));
}

inline py::tuple solve_float_series(Basis basis, const DenseArray<double>& c, double low, double high) {
  return basis == Basis::chebyshev  ? solve_series(rootnet::ChebyshevSeries<double>(values(c), low, high))
         : basis == Basis::legendre ? solve_series(rootnet::LegendreSeries<double>(values(c), low, high))
                                    : solve_series(rootnet::BernsteinSeries<double>(values(c), low, high));
}

inline py::tuple solve_real_rows(const Array<double>& matrix, double low, double high, const Options& options,
                                 bool details) {
  const Rows<double> rows(matrix);
  const auto view = rows.view();
  BatchArrays<double> out(view.count, rows.degree(), details);
  std::vector<rootnet::Status> statuses(view.count);
  const rootnet::RealBatchOutput<double> output{
      room(out.roots), {}, room(out.radii), room(out.multiplicities), statuses};
  interruptibly(options, [&, degree = rows.degree()](const Options& watched) {
    return rootnet::real_roots_batch_into(output, view, degree, low, high, watched);
  });
  std::ranges::transform(statuses, out.statuses.mutable_data(),
                         [](auto status) { return static_cast<int>(status); });
  return out.all();
}

inline void add_real_roots(py::module_& core) {
  py::enum_<Basis>(core, "Basis")
      .value("chebyshev", Basis::chebyshev)
      .value("legendre", Basis::legendre)
      .value("bernstein", Basis::bernstein);
  py::class_<ExactSeries>(core, "ExactSeries")
      .def(py::init<Basis, const Texts&, const std::string&, const std::string&>())
      .def("to_polynomial", rootnet::to_polynomial, py::call_guard<WithoutGil>());

  core.def("solve_real_floats",
           [](const DenseArray<double>& ascending, double low, double high, const Options& options) {
             return to_tuple(roots_between(rootnet::Polynomial<double>::from_ascending(values(ascending)),
                                           low, high, options));
           });
  core.def("solve_real_exact",
           [](const ExactPolynomial& p, const std::string& low, const std::string& high,
              const Options& options) { return to_tuple(roots_between(p, low, high, options)); });
  core.def("plain_real_roots", plain_real_roots);
  core.def("solve_real_rows", solve_real_rows);
  core.def("solve_float_series", solve_float_series);
  core.def("solve_exact_series", solve_series<ExactSeries>);
}

}  // namespace binding
