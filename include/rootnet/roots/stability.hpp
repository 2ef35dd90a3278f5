#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/roots/solve.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <limits>
#include <ostream>
#include <string_view>
#include <type_traits>

namespace rootnet {

/// Where roots lie relative to a region of stability. `inside` and `outside` are proved.
enum class Stability {
  inside,    ///< Every root is strictly inside.
  boundary,  ///< None is proved outside, and some disc meets the boundary.
  outside,   ///< Some root is strictly outside.
};

constexpr std::string_view to_string(Stability stability) {
  return stability == Stability::inside ? "inside" : stability == Stability::outside ? "outside" : "boundary";
}

inline std::ostream& operator<<(std::ostream& out, Stability stability) {
  return out << to_string(stability);
}

/// |z| < 1, where the poles of a stable discrete-time system lie.
struct UnitCircle {
  template <class Real>
  Stability operator()(const std::complex<Real>& z, const Real& radius) const {
    using std::sqrt;
    return detail::simd::in_default_modes<Real>([&] {
      if (!detail::is_finite(z)) return Stability::outside;
      const Real largest = detail::largest_part(z);
      if (largest > 2) return radius < largest / 2 ? Stability::outside : Stability::boundary;
      // The computed modulus is within eps |z|, and exact on an axis. Boost's floats can round worse.
      const bool exact = z.real() == 0 || z.imag() == 0;
      const Real modulus = exact ? largest : Real(sqrt(z.real() * z.real() + z.imag() * z.imag()));
      const Real epsilon = std::numeric_limits<Real>::epsilon();
      const auto rounding = static_cast<Real>(exact ? 0 : std::is_floating_point_v<Real> ? 1 : 4);
      const Real reach = (radius + rounding * epsilon * modulus) * (1 + 4 * epsilon);
      return 1 - modulus > reach   ? Stability::inside
             : modulus - 1 > reach ? Stability::outside
                                   : Stability::boundary;
    });
  }
};

/// Re z < 0, where the poles of a stable continuous-time system lie.
struct LeftHalfPlane {
  template <class Real>
  Stability operator()(const std::complex<Real>& z, const Real& radius) const {
    return detail::simd::in_default_modes<Real>([&] {
      // A real part that overflowed has a sure sign, though its radius is infinite.
      const Real reach = detail::is_finite(z.real()) ? radius : Real(0);
      return -z.real() > reach  ? Stability::inside
             : z.real() > reach ? Stability::outside
                                : Stability::boundary;
    });
  }
};

/// The verdict on a `Roots` or a `RootsView`. Roots that were not proved count as on the boundary.
template <class Result, class Region>
  requires std::derived_from<Result, Report>
Stability stability(const Result& result, const Region& region) {
  const bool proved = result.status == Status::converged || result.status == Status::out_of_range;
  if (!proved) return Stability::boundary;
  Stability verdict = Stability::inside;
  for (std::size_t i = 0; i < result.roots.size(); ++i)
    verdict = std::max(verdict, region(result.roots[i], result.radii[i]));
  return verdict;
}

/// The verdict on p. With a tolerance, `inside` and `outside` hold for every polynomial within it.
template <class T, class Region>
Stability stability(const Polynomial<T>& p, const Region& region, const Options& options = {}) {
  return stability(solve(p, options), region);
}

}  // namespace rootnet
