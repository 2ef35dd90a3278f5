#pragma once

// The state of a search: cells that may hold roots, and brackets that hold exactly one.

#include <rootnet/roots/detail/real/compensated.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace rootnet::detail::isolation {

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Only the kernels that run often get a copy for AVX-512.
template <bool Often>
using WideIf = std::conditional_t<Often, simd::Wide, simd::Narrow>;

/// Cells are examined eight at a time, whatever the width of a pack.
inline constexpr std::size_t octet_size = 8;
alignas(64) inline constexpr double lane_numbers[octet_size]{0, 1, 2, 3, 4, 5, 6, 7};

/// Cells are this much wider than their share. So no rounding opens a gap between two, and a root on a
/// round number is not on an edge.
inline constexpr double overlap = 1 + 0x1p-10;

struct alignas(64) Octet {
  double centre[octet_size];
  double half[octet_size];
  double chart[octet_size];  ///< 1 for x, and 2 for y = 1 / x.
};

template <class P>
struct Cells {
  P centre;
  P half;
  P chart;

  ROOTNET_INLINE static Cells load(const Octet& octet, std::size_t i) {
    return {P::load(octet.centre + i), P::load(octet.half + i), P::load(octet.chart + i)};
  }
  ROOTNET_INLINE void store(Octet& octet, std::size_t i) const {
    centre.store(octet.centre + i);
    half.store(octet.half + i);
    chart.store(octet.chart + i);
  }
  ROOTNET_INLINE typename P::Mask reversed() const { return chart > 1; }
  ROOTNET_INLINE P at(const P& s) const { return mul_add(half, s, centre); }

  /// For one cell in every lane: its eighths from number i on, each widened by a factor.
  ROOTNET_INLINE Cells eighths(std::size_t i, double widening) const {
    alignas(64) static constexpr double middles[]{-0.875, -0.625, -0.375, -0.125, 0.125, 0.375, 0.625, 0.875};
    return {at(P::load(middles + i)), half * (widening / octet_size), chart};
  }
  ROOTNET_INLINE void cut(Octet& parts, double widening) const {
    for (std::size_t i = 0; i < octet_size; i += P::size) eighths(i, widening).store(parts, i);
  }
};

/// How well the roots are wanted. All work is in double.
struct Target {
  /// Newton's last step must be right to a quarter of this, relative to the root.
  double unit;
  /// Roots beyond these are left to the exact solver, which knows the ends of the range.
  double smallest;
  double largest;

  template <class Real>
  static constexpr Target of() {
    return std::is_same_v<Real, float> ? Target{0x1p-28, 0x1p-100, 0x1p100} : Target{u, 0x1p-480, 0x1p480};
  }

  /// Two values of one root are closer than this,
  constexpr double same_root() const { return 3 * unit; }
  /// and each is at least this far inside its bracket, so that closer values are of one root.
  constexpr double margin() const { return 8 * unit; }
};

/// Intervals that hold exactly one root each, a simple one. Neighbours may overlap, and hold the same root.
class Brackets {
 public:
  std::size_t count = 0;
  double failed_at = nan;  ///< In x, where a search failed.

  static constexpr std::size_t capacity_for(std::size_t roots) {
    return (2 * roots / octet_size + 6) * octet_size;
  }
  static constexpr std::size_t doubles_for(std::size_t capacity) { return 5 * capacity; }

  Brackets(double* memory, std::size_t capacity) : memory_(memory), capacity_(capacity) {}

  double* guess() const { return memory_; }
  double* left() const { return memory_ + capacity_; }
  double* right() const { return memory_ + 2 * capacity_; }
  /// The cell's chart, with the sign of f at `left`.
  double* signed_chart() const { return memory_ + 3 * capacity_; }
  /// In x, whatever the chart. NaN until it is proved.
  double* root() const { return memory_ + 4 * capacity_; }

  std::span<const double> roots() const { return {root(), count}; }

  bool has_room(std::size_t more) const { return count + more + octet_size <= capacity_; }

  template <class P>
  ROOTNET_INLINE void add(unsigned lanes, const P& x, const P& from, const P& to, const P& chart) {
    x.store_lanes(guess() + count, lanes);
    from.store_lanes(left() + count, lanes);
    to.store_lanes(right() + count, lanes);
    chart.store_lanes(signed_chart() + count, lanes);
    count += static_cast<std::size_t>(std::popcount(lanes));
  }

  /// The brackets from `first` up to `last`, as a list of their own.
  Brackets part(std::size_t first, std::size_t last) const {
    Brackets some(memory_ + first, capacity_);
    some.count = last - first;
    return some;
  }

  /// Which lanes of the pack at i hold a bracket.
  template <class P>
  ROOTNET_INLINE typename P::Mask present(std::size_t i) const {
    return P::load(lane_numbers) < P(static_cast<int>(count - i));
  }

 private:
  double* memory_;
  std::size_t capacity_;
};

/// An estimate of a root in its chart, and Newton's step from there.
template <class P>
struct LastStep {
  P point;
  P step;
  typename P::Mask
      proved;  ///< There is a root within Target::unit / 4 of point + step, relative to its size.

  /// Whether that root is the one of the bracket.
  ROOTNET_INLINE typename P::Mask lands_in(const P& left, const P& right, const P& scale,
                                           const Target& target) const {
    const P clearance = min(point - left + step, right - point - step);
    return proved & (clearance > target.margin() * scale) & (scale < target.largest) &
           (scale > target.smallest);
  }

  /// The root in x, with a single rounding that matters.
  ROOTNET_INLINE P root(const typename P::Mask& reversed) const {
    const P inverse = 1 / point;
    const P miss = mul_add(-inverse, step, product_residual(-inverse, point, P(1)));
    return select(reversed, mul_add(inverse, mul_add(miss, miss, miss), inverse), point + step);
  }
};

}  // namespace rootnet::detail::isolation
