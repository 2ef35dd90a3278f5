#pragma once

#include <rootnet/arithmetic/wide.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace rootnet::detail {

/// One root of a polynomial. An iterate, about which nothing is proved yet, has an infinite radius.
struct Disc {
  static constexpr int no_digits = -1;

  WideComplex centre;
  WideReal radius;
  int multiplicity;  ///< As far as it is proved to be exact. An m-fold root has m discs.
  int digits;        ///< If `centre` is only a rounded copy, where the true one is kept.

  static Disc simple(const WideComplex& centre, const WideReal& radius) {
    return {centre, radius, 1, no_digits};
  }
  static Disc iterate(const WideComplex& z) {
    return simple(z, WideReal::exactly(std::numeric_limits<double>::infinity(), 0));
  }
};

/// Moves iterate i by about `size` |z|, each in a direction of its own, which parts equal iterates and takes
/// real ones off the axis.
inline ComplexDouble nudged(const ComplexDouble& z, std::size_t i, double size) {
  const auto spread = [&](std::uint32_t multiplier) {
    return size * (static_cast<double>(static_cast<std::uint32_t>(i + 1) * multiplier) * 0x1p-31 - 1);
  };
  // 2^32 over the plastic number and over its square: an evenly spread sequence of points.
  return mul_add(z, ComplexDouble(spread(0xc13fa9a9), spread(0x91e10da5)), z);
}

inline std::complex<double> nudged(const std::complex<double>& z, std::size_t i, double size) {
  const ComplexDouble moved = nudged(ComplexDouble(z.real(), z.imag()), i, size);
  return {moved.re.values, moved.im.values};
}

}  // namespace rootnet::detail
