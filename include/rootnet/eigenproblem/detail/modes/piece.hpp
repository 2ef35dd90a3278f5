#pragma once

#include <rootnet/eigenproblem/detail/modes/basis.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace rootnet::detail {

/// The coefficients on one piece of the interval, and how well the Gauss points capture them.
template <class T>
struct Piece {
  T low = 0;
  T high = 0;
  std::array<NodeValues<T>, 3> samples{};
  std::array<T, 3> mean_misfit{};        ///< Of a coefficient from its interpolant.
  std::array<T, 3> size_when_checked{};  ///< Of a coefficient, where it was last held against the scan.
  T roughness = 0;                       ///< The largest misfit anywhere, relative to what would matter.
  CoefficientName roughest = coefficient_q;
  bool hides_well = false;             ///< The scan saw a feature of q that is strong enough to bind a mode.
  bool starts_at_found_break = false;  ///< Then `low` is only known to one floating-point number.

  [[nodiscard]] T half() const { return (high - low) / 2; }
  [[nodiscard]] const NodeValues<T>& p() const { return samples[coefficient_p]; }
  [[nodiscard]] const NodeValues<T>& q() const { return samples[coefficient_q]; }
  [[nodiscard]] const NodeValues<T>& w() const { return samples[coefficient_w]; }
};

/// What to do with a piece. The default leaves it whole.
template <class T>
struct Cut {
  std::vector<T> places{};  ///< As ascending shares of its length.
  bool at_break = false;    ///< Instead, cut wherever the coefficients are roughest.

  static Cut halve() { return {{T(0.5)}}; }
  [[nodiscard]] bool wanted() const { return at_break || !places.empty(); }
};

/// Samples pieces. Gauss points alone would miss a narrow well between them or a jump beyond the
/// outermost, so each interpolant is held against the scan and the piece's two edges.
template <class T>
class PieceSampler {
 public:
  PieceSampler(const SturmLiouville<T>& problem, const Scan<T>& scan) : problem_(problem), scan_(scan) {}

  /// `parent` is the piece that this is a part of, if any.
  [[nodiscard]] Piece<T> sample(T low, T high, const Piece<T>* parent) const {
    Piece<T> piece{.low = low, .high = high};
    const NodeValues<T> offsets = piece.half() * (1 + basis_.nodes);
    const NodeValues<T> x = (low + offsets).max(std::nextafter(low, high)).min(std::nextafter(high, low));
    const std::span<const Sample<T>> scanned =
        scan_.between(low + 2 * spacing_at(low), high - 2 * spacing_at(high));
    for (const CoefficientName which : all_coefficients) {
      NodeValues<T>& values = piece.samples[which];
      tabulate<T>(problem_, which, {x.data(), piece_nodes}, values.data());
      undo_node_rounding(values, (x - low - offsets) / piece.half());
      // What fits the scan to rounding needs no second look, unless rounding is now far finer.
      const T size = values.abs().maxCoeff();
      const bool known =
          parent && parent->mean_misfit[which] == 0 && parent->size_when_checked[which] <= 32 * size;
      piece.size_when_checked[which] = known ? parent->size_when_checked[which] : size;
      measure_misfit(piece, which, known ? scanned.first(0) : scanned);
    }
    return piece;
  }

  /// The points just inside a piece's edges. They keep further from an end at which the coefficient
  /// is undefined or zero, since formulas such as (1 - cos x) / x^2 turn to noise next to it.
  [[nodiscard]] std::array<T, 2> edges(const Piece<T>& piece, CoefficientName which) const {
    const auto inset = [&](T x) {
      const bool outer = x == problem_.interval[0] || x == problem_.interval[1];
      const bool doubtful = outer && !std::isnormal(coefficient(problem_, which)(x));
      return std::max(2 * spacing_at(x), piece.half() * (doubtful ? T(0x1p-20) : epsilon));
    };
    return {piece.low + inset(piece.low), piece.high - inset(piece.high)};
  }

 private:
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();
  static constexpr std::size_t block = 32;  // scan points at a time, to hide the recurrence's latency
  using Block = std::array<T, block>;

  /// On a piece that is short for its distance from 0, rounding moves the nodes by `shift` in t.
  void undo_node_rounding(NodeValues<T>& values, const NodeValues<T>& shift) const {
    const T largest = shift.abs().maxCoeff();
    if (largest < 8 * epsilon || largest > T(1e-5)) return;  // harmless, or beyond a first-order repair
    const NodeValues<T> change = shift * apply(basis_.differentiate, values);
    values = (change.abs() < values.abs() / 2).select(values - change, values);
  }

  /// Removing the offset first makes a constant come out as exact zeros.
  static NodeValues<T> apply(const DenseOf<T>& linear_map, const NodeValues<T>& values) {
    const Eigen::Matrix<T, piece_nodes, 1> varying = values - values[piece_nodes / 2];
    NodeValues<T> result = NodeValues<T>::Zero();
    if (!varying.isZero(0)) multiply(result, linear_map, varying);
    return result;
  }

