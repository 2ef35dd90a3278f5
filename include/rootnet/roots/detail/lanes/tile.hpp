#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/detail/lanes/iteration.hpp>
#include <rootnet/roots/detail/lanes/ordering.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/simd/exponent.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rootnet::detail {

/// From the sum of the sizes of all coefficients, in which a NaN shows, and from those at the ends.
template <class P>
ROOTNET_INLINE typename P::Mask fits_float(const P& size, const P& first, const P& last) {
  return (size > 0x1p-900) & (size < 0x1p900) &
         (min(first, last) > size * (1.0 / (std::uint64_t{1} << float_orders)));
}

/// The degree that a seeder is tied to, or else `fallback`.
template <class Seeds>
std::size_t degree_of([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] std::size_t fallback) {
  if constexpr (requires { seeds.degree(); }) {
    return static_cast<std::size_t>(seeds.degree());
  } else {
    return fallback;
  }
}

template <class Seeds>
constexpr bool defers_to_formulas(const Seeds& seeds, std::size_t degree) {
  return degree <= max_closed_form_degree && seeds_suffice(seeds, degree);
}

/// The rows that a batch takes at a time: two packs of the widest kind.
inline constexpr std::size_t tile_rows = 32;

/// The path of an ordinary polynomial, for one or several at a time: seeds, sweeps in float, then a
/// proof in the working precision.
template <class T, std::size_t Rows>
class Tile {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  static constexpr Reading default_reading =
      Rows > 1 && std::is_same_v<Real, float> ? Reading::for_float : Reading::exactly;

  Iteration<is_complex<T>, Rows> iteration;
  Proof<T, Rows> proof;

  static constexpr std::size_t bytes(std::size_t n) {
    return decltype(iteration)::bytes(n) + decltype(proof)::bytes(n) + decltype(ordering_)::bytes(n) +
           seed_floats(n) * sizeof(float) + Scratch::alignment;
  }

  ROOTNET_INLINE Tile(std::size_t n, Scratch& scratch)
      : iteration(n, scratch),
        proof(n, scratch),
        ordering_(n, scratch),
        seed_scratch_(scratch.take<float>(seed_floats(n))) {}

  /// Takes the n + 1 coefficients of one polynomial, if they are finite and float can hold them.
  bool load(const T* a)
    requires(Rows == 1)
  {
    const std::size_t n = iteration.degree;
    using std::abs;
    W size = 0;
    for (std::size_t k = 0; k <= n; ++k)
      size += is_complex<T> ? abs(W(real_part(a[k]))) + abs(W(imag_part(a[k]))) : abs(W(real_part(a[k])));
    using One = simd::Single<W>;
    if (!any(fits_float(One(size), One(W(largest_part(a[0]))), One(W(largest_part(a[n])))))) return false;
    const auto exponent = exponent_of(simd::Single<double>(static_cast<double>(size)));
    const W scale = power_of_two(-exponent)[0];
    for (std::size_t k = 0; k <= n; ++k) set(k, W(real_part(a[k])) * scale, W(imag_part(a[k])) * scale);
    set_scaling({.value = static_cast<int>(exponent[0])});
    return true;
  }

  /// The same for `count` polynomials, of which `row_at(i)` is one. Returns the rows taken.
  template <class RowAt>
  ROOTNET_INLINE RowSet load(std::size_t count, const RowAt& row_at) {
    if constexpr (Rows == 1) {
      return load(row_at(0));
    } else {
      std::array<const T*, Rows> rows;
      for (std::size_t row = 0; row < Rows; ++row) rows[row] = row_at(std::min(row, count - 1));
      count_ = static_cast<int>(count);
      return load(rows) & first_rows(count);
    }
  }

  /// After `load`: a second word for each of a row's real coefficients.
  void load_low_words(std::size_t row, const double* low) const {
    const double scale = power_of_two(simd::Single<double>(-exponents_[row]))[0];
    for (std::size_t k = 0; k <= iteration.degree; ++k)
      proof.coefficients.im[k * Rows + row] = low[k] * scale;
  }

  /// In place of `load`, for a caller that has scaled the polynomial.
  void set(std::size_t k, const W& re, [[maybe_unused]] const W& im)
    requires(Rows == 1)
  {
    proof.coefficients.re[k] = re;
    iteration.coefficients.re[k] = static_cast<float>(re);
    if constexpr (is_complex<T>) {
      proof.coefficients.im[k] = im;
      iteration.coefficients.im[k] = static_cast<float>(im);
    }
  }

  void set_scaling(const Scaling& scaling) {
    exponents_.fill(scaling.value);
    variable_exponent_ = scaling.variable;
  }

