#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/modes/error_estimate.hpp>
#include <rootnet/eigenproblem/detail/modes/mesh.hpp>
#include <rootnet/eigenproblem/detail/modes/request.hpp>
#include <rootnet/eigenproblem/detail/modes/spectrum_slicer.hpp>
#include <rootnet/eigenproblem/detail/modes/wkb.hpp>
#include <rootnet/eigenproblem/modes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// What a window has to be judged by, beside the modes themselves.
template <class T>
struct Outcome {
  struct Edges {
    std::array<T, 2> squares;  ///< Of the normalised mode, where the mesh stops.
    T energy;                  ///< Its kinetic energy.
  };

  Status status = Status::resolution_limit;
  T top = -std::numeric_limits<T>::infinity();  ///< The highest eigenvalue.
  std::optional<std::size_t> count_below{};     ///< Of all modes below the ceiling, if they ran out.
  std::vector<Edges> edges{};
};

/// The adaptive loop on one window: predict a mesh, solve on it, estimate the errors, and cut the pieces at
/// fault.
template <class T>
class AdaptiveSolver {
 public:
  AdaptiveSolver(const AdaptiveSolver&) = delete;
  AdaptiveSolver& operator=(const AdaptiveSolver&) = delete;

  /// Modes above `threshold` are not bound. `best` is kept up to date, so that it outlasts a cancellation.
  ROOTNET_COLD AdaptiveSolver(const SturmLiouville<T>& problem, const Scan<T>& scan, const Window<T>& window,
                              const Request<T>& request, T threshold, const ModeOptions& options,
                              Modes<T>& best)
      : problem_(problem),
        window_(window),
        request_(request),
        threshold_(threshold),
        ceiling_(std::min(request.ceiling, threshold)),
        options_(options),
        best_(best),
        mesh_(problem, scan, window, options, options.max_pieces, checkpoint_) {
    best_.resolution = scan.resolution();
  }

  Outcome<T> run() {
    outcome_.status = iterate();
    return std::move(outcome_);
  }

 private:
  Status iterate() {
    predict_mesh();
    T record = infinity;
    std::size_t pieces_at_record = 0;
    for (int round = 0; round < most_rounds; ++round) {
      // Where the spectrum is not discrete, the unit falls with the cap's length, and so do all budgets.
      const Wkb<T> wkb(mesh_.pieces());
      unit_ = wkb.unit();
      SpectrumSlicer<T> slicer(mesh_.pencil(unit_), unit_);
      std::vector<T> vectors;
      if (!find_modes(slicer, vectors)) break;
      const ErrorEstimate<T> estimate(mesh_, lambdas_, vectors, checkpoint_);
      const Verdict verdict = judge(estimate);
      if (!std::ranges::all_of(verdict.eigenvalues, [](T lambda) { return std::isfinite(lambda); })) break;
      publish(estimate, verdict, std::move(vectors), slicer);

      const std::vector<Cut<T>> cuts = wkb.cuts(lambdas_.back(), overload, sources());
      if (std::ranges::any_of(cuts, &Cut<T>::wanted)) {
        if (mesh_.refine(cuts)) continue;
        // Modes may be missing, so no value can be tied to its index.
        std::ranges::fill(best_.errors, infinity);
        break;
      }
      if (met_ == wanted_ && !mesh_.full()) return Status::converged;
      // Noise in the coefficients does not yield to refinement.
      if (verdict.excess < record / 2) {
        record = verdict.excess;
        pieces_at_record = best_.pieces;
      }
      if (best_.pieces > 4 * pieces_at_record + 256 || !refine(estimate, verdict)) break;
    }
    return Status::resolution_limit;
  }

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

  /// The ends that can bind a mode, or through which one can enter.
  [[nodiscard]] std::array<bool, 2> sources() const {
    const auto is_source = [&](const EndTerms<T>& end) {
      return problem_.periodic || (end.stiffness < 0 && !end.truncated);
    };
    return {is_source(mesh_.ends()[0]), is_source(mesh_.ends()[1])};
  }

  void predict_mesh() {
    for (int round = 0; round < most_rounds; ++round) {
      const Wkb<T> wkb(mesh_.pieces());
      const T below_ceiling = ceiling_ < infinity ? wkb.half_waves(ceiling_) : infinity;
      if (request_.takes_all && below_ceiling > 4 * T(max_mode_count)) reject_too_many_modes();
      const T last = std::min(T(request_.last), below_ceiling);
      mesh_.limit_pieces(
          piece_limit(static_cast<std::size_t>(std::max(last - T(request_.first), T{0})) + 1, options_));
      top_ = wkb.level(last + T(1.5), top_);
      if (!mesh_.refine(wkb.cuts(top_, capacity, sources()))) return;
    }
  }

