#pragma once

// Taylor models about evenly spaced points of a circle, all at once. Coefficient j of the model about c is
// the sum over k of a_k c^(k - first) C(k - pivot, j) unit^j, which is one Fourier transform for each j.

#include <rootnet/arithmetic/fft.hpp>
#include <rootnet/arithmetic/two_word_complex.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>
#include <rootnet/roots/detail/stages/annuli/annulus.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>

namespace rootnet::detail {

/// A model is within `fixed + tail |x|^order` of the function that it stands for.
struct ModelError {
  double fixed = 0;
  double tail = 0;
};

/// Adds term d (d - 1) ... (d - j + 1) unit^j to sums[j] for each j below the order, and leaves in `term` the
/// one that would come next. Lane 0 has d = `offset`, and each later lane one more.
inline void add_falling_powers(WordBlock* sums, WordBlock& term, double offset, const Annulus& annulus) {
  simd::dispatch([&, sums, order = annulus.order, unit = annulus.unit]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    for (std::size_t lane = 0; lane < WordBlock::lanes; lane += P::size) {
      TwoWords<P> product = term.load<P>(lane);
      P factor = (Layout<P, 1>::index(lane) + offset) * unit;
      for (std::size_t j = 0; j < order; ++j, factor -= unit) {
        sums[j].store(lane, sums[j].load<P>(lane) + product);
        product = product * factor;
      }
      term.store(lane, product);
    }
  });
}

/// The models about `rows` of an annulus's centres, which are evenly spaced.
class Models {
 public:
  static constexpr std::size_t lanes = WordBlock::lanes;

  /// The scratch for each row.
  static std::size_t bytes(std::size_t order) {
    return order / lanes * sizeof(WordBlock) + 2 * sizeof(TwoWordComplex);
  }

  ROOTNET_COLD Models(std::span<const Term> terms, const Annulus& shape, std::size_t rows, Scratch& scratch)
      : annulus(shape),
        fft{scratch.take<WordBlock>(rows * shape.order / lanes), rows, shape.order / lanes,
            scratch.take<TwoWordComplex>(rows / 2)},
        terms_(terms),
        powers_(scratch.take<TwoWordComplex>(rows + 1)),
        sizes_(scratch.take<Sizes>(rows / lanes)) {
    fft.make_twiddles();
    DoubleWord<Double> inverse{1};
    for (std::size_t j = 0; j < shape.order; ++j) {
      const auto normal = DoubleWord<Double>::sum(inverse.high, inverse.low);
      inverse_factorials_[j / lanes].store<Double>(j % lanes, {normal.high, normal.low});
      const Double divisor = static_cast<double>(j + 1);
      inverse.high = normal.high / divisor;
      inverse.low = (normal.low - product_residual(inverse.high, divisor, -normal.high)) / divisor;
    }
    inverse_of_last_factorial_ = inverse.high.values;
  }

  /// Begins on the centres of which one is at this angle. Then come all tasks of `fold`, and the passes of
  /// `fft`.
  ROOTNET_COLD void start(double angle) {
    const double radius = std::exp2(annulus.log_radius);
    powers_[0] = {{Double(1), 0}};
    const TwoWordComplex base{{{radius * std::cos(angle), radius * std::sin(angle)}, 0}};
    for (std::size_t i = 0; i < fft.rows; ++i) powers_[i + 1] = powers_[i] * base;
    fft.span = fft.rows;
  }

  std::size_t fold_tasks() const { return fft.rows / lanes; }

