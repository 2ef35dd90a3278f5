#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace toolkit {

/// Consecutive polynomials of a file, each in ascending powers.
struct Rows {
  std::size_t first = 0;  ///< How many came before these.
  std::vector<std::complex<double>> coefficients{};
  std::vector<std::size_t> ends{};

  std::size_t size() const { return ends.size(); }
  bool empty() const { return ends.empty(); }

  std::span<const std::complex<double>> operator[](std::size_t row) const {
    const std::size_t begin = row == 0 ? 0 : ends[row - 1];
    return std::span(coefficients).subspan(begin, ends[row] - begin);
  }
};

inline bool is_real(std::span<const std::complex<double>> values) {
  return std::ranges::all_of(values, [](const std::complex<double>& z) { return z.imag() == 0; });
}

inline std::vector<double> real_parts(std::span<const std::complex<double>> values) {
  std::vector<double> parts(values.size());
  std::ranges::transform(values, parts.begin(), [](const std::complex<double>& z) { return z.real(); });
  return parts;
}

}  // namespace toolkit
