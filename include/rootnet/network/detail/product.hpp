#pragma once

// Eigen is bound to the instruction set of the build, which is SSE2 for most users. This product
// takes AVX2 and FMA at run time, and is shaped for matrices that fit in the cache.

#include <rootnet/simd.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <type_traits>

namespace rootnet::detail {

/// out = a b. The columns of `out` and `a` are contiguous, so lanes run down them.
template <class T>
struct Product {
  using Index = Eigen::Index;

  Index rows, columns, depth;
  T* out;
  Index out_stride;
  const T* a;
  Index a_stride;
  const T* b;
  Index b_row_stride, b_column_stride;

  void compute() const {
    simd::dispatch([this]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
      using Wide = simd::PackOf<T, Isa>;
      if (rows >= Index{Wide::size}) return this->template sweep_down<Wide>();
      this->template sweep_down<simd::Single<T>>();
    });
  }

 private:
  // Ten sums hide the latency of two FMA units, and leave registers for the factors.
  static constexpr int tile_packs = 2;
  static constexpr int tile_columns = 5;

  // A last tile that would stick out is moved back, and computes some entries a second time.
  template <class P>
  ROOTNET_INLINE void sweep_down() const {
    constexpr Index lanes = P::size;
    constexpr Index height = tile_packs * lanes;
    Index row = 0;
    for (; rows >= height && rows - row > lanes; row += height)
      sweep_across<P, tile_packs>(std::min(row, rows - height));
    for (; row < rows; row += lanes) sweep_across<P, 1>(std::min(row, rows - lanes));
  }

  template <class P, int Packs>
  ROOTNET_INLINE void sweep_across(Index row) const {
    if (columns < tile_columns) {
      for (Index column = 0; column < columns; ++column) tile<P, Packs, 1>(row, column);
      return;
    }
    for (Index column = 0; column < columns; column += tile_columns) {
      tile<P, Packs, tile_columns>(row, std::min(column, columns - tile_columns));
    }
  }

  // -O2 does not unroll by itself, and the sums would then live in memory.
  template <class P, int Packs, int Columns>
  ROOTNET_INLINE void tile(Index row, Index column) const {
    constexpr Index lanes = P::size;
    P sums[Columns * Packs];
#pragma GCC unroll 10
    for (P& sum : sums) sum = 0;
    const T* left = a + row;
    const T* right = b + column * b_column_stride;
    for (Index k = 0; k < depth; ++k) {
#pragma GCC unroll 10
      for (int i = 0; i < Columns * Packs; ++i) {
        sums[i] = mul_add(P::load(left + k * a_stride + i % Packs * lanes),
                          P(right[k * b_row_stride + i / Packs * b_column_stride]), sums[i]);
      }
    }
#pragma GCC unroll 10
    for (int i = 0; i < Columns * Packs; ++i)
      sums[i].store(out + (column + i / Packs) * out_stride + row + i % Packs * lanes);
  }
};

/// out = a b, for an `out` of the right size. If it is stored by columns, so is `a`; if by rows, so is `b`.
template <class Out, class A, class B>
void multiply(Out&& out, const A& a, const B& b) {
  if constexpr (std::remove_reference_t<Out>::IsRowMajor) {
    multiply(out.transpose(), b.transpose(), a.transpose());
  } else {
    static_assert(!A::IsRowMajor);
    Product<typename A::Scalar>{out.rows(), out.cols(),    a.cols(), out.data(),    out.colStride(),
                                a.data(),   a.colStride(), b.data(), b.rowStride(), b.colStride()}
        .compute();
  }
}

}  // namespace rootnet::detail
