#pragma once

#include <rootnet/core/detail/config.hpp>
#include <rootnet/exact/exact_bound.hpp>
#include <rootnet/exact/exact_polynomial.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/polynomial/series.hpp>

#include <cstddef>
#include <initializer_list>
#include <iterator>

namespace rootnet {

/// A Series whose coefficients and domain are rational, and are never rounded.
class ExactSeries {
 public:
  /// Takes what ExactPolynomial::from_ascending takes, and throws as that does. It also throws
  /// std::invalid_argument for a complex coefficient, and unless the domain is finite with low < high.
  template <class Range = std::initializer_list<ExactNumber>>
  ExactSeries(Basis basis, const Range& coefficients, const ExactBound& low = {}, const ExactBound& high = {})
      : basis_(basis),
        terms_(ExactPolynomial::from_ascending(coefficients)),
        size_(static_cast<std::size_t>(std::distance(std::begin(coefficients), std::end(coefficients)))),
        low_(low.number().value_or(detail::start_of(basis))),
        high_(high.number().value_or(1)) {
    check(low.infinite() == 0 && high.infinite() == 0);
  }

  template <Basis B, class T>
  ExactSeries(const Series<B, T>& series)
      : ExactSeries(B, series.coefficients(), series.low(), series.high()) {}

  Basis basis() const { return basis_; }
  /// One less than the number of coefficients, even if the last is zero.
  std::size_t degree() const { return size_ == 0 ? 0 : size_ - 1; }
  /// Its coefficient of x^k is coefficient k of the series.
  const ExactPolynomial& terms() const { return terms_; }
  const ExactNumber& low() const { return low_; }
  const ExactNumber& high() const { return high_; }

 private:
  ROOTNET_DECL void check(bool is_finite) const;

  Basis basis_;
  ExactPolynomial terms_;
  std::size_t size_;
  ExactNumber low_;
  ExactNumber high_;
};

/// The same function in powers of x, without rounding. Throws std::invalid_argument above degree 1,000.
ROOTNET_DECL ExactPolynomial to_polynomial(const ExactSeries& series);

/// All complex roots of a Series or an ExactSeries, as those of `to_polynomial(series)`.
template <RootMethod Method = Aberth>
Roots<double> solve(const ExactSeries& series, const Options& options = {}) {
  return solve<Method>(to_polynomial(series), options);
}

}  // namespace rootnet

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/exact/detail/series.hpp>
#endif