  /// Returns the rows that got no seeds.
  template <class Seeds>
  RowSet seed(const Seeds& seeds, Asked asked = Asked::for_seeds) {
    const std::size_t n = iteration.degree;
    if constexpr (MaySuffice<Seeds> && !IsFallback<Seeds>) {
      if (defers_to_formulas(seeds, n)) return seed(NewtonPolygonSeeds{});
    }
    sweeps_.fill(0);
    if (degree_of(seeds, n) != n) return first_rows(Rows);
    const SeedArrays arrays{n,
                            iteration.coefficients,
                            exponents_.data(),
                            variable_exponent_,
                            iteration.iterates.points,
                            seed_scratch_,
                            sweeps_.data(),
                            asked};
    RowSet passed = 0;
    const auto kernel = [&, arrays]<class Lanes>(const Lanes& layout) ROOTNET_INLINE_LAMBDA {
      using P = typename Lanes::Pack;
      typename Lanes::Mask unseeded{};
      if constexpr (Rows > 1) unseeded = Layout<P, 1>::index(layout.first_row) >= count_;
      if (Rows == 1 || !all(unseeded))
        unseeded =
            unseeded | layout.any_in_row(!seeds.seed(SeedLanes<P, Rows, is_complex<T>>(layout, arrays)));
      passed |= rows_where(layout, unseeded);
      if (asked == Asked::only_to_screen) return;
      if (needs_sweeps(seeds)) iteration.start(layout, unseeded);
      // NaN is never picked for the proof.
      for (std::size_t i = 0; i < n && Rows > 1 && any(unseeded); ++i) {
        const P nowhere = std::numeric_limits<float>::quiet_NaN();
        layout.store(arrays.seeds, i, select(unseeded, {nowhere, nowhere}, layout.load(arrays.seeds, i)));
      }
    };
    if constexpr (Rows == 1 && !FillsWideLanes<Seeds>) {
      in_lanes<float, Rows>(kernel);
    } else {
      in_lanes<float, Rows>(kernel, simd::Wide{Rows > 1 || n > 8});
    }
    return passed;
  }

  /// Runs every step on the loaded rows, and returns those that are complete. A row that the seeds fail is
  /// solved as by default if it is alone, and else left in `passed()`.
  template <class Method, Reading How = default_reading, class Seeds>
  RowSet solve(const Seeds& seeds) {
    const std::size_t n = iteration.degree;
    RowSet complete = 0;
    passed_ = seed(seeds);
    if (IsFallback<Seeds> || passed_ != first_rows(Rows)) {
      if (needs_sweeps(seeds)) sweeps_ = iteration.template sweep<Method>();
      if constexpr (Rows == 1) {
        proof.gather(iteration.iterates);
      } else {
        proof.gather(iteration.iterates, iteration.network, {seed_scratch_, seed_scratch_ + n * Rows});
      }
      passes_ = proof.template prove<How>({0, proof.longest()});
      complete = ordering_.place(proof);
    }
    if constexpr (!IsFallback<Seeds>) {
      // A seeder's own sweeps may leave iterates that are no start for the pipeline.
      if (!needs_sweeps(seeds) && n > max_closed_form_degree) passed_ = first_rows(Rows) & ~complete;
      if constexpr (Rows == 1) {
        const bool is_passed = std::exchange(passed_, 0) != 0;
        earlier_ = is_passed ? passing_report(0) : Report{};
        if (is_passed) return solve<Aberth, How>(NewtonPolygonSeeds{});
      }
    }
    return complete;
  }

  RowSet passed() const { return passed_; }

  /// What is to be said of a row that the seeds failed: the seeder declined, or its own sweeps went astray.
  Report passing_report(std::size_t row) const {
    const auto sweeps = static_cast<int>(sweeps_[row]);
    return {.sweeps = sweeps, .seeds_declined = sweeps == 0, .used_safety_net = sweeps > 0};
  }

  /// Adds the tile's work to what came before.
  ROOTNET_INLINE Report report(std::size_t row, const Report& before = {}) const {
    Report result = Rows == 1 ? earlier_ : before;
    result.degree = static_cast<int>(iteration.degree);
    result.sweeps += static_cast<int>(sweeps_[row] + passes_[row]);
    return result;
  }

  /// For a large polynomial, whose steps are run one by one.
  void set_counts(bool declined, int sweeps, int passes) {
    earlier_.seeds_declined = declined;
    sweeps_[0] = static_cast<float>(sweeps);
    passes_[0] = passes;
  }

  /// Comes before `outcome`, after which nothing can be written. The pipeline takes only roots that are
  /// proved to the last bit of a double.
  void prepare_outcomes() {
    if constexpr (default_reading == Reading::for_float) proof.prove({0, proof.longest()});
  }

