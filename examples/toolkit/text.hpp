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
#include <utility>
#include <vector>

namespace toolkit {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Bad input, thrown as the library's own kind of error, so that one handler serves both.
struct BadInput : std::invalid_argument {
  std::string cause;   ///< For any user.
  std::string flags;   ///< The options of the command that would settle it.
  std::size_t at = 0;  ///< In a formula, how many characters come before the fault.

  explicit BadInput(const std::string& what_is_wrong, const std::string& what_to_pass = "")
      : std::invalid_argument("rootnet: " + what_is_wrong +
                              (what_to_pass.empty() ? "" : "; pass " + what_to_pass)),
        cause(what_is_wrong),
        flags(what_to_pass) {}
};

template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw BadInput(join(parts...));
}

/// Refuses input that an option could make clear.
[[noreturn]] inline void ask(const std::string& cause, const std::string& flags) {
  throw BadInput(cause, flags);
}

constexpr std::string_view unprefixed(std::string_view message) {
  constexpr std::string_view prefix = "rootnet: ";
  return message.substr(message.starts_with(prefix) ? prefix.size() : 0);
}

inline constexpr std::size_t nowhere = std::string_view::npos;

using Cells = std::vector<std::string_view>;

constexpr bool is_space(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return '0' <= c && c <= '9'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// The pieces between any of the separators, trimmed, without those that are empty.
inline Cells split(std::string_view text, std::string_view separators) {
  Cells pieces;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(separators, at), text.size());
    if (const std::string_view piece = trim(text.substr(at, end - at)); !piece.empty())
      pieces.push_back(piece);
  }
  return pieces;
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != nowhere; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

/// A list without the brackets of `[1, 2, 3]` or `[1 2 3];`.
constexpr std::string_view unbracketed(std::string_view line) {
  const std::string_view text = trim(line);
  const std::size_t close = text.ends_with("];") ? 2 : text.ends_with(']') ? 1 : 0;
  return text.starts_with('[') && close > 0 ? text.substr(1, text.size() - 1 - close) : line;
}

constexpr bool continues_a_character(char c) { return (c & 0xC0) == 0x80; }  // in UTF-8

/// With nothing that a terminal would obey.
inline std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text;
}

/// A user's text for a message: short, printable and quoted.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t length = std::min(text.size(), longest);
  while (0 < length && length < text.size() && continues_a_character(text[length])) --length;
  return '"' + printable(std::string(text.substr(0, length))) + (text.size() > longest ? "...\"" : "\"");
}

/// The length of -2.2250738585072014e-308.
inline constexpr std::size_t longest_number = 24;

/// Writes the shortest text that reads back as the same double, and returns its end.
inline char* write_exact(char* out, double value) {
  return std::to_chars(out, out + longest_number, value).ptr;
}

/// To two digits.
inline char* write_rough(char* out, double value) {
  return std::to_chars(out, out + longest_number, value, std::chars_format::scientific, 1).ptr;
}

/// The same for an error bound, and never below the bound itself.
inline char* write_bound(char* out, double bound) {
  constexpr double worst_rounding = 1.05;  // 1.05 may print as 1.0
  return bound == 0 ? write_exact(out, 0) : write_rough(out, bound * worst_rounding);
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
