#pragma once

// Floats of any precision as plain data. Templates over the caller's number type convert to this form, so
// that all that is behind them is compiled only once.

#include <rootnet/arithmetic/number.hpp>

#include <cstdint>
#include <vector>

namespace rootnet::detail {

/// 0.d_1 d_2 ... times 2^exponent, in base 2^24. Each digit has the sign of the number.
struct Expansion {
  static constexpr int digit_bits = 24;  // exact in every floating-point type

  std::vector<std::int32_t> digits;
  std::int64_t exponent = 0;
};

template <class R>
Expansion expand(const R& x) {
  Expansion exact{{}, binary_exponent(x)};
  for (R rest = times_power_of_two(x, -exact.exponent); rest != 0;) {
    rest *= 1 << Expansion::digit_bits;
    exact.digits.push_back(static_cast<std::int32_t>(rest));
    rest -= static_cast<R>(exact.digits.back());
  }
  return exact;
}

/// Exact if the value has no more significant bits than `R` and is in its normal range.
template <class R>
R narrow(const Expansion& x) {
  R fraction = 0;
  for (std::size_t k = x.digits.size(); k-- > 0;) {
    fraction += static_cast<R>(x.digits[k]);
    fraction /= 1 << Expansion::digit_bits;
  }
  return times_power_of_two(fraction, x.exponent);
}

}  // namespace rootnet::detail
