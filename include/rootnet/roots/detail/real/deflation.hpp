#pragma once

// No error bound can prove a multiple root. But one at a round number, as whole coefficients and tangent rays
// tend to have, can be divided out without any rounding, which is much faster than the exact solver.

#include <rootnet/roots/detail/real/search.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace rootnet::detail::isolation {

enum class Remainder { zero, not_zero, rounded };

/// Divides by t - x, if that leaves no remainder and rounds nothing.
inline Remainder divide_exactly(std::vector<double>& a, double x) {
  using Word = DoubleWord<simd::Single<double>>;
  std::vector<double> quotient(a.size() - 1);
  double carry = a.back();
  for (std::size_t k = quotient.size(); k-- > 0;) {
    quotient[k] = carry;
    const Word product = Word::product(carry, x);
    const Word sum = Word::sum(product.high, a[k]);
    const bool underflows = carry != 0 && !(std::abs(product.high.values) > underflow_floor);
    if (underflows || product.low.values != 0 || sum.low.values != 0) return Remainder::rounded;
    carry = sum.high.values;
  }
  if (carry != 0) return Remainder::not_zero;
  a.swap(quotient);
  return Remainder::zero;
}

/// For a search that failed at the given place. Returns false, and writes nothing, if this does not help.
template <class Real>
ROOTNET_COLD bool write_deflated_roots(const Monomials& p, std::size_t zeros, double failed_at,
                                       SearchMemory& memory, RootWriter<Real>& writer) {
  constexpr int round_bits = 16;  // a search gets this close to a root of multiplicity up to 5
  constexpr Target target = Target::of<Real>();
  std::vector<double> a(p.first, p.first + p.degree + 1);
  std::vector<KnownRoot> known{{0, static_cast<int>(zeros)}};
  std::vector<double> may_repeat;  // known roots of which the quotient may have one more
  while (std::abs(failed_at) > target.smallest && std::abs(failed_at) < target.largest) {
    const int shift = round_bits - std::ilogb(failed_at);
    KnownRoot root{std::ldexp(std::round(std::ldexp(failed_at, shift)), -shift), 0};
    const auto is_beyond = [&](const KnownRoot& other) { return other.x >= root.x; };
    const auto place = std::find_if(known.begin(), known.end(), is_beyond);
    Remainder remainder{};
    while ((remainder = divide_exactly(a, root.x)) == Remainder::zero) ++root.multiplicity;
    if (remainder == Remainder::rounded) may_repeat.push_back(root.x);
    if (root.multiplicity == 0 || (place != known.end() && place->x == root.x)) return false;
    known.insert(place, root);

    Brackets brackets = memory.brackets();
    if (find_roots({{a.data(), a.size() - 1}}, {writer.low, writer.high, target}, brackets)) {
      for (const double other : may_repeat) {
        const auto repeats = [&](double x) { return std::abs(x - other) <= target.margin() * std::abs(x); };
        if (std::any_of(brackets.roots().begin(), brackets.roots().end(), repeats)) return false;
      }
      write_roots(brackets, known, writer);
      return true;
    }
    failed_at = brackets.failed_at;
  }
  return false;
}

}  // namespace rootnet::detail::isolation
