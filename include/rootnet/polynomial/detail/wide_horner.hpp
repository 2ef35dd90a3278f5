#pragma once

// Horner's rule in lanes that carry their own exponents, so that no polynomial and no point is out of range.
// docs/proofs.md derives the error bound.

#include <rootnet/arithmetic/scaled.hpp>
#include <rootnet/arithmetic/triple_word.hpp>
#include <rootnet/simd.hpp>

#include <cstddef>
#include <span>

namespace rootnet::detail {

/// A coefficient (re + i im) 2^exponent to 158 bits. The larger first word is from 1 to 2.
struct Term {
  static constexpr double exponent_of_zero = -0x1p60;

  TripleWord<double> re;
  TripleWord<double> im;
  double modulus;
  double exponent;

  ScaledComplex rounded() const { return {{re[0] + re[1], im[0] + im[1]}, exponent}; }
};

/// The terms in ascending powers, and which of their words can be other than zero.
struct Terms {
  std::span<const Term> all;
  bool is_real;
  bool has_low_words;
};

/// The unit of an evaluation, and the size of its terms.
template <class P>
struct HornerScale {
  P exponent;   ///< The sums are in units of 2^exponent.
  P magnitude;  ///< sum |a_k| |z|^k, which is at least 1 in that unit.
};

/// Calls `sums.step(a, scale)` for each term from the top, where `scale` takes it to the unit of the sums,
/// and `sums.rescale(factor)` whenever that unit has to grow. z must be normalised.
template <class P, class Sums>
ROOTNET_INLINE HornerScale<P> wide_horner(std::span<const Term> terms, const Scaled<P>& z, Sums& sums) {
  // What is too small for the unit is taken as larger than it is, but still under 2^-290 of the magnitude.
  constexpr double most = 0x1p300;
  const P modulus = sqrt(norm(z.mantissa));
  P exponent = terms.back().exponent - z.exponent;
  P magnitude = 0;
  for (std::size_t k = terms.size(); k-- > 0;) {
    const Term& a = terms[k];
    exponent += z.exponent;
    P scale = clamped_power_of_two(a.exponent - exponent, -500, 400);
    if (any(magnitude + scale > most)) [[unlikely]] {
      const P unit = max(exponent + simd::exponent_of(magnitude), P(a.exponent));
      const P factor = clamped_power_of_two(exponent - unit, -600, 0);
      sums.rescale(factor);
      magnitude *= factor;
      exponent = unit;
      scale = clamped_power_of_two(a.exponent - unit, -500, 0);
    }
    magnitude = mul_add(magnitude, modulus, a.modulus * scale);
    sums.step(a, scale, modulus);
  }
  return {exponent, magnitude};
}

/// The value and the slope in double. The slope is with respect to the mantissa of z.
template <class P>
struct ValueAndSlope {
  using Complex = simd::Complex<P>;

  Complex z;
  Complex value = P(0);
  Complex slope = P(0);
  P partial_sums = 0;  ///< The rounding error of the value is about eps times this.

  ROOTNET_INLINE void step(const Term& a, const P& scale, const P& modulus) {
    slope = mul_add(slope, z, value);
    value = mul_add(value, z, Complex(a.re[0], a.im[0]) * scale);
    partial_sums = mul_add(partial_sums, modulus, larger_part(value));
  }

  ROOTNET_INLINE void rescale(const P& factor) {
    value = value * factor;
    slope = slope * factor;
    partial_sums *= factor;
  }
};

/// The value in three words, with a running bound on its error.
template <class P>
class TripleValue {
 public:
  ROOTNET_INLINE TripleValue(const Terms& terms, const simd::Complex<P>& z)
      : is_real_(terms.is_real), has_low_words_(terms.has_low_words), z_(z), z_part_(larger_part(z)) {}

  ROOTNET_INLINE void step(const Term& a, const P& scale, const P& modulus) {
    const auto size = [&](std::size_t word, const P& incoming) ROOTNET_INLINE_LAMBDA {
      return mul_add(abs(re_[word]) + abs(im_[word]), z_part_, incoming);
    };
    const P first = size(0, a.modulus * scale);
    const P second = size(1, spill_to_second * first);
    third_sizes_ = mul_add(third_sizes_, modulus, size(2, spill_to_third * second));

    TripleSum<P> re(first, second);
    TripleSum<P> im = re;
    re.add(a.re[0] * scale);
    if (!is_real_) im.add(a.im[0] * scale);
    if (has_low_words_) {
      re.add_low_words(a.re[1] * scale, a.re[2] * scale);
      im.add_low_words(a.im[1] * scale, a.im[2] * scale);
    }
    re.add_product(re_, z_.re);
    im.add_product(re_, z_.im);
    re.add_product(im_, -z_.im);
    im.add_product(im_, z_.re);
    re_ = re.total();
    im_ = im.total();
  }

  ROOTNET_INLINE void rescale(const P& factor) {
    re_ = {re_[0] * factor, re_[1] * factor, re_[2] * factor};
    im_ = {im_[0] * factor, im_[1] * factor, im_[2] * factor};
    third_sizes_ *= factor;
  }

  ROOTNET_INLINE simd::Complex<P> rounded() const {
    return {(re_[0] + re_[1]) + re_[2], (im_[0] + im_[1]) + im_[2]};
  }

  /// p(z) is within this distance of `rounded()`, plus eps times its modulus.
  ROOTNET_INLINE P error(const P& magnitude) const {
    return mul_add(third_sizes_, lost_in_third, magnitude * lost_to_range);
  }

 private:
  // Inequalities (T1) to (T4) of docs/proofs.md.
  static constexpr double u = 0x1p-53;
  static constexpr double spill_to_second = 20 * u;
  static constexpr double spill_to_third = 48 * u;
  static constexpr double lost_in_third = 24 * u;
  static constexpr double lost_to_range = 0x1p-260;

  bool is_real_;
  bool has_low_words_;
  simd::Complex<P> z_;
  P z_part_;
  TripleWord<P> re_{0, 0, 0};
  TripleWord<P> im_{0, 0, 0};
  P third_sizes_ = 0;
};

}  // namespace rootnet::detail
