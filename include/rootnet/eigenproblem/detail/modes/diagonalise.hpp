#pragma once

// The symmetric-definite eigenproblem of one piece: Cholesky's reduction, Householder's tridiagonal form and
// the implicit QR algorithm. Eigen's solver for it took half of a whole solve. At this fixed size, with whole
// columns in vector registers, it is several times faster.

#include <rootnet/network/detail/product.hpp>
#include <rootnet/simd.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace rootnet::detail {

/// Finds X with X' S X = 1 and X' M X diagonal, for symmetric M and positive definite S of order N.
template <class T, int N>
class Diagonalisation {
 public:
  static constexpr int rows = (N + 7) / 8 * 8;  ///< A whole number of registers. The spare rows are zero.
  using Matrix = Eigen::Matrix<T, rows, N>;

  Eigen::Array<T, N, 1> values;  ///< Descending.
  Matrix vectors;

  /// Overwrites both matrices.
  ROOTNET_NOINLINE Diagonalisation(Matrix& s, Matrix& m) {
    Matrix x = Matrix::Identity();
    simd::dispatch([&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA { whiten<simd::PackOf<T, Isa>>(s, x); },
                   simd::Wide{});
    multiply(s, m, x.template topRows<N>());
    for (int j = 0; j < N; ++j) {
      for (int i = 0; i < N; ++i) vectors(i, j) = s(j, i);
    }
    multiply(m.template topRows<N>(), vectors.template topRows<N>(), x.template topRows<N>());

    // With a norm near 1, squares cannot leave the range of the numbers.
    const T scale = std::max(m.diagonal().maxCoeff(), std::numeric_limits<T>::min());
    m *= 1 / scale;
    Diagonal d{}, e{};
    simd::dispatch(
        [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
          tridiagonalise<simd::PackOf<T, Isa>>(m, x, d, e);
          iterate<simd::PackOf<T, Isa>>(d, e, x);
        },
        simd::Wide{});

    // The values come out nearly in order.
    std::array<int, N> order{};
    for (int j = 0; j < N; ++j) {
      int i = j;
      for (; i > 0 && d[order.begin()[i - 1]] < d[j]; --i) order.begin()[i] = order.begin()[i - 1];
      order.begin()[i] = j;
    }
    for (int j = 0; j < N; ++j) {
      values[j] = scale * d[order.begin()[j]];
      vectors.col(j) = x.col(order.begin()[j]);
    }
  }

 private:
  using Diagonal = Eigen::Array<T, rows, 1>;
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();

  /// to += factor * from
  template <class P>
  ROOTNET_INLINE static void add(T* to, T factor, const T* from) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < rows; i += P::size)
      mul_add(P(factor), P::load(from + i), P::load(to + i)).store(to + i);
  }

  /// The combination of the columns from `first` on.
  template <class P>
  ROOTNET_INLINE static void combine(Diagonal& sum, const Matrix& columns, const Diagonal& factors,
                                     int first) {
    P sums[rows / P::size];
#pragma GCC unroll 6
    for (P& part : sums) part = 0;
    for (int j = first; j < N; ++j) {
#pragma GCC unroll 6
      for (std::size_t i = 0; i < rows / P::size; ++i) {
        sums[i] = mul_add(P(factors[j]), P::load(&columns(0, j) + i * P::size), sums[i]);
      }
    }
#pragma GCC unroll 6
    for (std::size_t i = 0; i < rows / P::size; ++i) sums[i].store(sum.data() + i * P::size);
  }

  /// Turns x = 1 into the inverse of the Cholesky factor of s.
  template <class P>
  ROOTNET_INLINE static void whiten(Matrix& s, Matrix& x) {
    Diagonal floors;
    for (int j = 0; j < N; ++j) floors[j] = epsilon * std::abs(s(j, j));
    for (int j = 0; j < N; ++j) {
      // Only coefficients that span 16 digits on one piece meet the floor, and the error estimate sees that.
      const T inverse = 1 / std::max(s(j, j), floors[j]);
      for (int k = j + 1; k < N; ++k) {
        const T factor = -s(k, j) * inverse;
        add<P>(&s(0, k), factor, &s(0, j));
        add<P>(&x(0, k), factor, &x(0, j));
      }
      const T root = std::sqrt(inverse);
      for (int i = 0; i <= j; ++i) x(i, j) *= root;
    }
  }

  /// Leaves the diagonal in d and the subdiagonal in e, and applies the reflections to x.
  template <class P>
  ROOTNET_INLINE static void tridiagonalise(Matrix& a, Matrix& x, Diagonal& d, Diagonal& e) {
    Diagonal v, u, y;
    for (int k = 0; k < N; ++k) {
      d[k] = a(k, k);
      T square = 0;
      for (int i = 0; i < rows; ++i) v[i] = i > k ? a(i, k) : 0;
      for (int i = k + 1; i < N; ++i) square += v[i] * v[i];
      e[k] = 0;
      if (square < epsilon * epsilon * epsilon) continue;
      e[k] = -std::copysign(std::sqrt(square), v[k + 1]);
      const T beta = 1 / (square - v[k + 1] * e[k]);
      v[k + 1] -= e[k];
      combine<P>(u, a, v, k + 1);
      combine<P>(y, x, v, k + 1);
      T overlap = 0;
      for (int i = k + 1; i < N; ++i) overlap += u[i] * v[i];
      add<P>(u.data(), -beta * overlap / 2, v.data());
      for (int j = k + 1; j < N; ++j) {
        add<P>(&a(0, j), -beta * v[j], u.data());
        add<P>(&a(0, j), -beta * u[j], v.data());
        add<P>(&x(0, j), -beta * v[j], y.data());
      }
    }
  }

  /// QR steps with Wilkinson's shift, which deflate from the bottom, where the values are small.
  template <class P>
  ROOTNET_INLINE static void iterate(Diagonal& d, Diagonal& e, Matrix& x) {
    constexpr T negligible = epsilon / 16;
    for (int last = N - 1, steps = 0; last > 0 && steps < 30 * N;) {
      int first = last;
      while (first > 0 && std::abs(e[first - 1]) > negligible) --first;
      if (first == last) {
        --last;
        continue;
      }
      ++steps;
      const T half_gap = (d[last - 1] - d[last]) / 2;
      const T square = e[last - 1] * e[last - 1];
      T g = d[first] - d[last] +
            square / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + square), half_gap));
      T sine = 1;
      T cosine = 1;
      T p = 0;
      for (int i = first; i < last; ++i) {
        const T f = sine * e[i];
        const T b = cosine * e[i];
        // Taking the root and the inverse side by side shortens the chain from one rotation to the next.
        const T radius_squared = std::max(f * f + g * g, std::numeric_limits<T>::min());
        const T inverse = 1 / radius_squared;
        const T radius = std::sqrt(radius_squared);
        if (i > first) e[i - 1] = radius;
        sine = f * inverse * radius;
        cosine = g * inverse * radius;
        const T diagonal = d[i] - p;
        const T r = ((d[i + 1] - diagonal) * f + 2 * g * b) * inverse;
        p = f * r;
        d[i] = diagonal + p;
        g = g * r - b;
#pragma GCC unroll 6
        for (std::size_t row = 0; row < rows; row += P::size) {
          const P left = P::load(&x(0, i) + row);
          const P right = P::load(&x(0, i + 1) + row);
          mul_add(P(cosine), left, sine * right).store(&x(0, i) + row);
          mul_add(P(cosine), right, -sine * left).store(&x(0, i + 1) + row);
        }
      }
      d[last] -= p;
      e[last - 1] = g;
    }
  }
};

}  // namespace rootnet::detail
