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

/// A column of a table that holds any double, and a gap.
inline constexpr std::size_t number_width = toolkit::longest_number + 2;

}  // namespace cli
