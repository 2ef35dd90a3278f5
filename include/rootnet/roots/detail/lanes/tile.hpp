#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rootnet::detail {

/// The degree that a seeder is tied to, or else `fallback`.
template <class Seeds>
std::size_t degree_of([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] std::size_t fallback) {
  if constexpr (requires { seeds.degree(); }) {
    return static_cast<std::size_t>(seeds.degree());
  } else {
    return fallback;
  }
}

/// The path of an ordinary polynomial, for one or several at a time: seeds, sweeps in float, then a
/// proof in the working precision.
template <class T, std::size_t Rows>
class Tile {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  Iteration<float, is_complex<T>, Rows> iteration;
  Proof<T, Rows> proof;

  static constexpr std::size_t bytes(std::size_t n) {
    return decltype(iteration)::bytes(n) + decltype(proof)::bytes(n) + seed_floats(n) * sizeof(float) +
           Scratch::alignment;
  }

  ROOTNET_INLINE Tile(std::size_t n, Scratch& scratch)
      : iteration(n, scratch), proof(n, scratch), seed_scratch_(scratch.take<float>(seed_floats(n))) {}

  /// Takes a row's n + 1 coefficients if they are finite and float can hold them. If not, the row is
  /// filled with zeros, whose iterates are NaN and stop at once. Without `normalise`, a row of moderate
  /// size is taken as it is, which closed forms do not mind and need not wait for.
  bool load(std::size_t row, const T* a, bool normalise = true) {
    const std::size_t n = iteration.degree;
    using std::abs;
    W size = 0;  // a sum, so that NaN shows
    for (std::size_t k = 0; k <= n; ++k)
      size += is_complex<T> ? abs(W(real_part(a[k]))) + abs(W(imag_part(a[k]))) : abs(W(real_part(a[k])));
    const W least = size * (1.0 / (std::uint64_t{1} << float_orders));
    const bool fits =
        size > 0x1p-900 && size < 0x1p900 && largest_part(a[0]) > least && largest_part(a[n]) > least;
    if (!fits) [[unlikely]] {
      for (std::size_t k = 0; k <= n; ++k) set(row, k, 0, 0);
      scalings_[row] = {};
      return false;
    }
    if (!normalise && size > 0x1p-20 && size < 0x1p20) {
      for (std::size_t k = 0; k <= n; ++k) set(row, k, real_part(a[k]), imag_part(a[k]));
      scalings_[row] = {};
      return true;
    }
    const int exponent =
        static_cast<int>(std::bit_cast<std::uint64_t>(static_cast<double>(size)) >> 52) - 1023;
    const W scale = std::bit_cast<double>(static_cast<std::uint64_t>(1023 - exponent) << 52);
    for (std::size_t k = 0; k <= n; ++k) set(row, k, W(real_part(a[k])) * scale, W(imag_part(a[k])) * scale);
    scalings_[row] = {.value = exponent};
    return true;
  }

  void set(std::size_t row, std::size_t k, const W& re, [[maybe_unused]] const W& im) {
    proof.coefficients.re[k * Rows + row] = re;
    iteration.coefficients.re[k * Rows + row] = static_cast<float>(re);
    if constexpr (is_complex<T>) {
      proof.coefficients.im[k * Rows + row] = im;
      iteration.coefficients.im[k * Rows + row] = static_cast<float>(im);
    }
  }

  void set_scaling(const Scaling& scaling) { scalings_.fill(scaling); }

  /// Closed forms are as good as sweeps in float could make them.
  template <class Seeds>
  bool seeds_suffice() const {
    return DefersToFormulas<Seeds> && iteration.degree <= max_closed_form_degree;
  }

