#pragma once

// The real roots of a polynomial on an interval.

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/detail/real/entry.hpp>
#include <rootnet/roots/detail/real/from_discs.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/real_result.hpp>

#include <limits>
#include <optional>

namespace rootnet {
namespace detail {

template <class T>
RealOf<T> no_bound() {
  return std::numeric_limits<RealOf<T>>::infinity();
}

template <class T, class Real = RealOf<T>>
auto real_finder(const Polynomial<T>& p, const Real& low, const Real& high, bool first_only = false) {
  return [=, &p](const RealDestination<Real>& out) {
    if constexpr (has_real_solver<T>) {
      return find_real_roots(p.coefficients(), low, high, first_only, out);
    } else {
      const simd::IeeeScope<Real> modes;
      if (!(low <= high)) throw_not_an_interval(low, high);
      if constexpr (has_real_solver<Real>) {
        SmallVector<Real, 16> a;
        for (const T& term : p.coefficients()) {
          if (term.imag() == 0) a.push_back(term.real());
        }
        if (a.size() == p.coefficients().size())
          return find_real_roots<Real>({a.data(), a.size()}, low, high, first_only, out);
      }
      return find_real_roots_in_discs(p, RootWriter<Real>{out, low, high});
    }
  };
}

template <class T, class Real = RealOf<T>>
auto real_finder(const Polynomial<T>& p, const Real& low, const Real& high, const Options& options) {
  return [&](const RealDestination<Real>& out) {
    check_options(options);
    if (options.tolerance.is_zero()) return real_finder(p, low, high)(out);
    const simd::IeeeScope<Real> modes;
    if (!(low <= high)) throw_not_an_interval(low, high);
    return keep_discs_on_interval(solve(p, options), RootWriter<Real>{out, low, high});
  };
}

}  // namespace detail

/// Exactly the real roots of p on [low, high], in ascending order, each within 4 eps |x|, and an m-fold root
/// m times. A root that is beyond a bound by less than that may count, and is moved onto it. A complex pair
/// never counts. Throws std::invalid_argument for the zero polynomial or unless low <= high, and
/// std::range_error if a root on the interval is too large for the type.
template <class T>
RealRoots<RealOf<T>> real_roots(const Polynomial<T>& p, const RealOf<T>& low = -detail::no_bound<T>(),
                                const RealOf<T>& high = detail::no_bound<T>()) {
  return detail::as_values<RealOf<T>>(p.degree(), detail::real_finder(p, low, high));
}

/// The smallest of them, such as the nearest hit of a ray.
template <class T>
std::optional<RealOf<T>> first_root(const Polynomial<T>& p, const RealOf<T>& low = -detail::no_bound<T>(),
                                    const RealOf<T>& high = detail::no_bound<T>()) {
  return detail::as_first<RealOf<T>>(p.degree(), detail::real_finder(p, low, high, true));
}

/// The same roots with their radii and multiplicities, and with a status in place of std::range_error.
template <class T>
RealSolution<RealOf<T>> solve_real(const Polynomial<T>& p, const RealOf<T>& low = -detail::no_bound<T>(),
                                   const RealOf<T>& high = detail::no_bound<T>()) {
  return detail::as_solution<RealOf<T>>(p.degree(), detail::real_finder(p, low, high));
}

/// With a tolerance in the options, these two give the discs of `solve` that meet the interval: every place
/// where a polynomial within that error may have a root. Without one, the options change nothing.
template <class T>
RealRoots<RealOf<T>> real_roots(const Polynomial<T>& p, const RealOf<T>& low, const RealOf<T>& high,
                                const Options& options) {
  return detail::as_values<RealOf<T>>(p.degree(), detail::real_finder(p, low, high, options));
}

template <class T>
RealSolution<RealOf<T>> solve_real(const Polynomial<T>& p, const RealOf<T>& low, const RealOf<T>& high,
                                   const Options& options) {
  return detail::as_solution<RealOf<T>>(p.degree(), detail::real_finder(p, low, high, options));
}

}  // namespace rootnet
