#pragma once

#include <rootnet/simd/layout.hpp>

#include <complex>
#include <cstddef>

namespace rootnet::detail {

/// The n iterates of each row.
template <std::size_t Rows>
struct Iterates {
  Column<float> points;

  Iterates(std::size_t n, Scratch& scratch) : points(Column<float>::take(scratch, padded<Rows>(n))) {}

  std::complex<float> operator()(std::size_t row, std::size_t i) const {
    return {points.re[i * Rows + row], points.im[i * Rows + row]};
  }
};

}  // namespace rootnet::detail
