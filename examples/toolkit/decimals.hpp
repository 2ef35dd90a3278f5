#pragma once

// Recognises decimals such as 1.5e-3, without converting them.

#include "text.hpp"

#include <cstdint>
#include <cstring>

namespace toolkit {

/// Where the run of digits that starts at `at` ends.
inline std::size_t past_digits(std::string_view text, std::size_t at) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  for (std::uint64_t bytes = 0; at + sizeof bytes <= text.size(); at += sizeof bytes) {
    std::memcpy(&bytes, &text[at], sizeof bytes);
    // A byte is a digit if its upper half is 3, and stays so when 6 is added.
    if ((((bytes ^ 0x30 * ones) | ((bytes + 6 * ones) ^ 0x30 * ones)) & 0xF0 * ones) != 0) break;
  }
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

/// The length of the unsigned decimal with which the text starts, or 0.
inline std::size_t decimal_length(std::string_view text, std::size_t max_exponent_digits = nowhere) {
  const auto character = [&](std::size_t at) { return at < text.size() ? text[at] : '\0'; };
  std::size_t end = 0;
  while (is_digit(character(end))) ++end;
  if (character(end) == '.') end = past_digits(text, end + 1);
  if (end == (character(0) == '.' ? 1 : 0)) return 0;
  if (character(end) != 'e' && character(end) != 'E') return end;
  const std::size_t sign = character(end + 1) == '+' || character(end + 1) == '-' ? 1 : 0;
  const std::size_t exponent = end + 1 + sign, digits = past_digits(text, exponent) - exponent;
  return 0 < digits && digits <= max_exponent_digits ? exponent + digits : end;
}

/// Whether the text is a decimal so short, in its exponent too, that it is within every limit.
inline bool is_ordinary(std::string_view text) {
  if (text.empty() || text.size() > 100) return false;
  text.remove_prefix(static_cast<std::size_t>(text[0] == '-'));
  return !text.empty() && decimal_length(text, 2) == text.size();
}

}  // namespace toolkit
