#pragma once

// Holds a result to the promise in exact arithmetic, from the coefficients alone. It allows no slack, and
// shares no code with the solver.

#include <boost/multiprecision/cpp_int.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace rootnet::judge {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// (re + i im) 2^exponent.
struct Number {
  Integer re;
  Integer im;
  long exponent = 0;
};

Number operator+(const Number& a, const Number& b);

template <class Real>
Number exactly(const Real& x) {
  using std::frexp;
  int exponent = 0;
  Real rest = frexp(x, &exponent);
  Number number{0, 0, exponent};
  for (; rest != 0; number.exponent -= 16) {
    rest *= 65536;
    const int digit = static_cast<int>(rest);
    rest -= static_cast<Real>(digit);
    number.re = number.re * 65536 + digit;
  }
  return number;
}

template <class Real>
Number exactly(const std::complex<Real>& z) {
  const Number im = exactly(z.imag());
  return exactly(z.real()) + Number{0, im.re, im.exponent};
}

/// Ascending coefficients, the last of which is not zero.
using Coefficients = std::vector<Number>;

/// The number of roots, with multiplicity, that are strictly within `radius` of the centre or on the centre.
std::size_t roots_within(const Coefficients& p, const Number& centre, const Number& radius);

struct Claim {
  Number value;
  std::optional<Number> radius;  ///< None if it is infinite.
  int multiplicity;
};

struct Promise {
  bool real_coefficients = true;
  bool full_accuracy = true;  ///< Else `backward_stable`.
  bool merges_equal_values = true;
  bool all_in_range = true;  ///< Else the claims leave out the roots that overflowed.
  Number epsilon{};
  Number subnormal_step{};
};

/// What is wrong with the claims, or nothing.
std::string fault_of_claims(const Coefficients& p, const std::vector<Claim>& claims, const Promise& promise);

template <class Range>
Coefficients coefficients_of(const Range& values) {
  Coefficients p;
  for (const auto& a : values) p.push_back(exactly(a));
  while (p.back().re == 0 && p.back().im == 0) p.pop_back();
  return p;
}

/// The same for a `Roots` or a `RootsView`.
template <class Result>
std::string fault(const Coefficients& p, const Result& result, Promise promise = {}) {
  using Limits = std::numeric_limits<typename decltype(result.radii)::value_type>;
  using std::isfinite;
  const std::string status(to_string(result.status));
  if (status != "converged" && status != "out_of_range") return "status " + status;
  if (result.roots.size() + 1 != p.size()) return "wrong number of roots";
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < result.roots.size(); ++i) {
    if (!isfinite(result.roots[i].real()) || !isfinite(result.roots[i].imag())) continue;
    claims.push_back({exactly(result.roots[i]), std::nullopt, result.multiplicities[i]});
    if (isfinite(result.radii[i])) claims.back().radius = exactly(result.radii[i]);
  }
  promise.all_in_range = status == "converged";
  promise.epsilon = exactly(Limits::epsilon());
  if (Limits::min_exponent > -100'000) promise.subnormal_step = exactly(Limits::denorm_min());
  return fault_of_claims(p, claims, promise);
}

}  // namespace rootnet::judge
