#pragma once

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/exact_number.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <vector>

namespace rootnet {

/// Over their common denominator, the coefficients may have this many bits each and this many in all.
inline constexpr std::int64_t max_coefficient_bits = std::int64_t{1} << 18;
inline constexpr std::int64_t max_polynomial_bits = std::int64_t{1} << 30;

/// A polynomial with real or complex rational coefficients, which are never rounded.
class ExactPolynomial {
 public:
  /// The zero polynomial.
  ExactPolynomial() = default;

  /// Takes a list or a range of anything that converts to ExactNumber. Zeros at the top are dropped. Throws
  /// std::invalid_argument for a coefficient that is no number, naming its index, and beyond the limits.
  template <class Range = std::initializer_list<ExactNumber>>
  static ExactPolynomial from_ascending(const Range& coefficients) {
    return ExactPolynomial(collect(coefficients, "coefficient"));
  }

  template <class Range = std::initializer_list<ExactNumber>>
  static ExactPolynomial from_descending(const Range& coefficients) {
    std::vector<ExactNumber> numbers = collect(coefficients, "coefficient");
    std::reverse(numbers.begin(), numbers.end());
    return ExactPolynomial(numbers);
  }

  /// The monic polynomial with these roots.
  template <class Range = std::initializer_list<ExactNumber>>
  static ExactPolynomial from_roots(const Range& roots) {
    return multiplied_out(collect(roots, "root"));
  }

  /// 0 for every constant, zero included.
  std::size_t degree() const { return is_zero() ? 0 : parts_.size() / width() - 1; }
  bool is_zero() const { return parts_.empty(); }
  bool is_real() const { return is_real_; }

  /// The coefficient of x^power, which is zero above the degree.
  ExactNumber operator[](std::size_t power) const {
    if (is_zero() || power > degree()) return {};
    return ExactNumber::fraction(parts_[width() * power].mantissa,
                                 is_real_ ? 0 : parts_[2 * power + 1].mantissa, denominator_);
  }

  /// The ascending coefficients times `common_denominator()`, as whole numbers with exponent 0. Complex ones
  /// take two places each.
  std::span<const detail::Dyadic> numerators() const { return parts_; }
  const detail::BigInt& common_denominator() const { return denominator_; }

 private:
  ROOTNET_DECL explicit ExactPolynomial(std::span<const ExactNumber> ascending);
  ROOTNET_DECL static ExactPolynomial multiplied_out(std::span<const ExactNumber> roots);
  [[noreturn]] ROOTNET_DECL static void refuse(const char* what, std::size_t index,
                                               const std::exception& cause);
  ROOTNET_DECL static void count_bits(const ExactNumber& x, std::int64_t& total);

  template <class Range>
  static std::vector<ExactNumber> collect(const Range& values, const char* what) {
    std::vector<ExactNumber> numbers;
    std::int64_t bits = 0;
    for (const auto& value : values) {
      try {
        numbers.emplace_back(value);
      } catch (const std::invalid_argument& error) {
        refuse(what, numbers.size(), error);
      }
      count_bits(numbers.back(), bits);
    }
    return numbers;
  }

  std::size_t width() const { return is_real_ ? 1 : 2; }

  std::vector<detail::Dyadic> parts_;
  detail::BigInt denominator_ = 1;
  bool is_real_ = true;
};

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/polynomials.hpp>
#endif
