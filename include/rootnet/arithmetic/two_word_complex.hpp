#pragma once

// Complex numbers in twice the precision of double. docs/proofs.md bounds the error of each operation.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/arithmetic/scaled.hpp>
#include <rootnet/simd.hpp>

namespace rootnet::detail {

/// high + low. The low word collects the rounding errors of the high one, and is never carried into it.
template <class P>
struct TwoWords {
  using Word = DoubleWord<P>;
  using Complex = simd::Complex<P>;

  Complex high;
  Complex low;

  ROOTNET_INLINE TwoWords operator-() const { return {-high, -low}; }

  ROOTNET_INLINE friend TwoWords operator+(const TwoWords& a, const TwoWords& b) {
    const Word re = Word::sum(a.high.re, b.high.re);
    const Word im = Word::sum(a.high.im, b.high.im);
    return {{re.high, im.high}, Complex(re.low, im.low) + (a.low + b.low)};
  }

  ROOTNET_INLINE friend TwoWords operator*(const TwoWords& a, const P& b) {
    const Word re = Word::product(a.high.re, b);
    const Word im = Word::product(a.high.im, b);
    return {{re.high, im.high}, mul_add(a.low, b, Complex(re.low, im.low))};
  }

  ROOTNET_INLINE friend TwoWords operator*(const TwoWords& a, const TwoWords& b) {
    const Word re = add(Word::product(a.high.re, b.high.re), Word::product(-a.high.im, b.high.im));
    const Word im = add(Word::product(a.high.re, b.high.im), Word::product(a.high.im, b.high.re));
    return {{re.high, im.high}, mul_add(a.low, b.high, mul_add(a.high, b.low, Complex(re.low, im.low)))};
  }

 private:
  ROOTNET_INLINE static Word add(const Word& a, const Word& b) {
    const Word sum = Word::sum(a.high, b.high);
    return {sum.high, sum.low + (a.low + b.low)};
  }
};

/// (high + low) 2^exponent, where `low` is at most u |high|.
struct TwoWordComplex {
  ScaledComplex high;
  ComplexDouble low = Double(0);

  /// The same number exactly, with `high` the nearest double and normalised.
  ROOTNET_NOINLINE static TwoWordComplex of(const TwoWords<Double>& x, const Double& exponent = 0) {
    const auto re = DoubleWord<Double>::sum(x.high.re, x.low.re);
    const auto im = DoubleWord<Double>::sum(x.high.im, x.low.im);
    const ScaledComplex high = ScaledComplex{{re.high, im.high}, exponent}.normalised();
    return {high, ComplexDouble(re.low, im.low) * simd::power_of_two(exponent - high.exponent)};
  }

  TwoWords<Double> mantissa() const { return {high.mantissa, low}; }

  /// For a number within the range of double.
  TwoWords<Double> value() const {
    const Double scale = simd::power_of_two(high.exponent);
    return {high.mantissa * scale, low * scale};
  }

  /// Within a relative 64 u^2.
  ROOTNET_NOINLINE friend TwoWordComplex operator*(const TwoWordComplex& a, const TwoWordComplex& b) {
    return of(a.mantissa() * b.mantissa(), a.high.exponent + b.high.exponent);
  }
};

}  // namespace rootnet::detail