  /// What the pipeline can go on from.
  ROOTNET_NOINLINE TileOutcome outcome(std::size_t row, Scratch& scratch, const Report& before = {}) const {
    using polishing::root_range;
    const std::size_t n = iteration.degree;
    TileOutcome result{report(row, before), {}, {}};
    if (sweeps_[row] >= max_lane_sweeps) return result;
    Disc* const iterates = scratch.take<Disc>(2 * n);
    for (std::size_t i = 0; i < n; ++i) {
      const std::complex<double> z = iteration.iterates(row, i);
      if (!(largest_part(z) < root_range && largest_part(z) > 1 / root_range && is_finite(z))) return result;
      iterates[i] =
          Disc::iterate(WideComplex::exactly(nudged(ComplexDouble(z.real(), z.imag()), i, 0x1p-26), 0));
    }
    Disc* const proved = iterates + n;
    std::size_t count = 0;
    for (std::size_t i = 0; i < proof.count(row) && std::is_same_v<W, double>; ++i) {
      const auto root = proof.candidate(row, i);
      if (root.weight == 0) continue;
      const ComplexDouble centre(static_cast<double>(root.re), static_cast<double>(root.im));
      // A float's radius includes its rounding, which has not happened yet. (P5) bounds the rest.
      const double radius =
          std::is_same_v<Real, float> ? 0x1p-51 * sqrt(norm(centre))[0] : static_cast<double>(root.radius);
      proved[count++] = Disc::simple(WideComplex::exactly(centre, 0), radius);
    }
    result.iterates = {iterates, n};
    result.proved = {proved, count};
    return result;
  }

  /// Writes the roots and radii of a complete row.
  ROOTNET_INLINE void write(std::size_t row, std::complex<Real>* roots, Real* radii) const {
    ordering_.write(proof, row, roots, radii);
  }

 private:
  static constexpr std::size_t seed_floats(std::size_t n) {
    return SeedArrays::scratch_arrays * padded<Rows>(n + 1);
  }

  template <class Seeds>
  ROOTNET_INLINE bool needs_sweeps(const Seeds& seeds) const {
    if constexpr (Rows > 1 && MaySweep<Seeds>) {
      if (seeds.sweeps_batches()) return false;
    }
    return !seeds_suffice(seeds, iteration.degree);
  }

  /// A row that is not taken becomes zeros, whose iterates stop at once.
  RowSet load(const std::array<const T*, Rows>& rows) {
    const std::size_t n = iteration.degree;
    const Column<W> exact = proof.coefficients;
    for (std::size_t first = 0; first < Rows; first += 8) {
      for (std::size_t k = 0; k <= n; ++k) {
#pragma GCC unroll 8
        for (std::size_t row = first; row < first + 8; ++row) {
          exact.re[k * Rows + row] = real_part(rows[row][k]);
          if constexpr (is_complex<T>) exact.im[k * Rows + row] = imag_part(rows[row][k]);
        }
      }
    }
    RowSet taken = 0;
    const auto normalise = [&, n, exact, rounded = iteration.coefficients]<class Lanes>(
                               const Lanes& lanes) ROOTNET_INLINE_LAMBDA {
      using P = typename Lanes::Pack;
      const auto size_of = [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
        return taxicab(lanes.template spread<is_complex<T>>(exact, k));
      };
      P size = 0;
      for (std::size_t k = 0; k <= n; ++k) size += size_of(k);
      const auto fits = fits_float(size, size_of(0), size_of(n));
      const P exponent = where(fits, exponent_of(size));
      const P scale = power_of_two(-exponent);
      const auto rescale = [&](W* parts, float* floats, std::size_t k) ROOTNET_INLINE_LAMBDA {
        const P scaled = where(fits, lanes.load(parts, k) * scale);
        lanes.store(parts, k, scaled);
        scaled.narrow(floats + lanes.at(k));
      };
      for (std::size_t k = 0; k <= n; ++k) {
        rescale(exact.re, rounded.re, k);
        if constexpr (is_complex<T>) rescale(exact.im, rounded.im, k);
      }
      lanes.put(exponents_.data(), 0, exponent);
      taken |= rows_where(lanes, fits);
    };
    in_lanes<W, Rows>(normalise, simd::Wide{});
    return taken;
  }

  Ordering<T, Rows> ordering_;
  float* seed_scratch_;
  std::array<double, Rows> exponents_;
  int variable_exponent_ = 0;
  int count_ = Rows;
  std::array<float, Rows> sweeps_;
  std::array<W, Rows> passes_;
  RowSet passed_ = 0;
  Report earlier_;
};

}  // namespace rootnet::detail
