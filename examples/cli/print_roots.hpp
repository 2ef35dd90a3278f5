#pragma once

#include "format.hpp"
#include "text_buffer.hpp"

#include <toolkit/solving.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace cli {

/// The output is the opening, then the text of each block of rows, then the closing. Pictures have none.
class RootPrinter {
 public:
  RootPrinter(Format format, const toolkit::SolveOptions& options);

  std::string opening(bool labelled) const;
  TextBuffer text(const toolkit::SolvedRows& rows) const;
  std::string_view closing() const { return format_ == Format::json ? "\n]\n" : ""; }

 private:
  /// Where each column of a table starts.
  struct Stops {
    std::size_t real, imag, radius, multiplicity, condition, label;
  };

  void put_table(TextBuffer& text, std::size_t row, const toolkit::SolvedRow& solved,
                 std::string_view label) const;
  void put_csv(TextBuffer& text, std::size_t row, const toolkit::SolvedRow& solved,
               std::string_view label) const;
  void put_json(TextBuffer& text, std::size_t row, const toolkit::SolvedRow& solved,
                std::string_view label) const;

  Format format_;
  bool conditions_;
  Stops at_{};
};

}  // namespace cli
