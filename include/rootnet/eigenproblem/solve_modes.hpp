#pragma once

#include <rootnet/eigenproblem/detail/modes/checks.hpp>
#include <rootnet/eigenproblem/detail/modes/solver.hpp>
#include <rootnet/eigenproblem/modes.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace rootnet {

/// The modes of `problem` with the indices in `range`, none skipped, as far as they are bound. Throws
/// `std::invalid_argument` for a problem or a request that makes no sense; an exception from a coefficient
/// reaches the caller.
template <class T>
Modes<T> solve_modes(const SturmLiouville<T>& problem, ModeRange range, const ModeOptions& options = {}) {
  detail::check_range(range);
  return detail::solve_request(problem, {.first = range.first, .last = range.first + range.count - 1},
                               options);
}

/// The lowest `count` modes.
template <class T, std::integral Count>
Modes<T> solve_modes(const SturmLiouville<T>& problem, Count count, const ModeOptions& options = {}) {
  if (count < 1) detail::reject_eigenproblem("the number of modes is ", count, "; it must be at least 1");
  return solve_modes(problem, ModeRange{.count = static_cast<std::size_t>(count)}, options);
}

/// All modes whose eigenvalues are below `limit`; with an infinite limit, all that are bound. Also throws
/// if there are more than `max_mode_count`.
template <class T>
Modes<T> solve_modes_below(const SturmLiouville<T>& problem, std::type_identity_t<T> limit,
                           const ModeOptions& options = {}) {
  if (std::isnan(limit)) detail::reject_eigenproblem("the limit on the eigenvalues is not a number");
  return detail::solve_request(problem, {.last = max_mode_count, .ceiling = limit, .takes_all = true},
                               options);
}

}  // namespace rootnet
