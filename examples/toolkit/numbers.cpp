#include "numbers.hpp"

#include <charconv>
#include <cmath>
#include <limits>

namespace toolkit {
namespace {

/// Takes a decimal or a fraction off the front of the text. It is NaN if no double is near it.
double take_real(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = std::numeric_limits<double>::quiet_NaN();
  text = {std::from_chars(text.data(), text.data() + text.size(), value).ptr, text.data() + text.size()};
  if (!text.starts_with('/')) return value;
  text.remove_prefix(1);
  return value / take_real(text);
}

Complex nearest_double(std::string_view text) {
  const double first = take_real(text);
  return text.empty() ? Complex(first) : text == "i" ? Complex(0, first) : Complex(first, take_real(text));
}

}  // namespace

std::string check_number(std::string_view coefficient, bool) {
  const Complex z = nearest_double(coefficient);
  return std::isfinite(z.real()) && std::isfinite(z.imag()) ? "" : "is beyond the range of a double";
}

std::vector<Complex> rounded(std::span<const std::string_view> coefficients) {
  std::vector<Complex> values(coefficients.size());
  std::ranges::transform(coefficients, values.begin(), nearest_double);
  return values;
}

}  // namespace toolkit
