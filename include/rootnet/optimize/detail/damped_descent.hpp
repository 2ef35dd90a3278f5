#pragma once

#include <rootnet/optimize/detail/anderson.hpp>
#include <rootnet/optimize/detail/gauss_newton.hpp>
#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/survey.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

namespace rootnet::detail::opt {

struct DampingOptions {
  double step_tolerance = 0;
  double cost_tolerance = 0;
  double initial_damping = 0;
  bool diagonal_scaling = false;
};

/// The iteration of Levenberg and Marquardt: h minimises |r + J h|^2 + mu |D h|^2, and mu follows the gain,
/// which is the share of the predicted decrease that came true (Madsen, Nielsen and Tingleff, Methods for
/// non-linear least squares problems, 2004). Damping makes any step small, so only an undamped one ends a
/// run.
class DampedDescent {
 public:
  DampedDescent(GaussNewton& model, const Problem& problem, const DampingOptions& options,
                const Eigen::VectorXd& start)
      : model_(model),
        problem_(problem),
        options_(checked(options)),
        here_(evaluated(start)),
        history_(here_.x, here_.cost, problem.typical_sizes) {}

  [[nodiscard]] const Evaluation& here() const { return here_; }

  /// Whether the last iteration had to step back from a cost that is not finite.
  [[nodiscard]] bool hindered() const { return hindered_; }

  /// For an objective that changes between iterations.
  void set_cost(double cost) {
    if (std::exchange(here_.cost, cost) != cost) anderson_.forget();
  }

  /// One Jacobian and one step. Returns false once progress has ended, and `conclude` then says why.
  bool advance() {
    criterion_ = Criterion::none;
    hindered_ = false;
    linearized_ = here_.cost > 0 && model_.linearize(here_);
    if (!linearized_) return false;
    update_scales();
    noise_ = model_.noise_at(here_);
    cost_noise_ = 8 * noise_ * std::sqrt(2 * here_.cost);
    const bool damping_first = !std::exchange(undamped_, false);
    if (damping_first && damped_step()) return true;
    if (undamped_step()) return true;
    if (criterion_ == Criterion::none && !damping_first && damped_step()) return true;
    if (model_.refine()) return restart();
    if (criterion_ != Criterion::none) return false;
    // The damping may suit only where the run has been. This tries its whole range, on the present columns.
    scales_ = peaks_ = model_.column_norms();
    uniform_ = false;
    damping_ = least_damping;
    if (damped_step()) return true;
    if (within_noise_ && beats_the_noise()) return restart();
    const bool stationary = remaining_ <= double_epsilon * here_.cost && pivot_ >= model_.resolution();
    if (within_noise_ && (stationary || !history_.ran_away(here_.x))) criterion_ = Criterion::rounding;
    return false;
  }

  /// The model speaks for the cost where J has full rank. Elsewhere a survey of the cost itself decides.
  Ending conclude() {
    constexpr int max_surveys = 10;
    if (here_.cost == 0) {  // unless the residuals were always too small to square
      if (history_.first_cost() > 1e-270 || length_of(here_.residuals) == 0) return Criterion::rounding;
      return Stop::stalled;
    }
    if (!linearized_) return Stop::not_finite;
    const bool met = criterion_ != Criterion::none;
    const bool vouched = met && pivot_ >= model_.resolution() && model_.smooth();
    if (vouched && surveys_ == 0 && left_the_start() && cost_agrees()) return criterion_;
    if (interpolates()) return Criterion::rounding;
    if (!met && barred_) return Stop::not_finite;
    // A sound model that the cost does not follow means noise or a wrong Jacobian.
    if ((!met && pivot_ * fading() >= 1e-3) || ++surveys_ > max_surveys) return Stop::stalled;
    const double cost_before = here_.cost;
    const Finding finding = Survey(problem_, history_).run(here_.x, here_.cost);
    if (finding == Finding::lower_point) {
      model_.evaluate(here_);
      if (goes_in_circles(cost_before) && vouched) return criterion_;
      restart();
      return keep_iterating;
    }
    if (vouched || finding == Finding::minimum || here_.cost == 0)
      return met ? criterion_ : Criterion::rounding;
    return finding == Finding::not_finite ? Stop::not_finite : Stop::stalled;
  }

