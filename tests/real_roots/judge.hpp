#pragma once

// Holds a result to the promise, with Sturm's counts.

#include <real_roots/sturm.hpp>

#include <rootnet/polynomial/basis.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace rootnet::test {

/// No basis stands for powers of x. [low, high] is the interval, or the domain of a series.
struct Problem {
  std::optional<Basis> basis;
  std::vector<double> coefficients;
  double low;
  double high;
};

/// A result of any type that double holds.
struct Answer {
  std::vector<double> roots;
  std::vector<double> radii;
  std::vector<int> multiplicities;

  template <class Solution>
  explicit Answer(const Solution& s)
      : roots(s.roots.begin(), s.roots.end()),
        radii(s.radii.begin(), s.radii.end()),
        multiplicities(s.multiplicities.begin(), s.multiplicities.end()) {}

  bool operator==(const Answer&) const = default;
};

inline Whole choose(std::size_t n, std::size_t k) {
  Whole product = 1;
  for (std::size_t i = 0; i < k; ++i) product = product * Whole(n - i) / Whole(i + 1);
  return product;
}

/// A multiple of the series in powers of t, from the explicit sums for each basis.
inline Wholes powers_of(const Problem& problem) {
  Wholes c = scaled_to_whole(problem.coefficients);
  if (!problem.basis) return c;
  const std::size_t n = c.size() - 1;
  Wholes a(n + 1);
  for (std::size_t k = 0; k <= n; ++k) {
    const bool bernstein = problem.basis == Basis::bernstein;
    for (std::size_t j = 0; bernstein ? j <= n - k : 2 * j <= k; ++j) {
      const Whole term = j % 2 == 0 ? c[k] : -c[k];
      if (bernstein) {
        a[k + j] += term * choose(n, k) * choose(n - k, j);
      } else if (problem.basis == Basis::legendre) {
        a[k - 2 * j] += term * choose(k, j) * choose(2 * k - 2 * j, k) * (Whole(1) << (n - k));
      } else {
        a[k - 2 * j] +=
            term * (k == 0 ? Whole(2) : (Whole(k) * choose(k - j, j) << (k - 2 * j)) / Whole(k - j));
      }
    }
  }
  return a;
}

class Judge {
 public:
  explicit Judge(const Problem& problem) : problem_(problem), sturm_(powers_of(problem)) {}

  /// What is wrong, or nothing. `tiny` is the least subnormal number of the result's type.
  std::string objection(const Answer& answer, double eps, double tiny) const {
    const auto& [roots, radii, multiplicities] = answer;
    if (!std::is_sorted(roots.begin(), roots.end())) return "the roots are out of order";
    const Fraction low = at(problem_.low);
    const Fraction high = at(problem_.high);
    int unclaimed = sturm_.count(low, high);
    for (std::size_t first = 0, last = 0; first < roots.size(); first = last) {
      // Values whose intervals meet are judged together.
      Fraction from = at(roots[first], -radii[first]);
      Fraction to = from;
      for (; last < roots.size() && !is_below(to, at(roots[last], -radii[last])); ++last) {
        const double size = problem_.basis ? std::max(-problem_.low, problem_.high) : std::abs(roots[last]);
        if (!(radii[last] <= 4 * eps * size + 3 * tiny)) return "a radius is too large";
        if (roots[last] < problem_.low || roots[last] > problem_.high)
          return "a root is outside the interval";
        from = std::min(from, at(roots[last], -radii[last]), is_below);
        to = std::max(to, at(roots[last], radii[last]), is_below);
      }
      const auto values = static_cast<int>(last - first);
      const int held = sturm_.count(from, to);
      const bool within = is_below(low, from) && is_below(to, high);
      const int inside =
          within ? held : sturm_.count(std::max(from, low, is_below), std::min(to, high, is_below));
      if (values > held) return "a root is false, or outside its radius";
      if (values < inside) return "a root stands too few times";
      if (multiplicities[first] != values && (values == 1 || sturm_.count(from, to, 1) == 1))
        return "a multiplicity is wrong";
      unclaimed -= inside;
    }
    return unclaimed == 0 ? "" : "a root is lost";
  }

 private:
  static bool is_below(const Fraction& a, const Fraction& b) {
    return a.bottom == 0 && b.bottom == 0 ? a.top < b.top : a.top * b.bottom < b.top * a.bottom;
  }

  /// x + offset, exactly, in the variable of the basis.
  Fraction at(double x, double offset = 0) const {
    if (std::isinf(x)) return {x < 0 ? -1 : 1, 0};
    const Wholes w = scaled_to_whole(
        std::array{x, offset, problem_.basis ? problem_.low : 0, problem_.basis ? problem_.high : 1});
    const Whole from_low = w[0] + w[1] - w[2];
    const Whole width = w[3] - w[2];
    const bool centred = problem_.basis && problem_.basis != Basis::bernstein;
    return {centred ? from_low + from_low - width : from_low, width};
  }

  Problem problem_;
  Sturm sturm_;
};

}  // namespace rootnet::test
