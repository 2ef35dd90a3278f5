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
constexpr int max_factor_sweeps(std::size_t degree) { return degree < 12 ? 8 : 10; }

/// u t + v, modulo a factor.
template <class P>
struct Residue {
  P u;
  P v;
};

/// Works on the SeedLanes of a batch, with the factors in its scratch arrays. A single polynomial gains
/// nothing: it would wait for the cofactor and its formulas, with most lanes idle.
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

  /// Sweeps the wanted rows from b_i = `start(i)` and c_i = `start(count + i)`, and sets their roots as
  /// seeds. Returns the rows that converged.
  template <class Start>
  ROOTNET_INLINE Mask solve(const Start& start, const Mask& wanted) const {
    for (std::size_t i = 0; i < count_; ++i) lanes_.store(terms_, i, {start(i), start(count_ + i)});
    const Mask converged = wanted & !sweep(wanted);
    for (std::size_t i = 0; i < count_; ++i) {
      const auto [b, c] = lanes_.load(terms_, i);
      const auto pair = quadratic_roots(0.5F * b, c);
      lanes_.set(2 * i, pair[0]);
      lanes_.set(2 * i + 1, pair[1]);
    }
    const std::array<P, 5> g = cofactor();
    const auto set_rest = [&](const auto& roots) ROOTNET_INLINE_LAMBDA {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < roots.size(); ++i) lanes_.set(2 * count_ + i, roots[i]);
    };
    closed_form_roots<P, 3>(
        n_ - 2 * count_, [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return g[k]; }, set_rest);
    return converged;
  }

 private:
  /// Convergence is quadratic, so a step of this many root spacings leaves the rounding error of float, also
  /// in the cofactor, where the errors of all factors add up.
  static constexpr float last_step = 5e-4F;

  ROOTNET_INLINE P coefficient(std::size_t k) const { return Complex(lanes_.coefficient(k)).re; }

  /// Returns the rows in which a factor still moves.
  ROOTNET_INLINE Mask sweep(const Mask& wanted) const {
    const float tolerance = last_step * last_step / static_cast<float>(static_cast<int>(n_ * n_));
    float* const unsettled = lanes_.scratch(2);
    for (std::size_t i = 0; i < count_; ++i) lanes_.store(unsettled, i, where(wanted, P(1)));
    P sweeps = 0;
    Mask going = wanted;
    for (int pass = 0; pass < max_factor_sweeps(n_) && any(going); ++pass) {
      const std::array<P, 5> g = cofactor();
      sweeps += where(going, P(1));
      going = Mask{};
      for (std::size_t i = 0; i < count_; ++i) {
        const Mask moving = lanes_.load(unsettled, i) > 0;
        if (!any(moving)) continue;
        const auto [b, c] = lanes_.load(terms_, i);
        const auto [u, v] = correction(i, b, c, g);
        // The roots z move by |u z + v| / |2 z + b|, so move / room is about the square of their relative
        // step.
        const P move = mul_add(u * u, abs(c), v * v);
        const P room = abs(c * mul_add(b, b, -4 * c));
        // A long step is cut short, lest it throw the factor past its neighbours.
        const P share = min(P(1), mul_add(room, 0.25F * rough_reciprocal(move), 0.35F));
        lanes_.store(terms_, i, select(moving, Complex(mul_add(u, share, b), mul_add(v, share, c)), {b, c}));
        const Mask still_moving = moving & !(move <= tolerance * room);
        lanes_.store(unsettled, i, where(still_moving, P(1)));
        going = going | still_moving;
      }
    }
    lanes_.count_sweeps(sweeps);
    return going;
  }

  /// The ascending coefficients of G, from the highest three and the lowest two of p and of the factors'
  /// product.
  ROOTNET_INLINE std::array<P, 5> cofactor() const {
    P second = 0;
    P third = 0;
    P linear = 0;
    P constant = 1;
    for (std::size_t j = 0; j < count_; ++j) {
      const auto [b, c] = lanes_.load(terms_, j);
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

  /// p / (G times the other factors), modulo factor i, which is t^2 + b t + c.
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
    for (std::size_t j = 1; j < count_; ++j, k -= 2) {
      value = horner(horner(value, coefficient(k - 1)), coefficient(k - 2));
      const Complex other = lanes_.load(terms_, j > i ? j : j - 1);
      divisor = times(divisor, {other.re - b, other.im - c});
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
