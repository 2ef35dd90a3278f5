#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace rootnet {
namespace detail {

template <class T>
struct RealPart {
  using Type = T;
};

template <class R>
struct RealPart<std::complex<R>> {
  using Type = R;
};

}  // namespace detail

/// `R` for both `R` and `std::complex<R>`.
template <class T>
using RealOf = typename detail::RealPart<T>::Type;

/// A binary floating-point type of fixed precision, built in or from Boost.Multiprecision, or its
/// `std::complex`.
template <class T>
concept Coefficient = std::numeric_limits<RealOf<T>>::is_specialized &&
                      !std::numeric_limits<RealOf<T>>::is_exact && std::numeric_limits<RealOf<T>>::radix == 2;

namespace detail {

template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, RealOf<T>>;

template <class T>
RealOf<T> real_part(const T& x) {
  if constexpr (is_complex<T>) {
    return x.real();
  } else {
    return x;
  }
}

template <class T>
RealOf<T> imag_part([[maybe_unused]] const T& x) {
  if constexpr (is_complex<T>) {
    return x.imag();
  } else {
    return 0;
  }
}

template <class T>
bool is_finite(const T& x) {
  using std::isfinite;
  return isfinite(real_part(x)) && isfinite(imag_part(x));
}

/// x == 0, also while the processor treats subnormal numbers as zero.
template <class T>
bool is_zero(const T& x) {
  if constexpr (is_complex<T>) {
    return is_zero(x.real()) && is_zero(x.imag());
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return std::bit_cast<std::conditional_t<sizeof x == 4, std::uint32_t, std::uint64_t>>(x) << 1 == 0;
  } else {
    return x == 0;
  }
}

/// max(|re|, |im|), which cannot overflow. It may hide a NaN.
template <class T>
RealOf<T> largest_part(const T& x) {
  using std::abs;
  RealOf<T> re = abs(real_part(x));
  if constexpr (is_complex<T>) {
    const RealOf<T> im = abs(x.imag());
    return re < im ? im : re;
  } else {
    return re;
  }
}

/// The e with 2^(e-1) <= |x| < 2^e.
template <class R>
int binary_exponent(const R& x) {
  if constexpr (std::is_same_v<R, double>) {
    if (std::isnormal(x)) return static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52 & 0x7ff) - 1022;
  }
  using std::frexp;
  int exponent = 0;
  static_cast<void>(R(frexp(x, &exponent)));
  return exponent;
}

/// 2^exponent, for an exponent from -1022 to 1023.
inline double two_to(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// The m and e with x = m 2^e, where m is odd or zero.
inline std::pair<std::int64_t, int> odd_form(double x) {
  if (is_zero(x)) return {0, 0};
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const auto biased = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t whole = bits << 12 >> 12 | std::uint64_t{biased != 0} << 52;
  const int zeros = std::countr_zero(whole);
  const auto odd = static_cast<std::int64_t>(whole >> zeros);
  return {std::signbit(x) ? -odd : odd, std::max(biased, 1) - 1075 + zeros};
}

/// Whether `R` holds the integer exactly, given that it is within R's range.
template <class R, class Integer>
bool holds_integer(Integer x) {
  using std::abs;
  using std::ldexp;
  while (x != 0 && x % 2 == 0) x /= 2;
  return abs(static_cast<R>(x)) < ldexp(R(1), std::numeric_limits<R>::digits);
}

/// x 2^exponent, going to zero or infinity however large the exponent.
template <class R>
R times_power_of_two(const R& x, long long exponent) {
  using std::ldexp;
  if constexpr (std::is_same_v<R, double>) {
    if (-1022 <= exponent && exponent <= 1023) return x * two_to(static_cast<int>(exponent));
  }
  constexpr long long most = std::numeric_limits<int>::max() / 2;
  if (-most <= exponent && exponent <= most) return ldexp(x, static_cast<int>(exponent));
  // Multiprecision floats span more orders than one int can count; five strides cross them all.
  R scaled = x;
  for (int stride = 0; stride < 5; ++stride) {
    const long long part = std::clamp(exponent, -most, most);
    scaled = ldexp(scaled, static_cast<int>(part));
    exponent -= part;
  }
  return scaled;
}

}  // namespace detail
}  // namespace rootnet
