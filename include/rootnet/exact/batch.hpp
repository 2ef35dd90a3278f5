#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/roots.hpp>
#include <rootnet/roots/detail/two_word_rows.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace rootnet {
namespace detail {

/// The batch's tile with the caller's method and seeds, for ordinary real rows.
using TwoWordTile = std::function<void(const TwoWordRows&, const BatchOutput<double>&)>;

ROOTNET_DECL Status solve_text_rows(std::span<const std::string_view> rows, std::size_t degree,
                                    const FirstStages& tiles, const TwoWordTile& two_word_tile,
                                    const Options& options, const BatchOutput<double>& output);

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
  detail::check_degree(degree, seeds);
  const auto two_word_tile = [&](const detail::TwoWordRows& words, const BatchOutput<double>& output) {
    detail::solve_two_word_rows<Method>(words, seeds, output);
  };
  return Batch<double>(detail::rows_in_vector(rows.data(), rows.size(), degree, 1).count, degree,
                       [&](const BatchOutput<double>& output) {
                         return detail::solve_text_rows(rows, degree, detail::first_stages<Method>(seeds),
                                                        two_word_tile, options, output);
                       });
}

template <RootMethod Method = Aberth>
Batch<double> solve_exact_batch(std::span<const std::string_view> rows, std::size_t degree,
                                const Options& options) {
  return solve_exact_batch<Method>(rows, degree, NewtonPolygonSeeds{}, options);
}

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/text_rows.hpp>
#endif
