#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

/// A column that holds a coefficient, or one part of it.
struct Column {
  std::size_t position = 0;
  std::size_t power = 0;
  bool imaginary = false;
};

/// A line of names such as `id,a0,a1,a2`, `x^2 x 1` or `a0_re;a0_im;a1_re;a1_im`.
struct Header {
  std::string place{};  ///< Where it stands, for messages.
  std::size_t width = 0;
  std::size_t degree = 0;
  std::vector<Column> columns{};
  std::vector<std::string> ignored{};  ///< The names of the other columns.
  std::string fault{};                 ///< Set if a power is missing or stands twice.
};

/// Nothing, unless the line names at least two powers, 0 among them. Names that start at 1 say nothing
/// about the order: MATLAB's p1 is the highest coefficient.
std::optional<Header> read_header(std::string_view line, const std::string& place);

}  // namespace toolkit
