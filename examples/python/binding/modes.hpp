#pragma once

#include "arrays.hpp"
#include "interrupts.hpp"

#include <rootnet/eigenproblem/solve_modes.hpp>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace binding {

using Modes = rootnet::Modes<double>;
using Interval = std::array<double, 2>;
using Condition = std::variant<std::string, std::array<double, 2>>;

/// NumPy's complex numbers would convert too, by dropping their imaginary part.
inline double real_value(const py::object& value) {
  const bool is_plain = PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr());
  if (!is_plain && py::module_::import("numpy").attr("iscomplexobj")(value).cast<bool>())
    throw py::type_error("rootnet: p, q and w must be real, but one is " + std::string(py::str(value)));
  return py::float_(value);
}

inline py::object value_at(const py::object& f, double x) {
  const py::float_ argument(x);
  PyObject* const value = unless_exiting([&] { return PyObject_CallOneArg(f.ptr(), argument.ptr()); });
  if (value == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(value);
}

/// p, q or w, from a number or a function. The solver probes the ends and far out, where it expects the NaNs
/// and the flags of IEEE arithmetic. Python raises instead, and NumPy reports to `range_errors`.
inline std::function<double(double)> coefficient(const py::object& f, const Interval& ends,
                                                 const py::list& range_errors) {
  if (PyCallable_Check(f.ptr()) == 0) return [value = real_value(f)](double /*x*/) { return value; };
  return [&](double x) {
    double value = std::numeric_limits<double>::quiet_NaN();
    try {
      value = real_value(value_at(f, x));
    } catch (const py::error_already_set& error) {
      const bool is_undefined = error.matches(PyExc_ZeroDivisionError) ||
                                (error.matches(PyExc_ValueError) && (x == ends[0] || x == ends[1]));
      if (error.matches(PyExc_OverflowError)) {
        std::feraiseexcept(FE_OVERFLOW);
      } else if (!is_undefined) {
        throw;
      }
    }
    if (!range_errors.empty()) {
      range_errors.attr("clear")();
      std::feraiseexcept(FE_OVERFLOW);
    }
    return value;
  };
}

inline rootnet::BoundaryCondition<double> condition(const Condition& given) {
  if (const auto* factors = std::get_if<1>(&given)) return {(*factors)[0], (*factors)[1]};
  const std::string& name = std::get<0>(given);
  if (name == "auto") return {};
  if (name == "dirichlet") return rootnet::Dirichlet{};
  if (name == "neumann") return rootnet::Neumann{};
  if (name == "bounded") return rootnet::Bounded{};
  throw py::value_error("rootnet: the condition is '" + name +
                        "', but must be 'auto', 'dirichlet', 'neumann', 'bounded' or (alpha, beta)");
}

inline Modes solve_modes(const std::array<py::object, 3>& pqw, const py::list& range_errors,
                         const Interval& interval, const Condition& left, const Condition& right,
                         const std::vector<double>& breakpoints, std::optional<double> bloch_phase,
                         std::size_t first, std::size_t count, std::optional<double> below, double tolerance,
                         std::size_t scan_points) {
  rootnet::SturmLiouville<double> problem{coefficient(pqw[0], interval, range_errors),
                                          coefficient(pqw[1], interval, range_errors),
                                          coefficient(pqw[2], interval, range_errors),
                                          interval,
                                          condition(left),
                                          condition(right),
                                          breakpoints};
  if (bloch_phase) problem.periodic = rootnet::Periodic{*bloch_phase};
  // Taking the GIL for each of thousands of calls would cost a wait each time. The interpreter shares it
  // anyway.
  const bool calls_python =
      std::ranges::any_of(pqw, [](const py::object& f) { return PyCallable_Check(f.ptr()) != 0; });
  const auto work = [&](const rootnet::ModeOptions& watched) {
    return below ? rootnet::solve_modes_below(problem, *below, watched)
                 : rootnet::solve_modes(problem, {first, count}, watched);
  };
  return interruptibly(rootnet::ModeOptions{.tolerance = tolerance, .scan_points = scan_points}, work,
                       calls_python);
}

inline Array<Complex> evaluate(const Modes& modes, std::size_t k, const DenseArray<double>& points,
                               bool derivative) {
  const auto y = modes.bloch_wave(k);
  Array<Complex> result(points.size());
  std::ranges::transform(values(points), result.mutable_data(),
                         [&](double x) { return derivative ? y.derivative(x) : y(x); });
  return result;
}

inline void add_modes(py::module_& core) {
  py::class_<Modes>(core, "Modes")
      .def("members",
           [](const Modes& modes) {
             return py::make_tuple(to_array(modes.eigenvalues), to_array(modes.errors), to_array(modes.mixed),
                                   static_cast<int>(modes.status), modes.continuum, modes.bound_states,
                                   modes.extent);
           })
      .def("__reduce__", refuse_to_pickle)
      .def("is_complex", &Modes::is_complex)
      .def("evaluate", evaluate);
  core.def("solve_modes", solve_modes);
}

}  // namespace binding
