#pragma once

// From brackets to proved roots, for any source: Newton's method, kept inside the bracket by bisection. See
// "A root in its bracket" in docs/proofs.md.

#include <rootnet/roots/detail/real/brackets.hpp>
#include <rootnet/roots/detail/real/taylor_model.hpp>
#include <rootnet/simd/dispatch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace rootnet::detail::isolation {

/// Works on the brackets whose root is still NaN. Returns whether none is left.
template <std::size_t Words, class Source>
ROOTNET_NOINLINE bool refine_in(const Source& source, const Brackets& brackets, const Target& target) {
  constexpr int max_steps = 100;  // next to a close root, each step only halves the distance
  const auto iterate = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    bool complete = true;
    for (std::size_t i = 0; i < brackets.count; i += P::size) {
      P root = P::load(brackets.root() + i);
      const auto wanted = brackets.present<P>(i) & !(root <= infinity);
      const P chart = P::load(brackets.signed_chart() + i);
      P left = P::load(brackets.left() + i);
      P right = P::load(brackets.right() + i);
      P x = min(max(P::load(brackets.guess() + i), left), right);
      auto active = wanted;
      for (int count = 0; count < max_steps && any(active); ++count) {
        const P reach = source.reach(x);
        const auto tangent = source.template model<1, Words>(x, reach, abs(chart) > 1);
        const P scale = source.scale(x);
        const P s = -tangent.t[0] / tangent.t[1];
        const P step = s * reach;

        // The model changes sign between s - tolerance and s + tolerance.
        const P tolerance = 0.25 * target.unit * scale / reach;
        const P extent = abs(s) + tolerance;
        const P noise = mul_add(abs(tangent.t[0]), P(16 * u), tangent.rounding);
        const P lever = 0.99 * tolerance * abs(tangent.t[1]);
        const auto proved = active & (extent <= 1) & (lever < infinity) &
                            (mul_add(tangent.truncation, extent * extent, noise) < lever);
        const LastStep<P> last{x, step, proved};
        root =
            select(last.lands_in(P::load(brackets.left() + i), P::load(brackets.right() + i), scale, target),
                   last.root(abs(chart) > 1), root);

        const P side = tangent.t[0] * chart;
        active = active & !proved & (abs(tangent.t[0]) > noise) & ((extent > 1) | (noise < lever));
        left = select(active & (side > 0), x, left);
        right = select(active & (side < 0), x, right);
        const P next = x + step;
        x = select(active, select((left <= next) & (next <= right), next, 0.5 * (left + right)), x);
      }
      x.store(brackets.guess() + i);
      root.store(brackets.root() + i);
      complete = complete && !any(wanted & !(root <= infinity));
    }
    return complete;
  };
  return simd::dispatch(iterate, WideIf < Words == 2 > {});
}

/// Proves the roots that are still NaN, and leaves each root once, in ascending order.
template <class Source>
bool refine(const Source& source, Brackets& brackets, const Target& target) {
  double* const roots = brackets.root();
  if (!refine_in<2>(source, brackets, target) && !refine_in<3>(source, brackets, target)) {
    if (target.unit <= u) return false;
    // The margin for float is wide enough that a root often lies within it. That for double is not.
    std::fill_n(roots, brackets.count, nan);
    return refine(source, brackets, {u, target.smallest, target.largest});
  }
  for (std::size_t i = 1; i < brackets.count; ++i) {  // they are nearly in order
    const double x = roots[i];
    std::size_t j = i;
    for (; j > 0 && roots[j - 1] > x; --j) roots[j] = roots[j - 1];
    roots[j] = x;
  }
  const auto same = [&](double a, double b) {
    return b - a <= target.same_root() * source.scale(simd::Single<double>(b)).values;
  };
  brackets.count = static_cast<std::size_t>(std::unique(roots, roots + brackets.count, same) - roots);
  return true;
}

}  // namespace rootnet::detail::isolation
