#pragma once

// The tile, for a polynomial that the router could not give it: one that is large, widely scaled, a factor of
// another, or not in doubles.

#include <rootnet/roots/detail/lanes/polish.hpp>
#include <rootnet/roots/detail/stages/polygon_seeds.hpp>
#include <rootnet/roots/detail/state.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/seeder.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <utility>

namespace rootnet::detail {

/// log2 of the factors in q(x) = p(2^variable x) / 2^value, whose largest coefficient is near 1.
struct Balance {
  double variable;
  double value = 0;
  double lower_end = 0;       ///< log2 of the smaller of q's first and last coefficients.
  std::size_t too_small = 0;  ///< The roots of q that may be out of the range of float.
  std::size_t too_large = 0;

  Balance(std::span<const Term> terms, double slope) : variable(slope), value(terms.front().exponent) {
    const std::size_t n = terms.size() - 1;
    const auto order = [&](std::size_t k) { return terms[k].exponent + static_cast<double>(k) * variable; };
    for (std::size_t k = 1; k <= n; ++k) value = std::max(value, order(k));
    lower_end = std::min(order(0), order(n)) - value;
    for (std::size_t k = 0; order(k) - value <= -float_orders; ++k) ++too_small;
    for (std::size_t k = n; order(k) - value <= -float_orders; --k) ++too_large;
  }

  std::size_t outliers() const { return too_small + too_large; }

