#pragma once

// The tile for real coefficients that no double holds, such as typed decimals.

#include <rootnet/core/detail/config.hpp>
#include <rootnet/roots/batch_result.hpp>

#include <cstddef>

namespace rootnet::detail {

/// Solves `count` real rows of `degree` + 1 ascending coefficients, on the calling thread. A result holds for
/// every real polynomial with |a_k - (high_k + low_k)| <= 2^-100 |high_k|, given |low_k| <= 2^-52 |high_k|. A
/// row that the tile cannot prove gets Status::sweep_limit and no roots. The output's sizes are not checked.
ROOTNET_DECL void solve_two_word_rows(const double* high, const double* low, std::size_t count,
                                      std::size_t degree, const BatchOutput<double>& output);

}  // namespace rootnet::detail

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/two_word_rows_definition.hpp>
#endif
