#pragma once

// Evaluation in lanes, one coefficient per `step()`, so that a caller can fill the waits between steps
// with other work. `coefficient(k)` is a real or a complex pack.

#include <rootnet/simd.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rootnet::detail {

/// p(z) and p'(z), both times scale^(n-1) so that they stay in range.
template <class P>
struct Evaluation {
  simd::Complex<P> value;
  simd::Complex<P> slope;
  P magnitude;  ///< The rounding error of `value` is about eps times this.
};

/// A bound on |z|^2 under which values and slopes can be squared in float: |z|^n stays below 2^40, and at
/// high degrees below e^15.
constexpr float direct_limit(std::size_t degree) {
  const auto n = static_cast<unsigned>(std::max<std::size_t>(degree, 2));
  return n > 80 ? 1 + 30 / static_cast<float>(n) : static_cast<float>(std::int64_t{1} << (80 / n));
}

/// Reads p at x = z where |z|^2 is within `limit`. Farther out, it reads the reversed polynomial q at
/// x = 1 / z.
template <class P, class Coefficients>
class Reader {
 public:
  using Complex = simd::Complex<P>;

  ROOTNET_INLINE Reader(const Coefficients& coefficient, std::size_t degree, const Complex& z, const P& limit)
      : coefficient_(coefficient),
        degree_(degree),
        z_(z),
        outside_(norm(z) > limit),
        reverses_(any(outside_)),
        x_(z) {
    if (reverses()) x_ = select(outside_, reciprocal(z), z);
  }

  /// Whether any lane is read in reverse. At low degrees that is rare, and a branch saves the wait for it.
  ROOTNET_INLINE bool reverses() const { return reverses_; }

  /// 1 / z in those lanes, else 1.
  ROOTNET_INLINE Complex scale() const { return select(outside_, x_, Complex(1)); }
  ROOTNET_INLINE Complex inverse_scale() const { return select(outside_, z_, Complex(1)); }

 protected:
  ROOTNET_INLINE const Complex& x() const { return x_; }

  template <bool MayReverse = true>
  ROOTNET_INLINE auto next() {
    const std::size_t k = taken_++;
    if constexpr (!MayReverse) return coefficient_(degree_ - k);
    return select(outside_, coefficient_(k), coefficient_(degree_ - k));
  }

  /// Outside, p = z^n q and p' = z^(n-1) (n q - x q').
  ROOTNET_INLINE Evaluation<P> unreverse(const Evaluation<P>& q) const {
    if (!reverses()) return q;
    return {select(outside_, q.value * z_, q.value),
            select(outside_, mul_add(q.value, P(static_cast<int>(degree_)), -(x_ * q.slope)), q.slope),
            select(outside_, q.magnitude * taxicab(z_), q.magnitude)};
  }

 private:
  Coefficients coefficient_;
  std::size_t degree_;
  std::size_t taken_ = 0;
  Complex z_;
  typename P::Mask outside_;
  bool reverses_;
  Complex x_;
};

/// Horner's rule for the value and the slope. Take `degree` steps.
template <class P, class Coefficients>
class Horner : public Reader<P, Coefficients> {
  using Complex = simd::Complex<P>;

 public:
  ROOTNET_INLINE Horner(const Coefficients& coefficient, std::size_t degree, const simd::Complex<P>& z,
                        const P& limit)
      : Reader<P, Coefficients>(coefficient, degree, z, limit),
        value_(this->next()),
        magnitude_(taxicab(value_)) {}

  template <bool MayReverse = true>
  ROOTNET_INLINE void step() {
    const auto a = this->template next<MayReverse>();
    const Complex& x = this->x();
    if constexpr (is_real) {
      // The imaginary part is kept divided by Im x, which saves a product in four. Its successive values are
      // the coefficients of Q = p / ((t - x)(t - conj x)), and `slope_` has the last two terms of Goertzel's
      // recurrence for Q(x).
      slope_ = {mul_add(slope_.re, twice_re_, mul_add(slope_.im, -norm_, value_.im)), slope_.re};
      value_ = {mul_add(value_.re, x.re, mul_add(value_.im, minus_im2_, a)),
                mul_add(value_.im, x.re, value_.re)};
    } else {
      slope_ = mul_add(slope_, x, value_);
      value_ = mul_add(value_, x, a);
    }
    magnitude_ = mul_add(magnitude_, modulus_, abs(value_.re));
  }

  ROOTNET_INLINE Evaluation<P> result() const {
    if constexpr (is_real) {
      // p'(x) = 2 i Im x Q(x) + Im p(x) / Im x
      const Complex& x = this->x();
      const Complex slope(mul_add(slope_.im, minus_im2_ + minus_im2_, value_.im),
                          mul_add(slope_.im, -x.re, slope_.re) * (x.im + x.im));
      return this->unreverse({{value_.re, value_.im * x.im}, slope, magnitude_});
    } else {
      return this->unreverse({value_, slope_, magnitude_});
    }
  }

 private:
  static constexpr bool is_real = std::is_same_v<std::invoke_result_t<Coefficients, std::size_t>, P>;

  P norm_ = norm(this->x());
  P modulus_ = sqrt(norm_);
  P twice_re_ = this->x().re + this->x().re;
  P minus_im2_ = -(this->x().im * this->x().im);
  Complex value_;
  Complex slope_ = P(0);
  P magnitude_;
};

/// The value alone, by division by the real quadratic (t - x)(t - conj x) (Goertzel, 1958). A step has
/// half the latency of Horner's, and a larger error near the real axis. Take `degree` steps.
template <class P, class Coefficients>
class Goertzel : public Reader<P, Coefficients> {
  using Complex = simd::Complex<P>;
  using Term = std::invoke_result_t<Coefficients, std::size_t>;

 public:
  ROOTNET_INLINE Goertzel(const Coefficients& coefficient, std::size_t degree, const Complex& z,
                          const P& limit)
      : Reader<P, Coefficients>(coefficient, degree, z, limit),
        last_(this->next()),
        magnitude_(taxicab(last_)) {}

  template <bool MayReverse = true>
  ROOTNET_INLINE void step() {
    const Term term = mul_add(last_, sum_, mul_add(before_, -product_, this->template next<MayReverse>()));
    before_ = last_;
    last_ = term;
    magnitude_ = mul_add(magnitude_, modulus_, taxicab(term));
  }

  ROOTNET_INLINE Evaluation<P> result() const {
    return this->unreverse({mul_add(-conj(this->x()), before_, Complex(last_)), P(0), magnitude_});
  }

 private:
  P sum_ = this->x().re + this->x().re;
  P product_ = norm(this->x());
  P modulus_ = sqrt(product_);
  Term last_;
  Term before_ = P(0);
  P magnitude_;
};

}  // namespace rootnet::detail
