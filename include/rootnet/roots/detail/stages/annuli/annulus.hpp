#pragma once

// How an annulus is cut into cells, and which terms of the polynomial matter on it.

#include <rootnet/roots/detail/stages/polygon.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>

namespace rootnet::detail {

/// The powers whose terms can matter on one circle. Levels are binary logarithms of the sizes of terms.
struct TermRange {
  static constexpr double depth = 90;

  Corner largest;
  double floor;  ///< No term before `first` or after `last` has a higher level.
  double first;
  double last;

  ROOTNET_COLD TermRange(std::span<const Corner> polygon, double log_radius) {
    const auto level = [&](std::size_t i) { return polygon[i].level(log_radius); };
    std::size_t peak = 0;
    while (peak + 1 < polygon.size() && level(peak + 1) > level(peak)) ++peak;
    largest = polygon[peak];
    floor = level(peak) - depth;
    // Where the polygon crosses the floor between two corners.
    const auto crossing = [&](std::size_t above, std::size_t below) {
      const double share = (level(above) - floor) / (level(above) - level(below));
      return polygon[above].power + share * (polygon[below].power - polygon[above].power);
    };
    std::size_t low = peak;
    std::size_t high = peak;
    while (low > 0 && level(low - 1) > floor) --low;
    while (high + 1 < polygon.size() && level(high + 1) > floor) ++high;
    first = low == 0 ? 0 : std::floor(crossing(low, low - 1));
    last = high + 1 == polygon.size() ? polygon.back().power : std::ceil(crossing(high, high + 1));
  }
};

/// A ring of nearly square cells. About each cell's centre c, a polynomial in x models
/// p(c (1 + unit x)) / (c^first (1 + unit x)^pivot 2^scale).
struct Annulus {
  static constexpr std::size_t min_cells = 64;
  static constexpr std::size_t min_order = 24;
  static constexpr std::size_t max_order = 56;
  /// The models hold for |x| up to this. The corners of a cell are below 0.59.
  static constexpr double reach = 0.625;
  /// From the order of the model on, each term of a binomial series is at most this share of the one before.
  static constexpr double tail_ratio = 0.75;

  std::size_t cells;  ///< A power of two.
  double unit = 8 / static_cast<double>(cells);
  double half_side = std::numbers::pi / static_cast<double>(cells);  ///< In angle and in log |z|.
  double log_radius = 0;
  std::size_t order = 0;  ///< The number of terms in a model.
  std::size_t first = 0;
  std::size_t last = 0;
  double pivot = 0;
  double scale = 0;
  double dropped = 0;       ///< At least the sum of the terms before `first` and after `last`, within reach.
  double roots_inside = 0;  ///< As the polygon has it.

  /// The annulus of fewest cells, but no fewer than `cells`, on which no term adds over 2^-bits of the
  /// largest to a model's tail. It lies outside the circle |z| = 2^edge if `side` is 1, inside it if -1, and
  /// astride it if 0.
  ROOTNET_COLD static Annulus beside(std::span<const Corner> polygon, double edge, double side,
                                     std::size_t cells, double bits) {
    for (;; cells *= 2) {
      Annulus annulus{std::max(cells, min_cells)};
      cells = annulus.cells;
      annulus.log_radius = edge + side * annulus.log_half_width();
      if (annulus.fit(polygon, bits)) return annulus;
    }
  }

  double log_half_width() const { return half_side * std::numbers::log2e; }

 private:
  /// Chooses the terms, the pivot and the order. Returns false if no order is high enough.
  ROOTNET_COLD bool fit(std::span<const Corner> polygon, double bits) {
    const double inwards = std::log2(1 - reach * unit);
    const double outwards = std::log2(1 + reach * unit);
    const TermRange inner(polygon, log_radius + inwards);
    const TermRange outer(polygon, log_radius + outwards);
    const Corner largest = TermRange(polygon, log_radius).largest;
    first = static_cast<std::size_t>(inner.first);
    last = static_cast<std::size_t>(outer.last);
    roots_inside = largest.power;
    const double base = inner.first * log_radius;
    scale = std::round(largest.level(log_radius) - base);

    for (order = min_order; order <= max_order; order += 8) {
      if (!choose_pivot(polygon, largest, bits)) continue;
      // Inequality (A1) of docs/proofs.md.
      const auto bound = [&](double count, const TermRange& range, double growth) {
        return count > 0 ? 2 * count * std::exp2(range.floor - pivot * growth - base - scale) : 0;
      };
      dropped =
          bound(inner.first, inner, inwards) + bound(polygon.back().power - outer.last, outer, outwards);
      return true;
    }
    return false;
  }

  /// The term of power k adds about (|k - pivot| h)^order / order! of itself to a model's error at a relative
  /// distance h. So each sampled term allows the pivot within some distance, which is longer for a smaller
  /// term.
  bool choose_pivot(std::span<const Corner> polygon, const Corner& largest, double bits) {
    constexpr std::size_t samples = 16;
    constexpr double stirling = 4;  // log2 of sqrt(2 pi order), in the formula for order!
    const auto terms = static_cast<double>(order);
    auto low = static_cast<double>(first);
    auto high = static_cast<double>(last);
    for (std::size_t i = 0; i <= samples + 1; ++i) {
      const std::size_t sampled = first + (last - first) * i / samples;
      const double k = i > samples ? largest.power : static_cast<double>(sampled);
      const Corner* const edge =
          &polygon[first_edge_after(polygon, [&](const Corner&, const Corner& b) { return b.power < k; })];
      const Corner here{k, edge->height - (k - edge->power) * log_modulus_of(edge[0], edge[1])};
      const double depth = largest.level(log_radius) - here.level(log_radius);
      const double accurate =
          std::exp2((depth + stirling - bits) / terms) / std::numbers::e / (reach * unit) - 0.5;
      const double distance = terms * std::min(accurate, tail_ratio / (reach * unit) - 1);
      low = std::max(low, k - distance);
      high = std::min(high, k + distance);
    }
    pivot = std::round((low + high) / 2);
    return low <= high;
  }
};

}  // namespace rootnet::detail
