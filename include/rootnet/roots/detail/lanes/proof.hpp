#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/roots/detail/lanes/iterates.hpp>
#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/detail/lanes/polish.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/simd/layout.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace rootnet::detail {

/// The type in which roots of type `Real` are proved.
template <class Real>
using Working = std::conditional_t<std::is_same_v<Real, float>, double, Real>;

/// `polish` needs every operation correctly rounded. Other types are proved in integers instead, which
/// for Boost.Multiprecision is faster too.
template <class T>
inline constexpr bool polishable =
    std::is_floating_point_v<RealOf<T>> && std::numeric_limits<RealOf<T>>::is_iec559;

/// Adds to a radius, relative to |z|, for the rounding of the root to `Real`.
template <class Real>
inline constexpr double output_rounding = std::is_same_v<Working<Real>, Real> ? 0 : 0.51 * 0x1p-23;

/// How `prove` reads the coefficients.
enum class Reading {
  exactly,
  /// A batch of floats tries plain double first, whose radii are only small enough for float.
  for_float,
  /// Each real coefficient has a low word, in the place of an imaginary part.
  in_two_words,
};

/// An iterate this far below the real axis, relative to |z|, is not that of a real root.
inline constexpr float near_axis = 0x1p-7F;

/// Turns the iterates of `Rows` polynomials into proved roots. For real coefficients only the upper
/// half-plane is proved, and the rest is its mirror image.
template <class T, std::size_t Rows>
class Proof {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  static constexpr std::size_t bytes(std::size_t n) {
    return 6 * padded<Rows>(n + 1) * sizeof(W) + 4 * Scratch::alignment;
  }

  ROOTNET_INLINE Proof(std::size_t n, Scratch& scratch)
      : degree(n),
        coefficients(Column<W>::take(scratch, padded<Rows>(n + 1))),
        roots(Column<W>::take(scratch, padded<Rows>(n + 1))),
        radii(scratch.take<W>(padded<Rows>(n + 1))),
        weights(scratch.take<W>(padded<Rows>(n + 1))) {}

  std::size_t degree;
  Column<W> coefficients;  ///< Exact, and scaled as compensated_horner needs them.

  // The candidates, and after `prove` what they have shown.
  Column<W> roots;
  W* radii;    ///< These hold also after rounding to `Real`.
  W* weights;  ///< The roots that each proves: 0, 1, or 2 with its conjugate.

