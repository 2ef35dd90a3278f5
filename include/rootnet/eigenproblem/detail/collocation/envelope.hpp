#pragma once

#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// A known factor of y that a network would fit badly, on t in [-1, 1]:
/// E = (1 + t)^powers[0] (1 - t)^powers[1] exp(a quadratic in t).
///
/// The powers are Frobenius' at singular ends. The exponential is the integrating factor of a strong term in
/// y'. Without it y spans many orders of magnitude, and lambda hangs on where y is smallest.
template <class T>
struct Envelope {
  std::array<bool, 2> singular{};  ///< At such an end, smoothness is the only condition on y / E.
  std::array<T, 2> powers{};
  std::array<T, 3> exponent{};  ///< In ascending powers of t.

  struct Jet {
    T value = 1;
    T rate = 0;  ///< E' / E
    T bend = 0;  ///< E'' / E
  };

  [[nodiscard]] bool has_exponential() const { return exponent[1] != 0 || exponent[2] != 0; }

  [[nodiscard]] Jet at(T t) const {
    if (!has_exponential() && powers[0] == 0 && powers[1] == 0) return {};
    Jet jet{std::exp(exponent[0] + t * (exponent[1] + t * exponent[2])), exponent[1] + 2 * t * exponent[2],
            2 * exponent[2]};
    for (const std::size_t side : {0U, 1U}) {
      if (powers[side] == 0) continue;
      // At the end itself, the limit is approached as closely as the numbers allow.
      T offset = side == 0 ? t + 1 : t - 1;
      if (offset == 0) offset = side == 0 ? T(1e-100) : T(-1e-100);
      jet.value *= std::pow(std::abs(offset), powers[side]);
      jet.rate += powers[side] / offset;
      jet.bend -= powers[side] / offset / offset;
    }
    jet.bend += jet.rate * jet.rate;
    return jet;
  }
};

/// The derivatives of f in y and y', for small y.
inline std::array<double, 2> linear_part(const OdeEigenproblem& problem, double x, double lambda) {
  const double y =
      1e-6 * (problem.normalisation.kind == Normalisation::Kind::value ? problem.normalisation.target : 1);
  const double slope = y / (problem.interval[1] - problem.interval[0]);
  const double at_zero = problem.f(x, 0, 0, lambda);
  return {(problem.f(x, y, 0, lambda) - at_zero) / y, (problem.f(x, 0, slope, lambda) - at_zero) / slope};
}

/// Looks for y'' = -a y' / d + c y / d^2 at distance d from each end. Throws if a stated condition
/// contradicts the solution that stays bounded there.
inline Envelope<double> singular_envelope(const OdeEigenproblem& problem, double lambda) {
  constexpr double faint = 1e-3;
  Envelope<double> envelope;
  for (const std::size_t side : {0U, 1U}) {
    const double end = problem.interval[side];
    const auto limits = [&](double share) {
      const double x = end + share * (problem.interval[1 - side] - end);
      const auto [by_value, by_slope] = linear_part(problem, x, lambda);
      return std::array{-by_slope * (x - end), by_value * (x - end) * (x - end)};
    };
    // Richardson's extrapolation removes the regular terms.
    const std::array<double, 2> inner = limits(0x1p-22);
    const std::array<double, 2> outer = limits(0x1p-21);
    const double a = 2 * inner[0] - outer[0];
    const double c = 2 * inner[1] - outer[1];
    const BoundaryCondition<double>& condition = side == 0 ? problem.left : problem.right;
    const bool steady = std::abs(inner[0] - outer[0]) + std::abs(inner[1] - outer[1]) < faint;
    if (!steady || condition.value != 0 || (std::abs(a) < faint && std::abs(c) < faint)) continue;

    // The larger root of the indicial equation, unless it is the flux that should vanish.
    const bool has_choice = std::abs(c) < faint && a < 1 - faint;
    if (has_choice && a < 0) continue;
    double power =
        (1 - a) / 2 + std::sqrt(std::max((a - 1) * (a - 1) / 4 + (std::abs(c) < faint ? 0 : c), 0.0));
    if (has_choice && condition.beta != 0) power = 0;
    if (std::abs(power - std::round(power)) < 1e-6) power = std::round(power);
    const bool zero_flux = power == 0 || a + power - 1 > faint;
    const bool holds = condition.beta == 0 ? power > 0 : condition.alpha == 0 ? zero_flux : power > 1;
    if (!holds && condition.is_stated()) reject_condition(side, end, power > 0 || has_choice, zero_flux);
    envelope.singular[side] = true;
    envelope.powers[side] = power;
  }
  return envelope;
}

/// Adds the integrating factor of a term b y', with b taken as linear in x, if it spans many e-folds.
inline Envelope<double> with_integrating_factor(Envelope<double> envelope, const OdeEigenproblem& problem,
                                                double lambda) {
  constexpr double strong = 6;
  constexpr double most = 200;
  const auto [a, b] = problem.interval;
  const auto rate = [&, from = a, half = (b - a) / 2](double t) {
    return linear_part(problem, from + half * (1 + t), lambda)[1] * half / 2;
  };
  constexpr double node = 0.5773;  // Gauss's, and no round number
  const double linear = (rate(node) + rate(-node)) / 2;
  const double quadratic = (rate(node) - rate(-node)) / (4 * node);
  const double span = 2 * std::abs(linear) + std::abs(quadratic);
  if (envelope.singular[0] || envelope.singular[1] || !(strong < span && span < most)) return envelope;

  // y / E should be of the size that the normalisation suggests.
  envelope.exponent = {0, linear, quadratic};
  double size = envelope.at((2 * problem.normalisation.x - a - b) / (b - a)).value;
  if (problem.normalisation.kind == Normalisation::Kind::square_integral) {
    constexpr int cells = 64;
    double sum = 0;
    for (int i = 0; i < cells; ++i) {
      const double t = (2.0 * i + 1) / cells - 1;
      sum += std::pow(envelope.at(t).value * (1 - t * t), 2) * 2 / cells;
    }
    size = std::sqrt(sum);
  }
  envelope.exponent[0] = -std::log(size);
  return envelope;
}

}  // namespace rootnet::detail
