#pragma once

// From the pipeline's discs to sorted roots in the caller's number type.

#include <rootnet/arithmetic/expansion.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/result.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>

namespace rootnet::detail {

/// Writes a disc to place i. Returns false if its root is beyond the range of `Real`.
template <class Real>
bool write_disc(const Disc& disc, const Solution& solution, std::size_t i, const Destination<Real>& out) {
  using Limits = std::numeric_limits<Real>;
  constexpr double rounding_of_bound = 1.01;
  if (disc.centre.is_zero() && disc.radius.is_zero()) {
    out.set(i, 0, 0, 0, disc.multiplicity);
    return true;
  }
  Real re;
  Real im;
  if (Limits::digits > 53 && disc.digits != Disc::no_digits) {
    re = narrow<Real>(solution.parts[2 * static_cast<std::size_t>(disc.digits)]);
    im = narrow<Real>(solution.parts[2 * static_cast<std::size_t>(disc.digits) + 1]);
  } else {
    re = narrow<Real>(real(disc.centre));
    im = narrow<Real>(imag(disc.centre));
  }
  WideReal radius = disc.radius;
  if constexpr (Limits::digits < 53)
    radius += abs(disc.centre) * (static_cast<double>(Limits::epsilon()) / 2);
  radius *= rounding_of_bound;

  if (!is_finite(re) || !is_finite(im)) [[unlikely]] {
    // An infinite value vouches for a large root, so it needs a disc that keeps well away from zero.
    if (!(radius * 2 < abs(disc.centre))) {
      out.set(i, 0, 0, Limits::infinity(), disc.multiplicity);
      return false;
    }
    // An infinite real part vouches for its sign, so it needs a disc that clears the imaginary axis.
    if (!is_finite(re) && !(radius < abs(real(disc.centre)))) {
      re = 0;
      im = im < 0 ? -Limits::infinity() : Limits::infinity();
    }
    out.set(i, re, im, Limits::infinity(), disc.multiplicity);
    return false;
  }
  // Parts below the normal range are rounded a second time, and so is the radius. Adding zero clears the sign
  // of a zero.
  const Real least = Limits::denorm_min() > 0 ? Limits::denorm_min() : Limits::min();
  out.set(i, re + 0, im + 0, radius.is_finite() ? Real(narrow<Real>(radius) + 2 * least) : Limits::infinity(),
          disc.multiplicity);
  return largest_part(out.roots[i]) > least || disc.centre.is_zero() ||
         abs(to_wide(least)) <= abs(disc.centre);
}

/// Writes the roots by real part and then imaginary part, each with the multiplicity of its disc.
template <class Real>
void write_sorted(const Solution& solution, const Destination<Real>& out) {
  *out.report = solution.report;
  const auto precedes = [&](std::size_t i, std::size_t j) {
    const std::complex<Real>& a = out.roots[i];
    const std::complex<Real>& b = out.roots[j];
    return a.real() < b.real() || (a.real() == b.real() && a.imag() < b.imag());
  };
  for (std::size_t i = 0; i < solution.discs.size(); ++i) {
    if (!write_disc(solution.discs[i], solution, i, out) && out.report->status == Status::converged)
      out.report->status = Status::out_of_range;
    // Rounding can change the order of neighbours.
    for (std::size_t j = i; j > 0 && precedes(j, j - 1); --j) {
      std::swap(out.roots[j], out.roots[j - 1]);
      std::swap(out.radii[j], out.radii[j - 1]);
      std::swap(out.multiplicities[j], out.multiplicities[j - 1]);
    }
  }
}

/// Makes one multiple root of those that have one value.
template <class Real>
void merge_equal_values(const Destination<Real>& out) {
  const auto n = static_cast<std::size_t>(out.report->degree);
  for (std::size_t first = 0, last = 1; first < n; first = last++) {
    while (last < n && out.roots[last] == out.roots[first]) ++last;
    if (last == first + 1) continue;
    std::fill(out.radii + first, out.radii + last,
              Real(*std::max_element(out.radii + first, out.radii + last)));
    std::fill(out.multiplicities + first, out.multiplicities + last, static_cast<int>(last - first));
  }
}

}  // namespace rootnet::detail
