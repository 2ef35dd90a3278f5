#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/roots.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

namespace rootnet {
namespace detail {

/// With `by_default`, ordinary real rows go through the batch's tile, with Aberth's method and polygon seeds.
ROOTNET_DECL Status solve_text_rows(std::span<const std::string_view> rows, std::size_t degree,
                                    const FirstStages& tiles, bool by_default, const Options& options,
                                    const BatchOutput<double>& output);

}  // namespace detail

/// `solve_batch` for coefficients that are given as text, and taken exactly. A row that is zero, holds text
/// that is no number or is beyond the limits gets Status::invalid_input; `ExactPolynomial::from_ascending`
/// tells why.
template <RootMethod Method = Aberth, Seeder Seeds = NewtonPolygonSeeds>
Batch<double> solve_exact_batch(std::span<const std::string_view> rows, std::size_t degree,
                                const Seeds& seeds = {}, const Options& options = {}) {
  static_assert(!OrdersRoots<Seeds>,
                "rootnet: a batch of text comes sorted; solve each row to track its roots");
  detail::check_options(options);
  const detail::simd::IeeeScope<double> modes;
  const bool by_default = std::is_same_v<Method, Aberth> && IsFallback<Seeds>;
  detail::check_degree(degree, seeds);
  return Batch<double>(detail::rows_in_vector(rows.data(), rows.size(), degree, 1).count, degree,
                       [&](const BatchOutput<double>& output) {
                         return detail::solve_text_rows(rows, degree, detail::first_stages<Method>(seeds),
                                                        by_default, options, output);
                       });
}

template <RootMethod Method = Aberth>
Batch<double> solve_exact_batch(std::span<const std::string_view> rows, std::size_t degree,
                                const Options& options) {
  return solve_exact_batch<Method>(rows, degree, NewtonPolygonSeeds{}, options);
}

}  // namespace rootnet
