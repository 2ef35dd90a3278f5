#pragma once

#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/simd/complex.hpp>
#include <rootnet/simd/dispatch.hpp>
#include <rootnet/simd/pack.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

namespace rootnet::detail {

using simd::max_lanes;

/// The length of an array of n items for each of `Rows` rows. A single row's last pack may overhang, and
/// an array that follows starts on a whole pack.
template <std::size_t Rows>
constexpr std::size_t padded(std::size_t n) {
  return Rows == 1 ? (n + max_lanes - 1) / max_lanes * max_lanes : n * Rows;
}

/// Complex numbers as two arrays. For real numbers `im` is never read.
template <class T>
struct Column {
  T* re;
  T* im;

  static Column take(Scratch& scratch, std::size_t count) {
    T* const both = scratch.take<T>(2 * count);
    return {both, both + count};
  }
};

/// Maps lanes to data, so that each kernel serves single calls and batches alike. Arrays interleave
/// `Rows` polynomials: item i of row r is at i Rows + r. With one row, the lanes of a pack run across
/// consecutive items. With more, they run across the rows, starting at `first_row`.
template <class P, std::size_t Rows>
struct Layout {
  using Pack = P;
  using Mask = typename P::Mask;
  using Complex = simd::Complex<P>;
  using T = typename P::Value;

  static constexpr std::size_t items_per_pack = Rows == 1 ? P::size : 1;
  static constexpr std::size_t rows_per_pack = Rows == 1 ? 1 : P::size;

  std::size_t first_row;

  ROOTNET_INLINE std::size_t at(std::size_t i) const { return Rows == 1 ? i : i * Rows + first_row; }

  /// Each lane's own item, for the pack that starts at item i.
  ROOTNET_INLINE P load(const T* array, std::size_t i) const { return P::load(array + at(i)); }
  ROOTNET_INLINE Complex load(const Column<T>& column, std::size_t i) const {
    return {load(column.re, i), load(column.im, i)};
  }
  ROOTNET_INLINE void store(T* array, std::size_t i, const P& x) const { x.store(array + at(i)); }
  ROOTNET_INLINE void store(const Column<T>& column, std::size_t i, const Complex& z) const {
    store(column.re, i, z.re);
    store(column.im, i, z.im);
  }

  /// Item k of each lane's row.
  ROOTNET_INLINE P spread(const T* array, std::size_t k) const {
    if constexpr (Rows == 1) {
      return array[k];
    } else {
      return load(array, k);
    }
  }
  template <bool IsComplex>
  ROOTNET_INLINE simd::RealOrComplex<P, IsComplex> spread(const Column<T>& column, std::size_t k) const {
    if constexpr (IsComplex) {
      return {spread(column.re, k), spread(column.im, k)};
    } else {
      return spread(column.re, k);
    }
  }

  /// The inverse of `spread`: lanes of one row must agree.
  ROOTNET_INLINE void put(T* array, std::size_t k, const P& x) const {
    if constexpr (Rows == 1) {
      array[k] = x[0];
    } else {
      store(array, k, x);
    }
  }

  /// Each lane's item of a table that all rows share.
  ROOTNET_INLINE static P lookup(const T* table, std::size_t i) {
    if constexpr (Rows == 1) {
      return P::load(table + i);
    } else {
      return table[i];
    }
  }

  /// The number of each lane's item.
  ROOTNET_INLINE static P index(std::size_t i) {
    if constexpr (items_per_pack == 1) {
      return static_cast<int>(i);
    } else {
      return P(static_cast<int>(i)) + P::load(ramp<T>.data());
    }
  }

  /// The lane, if any, that holds item j in the pack that starts at item i.
  ROOTNET_INLINE static Mask is_item(std::size_t i, std::size_t j) {
    return P::load(spike<T>.data() + max_lanes - std::min(j - i, max_lanes)) > 0;
  }

  /// For each item of a pack, the largest up to it in its row. `before` carries that from pack to pack.
  ROOTNET_INLINE static P running_max(const P& items, P& before) {
    P x = max(items, before);
    if constexpr (items_per_pack > 1) x = max(x, x.template shifted<1>());
    if constexpr (items_per_pack > 2) x = max(x, x.template shifted<2>());
    if constexpr (items_per_pack > 4) x = max(x, x.template shifted<4>());
    if constexpr (items_per_pack > 8) x = max(x, x.template shifted<8>());
    before = items_per_pack == 1 ? x : P(x[P::size - 1]);
    return x;
  }

  /// Whether the mask holds anywhere in the lane's row.
  ROOTNET_INLINE static Mask any_in_row(const Mask& mask) {
    if constexpr (items_per_pack == 1) {
      return mask;
    } else {
      return P(int{any(mask)}) > 0;
    }
  }

 private:
  template <class Number>
  static constexpr std::array<Number, max_lanes> ramp{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  template <class Number>
  static constexpr std::array<Number, 2 * max_lanes> spike{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
};

/// Calls `kernel(layout)` for each pack of rows, on the best instruction set for `T`. See `simd::dispatch`
/// for the width.
template <class T, std::size_t Rows, class Kernel, class Width = simd::Narrow>
ROOTNET_INLINE void in_lanes(const Kernel& kernel, [[maybe_unused]] Width width = {}) {
  const auto run = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using Lanes = Layout<simd::Pack<T, Isa>, Rows>;
    for (std::size_t row = 0; row < Rows; row += Lanes::rows_per_pack) kernel(Lanes{row});
  };
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    simd::dispatch(run, width);
  } else {
    run(simd::OneLane{});
  }
}

}  // namespace rootnet::detail
