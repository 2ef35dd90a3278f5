#pragma once

// The short way from a bracket to a proved root, for polynomials that are not ill-conditioned: Halley's
// method, and one step of Newton's in twice the precision. See "A root in its bracket" in docs/proofs.md.

#include <rootnet/roots/detail/real/brackets.hpp>
#include <rootnet/roots/detail/real/monomials.hpp>

#include <cstddef>
#include <type_traits>

namespace rootnet::detail::isolation {

/// Whether there is a root within target.unit / 4 of x + step, relative to x. `lever` is x p'(x), `majorant`
/// is sum |a_k| |x|^k, and `value_error` is the share of it by which p(x) may be off.
template <class P>
ROOTNET_INLINE typename P::Mask proves_root(const P& relative_step, const P& lever, const P& majorant,
                                            double value_error, std::size_t degree, const Target& target) {
  const double terms = static_cast<int>(degree) + 1;
  const P extent = abs(relative_step) + target.unit;
  const P remainder = extent * mul_add(extent, P(0.55 * terms * terms), P(4 * u * terms * terms));
  return (majorant * (remainder + value_error) < abs(lever) * (0.24 * target.unit)) & (abs(lever) < infinity);
}

/// Works on the `wanted` lanes, whose results do not depend on the others. `coefficient(k)` gives each lane's
/// own, in two words. The degree is at least 2. A guess from a narrow cell needs one step less.
template <class P, class Degree, class Coefficient>
ROOTNET_INLINE LastStep<P> polish(Degree degree, const Coefficient& coefficient, const P& guess, bool narrow,
                                  unsigned wanted, const Target& target) {
  constexpr int max_tries = 4;
  const auto leading = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return coefficient(k).word[0]; };
  const auto jet = Jet<P>::at(guess, degree, leading);
  P x = target.unit <= u ? guess - jet.halley_step()
                         : mul_add(-jet.value * jet.slope, rough_reciprocal(jet.denominator()), guess);
  if (!narrow) x -= Jet<P>::at(x, degree, leading).halley_step();
  if constexpr (std::is_integral_v<Degree>) {
    // Where rounding drowns the value, as between two close roots, Halley's method only spoils the guess.
    P majorant = abs(leading(degree));
    count_down(degree, [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
      majorant = mul_add(majorant, abs(guess), abs(leading(k)));
    });
    x = select(abs(jet.value) < 4 * u * majorant, guess, x);
  }

  LastStep<P> before{x, 0, {}};
  for (int tries = 1;; ++tries) {
    const bool compensated = target.unit <= u || tries > 1;  // double is nearly always enough for float
    Compensated<P, 2> value = coefficient(degree);
    P slope = 0;
    P majorant = max(abs(value.word[0]), P(underflow_floor));
    count_down(degree, [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
      const Compensated<P, 2> a = coefficient(k);
      slope = mul_add(slope, x, value.word[0]);
      majorant = mul_add(majorant, abs(x), max(abs(a.word[0]), P(underflow_floor)));
      value =
          compensated ? a.plus_product(value, x) : Compensated<P, 2>(mul_add(value.word[0], x, a.word[0]));
    });
    const P lever = slope * x;
    const P relative_step = value.rounded() * (-1 / lever);
    const double value_error = compensated ? horner_error<2>(degree) : horner_error<1>(degree);
    LastStep<P> last{x, relative_step * x,
                     proves_root(relative_step, lever, majorant, value_error, degree, target)};
    // A lane that was proved in one word keeps that step, whatever the others need.
    if (target.unit > u && tries > 1)
      last = {x, select(before.proved, before.step, last.step), before.proved | last.proved};
    if ((wanted & ~last.proved.lanes()) == 0 || tries == max_tries) [[likely]] {
      return last;
    }
    x = select(last.proved, x, x + last.step);
    before = last;
  }
}

/// Sets the roots of the pack of brackets at i, to NaN where this fails.
template <class P, class Degree, class Coefficient>
ROOTNET_INLINE void polish(Degree degree, const Coefficient& coefficient, const Brackets& brackets,
                           std::size_t i, bool narrow, const Target& target) {
  const auto last = polish(degree, coefficient, P::load(brackets.guess() + i), narrow,
                           brackets.present<P>(i).lanes(), target);
  const auto inside =
      last.lands_in(P::load(brackets.left() + i), P::load(brackets.right() + i), abs(last.point), target);
  select(inside, last.root(abs(P::load(brackets.signed_chart() + i)) > 1), P(nan)).store(brackets.root() + i);
}

}  // namespace rootnet::detail::isolation
