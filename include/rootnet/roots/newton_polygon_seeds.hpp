#pragma once

#include <rootnet/roots/detail/lanes/closed_forms.hpp>
#include <rootnet/roots/seeder.hpp>

#include <cstddef>
#include <limits>
#include <numeric>

namespace rootnet {
namespace detail {

/// Walks the upper convex hull of the points (k, log2 |a_k|). An edge of width m and slope s stands for
/// m roots of modulus near 2^-s (Ostrowski, 1940; Bini, 1996).
template <class Lanes, class T>
ROOTNET_INLINE void newton_polygon(const Lanes& lanes, std::size_t degree, const T* logs, T* log_moduli) {
  using P = typename Lanes::Pack;
  P height = lanes.spread(logs, 0);
  P edge_end = 0;
  P slope = 0;
  P here = 0;
  for (std::size_t i = 0; i < degree; ++i, here += 1) {
    if (const auto at_corner = edge_end <= here; any(at_corner)) {
      P steepest = std::numeric_limits<T>::lowest();
      P width = 1;
      P run = 1;
      for (std::size_t k = i + 1; k <= degree; ++k, run += 1) {
        const P rise = (lanes.spread(logs, k) - height) / run;
        width = max(width, where(rise >= steepest, run));
        steepest = max(rise, steepest);
      }
      edge_end = select(at_corner, here + width, edge_end);
      slope = select(at_corner, steepest, slope);
    }
    lanes.put(log_moduli, i, -slope);
    height += slope;
  }
}

/// The angles, in turns, of a regular n-gon's corners, visited in strides near the golden angle. Any
/// run of them is spread evenly, so each circle's seeds are, and circles of like radius interleave.
template <class T>
void spread_angles(std::size_t degree, T* turns) {
  constexpr T tilt = 0.25;  // seeds symmetric about the real axis could stay so for ever
  std::size_t stride = (degree * 382 + 500) / 1000;
  while (std::gcd(stride, degree) != 1) ++stride;
  const T spacing = 1 / static_cast<T>(static_cast<int>(degree));
  for (std::size_t i = 0, corner = 0; i < degree; ++i) {
    turns[i] = (static_cast<T>(static_cast<int>(corner)) + tilt) * spacing;
    corner += corner + stride < degree ? stride : stride - degree;
  }
}

}  // namespace detail

/// The default: circles whose radii are read off the sizes of the coefficients. Up to degree 4 the
/// closed formulas give better seeds for less, and are used instead.
struct NewtonPolygonSeeds {
  static constexpr bool defers_to_formulas = true;
  static constexpr bool is_fallback = true;

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    const std::size_t n = lanes.degree();
    if (n <= detail::max_closed_form_degree) {
      detail::seed_by_closed_form(lanes);
      return lanes.all();
    }
    float* const logs = lanes.scratch(0);
    float* const log_moduli = lanes.scratch(1);
    float* const turns = lanes.scratch(2);
    for (std::size_t k = 0; k <= n; k += Lanes::items_per_pack) {
      lanes.store(logs, k, rough_log2(taxicab(lanes.coefficients_from(k))));
    }
    detail::spread_angles(n, turns);
    detail::newton_polygon(lanes, n, logs, log_moduli);
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      lanes.set(i, unit_vector(lanes.lookup(turns, i)) * exp2(lanes.load(log_moduli, i)));
    }
    return lanes.all();
  }
};

}  // namespace rootnet
