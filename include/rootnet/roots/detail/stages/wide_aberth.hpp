#pragma once

// Aberth's method one root at a time over the whole exponent range, to backward stability.

#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/polynomial/detail/wide_horner.hpp>
#include <rootnet/roots/detail/stages/gershgorin.hpp>
#include <rootnet/roots/options.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

class WideAberth {
 public:
  static constexpr int max_sweeps = 200;

  static constexpr std::size_t bytes(std::size_t n) {
    return (n + 1) * (sizeof(WideComplex) + 2 * sizeof(WideReal) + sizeof(bool) + sizeof(std::size_t)) +
           5 * Scratch::alignment;
  }

  /// The first `open` of the points move. The others are proved roots, within their radii.
  template <class T>
  WideAberth(std::span<const T> a, std::span<Point> points, std::size_t open, Scratch& scratch)
      : coefficients_(scratch.take<WideComplex>(a.size()), a.size()),
        moduli_(scratch.take<WideReal>(a.size()), a.size()),
        points_(points),
        residuals_(scratch.take<WideReal>(open), open),
        settled_(scratch.take<bool>(open), open) {
    for (std::size_t k = 0; k < a.size(); ++k) {
      coefficients_[k] = to_wide(a[k]);
      moduli_[k] = abs(coefficients_[k]);
    }
    std::fill(settled_.begin(), settled_.end(), false);
  }

  /// Sweeps until each |p(z)| is down to rounding error, and says whether that was reached.
  bool settle(int& sweeps, Monitor& monitor) {
    std::size_t moving = settled_.size();
    for (int pass = 0; pass < max_sweeps && moving > 0; ++pass, ++sweeps) {
      for (std::size_t i = 0; i < settled_.size(); ++i) {
        if (settled_[i]) continue;
        if (!monitor.keep_going(points_.size() - moving, points_.size())) return false;
        settled_[i] = update(i);
        moving -= settled_[i];
      }
    }
    return moving == 0;
  }

  /// After `settle`: gives each open point a radius that reaches across its group of Gershgorin discs.
  ROOTNET_COLD void enclose(Scratch scratch) {
    const std::size_t open = settled_.size();
    const auto gap = [&](std::size_t i, std::size_t j) { return points_[i].z - points_[j].z; };
    WideReal* const radii = residuals_.data();
    for (std::size_t i = 0; i < open; ++i) {
      const Divisor divisor =
          divisor_at(points_, open, coefficients_.back(), i, [&](std::size_t j) { return gap(i, j); });
      radii[i] = divisor.radius(residuals_[i], open);
    }
    for_each_group(
        open, scratch.take<std::size_t>(open),
        [&](std::size_t i, std::size_t j) { return !(radii[i] + radii[j] < abs(gap(i, j))); },
        [&](std::span<const std::size_t> group) {
          for (const std::size_t i : group) {
            points_[i].radius = 0;
            for (const std::size_t j : group) {
              const WideReal reach = (abs(gap(i, j)) + radii[j]) * gershgorin_slack;
              if (!(reach <= points_[i].radius) && points_[i].radius.is_finite()) points_[i].radius = reach;
            }
          }
        });
  }

 private:
  bool update(std::size_t i) {
    // The double next to a root has |p| <= n eps magnitude / 2, so this can be met. With the error of
    // the evaluation and of rounding on top, it stays under the promised 4.
    constexpr double stable_factor = horner_error_factor + 0.6;
    WideComplex& z = points_[i].z;
    const WideEvaluation p = wide_horner(coefficients_, moduli_, z);
    const WideReal unit =
        p.magnitude * (static_cast<double>(points_.size()) * std::numeric_limits<double>::epsilon());
    residuals_[i] = abs(p.value) + unit * horner_error_factor;
    if (abs(p.value) <= unit * stable_factor) return true;

    WideComplex repulsion = 0;
    for (std::size_t j = 0; j < points_.size(); ++j) {
      if (j != i) repulsion += reciprocal(z - points_[j].z);
    }
    const WideComplex next = z - p.value / (p.slope - p.value * repulsion);
    z = next.is_finite() && !next.is_zero() ? next : z * from_polar(0.01, 0.01);
    return false;
  }

  std::span<WideComplex> coefficients_;
  std::span<WideReal> moduli_;
  std::span<Point> points_;
  std::span<WideReal> residuals_;  // upper bounds on |p(z)|
  std::span<bool> settled_;
};

}  // namespace rootnet::detail
