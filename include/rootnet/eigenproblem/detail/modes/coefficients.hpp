#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <span>

namespace rootnet::detail {

/// p, q and w by number, for code that treats them alike.
enum CoefficientName : std::size_t { coefficient_p, coefficient_q, coefficient_w };
inline constexpr std::array all_coefficients{coefficient_p, coefficient_q, coefficient_w};

/// Stands for a w that is zero. It carries no mass that could matter, and q / w stays a number.
inline constexpr double least_weight = 1e-280;

template <class T>
const std::function<T(T)>& coefficient(const SturmLiouville<T>& problem, CoefficientName which) {
  return which == coefficient_p ? problem.p : which == coefficient_q ? problem.q : problem.w;
}

template <class T>
[[noreturn]] void reject_value(CoefficientName which, T x, T value) {
  reject_eigenproblem("pqw"[which], "(", x, ") = ", std::isnan(value) ? std::abs(value) : value, ", but ",
                      "pqw"[which], " must be ", std::isfinite(value) ? "positive" : "finite",
                      " inside the interval");
}

/// A coefficient at points inside the interval, where it has to be valid.
template <class T>
void tabulate(const SturmLiouville<T>& problem, CoefficientName which, std::span<const T> points, T* values) {
  const std::function<T(T)>& function = coefficient(problem, which);
  const T floor = which == coefficient_q   ? -std::numeric_limits<T>::infinity()
                  : which == coefficient_w ? T(least_weight)
                                           : 0;
  for (const T x : points) {
    T value = function(x);
    if (!(floor < value && value <= std::numeric_limits<T>::max())) {
      if (which != coefficient_w || !(0 <= value && value <= floor)) reject_value(which, x, value);
      value = floor;
    }
    *values++ = value;
  }
}

template <class T>
T checked_value(const SturmLiouville<T>& problem, CoefficientName which, T x) {
  T value = 0;
  tabulate<T>(problem, which, {&x, 1}, &value);
  return value;
}

/// Whether computing f(x) leaves the range of the floating-point numbers. That tells exp(-x^2) at 30 from
/// a function that is zero, and exp(x) / (1 + exp(x)) at 800 from one that is undefined.
template <class T>
bool leaves_range(const std::function<T(T)>& f, T x) {
  constexpr int flags = FE_OVERFLOW | FE_UNDERFLOW;
  std::fexcept_t saved{};
  std::fegetexceptflag(&saved, flags);
  std::feclearexcept(flags);
  const volatile T value = f(x);  // orders the call before the test
  const bool raised = std::fetestexcept(flags) != 0;
  std::fesetexceptflag(&saved, flags);
  return raised && !(value < 0 && std::isfinite(value));
}

}  // namespace rootnet::detail
