#pragma once

#include <rootnet/polynomial/polynomial.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>

namespace rootnet {

/// Cauchy's bound 1 + max |a_k / a_n|. Up to rounding, no root has a larger modulus.
template <class T>
RealOf<T> cauchy_bound(const Polynomial<T>& p) {
  using std::abs;
  RealOf<T> largest = 0;
  for (std::size_t k = 0; k < p.degree(); ++k)
    largest = std::max<RealOf<T>>(largest, abs(p[k] / p[p.degree()]));
  return 1 + largest;
}

template <class Real>
struct BoundedValue {
  std::complex<Real> value;
  Real error;  ///< The exact value is within this distance, unless something overflowed or underflowed.
};

/// p(z) by Horner's rule, with a bound on its rounding error.
template <class T>
BoundedValue<RealOf<T>> evaluate_with_error(const Polynomial<T>& p, const std::complex<RealOf<T>>& z) {
  using Real = RealOf<T>;
  using std::abs;
  return detail::simd::in_default_modes<Real>([&]() -> BoundedValue<Real> {
    const Real modulus = abs(z);
    Real magnitude = 0;
    for (std::size_t k = p.degree() + 1; k-- > 0;) magnitude = magnitude * modulus + abs(p[k]);
    // A step loses at most (sqrt 5 + 1) eps / 2. Rounding that up to 2 eps covers the higher orders.
    return {p(z), 2 * static_cast<Real>(p.degree()) * std::numeric_limits<Real>::epsilon() * magnitude};
  });
}

}  // namespace rootnet
