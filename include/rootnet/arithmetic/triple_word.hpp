#pragma once

// Sums of products in three times the precision of double, in lanes. docs/proofs.md bounds their error.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/simd.hpp>

#include <array>

namespace rootnet::detail {

/// The sum of its words, each of which collects the rounding errors of the one before.
template <class P>
using TripleWord = std::array<P, 3>;

/// The first two words are summed on top of offsets of four times their size. Successive totals are then
/// within a factor of two, so each rounding error is found exactly, and goes to the next word.
template <class P>
class TripleSum {
 public:
  /// The sizes bound the sum of the absolute values of all that the first and the second word will get.
  ROOTNET_INLINE TripleSum(const P& first_size, const P& second_size)
      : first_offset_(4 * first_size), second_offset_(4 * second_size) {}

  ROOTNET_INLINE void add(const P& x) { add_second(add_exactly(first_, x)); }
  ROOTNET_INLINE void add_low_words(const P& second, const P& third) {
    add_second(second);
    third_ += third;
  }

  ROOTNET_INLINE void add_product(const TripleWord<P>& a, const P& b) {
    const auto leading = DoubleWord<P>::product(a[0], b);
    add(leading.high);
    add_second(leading.low);
    const P next = mul_add(a[1], b, second_);
    third_ += mul_add(a[2], b, product_residual(a[1], b, second_ - next));
    second_ = next;
  }

  ROOTNET_INLINE TripleWord<P> total() const {
    return {first_ - first_offset_, second_ - second_offset_, third_};
  }

 private:
  /// Returns what the total could not take.
  ROOTNET_INLINE static P add_exactly(P& total, const P& x) {
    const P before = total;
    total += x;
    return x - (total - before);
  }

  ROOTNET_INLINE void add_second(const P& x) { third_ += add_exactly(second_, x); }

  P first_offset_;
  P second_offset_;
  P first_ = first_offset_;
  P second_ = second_offset_;
  P third_ = -0.0;  // unlike +0, adding to it is free
};

}  // namespace rootnet::detail
