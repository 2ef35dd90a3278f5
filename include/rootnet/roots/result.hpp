#pragma once

#include <rootnet/core/small_vector.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet {

/// How the solve of one polynomial went.
struct Report {
  Status status = Status::converged;
  int degree = 0;                ///< The number of roots.
  int sweeps = 0;                ///< Passes over the roots, in every precision, restarts included.
  bool seeds_declined = false;   ///< The seeder passed, or could not be asked, so the defaults were used.
  bool used_safety_net = false;  ///< The seeds or the method failed, and Aberth's method started afresh.
};

/// The roots of one polynomial, sorted by real part and then imaginary part, or in the order of a
/// WarmStart. Up to `InlineDegree` roots are held without allocation.
template <class Real, std::size_t InlineDegree = 16>
struct Roots : Report {
  SmallVector<std::complex<Real>, InlineDegree> roots;
  SmallVector<Real, InlineDegree> radii;          ///< Proved: the exact root is this close.
  SmallVector<int, InlineDegree> multiplicities;  ///< An m-fold root stands m times.
};

/// The same for one row of a batch, which must outlive it.
template <class Real>
struct RootsView : Report {
  std::span<const std::complex<Real>> roots;
  std::span<const Real> radii;
  std::span<const int> multiplicities;
};

/// A root that stands once, however often it is repeated. `Value` is real or complex.
template <class Value, class Real>
struct DistinctRoot {
  Value value;
  Real radius;
  int multiplicity;
};

/// Each root of a result once, in the order in which they first appear.
template <class Result>
auto distinct_roots(const Result& result) {
  using Real = typename decltype(result.radii)::value_type;
  const detail::simd::DefaultModes<Real> modes;
  std::vector<DistinctRoot<typename decltype(result.roots)::value_type, Real>> distinct;
  std::vector<bool> is_repeat(result.roots.size());
  for (std::size_t i = 0; i < result.roots.size(); ++i) {
    if (is_repeat[i]) continue;
    const int multiplicity = result.multiplicities[i];
    distinct.push_back({result.roots[i], result.radii[i], multiplicity});
    // Distinct roots of an exact polynomial can round to one value, so the repeats are counted.
    int repeats = multiplicity - 1;
    for (std::size_t j = i + 1; j < result.roots.size() && repeats > 0; ++j) {
      if (is_repeat[j] || result.multiplicities[j] != multiplicity || result.roots[j] != result.roots[i] ||
          result.radii[j] != result.radii[i])
        continue;
      is_repeat[j] = true;
      --repeats;
    }
  }
  return distinct;
}

namespace detail {

/// Where a solve writes: one entry per root, and the report.
template <class Real>
struct Destination {
  std::complex<Real>* roots;
  Real* radii;
  int* multiplicities;
  Report* report;

  void set(std::size_t i, const Real& re, const Real& im, const Real& radius, int multiplicity) const {
    roots[i] = std::complex<Real>(re, im);
    radii[i] = radius;
    multiplicities[i] = multiplicity;
  }
};

}  // namespace detail
}  // namespace rootnet
