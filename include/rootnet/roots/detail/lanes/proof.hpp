#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/detail/lanes/polish.hpp>
#include <rootnet/roots/detail/lanes/ring.hpp>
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

/// The roots of a polynomial that float can hold are well within this factor of 1.
inline constexpr double root_range = 0x1p60;

/// Turns the iterates of `Rows` polynomials into proved, sorted roots. For real coefficients only the
/// upper half-plane is proved, and the rest is its mirror image.
template <class T, std::size_t Rows>
class Proof {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  static constexpr std::size_t bytes(std::size_t n) {
    return 7 * (n + max_lanes) * Rows * sizeof(W) + 5 * Scratch::alignment;
  }

  ROOTNET_INLINE Proof(std::size_t n, Scratch& scratch)
      : coefficients(Column<W>::take(scratch, (n + 1) * Rows)),
        degree_(n),
        roots_(Column<W>::take(scratch, (n + max_lanes) * Rows)),
        radii_(scratch.take<W>((n + max_lanes) * Rows)),
        weights_(scratch.take<W>((n + max_lanes) * Rows)),
        ranks_(scratch.take<W>((n + max_lanes) * Rows)) {}

  Column<W> coefficients;  ///< Exact, and scaled as compensated_horner needs them.

  /// Picks the iterates to prove.
  template <class Iterate>
  void gather(const Ring<Iterate, Rows>& ring) {
    constexpr Iterate near_axis = 0x1p-7;  // well beyond the error of a real root's iterate
    if constexpr (std::is_same_v<Iterate, float>) {
      // Where little or nothing could be left out, `prove` reads the ring itself.
      if (is_complex<T> || degree_ <= (Rows == 1 ? 4 : 3)) {
        whole_ring_ = ring.points;
        counts_.fill(static_cast<int>(degree_));
        longest_ = degree_;
        return;
      }
    }
    whole_ring_ = {};
    longest_ = 0;
    for (std::size_t row = 0; row < Rows; ++row) {
      std::size_t count = 0;
      for (std::size_t i = 0; i < degree_; ++i) {
        const auto z = ring(row, i);
        roots_.re[count * Rows + row] = z.real();
        roots_.im[count * Rows + row] = z.imag();
        count += is_complex<T> || z.imag() >= -near_axis * std::abs(z.real());
      }
      counts_[row] = static_cast<int>(count);
      longest_ = std::max(longest_, count);
    }
  }

  /// The most candidates in any row.
  std::size_t longest() const { return longest_; }

  /// Polishes a range of candidates, and returns each row's count of passes. A root is proved only if
  /// its modulus is within root_range of 1.
  std::array<W, Rows> prove(IndexRange items) const {
    constexpr int max_passes = 4;  // each triples the digits
    std::array<W, Rows> passes;
    in_lanes<W, Rows>(
        [&]<class Lanes>(const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
          using P = typename Lanes::Pack;
          const auto coefficient = [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
            return lanes.template spread<is_complex<T>>(coefficients, k);
          };
          P most_passes = 0;
          for (std::size_t i = items.first; i < items.last; i += Lanes::items_per_pack) {
            auto pending = lanes.index(i) < lanes.spread(counts_.data(), 0);
            using Complex = typename Lanes::Complex;
            Complex z = whole_ring_.re ? Complex(P::widen(whole_ring_.re + lanes.at(i)),
                                                 P::widen(whole_ring_.im + lanes.at(i)))
                                       : lanes.load(roots_, i);
            z = select(pending, z, Complex(1));
            if (degree_ >= newton_first_degree) {
              Horner horner(coefficient, degree_, z);
              for (std::size_t k = 0; k < degree_; ++k) horner.step();
              const Evaluation<P> p = horner.result();
              z = z - p.value / p.slope;
            }
            typename Lanes::Mask proved{};
            P radius = 0;
            for (int pass = 1; pass <= max_passes && any(pending); ++pass) {
              most_passes = max(most_passes, where(lanes.any_in_row(pending), P(pass)));
              const Polished<P> next = polish<is_complex<T>>(coefficient, degree_, z);
              z = select(pending, next.root, z);
              radius = select(pending, next.radius, radius);
              proved = proved | (pending & next.proved & (next.modulus < root_range) &
                                 (next.modulus * root_range > 1));
              pending = pending & !(next.proved | next.hopeless);
            }
            lanes.store(roots_, i, z);
            lanes.store(radii_, i, radius);
            const P weight = is_complex<T> ? P(1) : where(z.im >= 0, P(1)) + where(z.im > 0, P(1));
            lanes.store(weights_, i, where(proved, weight));
          }
          lanes.put(passes.data(), 0, most_passes);
        },
        simd::Wide{Rows > 1 || longest_ > 4});
    return passes;
  }