  /// Returns a bit for each row that the seeder declined.
  template <class Seeds>
  unsigned seed(const Seeds& seeds) const {
    const std::size_t n = iteration.degree;
    unsigned declined = 0;
    in_lanes<float, Rows>([&]<class Lanes>(const Lanes& layout) ROOTNET_INLINE_LAMBDA {
      SeedLanes<typename Lanes::Pack, Rows, is_complex<T>> lanes(
          layout, n, iteration.coefficients, scalings_.data(), iteration.ring.points, seed_scratch_);
      const auto accepted = degree_of(seeds, n) == n ? seeds.seed(lanes) : !lanes.all();
      if constexpr (!IsFallback<Seeds>) {
        if (const auto passed = layout.any_in_row(!accepted); any(passed)) {
          declined |= (passed.lanes() & ((1U << Lanes::rows_per_pack) - 1)) << layout.first_row;
          lanes.spare(!passed);
          NewtonPolygonSeeds{}.seed(lanes);
        }
      }
      if (!seeds_suffice<Seeds>()) iteration.start(layout);
    });
    return declined;
  }

  /// Runs every step on the loaded rows. `write` then tells which of them are solved.
  template <class Method, class Seeds>
  void solve(const Seeds& seeds) {
    declined_ = seed(seeds);
    sweeps_ = seeds_suffice<Seeds>()
                  ? std::array<float, Rows>{}
                  : iteration.template sweep<Method>({0, iteration.degree}, max_lane_sweeps, iteration.ring);
    proof.gather(iteration.ring);
    passes_ = proof.prove({0, proof.longest()});
    proof.rank();
  }

  Report report(std::size_t row) const {
    return {.degree = static_cast<int>(iteration.degree),
            .sweeps = static_cast<int>(sweeps_[row]) + static_cast<int>(passes_[row]),
            .seeds_declined = ((declined_ >> row) & 1U) != 0};
  }

  /// Writes the row's result if it is complete.
  ROOTNET_INLINE bool write(std::size_t row, const Destination<Real>& out) const {
    if (!proof.write(row, out)) return false;
    *out.report = report(row);
    return true;
  }

  /// For a large polynomial, whose steps are run one by one.
  void set_counts(bool declined, int sweeps, int passes) {
    declined_ = declined ? 1 : 0;
    sweeps_[0] = static_cast<float>(sweeps);
    passes_[0] = passes;
  }

  /// What the pipeline can go on from.
  ROOTNET_NOINLINE TileOutcome outcome(std::size_t row, Scratch& scratch) const {
    const std::size_t n = iteration.degree;
    if (sweeps_[row] >= max_lane_sweeps) return {report(row), {}, {}};
    Disc* const iterates = scratch.take<Disc>(2 * n);
    for (std::size_t i = 0; i < n; ++i) {
      const std::complex<double> z = iteration.ring(row, i);
      if (!(largest_part(z) < root_range && largest_part(z) > 1 / root_range && is_finite(z)))
        return {report(row), {}, {}};
      iterates[i] =
          Disc::iterate(WideComplex::exactly(nudged(ComplexDouble(z.real(), z.imag()), i, 0x1p-26), 0));
    }
    Disc* const proved = iterates + n;
    std::size_t count = 0;
    for (std::size_t i = 0; i < proof.count(row) && std::is_same_v<W, double>; ++i) {
      const auto root = proof.candidate(row, i);
      if (root.weight == 0) continue;
      const ComplexDouble centre(static_cast<double>(root.re), static_cast<double>(root.im));
      proved[count++] = Disc::simple(WideComplex::exactly(centre, 0), static_cast<double>(root.radius));
    }
    return {report(row), {iterates, n}, {proved, count}};
  }

 private:
  static constexpr std::size_t seed_floats(std::size_t n) {
    return SeedLanes<simd::Single<float>, 1, false>::scratch_arrays * (n + max_lanes) * Rows;
  }

  float* seed_scratch_;
  std::array<Scaling, Rows> scalings_;
  std::array<float, Rows> sweeps_;
  std::array<W, Rows> passes_;
  unsigned declined_ = 0;
};

}  // namespace rootnet::detail
