#pragma once

// The solvers for float and double, which <rootnet/src.hpp> can compile once.

#include <rootnet/polynomial/basis.hpp>
#include <rootnet/roots/detail/real/exactly.hpp>
#include <rootnet/roots/detail/real/rows.hpp>
#include <rootnet/roots/detail/real/writers.hpp>

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace rootnet::detail {

template <class T>
inline constexpr bool has_real_solver = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// Beyond this, the cells at the ends of the domain would be too narrow for double.
inline constexpr std::size_t max_series_degree = 100'000;

inline void check_series_degree(std::size_t degree) {
  if (degree <= max_series_degree) return;
  throw std::invalid_argument("rootnet: the series has degree " + std::to_string(degree) +
                              "; the limit for its roots is " + std::to_string(max_series_degree));
}

/// With `first_only`, only the first of the roots that it writes can be relied on.
template <class Real>
Found find_real_roots(std::span<const Real> a, Real low, Real high, bool first_only,
                      const RealDestination<Real>& out);

/// Returns the status of the first row that did not converge. It needs the default floating-point modes.
template <class Real>
Status find_real_roots_in_rows(const RealRows<Real>& rows, std::size_t first, std::size_t last);

template <class Real>
Found find_series_roots(Basis basis, std::span<const Real> c, Real low, Real high,
                        const RealDestination<Real>& out);

// For coefficients that are not doubles. Both return false, and write nothing, if machine arithmetic is not
// enough, and need the default floating-point modes.

template <class Real>
bool write_real_roots(const TripleWords& a, RootWriter<Real>& writer);

template <class Real>
bool write_series_roots(Basis basis, std::span<const double> words, std::size_t zeros_first,
                        std::size_t zeros_last, SeriesWriter<Real>& writer);

}  // namespace rootnet::detail

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/real/solvers.hpp>
#endif
