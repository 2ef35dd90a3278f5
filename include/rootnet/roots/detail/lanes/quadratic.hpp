#pragma once

// The quadratic formula in twice the precision, which needs no polishing. docs/proofs.md bounds its error.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <cmath>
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

  ROOTNET_INLINE void load(std::size_t row, const Real* a) {
    coefficients_[row] = a[0];
    coefficients_[Rows + row] = a[1];
    coefficients_[2 * Rows + row] = a[2];
  }

  template <class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE void solve(const Lanes& lanes) {
    using Word = DoubleWord<P>;
    const P a = lanes.spread(coefficients_.data(), 2);
    const P h = -0.5 * lanes.spread(coefficients_.data(), 1);
    const P c = lanes.spread(coefficients_.data(), 0);
    const Word square = Word::product(h, h);
    const Word product = Word::product(a, c);
    const Word leading = Word::sum(square.high, -product.high);
    const Word discriminant = Word::sum(leading.high, leading.low + (square.low - product.low));
    const Word root = discriminant.root_of_size();
    Word larger = Word::sum(abs(h), root.high);
    larger.low += root.low;

    // Real roots are larger / a and c / larger, with the sign of h. A pair is h / a +- i root / a.
    const auto real = discriminant.high > 0;
    const P sign = select(h < 0, P(-1), P(1));
    const P first =
        sign * (select(real, larger, Word{abs(h)}) / Word{a}) + 0;  // + 0 clears the sign of a zero
    const P second = sign * (select(real, Word{c}, root) / select(real, larger, Word{a}));

    const auto equal = abs(leading.high) + abs(square.low - product.low) <= 0;
    const auto apart = abs(discriminant.high) >= 0x1p20 * u * u * (square.high + abs(product.high));
    const auto moderate = (abs(a) + abs(h) + abs(c) < range) & (min(abs(a), abs(c)) > 1 / range);
    lanes.put(left_.data(), 0, select(real, min(first, second), first));
    lanes.put(right_.data(), 0, select(real, max(first, second), first));
    lanes.put(height_.data(), 0, where(!(real | equal), abs(second)));
    lanes.put(multiplicity_.data(), 0, where(moderate, where(apart, P(1)) + where(equal, P(2))));
  }

  /// Writes the row's result if it is proved.
  ROOTNET_INLINE bool write(std::size_t row, const Destination<Real>& out) const {
    const auto multiplicity = static_cast<int>(multiplicity_[row]);
    if (multiplicity == 0) return false;
    const auto place = [&](std::size_t i, W re, W im) {
      const W radius = 1.05 * u * (std::abs(re) + height_[row]);
      out.set(i, static_cast<Real>(re), static_cast<Real>(im), static_cast<Real>(radius), multiplicity);
    };
    place(0, left_[row], 0 - height_[row]);
    place(1, right_[row], height_[row]);
    *out.report = {.degree = 2};
    return true;
  }

 private:
  static constexpr double u = std::numeric_limits<Real>::epsilon() / 2;
  /// Its square, even times u^2, is a normal number.
  static constexpr double range = std::is_same_v<Real, float> ? 0x1p38 : 0x1p340;

  std::array<W, 3 * Rows> coefficients_;
  // The roots are left - i height and right + i height.
  std::array<W, Rows> left_;
  std::array<W, Rows> right_;
  std::array<W, Rows> height_;
  std::array<W, Rows> multiplicity_;  // 0 where nothing is proved
};

}  // namespace rootnet::detail
