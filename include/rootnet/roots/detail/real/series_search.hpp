#pragma once

// The real roots of a series on its domain, in machine arithmetic.

#include <rootnet/roots/detail/real/orthogonal.hpp>
#include <rootnet/roots/detail/real/search.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <vector>

namespace rootnet::detail::isolation {

/// Leaves the roots in t. The degree is at least 1.
template <Basis B>
bool find_orthogonal_roots(const Coefficients& c, Target target, Brackets& brackets) {
  std::vector<typename Orthogonal<B>::Factors> factors(B == Basis::legendre ? c.degree + 1 : 0);
  for (std::size_t k = 0; k < factors.size(); ++k) factors[k] = Orthogonal<B>::legendre_factors(k);
  const Orthogonal<B> series{c, factors.data()};
  target.unit = std::min(target.unit, series.reach(simd::Single<double>(0)).values / 16);

  // In x = -cos(angle) the series has no frequency above its degree, so each cell gets two radians of that.
  const std::size_t octets = c.degree / 5 + 1;
  const auto turn = std::polar(1.0, std::numbers::pi / static_cast<double>(octets * octet_size));
  std::complex<double> edge = -1;
  Search search{brackets, Search::budget(c.degree)};
  for (std::size_t o = 0; o < octets; ++o) {
    Octet octet;
    for (std::size_t i = 0; i < octet_size; ++i) {
      const double left = edge.real();
      edge *= turn;
      const double right = o + 1 == octets && i + 1 == octet_size ? 1 : edge.real();
      octet.centre[i] = (left + right) / 2;
      octet.half[i] = (right - left) / 2 * overlap;
      octet.chart[i] = 1;
    }
    if (!isolate<1>(series, octet, search)) return false;
  }
  std::fill_n(brackets.root(), brackets.count + octet_size, nan);
  return refine(series, brackets, target);
}

/// A Bernstein series is (1 - t)^n times the polynomial in y = t / (1 - t) with coefficients C(n, k) b_k,
/// whose terms are those of the series. So for that basis `c` has these products, without the zeros at either
/// end, and the roots are in y.
template <class = void>
bool find_series_roots(Basis basis, const Coefficients& c, const Target& target, Brackets& brackets) {
  if (basis == Basis::bernstein) return find_roots({c}, {0, infinity, target}, brackets);
  if (c.degree == 0) return true;
  return basis == Basis::chebyshev ? find_orthogonal_roots<Basis::chebyshev>(c, target, brackets)
                                   : find_orthogonal_roots<Basis::legendre>(c, target, brackets);
}

}  // namespace rootnet::detail::isolation
