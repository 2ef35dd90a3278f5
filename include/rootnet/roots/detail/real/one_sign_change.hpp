#pragma once

// A long polynomial whose coefficients change sign once, as those of a loan do. By Descartes' rule it has
// one positive root, so nothing needs isolating, and the lanes can run across the coefficients instead.

#include <rootnet/roots/detail/real/polish.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace rootnet::detail::isolation {

/// From this degree, the rule of signs is tried first.
inline constexpr std::size_t long_degree = 32;

/// Lane j holds the terms a_k x^k with k = j modulo the number of lanes: x^j times a polynomial in w.
template <class P>
class StridedPolynomial {
 public:
  ROOTNET_INLINE explicit StridedPolynomial(const Coefficients& p)
      : a_(p.first), blocks_(p.degree / P::size) {
    std::copy(a_ + blocks_ * P::size, a_ + p.degree + 1, top_);
  }

  /// Whether the terms with the sign of the first all come before the others. NaN is left to `sums`.
  ROOTNET_INLINE bool changes_sign_once() const {
    const P sign = a_[0] > 0 ? 1 : -1;
    P last_same = 0;
    P first_other = infinity;
    P k = P::load(lane_numbers) + static_cast<int>(blocks_ * P::size);
    for_each_block([&](const P& a) ROOTNET_INLINE_LAMBDA {
      last_same = max(last_same, where(a * sign > 0, k));
      first_other = select(a * sign < 0, k, first_other);
      k -= static_cast<int>(P::size);
    });
    double last = 0;
    double first = infinity;
    for (std::size_t j = 0; j < P::size; ++j) {
      last = std::max(last, last_same[j]);
      first = std::min(first, first_other[j]);
    }
    return last < first && first < infinity;
  }

  /// Of the positive terms and of the sizes of the negative ones, and x times their derivatives.
  struct Sums {
    double positive;
    double negative;
    double positive_lever;
    double negative_lever;
  };

  ROOTNET_INLINE Sums sums(double x) const {
    Compensated<P, 1> lane_powers;
    const P w = powers<1>(x, lane_powers).word[0];
    P positive = 0;
    P negative = 0;
    P positive_slope = 0;
    P negative_slope = 0;
    for_each_block([&](const P& a) ROOTNET_INLINE_LAMBDA {
      positive_slope = mul_add(positive_slope, w, positive);
      negative_slope = mul_add(negative_slope, w, negative);
      positive = mul_add(positive, w, max(P(0), a));
      negative = mul_add(negative, w, max(P(0), -a));
    });
    const auto total = [&](const P& lanes) ROOTNET_INLINE_LAMBDA {
      const P terms = lanes * lane_powers.word[0];
      double sum = 0;
      ROOTNET_UNROLL
      for (std::size_t j = 0; j < P::size; ++j) sum += terms[j];
      return sum;
    };
    const P number = P::load(lane_numbers);
    const P stride = w * static_cast<int>(P::size);
    return {total(positive), total(negative), total(mul_add(positive_slope, stride, number * positive)),
            total(mul_add(negative_slope, stride, number * negative))};
  }

  /// In twice the precision. `floor` gets the underflow floor's share of the majorant.
  ROOTNET_INLINE double value(double x, double& floor) const {
    Compensated<P, 2> lane_powers;
    const auto w = powers<2>(x, lane_powers);
    Compensated<P, 2> sum(P(0));
    P floors = 0;
    for_each_block([&](const P& a) ROOTNET_INLINE_LAMBDA {
      sum = Compensated<P, 2>(a).plus_product(sum, w);
      floors = mul_add(floors, w.word[0], P(underflow_floor));
    });
    sum = Compensated<P, 2>(P(0)).plus_product(sum, lane_powers);
    floor = floors[0] * std::max(1.0, w.word[0][0]);
    Compensated<simd::Single<double>, 2> total(0.0);
    ROOTNET_UNROLL
    for (std::size_t j = 0; j < P::size; ++j) {
      total.add(0, sum.word[0][j]);
      total.add(1, sum.word[1][j]);
    }
    return total.rounded().values;
  }

 private:
  template <class Body>
  ROOTNET_INLINE void for_each_block(const Body& body) const {
    body(P::load(top_));
    for (std::size_t i = blocks_; i-- > 0;) body(P::load(a_ + i * P::size));
  }

  /// Returns w, and puts x^j in lane j.
  template <std::size_t Words, class Number = Compensated<P, Words>>
  ROOTNET_INLINE static Number powers(double x, Number& lane_powers) {
    const Number zero(P(0));
    Number w{P(x)};
    lane_powers = Number(P(1));
    ROOTNET_UNROLL
    for (std::size_t bit = 1; bit < P::size; bit *= 2) {
      alignas(64) static constexpr double bits[3][octet_size]{
          {0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
      const Number product = zero.plus_product(lane_powers, w);
      for (std::size_t i = 0; i < Words; ++i)
        lane_powers.word[i] = select(P::load(bits[bit / 2]) > 0, product.word[i], lane_powers.word[i]);
      w = zero.plus_product(w, w);
    }
    return w;
  }

  const double* a_;
  std::size_t blocks_;
  double top_[P::size]{};
};

/// The one positive root, or NaN if the rule does not apply or the root is not proved.
template <class Width = simd::Wide>
ROOTNET_NOINLINE double only_positive_root(const Coefficients& p, const Target& target) {
  const auto find = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using Double = simd::Single<double>;
    constexpr int max_steps = 24;
    const StridedPolynomial<simd::Pack<double, Isa>> strided(p);
    if (!strided.changes_sign_once()) return nan;
    const auto degree = static_cast<double>(p.degree);
    double x = 1;
    for (int count = 0; count < max_steps && x > 0x1p-60 && x < 0x1p60; ++count) {
      // log(positive / negative) is nearly linear in log x, so Newton's method on it needs no good start.
      const auto [positive, negative, positive_lever, negative_lever] = strided.sums(x);
      const double step =
          std::log(negative / positive) / (positive_lever / positive - negative_lever / negative);
      if (power<2>(step * degree) > target.unit / 8) {
        x *= std::exp(step);
        continue;
      }
      double floor = 0;
      const double lever = positive_lever - negative_lever;
      const double relative_step = -strided.value(x, floor) / lever;
      const bool proved = any(proves_root<Double>(relative_step, lever, positive + negative + floor,
                                                  horner_error<2>(p.degree), p.degree, target));
      return proved ? x + x * relative_step : nan;
    }
    return nan;
  };
  return simd::dispatch(find, Width{});
}

}  // namespace rootnet::detail::isolation