  /// Whether the tile's proof is about p: a power of two changes no digit, and its bounds need the ends in
  /// range.
  bool keeps_proof() const {
    return variable == std::round(variable) && lower_end > 10 - std::log2(taylor_range);
  }
};

/// The first scaling that brings all roots into the range of float. With `may_approximate`, failing that, one
/// that brings in nearly all.
inline std::optional<Balance> balance(std::span<const Term> terms, bool may_approximate) {
  const auto n = static_cast<double>(terms.size() - 1);
  // Equal ends put the geometric mean of the roots at 1.
  const double level = (terms.front().exponent - terms.back().exponent) / n;
  std::optional<Balance> best;
  for (const double variable : {0.0, std::round(level), level}) {
    const Balance tried(terms, variable);
    const bool is_in_range = std::abs(tried.value) + std::abs(n * variable) < 0x1p30;
    if (is_in_range && tried.outliers() == 0 && (may_approximate || tried.keeps_proof())) return tried;
    if (is_in_range && may_approximate && 4 * tried.outliers() < terms.size() &&
        (!best || tried.outliers() < best->outliers()))
      best = tried;
  }
  return best;
}

/// Two iterates may have been polished to one root. Returns each root once.
inline std::span<Disc> without_repeats(std::span<Disc> roots) {
  sort_discs(roots);
  std::size_t kept = 0;
  for (const Disc& root : roots) {
    const std::complex<double> z = position(root.centre);
    const double margin = (std::abs(z.real()) + std::abs(z.imag())) * same_root_distance *
                          std::numeric_limits<double>::epsilon();
    bool repeated = false;
    for (std::size_t j = kept; j > 0 && z.real() - position(roots[j - 1].centre).real() <= margin; --j)
      repeated = repeated || std::abs(z.imag() - position(roots[j - 1].centre).imag()) <= margin;
    if (!repeated) roots[kept++] = root;
  }
  return roots.first(kept);
}

/// Takes over what a tile found for p(2^variable x), before any root is certified. Its proof may have been
/// about rounded coefficients.
inline void adopt(State& state, const TileOutcome& outcome, double variable, bool is_proof) {
  Report& report = state.job.report;
  report.sweeps += outcome.report.sweeps;
  report.seeds_declined = report.seeds_declined || outcome.report.seeds_declined;
  state.is_seeded = true;
  if (outcome.iterates.empty()) {
    report.used_safety_net = true;
    return seed_from_polygon(state);
  }
  const std::span<Disc> proved = without_repeats(outcome.proved);
  std::copy(outcome.iterates.begin(), outcome.iterates.end(), state.discs.begin());
  if (variable != 0) {
    const WideReal scale = real(from_polar(variable, 0));
    for (Disc& iterate : state.discs) iterate.centre *= as_complex(scale);
    for (Disc& root : proved) root = Disc::simple(root.centre * as_complex(scale), root.radius * scale);
  }
  state.certify(proved);
  // The closed formulas give a cluster equal or exactly conjugate iterates, which sweeps are slow to part.
  for (std::size_t i = 0; i < state.open && state.degree() <= max_closed_form_degree; ++i)
    state.discs[i].centre.mantissa = nudged(state.discs[i].centre.mantissa, i, 0x1p-12);
  if (is_proof && !state.terms.has_low_words) return;
  // Its roots are still the best of iterates.
  for (Disc& root : state.certified()) root = Disc::iterate(root.centre);
  state.open = state.degree();
}

/// The tile leaves the iterates of extreme roots at the edge of float's range, from where sweeps would crawl.
/// This moves the most extreme iterates to the sizes that the Newton polygon predicts.
ROOTNET_COLD inline void place_outliers(State& state, const Balance& scaling) {
  Scratch scratch = state.scratch;
  const std::span<const Corner> polygon = polygon_of(state.terms.all, scratch);
  std::span<Disc> unplaced = state.discs;
  const auto place = [&](std::size_t rank, bool is_large) {
    const std::size_t edge = first_edge_after(polygon, [&](const Corner& /*from*/, const Corner& to) {
      return to.power <= static_cast<double>(rank);
    });
    const double size = log_modulus_of(polygon[edge], polygon[edge + 1]);
    for (Disc& other : unplaced) {
      if ((taxicab(unplaced[0].centre) < taxicab(other.centre)) == is_large) std::swap(unplaced[0], other);
    }
    if (std::abs(log2(abs(unplaced[0].centre)) - size) > 1)
      unplaced[0] = Disc::iterate(from_polar(size, 0.382 * static_cast<double>(rank) + 0.1));
    unplaced = unplaced.subspan(1);
  };
  for (std::size_t k = 0; k < scaling.too_small; ++k) place(k, false);
  for (std::size_t k = 0; k < scaling.too_large; ++k) place(state.degree() - 1 - k, true);
}

inline void sweep_in_float(State& state) {
  if (state.is_seeded || state.open < state.degree()) return;
  const FirstStage& tile = state.job.first_stage;
  const std::optional<Balance> scaling = balance(state.terms.all, !tile.can_decline);
  if (!scaling) {
    state.job.report.seeds_declined = tile.can_decline;
    return;
  }
  Scratch scratch = state.scratch;
  const std::size_t n = state.degree();
  const std::size_t width = state.input.parts();
  const std::span parts(scratch.take<double>(width * (n + 1)), width * (n + 1));
  for (std::size_t k = 0; k <= n; ++k) {
    const ScaledComplex a = state.terms.all[k].rounded();
    double order = a.exponent.values + (static_cast<double>(k) * scaling->variable - scaling->value);
    if (!scaling->keeps_proof() && (k == 0 || k == n)) order = std::max(order, -300.0);
    // The tile's proof allows for the loss of a term this far below the ends.
    const double factor = order < -900                 ? 0
                          : order == std::round(order) ? two_to(static_cast<int>(order))
                                                       : std::exp2(order);
    parts[width * k + width - 1] = a.mantissa.im.values * factor;
    parts[width * k] = a.mantissa.re.values * factor;
  }
  const Scaling for_seeder{static_cast<int>(scaling->value), static_cast<int>(scaling->variable)};
  adopt(state, tile.run(tile.seeds, parts, for_seeder, state.job.team, scratch), scaling->variable,
        scaling->keeps_proof());
  if (scaling->outliers() == 0 || state.open == 0) return;
  // With the other roots certified, the polygon tells which sizes are left.
  if (state.open <= scaling->outliers()) return seed_from_polygon(state);
  if (state.open == n) place_outliers(state, *scaling);
}

}  // namespace rootnet::detail
