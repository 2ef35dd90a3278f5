#pragma once

// Evaluation in lanes, one coefficient per `step()`, so that a caller can fill the waits between steps
// with other work. `coefficient(k)` is a real or a complex pack.

#include <rootnet/simd.hpp>

#include <cstddef>
#include <type_traits>

namespace rootnet::detail {

/// p(z) and p'(z), both times scale^(n-1) so that they stay in range.
template <class P>
struct Evaluation {
  simd::Complex<P> value;
  simd::Complex<P> slope;
  P magnitude;  ///< The rounding error of `value` is about eps times this.
};

/// Inside the unit circle, reads p at x = z. Outside, it reads the reversed polynomial q at x = 1 / z.
template <class P, class Coefficients>
class Reader {
 public:
  using Complex = simd::Complex<P>;

  ROOTNET_INLINE Reader(const Coefficients& coefficient, std::size_t degree, const Complex& z)
      : coefficient_(coefficient),
        degree_(degree),
        z_(z),
        outside_(norm(z) > 1),
        x_(select(outside_, reciprocal(z), z)) {}

  /// 1 / z outside the unit circle, else 1.
  ROOTNET_INLINE Complex scale() const { return select(outside_, x_, Complex(1)); }

 protected:
  ROOTNET_INLINE const Complex& x() const { return x_; }

  ROOTNET_INLINE auto next() {
    const std::size_t k = taken_++;
    return select(outside_, coefficient_(k), coefficient_(degree_ - k));
  }

  /// Outside, p = z^n q and p' = z^(n-1) (n q - x q').
  ROOTNET_INLINE Evaluation<P> unreverse(const Evaluation<P>& q) const {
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
  Complex x_;
};

/// Horner's rule for the value and the slope. Take `degree` steps.
template <class P, class Coefficients>
class Horner : public Reader<P, Coefficients> {
  using Complex = simd::Complex<P>;

 public:
  ROOTNET_INLINE Horner(const Coefficients& coefficient, std::size_t degree, const simd::Complex<P>& z)
      : Reader<P, Coefficients>(coefficient, degree, z), value_(this->next()), magnitude_(taxicab(value_)) {}

  ROOTNET_INLINE void step() {
    const auto a = this->next();
    const Complex& x = this->x();
    if constexpr (is_real) {
      // Imaginary parts are kept divided by Im x, which saves a product in four.
      slope_ = {mul_add(slope_.re, x.re, mul_add(slope_.im, minus_im2_, value_.re)),
                mul_add(slope_.im, x.re, slope_.re + value_.im)};
      value_ = {mul_add(value_.re, x.re, mul_add(value_.im, minus_im2_, a)),
                mul_add(value_.im, x.re, value_.re)};
    } else {
      slope_ = mul_add(slope_, x, value_);
      value_ = mul_add(value_, x, a);
    }
    magnitude_ = mul_add(magnitude_, modulus_, abs(value_.re));
  }

  ROOTNET_INLINE Evaluation<P> result() const {
    const P unit = is_real ? this->x().im : P(1);
    return this->unreverse({{value_.re, value_.im * unit}, {slope_.re, slope_.im * unit}, magnitude_});
  }

 private:
  static constexpr bool is_real = std::is_same_v<std::invoke_result_t<Coefficients, std::size_t>, P>;

  P modulus_ = sqrt(norm(this->x()));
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
  ROOTNET_INLINE Goertzel(const Coefficients& coefficient, std::size_t degree, const Complex& z)
      : Reader<P, Coefficients>(coefficient, degree, z), last_(this->next()), magnitude_(taxicab(last_)) {}

  ROOTNET_INLINE void step() {
    const Term term = mul_add(last_, sum_, mul_add(before_, -product_, this->next()));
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
