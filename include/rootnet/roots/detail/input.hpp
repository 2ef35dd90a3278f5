#pragma once

// The coefficients as the pipeline sees them, whatever type they came in and whatever type the roots will
// have.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace rootnet::detail {

/// A view of exact ascending coefficients, as doubles or as dyadic numbers. Complex ones take two places
/// each.
class Input {
 public:
  Input(std::span<const double> parts, bool is_complex) : Input(parts.size(), is_complex) {
    doubles_ = parts.data();
  }
  Input(std::span<const Dyadic> parts, bool is_complex) : Input(parts.size(), is_complex) {
    dyadics_ = parts.data();
  }

  std::size_t degree() const { return degree_; }
  bool is_real() const { return parts_ == 1; }
  /// One for real coefficients, else two.
  std::size_t parts() const { return parts_; }

  bool is_zero(std::size_t k) const {
    const auto zero = [&](std::size_t i) {
      return doubles_ ? doubles_[i] == 0 : dyadics_[i].mantissa.is_zero();
    };
    return zero(at(k, 0)) && zero(at(k, parts_ - 1));
  }

  /// Null unless the coefficients are doubles.
  const double* in_double(std::size_t k) const { return doubles_ ? doubles_ + at(k, 0) : nullptr; }

  /// Part 0 is the real part of a_k, and part 1 the imaginary.
  ROOTNET_NOINLINE Dyadic exact(std::size_t k, std::size_t part) const {
    if (part >= parts_) return {};
    return doubles_ ? to_dyadic(doubles_[at(k, part)]) : dyadics_[at(k, part)];
  }

  /// The q with p(x) = x^zeros q(x^power).
  Input reduced(std::size_t zeros, std::size_t power) const {
    Input q = *this;
    q.first_ = at(zeros, 0);
    q.stride_ *= power;
    q.degree_ = (degree_ - zeros) / power;
    return q;
  }

  /// The coefficients rounded to three words, for the stages that work in lanes.
  Terms terms(Scratch& scratch) const {
    const std::span all(scratch.take<Term>(degree_ + 1), degree_ + 1);
    bool has_low_words = false;
    for (std::size_t k = 0; k <= degree_; ++k) {
      Term& a = all[k];
      a = {{}, {}, 0, Term::exponent_of_zero};
      if (is_zero(k)) continue;
      if (doubles_) {
        set_term(a, doubles_[at(k, 0)], is_real() ? 0 : doubles_[at(k, 1)]);
      } else {
        has_low_words = set_term(a, exact(k, 0), exact(k, 1)) || has_low_words;
      }
      a.modulus = is_real() ? std::abs(a.re[0]) : std::sqrt(a.re[0] * a.re[0] + a.im[0] * a.im[0]);
    }
    return {all, is_real(), has_low_words};
  }

 private:
  Input(std::size_t count, bool is_complex) : parts_(is_complex ? 2 : 1), degree_(count / parts_ - 1) {}

  std::size_t at(std::size_t k, std::size_t part) const { return first_ + k * stride_ + part; }

  static void set_term(Term& a, double re, double im) {
    const int exponent = binary_exponent(std::max(std::abs(re), std::abs(im))) - 1;
    a.re[0] = times_power_of_two(re, -exponent);
    a.im[0] = times_power_of_two(im, -exponent);
    a.exponent = exponent;
  }

  /// Returns whether the first words leave anything out.
  ROOTNET_COLD static bool set_term(Term& a, const Dyadic& re, const Dyadic& im) {
    constexpr int word_bits = std::numeric_limits<double>::digits;
    const std::int64_t top = re.mantissa.is_zero()   ? im.top()
                             : im.mantissa.is_zero() ? re.top()
                                                     : std::max(re.top(), im.top());
    a.exponent = static_cast<double>(top - 1);
    const auto split = [&](const Dyadic& x, TripleWord<double>& words) {
      int below = 0;
      for (double& word : words) {
        below += word_bits;
        word = x.field(top - below, word_bits) * two_to(1 - below);
      }
      const std::int64_t dropped = top - word_bits - x.exponent;
      return dropped > 0 && shifted(shifted(x.mantissa, -dropped), dropped) != x.mantissa;
    };
    const bool longer = split(re, a.re);
    return split(im, a.im) || longer;
  }

  const double* doubles_ = nullptr;
  const Dyadic* dyadics_ = nullptr;
  std::size_t parts_;
  std::size_t degree_;
  std::size_t first_ = 0;
  std::size_t stride_ = parts_;
};

}  // namespace rootnet::detail
