#pragma once

// Durand-Kerner on real quadratic factors: p = G prod (t^2 + b_i t + c_i). One factor stands for two roots,
// in real arithmetic, and passes smoothly from a conjugate pair to two real roots. The cofactor G has degree
// 3 or 4. It is never iterated, but read off the ends of p, so it can take the real, tiny and huge roots that
// suit a factor least. Only good seeds converge.

#include <rootnet/roots/detail/lanes/closed_forms.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <cstddef>

namespace rootnet::detail {

/// How many quadratic factors leave a cofactor that the closed formulas solve.
constexpr std::size_t factor_count(std::size_t degree) {
  return degree <= max_closed_form_degree ? 0 : (degree - 3) / 2;
}

/// A row whose factors still move after this many sweeps is better started afresh.
inline constexpr int max_factor_sweeps = 10;

/// u t + v, modulo a factor.
template <class P>
struct Residue {
  P u;
  P v;
};

/// Works on SeedLanes, with the factors in its scratch arrays.
template <class Lanes>
class Factors {
  using P = typename Lanes::Pack;
  using Mask = typename Lanes::Mask;
  using Complex = typename Lanes::Complex;

 public:
  ROOTNET_INLINE explicit Factors(const Lanes& lanes)
      : lanes_(lanes),
        n_(lanes.degree()),
        count_(factor_count(n_)),
        terms_{lanes.scratch(0), lanes.scratch(1)} {}

  /// Sets the pack of factors that starts at number i.
  ROOTNET_INLINE void set(std::size_t i, const P& b, const P& c) const { lanes_.store(terms_, i, {b, c}); }

  /// Sweeps the wanted rows, and returns those that converged.
  ROOTNET_INLINE Mask converge(const Mask& wanted) const {
    // Convergence is quadratic, so a step of this many root spacings leaves about the rounding error of
    // float.
    constexpr float last_step = 3e-4F;
    const float tolerance = last_step * last_step / static_cast<float>(static_cast<int>(n_ * n_));
    float* const unsettled = lanes_.scratch(2);
    for (std::size_t i = 0; i < count_; i += Lanes::items_per_pack)
      lanes_.store(unsettled, i, where(wanted & (lanes_.index(i) < static_cast<int>(count_)), P(1)));

    P sweeps = 0;
    Mask going = wanted;
    for (int sweep = 0; sweep < max_factor_sweeps && any(going); ++sweep) {
      const std::array<P, 5> g = cofactor();
      sweeps += where(going, P(1));
      going = Mask{};
      for (std::size_t i = 0; i < count_; i += Lanes::items_per_pack) {
        const Mask moving = lanes_.load(unsettled, i) > 0;
        if (!any(moving)) continue;
        const auto [b, c] = lanes_.load(terms_, i);
        const auto [u, v] = correction(i, b, c, g);
        // The roots move by |u z + v| / |2 z + b|, which is at most a share of their modulus.
        const P move = mul_add(u * u, abs(c), v * v);
        const P room = abs(c * mul_add(b, b, -4 * c));
        // A long step is cut short, lest it throw the factor past its neighbours.
        const P restraint = min(P(1), mul_add(sqrt(room * rough_reciprocal(move)), 0.4F, 0.2F));
        lanes_.store(terms_, i,
                     select(moving, Complex(mul_add(u, restraint, b), mul_add(v, restraint, c)), {b, c}));
        const Mask still_moving = moving & !(move <= tolerance * room);
        lanes_.store(unsettled, i, where(still_moving, P(1)));
        going = going | still_moving;
      }
      going = lanes_.any_in_row(going);
    }
    lanes_.count_sweeps(sweeps);
    return wanted & !going;
  }

