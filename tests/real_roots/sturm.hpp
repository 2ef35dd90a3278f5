#pragma once

// Counts real roots exactly, by Sturm's theorem in whole numbers. It shares no code with the library.

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rootnet::test {

using Whole =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Wholes = std::vector<Whole>;

/// Finite doubles, all times one power of two that makes them whole.
inline Wholes scaled_to_whole(std::span<const double> values) {
  int least = 2000;
  for (const double x : values) least = x == 0 ? least : std::min(least, std::ilogb(x) - 52);
  Wholes whole;
  for (const double x : values) {
    const int unit = x == 0 ? least : std::ilogb(x) - 52;
    whole.push_back(Whole(static_cast<std::int64_t>(std::ldexp(x, -unit))) * (Whole(1) << (unit - least)));
  }
  return whole;
}

/// top / bottom with bottom >= 0, where 0 makes it infinite.
struct Fraction {
  Whole top;
  Whole bottom;
};

class Sturm {
 public:
  /// The last member of a chain is gcd(p, p'), which has each root once less often and gets the next chain.
  explicit Sturm(Wholes p) {
    for (trim(p); p.size() > 1; p = chains_.back().back()) chains_.push_back(chain_of(p));
  }

  /// With multiplicities, both ends included. With `depth` 1, each root counts once.
  int count(const Fraction& low, const Fraction& high, std::size_t depth = SIZE_MAX) const {
    int roots = 0;
    for (std::size_t i = 0; i < std::min(depth, chains_.size()); ++i)
      roots += sign_changes(chains_[i], low, -1) - sign_changes(chains_[i], high, 1);
    return roots;
  }

 private:
  static void trim(Wholes& p) {
    while (!p.empty() && p.back() == 0) p.pop_back();
  }

  static Wholes derivative(const Wholes& p) {
    Wholes slope;
    for (std::size_t k = 1; k < p.size(); ++k) slope.push_back(p[k] * Whole(k));
    return slope;
  }

  /// Negated remainders, scaled by positive numbers as in Collins' reduced sequence.
  static std::vector<Wholes> chain_of(const Wholes& p) {
    std::vector<Wholes> chain{p, derivative(p)};
    for (Whole divisor = 1; chain.back().size() > 1;) {
      const Wholes& b = chain.back();
      Wholes rest = chain[chain.size() - 2];
      Whole scale = 1;
      for (const Whole lead = abs(b.back()); rest.size() >= b.size(); scale *= lead) {
        const Whole quotient = b.back() < 0 ? -rest.back() : rest.back();
        rest.pop_back();
        for (Whole& term : rest) term *= lead;
        for (std::size_t k = 0; k + 1 < b.size(); ++k)
          rest[rest.size() + 1 - b.size() + k] -= quotient * b[k];
      }
      trim(rest);
      if (rest.empty()) break;
      for (Whole& term : rest) term = -term / divisor;
      divisor = scale;
      chain.push_back(rest);
    }
    return chain;
  }

  /// Just to the left of x for side -1, and just to the right for 1.
  static int sign_beside(const Wholes& p, const Fraction& x, int side) {
    Whole value = 0;
    Whole power = 1;
    for (std::size_t k = p.size(); k-- > 0; power *= x.bottom) value = value * x.top + p[k] * power;
    return value != 0 ? value.sign() : side * sign_beside(derivative(p), x, side);
  }

  static int sign_changes(const std::vector<Wholes>& chain, const Fraction& x, int side) {
    int changes = 0;
    int before = 0;
    for (const Wholes& p : chain) {
      const int sign = sign_beside(p, x, side);
      changes += sign * before < 0;
      before = sign;
    }
    return changes;
  }

  std::vector<std::vector<Wholes>> chains_;
};

}  // namespace rootnet::test
