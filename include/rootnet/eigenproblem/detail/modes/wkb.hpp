#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/modes/piece.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace rootnet::detail {

/// The WKB approximation on a mesh: y goes like exp(i * integral of k), with k^2 = (lambda w - q) / p.
///
/// It predicts the mesh that the modes need, which saves rounds of refinement. It also covers what no
/// error estimate can: a mode that the mesh is too coarse to show at all.
template <class T>
class Wkb {
 public:
  explicit Wkb(const std::vector<Piece<T>>& pieces) {
    T travel_time = 0;
    for (const Piece<T>& piece : pieces) {
      cells_.push_back({piece.q() / piece.w(),
                        piece.half() * PieceBasis<T>::get().weights * (piece.w() / piece.p()).sqrt()});
      travel_time += cells_.back().times.sum();
    }
    unit_ = std::pow(pi_v<T> / travel_time, T{2});
  }

  /// The lowest eigenvalue of a string with the same travel time: the problem's natural unit of lambda.
  [[nodiscard]] T unit() const { return unit_; }

  [[nodiscard]] T half_waves(T lambda) const {
    T phase = 0;
    for (const Cell& cell : cells_) phase += cell.oscillation(lambda);
    return phase / pi_v<T>;
  }

  /// The lambda at which this many half waves fit, searched for from `guess`.
  [[nodiscard]] T level(T count, T guess) const {
    constexpr T close_enough = T(0.25);
    constexpr int most_steps = 2'000;
    T low = -infinity;
    T high = infinity;
    T stride = std::max(unit_ * count, std::abs(guess) / 16);
    for (int step = 0; step < most_steps && low < guess && guess < high; ++step) {
      const T surplus = half_waves(guess) - count;
      if (std::abs(surplus) < close_enough) break;
      (surplus < 0 ? low : high) = guess;
      guess = std::isfinite(high - low) ? low + (high - low) / 2 : guess - std::copysign(stride, surplus);
      stride *= 4;
    }
    return guess;
  }

  /// Where each piece should be cut, to carry all modes up to lambda with at most
  /// `capacity` radians of phase or e-folds of decay each. `sources` are the ends from which a mode can
  /// spread.
  [[nodiscard]] std::vector<Cut<T>> cuts(T lambda, T capacity, const std::array<bool, 2>& sources) const {
    constexpr T negligible = 18;  // e-folds of decay after which y^2 is below rounding
    constexpr T easing = 8;       // e-folds of decay that allow another `capacity`
    constexpr T most_parts = 64;
    const std::size_t count = cells_.size();
    std::vector<T> decay(count);
    std::vector<T> depth(count);  // e-folds of decay from the nearest place where a mode can live
    for (std::size_t e = 0; e < count; ++e) {
      decay[e] = (cells_[e].times * (cells_[e].potential - lambda).max(0).sqrt()).sum();
      depth[e] = cells_[e].may_hold_mode(lambda) ? 0 : infinity;
    }
    if (sources[0]) depth.front() = 0;
    if (sources[1]) depth.back() = 0;
    const std::vector<T> seeds = depth;
    for (const bool rightwards : {true, false}) {
      T arriving = infinity;
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t e = rightwards ? i : count - 1 - i;
        depth[e] = std::min(depth[e], arriving);
        arriving = seeds[e] == 0 ? cells_[e].decay_at_edge(lambda, rightwards) : arriving + decay[e];
      }
    }
    std::vector<Cut<T>> result(count);
    for (std::size_t e = 0; e < count; ++e) {
      const T load = (cells_[e].oscillation(lambda) + decay[e]) * cells_[e].unevenness(lambda);
      if (depth[e] > negligible || load <= capacity * (1 + depth[e] / easing)) continue;
      // Halving closes in on a steep wall without filling it with pieces.
      const bool steep = decay[e] > capacity || !std::isfinite(load);
      result[e] = steep ? Cut<T>::halve()
                        : cells_[e].divide(lambda, std::min(std::ceil(load / capacity), most_parts));
    }
    return result;
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  struct Cell {
    NodeValues<T> potential;  ///< q / w
    NodeValues<T> times;      ///< The quadrature weights times sqrt(w / p).

    [[nodiscard]] T oscillation(T lambda) const { return (times * (lambda - potential).max(0).sqrt()).sum(); }

    /// Cuts into parts of equal phase.
    [[nodiscard]] Cut<T> divide(T lambda, T parts) const {
      const NodeValues<T> phases = times * (potential - lambda).abs().sqrt();
      const T share = phases.sum() / parts;
      Cut<T> cut;
      T next = share;  // the phase from the start of node i's cell to the next cut
      T place = 0;
      for (int i = 0; i < piece_nodes; ++i) {
        const T width = PieceBasis<T>::get().weights[i] / 2;
        for (; next < phases[i] && T(cut.places.size() + 1) < parts; next += share) {
          cut.places.push_back(place + width * next / phases[i]);
        }
        next -= phases[i];
        place += width;
      }
      return cut;
    }

    /// How much harder this piece is to fit than one with the same phase and a constant k.
    [[nodiscard]] T unevenness(T lambda) const {
      constexpr T most_surcharge = T(0.3);
      const NodeValues<T> squares =
          (times / PieceBasis<T>::get().weights).square() * (potential - lambda).abs();
      const T highest = squares.maxCoeff();
      return highest > 0 ? 1 + most_surcharge * (1 - std::sqrt(squares.minCoeff() / highest)) : 1;
    }

    /// Whether the potential is below lambda at a node, or could dip below it next to the lowest node.
    [[nodiscard]] bool may_hold_mode(T lambda) const {
      for (int i = 0; i < piece_nodes; ++i) {
        const T before = potential[std::max(i - 1, 0)];
        const T after = potential[std::min(i + 1, piece_nodes - 1)];
        const bool dip = potential[i] <= std::min(before, after);
        if (dip && potential[i] - lambda <= std::max(before, after) - potential[i]) return true;
      }
      return false;
    }

    /// The decay on the last climb of the potential towards one edge.
    [[nodiscard]] T decay_at_edge(T lambda, bool right) const {
      const NodeValues<T> height = potential - lambda;
      const int inwards = right ? -1 : 1;
      T sum = 0;
      for (int i = right ? piece_nodes - 1 : 0, left = piece_nodes - 1; left > 0; i += inwards, --left) {
        if (height[i] <= 0 || height[i + inwards] > height[i]) break;
        sum += times[i] * std::sqrt(height[i]);
      }
      return sum;
    }
  };

  std::vector<Cell> cells_;
  T unit_ = 1;
};

}  // namespace rootnet::detail
