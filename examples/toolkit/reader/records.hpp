#pragma once

#include "reader.hpp"

#include <rootnet/roots/options.hpp>
#include <toolkit/text.hpp>

#include <csv.h>
#include <cstring>

namespace toolkit {

/// The records of a stream that are not blank.
class Records {
 public:
  std::string source;
  std::size_t line = 0;  ///< Where the current record starts.
  std::string text;      ///< The start of that line.
  Cells cells;
  bool comment = false, after_blank = false;
  bool may_restart = true;  ///< While this is set, all that was read is kept.

  Records(std::istream& input, std::string name, const ReadOptions& options)
      : source(std::move(name)), input_(input), options_(options) {
    csv_init(&parser_, 0);
    csv_set_blk_size(&parser_, chunk);
    unquoted_.reserve(max_row_bytes);  // it must not move, and costs only what is used
  }
  Records(const Records&) = delete;
  ~Records() { csv_free(&parser_); }

  void restart(const std::string& delimiter) {
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    mark_ = delimiter == ", " ? '\t' : delimiter[0];
    csv_set_delim(&parser_, static_cast<unsigned char>(mark_));
    delimiter_ = delimiter;
    at_ = lines_ = 0;
  }

  std::size_t bytes_kept() const { return at_; }
  std::string place() const { return join(source, ", line ", line); }

  bool next() {
    std::string_view part;
    // A spreadsheet saves a blank row as bare separators, but pandas saves a lone missing value as "".
    for (after_blank = false;; after_blank = true) {
      if (!next_line(part)) return false;
      const bool blank = part.find_first_not_of(" \t,;|\"") == nowhere && part != "\"\"";
      if (!blank && lines_ > options_.skip_rows.value_or(0)) break;
    }
    line = lines_;
    text = trim(part).substr(0, chunk);
    comment = (options_.comments ? *options_.comments : std::string_view("#%")).find(text[0]) != nowhere;
    unquoted_.clear();
    cells.clear();
    oversized_ = false;
    for (part = unbracketed(part); !split_line(part) && !comment && !oversized_;) {
      if (!next_line(part)) reject(place(), ": a quote is never closed");
    }
    csv_fini(&parser_, add_unquoted, nullptr, this);
    if (oversized_) reject(place(), " is past the limits: degree ", rootnet::max_degree, ", and 1 MB a cell");
    if (cells.empty()) cells.emplace_back();
    return true;
  }

 private:
  static constexpr std::size_t chunk = 1 << 16, max_cell_bytes = 1 << 20, max_labels = 1000;

  bool next_line(std::string_view& found) {
    std::size_t end = at_;
    while ((end += std::strcspn(&buffer_[end], "\r\n")) + 2 >= buffer_.size() && input_) {
      if (!may_restart) buffer_.erase(0, at_);
      if (!may_restart) end -= std::exchange(at_, 0);
      if (buffer_.size() > max_row_bytes) reject(source, ": no row ends within ", max_row_bytes >> 20, " MB");
      buffer_.resize(buffer_.size() + chunk);
      if (input_.read(&buffer_[buffer_.size() - chunk], chunk).bad()) reject("cannot read ", source);
      buffer_.resize(buffer_.size() - chunk + static_cast<std::size_t>(input_.gcount()));
    }
    if (at_ == buffer_.size()) return false;
    const std::string_view rest = std::string_view(buffer_).substr(end);
    if (rest.starts_with('\0')) reject(source, " is UTF-16 or binary; save it as CSV in UTF-8");
    found = {&buffer_[at_], end - at_};
    if (found.starts_with("\xEF\xBB\xBF")) found.remove_prefix(3);  // a byte-order mark
    // Python's csv module ends its lines in CR CR LF on Windows.
    at_ = end + (rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
    ++lines_;
    return true;
  }

  /// Whether the record ends with this line.
  bool split_line(std::string_view part) {
    if (delimiter_.size() > 1) part = respaced_ = replaced(part, mark_ == ' ' ? "\t" : ", ", {&mark_, 1});
    if (parser_.entry_pos == 0 && part.find('"') == nowhere) {  // nothing for libcsv to do
      for (std::size_t at = 0, end = 0; at <= part.size() && !oversized_; at = end + 1) {
        end = std::min(part.find(mark_, at), part.size());
        add_cell(trim(part.substr(at, end - at)));
      }
      return true;
    }
    csv_parse(&parser_, part.data(), part.size(), add_unquoted, nullptr, this);
    csv_parse(&parser_, "\n", 1, add_unquoted, nullptr, this);
    oversized_ |= parser_.entry_pos > max_cell_bytes;
    return parser_.entry_pos == 0;
  }

  static void add_unquoted(void* data, std::size_t size, void* records) {
    Records& self = *static_cast<Records*>(records);
    self.oversized_ |= self.unquoted_.size() + size >= max_row_bytes;
    if (self.oversized_) return;
    self.unquoted_.append(static_cast<const char*>(data), size).push_back(self.mark_);
    self.add_cell(trim({&self.unquoted_.back() - size, size}));
  }

  /// A run of spaces is one delimiter, and no delimiter parts `(1,2)` or `1 + 2i`.
  void add_cell(std::string_view cell) {
    oversized_ |= cell.size() > max_cell_bytes || cells.size() > rootnet::max_degree + max_labels;
    if (mark_ == ' ' && cell.empty()) return;
    const bool sign = mark_ == ' ' && (cell == "+" || cell == "-");
    if (cells.empty() || !(unfinished_ || sign)) cells.push_back(cell);
    cells.back() = {cells.back().begin(), cell.end()};
    unfinished_ = sign || (cells.back().starts_with('(') && cell.find(')') == nowhere);
  }

  std::istream& input_;
  const ReadOptions& options_;
  csv_parser parser_{};
  std::string delimiter_, buffer_, respaced_, unquoted_;
  char mark_ = ',';  ///< Stands for the delimiter.
  std::size_t at_ = 0, lines_ = 0;
  bool unfinished_ = false, oversized_ = false;
};

}  // namespace toolkit
