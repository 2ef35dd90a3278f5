#pragma once

// The real-root solvers, for <rootnet/src.hpp> to compile once.

#include <rootnet/roots/detail/real/entry.hpp>
#include <rootnet/roots/detail/real/in_integers.hpp>
#include <rootnet/roots/detail/real/solvers.hpp>

#include <cstddef>
#include <span>

namespace rootnet::detail {

template ExactRealRoots exact_real_roots<>(std::span<const Expansion>, std::span<const Expansion>, int);
template ExactRealRoots exact_series_roots<>(Basis, std::span<const Expansion>, int);
template TripleWords bernstein_words<>(std::span<const Expansion>);

template Found find_real_roots(std::span<const float>, float, float, bool, const RealDestination<float>&);
template Found find_real_roots(std::span<const double>, double, double, bool, const RealDestination<double>&);
template Status find_real_roots_in_rows(const RealRows<float>&, std::size_t, std::size_t);
template Status find_real_roots_in_rows(const RealRows<double>&, std::size_t, std::size_t);
template Found find_series_roots(Basis, std::span<const float>, float, float, const RealDestination<float>&);
template Found find_series_roots(Basis, std::span<const double>, double, double,
                                 const RealDestination<double>&);
template bool write_real_roots(const TripleWords&, RootWriter<double>&);
template bool write_series_roots(Basis, std::span<const double>, std::size_t, std::size_t,
                                 SeriesWriter<double>&);

}  // namespace rootnet::detail
