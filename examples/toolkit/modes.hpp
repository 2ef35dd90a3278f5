#pragma once

// Eigenproblems as users type them. The solvers' templates are compiled once, in modes.cpp.

#include "plot.hpp"

#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace toolkit {

/// `fast` is solve_modes. The others train a collocation network for each mode.
enum class ModeMethod { fast, levenberg_marquardt, bayesian, bfgs };

inline const std::map<std::string, ModeMethod> mode_methods{{"fast", ModeMethod::fast},
                                                            {"lm", ModeMethod::levenberg_marquardt},
                                                            {"bayes", ModeMethod::bayesian},
                                                            {"bfgs", ModeMethod::bfgs}};

struct ModeRequest {
  /// -(p y')' + q y = lambda w y, as formulas in x.
  std::string p = "1", q = "0", w = "1";
  /// Or y'' = f, a formula in x, y, y' and lambda, which needs a trainer.
  std::optional<std::string> f{};
  std::array<std::string, 2> interval{"0", "1"};  ///< Either end may be `inf` or `-inf`.
  /// `auto`, or nothing, is y = 0 where that can hold, and the bounded solution elsewhere.
  std::string left = "auto", right = "auto";
  /// Joins the ends, with y(b) = exp(i phase) y(a). Periodic ends have the phase 0.
  std::optional<std::string> bloch_phase{};
  std::vector<std::string> breakpoints{};
  /// For f: `integral = 1` (of y^2), `y(0.5) = 1` or `y'(0) = 1`.
  std::string normalisation = "integral = 1";
  std::size_t first = 0;
  std::size_t count = 5;
  std::optional<std::string> below{};  ///< Asks for all modes below this value, in place of first and count.
  double tolerance = 1e-10;
  ModeMethod method = ModeMethod::fast;
  /// Trains a network of this many units as published, with twice as many points. 0 lets it grow.
  std::size_t units = 0;
  rootnet::ProgressCallback progress{};  ///< Cancels the solve by returning false.
};

struct Mode {
  std::size_t index = 0;
  double eigenvalue = 0;
  double error = 0;
  rootnet::Status status = rootnet::Status::converged;
  std::function<double(double)> eigenfunction{};
  std::function<double(double)> imaginary_part{};  ///< Only a complex Bloch wave has one.
  bool mixed = false;  ///< The eigenfunction is one of a cluster that could not be told apart.
};

struct FoundModes {
  std::array<double, 2> interval{};  ///< Always finite: of an infinite one, the part where the modes live.
  std::vector<Mode> modes{};
  rootnet::Status status = rootnet::Status::converged;  ///< `converged` if none is missing, and each is.
  std::vector<std::string> notes{};                     ///< Sentences that the user should see.
  std::optional<double> continuum{};                    ///< Where the continuous spectrum begins.
  std::optional<std::size_t> bound_states{};            ///< Set if more modes were asked for than are bound.
  std::optional<double> resolution{};                   ///< A narrower feature could have been missed.

  /// Point k of `count` that are evenly spaced from end to end.
  double point(std::size_t k, std::size_t count) const {
    return std::lerp(interval[0], interval[1], static_cast<double>(k) / static_cast<double>(count - 1));
  }
};

FoundModes find_modes(const ModeRequest& request);

Plot plot_eigenfunctions(const FoundModes& found);

}  // namespace toolkit