  /// Forgets what the last steps taught. Returns true, as `advance` does when the run goes on.
  bool restart() {
    forget_undamped_steps();
    damping_ = std::min(damping_, options_.initial_damping);
    return true;
  }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double least_damping = 1e-100;

  // In [0, 1), and different for neighbours.
  static double irregular(Eigen::Index i) { return static_cast<double>(i * 37 % 101) / 128; }

  static DampingOptions checked(const DampingOptions& options) {
    check_not_negative("step_tolerance", options.step_tolerance);
    check_not_negative("cost_tolerance", options.cost_tolerance);
    check_positive("initial_damping", options.initial_damping);
    return options;
  }

  Evaluation evaluated(const Eigen::VectorXd& x) {
    Evaluation point{x};
    problem_.box.clamp(point.x);
    model_.evaluate(point);
    return point;
  }

  // The stopping rules, for an undamped step that ends at the trial point.
  [[nodiscard]] Criterion criterion_met(double predicted) const {
    const double tolerance = options_.step_tolerance;
    if (predicted <= tolerance * here_.cost && is_small_step(here_.x, trial_.x, tolerance, here_.x))
      return Criterion::small_step;
    if (predicted <= noise_ * noise_ / 2) return Criterion::rounding;
    if (predicted <= options_.cost_tolerance * here_.cost) return Criterion::small_decrease;
    return Criterion::none;
  }

  // Typical sizes fix D. Otherwise D_i is the recent peak of |J_i|, as in MINPACK, but enough to keep x_i
  // from changing by many times its own size: a rate of decay that leaps has no effect, and never comes back.
  void update_scales() {
    constexpr double memory = 0.7;
    constexpr double caution = 30;       // under the first damping, about 1 / sqrt(mu)
    constexpr double max_caution = 1e5;  // a parameter near zero must not freeze
    const Eigen::VectorXd& norms = model_.column_norms();
    history_.record(here_.x, norms);
    if (uniform_) {
      if (scales_.size() != 0) return;
      double largest = 0;
      for (Eigen::Index i = 0; i < norms.size(); ++i)
        largest = std::max(largest, norms[i] * problem_.typical_sizes[i]);
      scales_ = problem_.typical_sizes;
      for (Eigen::Index i = 0; i < norms.size(); ++i) scales_[i] = largest / scales_[i];
      return;
    }
    if (scales_.size() == 0) scales_ = peaks_ = norms;
    const double residual = std::sqrt(2 * here_.cost);
    for (Eigen::Index i = 0; i < norms.size(); ++i) {
      peaks_[i] = std::max(norms[i], memory * peaks_[i]);
      const bool sized = here_.x[i] != 0 && !options_.diagonal_scaling;
      const double by_size =
          sized ? std::min(caution * residual / std::abs(here_.x[i]), max_caution * peaks_[i]) : 0;
      // Unequal factors break the symmetry between like terms that start alike, which leads to a saddle.
      const double tilt = 1 + irregular(i) / 32;
      scales_[i] = tilt * std::max(peaks_[i], by_size);
    }
  }

  [[nodiscard]] double scaled_length(const Eigen::VectorXd& step) const {
    double sum = 0;
    for (Eigen::Index i = 0; i < step.size(); ++i) sum += (scales_[i] * step[i]) * (scales_[i] * step[i]);
    return std::sqrt(sum);
  }

  // Keeps the step h to the trial point, and returns |D h|.
  double measure_step() {
    step_ = trial_.x;
    add_multiple(step_, -1, here_.x);
    return scaled_length(step_);
  }

  // Raises the damping until a step lowers the cost, or promises less than its rounding error.
  bool damped_step() {
    barred_ = false;
    for (double growth = 2; damping_ < 1 / least_damping;
         damping_ *= growth, growth = std::min(2 * growth, 16.0)) {
      const double predicted = model_.step(here_.x, damping_, scales_, problem_.box, trial_.x);
      if (std::isnan(predicted)) continue;
      const double length = measure_step();
      if (predicted <= cost_noise_ || length == 0) return false;
      model_.evaluate(trial_);
      barred_ = !std::isfinite(trial_.cost);
      hindered_ = hindered_ || barred_;
      bend_trial(predicted, length);
      const double curvature = predicted / length / length;  // damping well below this has no effect
      if (here_.cost - trial_.cost > cost_noise_ / 2) {
        accept_damped(predicted, damping_ < curvature / 10);
        return true;
      }
      damping_ = std::max(damping_, curvature / (uniform_ ? 100 : 4));
    }
    return false;
  }