  /// Clenshaw's recurrence, in place.
  static void sum_chebyshev_series(const NodeValues<T>& series, int terms, Block& t) {
    simd::dispatch(
        [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
          using Pack = simd::PackOf<T, Isa>;
          constexpr std::size_t packs = 4;
          for (T* at = t.data(); at < t.data() + block; at += packs * Pack::size) {
            Pack twice[packs], current[packs], next[packs];
#pragma GCC unroll 4
            for (std::size_t i = 0; i < packs; ++i) {
              twice[i] = 2 * Pack::load(at + i * Pack::size);
              current[i] = next[i] = 0;
            }
            for (int n = terms - 1; n > 0; --n) {
#pragma GCC unroll 4
              for (std::size_t i = 0; i < packs; ++i) {
                const Pack sum = mul_add(twice[i], current[i], series[n] - next[i]);
                next[i] = current[i];
                current[i] = sum;
              }
            }
#pragma GCC unroll 4
            for (std::size_t i = 0; i < packs; ++i) {
              mul_add(T(0.5) * twice[i], current[i], series[0] - next[i]).store(at + i * Pack::size);
            }
          }
        },
        simd::Wide{});
  }

  void measure_misfit(Piece<T>& piece, CoefficientName which, std::span<const Sample<T>> scanned) const {
    const NodeValues<T>& values = piece.samples[which];
    if (scan_.is_everywhere(which, values[0]) && is_constant(values)) scanned = {};
    const T size = values.abs().maxCoeff();
    const T noise = 16 * epsilon * size;  // of a Chebyshev coefficient
    const T noise_of_sum = 32 * noise;
    const auto above_noise = [&](T misfit) { return std::max(std::abs(misfit) - noise_of_sum, T{0}); };

    NodeValues<T> series = apply(basis_.to_chebyshev, values);
    series[0] += values[piece_nodes / 2];
    int terms = piece_nodes;
    while (terms > 1 && std::abs(series[terms - 1]) <= noise) --terms;
    T mean = std::max(series.template tail<4>().abs().maxCoeff() - noise, T{0});
    T worst = mean;

    const std::array<T, 2> edge = edges(piece, which);
    for (const T x : edge) {
      T value = coefficient(problem_, which)(x);
      if (!std::isfinite(value)) continue;
      if (which == coefficient_w) value = std::max(value, T(least_weight));
      if (terms == 1 && value == series[0]) continue;
      const T misfit =
          above_noise(value - (basis_.interpolation((x - piece.low) / piece.half() - 1) * values).sum());
      mean += misfit * (1 + basis_.nodes[0]) / 2;
      worst = std::max(worst, misfit);
    }

    // A point of the scan stands for the stretch halfway to its neighbours.
    const T length = piece.high - piece.low;
    const T inverse_half = 1 / piece.half();
    T scanned_mean = 0;
    Block fit{};
    for (std::size_t done = 0; done < scanned.size(); done += block) {
      const std::size_t count = std::min(block, scanned.size() - done);
      const Sample<T>* points = &scanned[done];
      for (std::size_t i = 0; i < count; ++i) fit[i] = (points[i].x - piece.low) * inverse_half - 1;
      std::fill(fit.begin() + count, fit.end(), 0);
      sum_chebyshev_series(series, terms, fit);
      unsigned misses = 0;
      for (std::size_t i = 0; i < count; ++i)
        misses += std::abs(points[i].values[which] - fit[i]) > noise_of_sum ? 1U : 0U;
      for (std::size_t i = done; misses > 0 && i < done + count; ++i) {
        const T value = scanned[i].values[which];
        T misfit = std::abs(value - fit[i - done]) - noise_of_sum;
        if (!(misfit > 0)) continue;
        // In a layer where p is far too small, it is 1 / p that counts.
        if (which == coefficient_p && value < values.minCoeff()) misfit *= values.minCoeff() / value;
        const T share = ((i + 1 < scanned.size() ? scanned[i + 1].x : piece.high) -
                         (i > 0 ? scanned[i - 1].x : piece.low)) /
                        (2 * length);
        scanned_mean += misfit * share;
        worst = std::max(worst, misfit * std::min(T{1}, 4096 * share));
      }
    }
    mean += scanned_mean;
    if (which == coefficient_q)
      piece.hides_well = scanned_mean * length * length > T(0.01) * piece.p().maxCoeff();

    piece.mean_misfit[which] = mean;
    // A misfit in q is harmless if it is small beside the energy of a wave that spans the piece.
    const T bending = which == coefficient_q ? piece.p().minCoeff() / piece.half() / piece.half() : 0;
    if (const T roughness = worst / (size + bending); roughness > piece.roughness) {
      piece.roughness = roughness;
      piece.roughest = which;
    }
  }

  const SturmLiouville<T>& problem_;
  const Scan<T>& scan_;
  const PieceBasis<T>& basis_ = PieceBasis<T>::get();
};

}  // namespace rootnet::detail
