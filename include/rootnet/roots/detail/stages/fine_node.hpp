#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// A point of many digits, with a rounded copy that serves for all but the closest neighbours.
struct FineNode {
  GridPoint exact;
  WideComplex z;

  FineNode() = default;
  ROOTNET_COLD explicit FineNode(const GridPoint& point) : exact(point), z(exact.rounded()) {}

  /// A node of `bits` significant bits next to this + step, which is never zero.
  ROOTNET_COLD FineNode moved(const WideComplex& step, int bits) const {
    const std::int64_t unit = std::max(z.exponent(), step.exponent()) - bits;
    GridPoint sum = exact.on_grid(unit) - GridPoint::truncated(-step, unit);
    if (sum.length() == 0) sum.re = 1;
    return FineNode(sum.on_grid(unit + sum.length() - bits));
  }

  /// Right to a relative 2^-38.
  ROOTNET_NOINLINE friend WideComplex operator-(const FineNode& a, const FineNode& b) {
    const WideComplex gap = a.z - b.z;
    return taxicab(gap) < taxicab(a.z) * 0x1p-11 ? (a.exact - b.exact).rounded() : gap;
  }
};

/// The centres of all discs. Those without digits of their own lose what lies below their leading `bits`, and
/// their radii grow by as much.
ROOTNET_COLD inline std::vector<FineNode> fine_nodes_of(State& state, int bits) {
  std::vector<FineNode> nodes(state.degree());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Disc& disc = state.discs[i];
    const std::int64_t unit = disc.centre.exponent() - bits;
    const bool is_double = disc.digits == Disc::no_digits && !disc.centre.is_zero();
    nodes[i] = FineNode(is_double ? GridPoint::truncated(disc.centre, unit) : state.job.centre_of(disc));
    if (is_double) disc.radius += power_of_two(unit + 1);
  }
  return nodes;
}

/// Sets a part of the centre to zero if the disc reaches that far, and widens the disc to make up for it.
ROOTNET_COLD inline bool snap_to_zero(BigInt& part, std::int64_t exponent, const WideReal& reach,
                                      WideReal& radius) {
  constexpr double rounding = 1.01;
  // The part is measured by itself: beside a larger one, a rounded copy could have lost it.
  const WideReal size = abs(to_wide(Dyadic{part, exponent}));
  if (!(size <= reach * rounding)) return false;
  part = 0;
  radius += size * rounding;
  return true;
}

}  // namespace rootnet::detail
