#pragma once

// Taylor models of a polynomial, by Horner's rule. See "Models of a polynomial" in docs/proofs.md.

#include <rootnet/roots/detail/real/taylor_model.hpp>

#include <cstddef>
#include <type_traits>

namespace rootnet::detail::isolation {

/// Every coefficient counts as at least this large in an error bound, which then covers underflow too.
inline constexpr double underflow_floor = 0x1p-800;

/// Ascending coefficients. If they are not doubles, `lower` has the second words of all, then the third.
struct Coefficients {
  const double* first;
  std::size_t degree;
  const double* lower = nullptr;

  ROOTNET_INLINE const double* words(std::size_t level) const {
    return level == 0 ? first : lower + (level - 1) * (degree + 1);
  }
};

/// The error of Horner's rule in `Words` words, as a share of sum |a_k| |x|^k.
template <std::size_t Words>
constexpr double horner_error(std::size_t degree) {
  return power<Words>(5 * u * static_cast<double>(static_cast<int>(degree) + 1));
}

/// Loops over the terms of a model are unrolled, but for those of a whole cell in several words: they are
/// rare.
template <std::size_t Count, std::size_t Words>
inline constexpr std::conditional_t<(Words > 1 && Count > 2), std::size_t, Fixed<Count>> loop_count =
    Fixed<Count>{};

/// A polynomial whose first and last coefficients are not zero. Large x are reached as small y = 1 / x, in
/// the reversed polynomial y^n p(1 / y).
struct Monomials : Coefficients {
  /// An evaluation costs little more than one of the model, so the first guess need not be improved on that.
  static constexpr int steps_on_model = 0;

  /// What the accuracy of a root near x is relative to.
  template <class P>
  ROOTNET_INLINE static P scale(const P& x) {
    return abs(x);
  }

  /// The half-width of a model for Newton's last step.
  template <class P>
  ROOTNET_INLINE static P reach(const P& x) {
    return max(abs(x), P(0x1p-500)) * 0x1p-20;
  }

  template <std::size_t Words, class P>
  ROOTNET_INLINE Compensated<P, Words> coefficient(std::size_t k, const typename P::Mask& reversed) const {
    Compensated<P, Words> a(select(reversed, P(first[degree - k]), P(first[k])));
    if (Words > 1 && lower != nullptr) {
      ROOTNET_UNROLL
      for (std::size_t i = 1; i < Words; ++i)
        a.word[i] = select(reversed, P(words(i)[degree - k]), P(words(i)[k]));
    }
    return a;
  }

  template <std::size_t Degree, std::size_t Words, class P>
  ROOTNET_INLINE TaylorModel<P, Degree> model(const P& centre, const P& half,
                                              const typename P::Mask& reversed) const {
    const P radius = abs(centre) + half;
    Compensated<P, Words> d[Degree + 1];
    ROOTNET_UNROLL
    for (auto& term : d) term = Compensated<P, Words>(P(0));
    d[0] = coefficient<Words, P>(degree, reversed);
    P majorant = max(abs(d[0].word[0]), P(underflow_floor));
    P dropped = 0;

    // Each step multiplies by centre + e, as a polynomial in e, and drops the term of degree Degree + 1.
    for (std::size_t k = degree; k-- > 0;) {
      const auto a = coefficient<Words, P>(k, reversed);
      dropped = mul_add(dropped, radius, abs(d[Degree].rounded()));
      count_down(loop_count<Degree, Words>, [&](std::size_t j) ROOTNET_INLINE_LAMBDA {
        d[j + 1] = d[j].plus_product(d[j + 1], centre);
      });
      d[0] = a.plus_product(d[0], centre);
      majorant = mul_add(majorant, radius, max(abs(a.word[0]), P(underflow_floor)));
    }

    TaylorModel<P, Degree> result;
    P half_power = half;
    result.t[0] = d[0].rounded();
    ROOTNET_UNROLL
    for (std::size_t j = 1; j <= Degree; ++j, half_power *= half) result.t[j] = d[j].rounded() * half_power;
    result.rounding = majorant * horner_error<Words>(degree);
    result.truncation = 1.01 * dropped * half_power;
    result.growth = mul_add(half / radius, P(static_cast<int>(degree)), P(Degree + 1.01));
    return result;
  }
};

}  // namespace rootnet::detail::isolation
