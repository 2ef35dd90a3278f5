#pragma once

// Defines what exactly.hpp declares, in whole numbers of any length. The functions are templates only so
// that a program that does not call them does not instantiate Boost's arithmetic for them.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/roots/detail/exact_fallback.hpp>
#include <rootnet/roots/detail/real/exactly.hpp>  // NOLINT(misc-header-include-cycle)

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// A longer Chebyshev or Legendre series is not converted to powers, whose roots would take hours.
inline constexpr std::size_t max_converted_degree = 1000;

/// Ascending coefficients.
using WholeNumbers = std::vector<BigInt>;

/// All times one power of two. Throws std::runtime_error if that makes them unreasonably long.
template <class = void>
ROOTNET_COLD WholeNumbers as_whole_numbers(std::span<const Expansion> values) {
  constexpr std::int64_t max_shift = 1 << 20;
  std::vector<Dyadic> exact(values.size());
  std::int64_t unit = std::numeric_limits<std::int64_t>::max();
  for (std::size_t k = 0; k < values.size(); ++k) {
    exact[k] = to_dyadic(values[k]);
    if (!exact[k].mantissa.is_zero()) unit = std::min(unit, exact[k].exponent);
  }
  WholeNumbers whole(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (exact[k].mantissa.is_zero()) continue;
    if (exact[k].exponent - unit > max_shift)
      throw std::runtime_error("rootnet: the coefficients differ too much in size");
    whole[k] = exact[k].in_units(unit);
  }
  return whole;
}

template <class = void>
ROOTNET_COLD BigInt whole_number(std::size_t k) {
  return static_cast<std::int64_t>(k);
}

/// A positive multiple of the series, in powers of t, or of t / (1 - t) for the Bernstein basis.
template <class = void>
ROOTNET_COLD WholeNumbers in_powers(Basis basis, WholeNumbers c) {
  if (basis == Basis::bernstein) {
    BigInt binomial = whole_number(1);
    for (std::size_t k = 0; k < c.size(); ++k) {
      c[k] = c[k] * binomial;
      binomial = divided(binomial * whole_number(c.size() - 1 - k), whole_number(k + 1)).quotient;
    }
    return c;
  }
  while (c.back().is_zero()) c.pop_back();
  const std::size_t n = c.size() - 1;
  if (n > max_converted_degree) throw std::runtime_error("rootnet: the series is too long to convert");
  // T_k has whole coefficients, and so has 2^k P_k.
  const bool legendre = basis == Basis::legendre;
  WholeNumbers sum(n + 1);
  WholeNumbers last(n + 2);
  WholeNumbers before(n + 2);
  last[0] = whole_number(1);
  for (std::size_t k = 0; k <= n; ++k, last.swap(before)) {
    const BigInt weight = shifted(c[k], legendre ? static_cast<std::int64_t>(n - k) : 0);
    for (std::size_t j = k % 2; j <= k; j += 2) sum[j] += weight * last[j];
    const BigInt rise = whole_number(legendre ? 4 * k + 2 : k == 0 ? 1 : 2);
    const BigInt fall = whole_number(legendre ? 4 * k : 1);
    for (std::size_t j = (k + 1) % 2; j <= k + 1; j += 2) {
      before[j] = (j > 0 ? rise * last[j - 1] : BigInt()) - fall * before[j];
      if (legendre) before[j] = divided(before[j], whole_number(k + 1)).quotient;
    }
  }
  return sum;
}

/// re^2 + im^2, which has the real roots of re + i im, each twice as often.
template <class = void>
ROOTNET_COLD WholeNumbers squared_modulus(std::span<const BigInt> re, std::span<const BigInt> im) {
  WholeNumbers sum(2 * re.size() - 1);
  for (std::size_t i = 0; i < re.size(); ++i) {
    for (std::size_t j = 0; j < re.size(); ++j) sum[i + j] += re[i] * re[j] + im[i] * im[j];
  }
  return sum;
}

template <class = void>
ROOTNET_COLD bool is_below(const Dyadic& x, const Dyadic& y) {
  const int sign = x.mantissa.sign();
  if (sign != y.mantissa.sign() || sign == 0) return sign < y.mantissa.sign();
  if (x.top() != y.top()) return (x.top() < y.top()) == (sign > 0);
  const std::int64_t unit = std::min(x.exponent, y.exponent);
  return (x.in_units(unit) - y.in_units(unit)).sign() < 0;
}

