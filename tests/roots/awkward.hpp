#pragma once

// Random polynomials of the kinds on which a proof is most likely to slip. Their roots are not known.

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/random.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace rootnet::test {

template <class T>
class AwkwardGenerator {
 public:
  explicit AwkwardGenerator(std::uint64_t seed) : random_(seed) {}

  /// degree + 1 finite ascending coefficients, the last of which is not zero.
  std::vector<T> operator()(std::size_t degree) {
    for (;;) {
      std::vector<T> a = draw(degree);
      if (random_.below(6) == 0) rescale(a);
      if (a.back() != T(0) && std::all_of(a.begin(), a.end(), detail::is_finite<T>)) return a;
    }
  }

 private:
  using Real = RealOf<T>;
  using Complex = std::complex<Real>;
  static constexpr int digits = std::numeric_limits<Real>::digits;
  static constexpr int orders = std::min(std::numeric_limits<Real>::max_exponent, 1100);

  int up_to(int top) { return static_cast<int>(random_.below(static_cast<std::size_t>(top) + 1)); }
  static Real two_to(int exponent) { return detail::times_power_of_two(Real(1), exponent); }

  /// Every digit is in use.
  Real real() { return static_cast<Real>(random_.normal()) / 3; }
  Real small_whole() { return static_cast<Real>(up_to(8) - 4); }
  Real tiny() { return real() * two_to(-up_to(random_.below(4) == 0 ? orders : 2 * digits + 30)); }

  static T number(const Real& re, [[maybe_unused]] const Real& im) {
    if constexpr (detail::is_complex<T>) {
      return {re, im};
    } else {
      return re;
    }
  }

  std::vector<T> draw(std::size_t n) {
    const std::size_t kind = random_.below(10);
    std::vector<T> a(n + 1, T(0));
    if (kind < 4) {
      const int span = kind == 1 ? up_to(orders) : 0;
      const std::size_t power = kind == 2 ? 2 + random_.below(3) : 1;
      for (std::size_t k = n % power; k <= n; k += power) {
        // Small odd terms put the roots of an even polynomial just off its axes.
        const Real size = kind == 3 && (n - k) % 2 == 1 ? tiny() : two_to(up_to(2 * span) - span);
        a[k] = number(real() * size, (random_.below(2) == 0 ? tiny() : real()) * size);
      }
      return a;
    }
    // A tiny constant term on top of a root at zero disturbs the other roots by far less than the last digit.
    const bool disturbed = n > 1 && random_.below(3) == 0;
    a = from_roots(n - (disturbed ? 1 : 0), kind);
    if (disturbed) a.insert(a.begin(), number(tiny(), tiny()));
    if (random_.below(4) == 0) a[random_.below(n)] *= 1 + two_to(up_to(digits / 2) + 1 - digits);
    return a;
  }

  Complex root(std::size_t kind, const Complex& last) {
    using std::sqrt;
    const bool again = random_.below(3) != 0 && last != Complex(0);
    switch (kind) {
      case 4:  // next to the real axis
        return {random_.below(2) == 0 ? small_whole() : real(), two_to(-up_to(digits))};
      case 5:  // next to the imaginary axis
        return {tiny(), again ? last.imag() : real()};
      case 6: {  // next to the unit circle
        const auto x = static_cast<Real>(random_.uniform(-1, 1));
        return {x, Real(sqrt(1 - x * x) + tiny())};
      }
      case 7:  // in clusters
        return again ? last + Complex(real(), real()) * two_to(-up_to(digits / 2)) : Complex(real(), real());
      default:  // exactly multiple
        return again ? last : Complex(small_whole() / 2, random_.below(2) == 0 ? small_whole() : Real(0));
    }
  }

  std::vector<T> from_roots(std::size_t n, std::size_t kind) {
    std::vector<T> a{T(1)};
    const auto multiply = [&](const std::vector<T>& factor) {
      std::vector<T> product(a.size() + factor.size() - 1, T(0));
      for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < factor.size(); ++j) product[i + j] += a[i] * factor[j];
      }
      a = product;
    };
    for (Complex z(0); a.size() <= n;) {
      z = root(kind, z);
      if (a.size() < n && z.imag() != 0 && (!detail::is_complex<T> || random_.below(2) == 0)) {
        multiply({T(z.real() * z.real() + z.imag() * z.imag()), T(-2 * z.real()), T(1)});
      } else {
        multiply({number(-z.real(), -z.imag()), T(1)});
      }
    }
    return a;
  }

  /// Scales x and the value, up to the ends of the range.
  void rescale(std::vector<T>& a) {
    const int reach = 2 * orders / static_cast<int>(a.size() - 1);
    const int variable = up_to(2 * reach) - reach;
    int exponent = up_to(orders / 4) - orders / 8 - variable * static_cast<int>(a.size() - 1) / 2;
    for (T& term : a) {
      term = number(detail::times_power_of_two(detail::real_part(term), exponent),
                    detail::times_power_of_two(detail::imag_part(term), exponent));
      exponent += variable;
    }
  }

  Random random_;
};

}  // namespace rootnet::test
