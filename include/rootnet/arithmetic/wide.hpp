#pragma once

// Doubles with a separate exponent, for values that no built-in type can hold.

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>

namespace rootnet::detail {

using Double = simd::Single<double>;
using ComplexDouble = simd::Complex<Double>;

/// mantissa 2^(256 blocks), real or complex, with the rounding errors of double. The mantissa floats
/// freely between 2^-200 and 2^200, so ordinary values never pay for rescaling.
template <class Mantissa>
struct Wide {
  Mantissa mantissa;
  std::int64_t blocks;

  static constexpr int block_bits = 256;

  Wide() = default;
  Wide(const Mantissa& value, std::int64_t scale) : mantissa(value), blocks(scale) {
    const double size = taxicab(mantissa).values;
    if (!(size >= 0x1p-200 && size <= 0x1p200)) [[unlikely]] {
      *this = rescaled(value, scale);
    }
  }
  Wide(double value) : Wide(Mantissa(value), 0) {}

  /// value 2^exponent, for a value of moderate size.
  static Wide scaled(const Mantissa& value, std::int64_t exponent) {
    const std::int64_t whole = (exponent + block_bits / 2) >> 8;
    return {value * Double(two_to(static_cast<int>(exponent - whole * block_bits))), whole};
  }

  bool is_zero() const { return blocks == zero_blocks; }
  bool is_finite() const { return std::isfinite(taxicab(mantissa).values); }

  /// The e with 2^(e-1) <= |re| + |im| < 2^e.
  std::int64_t exponent() const { return binary_exponent(taxicab(mantissa).values) + blocks * block_bits; }

  Wide operator-() const { return exactly(-mantissa, blocks); }
  friend Wide operator+(const Wide& a, const Wide& b) {
    if (a.blocks != b.blocks) [[unlikely]] {
      return a.blocks > b.blocks ? add_smaller(a, b) : add_smaller(b, a);
    }
    return {a.mantissa + b.mantissa, a.blocks};
  }
  friend Wide operator-(const Wide& a, const Wide& b) { return a + -b; }
  friend Wide operator*(const Wide& a, const Wide& b) {
    return {a.mantissa * b.mantissa, a.blocks + b.blocks};
  }
  friend Wide operator/(const Wide& a, const Wide& b) {
    return {a.mantissa / b.mantissa, a.blocks - b.blocks};
  }
  friend Wide reciprocal(const Wide& a) { return {reciprocal(a.mantissa), -a.blocks}; }
  Wide& operator+=(const Wide& other) { return *this = *this + other; }
  Wide& operator*=(const Wide& other) { return *this = *this * other; }

  /// Skips the check of the mantissa's range.
  static Wide exactly(const Mantissa& value, std::int64_t scale) {
    Wide wide;
    wide.mantissa = value;
    wide.blocks = scale;
    return wide;
  }

 private:
  static constexpr std::int64_t zero_blocks = -(std::int64_t{1} << 50);  // below every true value

  ROOTNET_NOINLINE static Wide rescaled(Mantissa value, std::int64_t scale) {
    const auto size = [&] { return taxicab(value).values; };
    if (size() == 0) return exactly(value, zero_blocks);
    if (!std::isfinite(size())) return exactly(value, 0);
    for (; size() > 0x1p128; ++scale) value = value * Double(0x1p-256);
    for (; size() < 0x1p-128; --scale) value = value * Double(0x1p256);
    return exactly(value, scale);
  }

  ROOTNET_NOINLINE static Wide add_smaller(Wide a, Wide b) {
    const std::int64_t gap = a.blocks - b.blocks;
    return {a.mantissa + b.mantissa * Double(gap == 1 ? 0x1p-256 : gap == 2 ? 0x1p-512 : 0), a.blocks};
  }
};

using WideReal = Wide<Double>;
using WideComplex = Wide<ComplexDouble>;

/// Both are false if either side is NaN.
inline bool operator<(const WideReal& a, const WideReal& b) {
  return a.blocks == b.blocks ? a.mantissa.values < b.mantissa.values : (a - b).mantissa.values < 0;
}
inline bool operator<=(const WideReal& a, const WideReal& b) {
  return a.blocks == b.blocks ? a.mantissa.values <= b.mantissa.values : (a - b).mantissa.values <= 0;
}

inline WideComplex as_complex(const WideReal& x) { return WideComplex::exactly(x.mantissa, x.blocks); }
inline WideComplex conj(const WideComplex& z) { return WideComplex::exactly(conj(z.mantissa), z.blocks); }
inline WideReal real(const WideComplex& z) { return {z.mantissa.re, z.blocks}; }
inline WideReal imag(const WideComplex& z) { return {z.mantissa.im, z.blocks}; }
inline WideReal abs(const WideReal& x) { return WideReal::exactly(abs(x.mantissa), x.blocks); }
inline WideReal abs(const WideComplex& z) { return WideReal::exactly(sqrt(norm(z.mantissa)), z.blocks); }
inline WideReal taxicab(const WideComplex& z) { return WideReal::exactly(taxicab(z.mantissa), z.blocks); }
inline WideReal power_of_two(std::int64_t exponent) { return WideReal::scaled(1, exponent); }

inline double log2(const WideReal& x) {
  return std::log2(x.mantissa.values) + static_cast<double>(x.blocks) * WideReal::block_bits;
}

/// 2^log_modulus exp(2 pi i turns).
inline WideComplex from_polar(double log_modulus, double turns) {
  const double whole = std::floor(log_modulus);
  const auto z = std::polar(std::exp2(log_modulus - whole), 2 * std::numbers::pi * turns);
  return WideComplex::scaled({z.real(), z.imag()}, static_cast<std::int64_t>(whole));
}

/// Rounds a finite real or complex number of any type.
template <class T>
WideComplex to_wide(const T& x) {
  using Exact = std::conditional_t<std::is_same_v<RealOf<T>, float>, double, RealOf<T>>;
  const int exponent = binary_exponent(largest_part(x));
  const auto part = [&](const Exact& value) {
    return static_cast<double>(times_power_of_two(value, -exponent));
  };
  return WideComplex::scaled({part(real_part(x)), part(imag_part(x))}, exponent);
}

/// Rounds to `R`, where it may become zero or infinite.
template <class R>
R narrow(const WideReal& x) {
  if (x.blocks == 0 || x.is_zero()) return static_cast<R>(x.mantissa.values);
  const int exponent = binary_exponent(x.mantissa.values);
  return times_power_of_two(static_cast<R>(x.mantissa.values * two_to(-exponent)),
                            exponent + x.blocks * WideReal::block_bits);
}

}  // namespace rootnet::detail
