#pragma once

// Square-free factoring over the integers or the Gaussian integers: factor modulo primes, lift by the Chinese
// remainder theorem, and multiply back to be sure. docs/proofs.md has the argument.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/modular.hpp>
#include <rootnet/polynomial/detail/modular_polynomial.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/roots/detail/input.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet::detail {

struct Factor {
  std::vector<Dyadic> parts;  ///< Whole numbers, laid out as in Input.
  int multiplicity = 0;
};

inline PrimeField::Residue residue_of(const BigInt& x, const PrimeField& field) {
  constexpr int piece_bits = 30;
  const PrimeField::Residue radix = field.of(std::uint64_t{1} << piece_bits);
  PrimeField::Residue size = 0;
  for (std::int64_t first = bit_length(x) / piece_bits * piece_bits; first >= 0; first -= piece_bits)
    size = field.add(field.multiply(size, radix),
                     field.of(bits_at(x, first) % (std::uint64_t{1} << piece_bits)));
  return x.sign() < 0 ? field.negate(size) : size;
}

class SquareFreeFactoring {
 public:
  SquareFreeFactoring(const Input& input, const std::function<bool()>& keep_going)
      : width_(input.parts()), keep_going_(keep_going), parts_(width_ * (input.degree() + 1)) {
    // The coefficients are whole numbers in the unit of the lowest bit among them.
    std::int64_t unit = std::numeric_limits<std::int64_t>::max();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i] = input.exact(i / width_, i % width_);
      if (!parts_[i].mantissa.is_zero()) unit = std::min(unit, parts_[i].exponent);
    }
    for (Dyadic& part : parts_) part.exponent = part.mantissa.is_zero() ? 0 : part.exponent - unit;
  }

  /// No factors if there is no multiple root, and nothing if the search was given up.
  std::optional<std::vector<Factor>> run() {
    for (PrimeField field = PrimeField::first(); keep_going_(); field = field.next()) {
      // A complex coefficient has an image for each square root of -1, and the two give back its parts.
      const PrimeField::Residue unit = width_ == 2 ? field.imaginary_unit() : 0;
      const std::optional<Images> first = factor_image(field, unit);
      if (!keep_going_()) break;
      if (first && first->empty()) return std::vector<Factor>{};
      if (longest(parts_) > max_precision_bits / 4) break;
      const std::optional<Images> second =
          width_ == 2 ? factor_image(field, field.negate(unit)) : std::nullopt;
      if (!first || (width_ == 2 && !(second && same_degrees(*first, *second)))) continue;
      if (!lift(field, unit, *first, second ? *second : *first)) continue;
      if (std::vector<Factor> factors = primitive_factors(); multiply_back(factors)) return factors;
    }
    return std::nullopt;
  }

 private:
  /// Element i has the roots of multiplicity i + 1.
  using Images = std::vector<Residues>;

  static std::int64_t longest(const std::vector<Dyadic>& parts) {
    std::int64_t bits = 0;
    for (const Dyadic& part : parts) bits = std::max(bits, part.top());
    return bits;
  }

  static bool same_degrees(const Images& a, const Images& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const Residues& f, const Residues& g) { return f.size() == g.size(); });
  }

  static std::size_t distinct_roots(const Images& images) {
    std::size_t count = 0;
    for (const Residues& image : images) count += image.size() - 1;
    return count;
  }

  /// The factors modulo a prime, each scaled to the polynomial's own leading coefficient, as a true factor
  /// can be without fractions. Nothing, if the prime divides that coefficient.
  ROOTNET_NOINLINE std::optional<Images> factor_image(const PrimeField& field,
                                                      PrimeField::Residue unit) const {
    Residues a(parts_.size() / width_);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const PrimeField::Residue scale =
          field.power(field.of(2), static_cast<std::uint64_t>(parts_[i].exponent));
      const PrimeField::Residue part = field.multiply(residue_of(parts_[i].mantissa, field), scale);
      a[i / width_] = i % width_ == 0 ? part : field.add(a[i / width_], field.multiply(part, unit));
    }
    const PrimeField::Residue leading = a.back();
    if (leading == 0) return std::nullopt;
    Images images = ModularPolynomials{field, keep_going_}.square_free_factors(std::move(a));
    for (Residues& image : images) {
      for (PrimeField::Residue& term : image) term = field.multiply(term, leading);
    }
    return images;
  }

  /// Takes in the images modulo one more prime. Returns whether the lifted coefficients are well below the
  /// product of the primes, as they will be once they are right.
  ROOTNET_COLD bool lift(const PrimeField& field, PrimeField::Residue unit, const Images& first,
                         const Images& second) {
    // An unlucky prime makes distinct roots equal, and never parts equal ones.
    if (distinct_roots(first) > distinct_roots(pattern_)) {
      pattern_ = first;
      modulus_ = 1;
      lifted_.assign(width_ * (distinct_roots(first) + first.size()), {});
    }
    if (!same_degrees(first, pattern_)) return false;
    const PrimeField::Residue per_modulus = field.invert(residue_of(modulus_, field));
    const PrimeField::Residue half = field.of(field.modulus() / 2 + 1);
    Dyadic* next = lifted_.data();
    const auto extend = [&](PrimeField::Residue twice) {
      BigInt& x = (next++)->mantissa;
      const PrimeField::Residue miss = field.subtract(field.multiply(twice, half), residue_of(x, field));
      x += modulus_ * BigInt(field.value(field.multiply(miss, per_modulus)));
    };
    for (std::size_t i = 0; i < first.size(); ++i) {
      for (std::size_t k = 0; k < first[i].size(); ++k) {
        extend(field.add(first[i][k], second[i][k]));
        if (width_ == 2) extend(field.multiply(field.subtract(second[i][k], first[i][k]), unit));
      }
    }
    modulus_ = modulus_ * BigInt(field.modulus());
    return longest(lifted_) + 4 < bit_length(modulus_);
  }

  /// The lifted factors that have roots, each divided by the common divisor of its parts.
  ROOTNET_COLD std::vector<Factor> primitive_factors() const {
    std::vector<Factor> factors(pattern_.size());
    std::size_t count = 0;
    auto next = lifted_.begin();
    for (std::size_t i = 0; i < pattern_.size(); ++i) {
      const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(width_ * pattern_[i].size()));
      if (pattern_[i].size() == 1) continue;
      Factor& factor = factors[count++] = {{first, next}, static_cast<int>(i + 1)};
      BigInt content = 0;
      for (const Dyadic& part : factor.parts) content = common_divisor(part.mantissa, content);
      for (Dyadic& part : factor.parts) part.mantissa = divided(part.mantissa, content).quotient;
    }
    factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(count), factors.end());
    return factors;
  }

  /// The sum of a_k 2^(bits (k - first)) over a range of k, or with `times_power` that of k a_k.
  ROOTNET_COLD GridPoint packed(const std::vector<Dyadic>& parts, std::size_t first, std::size_t last,
                                std::int64_t bits, bool times_power) const {
    // Horner's rule has the least overhead, and halving keeps the time from growing with the square.
    if (constexpr std::size_t few = 32; last - first <= few) {
      GridPoint sum;
      for (std::size_t i = width_ * last; i-- > width_ * first;) {
        BigInt& part = i % width_ == 0 ? sum.re : sum.im;
        const BigInt a = parts[i].in_units(0);
        shift(part, bits);
        part += times_power ? a * BigInt(i / width_) : a;
      }
      return sum;
    }
    const std::size_t middle = (first + last) / 2;
    GridPoint upper = packed(parts, middle, last, bits, times_power);
    upper.exponent = bits * static_cast<std::int64_t>(middle - first);
    return packed(parts, first, middle, bits, times_power) + upper;
  }

  /// p is a constant times the product of the f^m exactly if p' / p is the sum of the m f' / f. Over a common
  /// denominator that is an equation of polynomials, which holds if it does at a power of two far above their
  /// coefficients (Kronecker).
  ROOTNET_COLD bool multiply_back(const std::vector<Factor>& factors) const {
    const auto bits_of = [](std::size_t count) { return static_cast<std::int64_t>(std::bit_width(count)); };
    std::int64_t bits = longest(parts_) + bits_of(parts_.size()) + 4;
    for (const Factor& factor : factors) bits += longest(factor.parts) + bits_of(factor.parts.size());
    const auto at_power_of_two = [&](const std::vector<Dyadic>& parts, bool times_power) {
      return packed(parts, 0, parts.size() / width_, bits, times_power);
    };
    GridPoint numerator;
    GridPoint denominator;
    for (const Factor& factor : factors) {
      if (factor.parts.back().mantissa.is_zero() &&
          factor.parts[factor.parts.size() - width_].mantissa.is_zero())
        return false;
      const GridPoint value = at_power_of_two(factor.parts, false);
      const GridPoint slope = at_power_of_two(factor.parts, true) * GridPoint(factor.multiplicity, 0, 0);
      const bool is_first = &factor == factors.data();
      numerator = is_first ? slope : numerator * value + slope * denominator;
      denominator = is_first ? value : denominator * value;
    }
    const GridPoint left = at_power_of_two(parts_, true) * denominator;
    const GridPoint right = at_power_of_two(parts_, false) * numerator;
    return left.re == right.re && left.im == right.im;
  }

  std::size_t width_;
  const std::function<bool()>& keep_going_;
  std::vector<Dyadic> parts_;
  Images pattern_;
  std::vector<Dyadic> lifted_;
  BigInt modulus_;
};

/// The factors f_m with p = c f_1 f_2^2 f_3^3 ..., which have no repeated or common roots. There are none if
/// p has no multiple root. Returns nothing if cancelled, or if the coefficients span over 2^18 bits.
inline std::optional<std::vector<Factor>> square_free_factors(const Input& p,
                                                              const std::function<bool()>& keep_going) {
  return SquareFreeFactoring(p, keep_going).run();
}

}  // namespace rootnet::detail
