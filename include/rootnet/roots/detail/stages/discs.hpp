#pragma once

// Lists of roots in no order yet, and their way into the result.

#include <rootnet/roots/detail/lanes/polish.hpp>
#include <rootnet/roots/result.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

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
    for (std::size_t j = kept; j > 0 && root.re - roots[j - 1].re <= margin; --j) {
      repeated = repeated || abs(root.im - roots[j - 1].im) <= margin;
    }
    if (!repeated) roots[kept++] = root;
  }
  return kept;
}

}  // namespace rootnet::detail
