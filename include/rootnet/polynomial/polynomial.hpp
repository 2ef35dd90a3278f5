#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/small_vector.hpp>
#include <rootnet/polynomial/detail/coefficients.hpp>
#include <rootnet/polynomial/detail/leja.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <ostream>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet {

/// a0 + a1 x + ... + an x^n with finite coefficients. Exact zeros at the top are dropped; tiny ones never.
template <Coefficient T>
class Polynomial {
 public:
  using Real = RealOf<T>;

  /// The zero polynomial.
  Polynomial() = default;

  /// Throws std::invalid_argument, naming the index, if a coefficient is NaN, beyond the range of `T`, or an
  /// integer that `T` would round.
  template <class Range = std::initializer_list<T>>
  static Polynomial from_ascending(const Range& coefficients) {
    return collect(coefficients).trim();
  }

  template <class Range = std::initializer_list<T>>
  static Polynomial from_descending(const Range& coefficients) {
    Polynomial p = collect(coefficients);
    std::reverse(p.coefficients_.begin(), p.coefficients_.end());
    return std::move(p).trim();
  }

  /// The monic polynomial with these roots. For real `T`, complex roots must come in conjugate pairs.
  template <class Range = std::initializer_list<std::complex<Real>>>
  static Polynomial from_roots(const Range& roots) {
    std::vector<std::complex<Real>> pending;
    if constexpr (requires { std::size(roots); }) pending.reserve(static_cast<std::size_t>(std::size(roots)));
    for (const auto& root : roots)
      pending.push_back(detail::converted<std::complex<Real>>(root, "root", pending.size()));
    if constexpr (!detail::is_complex<T>) drop_conjugates(pending);
    std::vector<detail::WideComplex> points(pending.size());
    std::transform(pending.begin(), pending.end(), points.begin(),
                   [](const auto& z) { return detail::to_wide(z); });

    std::vector<T> product{T(1)};
    for (const std::size_t i : detail::leja_order(points, !detail::is_complex<T>)) {
      const std::complex<Real>& root = pending[i];
      if constexpr (detail::is_complex<T>) {
        multiply(product, {-root, T(1)});
      } else if (root.imag() == 0) {
        multiply(product, {-root.real(), T(1)});
      } else {
        multiply(product, {root.real() * root.real() + root.imag() * root.imag(), -2 * root.real(), T(1)});
      }
    }
    return from_ascending(product);
  }

  /// 0 for every constant, zero included.
  std::size_t degree() const { return is_zero() ? 0 : coefficients_.size() - 1; }
  bool is_zero() const { return coefficients_.empty(); }

  /// In ascending powers; empty for the zero polynomial.
  std::span<const T> coefficients() const { return {coefficients_.data(), coefficients_.size()}; }

  /// The coefficient of x^power, which is zero above the degree.
  T operator[](std::size_t power) const { return power < coefficients_.size() ? coefficients_[power] : T(0); }

  T operator()(const Real& x) const { return horner<T>(x); }
  std::complex<Real> operator()(const std::complex<Real>& z) const { return horner<std::complex<Real>>(z); }

  Polynomial derivative() const {
    std::vector<T> terms;
    for (std::size_t k = 1; k < coefficients_.size(); ++k) terms.push_back(coefficients_[k] * Real(k));
    return from_ascending(terms);
  }

  friend bool operator==(const Polynomial& p, const Polynomial& q) = default;

  /// Prints like `x^3 - 6 x^2 + 11 x - 6`, in the stream's number format.
  friend std::ostream& operator<<(std::ostream& out, const Polynomial& p) {
    if (p.is_zero()) return out << 0;
    for (std::size_t k = p.degree() + 1; k-- > 0;) {
      if (detail::is_zero(p[k])) continue;
      const bool negative = detail::imag_part(p[k]) == 0 && detail::real_part(p[k]) < 0;
      const T size = negative ? T(-p[k]) : p[k];
      out << (k == p.degree() ? (negative ? "-" : "") : (negative ? " - " : " + "));
      if (k == 0 || size != T(1)) {
        (detail::imag_part(size) == 0 ? out << detail::real_part(size) : out << size) << (k > 0 ? " " : "");
      }
      if (k > 0) out << 'x';
      if (k > 1) out << '^' << std::to_string(k);
    }
    return out;
  }

 private:
  template <class Range>
  static Polynomial collect(const Range& values) {
    using Value = std::remove_cvref_t<decltype(*std::begin(values))>;
    // Converting is arithmetic, which could flush a subnormal number to zero. Copying is not.
    [[maybe_unused]] const std::conditional_t<std::is_same_v<Value, T>, bool,
                                              detail::simd::DefaultModes<Real>> modes{};
    Polynomial p;
    if constexpr (requires { std::size(values); })
      p.coefficients_.reserve(static_cast<std::size_t>(std::size(values)));
    for (const auto& value : values)
      p.coefficients_.push_back(detail::converted<T>(value, "coefficient", p.coefficients_.size()));
    return p;
  }

  Polynomial trim() && {
    while (!is_zero() && detail::is_zero(coefficients_.back())) coefficients_.pop_back();
    return std::move(*this);
  }

  static void multiply(std::vector<T>& product, std::initializer_list<T> factor) {
    product = detail::convolve<T>(product, factor);
  }

  /// Keeps one root of each conjugate pair.
  static void drop_conjugates(std::vector<std::complex<Real>>& roots) {
    for (auto root = roots.begin(); root != roots.end(); ++root) {
      if (root->imag() == 0) continue;
      const auto partner = std::find(root + 1, roots.end(), std::conj(*root));
      if (partner == roots.end()) throw_unpaired(*root);
      roots.erase(partner);
    }
  }

  [[noreturn]] static void throw_unpaired(const std::complex<Real>& root) {
    std::ostringstream message;
    message << "rootnet: the root " << root << " has no conjugate, so the polynomial is not real";
    throw std::invalid_argument(message.str());
  }

  template <class Value, class Point>
  Value horner(const Point& x) const {
    Value value(0);
    for (std::size_t k = coefficients_.size(); k-- > 0;) value = value * x + coefficients_[k];
    return value;
  }

  // Up to degree 7, a polynomial built inside a loop costs no allocation.
  SmallVector<T, 8> coefficients_;
};

}  // namespace rootnet
