#pragma once

// Exact polynomials and series as whole numbers, for the real-root solvers.

#include <rootnet/exact/detail/numbers.hpp>
#include <rootnet/exact/detail/polynomials.hpp>
#include <rootnet/exact/exact_series.hpp>
#include <rootnet/exact/real_roots.hpp>
#include <rootnet/roots/detail/real/in_integers.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace rootnet {
namespace detail {

/// The sign of high - low.
inline int direction(const ExactNumber& low, const ExactNumber& high) {
  return (high.real_numerator() * low.common_denominator() - low.real_numerator() * high.common_denominator())
      .sign();
}

/// The real parts of the numerators, or with `part` 1 the imaginary ones, padded with zeros to `size`.
ROOTNET_COLD inline WholeNumbers numerators_of(const ExactPolynomial& p, std::size_t size,
                                               std::size_t part = 0) {
  const std::size_t width = p.is_real() ? 1 : 2;
  WholeNumbers whole(size);
  for (std::size_t k = 0; k < p.numerators().size() / width; ++k)
    whole[k] = p.numerators()[width * k + part].mantissa;
  return whole;
}

inline WholeNumbers numerators_of(const ExactSeries& series) {
  return numerators_of(series.terms(), series.degree() + 1);
}

ROOTNET_DECL std::array<double, 2> rounded_interval(const ExactBound& low, const ExactBound& high) {
  const auto rounded = [](const ExactBound& bound, int usual) {
    const std::optional<ExactNumber>& x = bound.number();
    if (!x)
      return (bound.infinite() != 0 ? bound.infinite() : usual) * std::numeric_limits<double>::infinity();
    if (x->real_numerator().is_zero()) return 0.0;
    const double nearest = nearest_double(x->real_numerator(), x->common_denominator());
    if (!std::isnormal(nearest))
      throw std::invalid_argument("rootnet: a bound is too large or too small for a double");
    return nearest;
  };
  const std::array ends{rounded(low, -1), rounded(high, 1)};
  const std::optional<ExactNumber>& from = low.number();
  const std::optional<ExactNumber>& to = high.number();
  if (ends[0] > ends[1] || (from && to && direction(*from, *to) < 0)) throw_not_an_interval(ends[0], ends[1]);
  return ends;
}

ROOTNET_DECL TripleWords to_words(const ExactPolynomial& p) {
  return to_words(numerators_of(p, p.degree() + 1), true);
}

ROOTNET_DECL TripleWords to_words(const ExactSeries& series) {
  if (series.basis() != Basis::bernstein) return to_words(numerators_of(series), false);
  return to_words(in_powers(Basis::bernstein, numerators_of(series)), true);
}

ROOTNET_DECL ExactRealRoots exact_real_roots(const ExactPolynomial& p) try {
  constexpr int digits = std::numeric_limits<double>::digits;
  if (p.is_real()) return real_roots_of(p.numerators(), digits);
  const std::size_t size = p.degree() + 1;
  return real_roots_of(as_dyadics(squared_modulus(numerators_of(p, size), numerators_of(p, size, 1))), digits,
                       2);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

ROOTNET_DECL ExactRealRoots exact_series_roots(const ExactSeries& series) try {
  return real_roots_of(as_dyadics(in_powers(series.basis(), numerators_of(series))),
                       std::numeric_limits<double>::digits);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

/// Multiplies by factor[0] + factor[1] x. The last term must be zero.
ROOTNET_COLD inline void multiply_by_linear(WholeNumbers& a, const std::array<BigInt, 2>& factor) {
  for (std::size_t k = a.size(); k-- > 0;)
    a[k] = a[k] * factor[0] + (k > 0 ? a[k - 1] * factor[1] : BigInt());
}

}  // namespace detail

ROOTNET_DECL void ExactSeries::check(bool is_finite) const {
  if (!terms_.is_real()) throw std::invalid_argument("rootnet: a series must have real coefficients");
  if (!is_finite || detail::direction(low_, high_) <= 0)
    throw std::invalid_argument("rootnet: the domain of a series must be finite, with its lower end first");
}

ROOTNET_DECL ExactPolynomial to_polynomial(const ExactSeries& series) {
  using namespace detail;
  if (series.terms().is_zero()) return {};
  if (series.degree() > max_converted_degree) {
    throw std::invalid_argument("rootnet: the series has degree " + std::to_string(series.degree()) +
                                "; the limit for converting it is " + std::to_string(max_converted_degree));
  }
  // The domain is [low, high] / unit, and the variable of `in_powers` is above(x) / below(x).
  const BigInt unit = series.low().common_denominator() * series.high().common_denominator();
  const BigInt low = series.low().real_numerator() * series.high().common_denominator();
  const BigInt high = series.high().real_numerator() * series.low().common_denominator();
  const bool bernstein = series.basis() == Basis::bernstein;
  const std::array<BigInt, 2> above{bernstein ? -low : -(low + high), bernstein ? unit : unit + unit};
  const std::array<BigInt, 2> below{bernstein ? high : high - low, bernstein ? -unit : BigInt()};
  const WholeNumbers q = in_powers(series.basis(), numerators_of(series));
  const std::size_t n = q.size() - 1;
  const std::int64_t growth =
      std::max({bit_length(unit), bit_length(low), bit_length(high)}) * static_cast<std::int64_t>(n);
  check_bits(growth, growth * static_cast<std::int64_t>(n));

  WholeNumbers sum(n + 1);
  WholeNumbers power(n + 1);
  sum[0] = q[n];
  power[0] = whole_number(1);
  BigInt denominator = shifted(series.terms().common_denominator(),
                               series.basis() == Basis::legendre ? static_cast<std::int64_t>(n) : 0);
  for (std::size_t k = n; k-- > 0; denominator = denominator * (high - low)) {
    multiply_by_linear(sum, above);
    multiply_by_linear(power, below);
    for (std::size_t j = 0; j <= n; ++j) sum[j] += q[k] * power[j];
  }
  std::vector<ExactNumber> coefficients;
  coefficients.reserve(sum.size());
  for (const BigInt& term : sum) coefficients.push_back(ExactNumber::fraction(term, {}, denominator));
  return ExactPolynomial::from_ascending(coefficients);
}

}  // namespace rootnet
