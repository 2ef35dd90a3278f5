#pragma once

// The simultaneous iteration in float, written once for both methods and both layouts.

#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/roots/detail/lanes/iterates.hpp>
#include <rootnet/roots/detail/lanes/sorting_network.hpp>
#include <rootnet/simd/layout.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rootnet::detail {

/// Enough for Durand-Kerner to walk in from Cauchy's circle at the degrees where that is sensible.
inline constexpr int max_lane_sweeps = 250;

/// Items `first` up to `last`.
struct IndexRange {
  std::size_t first;
  std::size_t last;
};

/// A single row is never sorted in lanes.
struct NoNetwork {
  explicit NoNetwork(std::size_t /*n*/) {}
};

template <bool IsComplex, std::size_t Rows>
struct Iteration {
  std::size_t degree;
  Column<float> coefficients;
  Iterates<Rows> iterates;
  float* settled;               ///< 1 for an iterate that has stopped, else 0.
  std::uint32_t* active_packs;  ///< The packs that still have a moving lane.
  std::conditional_t<Rows == 1, NoNetwork, SortingNetwork> network;

  /// An iterate that drowns in rounding noise before it arrives shows that the precision is too low, and
  /// can keep its neighbours from ever settling. The row then stops after this many more sweeps.
  static constexpr int patience = 6;

  /// Below this, moving a row's unsettled iterates together costs more than it saves.
  static constexpr std::size_t least_packed_degree = 16;

  static constexpr std::size_t bytes(std::size_t n) {
    return 5 * padded<Rows>(n + 1) * sizeof(float) + n * Rows * sizeof(std::uint32_t) +
           4 * Scratch::alignment;
  }

  ROOTNET_INLINE Iteration(std::size_t n, Scratch& scratch)
      : degree(n),
        coefficients(Column<float>::take(scratch, padded<Rows>(n + 1))),
        iterates(n, scratch),
        settled(scratch.take<float>(padded<Rows>(n))),
        active_packs(scratch.take<std::uint32_t>(n * Rows)),
        network(n) {}

  /// Readies the seeds for the first sweep, in all rows but those that are `done`.
  template <class Lanes>
  ROOTNET_INLINE void start(const Lanes& lanes, const typename Lanes::Mask& done = {}) const {
    for (std::size_t i = 0; i < degree; i += Lanes::items_per_pack) {
      lanes.store(settled, i, where(done, typename Lanes::Pack(1)));
    }
  }