/// For a polynomial that has each root `repeats` times as often as wanted. Throws as isolate_roots does.
template <class = void>
ROOTNET_COLD std::vector<ExactRealRoot> real_roots_of(std::span<const Dyadic> a, int digits,
                                                      int repeats = 1) {
  while (a.back().mantissa.is_zero()) a = a.first(a.size() - 1);
  int zeros = 0;
  for (; a.front().mantissa.is_zero(); a = a.subspan(1)) ++zeros;
  std::vector<ExactDisc> discs = a.size() > 1 ? isolate_roots(a, digits + 4) : std::vector<ExactDisc>();
  if (zeros > 0) discs.push_back({{}, 0, zeros});

  // Selection sort, whose time is small beside that of finding them.
  const auto value = [](const ExactDisc& disc) { return Dyadic{disc.centre.re, disc.centre.exponent}; };
  std::vector<ExactRealRoot> roots;
  for (;;) {
    ExactDisc* least = nullptr;
    for (ExactDisc& disc : discs) {
      const bool is_left = disc.multiplicity > 0 && disc.centre.im.is_zero();
      if (is_left && (least == nullptr || is_below(value(disc), value(*least)))) least = &disc;
    }
    if (least == nullptr) return roots;
    roots.push_back(
        {expand(round_to_digits(value(*least), digits)), std::exchange(least->multiplicity, 0) / repeats});
  }
}

template <class = void>
ROOTNET_COLD std::vector<Dyadic> as_dyadics(WholeNumbers whole) {
  std::vector<Dyadic> exact(whole.size());
  for (std::size_t k = 0; k < whole.size(); ++k) exact[k].mantissa = std::move(whole[k]);
  return exact;
}

/// With `zeros_are_roots`, those at the start are dropped too.
template <class = void>
ROOTNET_COLD TripleWords to_words(std::span<const BigInt> a, bool zeros_are_roots) {
  constexpr std::int64_t largest_exponent = 300;  // leaves room for squares above, and for binomials below
  TripleWords result;
  for (; a.back().is_zero(); a = a.first(a.size() - 1)) ++result.zeros_last;
  for (; zeros_are_roots && a.front().is_zero(); a = a.subspan(1)) ++result.zeros_first;
  std::int64_t longest = 0;
  for (const BigInt& x : a) longest = std::max(longest, bit_length(x));
  result.words.resize(3 * a.size());
  for (std::size_t k = 0; k < a.size(); ++k) {
    std::int64_t unit = bit_length(a[k]);
    for (std::size_t i = 0; i < 3; ++i) {
      unit -= 53;
      std::uint64_t bits = bits_at(a[k], unit) % (std::uint64_t{1} << 53);
      // A sticky bit, or 1 + 2^-200 would pass for a double.
      if (i == 2 && unit > 0 && shifted(shifted(a[k], -unit), unit) != a[k]) bits |= 1;
      const auto word = static_cast<double>(bits);
      result.words[i * a.size() + k] =
          times_power_of_two(a[k].sign() * word, unit - longest + largest_exponent);
    }
  }
  return result;
}

template <class>
ExactRealRoots exact_real_roots(std::span<const Expansion> re, std::span<const Expansion> im,
                                int digits) try {
  if (std::all_of(im.begin(), im.end(), [](const Expansion& x) { return x.digits.empty(); })) {
    std::vector<Dyadic> a(re.size());
    for (std::size_t k = 0; k < re.size(); ++k) a[k] = to_dyadic(re[k]);
    return real_roots_of(a, digits);
  }
  std::vector<Expansion> both(re.begin(), re.end());
  for (const Expansion& x : im) both.push_back(x);
  const WholeNumbers whole = as_whole_numbers(both);
  const std::span<const BigInt> parts = whole;
  return real_roots_of(as_dyadics(squared_modulus(parts.first(re.size()), parts.last(re.size()))), digits, 2);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

template <class>
ExactRealRoots exact_series_roots(Basis basis, std::span<const Expansion> c, int digits) try {
  return real_roots_of(as_dyadics(in_powers(basis, as_whole_numbers(c))), digits);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

template <class>
TripleWords bernstein_words(std::span<const Expansion> b) {
  return to_words(in_powers(Basis::bernstein, as_whole_numbers(b)), true);
}

}  // namespace rootnet::detail
