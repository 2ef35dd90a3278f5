#pragma once

// What both solvers ask of their input, and how they stop.

#include <rootnet/eigenproblem/boundary.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace rootnet::detail {

/// Unwinds a solver whose progress callback asked to stop. It never reaches the caller.
struct EigenproblemCancelled {};

/// The accuracy of eigenfunctions that goes with a tolerance on eigenvalues.
inline double function_tolerance_for(double tolerance) { return std::clamp(1e4 * tolerance, 1e-8, 1e-2); }

/// Throws the parts as one message, with numbers at full length.
template <class... Parts>
[[noreturn]] void reject_eigenproblem(const Parts&... parts) {
  std::ostringstream message;
  message.precision(std::numeric_limits<double>::digits10);
  ((message << "rootnet: ") << ... << parts);
  throw std::invalid_argument(message.str());
}

/// The spacing of the floating-point numbers near x, within a factor of two.
template <class T>
T spacing_at(T x) {
  return std::numeric_limits<T>::epsilon() * std::abs(x);
}

template <class Number>
void check_setting(const char* name, Number value, Number lowest, Number highest) {
  if (lowest <= value && value <= highest) return;
  reject_eigenproblem(name, " is ", value, "; it must be from ", lowest, " to ", highest);
}

template <class T>
void check_interval(const std::array<T, 2>& interval) {
  constexpr T fewest_numbers = 1 << 20;
  const auto [a, b] = interval;
  const auto reject = [&](const char* fault) {
    reject_eigenproblem("the interval [", interval[0], ", ", interval[1], "] ", fault);
  };
  if (!(a < b)) reject("is empty");
  if (std::isfinite(a) && std::isfinite(b) && std::isinf(b - a))
    reject("is too long; make its ends infinite");
  if (std::isinf(b - a)) return;
  if (b - a < fewest_numbers * spacing_at(a)) reject("holds too few floating-point numbers; shift x");
}

template <class T>
void check_condition(const BoundaryCondition<T>& end, std::string_view side) {
  const bool finite = std::isfinite(end.alpha) && std::isfinite(end.beta) && std::isfinite(end.value);
  if (finite && (end.alpha != 0 || end.beta != 0)) return;
  reject_eigenproblem("the ", side, " boundary condition ", end.alpha, " y + ", end.beta, " y' = ", end.value,
                      finite ? " says nothing about y" : " is not finite");
}

/// Refuses a condition at a singular end, and lists those that can hold there.
[[noreturn]] inline void reject_condition(std::size_t side, long double end, bool zero_value,
                                          bool zero_flux) {
  reject_eigenproblem(
      "the ", side == 0 ? "left" : "right", " condition cannot hold at the singular end x = ", end,
      "; choose ", zero_value ? "dirichlet (y = 0)" : "", zero_value && zero_flux ? ", " : "",
      zero_flux ? "neumann (p y' = 0)" : "", zero_value || zero_flux ? " or " : "", "bounded");
}

}  // namespace rootnet::detail
