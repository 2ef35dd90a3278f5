#pragma once

// Between NumPy's arrays and the library's views.

#include <rootnet/roots.hpp>

#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>

namespace py = pybind11;

namespace binding {

using Complex = std::complex<double>;

/// Without flags, it takes any strides.
template <class T>
using Array = py::array_t<T, 0>;

template <class T>
using DenseArray = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> values(const DenseArray<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::span<T> room(Array<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

template <class Range>
auto to_array(const Range& range) {
  Array<typename Range::value_type> array(std::ssize(range));
  std::copy(range.begin(), range.end(), array.mutable_data());
  return array;
}

/// A matrix with one polynomial in each row, constant first.
template <class T>
class Rows {
 public:
  /// Only a field of a packed record is copied.
  explicit Rows(const Array<T>& matrix)
      : matrix_(is_regular(matrix) ? matrix : Array<T>(matrix.attr("copy")())) {}

  rootnet::StridedRows<T> view() const {
    return {matrix_.data(), static_cast<std::size_t>(matrix_.shape(0)), matrix_.strides(0) / size,
            matrix_.strides(1) / size};
  }
  std::size_t degree() const { return static_cast<std::size_t>(matrix_.shape(1) - 1); }

 private:
  static constexpr py::ssize_t size = sizeof(T);

  static bool is_regular(const Array<T>& matrix) {
    const auto address = reinterpret_cast<std::uintptr_t>(static_cast<const py::array&>(matrix).data());
    return address % alignof(T) == 0 && matrix.strides(0) % size == 0 && matrix.strides(1) % size == 0;
  }

  Array<T> matrix_;
};

/// The arrays of a batch's result. Without `details`, the radii and multiplicities are empty.
template <class Root>
struct BatchArrays {
  Array<Root> roots;
  Array<double> radii;
  Array<int> multiplicities;
  Array<int> statuses;

  BatchArrays(std::size_t count, std::size_t degree, bool details)
      : roots({count, degree}),
        radii({details ? count : 0, degree}),
        multiplicities({details ? count : 0, degree}),
        statuses(static_cast<py::ssize_t>(count)) {}

  py::tuple all() const { return py::make_tuple(roots, radii, multiplicities, statuses); }
};

/// Without a `__reduce__` of its own, a class aborts the interpreter under pickle's protocols 0 and 1.
inline void refuse_to_pickle(const py::object& self) {
  throw py::type_error("rootnet: cannot pickle " + std::string(py::str(py::type::of(self).attr("__name__"))));
}

/// The same four for a single call.
template <class Result>
py::tuple to_tuple(const Result& result) {
  return py::make_tuple(to_array(result.roots), to_array(result.radii), to_array(result.multiplicities),
                        static_cast<int>(result.status));
}

}  // namespace binding
