#pragma once

#include <rootnet/core/detail/constants.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// For k from 0 to n, the sum of v_j cos(pi j k / n), with the first and last v_j halved. n is a power of
/// two. It is the Fourier transform of the even extension of v, by Cooley and Tukey's method.
template <class Real>
std::vector<Real> cosine_transform(const std::vector<Real>& v) {
  const std::size_t n = v.size() - 1;
  std::vector<std::complex<Real>> z(2 * n);
  for (std::size_t j = 0, mirrored = 0; j < 2 * n; ++j) {
    z[mirrored] = v[j <= n ? j : 2 * n - j] / 2;
    for (std::size_t bit = n; bit != 0 && ((mirrored ^= bit) & bit) == 0;) bit /= 2;
  }
  std::vector<std::complex<Real>> turns(n);
  for (std::size_t k = 0; k < n; ++k) turns[k] = std::polar(Real(1), pi_v<Real> * Real(k) / Real(n));
  for (std::size_t half = 1; half <= n; half *= 2) {
    for (std::size_t start = 0; start < 2 * n; start += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        const std::complex<Real> odd = z[start + half + k] * turns[k * (n / half)];
        z[start + half + k] = z[start + k] - odd;
        z[start + k] += odd;
      }
    }
  }
  std::vector<Real> sums(n + 1);
  for (std::size_t k = 0; k <= n; ++k) sums[k] = z[k].real();
  return sums;
}

}  // namespace rootnet::detail
