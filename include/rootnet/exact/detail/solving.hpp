#pragma once

// Exact polynomials through the pipeline, and its discs as doubles or decimals.

#include <rootnet/exact/detail/decimals.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/roots/condition.hpp>
#include <rootnet/roots/detail/entry.hpp>
#include <rootnet/roots/detail/output.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace rootnet {
namespace detail {

/// Distinct roots get discs of their own unless they agree to this many bits beyond those asked for.
inline constexpr int extra_separation_bits = 4096;

inline Goal exact_goal(const ExactPolynomial& p, int digits, const Options& options) {
  return {.digits = digits,
          .separation = digits + extra_separation_bits,
          .exact_multiplicities = true,
          .relative_tolerance = options.tolerance.relative,
          .absolute_tolerance = to_wide(Dyadic{p.common_denominator()}) * options.tolerance.absolute};
}

ROOTNET_DECL void solve_exactly(const ExactPolynomial& p, const FirstStages& tiles, const Options& options,
                                const Destination<double>& out) {
  if (p.is_zero()) {
    *out.report = {.status = Status::invalid_input};
    return;
  }
  Workspace<0> workspace;
  Scratch scratch = workspace.reserve(pipeline_bytes(p.degree()));
  const Task task{!p.is_real(), double_digits, options, p.is_real() ? tiles.real : tiles.complex, nullptr};
  write_sorted(
      solution_of({p.numerators(), task.is_complex}, exact_goal(p, double_digits, options), task, scratch),
      out);
}

struct DecimalDisc {
  ComplexDecimal centre;
  Decimal radius;
  int multiplicity;
};

ROOTNET_COLD inline DecimalDisc in_decimals(const Disc& disc, const GridPoint& centre, std::size_t digits) {
  constexpr double rounding_of_bound = 1.001;
  // What was proved reaches some digits beyond those asked for. A small part shows none that lie further
  // down.
  const WideReal proved = std::min(disc.radius, abs(disc.centre) * 0x1p-60);
  const auto part = [&](const BigInt& mantissa) -> RoundedDecimal {
    if (mantissa.is_zero()) return {{}, 0};
    const Dyadic x{mantissa, centre.exponent};
    const std::int64_t leading = decimal_exponent(abs(to_wide(x)));
    std::int64_t unit = leading + 1 - static_cast<std::int64_t>(digits);
    if (!proved.is_zero()) unit = std::max(unit, std::min(decimal_exponent(proved) + 1, leading));
    // `leading` can be one too low.
    const RoundedDecimal rounded = rounded_to(x, unit);
    const bool is_too_long =
        abs(rounded.value.significand()) >= power_of_ten(static_cast<std::int64_t>(digits));
    return is_too_long ? rounded_to(x, unit + 1) : rounded;
  };
  const RoundedDecimal re = part(centre.re);
  const RoundedDecimal im = part(centre.im);
  const WideReal change = abs(as_complex(re.change) + as_complex(im.change) * WideComplex({0, 1}, 0));
  return {{re.value, im.value}, rounded_up((disc.radius + change) * rounding_of_bound), disc.multiplicity};
}

ROOTNET_DECL DecimalRoots solve_to_digits(const ExactPolynomial& p, Digits digits, const FirstStages& tiles,
                                          const Options& options) {
  if (digits.count < 1 || digits.count > max_result_digits) {
    throw std::invalid_argument("rootnet: " + std::to_string(digits.count) +
                                " digits requested, but they must be from 1 to " +
                                std::to_string(max_result_digits));
  }
  constexpr int guard_bits = 16;  // so that the last digit is nearly always the right one
  const auto bits =
      static_cast<int>(static_cast<double>(digits.count) * std::numbers::ln10 / std::numbers::ln2);
  const Goal goal = exact_goal(p, std::max(bits + guard_bits, double_digits), options);
  Workspace<0> workspace;
  Scratch scratch = workspace.reserve(pipeline_bytes(p.degree()));
  Job job{find_roots, p.is_real() ? tiles.real : tiles.complex, {options, p.degree()}};
  const std::span<Disc> discs = all_discs({p.numerators(), !p.is_real()}, goal, job, nullptr, scratch);
  sort_discs(discs);

  DecimalRoots result{job.report, {}, {}, {}};
  for (const Disc& disc : discs) {
    const DecimalDisc root = in_decimals(disc, job.centre_of(disc), digits.count);
    // The discs are sorted only as far as double can tell.
    const auto comes_later = [&](const ComplexDecimal& z) {
      const int across = compare(z.real(), root.centre.real());
      return across > 0 || (across == 0 && compare(z.imag(), root.centre.imag()) > 0);
    };
    const auto place = std::find_if_not(result.roots.rbegin(), result.roots.rend(), comes_later).base() -
                       result.roots.begin();
    result.roots.insert(result.roots.begin() + place, root.centre);
    result.radii.insert(result.radii.begin() + place, root.radius);
    result.multiplicities.insert(result.multiplicities.begin() + place, root.multiplicity);
  }
  return result;
}

/// `verdict(z, radius)` is asked about each finite disc.
template <class Verdict>
Stability stability_of_decimals(const DecimalRoots& result, const Verdict& verdict) {
  if (result.status != Status::converged) return Stability::boundary;
  Stability worst = Stability::inside;
  for (std::size_t i = 0; i < result.roots.size(); ++i)
    worst = std::max(
        worst, result.radii[i].is_finite() ? verdict(result.roots[i], result.radii[i]) : Stability::boundary);
  return worst;
}

inline std::vector<WideReal> moduli_of(const ExactPolynomial& p) {
  const std::span<const Dyadic> parts = p.numerators();
  std::vector<WideReal> moduli(p.degree() + 1, 0);
  for (std::size_t k = 0; k < moduli.size() && !p.is_zero(); ++k)
    moduli[k] = p.is_real() ? abs(to_wide(parts[k]))
                            : abs(GridPoint(parts[2 * k].mantissa, parts[2 * k + 1].mantissa, 0).rounded());
  return moduli;
}

}  // namespace detail

