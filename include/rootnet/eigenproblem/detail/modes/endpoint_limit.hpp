#pragma once

// The limit of a positive function at an end of the interval. The value at the end itself may be NaN or
// belong to the next layer, and a formula such as (1 - cos x) / x^2 turns to noise on the way there.

#include <rootnet/eigenproblem/detail/input_checks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

namespace rootnet::detail {

template <class T>
struct EndLimit {
  T value = 0;
  T error = 0;
};

/// The least distance from `end`, a power of two, down to which f keeps ten digits. `reach` is the signed
/// length of the stretch that starts there.
template <class T>
T noiseless_distance(const std::function<T(T)>& f, T end, T reach) {
  constexpr T stride = T(0x1p-14);    // of the distance; the fourth difference of a power is then rounding
  constexpr T off_round = T(0.7371);  // at round numbers, rounding errors hide
  const auto is_noiseless = [&](T d) {
    const T x = end + std::copysign(off_round * d, reach);
    const T step = (x + std::copysign(off_round * d * stride, reach)) - x;
    const T middle = f(x + 2 * step);
    const T difference = f(x) - 4 * f(x + step) + 6 * middle - 4 * f(x + 3 * step) + f(x + 4 * step);
    return std::isnormal(middle) && std::abs(difference) <= T(1e-10) * middle;
  };
  const T least = std::max(spacing_at(end) / stride, T(1e-40) * std::abs(reach));
  T d = std::exp2(std::floor(std::log2(std::abs(reach))) - 10);
  while (d / 4 >= least && is_noiseless(d / 4)) d /= 4;
  return d;
}

/// The limit, if f is a positive constant plus a power of the distance, from the signed distance d out to
/// 8 d. Aitken's extrapolation is made twice, and the two must agree.
template <class T>
std::optional<EndLimit<T>> extrapolate_to_end(const std::function<T(T)>& f, T end, T d) {
  constexpr T safety = 2;
  constexpr T small = T(1e-3);
  const auto aitken = [](T inner, T middle, T outer) {
    const T ratio = (inner - middle) / (middle - outer);
    return 0 < ratio && ratio < 1 ? inner + (inner - middle) * ratio / (1 - ratio) : inner;
  };
  const std::array<T, 4> y{f(end + d), f(end + 2 * d), f(end + 4 * d), f(end + 8 * d)};
  const T value = aitken(y[0], y[1], y[2]);
  const T error = safety * std::abs(value - aitken(y[1], y[2], y[3]));
  if (!(value > small * y[0] && error < small * value)) return std::nullopt;
  const T at_end = f(end);
  return std::abs(at_end - value) <= error ? EndLimit<T>{at_end} : EndLimit<T>{value, error};
}

}  // namespace rootnet::detail
