#pragma once

// From the text of coefficients to numbers.

#include <algorithm>
#include <complex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

using Complex = std::complex<double>;

/// What puts a coefficient past the limits, as in "is too large for a double". Empty if nothing does.
std::string check_number(std::string_view coefficient, bool rounded);

/// The nearest doubles.
std::vector<Complex> rounded(std::span<const std::string_view> coefficients);

inline bool is_real(std::span<const Complex> values) {
  return std::ranges::all_of(values, [](const Complex& z) { return z.imag() == 0; });
}

inline std::vector<double> real_parts(std::span<const Complex> values) {
  std::vector<double> parts(values.size());
  std::ranges::transform(values, parts.begin(), [](const Complex& z) { return z.real(); });
  return parts;
}

}  // namespace toolkit
