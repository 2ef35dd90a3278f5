#pragma once

// Decimal numbers as they are typed.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/arithmetic/wide.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string_view>

namespace rootnet::detail {

/// +- whole.fraction 10^exponent.
struct Literal {
  bool is_negative = false;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;
  std::uint64_t digits = 0;  ///< The whole and the fraction as one number, modulo 2^64.

  std::size_t length() const { return whole.size() + fraction.size(); }
  /// 1 or -1, to multiply by in place of a branch.
  double sign() const { return 1 - 2 * static_cast<int>(is_negative); }
  /// The power of ten of the last digit.
  std::int64_t unit() const { return exponent - static_cast<std::int64_t>(fraction.size()); }
};

/// Removes the first character of the text if it is one of the two.
inline bool take(std::string_view& text, char one, char other) {
  if (text.empty() || (text.front() != one && text.front() != other)) return false;
  text.remove_prefix(1);
  return true;
}

/// Removes a sign, if there is one. Returns whether it was a minus.
inline bool take_sign(std::string_view& text) {
  // Without a branch, which the signs of real data would defeat.
  const char first = text.empty() ? '0' : text.front();
  text.remove_prefix(static_cast<std::size_t>(first == '-') + static_cast<std::size_t>(first == '+'));
  return first == '-';
}

/// Removes the leading digits, and appends them to `value`.
inline std::string_view take_digits(std::string_view& text, std::uint64_t& value) {
  std::size_t count = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count)
    value = 10 * value + static_cast<std::uint64_t>(text[count] - '0');
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Removes a number from the start of the text. An absurd exponent becomes one that is merely beyond any
/// limit.
inline std::optional<Literal> take_literal(std::string_view& text) {
  Literal x;
  x.is_negative = take_sign(text);
  x.whole = take_digits(text, x.digits);
  if (take(text, '.', '.')) x.fraction = take_digits(text, x.digits);
  if (x.length() == 0) return std::nullopt;
  if (!take(text, 'e', 'E')) return x;
  const bool is_small = take_sign(text);
  std::uint64_t wrapped = 0;
  const std::string_view power = take_digits(text, wrapped);
  if (power.empty()) return std::nullopt;
  for (const char digit : power)
    x.exponent = std::min<std::int64_t>(10 * x.exponent + (digit - '0'), 1'000'000'000);
  if (is_small) x.exponent = -x.exponent;
  return x;
}

inline constexpr int max_exact_power = 22;

/// Those that a double holds exactly.
inline constexpr auto powers_of_ten = [] {
  std::array<double, max_exact_power + 1> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
  return powers;
}();

/// The double nearest to a short decimal. Its digits and its power of ten are both exact, so that only their
/// product or quotient is rounded.
inline std::optional<double> in_one_word(const Literal& x) {
  if (x.length() > std::numeric_limits<double>::digits10 || std::abs(x.unit()) > max_exact_power)
    return std::nullopt;
  const auto digits = static_cast<double>(x.digits);
  const double scale = powers_of_ten[static_cast<std::size_t>(std::abs(x.unit()))];
  return x.sign() * (x.unit() > 0 ? digits * scale : digits / scale);
}

/// A real decimal of ordinary length and size as two doubles, to a relative 2^-100. The high one is the
/// double nearest to their sum.
inline std::optional<DoubleWord<Double>> in_two_words(const Literal& x) {
  using Word = DoubleWord<Double>;
  constexpr std::size_t max_length = 19;  // fits 64 bits
  // Each scaling below errs by at most 6 u^2, and 2^-100 is 64 u^2.
  constexpr int max_scalings = 10;

  if (std::abs(x.unit()) > max_scalings * max_exact_power) return std::nullopt;
  if (x.length() > max_length) {
    // Leading zeros, as in 0.00012, add nothing to the digits.
    const auto zeros = [](std::string_view digits) {
      return std::min(digits.find_first_not_of('0'), digits.size());
    };
    const std::size_t leading = zeros(x.whole) + (zeros(x.whole) == x.whole.size() ? zeros(x.fraction) : 0);
    if (x.length() - leading > max_length) return std::nullopt;
  }
  const auto half = [](std::uint64_t bits) { return static_cast<double>(static_cast<std::int64_t>(bits)); };
  Word value = Word::sum(half(x.digits >> 32) * 0x1p32, half(x.digits & 0xffff'ffff));
  for (std::int64_t left = std::abs(x.unit()); left > 0; left -= max_exact_power) {
    const Double scale =
        powers_of_ten[static_cast<std::size_t>(std::min<std::int64_t>(left, max_exact_power))];
    if (x.unit() > 0) {
      const Word product = Word::product(value.high, scale);
      value = Word::sum(product.high, product.low + value.low * scale);
    } else {
      const Double quotient = value.high / scale;
      value = Word::sum(quotient, (value.low - product_residual(quotient, scale, -value.high)) / scale);
    }
  }
  const Double sign = x.sign();
  return Word{sign * value.high, sign * value.low};
}

inline std::optional<DoubleWord<Double>> in_two_words(std::string_view text) {
  const std::optional<Literal> x = take_literal(text);
  return x && text.empty() ? in_two_words(*x) : std::nullopt;
}

}  // namespace rootnet::detail
