#pragma once

// How a file of polynomials is laid out, as its first lines and the user's options tell.

#include "cells.hpp"
#include "header.hpp"
#include "lines.hpp"

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

enum class Order { unstated, ascending, descending };

struct ReadOptions {
  Order order = Order::unstated;
  Decimal decimal = Decimal::unsettled;
  std::string columns{};  ///< A header to use in place of the file's own.
  bool mixed_degrees = false;
};

struct Layout {
  Line first_row{};
  char separator = ',';
  Decimal decimal = Decimal::point;
  std::optional<Header> header{};
  std::size_t width = 0;             ///< Cells in the first row.
  std::vector<std::string> notes{};  ///< What was passed over, which the user should be told.

  /// The file is one polynomial, with a coefficient on each line.
  bool is_column() const { return separator == no_separator; }
};

/// Throws std::invalid_argument if there is no row, or if the layout would have to be guessed.
Layout find_layout(const std::deque<Line>& head, const std::string& source, const ReadOptions& options);

/// A row without the brackets of `[1, 2, 3]` or `[1 2 3];`.
std::string_view unbracketed(std::string_view line);

}  // namespace toolkit
