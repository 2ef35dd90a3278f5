#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace toolkit {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Refuses bad input in the library's own way, so that one handler serves both.
template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw std::invalid_argument(join("rootnet: ", parts...));
}

constexpr bool is_space(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return '0' <= c && c <= '9'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

inline void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

/// A user's text for a message: short, and with nothing that a terminal would obey.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  const auto continues_a_character = [](char c) { return (c & 0xC0) == 0x80; };  // in UTF-8
  std::size_t length = std::min(text.size(), longest);
  while (0 < length && length < text.size() && continues_a_character(text[length])) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

/// The length of -2.2250738585072014e-308.
inline constexpr std::size_t longest_number = 24;

/// Writes the shortest text that reads back as the same double, and returns its end.
inline char* write_exact(char* out, double value) {
  return std::to_chars(out, out + longest_number, value).ptr;
}

/// The same for an error bound, to two digits and never below the bound itself.
inline char* write_bound(char* out, double bound) {
  constexpr double worst_rounding = 1.05;  // 1.05 may print as 1.0
  if (bound == 0) return write_exact(out, 0);
  return std::to_chars(out, out + longest_number, bound * worst_rounding, std::chars_format::scientific, 1)
      .ptr;
}

inline std::string exact_text(double value) {
  std::array<char, longest_number> text;
  return {text.data(), write_exact(text.data(), value)};
}

inline std::string bound_text(double bound) {
  std::array<char, longest_number> text;
  return {text.data(), write_bound(text.data(), bound)};
}

}  // namespace toolkit