  /// Sweeps a range of iterates until all settle, at most `limit` times, and returns each row's count
  /// of sweeps. If `target` is the iterates themselves, each pack sees the moves of those before it.
  template <class Method>
  std::array<float, Rows> sweep(IndexRange items, int limit, const Iterates<Rows>& target) const {
    std::array<float, Rows> counts{};
    const auto kernel = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
      sweep<Method, Layout<simd::Floats<Isa>, Rows>>(items, limit, target.points, counts.data());
    };
    simd::dispatch(kernel, simd::Wide{Rows > 1 || degree > 8});
    return counts;
  }

  template <class Method>
  std::array<float, Rows> sweep() const {
    return sweep<Method>({0, degree}, max_lane_sweeps, iterates);
  }

 private:
  template <class Method, class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE void sweep(IndexRange items, int limit, Column<float> target, float* counts) const {
    using Mask = typename Lanes::Mask;
    // A small step alone proves nothing: a very close or very far neighbour causes one too.
    constexpr auto tolerance = static_cast<float>(Method::last_step);
    constexpr float epsilon = std::numeric_limits<float>::epsilon();
    const float last_step = std::max(tolerance / static_cast<float>(end()), 4 * epsilon);
    const float reach = direct_limit(degree);

    std::array<float, Rows> last_passes;
    last_passes.fill(max_lane_sweeps);
    std::uint32_t* const packs = active_packs + items.first;
    std::size_t busy = list_moving_packs<Lanes>(items, packs, Rows == 1 && limit > 1);
    for (int pass = 1; pass <= limit && busy > 0; ++pass) {
      std::size_t still_busy = 0;
      for (std::size_t k = 0; k < busy; ++k) {
        const std::uint32_t pack = packs[k];
        const Lanes lanes{pack % Rows};
        const std::size_t i = pack / Rows;
        const Mask moving = is_moving(lanes, i);
        auto z = lanes.load(iterates.points, i);
        if constexpr (Lanes::items_per_pack > 1) z = select(lanes.index(i) < end(), z, {1});
        const auto [p, step] = correct<Method>(lanes, i, z, reach);
        const P residual = taxicab(p.value);
        const P length = taxicab(step);
        const Mask arrived = (length <= last_step * taxicab(z)) & (residual <= tolerance * p.magnitude);
        const Mask above_noise = residual > epsilon * p.magnitude;  // and not NaN
        const Mask moves = moving & (length <= std::numeric_limits<float>::max()) & (arrived | above_noise);
        lanes.store(target, i, select(moves, z - Method::restrain(step, z, degree), z));

        const P last_pass = lanes.spread(last_passes.data(), 0);
        const Mask still_moving = moving & above_noise & !arrived & (last_pass > pass);
        if (const Mask stuck = moving & !(above_noise | arrived); any(stuck)) [[unlikely]] {
          lanes.put(last_passes.data(), 0,
                    select(lanes.any_in_row(stuck), min(last_pass, pass + patience), last_pass));
        }
        lanes.store(settled, i, select(still_moving, P(0), P(1)));
        lanes.put(counts, 0, Rows == 1 ? P(pass) : select(moving, P(pass), lanes.spread(counts, 0)));
        packs[still_busy] = pack;
        still_busy += any(still_moving);
      }
      busy = still_busy;
      // A pack is swept as long as one of its rows needs it. So once many iterates have settled, each row
      // moves the rest to its front. The schedule is fixed, so that no row depends on its neighbours.
      if constexpr (Rows > 1) {
        if (busy == 0 || degree < least_packed_degree || (pass != 4 && pass != 5)) continue;
        for (Lanes lanes{0}; lanes.first_row < Rows; lanes.first_row += P::size)
          network.sort(lanes, settled, iterates.points.re, iterates.points.im);
        busy = list_moving_packs<Lanes>(items, packs, false);
      }
    }
  }

  /// Lists each pack by the place of its first value. An iterate waits for the one before it in its row, so
  /// packs of different rows take turns.
  template <class Lanes>
  ROOTNET_INLINE std::size_t list_moving_packs(IndexRange items, std::uint32_t* packs, bool all_move) const {
    std::size_t busy = 0;
    for (std::size_t i = items.first; i < items.last; i += Lanes::items_per_pack) {
      for (Lanes lanes{0}; lanes.first_row < Rows; lanes.first_row += Lanes::rows_per_pack) {
        packs[busy] = static_cast<std::uint32_t>(lanes.at(i));
        busy += all_move || any(is_moving(lanes, i));
      }
    }
    return busy;
  }

  ROOTNET_INLINE int end() const { return static_cast<int>(degree); }

  template <class Lanes>
  ROOTNET_INLINE auto is_moving(const Lanes& lanes, std::size_t i) const {
    const auto moving = lanes.load(settled, i) < 1;
    if constexpr (Lanes::items_per_pack > 1) return moving & (lanes.index(i) < end());
    return moving;
  }

  template <class P>
  struct Step {
    Evaluation<P> p;
    simd::Complex<P> step;
  };

  /// The method's step for the pack z of iterates, which starts at item i.
  template <class Method, class Lanes, class P = typename Lanes::Pack>
  ROOTNET_INLINE Step<P> correct(const Lanes& lanes, std::size_t i, const simd::Complex<P>& z,
                                 float reach) const {
    using Correction = typename Method::template Correction<P>;
    const auto coefficient = [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
      return lanes.template spread<IsComplex>(coefficients, k);
    };
    typename Method::template Evaluator<P, decltype(coefficient)> evaluator(coefficient, degree, z, reach);
    Correction correction(coefficient(degree), evaluator);

    // If the lanes hold different iterates of one row, each must meet all, and pass over its own.
    constexpr bool meets_itself = Lanes::items_per_pack > 1;
    const auto gap = [&](std::size_t j) ROOTNET_INLINE_LAMBDA {
      auto plain = z - lanes.template spread<true>(iterates.points, meets_itself || j > i ? j : j - 1);
      if constexpr (meets_itself && !Correction::ignores_zero_gap) {
        return select(lanes.is_item(i, j), evaluator.inverse_scale(), plain);
      } else {
        return plain;
      }
    };

    // Evaluation is a chain of dependent steps, and the gaps fill its waits.
    const auto walk = [&]<bool MayReverse>(std::bool_constant<MayReverse>) ROOTNET_INLINE_LAMBDA {
      std::size_t j = meets_itself ? 0 : 1;
      if constexpr (!meets_itself) evaluator.template step<MayReverse>();
      if constexpr (requires { correction.add(z, z, z, z); }) {
        for (; j + 3 < degree; j += 4) {
          evaluator.template step<MayReverse>();
          evaluator.template step<MayReverse>();
          correction.add(gap(j), gap(j + 1), gap(j + 2), gap(j + 3));
          evaluator.template step<MayReverse>();
          evaluator.template step<MayReverse>();
        }
      }
      for (; j < degree; ++j) {
        evaluator.template step<MayReverse>();
        correction.add(gap(j));
      }
    };
    // Choosing between two coefficients is free in AVX-512, and worth a second copy of the loop in AVX2.
    if constexpr (P::Isa::bytes == 32) {
      evaluator.reverses() ? walk(std::true_type{}) : walk(std::false_type{});
    } else {
      walk(std::true_type{});
    }
    const Evaluation<P> p = evaluator.result();
    return {p, correction.step(p)};
  }
};

}  // namespace rootnet::detail
