#include "row_reader.hpp"

#include "text.hpp"

#include <rootnet/roots/options.hpp>

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <functional>
#include <locale>
#include <stdexcept>
#include <string_view>

namespace toolkit {
namespace {

/// The header and the decimal mark are looked for in this many lines.
constexpr std::size_t head_lines = 1000;

/// What spreadsheets in English call a row that adds up others.
bool names_a_total(std::string_view cell) {
  const auto is = [&](std::string_view word) {
    return boost::algorithm::iequals(cell, word, std::locale::classic());
  };
  return is("total") || is("totals") || is("grand total") || is("sum");
}

/// A spreadsheet adds up its values, but saves them rounded.
bool is_nearly(const Complex& sum, const Complex& total) {
  constexpr double rounding = 1e-3;
  constexpr double cancelled = 1e-12;  // what is left of a sum that should be 0
  return std::abs(sum - total) <= (total == 0.0 ? cancelled : rounding * std::abs(total));
}

}  // namespace

RowReader::RowReader(std::istream& input, const std::string& source, const ReadOptions& options)
    : lines_(input, source),
      options_(options),
      layout_(find_layout(lines_.peek(head_lines), source, options)) {}

Rows RowReader::next(std::size_t coefficients) {
  if (failure_) std::rethrow_exception(failure_);
  Rows rows{.first = count_};
  rows.coefficients.reserve(coefficients + layout_.width);
  try {
    read_rows(coefficients, rows);
  } catch (const std::invalid_argument&) {
    if (rows.empty()) throw;
    failure_ = std::current_exception();
    rows.coefficients.resize(rows.ends.back());
  }
  count_ += rows.size();
  return rows;
}

void RowReader::read_rows(std::size_t coefficients, Rows& rows) {
  while (layout_.is_column() || rows.coefficients.size() < coefficients) {
    const std::optional<Line> line = lines_.next();
    if (!line) break;
    if (is_comment(line->text)) {
      check_comment(*line);
      continue;
    }
    if (line->number < layout_.first_row.number) continue;
    split_cells(unbracketed(line->text), layout_.separator, cells_);
    if (layout_.header) {
      append_named(*line, *layout_.header, rows.coefficients);
    } else {
      append_listed(*line, rows.coefficients);
    }
    if (rows.coefficients.size() - (rows.empty() ? 0 : rows.ends.back()) > rootnet::max_degree + 1) {
      reject(place(*line), ": the degree is above the limit of ", rootnet::max_degree);
    }
    if (!layout_.is_column()) close_row(rows);
  }
  if (layout_.is_column() && !rows.coefficients.empty()) close_row(rows);
}

/// A row's first cell may start like a comment: a label such as #3, or a spreadsheet's #### for a number.
void RowReader::check_comment(const Line& line) {
  split_cells(trim(line.text), layout_.separator, cells_);
  const std::optional<Header>& header = layout_.header;
  if (!header) drop_padding(cells_);
  if (layout_.is_column() || cells_.size() < std::max<std::size_t>(layout_.width, 2)) return;
  const std::string_view rest = cells_.front().substr(1);
  if (rest.empty() || is_space(rest.front())) return;
  const auto holds_number = [&](const Column& column) {
    return column.position == 0 || is_numeric(cells_[column.position]);
  };
  const bool labelled = header && header->columns.front().position > 0;
  const bool has_numbers =
      header ? cells_.size() >= header->width && std::ranges::all_of(header->columns, holds_number)
             : std::all_of(cells_.begin() + 1, cells_.end(), is_numeric);
  if (!has_numbers || (!labelled && is_numeric(rest))) return;
  reject(place(line), ": ", excerpt(line.text),
         " may be a row or a comment; put a label in quotes, or a space after a comment's ",
         cells_.front().front());
}

/// In any language, a row of totals has a label, comes last, and is the sum of the rows above it.
void RowReader::check_not_a_total(const Line& line, const Header& header, std::span<const Complex> row) {
  if (header.ignored.empty()) return;
  sums_.resize(row.size());
  const auto is_word = [](std::string_view cell) { return !cell.empty() && !is_numeric(cell); };
  const bool adds_up = summed_ >= 2 && std::ranges::equal(sums_, row, is_nearly) &&
                       std::ranges::any_of(cells_, is_word) &&
                       std::ranges::all_of(lines_.peek(head_lines), is_comment, &Line::text);
  if (adds_up || std::ranges::any_of(cells_, names_a_total)) {
    reject(place(line), ": this looks like a row of totals; remove it, or if it is a polynomial, ",
           adds_up ? "move it up" : "rename it");
  }
  std::ranges::transform(sums_, row, sums_.begin(), std::plus{});
  ++summed_;
}

void RowReader::close_row(Rows& rows) const {
  if (!layout_.header && options_.order == Order::descending) {
    std::ranges::reverse(std::span(rows.coefficients).subspan(rows.empty() ? 0 : rows.ends.back()));
  }
  rows.ends.push_back(rows.coefficients.size());
}

void RowReader::append_named(const Line& line, const Header& header, std::vector<Complex>& coefficients) {
  while (cells_.size() > header.width && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() != header.width) {
    reject(place(line), ": the row has ", cells_.size(), " cells, but the header has ", header.width);
  }
  const std::size_t begin = coefficients.size();
  coefficients.resize(begin + header.degree + 1);
  for (const Column& column : header.columns) {
    const Complex value = number_at(line, column.position);
    coefficients[begin + column.power] += column.imaginary ? Complex(-value.imag(), value.real()) : value;
  }
  check_not_a_total(line, header, std::span(coefficients).subspan(begin));
}

void RowReader::append_listed(const Line& line, std::vector<Complex>& coefficients) {
  drop_padding(cells_);
  if (cells_.empty()) reject(place(line), ": the row holds no coefficients");
  for (std::size_t k = 0; k < cells_.size(); ++k) coefficients.push_back(number_at(line, k));
  // A short row may as well have lost a cell as be of lower degree.
  if (cells_.size() != layout_.width && !options_.mixed_degrees) {
    reject(place(line), ": the row has ", cells_.size(), " cells, but line ", layout_.first_row.number,
           " has ", layout_.width, "; if the degrees are meant to differ, pass --mixed-degrees");
  }
}

Complex RowReader::number_at(const Line& line, std::size_t position) const {
  const std::string_view cell = cells_[position];
  const Reading reading = read_number(cell, layout_.decimal);
  if (reading.fault == Fault::none) return reading.value;
  reject(place(line), ", column ", position + 1, ": ", cell.empty() ? "the cell" : excerpt(cell), " ",
         explain(reading.fault, cell, layout_.decimal));
}

std::string RowReader::place(const Line& line) const { return join(lines_.source(), ", line ", line.number); }

}  // namespace toolkit
