#pragma once

// How a batch reads its polynomials.

#include <rootnet/arithmetic/number.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace rootnet {

/// A view of polynomials of one degree, in any regular layout: the coefficient of x^k in row i is
/// `first[i * row_stride + k * power_stride]`. A stride may be negative, as for descending coefficients.
template <class T>
struct StridedRows {
  const T* first;
  std::size_t count;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t power_stride = 1;

  const T* data() const { return first; }
};

namespace detail {

/// The type of the coefficients of a batch.
template <class Rows>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Rows&>()))>;

/// Rows that follow each other in one vector, whose entries are `stride` apart.
template <class T>
StridedRows<T> rows_in_vector(const T* first, std::size_t size, std::size_t degree, std::ptrdiff_t stride) {
  if (size % (degree + 1) != 0) {
    throw std::invalid_argument("rootnet: " + std::to_string(size) + " coefficients are not whole rows of " +
                                std::to_string(degree + 1) + ", as degree " + std::to_string(degree) +
                                " needs");
  }
  return {first, size / (degree + 1), static_cast<std::ptrdiff_t>(degree + 1) * stride, stride};
}

/// The view of a contiguous range, or of an Eigen matrix, block or map. `degree` must be within the limit.
template <class Rows>
StridedRows<ElementOf<Rows>> view_rows(const Rows& rows, [[maybe_unused]] std::size_t degree) {
  static_assert(Coefficient<ElementOf<Rows>>,
                "rootnet: the rows must be one range of real or complex floats");
  if constexpr (std::is_same_v<Rows, StridedRows<ElementOf<Rows>>>) {
    return rows;
  } else if constexpr (requires { rows.rowStride(); }) {
    const auto height = static_cast<std::size_t>(rows.rows());
    const auto width = static_cast<std::size_t>(rows.cols());
    if (width == degree + 1) return {rows.data(), height, rows.rowStride(), rows.colStride()};
    if (width > 1 && height > 1) {
      throw std::invalid_argument("rootnet: the matrix has " + std::to_string(width) +
                                  " columns, but a row of degree " + std::to_string(degree) + " has " +
                                  std::to_string(degree + 1) + " coefficients");
    }
    return rows_in_vector(rows.data(), height * width, degree,
                          width == 1 ? rows.rowStride() : rows.colStride());
  } else {
    return rows_in_vector(std::data(rows), static_cast<std::size_t>(std::size(rows)), degree, 1);
  }
}

/// The rows from `first` up to `last`, back to back. They are copied into `copy` unless they stand so
/// already.
template <class T>
std::span<const T> back_to_back(const StridedRows<T>& rows, std::size_t degree, std::size_t first,
                                std::size_t last, std::vector<T>& copy) {
  const auto width = static_cast<std::ptrdiff_t>(degree + 1);
  const std::size_t size = (last - first) * (degree + 1);
  const auto row = [&](std::size_t i) {
    return rows.first + static_cast<std::ptrdiff_t>(i) * rows.row_stride;
  };
  if (rows.power_stride == 1 && rows.row_stride == width) return {row(first), size};
  copy.resize(size);
  T* to = copy.data();
  for (std::size_t i = first; i < last; ++i) {
    const T* const from = row(i);
    for (std::ptrdiff_t k = 0; k < width; ++k) *to++ = from[k * rows.power_stride];
  }
  return copy;
}

}  // namespace detail
}  // namespace rootnet
