#pragma once

// Exact polynomials and series as whole numbers, for the real-root solvers.

#include <rootnet/exact/detail/series.hpp>
#include <rootnet/exact/real_roots.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <stdexcept>

namespace rootnet::detail {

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

}  // namespace rootnet::detail
