#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace rootnet::detail {

/// A step of Newton's method in integers.
struct NewtonStep {
  GridPoint next;
  WideReal length;  ///< At least |p / p'|.
  WideReal error;   ///< `next` is within this distance of z - p / p'.
};

/// Binary logarithms, which only choose the precision. The bounds hold whatever they are.
struct NewtonSizes {
  std::int64_t slope;   ///< Of p'(z), roughly.
  std::int64_t step;    ///< Of p / p', at most.
  std::int64_t target;  ///< Of the error to aim at.
};

/// Nothing, if the precision would be beyond the limit or the slope could be zero.
ROOTNET_COLD inline std::optional<NewtonStep> newton_step(const PreciseHorner& p,
                                                          const PreciseHorner& derivative, const GridPoint& z,
                                                          const NewtonSizes& sizes) {
  constexpr double rounding = 1.01;
  const std::int64_t unit = sizes.target - 4;
  const std::int64_t value_tolerance = sizes.slope + unit;
  const std::int64_t slope_tolerance = sizes.slope + std::min<std::int64_t>(unit - sizes.step, -16);
  const std::optional<GridPoint> value = p(z, value_tolerance);
  const std::optional<GridPoint> slope = derivative(z, slope_tolerance);
  if (!value || !slope) return std::nullopt;
  const WideReal steepness = abs(slope->rounded());
  if (!(power_of_two(slope_tolerance + 8) < steepness)) return std::nullopt;

  const GridPoint square = *slope * conj(*slope);
  const GridPoint scaled = (*value * conj(*slope)).on_grid(unit + square.exponent);
  const GridPoint step(divided(scaled.re, square.re).quotient, divided(scaled.im, square.re).quotient, unit);
  const WideReal length = abs(value->rounded()) / steepness;
  const WideReal inexact =
      (power_of_two(value_tolerance) + length * power_of_two(slope_tolerance)) / steepness;
  // Each part is truncated twice in the quotient, and once more in z.
  return NewtonStep{z.on_grid(unit) - step, (length + inexact) * rounding,
                    inexact * rounding + power_of_two(unit) * 4.5};
}

}  // namespace rootnet::detail
