#pragma once

// The fast Fourier transform in two words, of many columns at once. It evaluates a polynomial at the roots of
// unity by splitting each remainder modulo x^2h - w^2 into those modulo x^h - w and x^h + w.

#include <rootnet/arithmetic/two_word_complex.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

namespace rootnet::detail {

/// Eight numbers side by side.
struct WordBlock {
  static constexpr std::size_t lanes = 8;

  std::array<double, lanes> re;
  std::array<double, lanes> im;
  std::array<double, lanes> re_low;
  std::array<double, lanes> im_low;

  template <class P = Double>
  ROOTNET_INLINE TwoWords<P> load(std::size_t lane) const {
    return {{P::load(&re[lane]), P::load(&im[lane])}, {P::load(&re_low[lane]), P::load(&im_low[lane])}};
  }

  template <class P>
  ROOTNET_INLINE void store(std::size_t lane, const TwoWords<P>& x) {
    x.high.re.store(&re[lane]);
    x.high.im.store(&im[lane]);
    x.low.re.store(&re_low[lane]);
    x.low.im.store(&im_low[lane]);
  }

  ROOTNET_NOINLINE void fill(const TwoWords<Double>& x) {
    re.fill(x.high.re.values);
    im.fill(x.high.im.values);
    re_low.fill(x.low.re.values);
    im_low.fill(x.low.im.values);
  }
};

/// Replaces x and y by x + y w and x - y w, in `count` blocks.
ROOTNET_NOINLINE inline void butterflies(WordBlock* x, WordBlock* y, std::size_t count, const WordBlock& w) {
  simd::dispatch([=, &w]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    for (std::size_t k = 0; k < count; ++k) {
      for (std::size_t lane = 0; lane < WordBlock::lanes; lane += P::size) {
        const TwoWords<P> first = x[k].load<P>(lane);
        const TwoWords<P> second = y[k].load<P>(lane) * w.load<P>(lane);
        x[k].store(lane, first + second);
        y[k].store(lane, first + -second);
      }
    }
  });
}

/// Adds y w to `sum`, lane by lane, and overwrites y.
inline void add_product(WordBlock& sum, WordBlock& y, const WordBlock& w) { butterflies(&sum, &y, 1, w); }

/// Each root of unity of an `Fft` is within this many u^2 of the true one.
inline constexpr double twiddle_error = 0x1p13;

/// The square root of a number on the unit circle, in the first quadrant: the half-angle formulas, and one
/// step of Newton's method.
ROOTNET_COLD inline TwoWordComplex half_angle(const TwoWords<Double>& w) {
  const double cosine = std::sqrt((1 + w.high.re.values) / 2);
  const ComplexDouble x(cosine, w.high.im.values / (2 * cosine));
  const TwoWordComplex guess{{x, 0}};
  const TwoWords<Double> square = (guess * guess).value();
  return TwoWordComplex::of({x, ((w.high - square.high) + (w.low - square.low)) * conj(x) * Double(0.5)});
}

/// Transforms each column of a table, whose number of rows is a power of two.
struct Fft {
  WordBlock* table;
  std::size_t rows;
  std::size_t width;         ///< Blocks in a row.
  TwoWordComplex* twiddles;  ///< Room for rows / 2.
  std::size_t span = rows;   ///< The rows of one remainder. The transform is complete when it is 1.

  /// The upper half of the roots of unity, with the bits of their angles reversed.
  ROOTNET_COLD void make_twiddles() const {
    twiddles[0] = {{Double(1), 0}};
    TwoWordComplex turn{{{0, 1}, 0}};
    for (std::size_t known = 1; known < rows / 2; known *= 2, turn = half_angle(turn.value())) {
      for (std::size_t k = 0; k < known; ++k) twiddles[known + k] = twiddles[k] * turn;
    }
  }

  WordBlock* row(std::size_t i) const { return table + i * width; }

  /// In the end, row i holds the values of the columns' polynomials at this point.
  TwoWordComplex point(std::size_t i) const {
    const TwoWordComplex& w = twiddles[i / 2];
    return i % 2 == 0 ? w : TwoWordComplex{{-w.high.mantissa, w.high.exponent}, -w.low};
  }

  /// A task takes this many rows through several levels, while they are in the cache. The tasks of one pass
  /// touch different rows, and those of the last pass consecutive ones.
  std::size_t radix() const {
    constexpr std::size_t consecutive = 256;
    constexpr std::size_t scattered = 64;
    return span <= consecutive ? span : std::min(span / consecutive, scattered);
  }
  std::size_t tasks() const { return rows / radix(); }
  bool is_last_pass() const { return radix() == span; }
  void end_pass() { span /= radix(); }

  ROOTNET_COLD void run(std::size_t task) const {
    const std::size_t stride = span / radix();
    const std::size_t start = task / stride * span + task % stride;
    for (std::size_t half = span / 2; half >= stride; half /= 2) {
      for (std::size_t first = start; first < start + span; first += 2 * half) {
        WordBlock w;
        w.fill(twiddles[first >> std::bit_width(half)].value());
        for (std::size_t i = first; i < first + half; i += stride)
          butterflies(row(i), row(i + half), width, w);
      }
    }
  }
};

}  // namespace rootnet::detail
