#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/modes/adaptive_solver.hpp>
#include <rootnet/eigenproblem/detail/modes/checks.hpp>
#include <rootnet/eigenproblem/detail/modes/parity.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>
#include <rootnet/eigenproblem/detail/modes/survey.hpp>
#include <rootnet/eigenproblem/detail/modes/truncation.hpp>
#include <rootnet/eigenproblem/modes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace rootnet::detail {

/// The whole method: scan the coefficients, choose a window, solve on it, and widen it until the truncation
/// does not matter.
template <class T>
class ModeSolver {
 public:
  /// `best` is kept up to date, so that it outlasts a cancellation.
  ROOTNET_COLD ModeSolver(const SturmLiouville<T>& problem, const Request<T>& request,
                          const ModeOptions& options, Modes<T>& best)
      : problem_(problem),
        request_(request),
        options_(options),
        best_(best),
        scan_(problem_, options.scan_points) {
    if (continue_settled_potential(problem_, scan_)) scan_.restart();
    if (scan_.search_flat_stretches()) sharpen(scan_);
    best_.first = request.first;
  }

  ROOTNET_COLD Status run() {
    if (request_.ceiling == -infinity) return Status::converged;
    if (Truncation<T>::is_needed(problem_, scan_)) return run_truncated();
    return AdaptiveSolver<T>(problem_, scan_, window_, request_, infinity, options_, best_).run().status;
  }

  /// Solves the halves of a symmetric problem, if that can tell mixed modes apart.
  ROOTNET_COLD void separate_parities() {
    if (std::ranges::count(best_.mixed, true) == 0) return;
    const std::optional<T> centre = centre_of_symmetry(problem_, scan_, best_);
    if (!centre || !(window_.interval[0] < *centre && *centre < window_.interval[1])) return;
    Window<T> window = window_;
    window.interval[1] = *centre;
    window.tails[1].reset();
    const std::size_t end = best_.first + best_.eigenvalues.size();
    std::array<Modes<T>, 2> halves;
    for (const std::size_t odd : {0U, 1U}) {
      const std::size_t first = (best_.first + 1 - odd) / 2;
      const std::size_t count = (end + 1 - odd) / 2 - first;
      if (count == 0) continue;
      const SturmLiouville<T> half = left_half(problem_, *centre, odd == 1);
      halves[odd].first = first;
      AdaptiveSolver<T> solver(half, scan_, window, {first, first + count - 1}, infinity, options_,
                               halves[odd]);
      if (solver.run().status != Status::converged) return;
    }
    interleave(halves, *centre, best_);
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  ROOTNET_COLD Status run_truncated() {
    constexpr int most_windows = 24;
    Truncation<T> truncation(problem_, scan_, request_, options_);
    best_.continuum = truncation.continuum().threshold;
    if (best_.continuum == -infinity) return Status::resolution_limit;
    const T threshold = truncation.threshold();
    const T ceiling = std::min(request_.ceiling, threshold);
    int failures = 0;  // A better window rarely cures what refinement could not.
    for (int attempt = 0; attempt < most_windows; ++attempt) {
      const std::optional<Window<T>> window = truncation.window();
      if (!window || (attempt > 0 && window->interval == window_.interval && window->level == window_.level))
        break;
      window_ = *window;
      const Outcome<T> outcome =
          AdaptiveSolver<T>(problem_, scan_, window_, request_, threshold, options_, best_).run();
      if (outcome.status != Status::converged && ++failures > 2) break;
      if (window->is_truncated() && (outcome.count_below ? ceiling : outcome.top) > window->level) {
        std::ranges::fill(best_.errors, infinity);
        truncation.raise_level(outcome.count_below ? std::nullopt : std::optional(outcome.top));
        continue;
      }
      if (const std::optional<T> cramped = add_truncation_errors(truncation, *window, outcome)) {
        truncation.widen(*cramped);
        continue;
      }
      if (outcome.status != Status::converged || !outcome.count_below || request_.ceiling < best_.continuum) {
        return outcome.status;
      }
      if (!truncation.continuum().settles) break;
      best_.bound_states = outcome.count_below;
      return Status::converged;
    }
    return Status::resolution_limit;
  }

  /// Returns the highest eigenvalue for which the window is too narrow.
  std::optional<T> add_truncation_errors(const Truncation<T>& truncation, const Window<T>& window,
                                         const Outcome<T>& outcome) {
    constexpr T prefactor = 1000;  // of a mode's exponential decay, at most
    const T shape_tolerance = T(eigenfunction_tolerance(options_));
    std::optional<T> cramped;
    for (std::size_t k = 0; k < outcome.edges.size(); ++k) {
      const auto& [squares, energy] = outcome.edges[k];
      const T lambda = best_.eigenvalues[k];
      // An energy e in the tail goes with a norm of about e / binding.
      const T binding = std::min(energy, truncation.threshold() - lambda);
      const T allowed = T(options_.tolerance) * std::max(T{1}, std::abs(lambda));
      const T budget =
          std::min(std::max(allowed - best_.errors[k], allowed / 1024),
                   std::min(T(options_.tolerance), shape_tolerance * shape_tolerance) * binding) /
          2;
      for (const std::size_t side : {0U, 1U}) {
        const std::optional<Tail<T>>& tail = window.tails[side];
        if (!tail) continue;
        T error = tail->error(window.level - lambda) * squares[side];
        // So far out, the computed y is mostly the error of the mesh, which has been counted. That is not so
        // for a false mode, which clings to the cut.
        if (error > budget && error < energy / 64) {
          error = std::min(error,
                           prefactor * energy * std::exp(-2 * truncation.decay_before(window, side, lambda)));
        }
        best_.errors[k] += error;
        if (!(error <= budget)) cramped = lambda;
      }
    }
    return cramped;
  }

  SturmLiouville<T> problem_;
  Request<T> request_;
  const ModeOptions& options_;
  Modes<T>& best_;
  Scan<T> scan_;
  Window<T> window_{.interval = problem_.interval};  ///< The last one that was solved on.
};

inline namespace ROOTNET_EIGEN_ABI {

template <class T>
Modes<T> solve_request(const SturmLiouville<T>& problem, const Request<T>& request,
                       const ModeOptions& options) {
  static_assert(sizeof(T) >= sizeof(double), "rootnet: solve_modes needs double or long double");
  check_problem(problem);
  check_options<T>(options);
  check_setting<std::size_t>("the number of breakpoints", problem.breakpoints.size(), 0,
                             piece_limit(request.takes_all ? 1 : request.last + 1 - request.first, options));
  Modes<T> modes;
  try {
    ModeSolver<T> solver(problem, request, options, modes);
    modes.status = solver.run();
    if (modes.status == Status::converged) solver.separate_parities();
  } catch (const EigenproblemCancelled&) {
    modes.status = Status::cancelled;
  }
  return modes;
}

#if defined(ROOTNET_SEPARATE_COMPILATION)
ROOTNET_TEMPLATE Modes<double> solve_request(const SturmLiouville<double>&, const Request<double>&,
                                             const ModeOptions&);
#endif

}  // namespace ROOTNET_EIGEN_ABI
}  // namespace rootnet::detail
