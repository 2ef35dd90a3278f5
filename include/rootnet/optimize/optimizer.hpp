#pragma once

#include <rootnet/core/progress.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rootnet {

/// Why an optimizer stopped.
enum class Stop {
  converged,        ///< At a local minimum or at the target cost. `Criterion` names the rule.
  iteration_limit,  ///< This is how Adam's schedule normally ends.
  stalled,          ///< No step lowers the cost, but a minimum could not be confirmed.
  not_finite,       ///< A NaN or an infinity from the objective barred the way.
  cancelled,        ///< The callback asked to stop.
  overfitting,      ///< Training was stopped early, because the error on held-out samples no longer fell.
};

constexpr std::string_view to_string(Stop stop) {
  switch (stop) {
    case Stop::converged:
      return "converged";
    case Stop::iteration_limit:
      return "iteration_limit";
    case Stop::stalled:
      return "stalled";
    case Stop::not_finite:
      return "not_finite";
    case Stop::cancelled:
      return "cancelled";
    case Stop::overfitting:
      return "overfitting";
  }
  return "unknown";
}

inline std::ostream& operator<<(std::ostream& out, Stop stop) { return out << to_string(stop); }

/// The rule by which a run converged.
enum class Criterion {
  none,            ///< It did not.
  target_cost,     ///< cost <= target_cost
  small_step,      ///< The step to the minimum, or the swarm's extent, is within the tolerance on x.
  small_decrease,  ///< What is left to gain is at most cost_tolerance * |cost|.
  small_gradient,  ///< The gradient is within gradient_tolerance.
  rounding,        ///< What is left to gain is lost in the objective's rounding errors.
};

constexpr std::string_view to_string(Criterion criterion) {
  switch (criterion) {
    case Criterion::none:
      return "none";
    case Criterion::target_cost:
      return "target_cost";
    case Criterion::small_step:
      return "small_step";
    case Criterion::small_decrease:
      return "small_decrease";
    case Criterion::small_gradient:
      return "small_gradient";
    case Criterion::rounding:
      return "rounding";
  }
  return "unknown";
}

inline std::ostream& operator<<(std::ostream& out, Criterion criterion) {
  return out << to_string(criterion);
}

struct Summary {
  Stop stop = Stop::iteration_limit;
  std::size_t iterations = 0;
  double cost = std::numeric_limits<double>::quiet_NaN();  ///< At the x returned.
  Criterion criterion = Criterion::none;

  [[nodiscard]] bool converged() const { return stop == Stop::converged; }
};

/// `minimize` takes the start in x and leaves the answer there. It calls the callback after each
/// iteration, with x holding the answer so far, so a callback that refers to x can watch it.
template <class O, class F>
concept OptimizerFor =
    requires(const O& optimizer, const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback) {
      { optimizer.minimize(objective, x, callback) } -> std::convertible_to<Summary>;
    };

/// The most parameters for an optimizer that keeps a square matrix of them, which then takes 800 MB.
inline constexpr Eigen::Index max_dense_parameters = 10'000;

namespace detail {

inline constexpr double no_target = -std::numeric_limits<double>::infinity();

inline void check_option(bool valid, std::string_view name, double value, std::string_view requirement) {
  if (valid) return;
  std::ostringstream message;
  message << "rootnet: " << name << " is " << value << ", but must be " << requirement;
  throw std::invalid_argument(message.str());
}

inline void check_positive(std::string_view name, double value) {
  check_option(value > 0 && std::isfinite(value), name, value, "positive and finite");
}

inline void check_not_negative(std::string_view name, double value) {
  check_option(value >= 0 && std::isfinite(value), name, value, "finite and not negative");
}

inline void check_fraction(std::string_view name, double value) {
  check_option(value >= 0 && value < 1, name, value, "at least 0 and below 1");
}

inline void check_start(const Eigen::VectorXd& x) {
  check_positive("the size of the start", static_cast<double>(x.size()));
  for (Eigen::Index i = 0; i < x.size(); ++i) {
    if (std::isfinite(x[i])) continue;
    check_option(false, "entry " + std::to_string(i) + " of the start", x[i], "finite");
  }
}

inline void check_dense_start(const Eigen::VectorXd& x) {
  check_start(x);
  check_option(x.size() <= max_dense_parameters, "the size of the start", static_cast<double>(x.size()),
               "at most " + std::to_string(max_dense_parameters) + " for this optimizer; Adam has no limit");
}

/// How an iteration ends: with a reason to stop, with a criterion met, or by default with neither.
struct Ending {
  Stop stop = Stop::iteration_limit;
  Criterion criterion = Criterion::none;

  constexpr Ending() = default;
  constexpr Ending(Stop reason) : stop(reason) {}
  constexpr Ending(Criterion met) : stop(Stop::converged), criterion(met) {}

  [[nodiscard]] constexpr bool stops() const { return stop != Stop::iteration_limit; }
};

inline constexpr Ending keep_iterating;

/// The loop that every optimizer shares. `iterate(cost)` makes one iteration and updates the cost.
template <class Iterate>
Summary iterate_until_stop(double cost, std::size_t max_iterations, double target_cost,
                           const ProgressCallback& callback, Iterate&& iterate) {
  std::size_t iterations = 0;
  Ending ending;
  while (!ending.stops()) {
    if (!std::isfinite(cost)) {
      ending = Stop::not_finite;
    } else if (cost <= target_cost) {
      ending = Criterion::target_cost;
    } else if (iterations == max_iterations) {
      break;
    } else {
      ending = iterate(cost);
      const bool go_on = keep_going(callback, {++iterations, max_iterations, cost});
      if (!go_on && !ending.stops()) ending = Stop::cancelled;
    }
  }
  return {ending.stop, iterations, cost, ending.criterion};
}

}  // namespace detail
}  // namespace rootnet
