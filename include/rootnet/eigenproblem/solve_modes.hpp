#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/modes/error_estimate.hpp>
#include <rootnet/eigenproblem/detail/modes/mesh.hpp>
#include <rootnet/eigenproblem/detail/modes/spectrum_slicer.hpp>
#include <rootnet/eigenproblem/modes.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>
#include <rootnet/eigenproblem/detail/modes/wkb.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace rootnet {
namespace detail {

/// The adaptive loop: predict a mesh, solve on it, estimate the errors, and cut the pieces at fault.
template <class T>
class ModeSolver {
 public:
  /// `best` is kept up to date, so that it outlasts a cancellation.
  ModeSolver(const SturmLiouville<T>& problem, ModeRange range, const ModeOptions& options, Modes<T>& best)
      : problem_(problem),
        range_(range),
        options_(options),
        best_(best),
        mesh_(problem, options, piece_limit(range, options), checkpoint_) {}

  Status run() {
    predict_mesh();
    T record = infinity;
    std::size_t pieces_at_record = 0;
    for (int round = 0; round < most_rounds; ++round) {
      // Where the spectrum is not discrete, the unit falls with the cap's length, and so do all budgets.
      const Wkb<T> wkb(mesh_.pieces());
      unit_ = wkb.unit();
      std::vector<T> vectors;
      if (!find_modes(vectors)) break;
      const ErrorEstimate<T> estimate(mesh_, lambdas_, vectors, checkpoint_);
      const Verdict verdict = judge(estimate);
      if (!std::ranges::all_of(verdict.eigenvalues, [](T lambda) { return std::isfinite(lambda); })) break;
      publish(estimate, verdict, std::move(vectors));

      const std::vector<Cut<T>> cuts = wkb.cuts(lambdas_.back(), overload, mesh_.ends());
      if (std::ranges::any_of(cuts, &Cut<T>::wanted)) {
        if (mesh_.refine(cuts)) continue;
        // Modes may be missing, so no value can be tied to its index.
        std::ranges::fill(best_.errors, infinity);
        break;
      }
      if (met_ == range_.count && !mesh_.full()) return Status::converged;
      // Noise in the coefficients does not yield to refinement.
      if (verdict.excess < record / 2) {
        record = verdict.excess;
        pieces_at_record = best_.pieces;
      }
      if (best_.pieces > 4 * pieces_at_record + 256 || !refine(estimate, verdict)) break;
    }
    return Status::resolution_limit;
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();
  static constexpr int most_rounds = 200;

  /// Radians of phase on one piece: what a mesh is planned for, and what it must never exceed.
  static constexpr T capacity = 24;
  static constexpr T overload = 32;
  /// Eigenvalues closer than this times their kinetic energy share an eigenspace.
  static constexpr T nearly_equal = T(1e-4);

  struct Verdict {
    std::vector<T> eigenvalues, errors;
    std::vector<T> budgets;  ///< For the part of each error that refinement can remove.
    T excess = 0;            ///< The largest ratio of that part to its budget.
  };

  [[nodiscard]] std::size_t last() const { return range_.first + range_.count - 1; }

  void predict_mesh() {
    for (int round = 0; round < most_rounds; ++round) {
      const Wkb<T> wkb(mesh_.pieces());
      top_ = wkb.level(T(last()) + T(1.5), top_);
      if (!mesh_.refine(wkb.cuts(top_, capacity, mesh_.ends()))) return;
    }
  }

  /// Also finds the modes just above the range, since refinement could bring one of them down into it.
  bool find_modes(std::vector<T>& vectors) {
    constexpr T just_above = T(1e-6);
    constexpr std::size_t most_guards = 8;
    Pencil<T> pencil = mesh_.pencil();
    vectors.reserve(static_cast<std::size_t>(pencil.size()) * (range_.count + 1));
    SpectrumSlicer<T> finder(std::move(pencil), unit_);
    const std::vector<T> hints = std::exchange(lambdas_, {});
    iteration_errors_.clear();
    if (!(unit_ > 0) || !finder.enclose(range_.first, last(), top_)) return false;
    for (std::size_t index = range_.first, end = last() + 1; index < end; ++index) {
      checkpoint_();
      const T hint = lambdas_.size() < hints.size() ? hints[lambdas_.size()] : infinity;
      iteration_errors_.push_back(finder.find(index, hint, lambdas_, vectors));
      if (!std::isfinite(lambdas_.back())) return false;
      if (index != last()) continue;
      const T reach = lambdas_.back() + just_above * (std::abs(lambdas_.back()) + unit_);
      end = std::min(finder.count_below(reach), end + most_guards);
    }
    return true;
  }

  Verdict judge(const ErrorEstimate<T>& estimate) {
    const T shape_tolerance = T(eigenfunction_tolerance(options_));
    const std::size_t count = lambdas_.size();
    Verdict verdict{lambdas_, lambdas_, lambdas_};
    T floor = infinity;  // below which no later mode can lie
    met_ = 0;
    for (std::size_t k = count; k-- > 0;) {
      const ModeIntegrals<T>& mode = estimate.modes[k];
      const T removable = estimate.removable(static_cast<Eigen::Index>(k));
      // The Rayleigh quotient is free of the elimination's rounding, to first order.
      const T correction = mode.imbalance / mode.norm;
      const T lambda = verdict.eigenvalues[k] = lambdas_[k] + correction;
      const T energy = mode.kinetic + unit_;
      const T gap = std::min({k > 0 ? lambdas_[k] - lambdas_[k - 1] : infinity,
                              k + 1 < count ? lambdas_[k + 1] - lambdas_[k] : infinity, energy});
      const T separation = std::max(gap, nearly_equal * energy);
      const T algebra = std::abs(correction) * std::min(T{1}, 100 * std::abs(correction) / std::abs(gap));
      const T fixed = 8 * epsilon * mode.magnitude + mode.blur + algebra + iteration_errors_[k];
      const T allowed = T(options_.tolerance) * std::max(T{1}, std::abs(lambda));

      T& error = verdict.errors[k] = std::max(removable + fixed, lambda - floor);
      if (std::isnan(error)) error = infinity;
      floor = lambda - error;
      // An error e in the energy mixes in a neighbour at distance `gap` by up to e / gap.
      T& budget = verdict.budgets[k] =
          std::min(std::max(allowed - fixed, allowed / 16), shape_tolerance * nearly_equal * energy);
      const T shape_excess = mode.shape_error / (shape_tolerance * shape_tolerance);
      if (shape_excess > 1) budget = std::min(budget, removable / shape_excess);
      verdict.excess = std::max(verdict.excess, removable / budget);
      const bool above_rounding = epsilon * mode.magnitude <= shape_tolerance * separation;
      if (k < range_.count && error <= allowed && removable <= budget && above_rounding) ++met_;
    }
    return verdict;
  }

  void publish(const ErrorEstimate<T>& estimate, const Verdict& verdict, std::vector<T> vectors) {
    const std::size_t length = vectors.size() / lambdas_.size();
    vectors.resize(length * range_.count);
    for (std::size_t k = 0; k < range_.count; ++k) {
      const T scale = std::copysign(1 / std::sqrt(estimate.modes[k].norm), estimate.modes[k].sign);
      for (std::size_t i = k * length; i < (k + 1) * length; ++i) vectors[i] *= scale;
    }
    std::vector<T> joints{mesh_.pieces().front().low};
    for (const Piece<T>& piece : mesh_.pieces()) joints.push_back(piece.high);
    best_.shapes =
        std::make_shared<ModeShapes<T>>(ModeShapes<T>{problem_.interval,
                                                      {mesh_.ends()[0].power, mesh_.ends()[1].power},
                                                      std::move(joints),
                                                      std::move(vectors)});
    best_.pieces = mesh_.pieces().size();
    best_.eigenvalues = verdict.eigenvalues;
    best_.errors = verdict.errors;
    best_.eigenvalues.resize(range_.count);
    best_.errors.resize(range_.count);
    // Rounding can swap the members of a cluster.
    for (std::size_t k = 1; k < range_.count; ++k) {
      best_.eigenvalues[k] = std::max(best_.eigenvalues[k], best_.eigenvalues[k - 1]);
    }
  }

  /// For each mode over its budget, cuts the pieces and caps that take more than their share of it.
  bool refine(const ErrorEstimate<T>& estimate, const Verdict& verdict) {
    constexpr T most_levels = 4;
    std::vector<Cut<T>> cuts(mesh_.pieces().size());
    std::array<int, 2> levels{};
    for (Eigen::Index k = 0; k < std::ssize(lambdas_); ++k) {
      const T budget = verdict.budgets.begin()[k];
      if (!(estimate.removable(k) > budget)) continue;
      for (const std::size_t side : {0U, 1U}) {
        const T excess = estimate.end_errors(static_cast<Eigen::Index>(side), k) / (budget / 4);
        // The cap's error falls with about this power of its length.
        const T order = std::max(T{2}, 1 + 2 * mesh_.ends()[side].power);
        const T needed =
            std::min(std::ceil(std::log(excess) / std::log(Mesh<T>::grading) / order), most_levels);
        if (excess > 1) levels[side] = std::max(levels[side], static_cast<int>(needed));
      }
      const auto misfits = estimate.misfit_errors.col(k);
      const auto errors = estimate.residual_errors.col(k) + misfits;
      if (errors.sum() <= budget / 2) continue;
      // While one piece is far worse, and may be past curing, the others can wait.
      const T share = std::max(budget / 2 / T(cuts.size()), T(1e-5) * errors.maxCoeff());
      for (Eigen::Index e = 0; e < std::ssize(cuts); ++e) {
        Cut<T>& cut = cuts.begin()[e];
        if (errors[e] > share && !cut.wanted()) cut = Cut<T>::halve();
        if (misfits[e] > share) cut.at_break = true;
      }
    }
    return mesh_.refine(cuts, levels);
  }

  const SturmLiouville<T>& problem_;
  ModeRange range_;
  const ModeOptions& options_;
  Modes<T>& best_;
  std::size_t met_ = 0;
  std::function<void()> checkpoint_ = [this] {
    if (!keep_going(options_.progress, {.done = met_, .total = range_.count})) throw EigenproblemCancelled{};
  };
  Mesh<T> mesh_;
  T unit_ = 1;
  T top_ = 0;  ///< The predicted level of the last mode.
  std::vector<T> lambdas_, iteration_errors_;
};

}  // namespace detail

/// The modes of `problem` with the indices in `range`, none skipped. Throws `std::invalid_argument` for a
/// problem or a request that makes no sense; an exception from a coefficient reaches the caller.
template <class T>
Modes<T> solve_modes(const SturmLiouville<T>& problem, ModeRange range, const ModeOptions& options = {}) {
  static_assert(sizeof(T) >= sizeof(double), "rootnet: solve_modes needs double or long double");
  detail::check_problem(problem);
  detail::check_request<T>(range, options);
  detail::check_setting<std::size_t>("the number of breakpoints", problem.breakpoints.size(), 0,
                                     detail::piece_limit(range, options));
  Modes<T> modes{.first = range.first};
  try {
    modes.status = detail::ModeSolver<T>(problem, range, options, modes).run();
  } catch (const detail::EigenproblemCancelled&) {
    modes.status = Status::cancelled;
  }
  return modes;
}

/// The lowest `count` modes.
template <class T, std::integral Count>
Modes<T> solve_modes(const SturmLiouville<T>& problem, Count count, const ModeOptions& options = {}) {
  if (count < 1) detail::reject_eigenproblem("the number of modes is ", count, "; it must be at least 1");
  return solve_modes(problem, ModeRange{.count = static_cast<std::size_t>(count)}, options);
}

}  // namespace rootnet