ROOTNET_DECL Stability stability(const DecimalRoots& result, const UnitCircle& /*region*/) {
  using namespace detail;
  return stability_of_decimals(result, [](const ComplexDecimal& z, const Decimal& radius) {
    const Decimal norm = sum(square(z.real()), square(z.imag()));
    const Decimal room = sum({1, 0}, radius, -1);
    if (room.significand().sign() > 0 && compare(norm, square(room)) < 0) return Stability::inside;
    return compare(norm, square(sum({1, 0}, radius))) > 0 ? Stability::outside : Stability::boundary;
  });
}

ROOTNET_DECL Stability stability(const DecimalRoots& result, const LeftHalfPlane& /*region*/) {
  using namespace detail;
  return stability_of_decimals(result, [](const ComplexDecimal& z, const Decimal& radius) {
    if (sum(z.real(), radius).significand().sign() < 0) return Stability::inside;
    return compare(z.real(), radius) > 0 ? Stability::outside : Stability::boundary;
  });
}

ROOTNET_DECL std::vector<double> condition_numbers(const ExactPolynomial& p,
                                                   std::span<const std::complex<double>> roots) {
  return detail::condition_numbers_at(detail::moduli_of(p), roots);
}

ROOTNET_DECL std::vector<double> condition_numbers(const ExactPolynomial& p,
                                                   std::span<const ComplexDecimal> roots) {
  using namespace detail;
  const auto rounded = [](const Decimal& re, const Decimal& im) {
    return as_complex(to_wide(re)) + as_complex(to_wide(im)) * WideComplex({0, 1}, 0);
  };
  std::vector<WideComplex> points(roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i) points[i] = rounded(roots[i].real(), roots[i].imag());
  return condition_numbers_at(moduli_of(p), points, [&](std::size_t i, std::size_t j) {
    return rounded(sum(roots[i].real(), roots[j].real(), -1), sum(roots[i].imag(), roots[j].imag(), -1));
  });
}

}  // namespace rootnet