  /// Finds each root's place by counting those to its left, which unlike a sort never branches. A row
  /// is complete if it has n roots whose real parts tell them apart.
  void rank() {
    in_lanes<W, Rows>([&]<class Lanes>(const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
      using P = typename Lanes::Pack;
      P total = 0;
      for (std::size_t j = 0; j < longest_; ++j) total += lanes.spread(weights_, j);
      typename Lanes::Mask tied{};
      for (std::size_t i = 0; i < longest_; i += Lanes::items_per_pack) {
        const auto z = lanes.load(roots_, i);
        const P margin = taxicab(z) * P(W(same_root_distance * std::numeric_limits<Real>::epsilon()));
        P left = 0;
        P not_right = 0;
        for (std::size_t j = 0; j < longest_; ++j) {
          left += where(lanes.spread(roots_.re, j) < z.re - margin, lanes.spread(weights_, j));
          not_right += where(lanes.spread(roots_.re, j) <= z.re + margin, lanes.spread(weights_, j));
        }
        const P weight = lanes.load(weights_, i);
        tied = tied | ((weight > 0) & (not_right - left > weight));
        lanes.store(ranks_, i, left);
      }
      lanes.put(totals_.data(), 0, where(!lanes.any_in_row(tied), total));
    });
  }

  /// After `rank`: writes the row's roots if it is complete.
  ROOTNET_INLINE bool write(std::size_t row, Destination<Real> out) const {
    if (totals_[row] != static_cast<int>(degree_)) return false;
    std::size_t chosen = 0;
    while (!(weights_[chosen * Rows + row] > 0)) ++chosen;
    // In place of a candidate that proves nothing, the one before is written again, which saves a branch.
    for (std::size_t turn = 0; turn < longest_; ++turn) {
      chosen = weights_[turn * Rows + row] > 0 ? turn : chosen;
      const Candidate root = candidate(row, chosen);
      const int rank = static_cast<int>(ranks_[chosen * Rows + row]);
      W radius = root.radius;
      if constexpr (!std::is_same_v<W, Real>)
        radius += output_rounding * (std::abs(root.re) + std::abs(root.im));
      const auto place = [&](int i, const W& im) {
        out.set(static_cast<std::size_t>(i), static_cast<Real>(root.re), static_cast<Real>(im),
                static_cast<Real>(radius), 1);
      };
      if constexpr (!is_complex<T>) place(rank, -root.im);
      place(rank + root.weight - 1, root.im);
    }
    return true;
  }

  struct Candidate {
    W re;
    W im;
    W radius;
    int weight;  ///< The roots that it proves: 0, 1, or 2 with its conjugate.
  };

  std::size_t count(std::size_t row) const {
    return static_cast<std::size_t>(static_cast<int>(counts_[row]));
  }

  Candidate candidate(std::size_t row, std::size_t i) const {
    const std::size_t at = i * Rows + row;
    return {roots_.re[at], roots_.im[at], radii_[at], static_cast<int>(weights_[at])};
  }

 private:
  /// From about here, float iterates are too coarse to be proved in one pass. A plain Newton step first
  /// costs a quarter of a second pass.
  static constexpr std::size_t newton_first_degree = 64;
  static constexpr double output_rounding = 0.51 * 0x1p-23;

  std::size_t degree_;
  Column<float> whole_ring_{};
  Column<W> roots_;
  W* radii_;
  W* weights_;
  W* ranks_;
  std::array<W, Rows> counts_;
  std::array<W, Rows> totals_;
  std::size_t longest_ = 0;
};

}  // namespace rootnet::detail