  /// Sets the roots of all factors and of the cofactor as seeds, each times `turn`.
  template <class Turn>
  ROOTNET_INLINE void set_roots(const Turn& turn) const {
    for (std::size_t which = 0; which < 2; ++which) {
      for (std::size_t i = 0; i < count_; i += Lanes::items_per_pack) {
        const auto [b, c] = lanes_.load(terms_, i);
        const auto pair = quadratic_roots(0.5F * b, c);
        lanes_.set(which * count_ + i, turn(which == 0 ? pair[0] : pair[1]));
      }
    }
    const std::array<P, 5> g = cofactor();
    closed_form_roots<P, 3>(
        n_ - 2 * count_,
        [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
          return k == 4 ? g[4] : k == 3 ? g[3] : k == 2 ? g[2] : k == 1 ? g[1] : g[0];
        },
        [&](const auto& roots) ROOTNET_INLINE_LAMBDA {
#pragma GCC unroll 4
          for (std::size_t i = 0; i < roots.size(); i += Lanes::items_per_pack)
            lanes_.set(2 * count_ + i, turn(pack_at(lanes_, roots, i)));
        });
  }

 private:
  ROOTNET_INLINE P coefficient(std::size_t k) const { return Complex(lanes_.coefficient(k)).re; }

  /// The ascending coefficients of G, from the highest three and the lowest two of p and of the factors'
  /// product.
  ROOTNET_INLINE std::array<P, 5> cofactor() const {
    P second = 0;
    P third = 0;
    P linear = 0;
    P constant = 1;
    for (std::size_t j = 0; j < count_; ++j) {
      const auto [b, c] = lanes_.template spread<true>(terms_, j);
      third += mul_add(second, b, c);
      second += b;
      linear = mul_add(linear, c, constant * b);
      constant *= c;
    }
    const P inverse = 1 / constant;
    const P g0 = coefficient(0) * inverse;
    const P g1 = mul_add(-g0, linear, coefficient(1)) * inverse;
    const P top = coefficient(n_);
    const P next = mul_add(-top, second, coefficient(n_ - 1));
    if (n_ % 2 == 1) return {g0, g1, next, top, P(0)};
    return {g0, g1, mul_add(-next, second, mul_add(-top, third, coefficient(n_ - 2))), next, top};
  }

  /// p / (G times the other factors), modulo the pack of factors t^2 + b t + c that starts at number i.
  ROOTNET_INLINE Residue<P> correction(std::size_t i, const P& b, const P& c,
                                       const std::array<P, 5>& g) const {
    // (u t + v) t + a
    const auto horner = [&](const Residue<P>& r, const P& a) ROOTNET_INLINE_LAMBDA {
      return Residue<P>{mul_add(r.u, -b, r.v), mul_add(r.u, -c, a)};
    };
    const auto times = [&](const Residue<P>& r, const Residue<P>& s) ROOTNET_INLINE_LAMBDA {
      return Residue<P>{mul_add(r.u, mul_add(s.u, -b, s.v), r.v * s.u),
                        mul_add(r.v, s.v, -(r.u * (s.u * c)))};
    };
    Residue<P> value{coefficient(n_), coefficient(n_ - 1)};
    Residue<P> divisor{0, 1};
    std::size_t k = n_ - 1;
    // If the lanes hold different factors of one row, each must meet all, and pass over its own.
    constexpr bool meets_itself = Lanes::items_per_pack > 1;
    for (std::size_t j = meets_itself ? 0 : 1; j < count_; ++j, k -= 2) {
      value = horner(horner(value, coefficient(k - 1)), coefficient(k - 2));
      const Complex other = lanes_.template spread<true>(terms_, meets_itself || j > i ? j : j - 1);
      Residue<P> gap{other.re - b, other.im - c};
      if constexpr (meets_itself) gap.v = select(lanes_.is_item(i, j), P(1), gap.v);
      divisor = times(divisor, gap);
    }
    while (k > 0) value = horner(value, coefficient(--k));
    divisor = times(divisor, horner(horner(horner({g[4], g[3]}, g[2]), g[1]), g[0]));

    // The divisor times its conjugate, its value at the factor's other root, is a number.
    const Residue<P> conjugate{-divisor.u, mul_add(divisor.u, -b, divisor.v)};
    const P inverse = 1 / mul_add(divisor.v, conjugate.v, divisor.u * (divisor.u * c));
    const Residue<P> product = times(value, conjugate);
    return {product.u * inverse, product.v * inverse};
  }

  const Lanes& lanes_;
  std::size_t n_;
  std::size_t count_;
  Column<float> terms_;  // b in `re`, c in `im`
};

}  // namespace rootnet::detail
