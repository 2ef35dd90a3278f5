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

/// Needs `modulus` >= |z|, and |z|, |a_0| and |a_n| within taylor_range, with no coefficient above it.
template <class P, class Coefficients>
ROOTNET_INLINE Taylor<P> compensated_horner(const Coefficients& coefficient, std::size_t degree,
                                            const simd::Complex<P>& z, const P& modulus) {
  using Complex = simd::Complex<P>;
  Taylor<P> p{coefficient(degree), P(0), P(0), taxicab(coefficient(degree))};
  Complex correction = P(0);
  P scale = 1;
  for (std::size_t k = degree; k-- > 0;) {
    const auto a = coefficient(k) * scale;
    p.magnitude = mul_add(p.magnitude, modulus, taxicab(a));
    p.curvature = mul_add(p.curvature, z, p.slope);
    p.slope = mul_add(p.slope, z, p.value);

    OffsetSum<P> re(4 * p.magnitude);
    OffsetSum<P> im = re;
    re.add(Complex(a).re);
    if constexpr (std::is_same_v<decltype(a), const Complex>) im.add(a.im);
    re.add_product(p.value.re, z.re);
    re.add_product(p.value.im, -z.im);
    im.add_product(p.value.re, z.im);
    im.add_product(p.value.im, z.re);
    p.value = {re.rounded(), im.rounded()};
    correction = mul_add(correction, z, Complex(re.error(), im.error()));

    if (const auto large = p.magnitude > taylor_range; any(large)) [[unlikely]] {
      const P factor = select(large, P(1 / taylor_range), P(1));
      p = {p.value * factor, p.slope * factor, p.curvature * factor, p.magnitude * factor};
      correction = correction * factor;
      scale *= factor;
    }
  }
  p.value += correction;
  return p;
}

}  // namespace rootnet::detail
