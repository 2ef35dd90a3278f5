#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <cmath>
#include <optional>

namespace rootnet::detail {

/// A term q = strength * p / (d + offset)^2, at distance d from an end where p is constant.
///
/// No mesh can close in on an end other than zero, and the pole of 1 / sin(x)^2 lies just beyond the number
/// that stands for pi. Near Hardy's strength -1/4 both matter, since the power of y is a square root.
template <class T>
struct DoublePole {
  T strength = 0;
  T offset = 0;
  T power = 0;  ///< The larger root of s (s - 1) = strength.
  T power_error = 0;

  /// What is left of q without the pole, or zero if that is rounding.
  [[nodiscard]] T remainder(T p, T q, T d) const {
    const T rest = q - strength * p / (d + offset) / (d + offset);
    return std::abs(rest) > 64 * spacing_at(q) ? rest : 0;
  }
};

/// Fits a line to |p / q|^(1/2) on the last few numbers before the end. Nothing unless it fits to rounding.
template <class T>
std::optional<DoublePole<T>> find_double_pole(const SturmLiouville<T>& problem, T end, T reach) {
  const auto at = [&](T spacings) { return end + std::copysign(spacings * spacing_at(end), reach); };
  const T p = problem.p(at(8));
  if (end == 0 || p != problem.p(end + reach / 4)) return std::nullopt;
  const auto fit = [&](T inner, T outer) {
    const T q = problem.q(inner);
    const T root = std::sqrt(std::abs(p / q));
    const T slope = (std::sqrt(std::abs(p / problem.q(outer))) - root) / std::abs(outer - inner);
    return DoublePole<T>{std::copysign(1 / (slope * slope), q), root / slope - std::abs(inner - end)};
  };
  DoublePole<T> pole = fit(at(8), at(32));
  const T error = std::abs(fit(at(16), at(64)).strength - pole.strength) + 8 * spacing_at(pole.strength);
  const T discriminant = T(0.25) + pole.strength;
  const bool fits = error < T(4e-12) * std::abs(pole.strength) && std::abs(pole.offset) < 4 * spacing_at(end);
  if (!fits || discriminant < -2 * error) return std::nullopt;
  const bool critical = discriminant <= 2 * error;
  if (critical) pole.strength = T(-0.25);
  pole.power = T(0.5) + (critical ? 0 : std::sqrt(discriminant));
  pole.power_error = critical ? error : error / std::sqrt(discriminant);
  return pole;
}

}  // namespace rootnet::detail