  // Bends a step that fell short of its promise back into the valley.
  void bend_trial(double predicted, double length) {
    constexpr int max_corrections = 6;
    constexpr double good_gain = 0.75;
    for (int round = 0; round < max_corrections; ++round) {
      if (!std::isfinite(trial_.cost) || here_.cost - trial_.cost >= good_gain * predicted) return;
      bent_.x = step_;
      if (!model_.correct(here_, trial_, bent_.x) || !(scaled_length(bent_.x) <= length / 2)) return;
      add_multiple(bent_.x, 1, trial_.x);
      problem_.box.clamp(bent_.x);
      model_.evaluate(bent_);
      if (!(bent_.cost < trial_.cost)) return;
      std::swap(trial_, bent_);
    }
  }

  // Under typical sizes, as for a network, the damping falls gently: it is all that keeps early fits smooth.
  void accept_damped(double predicted, bool lightly) {
    const double excess = 2 * (here_.cost - trial_.cost) / predicted - 1;
    const bool linear = std::abs(excess - 1) < 1e-6;
    const double factor = std::max(uniform_ ? 1.0 / 3 : linear ? 1e-5 : 0.05, 1 - excess * excess * excess);
    damping_ = std::max(damping_ * factor, least_damping);
    damped_prediction_ = predicted;
    const double share = predicted / here_.cost;
    undamped_ = share < std::max(options_.step_tolerance, options_.cost_tolerance) ||
                (lightly && !uniform_ && share < 0.1);
    forget_undamped_steps();
    std::swap(here_, trial_);
  }

  // Undamped steps finish the run, for as long as they shrink. Comparing costs settles only half the digits
  // of x, so the last ones need not lower the cost measurably. Returns whether the run goes on from this one.
  bool undamped_step() {
    const double predicted = model_.step(here_.x, 0, scales_, problem_.box, trial_.x);
    pivot_ = std::isnan(predicted) ? 0 : model_.weakest_pivot();
    criterion_ = criterion_met(predicted);
    remaining_ = predicted;
    within_noise_ = predicted <= std::max(cost_noise_, negligible()) ||
                    (predicted > 0 && vanished() &&
                     is_small_step(here_.x, trial_.x, options_.step_tolerance, history_.largest_sizes()));
    if (criterion_ == Criterion::none) {
      const bool shrinks =
          predicted < std::exchange(predicted_before_, std::exchange(last_predicted_, predicted));
      if (!shrinks || !(within_noise_ || predicted < damped_prediction_)) return false;
      anderson_.accelerate(here_.x, trial_.x, model_.column_norms());
      problem_.box.clamp(trial_.x);
      const double length = measure_step();
      if (!within_noise_ && damping_ * length * length > predicted)
        return false;  // the damping still matters
    }
    if (!all_finite(trial_.x)) return false;
    model_.evaluate(trial_);
    const double least_decrease = within_noise_ ? -std::max(cost_noise_, 1e-12 * here_.cost) : predicted / 10;
    if (!(here_.cost - trial_.cost >= least_decrease)) return false;
    // A step that a bound cut short can promise nothing, and still lead off a plateau.
    if (criterion_ == Criterion::rounding && here_.cost - trial_.cost > std::max(cost_noise_, negligible()))
      criterion_ = Criterion::none;
    std::swap(here_, trial_);
    return undamped_ = criterion_ == Criterion::none;
  }

  // The rounding error is only estimated, so the plain undamped step gets a trial before it is put down to
  // that. Returns whether it was taken.
  bool beats_the_noise() {
    const double predicted = model_.step(here_.x, 0, scales_, problem_.box, trial_.x);
    if (std::isnan(predicted)) return false;
    model_.evaluate(trial_);
    if (!(here_.cost - trial_.cost > std::max(predicted / 2, negligible()))) return false;
    std::swap(here_, trial_);
    return true;
  }

