#pragma once

// From a line to cells, and from a cell to a number.

#include <complex>
#include <string_view>
#include <vector>

namespace toolkit {

using Complex = std::complex<double>;
using Cells = std::vector<std::string_view>;

/// Those that are tried, in order of preference.
inline constexpr std::string_view separators = ",;\t| ";

/// The separator of a file that has one cell per line.
inline constexpr char no_separator = '\n';

/// Fills `cells`, trimmed and unquoted. Quotes and parentheses hold a cell together. A space as the
/// separator stands for any run of blanks, except those around the sign of `1 + 2i`.
void split_cells(std::string_view line, char separator, Cells& cells);

/// Drops the empty cells with which spreadsheets pad a row.
void drop_padding(Cells& cells);

/// `unsettled` takes either mark, but refuses 1.234 and 1,234, which may be thousands.
enum class Decimal { unsettled, point, comma };

enum class Fault { none, empty, not_a_number, not_finite, out_of_range, ambiguous, parenthesised };

struct Reading {
  Complex value{};
  Fault fault = Fault::none;
};

/// Reads `1.5`, `1.5D+03`, `1+2i`, `1 - 2j`, `-i`, NumPy's `(1+2j)` and C++'s `(1,2)`.
Reading read_number(std::string_view cell, Decimal decimal);

/// Whether the cell is meant as a number, even one that `read_number` refuses.
bool is_numeric(std::string_view cell);

/// Whether the cell is like 1.234 or 12,345.
bool may_group_thousands(std::string_view cell);

/// What is wrong with a cell that `read_number` refused, and how to mend it.
std::string_view explain(Fault fault, std::string_view cell, Decimal decimal);

}  // namespace toolkit
