#pragma once

// In libc++, those of <numbers> have only the digits of double, also as long double.

namespace rootnet::detail {

template <class T>
inline constexpr T pi_v = static_cast<T>(3.141592653589793238462643383279502884L);

template <class T>
inline constexpr T sqrt2_v = static_cast<T>(1.414213562373095048801688724209698079L);

}  // namespace rootnet::detail
