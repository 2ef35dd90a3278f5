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

namespace rootnet::detail {

/// The powers of two, which change no digit, that bring the polynomial into the range of float, if any do.
inline std::optional<Scaling> scaling_for_float(std::span<const Term> terms) {
  constexpr double largest_shift = 0x1p30;
  const auto n = static_cast<double>(terms.size() - 1);
  const double first = terms.front().exponent;
  const double last = terms.back().exponent;
  // Failing no scaling of x at all, equal ends put the geometric mean of the roots at 1.
  for (const double variable : {0.0, std::round((first - last) / n)}) {
    double value = first;
    for (std::size_t k = 1; k < terms.size(); ++k)
      value = std::max(value, terms[k].exponent + static_cast<double>(k) * variable);
    const bool fits = value - std::min(first, last + n * variable) < float_orders;
    if (fits && std::abs(value) + std::abs(n * variable) < largest_shift)
      return Scaling{static_cast<int>(value), static_cast<int>(variable)};
  }
  return std::nullopt;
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

/// Takes over what a tile found for p(2^variable x), before any root is certified.
inline void adopt(State& state, const TileOutcome& outcome, int variable) {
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
    const WideReal scale = power_of_two(variable);
    for (Disc& iterate : state.discs) iterate.centre *= as_complex(scale);
    for (Disc& root : proved) root = Disc::simple(root.centre * as_complex(scale), root.radius * scale);
  }
  state.certify(proved);
  if (!state.terms.has_low_words) return;
  // The proof was about rounded coefficients, but its roots are the best of iterates.
  for (Disc& root : state.certified()) root = Disc::iterate(root.centre);
  state.open = state.degree();
}

inline void sweep_in_float(State& state) {
  if (state.is_seeded || state.open < state.degree()) return;
  const FirstStage& tile = state.job.first_stage;
  const std::optional<Scaling> scaling = scaling_for_float(state.terms.all);
  if (!scaling) {
    state.job.report.seeds_declined = tile.can_decline;
    return;
  }
  Scratch scratch = state.scratch;
  const std::size_t width = state.input.parts();
  const std::span parts(scratch.take<double>(width * state.terms.all.size()), width * state.terms.all.size());
  for (std::size_t k = 0; k <= state.degree(); ++k) {
    const ScaledComplex a = state.terms.all[k].rounded();
    const Double exponent = a.exponent + (static_cast<double>(k) * scaling->variable - scaling->value);
    // The tile's proof allows for the loss of a term this far below the ends.
    const ComplexDouble scaled = a.mantissa * where(exponent > -900, clamped_power_of_two(exponent, -900, 0));
    parts[width * k + width - 1] = scaled.im.values;
    parts[width * k] = scaled.re.values;
  }
  adopt(state, tile.run(tile.seeds, parts, *scaling, state.job.team, scratch), scaling->variable);
}

}  // namespace rootnet::detail