  /// Picks the iterates to prove.
  ROOTNET_INLINE void gather(const Iterates<1>& iterates) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < degree; ++i) {
      const auto z = iterates(0, i);
      roots.re[count] = z.real();
      roots.im[count] = z.imag();
      count += is_complex<T> || z.imag() >= -near_axis * std::abs(z.real());
    }
    counts_[0] = static_cast<float>(static_cast<int>(count));
    longest_ = count;
  }

  /// Picks the iterates of several rows, in the order of their real parts. Uses two arrays of `spare`.
  void gather(const Iterates<Rows>& iterates, const SortingNetwork& network, Column<float> spare) {
    const auto kernel = [&, n = degree]<class Lanes>(const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
      using P = typename Lanes::Pack;
      constexpr float last = std::numeric_limits<float>::infinity();
      P count = 0;
      for (std::size_t i = 0; i < n; ++i) {
        const auto z = lanes.load(iterates.points, i);
        const auto wanted = is_complex<T> ? z.re < last : z.im >= -near_axis * abs(z.re);
        lanes.store(spare, i, {select(wanted, z.re, P(last)), z.im});
        count += where(wanted, P(1));
      }
      network.sort(lanes, spare.re, spare.im);
      lanes.put(counts_.data(), 0, count);
      while (any(count > static_cast<int>(longest_))) ++longest_;
    };
    longest_ = 0;
    in_lanes<float, Rows>(kernel, simd::Wide{});
    picked_ = spare;
  }

  /// The most candidates in any row.
  std::size_t longest() const { return longest_; }
  std::size_t count(std::size_t row) const {
    return static_cast<std::size_t>(static_cast<int>(counts_[row]));
  }

  /// Polishes a range of candidates, and returns each row's count of passes.
  template <Reading How = Reading::exactly>
  std::array<W, Rows> prove(IndexRange items) const {
    std::array<W, Rows> passes;
    const auto kernel = [&]<class Lanes>(const Lanes& lanes)
                            ROOTNET_INLINE_LAMBDA { lanes.put(passes.data(), 0, prove<How>(lanes, items)); };
    in_lanes<W, Rows>(kernel, simd::Wide{Rows > 1 || longest_ > 4});
    return passes;
  }

  struct Candidate {
    W re;
    W im;
    W radius;
    int weight;
  };

  Candidate candidate(std::size_t row, std::size_t i) const {
    const std::size_t at = i * Rows + row;
    return {roots.re[at], roots.im[at], radii[at], static_cast<int>(weights[at])};
  }

 private:
  /// From about here, float iterates are too coarse to be proved in one pass. A plain Newton step first
  /// costs a quarter of a second pass.
  static constexpr std::size_t newton_first_degree = 64;

  template <Reading How, class Lanes>
  ROOTNET_INLINE auto low_words([[maybe_unused]] const Lanes& lanes) const {
    if constexpr (How == Reading::in_two_words) {
      return [lanes, lows = coefficients.im](std::size_t k)
                 ROOTNET_INLINE_LAMBDA { return lanes.spread(lows, k); };
    } else {
      return OneWord{};
    }
  }

  template <Reading How, class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE P prove(const Lanes& lanes, IndexRange items) const {
    using Complex = typename Lanes::Complex;
    // Every program compiles the kernels for a single row, so those are kept small.
    constexpr bool may_copy_loop = Rows > 1 && How == Reading::exactly && P::Isa::bytes > 16;
    const std::size_t n = degree;
    const auto coefficient = [lanes, a = coefficients](std::size_t k)
                                 ROOTNET_INLINE_LAMBDA { return lanes.template spread<is_complex<T>>(a, k); };
    const P count = Rows == 1 ? P(counts_[0]) : P::widen(counts_.data() + lanes.at(0));
    P most_passes = 0;
    for (std::size_t i = items.first; i < items.last; i += Lanes::items_per_pack) {
      auto pending = lanes.index(i) < count;
      Complex z = Rows == 1 ? lanes.load(roots, i)
                            : Complex(P::widen(picked_.re + lanes.at(i)), P::widen(picked_.im + lanes.at(i)));
      z = select(pending, z, Complex(1));
      if (Rows == 1 && n >= newton_first_degree) {
        Horner horner(coefficient, n, z, P(1));
        for (std::size_t k = 0; k < n; ++k) horner.step();
        const Evaluation<P> p = horner.result();
        z = z - p.value / p.slope;
      }
      typename Lanes::Mask proved{};
      P radius = 0;
      const auto take = [&](const Polished<P>& next, const auto& taken) ROOTNET_INLINE_LAMBDA {
        z = select(taken, next.root, z);
        radius = select(taken, mul_add(next.modulus, output_rounding<Real>, next.radius), radius);
        proved = proved | (taken & next.proved);
      };
      if constexpr (How == Reading::for_float) {
        most_passes = max(most_passes, where(pending, P(1)));
        if (any(pending)) {
          const Polished<P> next = polish_for_float<is_complex<T>>(coefficient, n, z);
          take(next, pending & next.proved);
          pending = pending & !next.proved;
        }
      }
      for (int pass = 1; pass <= polishing::max_passes && any(pending); ++pass) {
        most_passes = max(most_passes, where(lanes.any_in_row(pending), P(pass)));
        const Polished<P> next =
            polish<is_complex<T>, may_copy_loop>(coefficient, n, z, low_words<How>(lanes));
        take(next, pending);
        pending = pending & !(next.proved | next.hopeless);
        if (pass > 1) pending = pending & !next.crawls;
      }
      lanes.store(roots, i, z);
      lanes.store(radii, i, radius);
      const P weight = is_complex<T> ? P(1) : where(z.im >= 0, P(1)) + where(z.im > 0, P(1));
      lanes.store(weights, i, where(proved, weight));
    }
    return most_passes;
  }

  Column<float> picked_{};
  std::array<float, Rows> counts_;
  std::size_t longest_ = 0;
};

}  // namespace rootnet::detail
