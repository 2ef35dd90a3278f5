#pragma once

// The path of a polynomial that is hard, large or oddly scaled. Each stage hands on what it could not
// prove: float, then double, then wide exponents, then many digits.

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/stages/balance.hpp>
#include <rootnet/roots/detail/stages/chunks.hpp>
#include <rootnet/roots/detail/stages/discs.hpp>
#include <rootnet/roots/detail/stages/last_roots.hpp>
#include <rootnet/roots/detail/stages/matching.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>

namespace rootnet::detail {

template <class T>
class Stages {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  static constexpr std::size_t bytes(std::size_t n) {
    const std::size_t lists =
        n * (sizeof(Disc<W>) + sizeof(Disc<Real>) + sizeof(Point)) + 3 * Scratch::alignment;
    const std::size_t second_ring = 2 * Ring<double, 1>::items(n) * sizeof(double) + Scratch::alignment;
    return Tile<T, 1>::bytes(n) + decltype(doubles_)::bytes(n) + lists + second_ring + WideAberth::bytes(n);
  }

  /// For finite coefficients whose first and last are not zero, times x^zeros.
  Stages(std::span<const T> a, std::size_t zeros, const Options& options, Scratch scratch)
      : a_(a),
        n_(a.size() - 1),
        zeros_(zeros),
        options_(options),
        monitor_(options.progress),
        scratch_(scratch),
        balance_(balance(a)),
        tile_(n_, scratch_),
        doubles_(n_, scratch_),
        proved_(scratch_.take<Disc<W>>(n_)) {
    if (!fits_double()) return;
    for (std::size_t k = 0; k <= n_; ++k) {
      const W re = balance_.scaled(W(real_part(a[k])), k);
      const W im = balance_.scaled(W(imag_part(a[k])), k);
      tile_.set(0, k, re, im);
      doubles_.coefficients.re[k] = static_cast<double>(re);
      doubles_.coefficients.im[k] = static_cast<double>(im);
    }
  }

  /// Runs the float stage, if float can hold the polynomial.
  template <class Method, class Seeds>
  void start(const Seeds& seeds) {
    if (balance_.orders > float_orders || !fits_double()) {
      report_.seeds_declined = !std::is_same_v<Seeds, NewtonPolygonSeeds>;
      return;
    }
    tile_.set_scaling({static_cast<int>(balance_.value), static_cast<int>(balance_.variable)});
    report_.seeds_declined = tile_.seed(seeds) != 0;
    const int sweeps = tile_.template seeds_suffice<Seeds>()
                           ? 0
                           : sweep_until_settled<Method>(tile_.iteration, crew(), scratch_);
    report_.sweeps += sweeps;
    adopt(tile_.iteration.ring, 0, sweeps >= max_lane_sweeps);
    if (!has_iterates_) return;
    if (n_ >= large_degree) settle_stragglers();
    prove();
  }

  /// Takes over a row that a tile could not finish.
  template <std::size_t Rows>
  void resume(const Tile<T, Rows>& tile, std::size_t row) {
    report_ = tile.report(row);
    adopt(tile.iteration.ring, row, tile.ran_out_of_sweeps(row));
    collect(tile.proof, row);
  }

  template <class Method>
  void finish(const Destination<Real>& out) {
    const bool settled = proved_count_ < n_ && fits_double() && sweep_doubles<Method>();
    if (settled) prove();
    conclude(settled, out);
  }

 private:
  Crew crew() { return {options_.threads, monitor_}; }

  /// log2 of the largest scaled modulus, or inverse modulus, that is safe both scaled and in `Real`.
  std::int64_t safe_orders() const {
    constexpr std::int64_t in_real =
        -std::numeric_limits<Real>::min_exponent - 2 * std::numeric_limits<Real>::digits;
    return std::min<std::int64_t>(double_orders, in_real - std::abs(balance_.variable));
  }

  bool fits_double() const { return balance_.orders < 2 * double_orders && safe_orders() > 0; }

  /// Carries float iterates over to the double stage, unless they are of no use.
  template <std::size_t Rows>
  void adopt(const Ring<float, Rows>& ring, std::size_t row, bool ran_out) {
    has_iterates_ = !ran_out;
    for (std::size_t i = 0; i < n_; ++i) {
      const std::complex<double> z = ring(row, i);
      has_iterates_ = has_iterates_ && largest_part(z) < 0x1p60 && largest_part(z) > 0x1p-60 && is_finite(z);
      doubles_.ring.set(0, i, nudge(z, i, 0x1p-26));
    }
    report_.used_safety_net = !has_iterates_;
  }

  /// Among very many roots, the rounding of sums in float can keep the last few iterates from finding the
  /// last few roots. Sweeping only those in double costs next to nothing.
  void settle_stragglers() {
    start_doubles();
    // The flags of the last pack depend on the width of the lanes, so they are not carried over.
    std::copy_n(tile_.iteration.settled, n_ - 2 * max_lanes, doubles_.settled);
    report_.sweeps += sweep_until_settled<Aberth>(doubles_, crew(), scratch_);
  }

  void start_doubles() {
    in_lanes<double, 1>([&](const auto& lanes) ROOTNET_INLINE_LAMBDA { doubles_.start(lanes); });
  }

  /// Sweeps in double, first by the caller's method and then, if that fails, by the safety net.
  template <class Method>
  bool sweep_doubles() {
    if (!report_.used_safety_net && settle<Method>()) return true;
    if (monitor_.cancelled()) return false;
    report_.used_safety_net = true;
    has_iterates_ = false;
    return settle<Aberth>();
  }

