#pragma once

#include "text.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace toolkit {

struct Line {
  std::size_t number = 0;
  std::string text{};
};

/// Whether a line starts with # or %, and not because its first cell is a spreadsheet's error.
inline bool is_comment(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('#')) return text.starts_with('%');
  // Such errors, in any language, are like #N/A, #DIV/0! or #NAME?.
  constexpr std::size_t longest_abbreviation = 6;  // the bytes of #N/A in Cyrillic
  const std::string_view cell = text.substr(0, text.find_first_of(",;|\t "));
  const bool abbreviated = cell.size() <= longest_abbreviation && cell.find('/', 2) < cell.size() - 1;
  return !abbreviated && cell != "#NV" && !(cell.size() > 2 && (cell.ends_with('!') || cell.ends_with('?')));
}

/// The lines of a stream that are not blank, whether they end in LF, CRLF or CR.
class LineReader {
 public:
  /// Enough for a million complex coefficients at full length.
  static constexpr std::size_t max_line_bytes = 64 << 20;

  LineReader(std::istream& input, std::string source) : input_(input), source_(std::move(source)) {}

  /// The first lines that `next` will return: `count` of them, unless they are very long or run out.
  const std::deque<Line>& peek(std::size_t count) {
    const std::size_t start = bytes_;
    while (waiting_.size() < count && bytes_ - start < max_line_bytes && read_more()) {
    }
    return waiting_;
  }

  std::optional<Line> next() {
    while (waiting_.empty()) {
      if (!read_more()) return std::nullopt;
    }
    Line line = std::move(waiting_.front());
    waiting_.pop_front();
    return line;
  }

  const std::string& source() const { return source_; }
  std::size_t bytes_read() const { return bytes_; }

 private:
  bool read_more() {
    input_.getline(buffer_.get(), max_line_bytes);
    if (input_.bad()) reject("cannot read ", source_);
    const auto size = static_cast<std::size_t>(input_.gcount());
    if (size == 0) return false;
    std::string_view text(buffer_.get(), input_.good() ? size - 1 : size);
    if (text.find('\0') != std::string_view::npos || text.starts_with("\xFF\xFE")) {
      reject(source_, " is UTF-16 or binary, not plain text; save it as CSV in UTF-8");
    }
    if (input_.fail()) reject(source_, ", line ", count_ + 1, " is over ", max_line_bytes >> 20, " MB long");
    bytes_ += size;

    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    do {
      const std::string_view line = text.substr(0, text.find('\r'));
      ++count_;
      // A spreadsheet saves a blank row as bare separators.
      if (line.find_first_not_of(" \t,;|\"") != std::string_view::npos) {
        waiting_.push_back({count_, std::string(line)});
      }
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    } while (!text.empty());
    return true;
  }

  std::istream& input_;
  std::string source_;
  /// Left unset, so that only the part which lines reach takes up memory.
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(max_line_bytes);
  std::deque<Line> waiting_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace toolkit