  // Rounding inside the objective may be far above that of x. This much of the cost is put down to it.
  [[nodiscard]] double negligible() const { return 1e-8 * here_.cost; }

  void forget_undamped_steps() {
    anderson_.forget();
    last_predicted_ = predicted_before_ = infinity;
  }

  // A parameter that never moved may be held on a saddle by symmetry, which J'J cannot show.
  [[nodiscard]] bool left_the_start() const {
    for (Eigen::Index i = 0; i < here_.x.size(); ++i) {
      const double effect = model_.column_norms()[i] * std::abs(here_.x[i] - history_.start()[i]);
      if (effect < 1e-8 * std::sqrt(here_.cost) && !problem_.box.fixes(i)) return false;
    }
    return true;
  }

  // The last steps ignore rounding errors, and so may undo what each survey gains from them. Their estimate
  // comes from the Jacobian, which may be wrong, so the gain must be slight as well.
  bool goes_in_circles(double cost_before_survey) {
    const bool no_lower = std::exchange(surveyed_cost_, here_.cost) - here_.cost <= negligible();
    return no_lower && cost_before_survey - here_.cost <= std::min(cost_noise_, 1e-5 * here_.cost);
  }

  [[nodiscard]] bool vanished() const { return here_.cost <= 1e-12 * history_.first_cost(); }

  // A wrong Jacobian leads to a wrong point as surely as a right one does to the minimum, unless the
  // residuals vanish. The cost then still slopes, along almost any line.
  bool cost_agrees() {
    if (vanished()) return true;
    const double reach = 1e-4 * std::sqrt(here_.cost);
    for (const double side : {reach, -reach}) {
      trial_.x = here_.x;
      for (Eigen::Index i = 0; i < here_.x.size(); ++i) {
        const double norm = model_.column_norms()[i];
        if (norm > 0) trial_.x[i] += side * (0.5 + irregular(i)) / norm;
      }
      problem_.box.clamp(trial_.x);
      model_.evaluate(trial_);
      if (trial_.cost < here_.cost - cost_noise_ - 4 * remaining_) return false;
    }
    return true;
  }

  // With more parameters than residuals J never has full rank, but residuals of rounding size are a minimum.
  [[nodiscard]] bool interpolates() const {
    const std::size_t count = model_.residual_count();
    return count > 0 && std::cmp_less(count, here_.x.size()) && std::sqrt(2 * here_.cost) <= 16 * noise_;
  }

  // The most that a column has shrunk. One that vanishes at the minimum looks sound once it is normalised.
  [[nodiscard]] double fading() const {
    double least = 1;
    for (Eigen::Index i = 0; i < here_.x.size(); ++i) {
      if (history_.largest_effect(i) > 0)
        least = std::min(least, model_.column_norms()[i] / history_.largest_effect(i));
    }
    return least;
  }

  GaussNewton& model_;
  const Problem& problem_;
  DampingOptions options_;
  Evaluation here_, trial_, bent_;
  History history_;

  double damping_ = options_.initial_damping;  // mu
  Eigen::VectorXd scales_;                     // D
  Eigen::VectorXd peaks_, step_;
  bool uniform_ = problem_.typical_sizes.size() != 0 && !options_.diagonal_scaling;

  Anderson anderson_;
  bool undamped_ = false;         // the next iteration tries that step first
  double damped_prediction_ = 0;  // an undamped step that promises more is a leap in the dark
  double last_predicted_ = infinity, predicted_before_ = infinity;

  // What the last iteration found.
  double noise_ = 0, cost_noise_ = 0;  // the rounding errors of r and of the cost
  double pivot_ = 0;
  double remaining_ = 0;  // the decrease that the undamped step promised
  Criterion criterion_ = Criterion::none;
  bool linearized_ = false, within_noise_ = false;
  bool hindered_ = false,
       barred_ = false;  // some damped step, and the shortest, met a cost that is not finite
  int surveys_ = 0;
  double surveyed_cost_ = infinity;  // at the lower point that the last survey found
};

}  // namespace rootnet::detail::opt
