#pragma once

#include <toolkit/plot.hpp>
#include <toolkit/text.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace cli {

enum class Format { table, csv, json, plot, svg };

inline const std::map<std::string, Format> formats{{"table", Format::table},
                                                   {"csv", Format::csv},
                                                   {"json", Format::json},
                                                   {"plot", Format::plot},
                                                   {"svg", Format::svg}};

inline bool is_picture(Format format) { return format == Format::plot || format == Format::svg; }

inline std::string draw(const toolkit::Plot& plot, Format format) {
  return toolkit::draw(plot, format == Format::svg ? toolkit::Canvas::svg : toolkit::Canvas::text);
}

/// The longest double, and a gap.
inline constexpr std::size_t number_width = 26;

/// Appends a cell of a table, aligned to the right.
inline void append_cell(std::string& text, std::string_view cell, std::size_t width) {
  text.append(cell.size() < width ? width - cell.size() : 1, ' ').append(cell);
}

}  // namespace cli
