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

/// A list without the brackets of `[1, 2, 3]`, `[1 2 3];`, `{1, 2, 3},` or a row of NumPy's `[[1 2 3]`.
constexpr std::string_view unbracketed(std::string_view line) {
  std::string_view text = trim(line);
  if (!text.starts_with('[') && !text.starts_with('{')) return line;
  const char open = text[0], close = open == '[' ? ']' : '}';
  if (text.ends_with(';') || text.ends_with(',')) text.remove_suffix(1);
  if (!text.ends_with(close)) return line;
  text.remove_prefix(text.find_first_not_of(open));
  return text.substr(0, text.find_last_not_of(close) + 1);
}

constexpr bool continues_a_character(char c) { return (c & 0xC0) == 0x80; }  // in UTF-8

/// The code point of one character in UTF-8. A lone byte is taken as Latin-1.
constexpr char32_t code_point(std::string_view character) {
  char32_t code = static_cast<unsigned char>(character[0]);
  if (character.size() > 1) code &= 0x7FU >> std::min<std::size_t>(character.size(), 4);
  for (const char c : character.substr(1)) code = code << 6 | (static_cast<unsigned char>(c) & 0x3FU);
  return code;
}

/// With 0 for each digit of another script and each fraction such as ½, and with ~ for each dash, space,
/// invisible mark or sign beyond ASCII. Letters stay as they are.
inline std::string with_ascii_numerals(std::string_view text) {
  // Unicode keeps a script's digits together. These are the zeros of the Arabic, Indic and Southeast Asian
  // scripts, and the full-width one.
  constexpr std::u32string_view zeros =
      U"\u0660\u06F0\u0966\u09E6\u0A66\u0AE6\u0B66\u0BE6\u0C66\u0CE6\u0D66"
      U"\u0DE6\u0E50\u0ED0\u0F20\u1040\u17E0\uFF10";
  std::string result;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    const bool is_lead = static_cast<unsigned char>(text[0]) >= 0xC0;
    for (length = 1; is_lead && length < text.size() && continues_a_character(text[length]);) ++length;
    const char32_t code = code_point(text.substr(0, length));
    const auto within = [&](char32_t first, char32_t last) { return first <= code && code <= last; };
    const bool digit = within(U'¼', U'¾') || within(U'⅐', U'⅞') ||
                       std::ranges::any_of(zeros, [&](char32_t zero) { return within(zero, zero + 9); });
    // Those of Latin-1; punctuation and currencies; from the minus sign to ≥; the full-width ones.
    const bool sign =
        within(0x80, 0xB4) || within(0x2000, 0x20CF) || within(0x2212, 0x2265) || within(0xFF01, 0xFF0F);
    result += digit ? "0" : sign ? "~" : text.substr(0, length);
  }
  return result;
}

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
