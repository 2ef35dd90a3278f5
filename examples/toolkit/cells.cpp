#include "cells.hpp"

#include "text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>

namespace toolkit {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool contains(std::string_view text, char c) { return text.find(c) != nowhere; }

bool enclosed(std::string_view text, char open, char close) {
  return text.size() >= 2 && text.front() == open && text.back() == close;
}

std::string_view inside(std::string_view text) { return trim(text.substr(1, text.size() - 2)); }

/// Where the cell that starts at `at` ends.
std::size_t end_of_cell(std::string_view line, std::size_t at, char separator) {
  while (at < line.size() && line[at] == ' ') ++at;
  if (at < line.size() && line[at] == '(') {
    if (const std::size_t close = line.find(')', at); close != nowhere) at = close;
  }
  // A doubled quote inside a quoted cell reads as one quotation that follows another.
  for (std::size_t close = 0; at < line.size() && line[at] == '"'; at = close + 1) {
    close = line.find('"', at + 1);
    if (close == nowhere) break;
  }
  if (separator != ' ') return std::min(line.find(separator, at), line.size());
  while (at < line.size() && !is_space(line[at])) ++at;
  return at;
}

void split_at_blanks(std::string_view line, Cells& cells) {
  bool after_sign = false;
  while (!(line = trim(line)).empty()) {
    const std::string_view cell = line.substr(0, end_of_cell(line, 0, ' '));
    const bool sign = cell == "+" || cell == "-";
    if ((sign || after_sign) && !cells.empty()) {
      cells.back() = {cells.back().begin(), cell.end()};
    } else {
      cells.push_back(cell);
    }
    after_sign = sign;
    line.remove_prefix(cell.size());
  }
}

struct Term {
  double value = 1;
  bool has_sign = false;
  bool imaginary = false;
  Fault fault = Fault::none;
};

/// Takes a term such as `-2.5`, `+ 3i` or `j` off the front of `text`.
Term take_term(std::string_view& text) {
  const auto take = [&](std::string_view token) {
    const bool found = text.starts_with(token);
    if (found) text = trim(text.substr(token.size()));
    return found;
  };
  const bool plus = take("+");  // NumPy once wrote 1+-2j
  const bool minus = take("-");
  Term term{.has_sign = plus || minus};
  if (text.starts_with('-')) return {.fault = Fault::not_a_number};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), term.value);
  const bool has_digits = end != text.data();
  text = trim({end, text.data() + text.size()});
  term.imaginary = take("i") || take("j") || (has_digits && (take("*i") || take("*j")));
  if (minus) term.value = -term.value;
  if (!has_digits && !term.imaginary) term.fault = Fault::not_a_number;
  if (error == std::errc::result_out_of_range) term.fault = Fault::out_of_range;
  if (!std::isfinite(term.value)) term.fault = Fault::not_finite;
  return term;
}

/// `text` is in lower case, with a decimal point.
Reading read_complex(std::string_view text) {
  const bool parenthesised = enclosed(text, '(', ')');
  if (parenthesised) text = inside(text);
  const Term first = take_term(text);
  if (text.empty() && parenthesised && !first.imaginary) return {.fault = Fault::parenthesised};
  if (text.empty()) return {first.imaginary ? Complex(0, first.value) : Complex(first.value), first.fault};

  const bool pair = parenthesised && text.front() == ',';
  if (pair) text = trim(text.substr(1));
  const Term second = take_term(text);
  const bool joined = pair ? !second.imaginary : second.has_sign && second.imaginary;
  if (!joined || first.imaginary || !text.empty()) return {.fault = Fault::not_a_number};
  return {{first.value, second.value}, first.fault != Fault::none ? first.fault : second.fault};
}

Reading read_respelled(std::string_view cell, Decimal decimal) {
  if (decimal == Decimal::comma && contains(cell, '.')) return {.fault = Fault::not_a_number};
  std::string text = lower_case(cell);
  replace_all(text, "\xE2\x88\x92", "-");  // the typographic minus
  replace_all(text, "\xC2\xA0", " ");      // the no-break space
  std::ranges::replace(text, 'd', 'e');    // Fortran's exponent
  if (decimal == Decimal::comma) std::ranges::replace(text, ',', '.');
  return read_complex(trim(text));
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  if (separator == ' ') {
    split_at_blanks(line, cells);
  } else {
    for (std::size_t at = 0, end = 0; at <= line.size(); at = end + 1) {
      end = end_of_cell(line, at, separator);
      cells.push_back(trim(line.substr(at, end - at)));
    }
  }
  for (std::string_view& cell : cells) {
    if (enclosed(cell, '"', '"')) cell = inside(cell);
  }
}

void drop_padding(Cells& cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool may_group_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() > 7 || cell.front() == '0') return false;
  const std::size_t mark = cell.size() - 4;
  return contains(".,", cell[mark]) && std::ranges::all_of(cell.substr(0, mark), is_digit) &&
         std::ranges::all_of(cell.substr(mark + 1), is_digit);
}

Reading read_number(std::string_view cell, Decimal decimal) {
  if (cell.empty()) return {.fault = Fault::empty};
  if (decimal == Decimal::unsettled) {
    if (may_group_thousands(cell)) return {.fault = Fault::ambiguous};
    const Reading reading = read_number(cell, Decimal::point);
    return reading.fault == Fault::not_a_number ? read_number(cell, Decimal::comma) : reading;
  }
  if (decimal == Decimal::point) {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc{} && end == cell.data() + cell.size() && std::isfinite(value)) return {value};
  }
  return read_respelled(cell, decimal);
}

bool is_numeric(std::string_view cell) {
  const Fault fault = read_number(cell, Decimal::unsettled).fault;
  return fault != Fault::not_a_number && fault != Fault::empty;
}

std::string_view explain(Fault fault, std::string_view cell, Decimal decimal) {
  if (fault == Fault::empty) return "is empty; write 0 for a missing term";
  if (fault == Fault::not_finite) return "is not finite";
  if (fault == Fault::out_of_range) return "is beyond the range of a double";
  if (fault == Fault::parenthesised) return "may be a negative number as accountants write it; use a sign";
  if (fault == Fault::ambiguous) {
    return "may have decimals or thousands; pass --decimal point or --decimal comma, and leave out "
           "thousands separators";
  }
  if (std::ranges::any_of(cell, is_digit)) {
    if (decimal == Decimal::point && contains(cell, ',')) {
      return "is not a number with a decimal point; leave out thousands separators, or pass --decimal comma";
    }
    if (decimal == Decimal::comma && contains(cell, '.')) {
      return "is not a number with a decimal comma; leave out thousands separators, or pass --decimal point";
    }
  }
  return "is not a number";
}

}  // namespace toolkit
