#pragma once

#include "cells.hpp"
#include "layout.hpp"
#include "lines.hpp"
#include "rows.hpp"

#include <cstddef>
#include <exception>
#include <istream>
#include <span>
#include <string>
#include <vector>

namespace toolkit {

/// Reads a table of polynomials in constant memory. Bad or ambiguous input throws std::invalid_argument,
/// with `source`, the line and the column in the message.
class RowReader {
 public:
  RowReader(std::istream& input, const std::string& source, const ReadOptions& options);

  /// Whole rows, until they hold `coefficients` numbers; none at the end. The rows above a bad one are
  /// returned before its exception is thrown.
  Rows next(std::size_t coefficients);

  /// Titles and columns that are passed over.
  const std::vector<std::string>& notes() const { return layout_.notes; }
  std::size_t bytes_read() const { return lines_.bytes_read(); }

 private:
  void read_rows(std::size_t coefficients, Rows& rows);
  void append_named(const Line& line, const Header& header, std::vector<Complex>& coefficients);
  void append_listed(const Line& line, std::vector<Complex>& coefficients);
  void check_comment(const Line& line);
  void check_not_a_total(const Line& line, const Header& header, std::span<const Complex> row);
  void close_row(Rows& rows) const;
  Complex number_at(const Line& line, std::size_t position) const;
  std::string place(const Line& line) const;

  LineReader lines_;
  ReadOptions options_;
  Layout layout_;
  Cells cells_;
  std::vector<Complex> sums_;  ///< Of the labelled rows so far,
  std::size_t summed_ = 0;     ///< and their number.
  std::size_t count_ = 0;
  std::exception_ptr failure_;
};

}  // namespace toolkit