  /// Fills eight rows. Row i sums the terms whose power is `first + i` modulo the number of rows.
  ROOTNET_COLD void fold(std::size_t task) const {
    const std::size_t row = task * lanes;
    const double step = Annulus::reach * annulus.unit;
    const double growth = std::numbers::log2e * step / (1 - step);  // 1 / (1 - step) is below 2^growth
    std::array<WordBlock, Annulus::max_order> sums;
    std::fill_n(sums.begin(), annulus.order, WordBlock{});
    WordBlock powers;
    for (std::size_t lane = 0; lane < lanes; ++lane) powers.store(lane, powers_[row + lane].mantissa());
    Sizes sizes{};
    TwoWordComplex lap = powers_[0];
    for (std::size_t k = annulus.first + row; k <= annulus.last;
         k += fft.rows, lap = lap * powers_[fft.rows]) {
      WordBlock coefficients{};
      for (std::size_t lane = 0; lane < lanes && k + lane <= annulus.last; ++lane) {
        const Term& a = terms_[k + lane];
        const Double exponent =
            powers_[row + lane].high.exponent + lap.high.exponent + (a.exponent - annulus.scale);
        const Double size = exponent.values < negligible_exponent ? 0 : simd::power_of_two(exponent);
        coefficients.store<Double>(
            lane, {ComplexDouble(a.re[0], a.im[0]) * size, ComplexDouble(a.re[1], a.im[1]) * size});
      }
      WordBlock factor;
      factor.fill(lap.mantissa());
      WordBlock partial{};
      add_product(partial, coefficients, powers);
      WordBlock term{};
      add_product(term, partial, factor);
      const double offset = static_cast<double>(k) - annulus.pivot;
      sizes.majorant += total_size(term) * two_to(static_cast<int>((std::abs(offset) + lanes) * growth) + 1);
      add_falling_powers(sums.data(), term, offset, annulus);
      sizes.next_coefficient += total_size(term);
    }
    sizes_[task] = sizes;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      WordBlock* const to = fft.row(row + lane);
      for (std::size_t j = 0; j < annulus.order; ++j) to[j / lanes].store(j % lanes, sums[j].load(lane));
    }
  }

  /// After `fold`. These are inequalities (A2) and (A3) of docs/proofs.md.
  ROOTNET_COLD ModelError error() const {
    constexpr double u = 0x1p-53;
    constexpr double lost_to_range = 0x1p-180;
    Sizes sizes{};
    for (std::size_t task = 0; task < fold_tasks(); ++task) {
      sizes.majorant += sizes_[task].majorant;
      sizes.next_coefficient += sizes_[task].next_coefficient;
    }
    const std::size_t terms = annulus.last - annulus.first + 1;
    const auto levels = static_cast<std::size_t>(std::bit_width(fft.rows));
    const std::size_t operations = 3 * annulus.order + terms / fft.rows + 2 * levels + 4;
    const std::size_t rounding = 24 * operations * operations + 128 * terms + 8 * annulus.order;
    const double relative =
        (static_cast<double>(rounding) + static_cast<double>(levels) * twiddle_error) * u * u;
    return {annulus.dropped + relative * sizes.majorant + lost_to_range,
            sizes.next_coefficient * inverse_of_last_factorial_ / (1 - Annulus::tail_ratio)};
  }

  // The rest is about model i, after the transform.

  TwoWordComplex centre(std::size_t i) const { return powers_[1] * fft.point(i); }

  /// Coefficient j, within a relative 3 u.
  ComplexDouble rounded(std::size_t i, std::size_t j) const {
    const TwoWords<Double> c = fft.row(i)[j / lanes].load(j % lanes);
    return (c.high + c.low) * Double(inverse_factorials_[j / lanes].re[j % lanes]);
  }

  /// The values at eight points, by Horner's rule in two words.
  ROOTNET_COLD WordBlock evaluate(std::size_t i, const WordBlock& x) const {
    std::array<WordBlock, Annulus::max_order> sums;
    for (std::size_t b = 0; b < fft.width; ++b) {
      WordBlock scaled = fft.row(i)[b];
      WordBlock coefficients{};
      add_product(coefficients, scaled, inverse_factorials_[b]);
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[b * lanes + lane].fill(coefficients.load(lane));
    }
    for (std::size_t j = annulus.order - 1; j > 0; --j) add_product(sums[j - 1], sums[j], x);
    return sums[0];
  }

  const Annulus& annulus;
  Fft fft;

 private:
  /// Smaller terms count as zero.
  static constexpr double negligible_exponent = -300;

  /// Sums over the terms, which bound those of every model.
  struct Sizes {
    double majorant;          ///< Of the whole series, within reach.
    double next_coefficient;  ///< Times order!.
  };

  ROOTNET_COLD static double total_size(const WordBlock& block) {
    double total = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      total += std::abs(block.re[lane]) + std::abs(block.im[lane]);
    return total;
  }

  std::span<const Term> terms_;
  TwoWordComplex* powers_;  ///< Of the first centre.
  Sizes* sizes_;
  std::array<WordBlock, Annulus::max_order / lanes> inverse_factorials_;
  double inverse_of_last_factorial_;
};

}  // namespace rootnet::detail