  template <class Method>
  bool settle() {
    if (!has_iterates_) {
      polygon_seeds([&](std::size_t i, double log_modulus, double turns) {
        const double modulus = std::exp2(log_modulus - static_cast<double>(balance_.variable));
        doubles_.ring.set(0, i, std::polar(modulus, 2 * std::numbers::pi * turns));
      });
    }
    start_doubles();
    const int sweeps = sweep_until_settled<Method>(doubles_, crew(), scratch_);
    report_.sweeps += sweeps;
    has_iterates_ = sweeps < max_lane_sweeps;
    for (std::size_t i = 0; i < n_; ++i) {
      const double size = largest_part(doubles_.ring(0, i));
      has_iterates_ = has_iterates_ && size < 0x1p500 && size > 0x1p-500 && is_finite(doubles_.ring(0, i));
    }
    return has_iterates_ && !monitor_.cancelled();
  }

  /// Calls `place(i, log2 modulus, turns)` for each seed of the unscaled polynomial.
  template <class Place>
  void polygon_seeds(const Place& place) const {
    Scratch scratch = scratch_;
    double* const logs = scratch.take<double>(3 * (n_ + 1));
    double* const log_moduli = logs + n_ + 1;
    double* const turns = log_moduli + n_ + 1;
    for (std::size_t k = 0; k <= n_; ++k) logs[k] = log2(abs(to_wide(a_[k])));
    newton_polygon(Layout<Double, 1>{0}, n_, logs, log_moduli);
    spread_angles(n_, turns);
    for (std::size_t i = 0; i < n_; ++i) place(i, log_moduli[i], turns[i]);
  }

  /// Other number types leave every proof to the last stage.
  void prove() {}

  void prove()
    requires polishable<T>
  {
    Proof<T, 1>& proof = tile_.proof;
    proof.gather(doubles_.ring);
    const double range = std::ldexp(1.0, static_cast<int>(safe_orders()));
    std::atomic<int> most_passes = 0;
    const auto prove_chunk = [&](IndexRange chunk) {
      const int passes = static_cast<int>(proof.prove(chunk, range)[0]);
      for (int most = most_passes; most < passes && !most_passes.compare_exchange_weak(most, passes);) {
      }
    };
    n_ < large_degree ? prove_chunk({0, proof.longest()})
                      : crew().for_each_chunk(proof.longest(), 0, n_, prove_chunk);
    report_.sweeps += most_passes;
    if (!monitor_.cancelled()) collect(proof, 0);
  }

  /// Keeps each proved root once, with its conjugate, in the caller's scale.
  template <std::size_t Rows>
  void collect(const Proof<T, Rows>& proof, std::size_t row) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < proof.count(row); ++i) {
      const auto root = proof.candidate(row, i);
      const auto unscaled = [&](const W& x) {
        return balance_.variable == 0 ? x : times_power_of_two(x, balance_.variable);
      };
      if (root.weight > 0) proved_[count++] = {unscaled(root.re), unscaled(root.im), unscaled(root.radius)};
    }
    proved_count_ = without_repeats(std::span(proved_, count));
    if constexpr (!is_complex<T>) {
      for (const Disc<W>& root : std::span(proved_, proved_count_)) {
        if (root.im > 0) proved_[proved_count_++] = {root.re, -root.im, root.radius};
      }
    }
  }

  /// One iterate for each root that is not proved.
  void open_iterates(std::span<Point> points) {
    if (!has_iterates_) {
      return polygon_seeds([&](std::size_t i, double log_modulus, double turns) {
        points[i].z = from_polar(log_modulus, turns);
      });
    }
    const Ring<double, 1>& ring = doubles_.ring;
    std::size_t left = n_;
    for (const Disc<W>& root : std::span(proved_, proved_count_)) {
      const auto scaled = [&](const W& x) {
        return static_cast<double>(times_power_of_two(x, -balance_.variable));
      };
      const std::size_t used =
          nearest({scaled(root.re), scaled(root.im)}, left, [&](std::size_t i) { return ring(0, i); });
      ring.set(0, used, ring(0, --left));
    }
    for (std::size_t i = 0; i < left; ++i)
      points[i].z = to_wide(ring(0, i)) * as_complex(power_of_two(balance_.variable));
  }

  void conclude(bool settled, const Destination<Real>& out) {
    if (proved_count_ < n_ && !has_iterates_) proved_count_ = 0;
    const std::size_t open = n_ - proved_count_;
    const std::span discs(scratch_.take<Disc<Real>>(n_ + zeros_), n_ + zeros_);
    for (std::size_t k = 0; k < proved_count_; ++k) {
      const Disc<W>& root = proved_[k];
      discs[open + k] = {static_cast<Real>(root.re), static_cast<Real>(root.im),
                         static_cast<Real>(root.radius)};
    }
    std::fill(discs.end() - static_cast<std::ptrdiff_t>(zeros_), discs.end(), Disc<Real>{0, 0, 0});
    if (open > 0) {
      const std::span points(scratch_.take<Point>(n_), n_);
      open_iterates(points);
      LastRoots<T>(a_, points, {proved_, proved_count_}, discs.first(open), report_, monitor_)
          .solve(options_.accuracy, settled, scratch_);
    }
    write_sorted(discs, out);
    report_.degree = static_cast<int>(discs.size());
    *out.report = report_;
  }

  std::span<const T> a_;
  std::size_t n_;
  std::size_t zeros_;
  const Options& options_;
  Monitor monitor_;
  Scratch scratch_;
  Balance balance_;
  Tile<T, 1> tile_;
  Iteration<double, is_complex<T>, 1> doubles_;
  Disc<W>* proved_;
  std::size_t proved_count_ = 0;
  bool has_iterates_ = false;
  Report report_;
};

}  // namespace rootnet::detail
