#pragma once

// Taylor models of a Chebyshev or Legendre series on [-1, 1], by Clenshaw's recurrence. See "Models of a
// series" in docs/proofs.md.

#include <rootnet/polynomial/basis.hpp>
#include <rootnet/roots/detail/real/monomials.hpp>

#include <array>
#include <cmath>
#include <cstddef>

namespace rootnet::detail::isolation {

/// The error of Clenshaw's recurrence in 1, 2 and 3 words, as a share of the weights of all its terms.
inline constexpr std::array<double, 3> clenshaw_error{0x1p6 * u, 0x1p12 * power<2>(u), 0x1p20 * power<3>(u)};

/// The basis obeys f_(k+1) = (1 + beta_k) x f_k - beta_k f_(k-1), with beta_0 = 0. After that, beta_k is 1
/// for Chebyshev's polynomials and k / (k + 1) for Legendre's.
template <Basis B>
struct Orthogonal : Coefficients {
  static constexpr int steps_on_model = 2;

  /// Legendre's 1 + beta_k and -beta_(k+1), in three words each.
  using Factors = std::array<double, 6>;
  const Factors* factors;

  static Factors legendre_factors(std::size_t k) {
    Factors words{};
    const auto divide = [](double rest, double divisor, double* quotient) {
      for (std::size_t i = 0; i < 3; ++i) {
        quotient[i] = rest / divisor;
        rest = std::fma(-quotient[i], divisor, rest);
      }
    };
    const auto next = static_cast<double>(k + 1);
    divide(2 * next - 1, next, words.data());
    divide(-next, next + 1, words.data() + 3);
    return words;
  }

  template <class P>
  ROOTNET_INLINE static P scale(const P& /*x*/) {
    return 1;
  }

  /// Models hold up to 1 / (8 n^2) beyond the domain.
  template <class P>
  ROOTNET_INLINE P reach(const P& /*x*/) const {
    return 1 / (32 * power<2>(static_cast<double>(degree)));
  }

  template <std::size_t Degree, std::size_t Words, class P>
  ROOTNET_INLINE TaylorModel<P, Degree> model(const P& centre, const P& half,
                                              const typename P::Mask& /*reversed*/) const {
    using Number = Compensated<P, Words>;
    const auto number = [](const double* word) ROOTNET_INLINE_LAMBDA {
      Number x{P(*word)};
      ROOTNET_UNROLL
      for (std::size_t i = 1; i < Words; ++i) x.word[i] = word[i];
      return x;
    };
    const Number zero{P(-0.0)};
    Number last[Degree + 1];    // b_(k+1), as a polynomial in s
    Number before[Degree + 1];  // b_(k+2)
    ROOTNET_UNROLL
    for (std::size_t j = 0; j <= Degree; ++j) last[j] = before[j] = zero;
    P weight = underflow_floor;
    P dropped = 0;

    for (std::size_t k = degree + 1; k-- > 0;) {
      Number c{P(first[k])};
      if (Words > 1 && lower != nullptr) {
        ROOTNET_UNROLL
        for (std::size_t i = 1; i < Words; ++i) c.word[i] = words(i)[k];
      }
      const P factor = B == Basis::chebyshev && k > 0 ? 2 : 1;
      const P x = factor * centre;
      const P h = factor * half;
      dropped += abs(last[Degree].rounded());
      P step_weight = -0.0;
      count_down(loop_count<Degree + 1, Words>, [&](std::size_t j) ROOTNET_INLINE_LAMBDA {
        Number b = B == Basis::chebyshev ? -before[j] : zero;
        if (j > 0) b = b.plus_product(last[j - 1], h);
        if constexpr (B == Basis::chebyshev) {
          if (j == 0)
            count_down(Fixed<Words>{}, [&](std::size_t i) ROOTNET_INLINE_LAMBDA { b.add(i, c.word[i]); });
          b = b.plus_product(last[j], x);
        } else {
          b = (j == 0 ? c : zero)
                  .plus_product(before[j], number(&factors[k][3]))
                  .plus_product(b.plus_product(last[j], x), number(&factors[k][0]));
        }
        before[j] = last[j];
        last[j] = b;
        step_weight += b.weight();
      });
      weight += step_weight;
    }

    // Bernstein's and Markov's inequalities bound the slopes of the basis.
    const auto order = static_cast<double>(degree);
    const P outermost = abs(centre) + half;
    const P frequency = order / sqrt(max(1 - outermost * outermost, P(1 / (order * order))));
    TaylorModel<P, Degree> result;
    ROOTNET_UNROLL
    for (std::size_t j = 0; j <= Degree; ++j) result.t[j] = last[j].rounded();
    result.rounding = weight * clenshaw_error[Words - 1];
    result.truncation = 2.3 * half * dropped;
    result.growth = mul_add(1.5 * half, frequency, P(Degree + 1));
    return result;
  }
};

}  // namespace rootnet::detail::isolation
