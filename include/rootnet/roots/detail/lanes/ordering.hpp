#pragma once

// From proved candidates to a row's result. It is complete if it has n roots whose real parts tell them
// apart, which is (P6) of docs/proofs.md.

#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace rootnet::detail {

/// One bit for each row of a tile.
using RowSet = std::uint32_t;

constexpr RowSet first_rows(std::size_t count) {
  return static_cast<RowSet>((std::uint64_t{1} << count) - 1);
}

template <class Lanes>
ROOTNET_INLINE RowSet rows_where(const Lanes& lanes, const typename Lanes::Mask& mask) {
  return Lanes::rows_per_pack == 1 ? RowSet{any(mask)} << lanes.first_row : mask.lanes() << lanes.first_row;
}

/// How far apart two values of type `Real` must be to belong to different roots.
template <class Real, class P>
ROOTNET_INLINE P root_margin(const simd::Complex<P>& z) {
  return taxicab(z) * P(typename P::Value(same_root_distance * std::numeric_limits<Real>::epsilon()));
}

template <class T, std::size_t Rows>
class Ordering {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  static constexpr std::size_t bytes(std::size_t n) {
    return padded<Rows>(n) * sizeof(W) + Scratch::alignment;
  }

  ROOTNET_INLINE Ordering(std::size_t n, Scratch& scratch) : places_(scratch.take<W>(padded<Rows>(n))) {}

  /// Finds each root's place in its row, and returns the complete rows.
  RowSet place(const Proof<T, Rows>& proof) const {
    RowSet complete = 0;
    if constexpr (Rows == 1) {
      in_lanes<W, 1>([&](const auto& lanes)
                         ROOTNET_INLINE_LAMBDA { complete = count_to_the_left(lanes, proof); });
    } else {
      in_lanes<W, Rows>([&](const auto& lanes) ROOTNET_INLINE_LAMBDA { complete |= follow(lanes, proof); },
                        simd::Wide{});
    }
    return complete;
  }

  /// Writes the roots and radii of a complete row. In place of a candidate that proves nothing, the one
  /// before is written again, which saves a branch.
  ROOTNET_INLINE void write(const Proof<T, Rows>& proof, std::size_t row, std::complex<Real>* roots,
                            Real* radii) const {
    const W* const weights = proof.weights;
    const Column<W> values = proof.roots;
    const W* const bounds = proof.radii;
    const W* const places = places_;
    std::size_t at = row;
    while (Rows == 1 && !(weights[at] > 0)) ++at;
    for (std::size_t next = row, end = proof.longest() * Rows; next < end; next += Rows) {
      at = Rows > 1 || weights[next] > 0 ? next : at;
      const auto re = static_cast<Real>(values.re[at]);
      const auto im = static_cast<Real>(values.im[at]);
      const auto radius = static_cast<Real>(bounds[at]);
      auto place = static_cast<std::ptrdiff_t>(places[at]);
      if constexpr (!is_complex<T>) {
        roots[place] = {re, -im};
        radii[place] = radius;
        place += values.im[at] > 0;
      }
      roots[place] = {re, im};
      radii[place] = radius;
    }
  }

 private:
  /// For one row: counting, unlike sorting, never branches.
  template <class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE bool count_to_the_left(const Lanes& lanes, const Proof<T, Rows>& proof) const {
    const std::size_t count = proof.longest();
    typename Lanes::Mask tied{};
    P total = 0;
    for (std::size_t i = 0; i < count; i += Lanes::items_per_pack) {
      const auto z = lanes.load(proof.roots, i);
      const P margin = root_margin<Real>(z);
      P left = 0;
      P not_right = 0;
      total = 0;
      for (std::size_t j = 0; j < count; ++j) {
        const P weight = lanes.spread(proof.weights, j);
        left += where(lanes.spread(proof.roots.re, j) < z.re - margin, weight);
        not_right += where(lanes.spread(proof.roots.re, j) <= z.re + margin, weight);
        total += weight;
      }
      const P weight = lanes.load(proof.weights, i);
      tied = tied | ((weight > 0) & (not_right - left > weight));
      lanes.store(places_, i, left);
    }
    return !any(tied) && total[0] == static_cast<int>(proof.degree);
  }

  /// For several rows, whose candidates came sorted: each need only be to the right of the one before. A
  /// candidate that proves nothing becomes a copy of that one.
  template <class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE RowSet follow(const Lanes& lanes, const Proof<T, Rows>& proof) const {
    typename Lanes::Complex last(-2 * polishing::root_range);
    typename Lanes::Mask tied{};
    P radius = 0;
    P place = 0;
    P total = 0;
    for (std::size_t i = 0, count = proof.longest(); i < count; ++i) {
      const auto z = lanes.load(proof.roots, i);
      const P weight = lanes.load(proof.weights, i);
      const auto proved = weight > 0;
      tied = tied | (proved & !(last.re < z.re - root_margin<Real>(z)));
      last = select(proved, z, last);
      radius = select(proved, lanes.load(proof.radii, i), radius);
      place = select(proved, total, place);
      total += weight;
      lanes.store(proof.roots, i, last);
      lanes.store(proof.radii, i, radius);
      lanes.store(places_, i, place);
    }
    return rows_where(lanes, (abs(total - static_cast<int>(proof.degree)) < 1) & !tied);
  }

  W* places_;
};

}  // namespace rootnet::detail
