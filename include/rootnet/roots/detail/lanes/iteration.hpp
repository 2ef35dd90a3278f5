#pragma once

// The simultaneous iteration, written once for both methods, both precisions and both layouts.

#include <rootnet/polynomial/detail/lane_horner.hpp>
#include <rootnet/roots/detail/lanes/ring.hpp>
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

template <class T, bool IsComplex, std::size_t Rows>
struct Iteration {
  std::size_t degree;
  Column<T> coefficients;
  Ring<T, Rows> ring;
  T* settled;                   ///< 1 for an iterate that has stopped, else 0.
  std::uint32_t* active_packs;  ///< The packs that still have a moving lane.

  /// An iterate that drowns in rounding noise before it arrives shows that the precision is too low, and
  /// can keep its neighbours from ever settling. In float, the row then stops after this many more sweeps.
  static constexpr int patience = std::is_same_v<T, float> ? 6 : max_lane_sweeps;

  static constexpr std::size_t bytes(std::size_t n) {
    return (3 * (n + max_lanes) * Rows + 2 * Ring<T, Rows>::items(n)) * sizeof(T) +
           n * sizeof(std::uint32_t) + 4 * Scratch::alignment;
  }

  ROOTNET_INLINE Iteration(std::size_t n, Scratch& scratch)
      : degree(n),
        coefficients(Column<T>::take(scratch, (n + max_lanes) * Rows)),
        ring(n, scratch),
        settled(scratch.take<T>((n + max_lanes) * Rows)),
        active_packs(scratch.take<std::uint32_t>(n)) {}

  /// Readies the seeds in the ring for the first sweep.
  template <class Lanes>
  ROOTNET_INLINE void start(const Lanes& lanes) const {
    ring.close(lanes);
    for (std::size_t i = 0; i < degree; i += Lanes::items_per_pack) lanes.store(settled, i, 0);
    if constexpr (Rows == 1) std::fill_n(settled + degree, max_lanes, T(1));
  }

  /// The length of `settled` for one row. The flags past the degree are set.
  std::size_t flags() const { return degree + max_lanes; }

  /// Sweeps a range of iterates until all settle, at most `limit` times, and returns each row's count
  /// of sweeps. If `target` is the ring itself, each pack sees the moves of those before it.
  template <class Method>
  std::array<T, Rows> sweep(IndexRange items, int limit, const Ring<T, Rows>& target) const {
    std::array<T, Rows> counts;
    in_lanes<T, Rows>(
        [&]<class Lanes>(const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
          std::uint32_t* const packs = active_packs + items.first;
          std::size_t busy = 0;
          for (std::size_t item = items.first; item < items.last; item += Lanes::items_per_pack) {
            // The last pack backs up rather than run past the end.
            const std::size_t i = std::min(item, degree - std::min(degree, Lanes::items_per_pack));
            packs[busy] = static_cast<std::uint32_t>(i);
            busy += limit > 1 || any(lanes.load(settled, i) < 1);
          }
          typename Lanes::Pack count = 0;
          typename Lanes::Pack sweeps_since_stuck = 0;
          typename Lanes::Mask stuck{};
          for (int pass = 0; pass < limit && busy > 0; ++pass) {
            typename Lanes::Mask moved{};
            const auto patient = sweeps_since_stuck < patience;
            std::size_t still_busy = 0;
            for (std::size_t k = 0; k < busy; ++k) {
              const std::uint32_t i = packs[k];
              const auto moving = lanes.load(settled, i) < 1;
              const auto [arrived, in_noise] = update<Method>(lanes, i, moving, target);
              const auto still_moving = moving & !(arrived | in_noise) & patient;
              stuck = stuck | (moving & in_noise & !arrived);
              lanes.store(settled, i, where(!still_moving, typename Lanes::Pack(1)));
              moved = moved | moving;
              packs[still_busy] = i;
              still_busy += any(still_moving);
            }
            busy = still_busy;
            sweeps_since_stuck += where(lanes.any_in_row(stuck), typename Lanes::Pack(1));
            count += where(lanes.any_in_row(moved), typename Lanes::Pack(1));
          }
          lanes.put(counts.data(), 0, count);
        },
        simd::Wide{Rows > 1 || degree > 32 / sizeof(T)});
    return counts;
  }

 private:
  template <class Mask>
  struct Verdict {
    Mask arrived;
    Mask in_noise;
  };

  /// Moves one pack of iterates.
  template <class Method, class Lanes>
  ROOTNET_INLINE auto update(const Lanes& lanes, std::size_t i, const typename Lanes::Mask& moving,
                             const Ring<T, Rows>& target) const {
    using P = typename Lanes::Pack;
    const auto z = lanes.load(ring.points, i);
    const auto coefficient = [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
      return lanes.template spread<IsComplex>(coefficients, k);
    };
    const auto gap = [&](std::size_t j) ROOTNET_INLINE_LAMBDA { return z - lanes.load(ring.points, i + j); };

    // Evaluation is a chain of dependent steps, and the gaps fill its waits.
    typename Method::template Evaluator<P, decltype(coefficient)> evaluator(coefficient, degree, z);
    typename Method::template Correction<P> correction(coefficient(degree), evaluator.scale());
    evaluator.step();
    std::size_t j = 1;
    if constexpr (requires { correction.add(z, z, z, z); }) {
      for (; j + 3 < degree; j += 4) {
        evaluator.step();
        evaluator.step();
        correction.add(gap(j), gap(j + 1), gap(j + 2), gap(j + 3));
        evaluator.step();
        evaluator.step();
      }
    }
    for (; j < degree; ++j) {
      evaluator.step();
      correction.add(gap(j));
    }
    const Evaluation<P> p = evaluator.result();
    const auto step = correction.step(p);

    // A small step alone proves nothing: a very close or very far neighbour causes one too.
    constexpr T tolerance = T(Method::last_step * (sizeof(T) == sizeof(float) ? 1 : 1e-5));
    constexpr T epsilon = std::numeric_limits<T>::epsilon();
    const T last_step = std::max(tolerance / static_cast<T>(static_cast<int>(degree)), 4 * epsilon);
    const P residual = taxicab(p.value);
    const P length = taxicab(step);
    const auto arrived = (length <= last_step * taxicab(z)) & (residual <= tolerance * p.magnitude);
    const auto in_noise = !(residual > epsilon * p.magnitude);  // or NaN
    const auto finite = length <= std::numeric_limits<T>::max();
    target.store(lanes, i,
                 select(moving & finite & (arrived | !in_noise), z - Method::restrain(step, z, degree),
                        lanes.load(target.points, i)));
    return Verdict<typename Lanes::Mask>{arrived, in_noise};
  }
};

}  // namespace rootnet::detail
