#pragma once

// The first cells of a search for the roots of a polynomial.

#include <rootnet/roots/detail/real/brackets.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace rootnet::detail::isolation {

/// A power of two between 1 and the geometric mean of the sizes of the roots.
template <class Real>
ROOTNET_INLINE double typical_size(const Real* a, std::size_t degree) {
  const auto exponent = [](double x) { return static_cast<int>(std::bit_cast<std::uint64_t>(x) << 1 >> 53); };
  const int mean = std::clamp((exponent(a[0]) - exponent(a[degree])) / static_cast<int>(degree), -1000, 1000);
  return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + mean) << 52);
}

/// Whether a cover depends on `typical_size`.
inline bool needs_size(double low, double high) { return low < -1 || high > 1; }

/// Takes in roots that count though they are just beyond a bound, even if the interval is a point.
inline constexpr double padding = 0x1p-21;

/// Covers an interval in ascending order, in x up to `size` and in 1 / x beyond, and returns the number of
/// octets, 1 or 2. Without `Overlapping`, the cells only meet, as nearly as rounding lets them.
template <class P, bool Overlapping>
ROOTNET_INLINE std::size_t lay_cover(double low, double high, double size, std::size_t degree,
                                     Octet* octets) {
  struct Piece {
    double from;
    double to;
    double chart;
  };
  Piece pieces[4];
  std::size_t count = 0;
  if (low < -size) pieces[count++] = {1 / low, 1 / std::min(high, -size), 2};
  if (low < 0 && high > -size) pieces[count++] = {std::max(low, -size), std::min(high, 0.0), 1};
  if (high > 0 && low < size) pieces[count++] = {std::max(low, 0.0), std::min(high, size), 1};
  if (high > size) pieces[count++] = {1 / std::max(low, size), 1 / high, 2};
  if (count == 0) pieces[count++] = {low, high, 1};

  // Roots of a high degree crowd towards the typical size, and so do the cells.
  const double crowding = degree <= 5 ? 0 : 1 - 5.0 / static_cast<int>(degree);
  for (std::size_t first = 0; first < count; first += 2) {
    const Piece& a = pieces[first];
    const bool shared = first + 1 < count;
    const Piece& b = shared ? pieces[first + 1] : a;
    for (std::size_t i = 0; i < octet_size; i += P::size) {
      const P number = P::load(lane_numbers + i);
      const auto second = number > 3;
      const P from = select(second, P(b.from), P(a.from));
      const P to = select(second, P(b.to), P(a.to));
      const P width = shared ? 2.0 / octet_size : 1.0 / octet_size;
      P middle = (shared ? select(second, number - 4, number) + 0.5 : number + 0.5) * width;
      P half = 0.5 * width;
      if (crowding > 0) {  // moves each edge t to t + bulge t (1 - t)
        const P bulge = select(abs(to) > abs(from), P(crowding), P(-crowding));
        const P stretch = mul_add(bulge, 1 - 2 * middle, P(1));
        middle = mul_add(bulge, middle * (1 - middle) - half * half, middle);
        half *= stretch;
      }
      const P centre = mul_add(middle, to - from, from);
      half *= abs(to - from);
      if (Overlapping) half = mul_add(half, P(overlap), mul_add(abs(centre), P(padding), P(0x1p-100)));
      Cells<P>{centre, half, select(second, P(b.chart), P(a.chart))}.store(octets[first / 2], i);
    }
  }
  return (count + 1) / 2;
}

struct Cover {
  std::size_t octets;
  Octet octet[2];
};

}  // namespace rootnet::detail::isolation
