#pragma once

// The real roots of a Chebyshev, Legendre or Bernstein series on its domain.

#include <rootnet/polynomial/series.hpp>
#include <rootnet/roots/detail/real/entry.hpp>
#include <rootnet/roots/detail/real/exactly.hpp>
#include <rootnet/roots/real_result.hpp>

#include <optional>

namespace rootnet {
namespace detail {

template <Basis B, class T>
auto real_finder(const Series<B, T>& series) {
  check_series_degree(series.degree());
  return [&](const RealDestination<T>& out) {
    if constexpr (has_real_solver<T>) {
      return find_series_roots(B, series.coefficients(), series.low(), series.high(), out);
    } else {
      const simd::IeeeScope<T> modes;
      return find_series_roots_exactly(B, series.coefficients(),
                                       SeriesWriter<T>{{out, series.low(), series.high()}});
    }
  };
}

}  // namespace detail

/// Exactly the real roots of the series on its domain, in ascending order, each within
/// 4 eps max(|low|, |high|), and an m-fold root m times. Throws std::invalid_argument if the series is zero.
template <Basis B, class T>
RealRoots<T> real_roots(const Series<B, T>& series) {
  return detail::as_values<T>(series.degree(), detail::real_finder(series));
}

/// The smallest of them.
template <Basis B, class T>
std::optional<T> first_root(const Series<B, T>& series) {
  return detail::as_first<T>(series.degree(), detail::real_finder(series));
}

/// The same roots with their radii and multiplicities, and a status.
template <Basis B, class T>
RealSolution<T> solve_real(const Series<B, T>& series) {
  return detail::as_solution<T>(series.degree(), detail::real_finder(series));
}

}  // namespace rootnet
