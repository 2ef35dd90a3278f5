#pragma once

#include <rootnet/optimize/detail/vectors.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace rootnet::detail::opt {

/// The factor R of A = R'R. It is as fast as Eigen's LLT, whose blocked products would cost each program
/// seconds to compile.
class Cholesky {
 public:
  /// Factors the matrix of the given size whose entry (i, j), for i <= j, is `entry(i, j)`. Returns whether
  /// it is positive definite.
  template <class Entry>
  bool compute(Eigen::Index size, const Entry& entry) {
    size_ = size;
    const Eigen::Index padded =
        (size + width - 1) / width * width;  // by the identity, so no block is partial
    r_.resize(padded, padded);
    inverse_diagonal_.resize(padded);
    for (Eigen::Index first = 0; first < padded; first += panel) {
      const Eigen::Index last = std::min(first + panel, padded);
      for (Eigen::Index i = 0; i < last; ++i) {
        for (Eigen::Index j = std::max(first, i); j < last; ++j)
          r_(i, j) = j < size ? entry(i, j) : i == j ? 1 : 0;
      }
      if (!factor_panel(first, last)) return false;
    }
    return true;
  }

  double operator()(Eigen::Index i, Eigen::Index j) const { return r_(i, j); }

  /// v = A^-1 v
  void solve(Eigen::VectorXd& v) const {
    for (Eigen::Index k = 0; k < size_; ++k)
      v[k] = (v[k] - inner_product(column(k), v.data(), k)) * inverse_diagonal_[k];
    for (Eigen::Index k = size_; k-- > 0;) {
      v[k] *= inverse_diagonal_[k];
      add_multiple(v.data(), -v[k], column(k), k);
    }
  }

  /// The sum of the first `count` diagonal entries of A^-1.
  [[nodiscard]] double inverse_trace(Eigen::Index count) const {
    const Eigen::Index n = r_.rows();
    Eigen::MatrixXd block(n, width);
    double trace = 0;
    for (Eigen::Index first = 0; first < count; first += width) {
      block.setZero();
      for (Eigen::Index j = first; j < std::min(count, first + width); ++j) block(j, j - first) = 1;
      substitute(block.data(), first, first, n);
      trace += inner_product(block.data(), block.data(), block.size());
    }
    return trace;
  }

 private:
  static constexpr Eigen::Index width = 4;
  static constexpr Eigen::Index panel = 32;  // columns that share each fetch of an earlier one

  [[nodiscard]] const double* column(Eigen::Index j) const { return r_.data() + j * r_.rows(); }

  bool factor_panel(Eigen::Index first, Eigen::Index last) {
    for (Eigen::Index row = 0; row < first; row += width) {
      for (Eigen::Index j = first; j < last; j += width) substitute(&r_(0, j), 0, row, row + width);
    }
    for (Eigen::Index j = first; j < last; j += width) {
      substitute(&r_(0, j), 0, first, j);
      if (!factor_corner(j)) return false;
    }
    return true;
  }

  bool factor_corner(Eigen::Index first) {
    for (Eigen::Index j = first; j < first + width; ++j) {
      for (Eigen::Index i = first; i < j; ++i)
        r_(i, j) = (r_(i, j) - inner_product(column(i), column(j), i)) * inverse_diagonal_[i];
      const double square = r_(j, j) - inner_product(column(j), column(j), j);
      if (!(square > 0)) return false;
      r_(j, j) = std::sqrt(square);
      inverse_diagonal_[j] = 1 / r_(j, j);
    }
    return true;
  }

  // Solves rows [begin, end) of R'X = B in place, for `width` columns that are zero above `top`. Two rows at
  // a time make eight sums, which fill the registers.
  void substitute(double* x, Eigen::Index top, Eigen::Index begin, Eigen::Index end) const {
    using Pair = Eigen::Array2d;
    const Eigen::Index stride = r_.rows();
    for (Eigen::Index i = begin; i < end; i += 2) {
      const double* upper = column(i);
      const double* lower = column(i + 1);
      std::array<Pair, 2 * width> sums;
#pragma GCC unroll 8
      for (Pair& sum : sums) sum.setZero();
      for (Eigen::Index k = top; k < i; k += 2) {
        const Pair a = Pair::Map(upper + k);
        const Pair b = Pair::Map(lower + k);
#pragma GCC unroll 4
        for (std::size_t c = 0; c < width; ++c) {
          const Pair known = Pair::Map(x + static_cast<Eigen::Index>(c) * stride + k);
          sums[2 * c] += a * known;
          sums[2 * c + 1] += b * known;
        }
      }
#pragma GCC unroll 4
      for (std::size_t c = 0; c < width; ++c) {
        double* next = x + static_cast<Eigen::Index>(c) * stride + i;
        next[0] = (next[0] - sums[2 * c].sum()) * inverse_diagonal_[i];
        next[1] = (next[1] - sums[2 * c + 1].sum() - lower[i] * next[0]) * inverse_diagonal_[i + 1];
      }
    }
  }

  Eigen::Index size_ = 0;
  Eigen::MatrixXd r_;
  Eigen::VectorXd inverse_diagonal_;
};

}  // namespace rootnet::detail::opt
