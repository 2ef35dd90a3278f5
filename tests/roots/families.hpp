#pragma once

#include <roots/judge.hpp>

#include <rootnet/core/random.hpp>
#include <rootnet/roots.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rootnet::test {

using RealPolynomial = Polynomial<double>;

inline std::vector<double> normal_rows(std::size_t rows, std::size_t degree, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<double> values(rows * (degree + 1));
  for (double& value : values) value = random.normal();
  return values;
}

inline RealPolynomial power(const RealPolynomial& p, int exponent) {
  RealPolynomial product = p;
  for (int i = 1; i < exponent; ++i) product *= p;
  return product;
}

/// The root that Newton's method in a hundred digits finds from z.
inline ExactRoot refined(std::span<const double> a, const std::complex<double>& start) {
  ExactRoot z{start.real(), start.imag()};
  const auto times_plus = [&](const ExactRoot& x, const ExactRoot& c) {
    return ExactRoot{x.re * z.re - x.im * z.im + c.re, x.re * z.im + x.im * z.re + c.im};
  };
  for (int step = 0; step < 2; ++step) {
    ExactRoot value{0, 0};
    ExactRoot slope{0, 0};
    for (std::size_t k = a.size(); k-- > 0;) {
      slope = times_plus(slope, value);
      value = times_plus(value, {a[k], 0});
    }
    const Reference norm = slope.re * slope.re + slope.im * slope.im;
    z.re -= (value.re * slope.re + value.im * slope.im) / norm;
    z.im -= (value.im * slope.re - value.re * slope.im) / norm;
  }
  return z;
}

/// For simple roots: each value must be within its radius of a root, and no two of the same one.
template <class Result>
std::string fault_by_newton(std::span<const double> a, const Result& result) {
  std::vector<ExactRoot> exact;
  for (const auto& z : result.roots) exact.push_back(refined(a, z));
  if (exact.size() + 1 != a.size()) return "wrong number of roots";
  for (std::size_t i = 0; i < exact.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (std::abs(result.roots[i] - result.roots[j]) <= result.radii[i] + result.radii[j])
        return "one root twice";
    }
  }
  return fault(result, exact);
}

template <class A, class B>
bool same_bits(const A& a, const B& b) {
  return a.status == b.status && std::ranges::equal(a.roots, b.roots) &&
         std::ranges::equal(a.radii, b.radii) && std::ranges::equal(a.multiplicities, b.multiplicities) &&
         a.sweeps == b.sweeps;
}

}  // namespace rootnet::test
