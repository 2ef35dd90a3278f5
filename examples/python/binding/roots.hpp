#pragma once

#include "arrays.hpp"
#include "interrupts.hpp"
#include "plain.hpp"

#include <rootnet/exact.hpp>
#include <rootnet/neural/neural_seeds.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace binding {

using rootnet::ExactPolynomial;
using rootnet::Options;
using Texts = std::vector<std::string>;

template <class Polynomial>
rootnet::Roots<double> all_roots(const Polynomial& p, const Options& options) {
  return interruptibly(options, [&](const Options& watched) { return rootnet::solve(p, watched); });
}

template <class T>
py::tuple solve_floats(const DenseArray<T>& ascending, const Options& options) {
  return to_tuple(all_roots(rootnet::Polynomial<T>::from_ascending(values(ascending)), options));
}

/// The result of `roots(p)` for a plain argument, or None.
inline py::object plain_roots(const py::object& argument) {
  return on_plain_polynomial(argument, []<class T>(const rootnet::Polynomial<T>& p) -> py::object {
    const auto result = all_roots(p, {});
    if (result.status != rootnet::Status::converged) return py::none();
    const auto is_complex = [](const Complex& z) { return z.imag() != 0; };
    if (std::is_same_v<T, Complex> || std::ranges::any_of(result.roots, is_complex))
      return to_array(result.roots);
    Array<double> real(result.degree);
    std::ranges::transform(result.roots, real.mutable_data(), [](const Complex& z) { return z.real(); });
    return real;
  });
}

inline py::object plain_solve(const py::object& argument) {
  return on_plain_polynomial(argument,
                             [](const auto& p) -> py::object { return to_tuple(all_roots(p, {})); });
}

template <class T>
py::tuple solve_rows(const Array<T>& matrix, const Options& options, const rootnet::NeuralSeeds* seeds,
                     bool details) {
  const Rows<T> rows(matrix);
  const auto view = rows.view();
  BatchArrays<Complex> out(view.count, rows.degree(), details);
  std::vector<rootnet::Report> reports(view.count);
  const rootnet::BatchOutput<double> output{room(out.roots), room(out.radii), room(out.multiplicities),
                                            reports};
  interruptibly(options, [&, degree = rows.degree()](const Options& watched) {
    return seeds ? rootnet::solve_batch_into<rootnet::DurandKerner>(output, view, degree, *seeds, watched)
                 : rootnet::solve_batch_into(output, view, degree, watched);
  });
  std::ranges::transform(reports, out.statuses.mutable_data(),
                         [](const auto& row) { return static_cast<int>(row.status); });
  return out.all();
}

inline py::tuple solve_exact_rows(const Texts& texts, std::size_t degree, const Options& options) {
  const std::vector<std::string_view> rows(texts.begin(), texts.end());
  const auto batch = interruptibly(
      options, [&](const Options& watched) { return rootnet::solve_exact_batch(rows, degree, watched); });
  BatchArrays<Complex> out(batch.size(), degree, true);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto copy = [&](const auto& from, auto& array, const auto& padding) {
      const auto to = room(array).subspan(i * degree, degree);
      std::fill(std::copy(from.begin(), from.end(), to.begin()), to.end(), padding);
    };
    copy(batch[i].roots, out.roots, Complex(nan, nan));
    copy(batch[i].radii, out.radii, nan);
    copy(batch[i].multiplicities, out.multiplicities, 0);
    room(out.statuses)[i] = static_cast<int>(batch[i].status);
  }
  return out.all();
}

/// Each root as the texts of its real part, imaginary part and radius, with its multiplicity; and the status.
inline py::tuple solve_to_digits(const ExactPolynomial& p, std::size_t digits, const Options& options) {
  const auto result = interruptibly(
      options, [&](const Options& watched) { return rootnet::solve(p, rootnet::Digits(digits), watched); });
  py::list roots;
  for (std::size_t i = 0; i < result.roots.size(); ++i) {
    roots.append(py::make_tuple(result.roots[i].real().str(), result.roots[i].imag().str(),
                                result.radii[i].str(), result.multiplicities[i]));
  }
  return py::make_tuple(roots, static_cast<int>(result.status));
}

/// The verdict on each row of a solution, which has `counts` roots before its padding.
inline Array<int> stability(const DenseArray<Complex>& roots, const DenseArray<double>& radii,
                            const DenseArray<int>& counts, const DenseArray<int>& statuses,
                            bool in_unit_circle) {
  Array<int> verdicts(statuses.size());
  const auto degree = static_cast<std::size_t>(roots.shape(roots.ndim() - 1));
  for (std::size_t i = 0; i < values(statuses).size(); ++i) {
    const auto count = static_cast<std::size_t>(values(counts)[i]);
    const rootnet::RootsView<double> row{{.status = static_cast<rootnet::Status>(values(statuses)[i])},
                                         values(roots).subspan(i * degree, count),
                                         values(radii).subspan(i * degree, count),
                                         {}};
    room(verdicts)[i] = static_cast<int>(in_unit_circle ? rootnet::stability(row, rootnet::UnitCircle{})
                                                        : rootnet::stability(row, rootnet::LeftHalfPlane{}));
  }
  return verdicts;
}

inline void add_roots(py::module_& core) {
  py::class_<Options>(core, "Options")
      .def(py::init([](std::size_t threads, bool backward_stable, double rtol, double atol) {
        return Options{backward_stable ? rootnet::Accuracy::backward_stable : rootnet::Accuracy::full,
                       threads,
                       {},
                       {rtol, atol}};
      }));
  py::class_<ExactPolynomial>(core, "ExactPolynomial")
      .def(py::init(&ExactPolynomial::from_ascending<Texts>))
      .def("is_zero", &ExactPolynomial::is_zero)
      .def("is_real", &ExactPolynomial::is_real);

  core.def("plain_roots", plain_roots);
  core.def("plain_solve", plain_solve);
  core.def("solve_floats", solve_floats<double>);
  core.def("solve_complex", solve_floats<Complex>);
  core.def("solve_exact",
           [](const ExactPolynomial& p, const Options& options) { return to_tuple(all_roots(p, options)); });
  core.def("solve_float_rows", solve_rows<double>);
  core.def("solve_complex_rows", solve_rows<Complex>);
  core.def("solve_exact_rows", solve_exact_rows);
  core.def("solve_to_digits", solve_to_digits);
  core.def("stability", stability);
}

}  // namespace binding
