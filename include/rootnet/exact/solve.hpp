#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/decimal.hpp>
#include <rootnet/exact/exact_polynomial.hpp>
#include <rootnet/roots.hpp>

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet {

inline constexpr std::size_t max_result_digits = 100'000;

/// How many significant decimal digits the roots should have.
struct Digits {
  std::size_t count;

  explicit Digits(std::size_t digits) : count(digits) {}
};

/// Like `Roots`, in decimals. With d digits, each radius is at most 10^(1-d) |z|.
struct DecimalRoots : Report {
  std::vector<ComplexDecimal> roots;
  std::vector<Decimal> radii;
  std::vector<int> multiplicities;
};

namespace detail {

/// The tile for either kind of coefficient.
struct FirstStages {
  FirstStage real;
  FirstStage complex;
};

template <class Method, class Seeds>
FirstStages first_stages(const Seeds& seeds) {
  return {first_stage<Method, false>(seeds), first_stage<Method, true>(seeds)};
}

/// `out` must have room for the roots. The zero polynomial gets Status::invalid_input.
ROOTNET_DECL void solve_exactly(const ExactPolynomial& p, const FirstStages& tiles, const Options& options,
                                const Destination<double>& out);
ROOTNET_DECL DecimalRoots solve_to_digits(const ExactPolynomial& p, Digits digits, const FirstStages& tiles,
                                          const Options& options);

template <class Seeds>
void check_exact_call(const ExactPolynomial& p, const Seeds& seeds, const Options& options) {
  if (p.is_zero()) refuse_coefficients(std::span<const double>());
  check_degree(p.degree(), seeds);
  check_options(options);
}

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_TEMPLATE FirstStages first_stages<Aberth>(const NewtonPolygonSeeds&);
ROOTNET_TEMPLATE FirstStages first_stages<DurandKerner>(const NewtonPolygonSeeds&);
#endif

}  // namespace detail

/// All roots of p in double, with the promise of `solve`, and with exact multiplicities. Accuracy is always
/// full.
template <RootMethod Method = Aberth, Seeder Seeds = NewtonPolygonSeeds>
Roots<double> solve(const ExactPolynomial& p, const Seeds& seeds = {}, const Options& options = {}) {
  detail::check_exact_call(p, seeds, options);
  const detail::simd::IeeeScope<double> modes;
  Roots<double> result;
  result.roots.resize(p.degree());
  result.radii.resize(p.degree());
  result.multiplicities.resize(p.degree());
  const detail::Destination<double> out{result.roots.data(), result.radii.data(),
                                        result.multiplicities.data(), &result};
  detail::solve_exactly(p, detail::first_stages<Method>(seeds), options, out);
  if constexpr (OrdersRoots<Seeds>) {
    detail::Workspace<0> workspace;
    detail::order_like(seeds, workspace.reserve(detail::pipeline_bytes(p.degree())), out);
  }
  return result;
}

template <RootMethod Method = Aberth>
Roots<double> solve(const ExactPolynomial& p, const Options& options) {
  return solve<Method>(p, NewtonPolygonSeeds{}, options);
}

/// The same to any number of digits, from 1 to max_result_digits. The roots are always sorted.
template <RootMethod Method = Aberth, Seeder Seeds = NewtonPolygonSeeds>
DecimalRoots solve(const ExactPolynomial& p, Digits digits, const Seeds& seeds = {},
                   const Options& options = {}) {
  detail::check_exact_call(p, seeds, options);
  const detail::simd::IeeeScope<double> modes;
  return detail::solve_to_digits(p, digits, detail::first_stages<Method>(seeds), options);
}

template <RootMethod Method = Aberth>
DecimalRoots solve(const ExactPolynomial& p, Digits digits, const Options& options) {
  return solve<Method>(p, digits, NewtonPolygonSeeds{}, options);
}

/// `solve<DurandKerner>`.
template <Seeder Seeds = NewtonPolygonSeeds>
Roots<double> solve_dk(const ExactPolynomial& p, const Seeds& seeds = {}, const Options& options = {}) {
  return solve<DurandKerner>(p, seeds, options);
}

ROOTNET_DECL Stability stability(const DecimalRoots& result, const UnitCircle& region);
ROOTNET_DECL Stability stability(const DecimalRoots& result, const LeftHalfPlane& region);

template <class Region>
Stability stability(const ExactPolynomial& p, const Region& region, const Options& options = {}) {
  return stability(solve(p, options), region);
}

/// As for a `Polynomial`. `roots` are all those of p.
ROOTNET_DECL std::vector<double> condition_numbers(const ExactPolynomial& p,
                                                   std::span<const std::complex<double>> roots);
ROOTNET_DECL std::vector<double> condition_numbers(const ExactPolynomial& p,
                                                   std::span<const ComplexDecimal> roots);

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/solving.hpp>
#endif
