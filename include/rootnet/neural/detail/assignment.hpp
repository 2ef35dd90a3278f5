#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Pairs n rows with n columns at the least total cost, by shortest augmenting paths (Jonker and
/// Volgenant, 1987). Rows that agree on who takes which cheapest column need no path at all.
class Assignment {
 public:
  explicit Assignment(std::size_t n)
      : n_(n), column_of_(n), row_of_(n), reached_from_(n), columns_(n), prices_(n), distances_(n) {}

  /// Each row's column. The costs are finite, and row i starts at `costs + i * stride`.
  std::span<const std::size_t> solve(const float* costs, std::size_t stride) {
    std::fill(row_of_.begin(), row_of_.end(), nobody);
    std::fill(prices_.begin(), prices_.end(), 0.0F);
    for (std::size_t row = 0; row < n_; ++row) {
      const std::size_t column = cheapest(costs + row * stride);
      column_of_[row] = row_of_[column] == nobody ? column : nobody;
      if (row_of_[column] == nobody) row_of_[column] = row;
    }
    for (std::size_t row = 0; row < n_; ++row) {
      if (column_of_[row] == nobody) augment(row, costs, stride);
    }
    return column_of_;
  }

 private:
  static constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();

  std::size_t cheapest(const float* costs) const {
    std::size_t best = 0;
    float least = costs[0];
    for (std::size_t column = 1; column < n_; ++column) {
      best = costs[column] < least ? column : best;
      least = std::min(least, costs[column]);
    }
    return best;
  }

  // Dijkstra's search from `start` to a free column. The prices keep each assigned row on its cheapest
  // column, so that no step has a negative length.
  void augment(std::size_t start, const float* costs, std::size_t stride) {
    std::iota(columns_.begin(), columns_.end(), std::size_t{0});
    std::fill(distances_.begin(), distances_.end(), std::numeric_limits<float>::infinity());
    std::size_t open = n_;  // the columns from here on have their final distance
    std::size_t column = 0;
    float base = 0;
    for (std::size_t row = start; row != nobody;) {
      std::size_t nearest = 0;
      float least = std::numeric_limits<float>::infinity();
      for (std::size_t k = 0; k < open; ++k) {
        const std::size_t j = columns_[k];
        const float distance = base + costs[row * stride + j] - prices_[j];
        reached_from_[j] = distance < distances_[j] ? row : reached_from_[j];
        distances_[j] = std::min(distances_[j], distance);
        nearest = distances_[j] < least ? k : nearest;
        least = std::min(least, distances_[j]);
      }
      column = columns_[nearest];
      std::swap(columns_[nearest], columns_[--open]);
      row = row_of_[column];
      if (row != nobody) base = least - (costs[row * stride + column] - prices_[column]);
    }
    for (const std::size_t j : std::span(columns_).subspan(open))
      prices_[j] += distances_[j] - distances_[column];
    while (column != nobody) {
      row_of_[column] = reached_from_[column];
      std::swap(column, column_of_[reached_from_[column]]);
    }
  }

  std::size_t n_;
  std::vector<std::size_t> column_of_;
  std::vector<std::size_t> row_of_;
  std::vector<std::size_t> reached_from_;
  std::vector<std::size_t> columns_;
  std::vector<float> prices_;
  std::vector<float> distances_;
};

}  // namespace rootnet::detail
