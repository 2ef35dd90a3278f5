#pragma once

// Polynomials modulo a prime, as far as square-free factoring needs them.

#include <rootnet/arithmetic/modular.hpp>
#include <rootnet/simd/isa.hpp>

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Ascending, with no zero at the top.
using Residues = std::vector<PrimeField::Residue>;

struct ModularPolynomials {
  PrimeField field;
  const std::function<bool()>& keep_going;  ///< Once it says no, the results mean nothing.

  static void trim(Residues& a) {
    while (!a.empty() && a.back() == 0) a.pop_back();
  }

  ROOTNET_NOINLINE Residues derivative(const Residues& a) const {
    Residues slope(a.size() - 1);
    PrimeField::Residue k = 0;
    for (std::size_t i = 0; i < slope.size(); ++i)
      slope[i] = field.multiply(a[i + 1], k = field.add(k, field.one()));
    return slope;
  }

  /// Euclid's algorithm. Scaling the dividend in each step saves inverting the divisor.
  ROOTNET_NOINLINE Residues gcd(Residues a, Residues b) const {
    const PrimeField f = field;  // a copy, which the stores below cannot change
    for (; b.size() > 1; a.swap(b)) {
      for (; a.size() >= b.size(); trim(a)) {
        if (a.size() % 256 == 0 && !keep_going()) return {f.one()};
        const std::size_t shift = a.size() - b.size();
        const PrimeField::Residue scale = b.back();
        const PrimeField::Residue factor = f.negate(a.back());
        for (std::size_t i = 0; i < shift; ++i) a[i] = f.multiply(scale, a[i]);
        for (std::size_t i = 0; i < b.size(); ++i)
          a[shift + i] = f.combine(scale, a[shift + i], factor, b[i]);
      }
    }
    if (!b.empty()) return {f.one()};
    const PrimeField::Residue inverse = f.invert(a.back());
    for (PrimeField::Residue& term : a) term = f.multiply(term, inverse);
    return a;
  }

  /// Divides by a monic factor.
  ROOTNET_NOINLINE void divide(Residues& a, const Residues& factor) const {
    const PrimeField f = field;
    const std::size_t degree = factor.size() - 1;
    if (degree == 0 || a.empty()) return;
    for (std::size_t top = a.size(); top-- > degree;) {
      const PrimeField::Residue minus = f.negate(a[top]);
      for (std::size_t i = 0; i < degree && minus != 0; ++i)
        a[top - degree + i] = f.add(a[top - degree + i], f.multiply(minus, factor[i]));
    }
    a.erase(a.begin(), a.begin() + static_cast<std::ptrdiff_t>(degree));
  }

  /// Yun's algorithm (1976): the monic f_1, f_2, ..., without repeated or common roots, for which a is a
  /// multiple of f_1 f_2^2 f_3^3 ... Returns none if a has no repeated root itself.
  ROOTNET_NOINLINE std::vector<Residues> square_free_factors(Residues a) const {
    std::vector<Residues> factors;
    Residues rest = derivative(a);
    const Residues repeated = gcd(a, rest);
    if (repeated.size() == 1) return factors;
    divide(a, repeated);
    divide(rest, repeated);
    while (a.size() > 1 && keep_going()) {
      const Residues slope = derivative(a);
      rest.resize(slope.size());
      for (std::size_t i = 0; i < slope.size(); ++i) rest[i] = field.subtract(rest[i], slope[i]);
      trim(rest);
      factors.push_back(gcd(a, rest));
      divide(a, factors.back());
      divide(rest, factors.back());
    }
    return factors;
  }
};

}  // namespace rootnet::detail
