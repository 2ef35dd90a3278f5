#pragma once

#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <string_view>

namespace rootnet {

enum class Activation { linear, tanh, logistic, relu };

constexpr std::string_view to_string(Activation activation) {
  switch (activation) {
    case Activation::linear:
      return "linear";
    case Activation::tanh:
      return "tanh";
    case Activation::logistic:
      return "logistic";
    case Activation::relu:
      return "relu";
  }
  return "unknown";
}

namespace detail {

/// 1/K! + x/(K+1)! + ... + x^(Last-K)/Last!
template <int K, int Last, class P>
ROOTNET_INLINE P exponential_series(const P& x, double coefficient) {
  if constexpr (K == Last) {
    return coefficient;
  } else {
    return mul_add(exponential_series<K + 1, Last>(x, coefficient / (K + 1)), x, P(coefficient));
  }
}

/// exp(x) - 1 to a few ulps, saturating short of overflow. With x = k ln 2 + r and |r| <= ln 2 / 2, it is
/// 2^k (exp(r) - 1) + (2^k - 1).
template <class P>
ROOTNET_INLINE P exp_minus_one(const P& unbounded) {
  using Limits = std::numeric_limits<typename P::Value>;
  constexpr double limit = (Limits::max_exponent - 4) * std::numbers::ln2;
  const P x = min(P(limit), max(P(-limit), unbounded));
  if constexpr (P::size == 1) {
    return std::expm1(x[0]);
  } else {
    constexpr int fraction_bits = Limits::digits - 1;
    constexpr int terms = fraction_bits > 23 ? 13 : 7;  // the next is below half an ulp
    constexpr double ln2_high = 0x1.62e4p-1;            // short, so that k times it is exact
    constexpr double ln2_low = 1.4286068203094172e-6;
    // Adding this drops the fraction, and leaves the biased exponent of 2^k in the lowest bits.
    constexpr double shift = 1.5 / Limits::epsilon() + (Limits::max_exponent - 1);
    const P shifted = mul_add(x, P(std::numbers::log2e), P(shift));
    const P k = shifted - shift;
    const P r = mul_add(k, P(-ln2_low), mul_add(k, P(-ln2_high), x));
    const P power = P::of(typename P::Values(typename P::Bits(shifted.values) << fraction_bits));
    return mul_add(power * r, exponential_series<1, terms>(r, 1), power - 1);
  }
}

/// NaNs pass through, so that an optimizer sees them.
template <class P>
ROOTNET_INLINE P activate(Activation activation, const P& z) {
  if (activation == Activation::linear) return z;
  if (activation == Activation::relu) return max(P(0), z);
  const P e = exp_minus_one(activation == Activation::tanh ? z + z : -z);
  return (activation == Activation::tanh ? e : P(1)) / (e + 2);
}

/// The derivative of the activation, from its value y.
template <class P>
ROOTNET_INLINE P slope_at_value(Activation activation, const P& y) {
  if (activation == Activation::linear) return 1;
  if (activation == Activation::relu) return where(y > 0, P(1));
  return (1 - y) * (activation == Activation::tanh ? 1 + y : y);
}

/// target_i = function(target_i, source_i), in lanes.
template <class T, class Function>
void transform_lanes(T* target, const T* source, std::ptrdiff_t count, const Function& function) {
  simd::dispatch([=]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::PackOf<T, Isa>;
    constexpr std::ptrdiff_t lanes = P::size;
    std::ptrdiff_t i = 0;
    for (; i + lanes <= count; i += lanes)
      function(P::load(target + i), P::load(source + i)).store(target + i);
    if (i == count) return;
    std::array<T, P::size> last_targets{};
    std::array<T, P::size> last_sources{};
    std::copy(target + i, target + count, last_targets.begin());
    std::copy(source + i, source + count, last_sources.begin());
    function(P::load(last_targets.data()), P::load(last_sources.data())).store(last_targets.data());
    std::copy_n(last_targets.begin(), count - i, target + i);
  });
}

template <class T>
void activate_all(Activation activation, T* z, std::ptrdiff_t count) {
  if (activation == Activation::linear) return;
  transform_lanes(z, z, count,
                  [=](const auto& x, const auto&) ROOTNET_INLINE_LAMBDA { return activate(activation, x); });
}

/// Multiplies each delta by the slope of the unit whose value is y.
template <class T>
void scale_by_slopes(Activation activation, T* deltas, const T* y, std::ptrdiff_t count) {
  if (activation == Activation::linear) return;
  transform_lanes(deltas, y, count, [=](const auto& delta, const auto& value) ROOTNET_INLINE_LAMBDA {
    return delta * slope_at_value(activation, value);
  });
}

}  // namespace detail
}  // namespace rootnet
