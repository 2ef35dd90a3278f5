#pragma once

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/detail/router.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>
#include <span>
#include <stdexcept>

namespace rootnet {
namespace detail {

/// Scratch on the stack, which serves doubles up to about degree 40.
inline constexpr std::size_t stack_bytes = 32768;

template <class T>
[[noreturn]] void refuse_coefficients(std::span<const T> a) {
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (!is_finite(a[k])) throw_not_finite("coefficient", k, a[k]);
  }
  throw std::invalid_argument("rootnet: the polynomial is zero, so every number is a root");
}

/// What every single call comes down to. `a` is ascending.
template <class Method, class T, class Seeds, class Result, std::size_t Bytes>
void solve_into(Result& result, std::span<const T> coefficients, const Seeds& seeds, const Options& options,
                Workspace<Bytes>& workspace) {
  const simd::IeeeScope<RealOf<T>> modes;
  const std::span<const T> a = trimmed(coefficients);
  if (a.empty()) refuse_coefficients(a);
  const std::size_t degree = a.size() - 1;
  check_degree(degree, seeds);
  check_options(options);
  result.roots.resize(degree, boost::container::default_init);
  result.radii.resize(degree, boost::container::default_init);
  result.multiplicities.resize(degree, boost::container::default_init);
  const Destination<RealOf<T>> out{result.roots.data(), result.radii.data(), result.multiplicities.data(),
                                   &result};
  solve_row<Method>(a, seeds, options, [&] { return workspace.reserve(route_bytes<T>(degree)); }, out);
  if (result.status == Status::invalid_input) refuse_coefficients(a);
}

}  // namespace detail

/// All roots of p, each proved to be within 4 eps |z| of an exact one unless the options ask for less.
/// Throws std::invalid_argument for the zero polynomial, and for seeds made for another degree.
template <RootMethod Method = Aberth, class T, Seeder Seeds = NewtonPolygonSeeds>
Roots<RealOf<T>> solve(const Polynomial<T>& p, const Seeds& seeds = {}, const Options& options = {}) {
  Roots<RealOf<T>> result;
  detail::Workspace<detail::stack_bytes> workspace;
  detail::solve_into<Method>(result, p.coefficients(), seeds, options, workspace);
  return result;
}

template <RootMethod Method = Aberth, class T>
Roots<RealOf<T>> solve(const Polynomial<T>& p, const Options& options) {
  return solve<Method>(p, NewtonPolygonSeeds{}, options);
}

/// `solve<DurandKerner>`.
template <class T, Seeder Seeds = NewtonPolygonSeeds>
Roots<RealOf<T>> solve_dk(const Polynomial<T>& p, const Seeds& seeds = {}, const Options& options = {}) {
  return solve<DurandKerner>(p, seeds, options);
}

template <class T>
Roots<RealOf<T>> solve_dk(const Polynomial<T>& p, const Options& options) {
  return solve<DurandKerner>(p, options);
}

}  // namespace rootnet
