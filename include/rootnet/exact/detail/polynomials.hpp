#pragma once

// From exact numbers to a polynomial over one denominator.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/exact/exact_polynomial.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rootnet {
namespace detail {

inline void check_bits(std::int64_t one, std::int64_t total) {
  if (one <= max_coefficient_bits && total <= max_polynomial_bits) return;
  const bool is_one = one > max_coefficient_bits;
  throw std::invalid_argument(
      "rootnet: as whole numbers over one denominator, the coefficients need more than " +
      std::to_string(is_one ? max_coefficient_bits : max_polynomial_bits) +
      (is_one ? " bits each" : " bits in all"));
}

}  // namespace detail

ROOTNET_DECL void ExactPolynomial::refuse(const char* what, std::size_t index, const std::exception& cause) {
  const std::string_view message = cause.what();
  throw std::invalid_argument(std::string("rootnet: ") + what + ' ' + std::to_string(index) +
                              std::string(message.substr(message.find(':'))));
}

ROOTNET_DECL void ExactPolynomial::count_bits(const ExactNumber& x, std::int64_t& total) {
  const std::int64_t bits =
      std::max({detail::bit_length(x.real_numerator()), detail::bit_length(x.imag_numerator()),
                detail::bit_length(x.common_denominator())});
  detail::check_bits(bits, total += bits);
}

ROOTNET_DECL ExactPolynomial::ExactPolynomial(std::span<const ExactNumber> ascending) {
  using namespace detail;
  std::size_t size = 0;
  for (std::size_t k = 0; k < ascending.size(); ++k) {
    const ExactNumber& a = ascending[k];
    if (a.real_numerator().is_zero() && a.imag_numerator().is_zero()) continue;
    size = k + 1;
    is_real_ = is_real_ && a.imag_numerator().is_zero();
    const BigInt& own = a.common_denominator();
    if (own == denominator_) continue;
    denominator_ = denominator_ * abs(divided(own, common_divisor(denominator_, own)).quotient);
    check_bits(bit_length(denominator_), 0);
  }
  parts_.reserve(width() * size);
  std::int64_t total = 0;
  for (const ExactNumber& a : ascending.first(size)) {
    const BigInt factor = divided(denominator_, a.common_denominator()).quotient;
    for (std::size_t part = 0; part < width(); ++part) {
      parts_.push_back({(part == 0 ? a.real_numerator() : a.imag_numerator()) * factor, 0});
      check_bits(parts_.back().top(), total += parts_.back().top());
    }
  }
}

ROOTNET_DECL ExactPolynomial ExactPolynomial::multiplied_out(std::span<const ExactNumber> roots) {
  using namespace detail;
  // Multiplying takes long, so the limits are checked on a bound beforehand.
  std::int64_t bits = 0;
  for (const ExactNumber& root : roots)
    bits += bit_length(abs(root.real_numerator()) + abs(root.imag_numerator()) + root.common_denominator());
  check_bits(bits, bits * std::ssize(roots));
  std::vector<GridPoint> a{{1, 0, 0}};
  for (const ExactNumber& root : roots) {
    const GridPoint numerator(root.real_numerator(), root.imag_numerator(), 0);
    const GridPoint denominator(root.common_denominator(), 0, 0);
    a.emplace_back();
    for (std::size_t k = a.size(); k-- > 0;) {
      a[k] = (k > 0 ? a[k - 1] * denominator : GridPoint{}) - a[k] * numerator;
    }
  }
  std::vector<ExactNumber> coefficients;
  coefficients.reserve(a.size());
  for (const GridPoint& term : a)
    coefficients.push_back(ExactNumber::fraction(term.re, term.im, a.back().re));
  return ExactPolynomial(coefficients);
}

}  // namespace rootnet
