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
  std::array<std::string, 2> interval{"0", "1"};
  std::string left = "dirichlet", right = "dirichlet";
  std::vector<std::string> breakpoints{};
  /// For f: `integral = 1` (of y^2), `y(0.5) = 1` or `y'(0) = 1`.
  std::string normalisation = "integral = 1";
  std::size_t first = 0;
  std::size_t count = 5;
  double tolerance = 1e-10;
  ModeMethod method = ModeMethod::fast;
  /// Trains a network of this many units as published, with twice as many points. 0 lets it grow.
  std::size_t units = 0;
  rootnet::ProgressCallback progress{};
};

struct Mode {
  std::size_t index = 0;
  double eigenvalue = 0;
  double error = 0;
  rootnet::Status status = rootnet::Status::converged;
  std::function<double(double)> eigenfunction{};
};

struct FoundModes {
  std::array<double, 2> interval{};
  std::vector<Mode> modes{};
  rootnet::Status status = rootnet::Status::converged;  ///< `converged` if all were found, and each is.

  /// Point k of `count` that are evenly spaced from end to end.
  double point(std::size_t k, std::size_t count) const {
    return std::lerp(interval[0], interval[1], static_cast<double>(k) / static_cast<double>(count - 1));
  }
};

FoundModes find_modes(const ModeRequest& request);

Plot plot_eigenfunctions(const FoundModes& found);

}  // namespace toolkit
