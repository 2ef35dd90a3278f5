#pragma once

// Real roots from the discs of the complex solver: for complex coefficients, for types wider than double,
// and for coefficients that are known only to a tolerance.

#include <rootnet/roots/detail/real/exactly.hpp>
#include <rootnet/roots/detail/real/writers.hpp>
#include <rootnet/roots/solve.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace rootnet::detail {

/// The discs settle most polynomials. A multiple value may hide a complex pair, and with complex coefficients
/// no disc but a point shows that its root is real; those go to exact arithmetic.
template <class T, class Real = RealOf<T>>
Found find_real_roots_in_discs(const Polynomial<T>& p, const RootWriter<Real>& empty) {
  using std::abs;
  const Roots<Real> all = solve(p);
  RootWriter<Real> writer = empty;
  bool settled = all.status == Status::converged;
  for (std::size_t i = 0; settled && i < all.roots.size(); ++i) {
    const Real x = all.roots[i].real();
    const Real& radius = all.radii[i];
    const Real reach = 2 * radius + 16 * writer.roundoff() * abs(x);
    if (abs(all.roots[i].imag()) > radius || x + reach < writer.low || x - reach > writer.high) continue;
    const int multiplicity = all.multiplicities[i];
    const bool inside = writer.low <= x - reach && x + reach <= writer.high;
    settled = inside && all.roots[i].imag() == 0 && (radius == 0 || (multiplicity == 1 && !is_complex<T>));
    if (settled) writer.out.set(writer.found.count++, x, radius, multiplicity);
  }
  return settled ? writer.found : find_real_roots_exactly(p.coefficients(), empty);
}

/// Each disc that meets the interval, as its nearest point there with a radius that still covers it.
template <class Real, class Discs>
Found keep_discs_on_interval(const Discs& all, RootWriter<Real> writer) {
  using std::abs;
  using std::hypot;
  writer.found.status = all.status;
  for (std::size_t i = 0; i < all.roots.size(); ++i) {
    const Real x = all.roots[i].real();
    const Real nearest = std::min(std::max(x, writer.low), writer.high);
    const Real distance = hypot(x == nearest ? Real(0) : Real(x - nearest), all.roots[i].imag());
    const Real rounding = 1 + 8 * writer.roundoff();
    // An exact bound may have been rounded.
    if (distance >
        all.radii[i] * rounding + (x == nearest ? Real(0) : Real(2 * writer.roundoff() * abs(nearest))))
      continue;
    const Real radius = distance == 0 ? all.radii[i] : Real((all.radii[i] + distance) * rounding);
    writer.out.set(writer.found.count++, nearest, radius, all.multiplicities[i]);
  }
  return writer.found;
}

}  // namespace rootnet::detail
