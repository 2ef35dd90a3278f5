#pragma once

// Lists of roots in no order yet, and their way into the result.

#include <rootnet/polynomial/number.hpp>
#include <rootnet/roots/lanes/polish.hpp>
#include <rootnet/roots/lanes/scratch.hpp>
#include <rootnet/roots/result.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>

namespace rootnet::detail {

/// A disc that holds a root of its own.
template <class Real>
struct Disc {
  Real re;
  Real im;
  Real radius;

  friend bool operator<(const Disc& a, const Disc& b) { return a.re < b.re || (a.re == b.re && a.im < b.im); }
};

/// Sorts the discs into the result. Those with one centre become one multiple root.
template <class Real>
void write_sorted(std::span<Disc<Real>> discs, const Destination<Real>& out) {
  std::sort(discs.begin(), discs.end());
  for (std::size_t first = 0, last = 0; first < discs.size(); first = last) {
    Real radius = 0;
    for (; last < discs.size() && !(discs[first] < discs[last]); ++last)
      radius = std::max(radius, discs[last].radius);
    for (std::size_t i = first; i < last; ++i) {
      // Adding zero clears the sign of a zero.
      out.set(i, discs[first].re + 0, discs[first].im + 0, radius, static_cast<int>(last - first));
    }
  }
}

/// Two iterates may have been polished to one root. Moves the distinct ones to the front and counts them.
template <class W>
std::size_t without_repeats(std::span<Disc<W>> roots) {
  using std::abs;
  std::sort(roots.begin(), roots.end());
  std::size_t kept = 0;
  for (const Disc<W>& root : roots) {
    const W margin = (abs(root.re) + abs(root.im)) * same_root_distance * std::numeric_limits<W>::epsilon();
    bool repeated = false;
    for (std::size_t j = kept; j-- > 0 && root.re - roots[j].re <= margin;) {
      repeated = repeated || abs(root.im - roots[j].im) <= margin;
    }
    if (!repeated) roots[kept++] = root;
  }
  return kept;
}

/// The index of the point nearest to z, and its distance, which is infinite if no point is comparable.
template <class Points>
std::pair<std::size_t, double> nearest(const std::complex<double>& z, std::size_t count,
                                       const Points& point) {
  std::pair<std::size_t, double> best{0, std::numeric_limits<double>::infinity()};
  for (std::size_t i = 0; i < count; ++i) {
    const std::complex<double> gap = point(i) - z;
    const double longer = largest_part(gap);
    if (!(longer < best.second)) continue;
    const double ratio = longer > 0 ? std::min(std::abs(gap.real()), std::abs(gap.imag())) / longer : 0;
    const double distance = longer * std::sqrt(1 + ratio * ratio);
    if (distance < best.second) best = {i, distance};
  }
  return best;
}

/// Reorders a result so that root i is the one next to point i. Points that have a root close by choose
/// first.
template <class Real>
void follow_points(std::span<const std::complex<double>> points, const Destination<Real>& out,
                   Scratch scratch) {
  struct Entry {
    Disc<Real> disc;
    int multiplicity;
  };
  struct Turn {
    double distance;
    std::size_t point;
  };
  std::size_t left = points.size();
  Entry* const entries = scratch.take<Entry>(left);
  const auto root = [&](std::size_t i) {
    return std::complex(static_cast<double>(entries[i].disc.re), static_cast<double>(entries[i].disc.im));
  };
  const std::span turns(scratch.take<Turn>(left), left);
  for (std::size_t i = 0; i < left; ++i) {
    entries[i] = {{out.roots[i].real(), out.roots[i].imag(), out.radii[i]}, out.multiplicities[i]};
  }
  for (std::size_t i = 0; i < left; ++i) turns[i] = {nearest(points[i], left, root).second, i};
  std::sort(turns.begin(), turns.end(), [](const Turn& a, const Turn& b) { return a.distance < b.distance; });
  for (const Turn& turn : turns) {
    Entry& entry = entries[nearest(points[turn.point], left, root).first];
    out.set(turn.point, entry.disc.re, entry.disc.im, entry.disc.radius, entry.multiplicity);
    entry = entries[--left];
  }
}

}  // namespace rootnet::detail
