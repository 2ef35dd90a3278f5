#pragma once

#include <rootnet/eigenproblem.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet::test {

using Problem = SturmLiouville<double>;
using Function = std::function<double(double)>;
using std::numbers::pi;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::array line{-infinity, infinity};
inline constexpr std::array half_line{0.0, infinity};

inline double square(double x) { return x * x; }

/// By Bonnet's recurrence. libc++ has no special functions.
inline double legendre_polynomial(unsigned degree, double x) {
  double before = 0;
  double value = 1;
  for (unsigned k = 0; k < degree; ++k)
    before = std::exchange(value, ((2 * k + 1) * x * value - k * before) / (k + 1));
  return value;
}

/// The complete elliptic integral of the first kind, by the arithmetic-geometric mean.
inline double elliptic_k(double modulus) {
  double a = 1;
  double b = std::sqrt((1 - modulus) * (1 + modulus));
  for (int step = 0; step < 10; ++step) b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
  return pi / (2 * a);
}

/// Holds a run to its promise: converged, with true error <= estimate <= tolerance. `exact` takes an index.
inline Modes<double> check_modes(const Problem& problem, const Function& exact, ModeRange range = {0, 10},
                                 const ModeOptions& options = {.tolerance = 1e-11}) {
  Modes<double> modes = solve_modes(problem, range, options);
  CHECK(modes.status == Status::converged);
  REQUIRE(modes.eigenvalues.size() == range.count);
  for (std::size_t k = 0; k < range.count; ++k) {
    CAPTURE(k);
    const double value = exact(static_cast<double>(range.first + k));
    const double reference_error = 1e-15 * std::abs(value);
    CHECK(std::abs(modes.eigenvalues[k] - value) <= modes.errors[k] + reference_error);
    CHECK(modes.errors[k] <= options.tolerance * std::max(1.0, std::abs(value)));
  }
  return modes;
}

/// By three-point Gauss rules on equal cells.
inline double integrate(const Function& f, const std::array<double, 2>& interval, int cells = 400) {
  const double h = (interval[1] - interval[0]) / cells;
  const double offset = std::sqrt(0.15) * h;
  double sum = 0;
  for (int cell = 0; cell < cells; ++cell) {
    const double x = interval[0] + (cell + 0.5) * h;
    sum += 5 * f(x - offset) + 8 * f(x) + 5 * f(x + offset);
  }
  return sum * h / 18;
}

/// The message of the `std::invalid_argument` that `call` throws.
inline std::string rejection(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline void check_rejected(const std::function<void()>& call, const std::string& phrase) {
  const std::string message = rejection(call);
  CAPTURE(message);
  CHECK(message.starts_with("rootnet: "));
  CHECK(message.find(phrase) != std::string::npos);
}

}  // namespace rootnet::test
