#pragma once

// Holds a result to the promise, given the exact roots.

#include <rootnet/roots.hpp>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace rootnet::test {

using Reference = boost::multiprecision::cpp_bin_float_100;

struct ExactRoot {
  Reference re;
  Reference im = 0;

  bool operator==(const ExactRoot&) const = default;
};

/// Whether each exact root can have a value of its own, by augmenting paths.
inline bool can_pair(const std::vector<std::vector<bool>>& allowed) {
  const std::size_t n = allowed.size();
  std::vector<std::size_t> owner(n, n);
  std::vector<bool> tried;
  const auto assign = [&](const auto& self, std::size_t value) -> bool {
    for (std::size_t root = 0; root < n; ++root) {
      if (!allowed[value][root] || tried[root]) continue;
      tried[root] = true;
      if (owner[root] == n || self(self, owner[root])) {
        owner[root] = value;
        return true;
      }
    }
    return false;
  };
  for (std::size_t value = 0; value < n; ++value) {
    tried.assign(n, false);
    if (!assign(assign, value)) return false;
  }
  return true;
}

struct Demands {
  bool real_coefficients = true;
  Accuracy accuracy = Accuracy::full;
  bool sorted = true;
};

/// What is wrong with the result, or nothing.
template <class Result>
std::string fault(const Result& result, const std::vector<ExactRoot>& exact, const Demands& demands = {}) {
  using Real = typename decltype(result.radii)::value_type;
  using Limits = std::numeric_limits<Real>;
  const std::size_t n = exact.size();
  if (result.status != Status::converged) return "status " + std::string(to_string(result.status));
  if (result.roots.size() != n) return "wrong number of roots";
  const bool full = demands.accuracy == Accuracy::full;
  const auto count = [&](const std::complex<Real>& z) {
    return std::count(result.roots.begin(), result.roots.end(), z);
  };

  std::vector<std::vector<bool>> allowed(n, std::vector<bool>(n));
  for (std::size_t i = 0; i < n; ++i) {
    const std::complex<Real> z = result.roots[i];
    const std::complex<Real> before = result.roots[i > 0 ? i - 1 : 0];
    if (demands.sorted &&
        (z.real() < before.real() || (z.real() == before.real() && z.imag() < before.imag())))
      return "not sorted";
    if (count(z) != result.multiplicities[i]) return "a value does not stand as often as its multiplicity";
    if (full && demands.real_coefficients && count({z.real(), -z.imag()}) != count(z))
      return "no exact conjugate";

    // Lengths are in units of |z|, so that their squares are in range.
    const ExactRoot value{Reference(z.real()), Reference(z.imag())};
    const Reference size = std::max(abs(value.re), abs(value.im));
    const Reference per_unit = size > 0 ? ldexp(Reference(1), -detail::binary_exponent(size)) : Reference(1);
    const auto squared = [&](const Reference& x) { return (x * per_unit) * (x * per_unit); };
    const Reference radius(result.radii[i]);
    const Reference normal_part = std::max(radius - 2 * Reference(Limits::denorm_min()), Reference(0));
    const Reference tolerance = 4 * Reference(Limits::epsilon());
    if (full && !(squared(normal_part) <= tolerance * tolerance * (squared(value.re) + squared(value.im))))
      return "radius above 4 eps |z|";
    for (std::size_t j = 0; j < n; ++j) {
      const Reference across = abs(value.re - exact[j].re);
      allowed[i][j] =
          across <= radius && squared(across) + squared(value.im - exact[j].im) <= squared(radius);
      if (!full || !allowed[i][j]) continue;
      const bool stays_real = !demands.real_coefficients || exact[j].im != 0 || z.imag() == 0;
      allowed[i][j] =
          stays_real && result.multiplicities[i] >= std::count(exact.begin(), exact.end(), exact[j]);
    }
  }
  return can_pair(allowed) ? "" : "a disc misses its root, or has the wrong multiplicity or imaginary part";
}

}  // namespace rootnet::test
