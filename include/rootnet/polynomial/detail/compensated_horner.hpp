#pragma once

// Horner's rule as if in twice the precision. docs/proofs.md derives the error bounds.

#include <rootnet/simd.hpp>

#include <cstddef>
#include <type_traits>

namespace rootnet::detail {

/// p(z + h) = value + slope h + curvature h^2 + ..., with all members times one power of two.
template <class P>
struct Taylor {
  simd::Complex<P> value;
  simd::Complex<P> slope;
  simd::Complex<P> curvature;
  P magnitude;  ///< At least sum |a_k| |z|^k.
};

/// A sum kept on top of an offset of four times its size. Successive totals are then within a factor
/// of two, so their difference is exact (Sterbenz), and each rounding error takes two operations to find.
template <class P>
class OffsetSum {
 public:
  ROOTNET_INLINE explicit OffsetSum(const P& offset) : offset_(offset), total_(offset) {}

  ROOTNET_INLINE void add(const P& x) {
    const P next = total_ + x;
    error_ += x + (total_ - next);
    total_ = next;
  }

  ROOTNET_INLINE void add_product(const P& a, const P& b) {
    const P next = mul_add(a, b, total_);
    error_ += product_residual(a, b, total_ - next);
    total_ = next;
  }

  ROOTNET_INLINE P rounded() const { return total_ - offset_; }
  ROOTNET_INLINE P error() const { return error_; }

 private:
  P offset_;
  P total_;
  P error_ = -0.0;  // unlike +0, adding to it is free
};

/// Sizes from 1 / taylor_range to taylor_range can be multiplied and squared safely in double.
inline constexpr double taylor_range = 0x1p400;

/// Says that the coefficients have no low words.
struct OneWord {};

/// Needs `modulus` >= |z|, and |z|, |a_0| and |a_n| within taylor_range of 1, with no coefficient above
/// 2^100. A `degree` that is a std::integral_constant unrolls the steps. A real coefficient may have a second
/// word, `low(k)`, of at most 2 u times the first. `MayCopyLoop` gains a few percent by a second loop without
/// rescaling.
template <bool MayCopyLoop = false, class P, class Coefficients, class Degree, class LowWords = OneWord>
ROOTNET_INLINE Taylor<P> compensated_horner(const Coefficients& coefficient, Degree degree,
                                            const simd::Complex<P>& z, const P& modulus,
                                            [[maybe_unused]] const LowWords& low = {}) {
  using Complex = simd::Complex<P>;
  Taylor<P> p{coefficient(degree), P(0), P(0), taxicab(coefficient(degree))};
  constexpr bool has_low_words = !std::is_same_v<LowWords, OneWord>;
  static_assert(!(has_low_words && MayCopyLoop));
  Complex correction = P(0);
  if constexpr (has_low_words) correction = low(degree);
  // `taken` steps came before. The first ones skip the products with zero.
  const auto step = [&](const auto& a, std::size_t taken) ROOTNET_INLINE_LAMBDA {
    constexpr bool is_real = std::is_same_v<decltype(a), const P&>;
    p.magnitude = mul_add(p.magnitude, modulus, taxicab(a));
    p.curvature = taken < 2 ? p.slope : mul_add(p.curvature, z, p.slope);
    p.slope = taken < 1 ? p.value : mul_add(p.slope, z, p.value);
    if (taken > 0) correction *= z;

    OffsetSum<P> re(4 * p.magnitude);
    OffsetSum<P> im = re;
    re.add(Complex(a).re);
    re.add_product(p.value.re, z.re);
    if (taken > 0 || !is_real) re.add_product(p.value.im, -z.im);
    correction.re = taken < 1 ? re.error() : correction.re + re.error();
    const P rounded = re.rounded();
    if constexpr (!is_real) im.add(a.im);
    im.add_product(p.value.re, z.im);
    if (taken > 0 || !is_real) im.add_product(p.value.im, z.re);
    correction.im = taken < 1 ? im.error() : correction.im + im.error();
    p.value = {rounded, im.rounded()};
  };
  if constexpr (!std::is_integral_v<Degree>) {
#pragma GCC unroll 4
    for (std::size_t taken = 0; taken < Degree::value; ++taken) step(coefficient(degree - 1 - taken), taken);
  } else if (MayCopyLoop && all((modulus - 1) * static_cast<int>(degree) < 170)) {
    // Here modulus^n is under e^170 < 2^246, and no sum can reach taylor_range.
    if constexpr (MayCopyLoop) {
      step(coefficient(degree - 1), 0);
      for (std::size_t k = degree - 1; k-- > 0;) step(coefficient(k), 2);
    }
  } else {
    P scale = 1;
    for (std::size_t k = degree; k-- > 0;) {
      step(coefficient(k) * scale, 2);
      if constexpr (has_low_words) correction.re = mul_add(low(k), scale, correction.re);
      if (const auto large = p.magnitude > taylor_range; any(large)) [[unlikely]] {
        const P factor = select(large, P(1 / taylor_range), P(1));
        p = {p.value * factor, p.slope * factor, p.curvature * factor, p.magnitude * factor};
        correction = correction * factor;
        scale *= factor;
      }
    }
  }
  p.value += correction;
  return p;
}

}  // namespace rootnet::detail
