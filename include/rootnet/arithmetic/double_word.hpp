#pragma once

// Lanes in twice the precision, as far as the quadratic formula needs them.

#include <rootnet/simd.hpp>

namespace rootnet::detail {

/// high + low, where `low` is about the rounding error of `high`.
template <class P>
struct DoubleWord {
  P high;
  P low = 0;

  ROOTNET_INLINE static DoubleWord sum(const P& a, const P& b) {
    const P rounded = a + b;
    const P b_part = rounded - a;
    return {rounded, (a - (rounded - b_part)) + (b - b_part)};
  }

  ROOTNET_INLINE static DoubleWord product(const P& a, const P& b) {
    const P rounded = mul_add(a, b, P(0));  // a bare product could be fused into a later sum
    return {rounded, product_residual(a, b, -rounded)};
  }

  ROOTNET_INLINE friend DoubleWord select(const typename P::Mask& mask, const DoubleWord& a,
                                          const DoubleWord& b) {
    return {select(mask, a.high, b.high), select(mask, a.low, b.low)};
  }

  /// The square root of the absolute value.
  ROOTNET_INLINE DoubleWord root_of_size() const {
    const P root = sqrt(abs(high));
    const P rest = select(high < 0, -low, low) - product_residual(root, root, -abs(high));
    return {root, rest / (root + root)};
  }

  /// Rounded to one word.
  ROOTNET_INLINE friend P operator/(const DoubleWord& a, const DoubleWord& b) {
    const P inverse = 1 / b.high;
    const P rough = a.high * inverse;
    const P rest = mul_add(-rough, b.low, a.low) - product_residual(rough, b.high, -a.high);
    return mul_add(rest, inverse, rough);
  }
};

}  // namespace rootnet::detail
