#pragma once

#include <toolkit/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace cli {

/// Text of a known greatest length, written in place. Printing roots costs more than finding them, and
/// a growing std::string would add its copies and page faults.
class TextBuffer {
 public:
  /// The last number of a column. Conjugates follow each other and differ only by a sign, so about half
  /// of all numbers can be copied from it.
  struct Column {
    double magnitude = -1;
    std::string_view digits{};
  };

  /// The caller vouches for `capacity`. Numbers are copied whole words at a time, hence the slack.
  explicit TextBuffer(std::size_t capacity)
      : data_(std::make_unique_for_overwrite<char[]>(capacity + toolkit::longest_number)),
        end_(data_.get()) {}

  std::size_t size() const { return static_cast<std::size_t>(end_ - data_.get()); }
  std::string_view view() const { return {data_.get(), size()}; }

  void put(char c) { *end_++ = c; }
  void put(std::string_view text) { end_ = std::copy(text.begin(), text.end(), end_); }
  void put_count(std::size_t count) { end_ = std::to_chars(end_, end_ + toolkit::longest_number, count).ptr; }

  void put_number(double value, Column& column, char* (*write)(char*, double) = toolkit::write_exact) {
    if (value < 0) put('-');
    if (std::abs(value) == column.magnitude) {
      std::memmove(end_, column.digits.data(), toolkit::longest_number);
    } else {
      column = {std::abs(value), {end_, write(end_, std::abs(value))}};
    }
    end_ += column.digits.size();
  }

  /// Adds spaces up to this size, and at least one.
  void pad_to(std::size_t total) { end_ = std::fill_n(end_, total > size() ? total - size() : 1, ' '); }

 private:
  std::unique_ptr<char[]> data_;
  char* end_;
};

}  // namespace cli
