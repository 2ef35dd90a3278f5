#pragma once

// A short way in for the commonest arguments, where Python's share would otherwise be most of a call's time.

#include "arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <span>

namespace binding {

template <class T>
using Descending = rootnet::SmallVector<T, 32>;

template <class T>
Descending<T> gathered(const py::array& array) {
  Descending<T> descending(static_cast<std::size_t>(array.size()));
  const char* from = static_cast<const char*>(array.data());
  const py::ssize_t stride = array.strides(0);
  for (py::ssize_t k = 0; k < std::ssize(descending); ++k)
    std::memcpy(descending.data() + k, from + k * stride, sizeof(T));
  return descending;
}

/// Returns `solve(polynomial)` if p is a vector of doubles, or a list of floats and of integers that doubles
/// hold. For anything else, and for a polynomial that is constant or not finite, it returns None.
template <class Solve>
py::object on_plain_polynomial(py::object p, const Solve& solve) {
  const auto finish = [&]<class T>(const Descending<T>& descending) -> py::object {
    const auto is_finite = [](const T& a) {
      return std::isfinite(std::real(a)) && std::isfinite(std::imag(a));
    };
    if (!std::all_of(descending.begin(), descending.end(), is_finite)) return py::none();
    const auto polynomial = rootnet::Polynomial<T>::from_descending(descending);
    if (polynomial.degree() == 0) return py::none();
    return solve(polynomial);
  };
  if (py::isinstance<py::array>(p)) {
    const auto array = py::reinterpret_borrow<py::array>(p);
    // A subclass may mean more than its data, as a masked array does.
    if (Py_TYPE(p.ptr()) != py::detail::npy_api::get().PyArray_Type_ || array.ndim() != 1) return py::none();
    if (Array<double>::check_(array)) return finish(gathered<double>(array));
    if (Array<Complex>::check_(array)) return finish(gathered<Complex>(array));
    if (array.dtype().kind() != 'i') return py::none();
    p = array.attr("tolist")();
  }
  if (!PyList_CheckExact(p.ptr()) && !PyTuple_CheckExact(p.ptr())) return py::none();
  constexpr long long largest_exact = 1LL << std::numeric_limits<double>::digits;
  Descending<double> descending;
  for (PyObject* const a : std::span(PySequence_Fast_ITEMS(p.ptr()), py::len(p))) {
    if (PyFloat_Check(a)) {
      descending.push_back(PyFloat_AS_DOUBLE(a));
      continue;
    }
    if (!PyLong_Check(a)) return py::none();
    int overflow = 0;
    const long long whole = PyLong_AsLongLongAndOverflow(a, &overflow);
    if (overflow != 0 || whole < -largest_exact || whole > largest_exact) return py::none();
    descending.push_back(static_cast<double>(whole));
  }
  return finish(descending);
}

}  // namespace binding
