#pragma once

// Lists of ascending coefficients, and how the caller's values get into them.

#include <rootnet/arithmetic/number.hpp>

#include <cstddef>
#include <limits>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet::detail {

template <class T>
[[noreturn]] void throw_not_finite(const char* what, std::size_t index, const T& value) {
  std::ostringstream message;
  message << "rootnet: " << what << ' ' << index << " is " << value << ", not a finite number";
  throw std::invalid_argument(message.str());
}

[[noreturn]] inline void throw_not_held(const char* what, std::size_t index, const char* reason) {
  throw std::invalid_argument(std::string("rootnet: ") + what + ' ' + std::to_string(index) + reason);
}

/// The caller's value as a `T`. It may be rounded, unless it is an integer or would become zero.
template <class T, class Value>
T converted(const Value& value, const char* what, std::size_t index) {
  using Real = RealOf<T>;
  static_assert(is_complex<T> || !is_complex<Value>, "rootnet: a real polynomial takes real coefficients");
  T x(static_cast<Real>(real_part(value)));
  if constexpr (is_complex<Value>) x.imag(static_cast<Real>(value.imag()));
  if (!is_finite(x)) throw_not_finite(what, index, x);
  if constexpr (std::numeric_limits<Value>::is_integer) {
    if constexpr (std::numeric_limits<Value>::digits > std::numeric_limits<Real>::digits) {
      if (!holds_integer<Real>(value))
        throw_not_held(what, index, " is an integer with more digits than the number type holds");
    }
  } else if constexpr (!std::is_same_v<RealOf<Value>, Real>) {
    if (x == T(0) && value != Value(0)) throw_not_held(what, index, " is too small for the number type");
  }
  return x;
}

/// Ascending coefficients without the exact zeros at the top.
template <class T>
std::span<const T> trimmed(std::span<const T> coefficients) {
  std::size_t size = coefficients.size();
  while (size > 0 && coefficients[size - 1] == T(0)) --size;
  return coefficients.first(size);
}

/// The coefficients of a product.
template <class T>
std::vector<T> convolve(std::span<const T> a, std::span<const T> b) {
  if (a.empty() || b.empty()) return {};
  std::vector<T> product(a.size() + b.size() - 1, T(0));
  for (std::size_t j = 0; j < b.size(); ++j) {
    for (std::size_t i = 0; i < a.size(); ++i) product[i + j] += a[i] * b[j];
  }
  return product;
}

}  // namespace rootnet::detail
