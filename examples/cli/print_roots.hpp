#pragma once

#include "format.hpp"
#include "text_buffer.hpp"

#include <toolkit/solving.hpp>

#include <string>
#include <string_view>

namespace cli {

/// The output is the opening, then the text of each block of rows, then the closing. Pictures have none.
std::string roots_opening(Format format, bool labelled);
TextBuffer roots_text(const toolkit::SolvedRows& rows, Format format);
std::string_view roots_closing(Format format);

}  // namespace cli
