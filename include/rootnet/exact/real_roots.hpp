#pragma once

// The real roots of exact polynomials and series, in double, with the promises of <rootnet/roots.hpp>.

#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/exact_bound.hpp>
#include <rootnet/exact/exact_polynomial.hpp>
#include <rootnet/exact/exact_series.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/roots/real_roots.hpp>

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string_view>

namespace rootnet {
namespace detail {

/// The nearest doubles. Throws std::invalid_argument unless low <= high and both are in double's range.
ROOTNET_DECL std::array<double, 2> rounded_interval(const ExactBound& low, const ExactBound& high);

ROOTNET_DECL TripleWords to_words(const ExactPolynomial& p);
ROOTNET_DECL TripleWords to_words(const ExactSeries& series);
ROOTNET_DECL ExactRealRoots exact_real_roots(const ExactPolynomial& p);
ROOTNET_DECL ExactRealRoots exact_series_roots(const ExactSeries& series);

// Here and below, `Real` is always double. As a parameter, it keeps the solver from being compiled into
// programs that do not call it.

template <class Real>
auto real_finder(const ExactPolynomial& p, const ExactBound& low, const ExactBound& high,
                 const Options& options) {
  return [&](const RealDestination<Real>& out) -> Found {
    const simd::IeeeScope<Real> modes;
    const auto ends = rounded_interval(low, high);
    RootWriter<Real> writer{out, ends[0], ends[1]};
    check_options(options);
    if (p.is_zero()) return {Status::invalid_input};
    if (!options.tolerance.is_zero()) return keep_discs_on_interval(solve(p, options), writer);
    if (p.is_real() && write_real_roots(to_words(p), writer)) return writer.found;
    return write_exact_roots(exact_real_roots(p), writer);
  };
}

template <class Real>
auto real_finder(const ExactSeries& series) {
  check_series_degree(series.degree());
  return [&](const RealDestination<Real>& out) -> Found {
    const simd::IeeeScope<Real> modes;
    const auto ends = rounded_interval(series.low(), series.high());
    SeriesWriter<Real> writer{{out, ends[0], ends[1]}};
    if (series.terms().is_zero()) return {Status::invalid_input};
    const TripleWords c = to_words(series);
    if (write_series_roots(series.basis(), c.words, c.zeros_first, c.zeros_last, writer)) return writer.found;
    return write_exact_series_roots(series.basis(), exact_series_roots(series), c.zeros_last, writer);
  };
}

}  // namespace detail

/// As for a Polynomial. A bound must be zero, infinite, or within the range of normal doubles.
template <std::same_as<double> Real = double>
RealSolution<Real> solve_real(const ExactPolynomial& p, const ExactBound& low = {},
                              const ExactBound& high = {}, const Options& options = {}) {
  return detail::as_solution<Real>(p.degree(), detail::real_finder<Real>(p, low, high, options));
}

template <std::same_as<double> Real = double>
RealRoots<Real> real_roots(const ExactPolynomial& p, const ExactBound& low = {}, const ExactBound& high = {},
                           const Options& options = {}) {
  return detail::as_values<Real>(p.degree(), detail::real_finder<Real>(p, low, high, options));
}

template <std::same_as<double> Real = double>
std::optional<Real> first_root(const ExactPolynomial& p, const ExactBound& low = {},
                               const ExactBound& high = {}) {
  return detail::as_first<Real>(p.degree(), detail::real_finder<Real>(p, low, high, {}));
}

/// As for a Series.
template <std::same_as<double> Real = double>
RealSolution<Real> solve_real(const ExactSeries& series) {
  return detail::as_solution<Real>(series.degree(), detail::real_finder<Real>(series));
}

template <std::same_as<double> Real = double>
RealRoots<Real> real_roots(const ExactSeries& series) {
  return detail::as_values<Real>(series.degree(), detail::real_finder<Real>(series));
}

/// Straight from ascending coefficients in text.
template <std::same_as<double> Real = double>
RealSolution<Real> solve_real(std::span<const std::string_view> ascending, std::string_view low,
                              std::string_view high, const Options& options = {}) {
  return solve_real<Real>(ExactPolynomial::from_ascending(ascending), low, high, options);
}

template <std::same_as<double> Real = double>
RealSolution<Real> solve_real(Basis basis, std::span<const std::string_view> ascending, std::string_view low,
                              std::string_view high) {
  return solve_real<Real>(ExactSeries(basis, ascending, low, high));
}

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/real_roots.hpp>
#endif
