#pragma once

#include <rootnet/eigenproblem/detail/modes/basis.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace rootnet::detail {

/// The coefficients on one piece of the interval, and how well the Gauss points capture them.
template <class T>
struct Piece {
  T low = 0;
  T high = 0;
  std::array<NodeValues<T>, 3> samples{};
  std::array<T, 3> mean_misfit{};  ///< Of a coefficient from its interpolant.
  T roughness = 0;                 ///< The largest misfit anywhere, relative to what would matter.
  CoefficientName roughest = coefficient_q;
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
/// outermost, so each interpolant is held against an even scan of the interval and the piece's two edges.
template <class T>
class PieceSampler {
 public:
  PieceSampler(const SturmLiouville<T>& problem, std::size_t scan_points)
      : problem_(problem), scan_(scan_points + lanes) {
    constexpr T offset = T(0.4763932);  // keeps the scan off round numbers, where sin(x) / x is NaN
    const auto [a, b] = problem.interval;
    const T step = (b - a) / T(scan_points);
    for (std::size_t i = 0; i < scan_.size(); ++i) scan_[i] = a + step * (T(i) + offset);
    for (const CoefficientName which : all_coefficients) {
      std::vector<T>& values = scanned_[which];
      values.resize(scan_.size());
      tabulate<T>(problem, which, {scan_.data(), scan_points}, values.data());
      constant_[which] = std::equal(values.begin() + 1, values.end() - lanes, values.begin());
    }
  }

  [[nodiscard]] Piece<T> sample(T low, T high) const {
    Piece<T> piece{.low = low, .high = high};
    const NodeValues<T> offsets = piece.half() * (1 + basis_.nodes);
    const NodeValues<T> x = (low + offsets).max(std::nextafter(low, high)).min(std::nextafter(high, low));
    for (const CoefficientName which : all_coefficients) {
      NodeValues<T>& values = piece.samples[which];
      tabulate<T>(problem_, which, {x.data(), piece_nodes}, values.data());
      undo_node_rounding(values, (x - low - offsets) / piece.half());
      measure_misfit(piece, which);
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
  static constexpr std::ptrdiff_t lanes = 8;  // scan points at a time, to hide the recurrence's latency
  using Block = Eigen::Array<T, lanes, 1>;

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

  /// Clenshaw's recurrence.
  static Block chebyshev_series(const NodeValues<T>& series, int terms, const Block& t) {
    const Block twice = 2 * t;
    Block next = Block::Zero();
    Block current = Block::Zero();
    for (int n = terms - 1; n > 0; --n) {
      next = twice * current + (series[n] - next);
      current.swap(next);
    }
    return t * current + (series[0] - next);
  }

  void measure_misfit(Piece<T>& piece, CoefficientName which) const {
    const NodeValues<T>& values = piece.samples[which];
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
      const T value = coefficient(problem_, which)(x);
      if (!std::isfinite(value)) continue;
      const T misfit =
          above_noise(value - (basis_.interpolation((x - piece.low) / piece.half() - 1) * values).sum());
      mean += misfit * (1 + basis_.nodes[0]) / 2;
      worst = std::max(worst, misfit);
    }

    const auto first = std::ranges::lower_bound(scan_, edge[0]) - scan_.begin();
    auto count = std::ranges::upper_bound(scan_, edge[1]) - scan_.begin() - first;
    if (constant_[which] && (values == scanned_[which][0]).all()) count = 0;
    for (std::ptrdiff_t done = 0; done < count; done += lanes) {
      const Block t =
          (Eigen::Map<const Block>(scan_.data() + first + done) - piece.low) * (1 / piece.half()) - 1;
      const Block misfits =
          Eigen::Map<const Block>(scanned_[which].data() + first + done) - chebyshev_series(series, terms, t);
      if (misfits.abs().maxCoeff() <= noise_of_sum) continue;
      for (std::ptrdiff_t lane = 0; lane < std::min(lanes, count - done); ++lane) {
        mean += above_noise(misfits[lane]) / T(count);
        worst = std::max(worst, above_noise(misfits[lane]));
      }
    }

    piece.mean_misfit[which] = mean;
    // A misfit in q is harmless if it is small beside the energy of a wave that spans the piece.
    const T bending = which == coefficient_q ? piece.p().minCoeff() / piece.half() / piece.half() : 0;
    if (const T roughness = worst / (size + bending); roughness > piece.roughness) {
      piece.roughness = roughness;
      piece.roughest = which;
    }
  }

  const SturmLiouville<T>& problem_;
  const PieceBasis<T>& basis_ = PieceBasis<T>::get();
  std::vector<T> scan_;  ///< Runs past the interval, so that the last block can be read whole.
  std::array<std::vector<T>, 3> scanned_;
  std::array<bool, 3> constant_{};
};

}  // namespace rootnet::detail
