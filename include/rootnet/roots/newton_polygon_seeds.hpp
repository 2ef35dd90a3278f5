#pragma once

#include <rootnet/roots/detail/lanes/closed_forms.hpp>
#include <rootnet/roots/seeder.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <numeric>

namespace rootnet {
namespace detail {

/// The upper convex hull of the points (k, log2 |a_k|). An edge of width m and slope s stands for m roots
/// of modulus near 2^-s (Ostrowski, 1940; Bini, 1996).
template <class T>
ROOTNET_NOINLINE void newton_polygon(std::size_t degree, const T* logs, T* log_moduli) {
  for (std::size_t corner = 0; corner < degree;) {
    T rise = logs[corner + 1] - logs[corner];
    T width = 1;
    T run = 2;
    for (std::size_t k = corner + 2; k <= degree; ++k, run += 1) {
      if ((logs[k] - logs[corner]) * width >= rise * run) {
        rise = logs[k] - logs[corner];
        width = run;
      }
    }
    const auto roots = static_cast<std::size_t>(width);
    std::fill_n(log_moduli + corner, roots, -rise / width);
    corner += roots;
  }
}

/// Seeds stand on the corners of a regular n-gon, visited in strides near the golden angle. Any run of them
/// is spread evenly, so each circle's seeds are, and circles of like radius interleave.
constexpr std::size_t golden_stride(std::size_t degree) {
  std::size_t stride = (degree * 382 + 500) / 1000;
  while (std::gcd(stride, degree) != 1) ++stride;
  return stride;
}

/// The n-gon is turned by this share of a side, since seeds symmetric about the real axis could stay so.
inline constexpr float polygon_tilt = 0.25;

/// The angles of the seeds, in turns.
template <class T>
void spread_angles(std::size_t degree, T* turns) {
  const std::size_t stride = golden_stride(degree);
  const T spacing = 1 / static_cast<T>(static_cast<int>(degree));
  for (std::size_t i = 0, corner = 0; i < degree; ++i) {
    turns[i] = (static_cast<T>(static_cast<int>(corner)) + polygon_tilt) * spacing;
    corner += corner + stride < degree ? stride : stride - degree;
  }
}

/// Up to here, seeds come from tables and without a branch.
inline constexpr std::size_t max_tabulated_degree = 48;

/// Item `max_tabulated_degree - (k - i)` is 1 / (k - i) for k > i. From there on it is NaN.
inline constexpr auto inverse_widths = [] {
  std::array<float, max_tabulated_degree + max_lanes> table{};
  for (std::size_t at = 0; at < table.size(); ++at) {
    table[at] = at < max_tabulated_degree ? 1 / static_cast<float>(max_tabulated_degree - at)
                                          : std::numeric_limits<float>::quiet_NaN();
  }
  return table;
}();

/// The same polygon in n^2 / 2 steps that never branch. The steepest chord to the right of a corner is an
/// edge, and that of any other point is steeper than the edge above it. So the hull's slope after point i
/// is the least of those slopes up to i.
template <class Lanes>
ROOTNET_INLINE void small_newton_polygon(const Lanes& lanes, std::size_t degree, const float* logs,
                                         float* log_moduli) {
  using P = typename Lanes::Pack;
  P largest = std::numeric_limits<float>::lowest();
  for (std::size_t i = 0; i < degree; i += Lanes::items_per_pack) {
    const P height = lanes.load(logs, i);
    P fall = std::numeric_limits<float>::max();
    for (std::size_t k = i + 1; k <= degree; ++k) {
      const P inverse_width = lanes.lookup(inverse_widths.data(), max_tabulated_degree + i - k);
      fall = min((height - lanes.spread(logs, k)) * inverse_width, fall);  // passes over NaN
    }
    lanes.store(log_moduli, i, lanes.running_max(fall, largest));
  }
}

inline constexpr auto golden_strides = [] {
  std::array<float, max_tabulated_degree + 1> table{};
  for (std::size_t n = 1; n < table.size(); ++n) table[n] = static_cast<float>(golden_stride(n));
  return table;
}();

}  // namespace detail

/// The default: circles whose radii are read off the sizes of the coefficients. Up to degree 4 the
/// closed formulas give better seeds for less, and are used instead.
struct NewtonPolygonSeeds {
  static constexpr bool is_fallback = true;

  static constexpr bool suffice(std::size_t degree) { return degree <= detail::max_closed_form_degree; }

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
    const bool tabulated = Lanes::rows > 1 || n <= detail::max_tabulated_degree;
    if (tabulated) {
      detail::small_newton_polygon(lanes, n, logs, log_moduli);
    } else {
      detail::newton_polygon(n, logs, log_moduli);
      detail::spread_angles(n, turns);
    }
    const float spacing = 1 / static_cast<float>(static_cast<int>(n));
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      const auto angle =
          tabulated ? mul_add(lanes.index(i), detail::golden_strides[n], detail::polygon_tilt) * spacing
                    : lanes.lookup(turns, i);
      lanes.set(i, unit_vector(angle) * exp2(lanes.load(log_moduli, i)));
    }
    return lanes.all();
  }
};

}  // namespace rootnet
