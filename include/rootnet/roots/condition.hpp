#pragma once

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/polynomial/polynomial.hpp>

#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet {
namespace detail {

/// `moduli` has each |a_k|, and `exact_gap(i, j)` is asked for roots that are too close for their rounded
/// `points`.
template <class Gap>
std::vector<double> condition_numbers_at(std::span<const WideReal> moduli,
                                         std::span<const WideComplex> points, const Gap& exact_gap) {
  if (points.size() + 1 != moduli.size()) {
    throw std::invalid_argument("rootnet: " + std::to_string(points.size()) + " roots given for degree " +
                                std::to_string(moduli.size() - 1));
  }
  std::vector<double> conditions(points.size(), 0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const WideReal modulus = abs(points[i]);
    if (modulus.is_zero()) continue;
    WideReal magnitude = 0;
    for (std::size_t k = moduli.size(); k-- > 0;) magnitude = magnitude * modulus + moduli[k];
    // The product of the gaps is p', and unlike Horner's rule it does not cancel.
    WideReal slope = moduli.back();
    for (std::size_t j = 0; j < points.size(); ++j) {
      const WideReal gap = abs(points[i] - points[j]);
      if (j != i) slope *= gap < modulus * 0x1p-20 ? abs(exact_gap(i, j)) : gap;
    }
    conditions[i] = slope.is_zero() ? std::numeric_limits<double>::infinity()
                                    : narrow<double>(magnitude / (slope * modulus));
  }
  return conditions;
}

template <class Real>
std::vector<double> condition_numbers_at(std::span<const WideReal> moduli,
                                         std::span<const std::complex<Real>> roots) {
  std::vector<WideComplex> points(roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i) {
    if (!is_finite(roots[i])) return std::vector(roots.size(), std::numeric_limits<double>::quiet_NaN());
    points[i] = to_wide(roots[i]);
  }
  return condition_numbers_at(moduli, points,
                              [&](std::size_t i, std::size_t j) { return to_wide(roots[i] - roots[j]); });
}

}  // namespace detail

/// For each of p's roots, sum |a_k| |z|^k / |z p'(z)|: a relative error e in the coefficients moves the root
/// by up to about that times e |z|. It is infinite for a multiple root, and 0 for a root at zero. All are NaN
/// if any root is infinite.
template <class T>
std::vector<double> condition_numbers(const Polynomial<T>& p,
                                      std::span<const std::complex<RealOf<T>>> roots) {
  const detail::simd::DefaultModes<RealOf<T>> modes;
  std::vector<detail::WideReal> moduli(p.degree() + 1);
  for (std::size_t k = 0; k < moduli.size(); ++k) moduli[k] = abs(detail::to_wide(p[k]));
  return detail::condition_numbers_at(moduli, roots);
}

}  // namespace rootnet
