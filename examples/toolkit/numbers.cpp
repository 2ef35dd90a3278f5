#include "numbers.hpp"

#include "decimals.hpp"
#include "text.hpp"

#include <rootnet/exact.hpp>

#include <charconv>
#include <cstdint>

namespace toolkit {
namespace {

/// The real and the imaginary part, without the i.
std::array<std::string_view, 2> parts_of(std::string_view coefficient) {
  if (!coefficient.ends_with('i')) return {coefficient, "0"};
  coefficient.remove_suffix(1);
  for (std::size_t at = 1; (at = coefficient.find_first_of("+-", at)) != nowhere; ++at) {
    if (coefficient[at - 1] == 'e' || coefficient[at - 1] == 'E') continue;
    return {coefficient.substr(0, at), coefficient.substr(at + (coefficient[at] == '+' ? 1 : 0))};
  }
  return {"0", coefficient};
}

/// Tells from the text alone, which spares the big integers.
bool is_within_limits(std::string_view decimal) {
  const std::string_view exponent = decimal.substr(std::min(decimal.find_first_of("eE"), decimal.size()));
  const std::string_view digits =
      exponent.substr(std::min(exponent.find_first_not_of("eE+-"), exponent.size()));
  std::int64_t power = 0;
  const bool overflows = std::from_chars(digits.data(), digits.data() + digits.size(), power).ec ==
                         std::errc::result_out_of_range;
  return decimal.size() <= rootnet::max_number_digits && decimal.find('/') == nowhere && !overflows &&
         power <= rootnet::max_number_exponent;
}

}  // namespace

std::string check_number(std::string_view coefficient, bool rounded) {
  try {
    for (const std::string_view part : parts_of(coefficient)) {
      if (is_ordinary(part)) continue;
      if (rounded) {
        rootnet::nearest_double(part);
      } else if (!is_within_limits(part)) {
        static_cast<void>(rootnet::ExactNumber(part));
      }
    }
  } catch (const std::invalid_argument& error) {
    const std::string_view message = error.what();  // it quotes the text, and goes on with the cause
    return std::string(message.substr(message.rfind("\" ") + 2));
  }
  return {};
}

std::vector<Complex> rounded(std::span<const std::string_view> coefficients) {
  std::vector<Complex> values(coefficients.size());
  std::ranges::transform(coefficients, values.begin(), [](std::string_view text) {
    if (!text.ends_with('i')) return rootnet::nearest_double(text);
    const auto [real, imaginary] = parts_of(text);
    return Complex(rootnet::nearest_double(real).real(), rootnet::nearest_double(imaginary).real());
  });
  return values;
}

}  // namespace toolkit
