#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace rootnet {

/// y = value at this end.
struct Dirichlet {
  double value = 0;
};

/// y' = value at this end.
struct Neumann {
  double value = 0;
};

/// alpha y + beta y' = value at one end, where y' is dy/dx at either end.
template <class T>
struct BoundaryCondition {
  T alpha = 1;
  T beta = 0;
  T value = 0;

  constexpr BoundaryCondition() = default;
  constexpr BoundaryCondition(T of_y, T of_slope, T sum = 0) : alpha(of_y), beta(of_slope), value(sum) {}
  constexpr BoundaryCondition(Dirichlet end) : BoundaryCondition(1, 0, end.value) {}
  constexpr BoundaryCondition(Neumann end) : BoundaryCondition(0, 1, end.value) {}
};

namespace detail {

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

template <class T>
void check_interval(const std::array<T, 2>& interval) {
  constexpr T fewest_numbers = 1 << 20;
  const auto [a, b] = interval;
  const auto reject = [&](const char* fault) {
    reject_eigenproblem("the interval [", interval[0], ", ", interval[1], "] ", fault);
  };
  if (!std::isfinite(b - a)) reject("is not finite; cut it off where the modes have decayed");
  if (!(a < b)) reject("is empty");
  if (b - a < fewest_numbers * spacing_at(a)) reject("holds too few floating-point numbers; shift x");
}

template <class T>
void check_condition(const BoundaryCondition<T>& end, std::string_view side) {
  const bool finite = std::isfinite(end.alpha) && std::isfinite(end.beta) && std::isfinite(end.value);
  if (finite && (end.alpha != 0 || end.beta != 0)) return;
  reject_eigenproblem("the ", side, " boundary condition ", end.alpha, " y + ", end.beta, " y' = ", end.value,
                      finite ? " says nothing about y" : " is not finite");
}

}  // namespace detail
}  // namespace rootnet
