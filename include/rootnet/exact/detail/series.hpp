#pragma once

// Exact series as whole numbers, and in powers of x.

#include <rootnet/exact/detail/numbers.hpp>
#include <rootnet/exact/detail/polynomials.hpp>
#include <rootnet/exact/exact_series.hpp>
#include <rootnet/roots/detail/real/in_integers.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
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
