#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/polish.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

namespace rootnet {
namespace detail {

/// Gradients of a cost: over shuffled mini-batches if it has them, else exact.
template <DifferentiableObjective F>
class GradientSampler {
 public:
  GradientSampler(const F& objective, std::size_t batch_size, std::uint64_t seed)
      : objective_(objective), batch_size_(batch_size), random_(seed) {
    if constexpr (MiniBatchObjective<F>) samples_ = all_samples(objective);
  }

  [[nodiscard]] bool exact() const { return samples_.size() <= batch_size_; }

  double operator()(const Eigen::VectorXd& x, Eigen::VectorXd& gradient) {
    if constexpr (MiniBatchObjective<F>) {
      if (!exact()) {
        const double cost = objective_.batch_gradient(x, next_batch(), gradient);
        check_extent("entries of the gradient", gradient.size(), x.size());
        return cost;
      }
    }
    return cost_and_gradient_of(objective_, x, gradient);
  }

 private:
  // The next stretch of a Fisher-Yates shuffle, so no sample recurs within an epoch.
  std::span<const std::size_t> next_batch() {
    if (used_ + batch_size_ > samples_.size()) used_ = 0;
    const std::size_t first = used_;
    for (; used_ < first + batch_size_; ++used_) {
      std::swap(samples_[used_], samples_[used_ + random_.below(samples_.size() - used_)]);
    }
    return std::span(samples_).subspan(first, batch_size_);
  }

  const F& objective_;
  std::size_t batch_size_;
  Random random_;
  std::vector<std::size_t> samples_;
  std::size_t used_ = 0;
};

}  // namespace detail

/// Adam (Kingma and Ba, 2015), with cosine decay of the rate and decoupled weight decay. An iteration
/// is one mini-batch, and the callback sees that batch's cost.
struct Adam {
  std::size_t max_iterations = 10'000;  ///< Also the length of the schedule.
  double learning_rate = 1e-2;
  double final_rate_fraction = 0;  ///< The rate decays to this share of itself; 1 keeps it constant.
  std::size_t batch_size = 128;    ///< For objectives with mini-batches.
  double weight_decay = 0;         ///< Each step also shrinks x by rate * weight_decay.
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;              ///< Shrinks with a first gradient below 1, so that tiny costs work too.
  double gradient_tolerance = 1e-10;  ///< Converged when each exact |g_i| <= this * its first, at a minimum.
  std::uint64_t seed = 1;

  template <DifferentiableObjective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    check_options();
    detail::check_start(x);
    detail::GradientSampler<F> sample(objective, batch_size, seed);
    Eigen::VectorXd gradient(x.size());
    Eigen::VectorXd next(x.size());
    Eigen::ArrayXd mean = Eigen::ArrayXd::Zero(x.size());
    Eigen::ArrayXd mean_square = mean;
    const double first_cost = sample(x, gradient);
    if (!gradient.allFinite()) return {Stop::not_finite, 0, first_cost};
    const detail::opt::Problem problem = detail::opt::problem_of(objective, x.size());
    Eigen::ArrayXd sizes = Eigen::ArrayXd::Ones(x.size());
    if (problem.typical_sizes.size() != 0) sizes = problem.typical_sizes;
    const double first_gradient = (sizes * gradient.array()).abs().maxCoeff();
    detail::opt::History history(x, first_cost, problem.typical_sizes);
    history.record(x, gradient);
    Eigen::ArrayXd small_gradient = gradient_tolerance * gradient.array().abs();
    int surveys_left = x.size() <= max_dense_parameters ? 10 : 0;
    const double guard = first_gradient > 0 ? epsilon * std::min(1.0, first_gradient) : epsilon;

    double steps = 0;
    Summary summary = detail::iterate_until_stop(
        first_cost, max_iterations, detail::no_target, callback, [&](double& cost) -> detail::Ending {
          const double rate = rate_after(steps++);
          mean = beta1 * mean + (1 - beta1) * sizes * gradient.array();
          mean_square = beta2 * mean_square + (1 - beta2) * (sizes * gradient.array()).square();
          // Both averages start at zero, and these factors undo that bias.
          const double mean_gain = 1 / (1 - std::pow(beta1, steps));
          const double square_gain = 1 / (1 - std::pow(beta2, steps));
          next = (1 - rate * weight_decay) * x.array() -
                 rate * mean_gain * sizes * mean / ((square_gain * mean_square).sqrt() + guard);

          const double next_cost = sample(next, gradient);
          if (!std::isfinite(next_cost + (sizes * gradient.array()).square().sum())) return Stop::not_finite;
          x = next;
          cost = next_cost;
          if (!sample.exact() || surveys_left == 0 || (gradient.array().abs() > small_gradient).any())
            return detail::keep_iterating;
          // The gradient also falls that far on the way down from a steep start, or onto a plateau.
          --surveys_left;
          small_gradient /= 1000;
          return confirm_minimum(problem, history, x, cost) ? Criterion::small_gradient
                                                            : detail::keep_iterating;
        });
    if (!sample.exact()) summary.cost = cost_of(objective, x);
    if (!std::isfinite(summary.cost)) summary.stop = Stop::not_finite;
    return summary;
  }

 private:
  // Moves x to the minimum, if one is confirmed within the square root of the tolerance.
  bool confirm_minimum(const detail::opt::Problem& problem, const detail::opt::History& history,
                       Eigen::VectorXd& x, double& cost) const {
    Eigen::VectorXd lowest = x;
    double lowest_cost = cost;
    if (detail::opt::polish(problem, history, lowest, lowest_cost) != detail::opt::Finding::minimum)
      return false;
    const Eigen::VectorXd sizes = x.cwiseAbs().cwiseMax(history.start().cwiseAbs());
    if (lowest_cost < cost && !detail::opt::is_small_step(x, lowest, std::sqrt(gradient_tolerance), sizes))
      return false;
    x = lowest;
    cost = lowest_cost;
    return true;
  }

  [[nodiscard]] double rate_after(double steps) const {
    const double decay = (1 + std::cos(std::numbers::pi * steps / static_cast<double>(max_iterations))) / 2;
    return learning_rate * std::lerp(final_rate_fraction, 1.0, decay);
  }

  void check_options() const {
    detail::check_positive("learning_rate", learning_rate);
    detail::check_not_negative("final_rate_fraction", final_rate_fraction);
    detail::check_positive("batch_size", static_cast<double>(batch_size));
    detail::check_not_negative("weight_decay", weight_decay);
    detail::check_fraction("beta1", beta1);
    detail::check_fraction("beta2", beta2);
    detail::check_positive("epsilon", epsilon);
    detail::check_not_negative("gradient_tolerance", gradient_tolerance);
  }
};

}  // namespace rootnet
