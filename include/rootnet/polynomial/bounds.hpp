#pragma once

#include <rootnet/polynomial/polynomial.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>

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

}  // namespace rootnet
