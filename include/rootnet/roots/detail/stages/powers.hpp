#pragma once

// A polynomial in x^k is solved at its reduced degree. docs/proofs.md bounds the error of the k-th roots.

#include <rootnet/arithmetic/scaled.hpp>
#include <rootnet/arithmetic/two_word_complex.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>

namespace rootnet::detail {

/// The k-th root of y that lies `branch` k-ths of a turn on from the principal one, to about k eps. On an
/// axis it is exactly on that axis.
inline ScaledComplex rough_root(const ScaledComplex& y, std::size_t k, std::size_t branch) {
  const auto order = static_cast<double>(k);
  const double whole = std::floor(y.exponent.values / order);
  const double log_modulus = y.exponent.values - whole * order + std::log2(norm(y.mantissa).values) / 2;
  const double angle = std::atan2(y.mantissa.im.values, y.mantissa.re.values);
  const double quarters = (angle / (std::numbers::pi / 2) + 4 * static_cast<double>(branch)) / order;
  const double nearest = std::round(quarters);
  const auto z = std::polar(std::exp2(log_modulus / order), (quarters - nearest) * (std::numbers::pi / 2));
  ComplexDouble turned(z.real(), z.imag());
  for (int turn = (static_cast<int>(nearest) + 4) % 4; turn > 0; --turn) turned = {-turned.im, turned.re};
  return ScaledComplex{turned, whole}.normalised();
}

/// The disc near x that holds a k-th root of the root in the disc about y, by one step of Newton's method in
/// two words. Its radius is infinite if that of y is, or if the step decides too little.
inline Disc root_of_disc(const Disc& disc, std::size_t k, const ScaledComplex& x, bool must_leave_axis) {
  constexpr double u = std::numeric_limits<double>::epsilon() / 2;
  TwoWordComplex power{x};
  for (int bit = static_cast<int>(std::bit_width(k)) - 2; bit >= 0; --bit) {
    power = power * power;
    if ((k >> bit & 1) != 0) power = power * TwoWordComplex{x};
  }
  const ScaledComplex y = to_scaled(disc.centre);
  const ComplexDouble target = y.mantissa * clamped_power_of_two(y.exponent - power.high.exponent, -8, 8);
  const ComplexDouble excess =
      (target - power.high.mantissa - power.low) / power.high.mantissa;  // y / x^k - 1
  const double miss = taxicab(excess).values;
  const auto order = static_cast<double>(k);
  const ComplexDouble root = x.mantissa + x.mantissa * excess * Double(1 / order);
  // Inequality (P) of docs/proofs.md.
  const double inherited = narrow<double>(disc.radius / abs(disc.centre));
  const double relative = 1.01 * (u + 160 * u * u + (inherited + miss * (miss + 16 * u)) / order);
  const double radius = relative * sqrt(norm(root)).values;
  const WideComplex centre = to_wide(root, x.exponent);
  if (!(relative < 4 * u) || (must_leave_axis && !(std::abs(root.im.values) > radius)))
    return Disc::iterate(centre);
  return {centre, to_wide(Double(radius), x.exponent), disc.multiplicity, Disc::no_digits};
}

/// The largest k for which the polynomial is one in x^k.
inline std::size_t common_power(const Input& input) {
  std::size_t power = input.degree();
  for (std::size_t k = 1; k < input.degree() && power > 1; ++k) {
    if (!input.is_zero(k)) power = std::gcd(power, k);
  }
  return power;
}

ROOTNET_COLD inline void solve_in_powers(State& state, std::size_t k) {
  const std::size_t m = state.degree() / k;
  Scratch scratch = state.scratch;
  const std::span discs(scratch.take<Disc>(m), m);
  const Goal goal{.in_machine_arithmetic = state.goal.in_machine_arithmetic, .leave_clusters = true};
  State reduced{state.job, goal, state.input.reduced(0, k), discs, scratch};
  reduced.is_square_free = state.is_square_free;
  state.job.find_roots(reduced);

  state.open = state.degree();
  state.is_seeded = false;
  Disc* iterate = state.discs.data();
  for (const Disc& y : discs) {
    // For real coefficients, the certified roots below the axis are the mirror images of those above.
    const bool is_symmetric = state.input.is_real() && y.radius.is_finite();
    const double height = y.centre.mantissa.im.values;
    if (is_symmetric && height < 0) continue;
    // More digits need simple roots, which a later stage can split off.
    const bool is_final = y.multiplicity == 1 || state.goal.digits <= double_digits;
    for (std::size_t branch = 0; branch < k; ++branch) {
      const ScaledComplex x = rough_root(to_scaled(y.centre), k, branch);
      if (is_symmetric && height == 0 && x.mantissa.im.values < 0) continue;
      const bool is_paired = is_symmetric && (height > 0 || x.mantissa.im.values > 0);
      Disc root = root_of_disc(y, k, x, is_paired);
      if (is_symmetric && root.centre.mantissa.im.values < 0) root.centre = conj(root.centre);
      if (root.radius.is_finite() && is_final) {
        state.certify({&root, 1});
      } else {
        *iterate++ = Disc::iterate(root.centre);
        if (is_paired) *iterate++ = Disc::iterate(conj(root.centre));
      }
    }
  }
  // Iterates that are equal or symmetric could stay so for ever.
  for (std::size_t i = 0; i < state.open; ++i)
    state.discs[i].centre.mantissa = nudged(state.discs[i].centre.mantissa, i, 0x1p-40);
  state.is_seeded = true;
}

inline void reduce_powers(State& state) {
  if (const std::size_t k = common_power(state.input); k > 1) solve_in_powers(state, k);
}

}  // namespace rootnet::detail
