#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/detail/config.hpp>

#include <boost/multiprecision/cpp_int.hpp>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace rootnet {

/// Text with a longer run of digits, or a larger power of ten, is refused.
inline constexpr std::size_t max_number_digits = 20'000;
inline constexpr std::int64_t max_number_exponent = 20'000;

/// A real or complex rational number. It converts from all that can name one, so that one list can mix them.
class ExactNumber {
 public:
  ExactNumber() = default;

  /// From a built-in integer or a `cpp_int`.
  template <class Integer>
    requires std::numeric_limits<std::decay_t<Integer>>::is_integer
  ExactNumber(const Integer& x) : re_(x) {}

  /// From a `cpp_rational`.
  template <class Rational>
    requires std::same_as<Rational, boost::multiprecision::cpp_rational>
  ExactNumber(const Rational& x) : re_(numerator(x)), denominator_(denominator(x)) {}

  /// From the binary value of a float: 0.1 is not "0.1".
  template <class T>
    requires Coefficient<std::decay_t<T>>
  ExactNumber(const T& x) {
    if (!detail::is_finite(x)) throw std::invalid_argument("rootnet: an exact number must be finite");
    *this = ExactNumber(from_dyadic(detail::to_dyadic(detail::real_part(x))),
                        from_dyadic(detail::to_dyadic(detail::imag_part(x))));
  }

  /// From text such as "12", "-0.1", "2e-400", "1/3", "0.5i" or "1/3-2i". Throws std::invalid_argument, with
  /// the text and the cause, for anything else.
  template <class Text>
    requires std::convertible_to<const Text&, std::string_view>
  ExactNumber(const Text& text) : ExactNumber(parse(text)) {}

  /// re + i im.
  ExactNumber(const ExactNumber& re, const ExactNumber& im)
      : re_(re.re_ * im.denominator_ - im.im_ * re.denominator_),
        im_(re.im_ * im.denominator_ + im.re_ * re.denominator_),
        denominator_(re.denominator_ * im.denominator_) {}

  /// (re + i im) / denominator, which must be positive.
  static ExactNumber fraction(const detail::BigInt& re, const detail::BigInt& im,
                              const detail::BigInt& denominator) {
    ExactNumber x;
    x.re_ = re;
    x.im_ = im;
    x.denominator_ = denominator;
    return x;
  }

  template <class Rational = boost::multiprecision::cpp_rational>
  Rational real() const {
    return Rational(re_) / Rational(denominator_);
  }
  template <class Rational = boost::multiprecision::cpp_rational>
  Rational imag() const {
    return Rational(im_) / Rational(denominator_);
  }

  /// The parts over one positive denominator, not always in lowest terms.
  const detail::BigInt& real_numerator() const { return re_; }
  const detail::BigInt& imag_numerator() const { return im_; }
  const detail::BigInt& common_denominator() const { return denominator_; }

  friend bool operator==(const ExactNumber& a, const ExactNumber& b) {
    return a.re_ * b.denominator_ == b.re_ * a.denominator_ &&
           a.im_ * b.denominator_ == b.im_ * a.denominator_;
  }

 private:
  ROOTNET_DECL static ExactNumber parse(std::string_view text);
  ROOTNET_DECL static ExactNumber from_dyadic(const detail::Dyadic& x);

  detail::BigInt re_;
  detail::BigInt im_;
  detail::BigInt denominator_ = 1;
};

/// The nearest double in each part, for the same text that ExactNumber takes. Throws std::invalid_argument
/// also if a part would overflow, or become zero.
ROOTNET_DECL std::complex<double> nearest_double(std::string_view text);

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/numbers.hpp>
#endif
