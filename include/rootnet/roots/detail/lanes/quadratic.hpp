#pragma once

// The quadratic formula in twice the precision, which needs no polishing. The labels (Q1) to (Q3) are those
// of docs/proofs.md.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/roots/detail/lanes/ordering.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace rootnet::detail {

/// Solves `Rows` real quadratics, but none that is oddly scaled or whose roots differ only in their last
/// digits.
template <class Real, std::size_t Rows>
class Quadratics {
 public:
  using W = Working<Real>;

  /// Takes `count` rows that stand back to back.
  ROOTNET_INLINE void load(const Real* rows, std::size_t count) {
    const auto load_row = [&](std::size_t row, const Real* a) ROOTNET_INLINE_LAMBDA {
      coefficients_[row] = a[0];
      coefficients_[Rows + row] = a[1];
      coefficients_[2 * Rows + row] = a[2];
    };
    if (count == Rows) {
      for (std::size_t row = 0; row < Rows; ++row) load_row(row, rows + 3 * row);
    } else {
      for (std::size_t row = 0; row < Rows; ++row) load_row(row, rows + 3 * std::min(row, count - 1));
    }
  }

  /// Returns the rows that have two simple roots, proved.
  template <class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE RowSet solve(const Lanes& lanes) {
    const P a = lanes.spread(coefficients_.data(), 2);
    const P h = -0.5 * lanes.spread(coefficients_.data(), 1);
    const P c = lanes.spread(coefficients_.data(), 0);
    const Parts<P> parts = std::is_same_v<W, Real> ? in_two_words(a, h, c) : in_one_word(a, h, c);

    const auto real = parts.discriminant > 0;
    const P sign = select(h < 0, P(-1), P(1));
    const P first = sign * parts.first + 0;  // + 0 clears the sign of a zero
    const P second = sign * parts.second;
    const P left = select(real, min(first, second), first);
    const P right = select(real, max(first, second), first);
    const P height = where(!(real | parts.equal), abs(second));
    const auto put = [&](std::size_t i, const P& re, const P& im) ROOTNET_INLINE_LAMBDA {
      lanes.put(re_.data(), i, re);
      lanes.put(im_.data(), i, im);
      lanes.put(radii_.data(), i, (radius_share * u) * (abs(re) + height));
    };
    put(0, left, 0 - height);
    put(1, right, height);

    const auto apart = abs(parts.discriminant) >= (least_discriminant * u * u) * mul_add(h, h, abs(a * c));
    const auto moderate = (abs(a) + abs(h) + abs(c) < range) & (min(abs(a), abs(c)) > 1 / range);
    double_roots_ |= rows_where(lanes, moderate & parts.equal);
    return rows_where(lanes, moderate & apart);
  }

  /// Whether `write` gives the row's double root, proved.
  bool has_double_root(std::size_t row) const { return ((double_roots_ >> row) & 1U) != 0; }

  ROOTNET_INLINE void write(std::size_t row, std::complex<Real>* roots, Real* radii) const {
    roots[0] = {static_cast<Real>(re_[row]), static_cast<Real>(im_[row])};
    roots[1] = {static_cast<Real>(re_[Rows + row]), static_cast<Real>(im_[Rows + row])};
    radii[0] = static_cast<Real>(radii_[row]);
    radii[1] = static_cast<Real>(radii_[Rows + row]);
  }

 private:
  static constexpr double u = std::numeric_limits<Real>::epsilon() / 2;
  static constexpr double least_discriminant = 0x1p20;  ///< (Q1), in u^2 S
  static constexpr double radius_share = 1.05;          ///< (Q2), in u (|re| + |im|)
  /// (Q3): its square, even times u^2, is a normal number.
  static constexpr double range = std::is_same_v<Real, float> ? 0x1p38 : 0x1p340;

  /// Real roots are `first` = t / a and `second` = c / t, with t = |h| + sqrt D. A pair is `first` = |h| / a
  /// plus or minus i times `second` = sqrt(-D) / a. The sign of h is still to come.
  template <class P>
  struct Parts {
    P discriminant;
    P first;
    P second;
    typename P::Mask equal;
  };

  template <class P>
  ROOTNET_INLINE static Parts<P> in_two_words(const P& a, const P& h, const P& c) {
    using Word = DoubleWord<P>;
    const Word square = Word::product(h, h);
    const Word product = Word::product(a, c);
    const Word leading = Word::sum(square.high, -product.high);
    const Word discriminant = Word::sum(leading.high, leading.low + (square.low - product.low));
    const Word root = discriminant.root_of_size();
    Word larger = Word::sum(abs(h), root.high);
    larger.low += root.low;
    const auto real = discriminant.high > 0;
    return {discriminant.high, select(real, larger, Word{abs(h)}) / Word{a},
            select(real, Word{c}, root) / select(real, larger, Word{a}),
            abs(leading.high) + abs(square.low - product.low) <= 0};
  }

  /// For floats, whose products are exact in double.
  template <class P>
  ROOTNET_INLINE static Parts<P> in_one_word(const P& a, const P& h, const P& c) {
    const P discriminant = h * h - a * c;
    const P root = sqrt(abs(discriminant));
    const P larger = abs(h) + root;
    const auto real = discriminant > 0;
    return {discriminant, select(real, larger, abs(h)) / a, select(real, c, root) / select(real, larger, a),
            abs(discriminant) <= 0};
  }

  std::array<W, 3 * Rows> coefficients_;
  std::array<W, 2 * Rows> re_;
  std::array<W, 2 * Rows> im_;
  std::array<W, 2 * Rows> radii_;
  RowSet double_roots_ = 0;
};

/// One quadratic. Returns whether what it has written is proved.
template <class Isa, class Real>
ROOTNET_INLINE bool solve_quadratic(const Real* a, const Destination<Real>& out) {
  Quadratics<Real, 1> quadratic;
  quadratic.load(a, 1);
  const bool simple = quadratic.solve(Layout<simd::PackOf<Working<Real>, Isa>, 1>{0}) != 0;
  quadratic.write(0, out.roots, out.radii);
  out.multiplicities[0] = out.multiplicities[1] = simple ? 1 : 2;
  *out.report = {.degree = 2};
  return simple || quadratic.has_double_root(0);
}

}  // namespace rootnet::detail
