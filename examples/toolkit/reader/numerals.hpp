#pragma once

#include <toolkit/decimals.hpp>

#include <regex>

namespace toolkit {

/// The number in a cell, as `Rows` spells it, or an empty text. It views `spelling`. The cell
/// may be like `1.5`, `1,5`, `1.5D+03`, `1/3`, `1 - 2j`, `-i`, NumPy's `(1+2j)` or C++'s `(1,2)`.
inline std::string_view respell(std::string_view cell, std::string& spelling, bool pairs = true) {
  std::ranges::replace(spelling = cell, ',', '.');
  if (is_ordinary(spelling)) return spelling;
  const bool parenthesised = cell.starts_with('(') && cell.ends_with(')');
  std::string text = lower_case(parenthesised ? cell.substr(1, cell.size() - 2) : cell);
  if (parenthesised && text.find_first_of("ij") == nowhere) {
    if (!pairs || text.find(',') == nowhere) return {};  // accountants mean -1 by (1)
    text = replaced(text, ",", "+") + 'i';
  }
  if (text.find_first_of("\xC2\xE2") != nowhere) text = replaced(replaced(text, "−", "-"), "\u00A0", " ");
  for (char& c : text) c = c == 'd' ? 'e' : c == 'j' ? 'i' : c == ',' ? '.' : c;
  std::string_view rest = trim(text);
  const auto take = [&](std::string_view token, std::string_view spelled) {
    if (token.empty() || !rest.starts_with(token)) return false;
    spelling += spelled;
    rest = trim(rest.substr(token.size()));
    return true;
  };
  const auto decimal = [&] { return rest.substr(0, decimal_length(rest)); };
  spelling.clear();
  for (const bool second : {false, true}) {
    const bool plus = take("+", ""), minus = take("-", "-");  // NumPy once wrote 1+-2j
    if (second && !minus && !plus) return {};
    if (second && !minus) spelling += '+';
    const bool has_digits = take(decimal(), decimal());
    if (has_digits && take("/", "/") && !take(decimal(), decimal())) return {};
    const bool imaginary = take("i", has_digits ? "i" : "1i") || (has_digits && take("*i", "i"));
    if (!imaginary && (second || !has_digits)) return {};
    if (imaginary || rest.empty()) break;
  }
  return rest.empty() ? std::string_view(spelling) : std::string_view();
}

inline bool is_number(std::string_view cell) {
  std::string spelling;
  return !respell(cell, spelling).empty();
}

/// Whether the cell is a number, a mistyped one, or a mark for a missing one.
inline bool may_be_value(std::string_view cell) {
  static const std::regex value(
      R"([-+.(\[~]*\d\S*|[ -@]*\d[ -@]*|[-+<]?(n/?a|nan|null|none|inf(inity)?|missing|pi)>?|[-?])");
  const std::string text = lower_case(with_ascii_numerals(cell.substr(0, 100)));
  return std::regex_match(text, value) || (cell.size() > 1 && is_number(cell));
}

}  // namespace toolkit
