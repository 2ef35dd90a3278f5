#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/detail/stages/gershgorin.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rootnet::detail {

/// A point of many digits, with a rounded copy that serves for all but the closest neighbours.
struct Node {
  GridPoint exact;
  WideComplex z;

  explicit Node(GridPoint point) : exact(std::move(point)), z(exact.rounded()) {}

  /// The nearest node of `bits` significant bits to this + step, which is never zero.
  ROOTNET_COLD Node moved(const WideComplex& step, int bits) const {
    const std::int64_t unit = std::max(z.exponent(), step.exponent()) - bits;
    GridPoint sum = exact.on_grid(unit) - GridPoint::truncated(-step, unit);
    if (sum.re.is_zero() && sum.im.is_zero()) sum.re = 1;
    const std::int64_t length = std::max(bit_length(sum.re), bit_length(sum.im));
    return Node(sum.on_grid(unit + length - bits));
  }

  /// The mirror image in the real axis if that is in the upper half-plane, else the node itself.
  ROOTNET_COLD Node folded() const { return Node({exact.re, abs(exact.im), exact.exponent}); }

  /// Right to a relative 2^-38.
  friend WideComplex operator-(const Node& a, const Node& b) {
    const WideComplex gap = a.z - b.z;
    return taxicab(gap) < taxicab(a.z) * 0x1p-11 ? exact_gap(a, b) : gap;
  }

 private:
  ROOTNET_NOINLINE static WideComplex exact_gap(const Node& a, const Node& b) {
    return (a.exact - b.exact).rounded();
  }
};

}  // namespace rootnet::detail
