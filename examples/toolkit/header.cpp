#include "header.hpp"

#include "cells.hpp"
#include "text.hpp"

#include <algorithm>
#include <regex>
#include <utility>

namespace toolkit {
namespace {

std::optional<Column> named_column(std::string_view cell, std::size_t position) {
  constexpr std::size_t longest_name = 40;
  static const std::regex numbered(
      R"((?:(?:a|c|coeff?|coefficient)[ _]?[\[({]?|[xzst](?:\^|\*\*))(\d{1,7})[\])}]?)"
      R"((?:[ _.](?:re|real|(im|imag)))?)");
  if (cell.size() > longest_name) return std::nullopt;
  const std::string name = lower_case(cell);
  std::smatch match;
  if (!std::regex_match(name, match, numbered)) return std::nullopt;
  return Column{position, std::stoul(match[1]), match[2].matched};
}

/// Beside x^2, `x` and `1` name powers too.
std::optional<Column> plain_column(std::string_view cell, std::size_t position, char variable) {
  const std::string name = lower_case(cell);
  if (name == std::string(1, variable)) return Column{position, 1};
  if (name == "1" || name == "const" || name == "constant") return Column{position, 0};
  return std::nullopt;
}

std::string find_fault(const Header& header) {
  std::vector<int> real(header.degree + 1);
  std::vector<int> imaginary(header.degree + 1);
  for (const Column& column : header.columns) ++(column.imaginary ? imaginary : real)[column.power];
  for (std::size_t power = 0; power <= header.degree; ++power) {
    if (real[power] == 0) return join("names no column for power ", power);
    if (real[power] > 1 || imaginary[power] > 1) return join("names power ", power, " twice");
  }
  return {};
}

Header header_from(const Cells& names) {
  const auto raised = std::ranges::find_if(
      names, [](std::string_view name) { return name.find_first_of("^*") == 1 && named_column(name, 0); });
  Header header{.width = names.size()};
  for (std::size_t position = 0; position < names.size(); ++position) {
    std::optional<Column> column = named_column(names[position], position);
    if (!column && raised != names.end()) {
      column = plain_column(names[position], position, lower_case(*raised).front());
    }
    if (column) {
      header.columns.push_back(*column);
      header.degree = std::max(header.degree, column->power);
    } else {
      header.ignored.emplace_back(names[position]);
    }
  }
  return header;
}

}  // namespace

std::optional<Header> read_header(std::string_view line, const std::string& place) {
  Header best;
  Cells names;
  for (const char separator : separators) {
    split_cells(line, separator, names);
    drop_padding(names);
    if (Header header = header_from(names); header.columns.size() > best.columns.size()) {
      best = std::move(header);
    }
  }
  const auto is_constant = [](const Column& column) { return column.power == 0; };
  if (best.degree == 0 || std::ranges::none_of(best.columns, is_constant)) return std::nullopt;
  best.place = place;
  best.fault = find_fault(best);
  return best;
}

}  // namespace toolkit