  /// Also finds the modes just above the range, since refinement could bring one of them down into it. For
  /// the same reason the range runs on to the first mode above the ceiling.
  bool find_modes(SpectrumSlicer<T>& slicer, std::vector<T>& vectors) {
    constexpr T just_above = T(1e-6);
    constexpr std::size_t most_guards = 8;
    if (!(unit_ > 0)) return false;
    const std::size_t below_ceiling = ceiling_ < infinity ? slicer.count_below(ceiling_) : request_.last + 1;
    if (request_.takes_all && below_ceiling > max_mode_count) reject_too_many_modes();
    const std::size_t last = std::min(request_.last, below_ceiling);
    // The modes just below the ceiling count as well, even if they are not asked for.
    const std::size_t first =
        request_.first < below_ceiling ? request_.first : std::max(below_ceiling, std::size_t{1}) - 1;
    const std::vector<T> hints = first == first_ ? std::move(lambdas_) : std::vector<T>{};
    first_ = first;
    wanted_ = last + 1 - first;
    lambdas_.clear();
    iteration_errors_.clear();
    vectors.reserve(slicer.vector_size() * (wanted_ + 1));
    if (!slicer.enclose(first, last, top_)) return false;
    for (std::size_t index = first, end = last + 1; index < end; ++index) {
      checkpoint_();
      const T hint = lambdas_.size() < hints.size() ? hints[lambdas_.size()] : infinity;
      iteration_errors_.push_back(slicer.find(index, hint, lambdas_, vectors));
      if (!std::isfinite(lambdas_.back())) return false;
      if (index != last) continue;
      const T reach = lambdas_.back() + just_above * (std::abs(lambdas_.back()) + unit_);
      end = std::min(slicer.count_below(reach), end + most_guards);
    }
    return true;
  }

  /// A mode that is bound by less than its error cannot be told from the continuum.
  [[nodiscard]] bool is_below_ceiling(T lambda, T error) const {
    return lambda < request_.ceiling && (threshold_ == infinity || lambda + 2 * error < threshold_);
  }

  /// The distance from mode k to its nearest neighbour.
  [[nodiscard]] T gap_at(std::size_t k) const {
    return std::min(k > 0 ? lambdas_[k] - lambdas_[k - 1] : infinity,
                    k + 1 < lambdas_.size() ? lambdas_[k + 1] - lambdas_[k] : infinity);
  }

  /// What solving the discrete problem adds to each error.
  [[nodiscard]] std::vector<T> algebraic_errors(const ErrorEstimate<T>& estimate) const {
    std::vector<T> errors = iteration_errors_;
    for (std::size_t k = 0; k < errors.size(); ++k) {
      const ModeIntegrals<T>& mode = estimate.modes[k];
      const T correction = std::abs(mode.imbalance / mode.norm);
      errors[k] +=
          correction * std::min(T{1}, 100 * correction / std::min(std::abs(gap_at(k)), mode.kinetic + unit_));
      // A vector that was made orthogonal to its neighbours inherits their faults.
      if (k > 0 && lambdas_[k] - lambdas_[k - 1] <
                       SpectrumSlicer<T>::cluster_width * (std::abs(lambdas_[k]) + unit_)) {
        errors[k] = std::max(errors[k], errors[k - 1]);
      }
    }
    return errors;
  }

  Verdict judge(const ErrorEstimate<T>& estimate) {
    const T shape_tolerance = T(eigenfunction_tolerance(options_));
    const std::size_t count = lambdas_.size();
    Verdict verdict{lambdas_, lambdas_, lambdas_};
    const std::vector<T> algebra = algebraic_errors(estimate);
    T floor = infinity;  // below which no later mode can lie
    met_ = 0;
    for (std::size_t k = count; k-- > 0;) {
      const ModeIntegrals<T>& mode = estimate.modes[k];
      const T removable = estimate.removable(static_cast<Eigen::Index>(k));
      // The Rayleigh quotient is free of the elimination's rounding, to first order.
      const T correction = mode.imbalance / mode.norm;
      const T lambda = verdict.eigenvalues[k] = lambdas_[k] + correction;
      const T energy = mode.kinetic + unit_;
      const T separation = std::max(std::min(gap_at(k), energy), nearly_equal * energy);
      const T fixed = 8 * epsilon * mode.magnitude + mode.blur + algebra[k];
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
      // A mode above the ceiling needs a converged mesh too: an unresolved well could pull it far down.
      const bool accurate = (error <= allowed && above_rounding) || !is_below_ceiling(lambda, error);
      if (k < wanted_ && accurate && removable <= budget) ++met_;
    }
    return verdict;
  }

