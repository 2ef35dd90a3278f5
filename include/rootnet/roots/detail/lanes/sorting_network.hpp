#pragma once

#include <rootnet/simd/layout.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace rootnet::detail {

/// Above this degree one polynomial fills the lanes by itself, and a batch is solved row by row.
inline constexpr std::size_t max_tile_degree = 40;

/// Batcher's merge exchange (Knuth, The Art of Computer Programming 3, algorithm 5.2.2 M). Its comparisons
/// do not depend on the data, so each lane can sort a row of its own.
class SortingNetwork {
 public:
  explicit SortingNetwork(std::size_t n) {
    const std::size_t top = std::bit_ceil(n) / 2;
    for (std::size_t p = top; p > 0; p /= 2) {
      for (std::size_t q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
        for (std::size_t i = 0; i + d < n; ++i) {
          if ((i & p) == r)
            pairs_[size_++] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i + d)};
        }
      }
    }
  }

  /// Puts `keys`, which hold no NaN, in ascending order, and moves the other arrays' items along.
  template <class Lanes, class T, class... Arrays>
  ROOTNET_INLINE void sort(const Lanes& lanes, T* keys, Arrays... arrays) const {
    for (std::size_t k = 0, size = size_; k < size; ++k) {
      const std::size_t i = pairs_[k][0];
      const std::size_t j = pairs_[k][1];
      const auto swapped = lanes.load(keys, j) < lanes.load(keys, i);
      const auto exchange = [&](T* array) ROOTNET_INLINE_LAMBDA {
        const auto first = lanes.load(array, i);
        const auto second = lanes.load(array, j);
        lanes.store(array, i, select(swapped, second, first));
        lanes.store(array, j, select(swapped, first, second));
      };
      (exchange(keys), ..., exchange(arrays));
    }
  }

 private:
  static_assert(max_tile_degree <= 40, "40 items take 283 comparisons");
  std::array<std::array<std::uint8_t, 2>, 283> pairs_;
  std::size_t size_ = 0;
};

}  // namespace rootnet::detail
