#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

/// Of one polynomial's text. Enough for a million complex coefficients at the full length of a double.
inline constexpr std::size_t max_row_bytes = 64 << 20;

/// Consecutive polynomials of a file, each in ascending powers. A coefficient is the text that was typed,
/// spelled like `-1.5e3`, `1/3` or `0.1+0.3i`. numbers.hpp turns it into a number.
class Rows {
 public:
  explicit Rows(std::size_t first = 0) : first_(first) { coefficients_.reserve(block_coefficients + 1000); }

  /// How many rows came before these.
  std::size_t first() const { return first_; }
  std::size_t size() const { return ends_.size() - 1; }
  bool empty() const { return size() == 0; }
  std::size_t bytes() const { return bytes_; }

  std::span<const std::string_view> operator[](std::size_t row) const {
    return std::span(coefficients_).subspan(ends_[row], ends_[row + 1] - ends_[row]);
  }

  /// One for each row, or none.
  const std::vector<std::string>& labels() const { return labels_; }

  /// Those of all rows, end to end.
  std::span<const std::string_view> coefficients() const {
    return std::span(coefficients_).first(ends_.back());
  }

  /// A block of rows is a few milliseconds of work, and its text stays in the cache.
  bool is_full() const { return coefficients_.size() >= block_coefficients || bytes_ >= block_bytes; }

  /// Appends to the open row, which counts once it is closed.
  void add(std::string_view coefficient) {
    constexpr std::size_t page_bytes = 1 << 15;
    if (free_.size() < coefficient.size()) {
      const std::size_t size = std::max(page_bytes, coefficient.size());
      free_ = {pages_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
    }
    coefficient.copy(free_.data(), coefficient.size());
    coefficients_.emplace_back(free_.data(), coefficient.size());
    free_ = free_.subspan(coefficient.size());
    bytes_ += coefficient.size();
  }

  std::size_t open_size() const { return coefficients_.size() - ends_.back(); }

  void add_label(std::string label) {
    bytes_ += label.size();
    labels_.push_back(std::move(label));
  }

  void close(bool reversed) {
    if (reversed) std::ranges::reverse(std::span(coefficients_).subspan(ends_.back()));
    ends_.push_back(coefficients_.size());
  }

 private:
  static constexpr std::size_t block_coefficients = 1 << 13, block_bytes = 1 << 20;

  std::size_t first_;
  std::vector<std::unique_ptr<char[]>> pages_;  ///< Of the text, which never moves.
  std::span<char> free_;
  std::vector<std::string_view> coefficients_;
  std::vector<std::size_t> ends_{0};
  std::vector<std::string> labels_;
  std::size_t bytes_ = 0;
};

}  // namespace toolkit
