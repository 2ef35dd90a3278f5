#pragma once

// Which root belongs to which point.

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/simd/layout.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

/// The index of the point nearest to z, at any scale, or 0 if no point is comparable.
template <class Points>
std::size_t nearest(const std::complex<double>& z, std::size_t count, const Points& point) {
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < count; ++i) {
    const std::complex<double> gap = point(i) - z;
    if (!(largest_part(gap) < least)) continue;
    if (const double distance = std::abs(gap); distance < least) {
      least = distance;
      best = i;
    }
  }
  return best;
}

/// For each of n points, the squared distance to the nearest of n roots and that root's index.
template <class T>
void nearest_roots(std::size_t n, const Column<T>& points, const Column<T>& roots, T* distances, T* indices) {
  in_lanes<T, 1>([&]<class Lanes>(const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
    using P = typename Lanes::Pack;
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      const auto point = lanes.load(points, i);
      P least = std::numeric_limits<double>::infinity();
      P best = 0;
      P index = 0;
      for (std::size_t j = 0; j < n; ++j, index += 1) {
        const P distance = norm(point - lanes.template spread<true>(roots, j));
        best = max(best, where(distance < least, index));
        least = min(distance, least);
      }
      lanes.store(distances, i, least);
      lanes.store(indices, i, best);
    }
  });
}

/// Reorders a result so that root i is the one next to point i. If two points want the same root, the
/// closer one gets it, and the other takes the nearest that is left.
template <class Real>
void follow_points(std::span<const std::complex<double>> points, const Destination<Real>& out,
                   Scratch scratch) {
  const std::size_t n = points.size();
  const auto wanted = Column<double>::take(scratch, n + max_lanes);
  const auto roots = Column<double>::take(scratch, n);
  double* const distances = scratch.take<double>(n + max_lanes);
  double* const choices = scratch.take<double>(n + max_lanes);
  auto* const sorted = scratch.take<DistinctRoot<std::complex<Real>, Real>>(n);
  std::size_t* const owners = scratch.take<std::size_t>(n);
  for (std::size_t i = 0; i < n; ++i) {
    sorted[i] = {out.roots[i], out.radii[i], out.multiplicities[i]};
    roots.re[i] = static_cast<double>(out.roots[i].real());
    roots.im[i] = static_cast<double>(out.roots[i].imag());
    wanted.re[i] = points[i].real();
    wanted.im[i] = points[i].imag();
    owners[i] = n;
  }
  nearest_roots(n, wanted, roots, distances, choices);
  const auto choice = [&](std::size_t i) { return static_cast<std::size_t>(static_cast<int>(choices[i])); };
  const auto root = [&](std::size_t j) { return std::complex(roots.re[j], roots.im[j]); };

  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t j = choice(i);
    std::size_t& owner = owners[j];
    // A square that overflowed or underflowed decides nothing.
    const bool sure = std::isnormal(distances[i]) || points[i] == root(j);
    if (sure && (owner == n || distances[i] < distances[owner])) owner = i;
  }
  for (std::size_t i = 0; i < n; ++i) {
    std::size_t j = choice(i);
    if (owners[j] != i) {
      const double nan = std::numeric_limits<double>::quiet_NaN();
      j = nearest(points[i], n,
                  [&](std::size_t k) { return owners[k] == n ? root(k) : std::complex(nan, nan); });
      if (owners[j] != n) j = static_cast<std::size_t>(std::find(owners, owners + n, n) - owners);
      owners[j] = i;
    }
    out.set(i, sorted[j].value.real(), sorted[j].value.imag(), sorted[j].radius, sorted[j].multiplicity);
  }
}

/// Puts the roots in the order that the seeds ask for, if any.
template <class Seeds, class Real>
void order_like([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] const Scratch& scratch,
                [[maybe_unused]] const Destination<Real>& out) {
  if constexpr (OrdersRoots<Seeds>) {
    if (static_cast<std::size_t>(out.report->degree) == seeds.points().size())
      follow_points(seeds.points(), out, scratch);
  }
}

}  // namespace rootnet::detail
