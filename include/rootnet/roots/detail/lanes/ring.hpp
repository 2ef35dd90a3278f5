#pragma once

#include <rootnet/simd/layout.hpp>

#include <complex>
#include <cstddef>

namespace rootnet::detail {

/// The n iterates of each row, stored twice over. The others of iterate i are then simply items
/// i + 1 to i + n - 1, in every lane, with no mask to leave out its own.
template <class T, std::size_t Rows>
struct Ring {
  std::size_t degree;
  Column<T> points;

  static constexpr std::size_t items(std::size_t n) { return (2 * n + (Rows == 1 ? max_lanes : 0)) * Rows; }

  Ring(std::size_t n, Scratch& scratch) : degree(n), points(Column<T>::take(scratch, items(n))) {}

  std::complex<T> operator()(std::size_t row, std::size_t i) const {
    return {points.re[i * Rows + row], points.im[i * Rows + row]};
  }

  void set(std::size_t row, std::size_t i, const std::complex<T>& z) const {
    points.re[i * Rows + row] = z.real();
    points.im[i * Rows + row] = z.imag();
  }

  /// Repeats the first n items, once they are set.
  template <class Lanes>
  ROOTNET_INLINE void close(const Lanes& lanes) const {
    for (std::size_t i = 0; i < std::max(degree, Rows == 1 ? max_lanes : 0); ++i) {
      lanes.put(points.re, degree + i, lanes.spread(points.re, i));
      lanes.put(points.im, degree + i, lanes.spread(points.im, i));
    }
  }

  template <class Lanes>
  ROOTNET_INLINE void store(const Lanes& lanes, std::size_t i, const typename Lanes::Complex& z) const {
    lanes.store(points, i, z);
    lanes.store(points, degree + i, z);
  }
};

}  // namespace rootnet::detail
