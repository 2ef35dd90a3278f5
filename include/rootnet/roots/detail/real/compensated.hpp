#pragma once

// Sums of products in one, two or three times the precision of double, so that each evaluation is written
// once for all three.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/simd/pack.hpp>

#include <cstddef>
#include <type_traits>

#if defined(__GNUC__)
#define ROOTNET_UNROLL _Pragma("GCC unroll 8")
#else
#define ROOTNET_UNROLL
#endif

namespace rootnet::detail::isolation {

/// The unit roundoff of double.
inline constexpr double u = 0x1p-53;

/// The sum of its words, each of which collects the rounding errors of the one before.
template <class P, std::size_t Words>
struct Compensated {
  P word[Words];

  Compensated() = default;
  ROOTNET_INLINE explicit Compensated(const P& x) {
    word[0] = x;
    ROOTNET_UNROLL
    for (std::size_t i = 1; i < Words; ++i) word[i] = -0.0;  // unlike +0, adding to it is free
  }

  /// Adds x to the word `level`, and each rounding error to the next one.
  ROOTNET_INLINE void add(std::size_t level, const P& x) {
    P rest = x;
    ROOTNET_UNROLL
    for (std::size_t i = level; i + 1 < Words; ++i) {
      const auto sum = DoubleWord<P>::sum(word[i], rest);
      word[i] = sum.high;
      rest = sum.low;
    }
    word[Words - 1] += rest;
  }

  ROOTNET_INLINE Compensated plus_product(const Compensated& a, const P& b) const {
    Compensated sum = *this;
    sum.add_product<0>(a, b);
    return sum;
  }

  ROOTNET_INLINE Compensated plus_product(const Compensated& a, const Compensated& b) const {
    Compensated sum = plus_product(a, b.word[0]);
    if constexpr (Words > 1) sum.template add_product<1>(a, b.word[1]);
    if constexpr (Words > 2) sum.template add_product<2>(a, b.word[2]);
    return sum;
  }

  ROOTNET_INLINE Compensated operator-() const {
    Compensated negated;
    ROOTNET_UNROLL
    for (std::size_t i = 0; i < Words; ++i) negated.word[i] = -word[i];
    return negated;
  }

  ROOTNET_INLINE P rounded() const {
    P sum = word[0];
    ROOTNET_UNROLL
    for (std::size_t i = 1; i < Words; ++i) sum += word[i];
    return sum;
  }

  /// The sum of |word i| / u^i. An operation errs by a small multiple of u^Words times that of its operands.
  ROOTNET_INLINE P weight() const {
    P sum = abs(word[Words - 1]);
    ROOTNET_UNROLL
    for (std::size_t i = 1; i < Words; ++i) sum = mul_add(sum, P(1 / u), abs(word[Words - 1 - i]));
    return sum;
  }

 private:
  /// Adds a b, for a `b` of the size of word `Level`.
  template <std::size_t Level>
  ROOTNET_INLINE void add_product(const Compensated& a, const P& b) {
    ROOTNET_UNROLL
    for (std::size_t i = Level; i + 1 < Words; ++i) {
      const auto product = DoubleWord<P>::product(a.word[i - Level], b);
      add(i, product.high);
      add(i + 1, product.low);
    }
    word[Words - 1] = mul_add(a.word[Words - 1 - Level], b, word[Words - 1]);
  }
};

/// Calls `body(k)` for k from count - 1 down to 0: unrolled if the count is a type's constant, else not.
template <class Count, class Body>
ROOTNET_INLINE void count_down(Count count, const Body& body) {
  if constexpr (std::is_integral_v<Count>) {
    for (std::size_t k = count; k-- > 0;) body(k);
  } else {
    ROOTNET_UNROLL
    for (std::size_t done = 0; done < Count::value; ++done) body(Count::value - 1 - done);
  }
}

template <std::size_t N>
using Fixed = std::integral_constant<std::size_t, N>;

template <std::size_t Less, class Count>
constexpr auto minus(Count count) {
  if constexpr (std::is_integral_v<Count>) {
    return count - Less;
  } else {
    return Fixed<Count::value - Less>{};
  }
}

template <std::size_t Exponent>
constexpr double power(double x) {
  if constexpr (Exponent == 0) {
    return 1;
  } else {
    return x * power<Exponent - 1>(x);
  }
}

}  // namespace rootnet::detail::isolation
