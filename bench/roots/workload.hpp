#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace bench {

using Complex = std::complex<double>;

/// A root to more than double precision, as the sum of two parts.
struct ExactRoot {
  Complex high;
  Complex low;
};
using ExactRoots = std::vector<ExactRoot>;

/// Polynomials of one degree, back to back, in ascending powers. One of the two arrays holds them.
struct Workload {
  std::size_t degree = 0;
  std::vector<double> real{};
  std::vector<Complex> complex{};
  std::vector<ExactRoots> known_roots{};  ///< Of each row, where they follow from the construction.

  bool is_complex() const { return !complex.empty(); }
  std::size_t rows() const { return (real.size() + complex.size()) / (degree + 1); }

  template <class T>
  std::span<const T> all() const {
    if constexpr (std::is_same_v<T, Complex>) {
      return complex;
    } else {
      return real;
    }
  }

  template <class T>
  std::span<const T> row(std::size_t index) const {
    return all<T>().subspan(index * (degree + 1), degree + 1);
  }

  /// The coefficients of the first `count` rows, or of all if there are fewer.
  Workload first(std::size_t count) const {
    const auto head = [&](const auto& values) {
      return std::vector(values.data(), values.data() + std::min(values.size(), count * (degree + 1)));
    };
    return {.degree = degree, .real = head(real), .complex = head(complex)};
  }

  Complex coefficient(std::size_t index, std::size_t power) const {
    return is_complex() ? row<Complex>(index)[power] : row<double>(index)[power];
  }
};

}  // namespace bench
