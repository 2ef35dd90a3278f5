#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/small_vector.hpp>
#include <rootnet/polynomial/basis.hpp>
#include <rootnet/polynomial/detail/coefficients.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace rootnet {
namespace detail {

/// Where the variable of a basis starts. It ends at 1.
constexpr int start_of(Basis basis) { return basis == Basis::bernstein ? 0 : -1; }

template <class T>
void check_domain(const T& low, const T& high) {
  if (low < high && is_finite(low) && is_finite(high)) return;
  std::ostringstream message;
  message << "rootnet: the domain of a series must be finite, with its lower end first, but it is [" << low
          << ", " << high << ']';
  throw std::invalid_argument(message.str());
}

}  // namespace detail

/// The sum of c_k f_k(t) over a basis f, where t runs through the basis's own interval as x runs from `low`
/// to `high`. Unlike powers of x, these bases stay well-conditioned at any degree.
template <Basis B, Coefficient T>
class Series {
  static_assert(!detail::is_complex<T>, "rootnet: a series has real coefficients");

 public:
  /// The coefficients ascend. Throws std::invalid_argument as Polynomial::from_ascending does, and unless
  /// the domain is finite with low < high.
  template <class Range = std::initializer_list<T>>
    requires requires(const Range& range) { std::begin(range); }
  explicit Series(const Range& coefficients, const T& low = T(detail::start_of(B)), const T& high = 1)
      : low_(low), high_(high) {
    const detail::simd::DefaultModes<T> modes;
    detail::check_domain(low, high);
    for (const auto& value : coefficients)
      coefficients_.push_back(detail::converted<T>(value, "coefficient", coefficients_.size()));
    if (coefficients_.empty()) coefficients_.push_back(T(0));
  }

  /// One less than the number of coefficients, even if the last is zero.
  std::size_t degree() const { return coefficients_.size() - 1; }
  std::span<const T> coefficients() const { return {coefficients_.data(), coefficients_.size()}; }
  const T& low() const { return low_; }
  const T& high() const { return high_; }

  /// By Clenshaw's recurrence or de Casteljau's. Beyond the domain, the polynomial goes on.
  T operator()(const T& x) const {
    if constexpr (B == Basis::bernstein) {
      const T from_low = (x / 2 - low_ / 2) / half_width();
      const T from_high = (high_ / 2 - x / 2) / half_width();
      SmallVector<T, 32> points(coefficients_.begin(), coefficients_.end());
      for (std::size_t count = degree(); count > 0; --count) {
        for (std::size_t k = 0; k < count; ++k) points[k] = from_high * points[k] + from_low * points[k + 1];
      }
      return points[0];
    } else {
      const T t = (x - (low_ / 2 + high_ / 2)) / half_width();
      T last = 0;
      T before = 0;
      for (std::size_t k = degree() + 1; k-- > 0;) {
        const T next = (coefficients_[k] - beta(k + 1) * before) + (1 + beta(k)) * t * last;
        before = last;
        last = next;
      }
      return last;
    }
  }

  /// With respect to x, in the same basis and on the same domain.
  Series derivative() const {
    const std::size_t n = degree();
    std::vector<T> d(n + 2, T(0));
    for (std::size_t k = n; k > 0; --k) {
      const T c = coefficients_[k];
      if constexpr (B == Basis::chebyshev) {
        d[k - 1] = (d[k + 1] + T(2 * k) * c) / (k == 1 ? 2 : 1);
      } else if constexpr (B == Basis::legendre) {
        d[k - 1] = T(2 * k - 1) * (c + d[k + 1] / T(2 * k + 3));
      } else {
        d[k - 1] = T(n) * (c / 2 - coefficients_[k - 1] / 2);
      }
    }
    d.resize(n);
    for (T& term : d) term /= half_width();
    return Series(d, low_, high_);
  }

  friend bool operator==(const Series& p, const Series& q) = default;

 private:
  /// Both orthogonal bases obey f_(k+1) = (1 + beta_k) t f_k - beta_k f_(k-1).
  static T beta(std::size_t k) { return B == Basis::chebyshev ? T(k == 0 ? 0 : 1) : T(T(k) / T(k + 1)); }

  T half_width() const { return high_ / 2 - low_ / 2; }

  SmallVector<T, 8> coefficients_;
  T low_;
  T high_;
};

template <Coefficient T>
using ChebyshevSeries = Series<Basis::chebyshev, T>;

template <Coefficient T>
using LegendreSeries = Series<Basis::legendre, T>;

template <Coefficient T>
using BernsteinSeries = Series<Basis::bernstein, T>;

}  // namespace rootnet