  void publish(const ErrorEstimate<T>& estimate, const Verdict& verdict, std::vector<T> vectors,
               SpectrumSlicer<T>& slicer) {
    std::size_t count = 0;
    while (count < wanted_ && is_below_ceiling(verdict.eigenvalues[count], verdict.errors[count])) ++count;
    outcome_ = {};
    if (count < wanted_) outcome_.count_below = first_ + count;
    if (first_ < request_.first) count = 0;
    best_.pieces = mesh_.pieces().size();
    best_.eigenvalues = verdict.eigenvalues;
    best_.errors = verdict.errors;
    best_.eigenvalues.resize(count);
    best_.errors.resize(count);
    best_.extent = window_.interval;
    for (std::size_t k = 0; k < count; ++k) {
      const auto [low, high] = estimate.modes[k].extent;
      if (window_.tails[0]) best_.extent[0] = k == 0 ? low : std::min(best_.extent[0], low);
      if (window_.tails[1]) best_.extent[1] = k == 0 ? high : std::max(best_.extent[1], high);
    }
    best_.mixed.clear();
    best_.shapes.clear();
    const auto weights = normalised(estimate, std::move(vectors));
    for (std::size_t k = 0; k < count; ++k) {
      // Rounding can swap the members of a cluster.
      outcome_.top = best_.eigenvalues[k] = std::max(best_.eigenvalues[k], outcome_.top);
      outcome_.edges.push_back({estimate.modes[k].edge_squares, estimate.modes[k].kinetic + unit_});
      best_.mixed.push_back(is_mixed(verdict, k, estimate.modes[k].kinetic + unit_, slicer));
      best_.shapes.push_back({weights, k});
    }
  }

  /// An error e in the energy mixes in a neighbour at distance `gap` by up to e / gap.
  bool is_mixed(const Verdict& verdict, std::size_t k, T energy, SpectrumSlicer<T>& slicer) const {
    const auto reach = [&](std::size_t other) {
      const T error = std::max(verdict.errors[k], verdict.errors[other]);
      return std::min(error / T(eigenfunction_tolerance(options_)), nearly_equal * energy);
    };
    const T lambda = lambdas_[k];
    if (k > 0 ? lambda - lambdas_[k - 1] < reach(k - 1)
              : first_ > 0 && slicer.count_below(lambda - reach(k)) < first_) {
      return true;
    }
    return k + 1 < lambdas_.size() ? lambdas_[k + 1] - lambda < reach(k + 1)
                                   : slicer.count_below(lambda + reach(k)) > first_ + k + 1;
  }

  std::shared_ptr<const ModeWeights<T>> normalised(const ErrorEstimate<T>& estimate,
                                                   std::vector<T> vectors) const {
    const auto result = std::make_shared<ModeWeights<T>>();
    result->interval = problem_.interval;
    result->bloch = mesh_.bloch();
    for (const std::size_t side : {0U, 1U}) {
      result->ends[side].power = mesh_.ends()[side].power;
      if (const std::optional<Tail<T>>& tail = window_.tails[side])
        result->ends[side].decay_rate = tail->decay_rate;
    }
    result->joints.push_back(mesh_.pieces().front().low);
    for (const Piece<T>& piece : mesh_.pieces()) result->joints.push_back(piece.high);
    result->weights = std::move(vectors);
    for (std::size_t k = 0; k < lambdas_.size(); ++k) {
      result->scale(k, std::copysign(1 / std::sqrt(estimate.modes[k].norm), estimate.modes[k].sign));
    }
    return result;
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
  const Window<T>& window_;
  Request<T> request_;
  T threshold_, ceiling_;
  const ModeOptions& options_;
  Modes<T>& best_;
  Outcome<T> outcome_;
  std::size_t first_ =
      request_.first;  ///< The modes at work: their first index, and their number less guards.
  std::size_t wanted_ = request_.takes_all ? 0 : request_.last + 1 - request_.first;
  std::size_t met_ = 0;
  std::function<void()> checkpoint_ = [this] {
    const Progress progress{.done = std::min(met_, wanted_), .total = wanted_};
    if (!keep_going(options_.progress, progress)) throw EigenproblemCancelled{};
  };
  Mesh<T> mesh_;
  T unit_ = 1;
  T top_ = 0;  ///< The predicted level of the last mode.
  std::vector<T> lambdas_, iteration_errors_;
};

}  // namespace rootnet::detail
