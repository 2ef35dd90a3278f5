#pragma once

#include <rootnet/core/progress.hpp>
#include <rootnet/eigenproblem/boundary.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace rootnet {

/// The condition that rules out y = 0. In a nonlinear problem it also decides the eigenvalue.
struct Normalisation {
  enum class Kind { square_integral, value, slope };

  Kind kind = Kind::square_integral;
  double x = 0;
  double target = 1;

  /// The integral of y^2 over the interval is `integral`.
  static constexpr Normalisation square_integral(double integral = 1) {
    return {Kind::square_integral, 0, integral};
  }
  /// y(at) = value.
  static constexpr Normalisation value_at(double at, double value) { return {Kind::value, at, value}; }
  /// y'(at) = slope.
  static constexpr Normalisation slope_at(double at, double slope) { return {Kind::slope, at, slope}; }
};

/// y'' = f(x, y, y', lambda), linear or not.
struct OdeEigenproblem {
  std::function<double(double x, double y, double slope, double lambda)> f{};
  std::array<double, 2> interval{0, 1};
  BoundaryCondition<double> left{};
  BoundaryCondition<double> right{};
  Normalisation normalisation{};
};

/// The network as published: random inner weights, all weights trained, evenly spaced training points.
struct CollocationNetwork {
  std::size_t units = 5;
  std::size_t points = 10;
  std::uint64_t seed = 1;
};

struct CollocationOptions {
  /// The number of sign changes of y inside the interval.
  std::size_t mode = 0;
  /// On |error| / max(1, |lambda|).
  double tolerance = 1e-10;
  /// Without one, a network with fixed inner weights grows until it meets the tolerance.
  std::optional<CollocationNetwork> network{};
  /// Where the search for lambda begins. It matters only if several values have the same mode.
  double eigenvalue_guess = 0;
  /// Called after each epoch, and between the other steps. It counts epochs; the total is unknown, so 0.
  ProgressCallback progress{};
};

inline constexpr std::size_t max_collocation_mode = 30;

}  // namespace rootnet
