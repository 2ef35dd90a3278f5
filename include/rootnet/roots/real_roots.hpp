#pragma once

#include <rootnet/core/small_vector.hpp>
#include <rootnet/roots/solve.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace rootnet {

template <class Real>
using RealRoots = SmallVector<Real, 16>;

/// The real roots on [low, high] in ascending order, an m-fold root m times. None is missed: a root
/// counts if its proved disc meets the interval, and its value is then clamped into it. So a complex
/// pair within 4 eps of the axis may appear as a double root. Throws std::range_error if a root that
/// may be on the interval is beyond the type's range.
template <class T>
RealRoots<RealOf<T>> real_roots(const Polynomial<T>& p, const RealOf<T>& low, const RealOf<T>& high) {
  using Real = RealOf<T>;
  using std::abs;
  const detail::simd::IeeeScope<Real> modes;
  if (!(low <= high)) {
    std::ostringstream message;
    message << "rootnet: [" << low << ", " << high << "] is not an interval";
    throw std::invalid_argument(message.str());
  }
  const Roots<Real> all = solve(p);
  if (all.status != Status::converged && all.status != Status::out_of_range) {
    throw std::runtime_error("rootnet: the roots could not be proved: " + std::string(to_string(all.status)));
  }
  RealRoots<Real> found(all.roots.size(), boost::container::default_init);
  std::size_t count = 0;
  for (std::size_t i = 0; i < all.roots.size(); ++i) {
    const Real x = all.roots[i].real();
    const Real y = all.roots[i].imag();
    const Real& radius = all.radii[i];
    found[count] = std::min(std::max(x, low), high);
    if (!detail::is_finite(radius)) [[unlikely]] {
      if (y == 0 && x == found[count])
        throw std::range_error("rootnet: a real root is too large for the number type");
      continue;
    }
    count += std::max<Real>(abs(y), abs(x - found[count])) <= radius;
  }
  found.resize(count);
  return found;
}

template <class T>
RealRoots<RealOf<T>> real_roots(const Polynomial<T>& p) {
  const RealOf<T> infinity = std::numeric_limits<RealOf<T>>::infinity();
  return real_roots(p, -infinity, infinity);
}

}  // namespace rootnet
