#pragma once

// From text to exact numbers, and from those to doubles.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/exact/detail/literal.hpp>
#include <rootnet/exact/exact_number.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rootnet {
namespace detail {

[[noreturn]] ROOTNET_COLD inline void refuse_text(std::string_view text, const std::string& cause) {
  constexpr std::size_t shown = 40;
  throw std::invalid_argument("rootnet: \"" + std::string(text.substr(0, shown)) +
                              (text.size() > shown ? "...\" " : "\" ") + cause);
}

ROOTNET_NOINLINE inline BigInt power_of_ten(std::int64_t exponent) {
  if (exponent > std::numeric_limits<std::uint64_t>::digits10) {
    const BigInt half = power_of_ten(exponent / 2);
    return half * half * power_of_ten(exponent % 2);
  }
  std::uint64_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

/// The double nearest to a fraction, with ties to even. It may be subnormal, zero or infinite.
ROOTNET_COLD inline double nearest_double(const BigInt& numerator, const BigInt& denominator) {
  using Limits = std::numeric_limits<double>;
  const BigInt size = abs(numerator);
  std::int64_t top = bit_length(size) - bit_length(denominator);
  if (shifted(size, std::max<std::int64_t>(-top, 0)) >= shifted(denominator, std::max<std::int64_t>(top, 0)))
    ++top;
  const std::int64_t unit = std::max<std::int64_t>(top, Limits::min_exponent) - Limits::digits;
  const BigInt divisor = shifted(denominator, std::max<std::int64_t>(unit, 0));
  const auto [quotient, remainder] = divided(shifted(size, std::max<std::int64_t>(-unit, 0)), divisor);
  std::uint64_t whole = bits_at(quotient, 0);
  if (const int side = shifted(remainder, 1).compare(divisor); side > 0 || (side == 0 && whole % 2 == 1))
    ++whole;
  return numerator.sign() * times_power_of_two(static_cast<double>(whole), unit);
}

/// Reads a sum of a real and an imaginary term, each a decimal or a quotient of two.
class NumberParser {
 public:
  explicit NumberParser(std::string_view text) : text_(text), rest_(text) {}

  ExactNumber parse() {
    const Term first = term();
    if (rest_.empty()) return first.is_imaginary ? ExactNumber(0, first.value) : first.value;
    if (first.is_imaginary || (rest_.front() != '+' && rest_.front() != '-')) refuse();
    const Term second = term();
    if (!second.is_imaginary || !rest_.empty()) refuse();
    return {first.value, second.value};
  }

 private:
  struct Term {
    ExactNumber value;
    bool is_imaginary;
  };

  [[noreturn]] void refuse() const {
    refuse_text(text_, "is not a number such as 12, -0.1, 2e-400, 1/3 or 1+2i");
  }

  void skip_blanks() {
    while (take(rest_, ' ', '\t')) {
    }
  }

  Term term() {
    skip_blanks();
    const int sign = take_sign(rest_) ? -1 : 1;
    skip_blanks();
    Term result{sign, take(rest_, 'i', 'j')};
    if (!result.is_imaginary) {
      const ExactNumber above = decimal();
      const ExactNumber below = take(rest_, '/', '/') ? decimal() : 1;
      if (below.real_numerator().is_zero()) refuse_text(text_, "divides by zero");
      const BigInt numerator = above.real_numerator() * below.common_denominator();
      result.value = ExactNumber::fraction(sign * below.real_numerator().sign() < 0 ? -numerator : numerator,
                                           0, above.common_denominator() * abs(below.real_numerator()));
      result.is_imaginary = take(rest_, 'i', 'j');
    }
    skip_blanks();
    return result;
  }

  ExactNumber decimal() {
    const bool follows_slash =
        text_.substr(0, static_cast<std::size_t>(rest_.data() - text_.data())).ends_with('/');
    if (!follows_slash && (rest_.starts_with('+') || rest_.starts_with('-'))) refuse();
    const std::optional<Literal> x = take_literal(rest_);
    if (!x) refuse();
    if (x->length() > max_number_digits)
      refuse_text(text_, "has more than " + std::to_string(max_number_digits) + " digits");
    if (std::abs(x->exponent) > max_number_exponent)
      refuse_text(text_, "has an exponent beyond the limit of " + std::to_string(max_number_exponent));
    BigInt digits = 0;
    for (std::string_view part : {x->whole, x->fraction}) {
      while (!part.empty()) {
        std::string_view piece = part.substr(0, std::numeric_limits<std::uint64_t>::digits10);
        std::uint64_t value = 0;
        const std::size_t count = take_digits(piece, value).size();
        digits = digits * power_of_ten(static_cast<std::int64_t>(count)) + BigInt(value);
        part.remove_prefix(count);
      }
    }
    if (digits.is_zero()) return {};
    if (x->is_negative) digits = -digits;
    return ExactNumber::fraction(digits * power_of_ten(x->unit()), 0, power_of_ten(-x->unit()));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace detail

ROOTNET_DECL ExactNumber ExactNumber::parse(std::string_view text) {
  return detail::NumberParser(text).parse();
}

ROOTNET_DECL ExactNumber ExactNumber::from_dyadic(const detail::Dyadic& x) {
  if (std::abs(x.exponent) > 4 * max_number_exponent) {
    throw std::invalid_argument("rootnet: a float has an exponent beyond the limit of " +
                                std::to_string(max_number_exponent));
  }
  const std::int64_t unit = std::min<std::int64_t>(x.exponent, 0);
  return fraction(x.in_units(unit), 0, detail::shifted(1, -unit));
}

ROOTNET_DECL std::complex<double> nearest_double(std::string_view text) {
  return detail::simd::in_default_modes<double>([&]() -> std::complex<double> {
    std::string_view rest = text;
    if (const auto literal = detail::take_literal(rest); literal && rest.empty()) {
      if (const auto nearest = detail::in_one_word(*literal)) return *nearest;
      // The high word is the answer unless the number is all but halfway to the next double.
      const auto x = detail::in_two_words(*literal);
      if (x && (x->high + x->low * (1 + 0x1p-40)).values == x->high.values) return x->high.values;
    }
    const ExactNumber exact(text);
    const auto part = [&](const detail::BigInt& numerator) {
      const double x = detail::nearest_double(numerator, exact.common_denominator());
      if (std::isinf(x)) detail::refuse_text(text, "is too large for a double");
      if (x == 0 && !numerator.is_zero()) detail::refuse_text(text, "is too small for a double");
      return x;
    };
    return {part(exact.real_numerator()), part(exact.imag_numerator())};
  });
}

}  // namespace rootnet
