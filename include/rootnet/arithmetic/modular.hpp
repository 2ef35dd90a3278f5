#pragma once

// Arithmetic modulo primes just below 2^31, in Montgomery's form, which needs no division.

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace rootnet::detail {

/// The residue of x is kept as x 2^32 modulo q.
class PrimeField {
 public:
  using Residue = std::uint32_t;

  /// For an odd q below 2^31.
  constexpr explicit PrimeField(std::uint32_t q)
      : q_(q), inverse_(q), radix_squared_((0 - std::uint64_t{q}) % q) {
    // Newton's method doubles the right bits of 1 / q modulo 2^32, from three.
    for (int step = 0; step < 4; ++step) inverse_ *= 2 - q * inverse_;
  }

  /// The primes are those of the form 4 k + 1, modulo which -1 has a square root. This is the largest.
  static constexpr PrimeField first() { return PrimeField(2'147'483'629); }

  constexpr PrimeField next() const {
    PrimeField field(q_ - 4);
    while (!field.is_prime()) field = PrimeField(field.q_ - 4);
    return field;
  }

  constexpr std::uint32_t modulus() const { return q_; }

  /// For x below q 2^32.
  constexpr Residue of(std::uint64_t x) const { return reduce(std::uint64_t{reduce(x)} * radix_cubed()); }

  /// The integer of least size with this residue.
  constexpr std::int64_t value(Residue x) const {
    const std::int64_t plain = reduce(x);
    return 2 * plain > q_ ? plain - q_ : plain;
  }

  constexpr Residue negate(Residue x) const { return x == 0 ? 0 : q_ - x; }
  constexpr Residue add(Residue x, Residue y) const { return x + y >= q_ ? x + y - q_ : x + y; }
  constexpr Residue subtract(Residue x, Residue y) const { return add(x, negate(y)); }
  constexpr Residue multiply(Residue x, Residue y) const { return reduce(std::uint64_t{x} * y); }

  /// a x + b y.
  constexpr Residue combine(Residue a, Residue x, Residue b, Residue y) const {
    return reduce(std::uint64_t{a} * x + std::uint64_t{b} * y);
  }

  constexpr Residue power(Residue x, std::uint64_t exponent) const {
    Residue result = one();
    for (; exponent != 0; exponent /= 2, x = multiply(x, x)) {
      if (exponent % 2 == 1) result = multiply(result, x);
    }
    return result;
  }

  /// By Euclid's algorithm, for x other than zero.
  constexpr Residue invert(Residue x) const {
    std::int64_t factor = 1;
    std::int64_t factor_before = 0;
    for (std::uint32_t before = q_; x > 1;) {
      factor_before = std::exchange(factor, factor_before - before / x * factor);
      before = std::exchange(x, before % x);
    }
    return reduce(static_cast<std::uint64_t>(factor < 0 ? factor + q_ : factor) * radix_cubed());
  }

  constexpr Residue one() const { return reduce(radix_squared_); }

  /// A square root of -1.
  constexpr Residue imaginary_unit() const {
    for (std::uint64_t base = 2;; ++base) {
      const Residue root = power(of(base), q_ / 4);
      if (multiply(root, root) == negate(one())) return root;
    }
  }

 private:
  /// x / 2^32 modulo q, for x below q 2^32.
  constexpr Residue reduce(std::uint64_t x) const {
    const std::uint64_t multiple = std::uint64_t{static_cast<std::uint32_t>(x) * inverse_} * q_;
    const auto difference = static_cast<std::uint32_t>((x >> 32) - (multiple >> 32));
    return x >> 32 < multiple >> 32 ? difference + q_ : difference;
  }

  constexpr std::uint64_t radix_cubed() const { return reduce(radix_squared_ * radix_squared_); }

  /// The test of Miller and Rabin. These three bases decide every number below 2^32 (Jaeschke, 1993).
  constexpr bool is_prime() const {
    for (const std::uint64_t base : {2U, 7U, 61U}) {
      std::uint32_t exponent = q_ - 1;
      while (exponent % 2 == 0) exponent /= 2;
      Residue x = power(of(base), exponent);
      if (x == one()) continue;
      for (; x != negate(one()) && exponent < q_ / 2; exponent *= 2) x = multiply(x, x);
      if (x != negate(one())) return false;
    }
    return true;
  }

  std::uint32_t q_;
  std::uint32_t inverse_;
  std::uint64_t radix_squared_;
};

}  // namespace rootnet::detail
