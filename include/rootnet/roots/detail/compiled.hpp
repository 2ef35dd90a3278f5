#pragma once

// The calls that <rootnet/src.hpp> compiles once under ROOTNET_SEPARATE_COMPILATION. Any other type or seeder
// works too, and compiles its own tile.

#include <rootnet/core/detail/config.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/cauchy_seeds.hpp>
#include <rootnet/roots/detail/router.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <complex>
#include <cstddef>
#include <span>

#if defined(ROOTNET_SEPARATE_COMPILATION)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ROOTNET_COMPILED_SINGLE(Method, T, Seeds)                                                           \
  ROOTNET_TEMPLATE void route_row<Method>(std::span<const T>, const Seeds&, const Options&, const Scratch&, \
                                          const Destination<RealOf<T>>&)
#define ROOTNET_COMPILED_BATCH(Method, T, Seeds)                                 \
  ROOTNET_TEMPLATE Status solve_rows<Method>(const StridedRows<T>&, std::size_t, \
                                             const BatchOutput<RealOf<T>>&, const Seeds&, const Options&)
#define ROOTNET_COMPILED_FORMULAS(T) \
  ROOTNET_TEMPLATE bool solve_low_degree(const T*, std::size_t, const Destination<RealOf<T>>&)
#define ROOTNET_COMPILED(T, Seeds)                 \
  ROOTNET_COMPILED_SINGLE(Aberth, T, Seeds);       \
  ROOTNET_COMPILED_SINGLE(DurandKerner, T, Seeds); \
  ROOTNET_COMPILED_BATCH(Aberth, T, Seeds);        \
  ROOTNET_COMPILED_BATCH(DurandKerner, T, Seeds)
// NOLINTEND(bugprone-macro-parentheses)

namespace rootnet::detail {

ROOTNET_COMPILED_FORMULAS(double);
ROOTNET_COMPILED_FORMULAS(std::complex<double>);
ROOTNET_COMPILED_FORMULAS(float);
ROOTNET_COMPILED(double, NewtonPolygonSeeds);
ROOTNET_COMPILED(std::complex<double>, NewtonPolygonSeeds);
ROOTNET_COMPILED(float, NewtonPolygonSeeds);
ROOTNET_COMPILED(double, CauchySeeds);
ROOTNET_COMPILED_SINGLE(Aberth, double, WarmStart);
ROOTNET_COMPILED_SINGLE(DurandKerner, double, WarmStart);

}  // namespace rootnet::detail

#endif
