#pragma once

#include <rootnet/eigenproblem/detail/modes/liouville.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>
#include <rootnet/eigenproblem/detail/modes/window.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace rootnet::detail {

/// How the interval ends, beyond the scan's last point.
enum class FarEnd {
  unreached,  ///< It takes an infinite travel time, so the last cell goes on for ever.
  fixed,      ///< y = 0
  fading,     ///< y tends to 0 at infinity, like the integral of 1 / p from there.
  free,       ///< p y' = 0, or a condition that costs more energy.
};

/// An infinite end takes a condition only if 1 / p and w are both integrable. Otherwise a mode of finite
/// energy has p y' = 0 there, or one of finite norm has y = 0. `outwards` leads up to that end.
template <class T>
FarEnd far_end(const std::vector<Sample<T>>& outwards, const BoundaryCondition<T>& condition) {
  constexpr T falls = T(0.9999);
  if (!is_finitely_far(outwards)) return FarEnd::unreached;
  const Sample<T>& inner = outwards.front();
  const Sample<T>& outer = outwards.back();
  const T stretch = std::abs(outer.x / inner.x);
  if (!(stretch * inner.p() < falls * outer.p())) return FarEnd::free;
  const bool finite_mass = outer.is_weightless() || stretch * outer.w() < falls * inner.w();
  // y' vanishes anyway, so a mixed condition means y = 0.
  return finite_mass && condition.alpha == 0 ? FarEnd::free : FarEnd::fading;
}

/// The points of the scan from a cut outwards, and what they add to the modes below a level.
template <class T>
class TailSweep {
 public:
  /// There must be a point of the scan beyond `edge`.
  TailSweep(const Scan<T>& scan, std::size_t side, const Sample<T>& edge, T level)
      : side_(side),
        edge_(edge),
        level_(level),
        beyond_(side == 0 ? scan.between(-infinity, std::nextafter(edge.x, -infinity))
                          : scan.between(std::nextafter(edge.x, infinity), infinity)) {}

  /// Integrates Riccati's equation inwards. If the solution has a zero on the way, the tail can hold a mode:
  /// then there is no result, and `reach` is set to a point beyond that place.
  ROOTNET_NOINLINE std::optional<Tail<T>> run(FarEnd end, T& reach) const {
    if (beyond_.empty()) return std::nullopt;
    const T inertia = std::sqrt(edge_.p()) * std::sqrt(edge_.w());
    if (is_critical()) {
      const T impedance = -edge_.p() / (2 * std::abs(edge_.x));
      return Tail<T>{impedance, T(1.0001) * impedance, inertia, std::numeric_limits<T>::max(), 0};
    }
    const std::size_t start = starting_point();
    T z = start == beyond_.size() ? rate_at(end) : 0;
    for (std::size_t i = start; i-- > 0;) {
      const std::optional<T> inner = carry_inwards(cell(i), level_, z);
      if (!inner) {
        reach = point(std::min(i + 2, beyond_.size())).x;
        return std::nullopt;
      }
      z = *inner;
    }
    // y = constant and u = constant are both carried exactly, so z errs by a share of its distance from them.
    const T drift = cell(std::min<std::size_t>(1, beyond_.size() - 1)).drift;
    const T change = drift - cell(std::min<std::size_t>(4, beyond_.size() - 1)).drift;
    const T margin = std::min(std::abs(z), std::abs(z - drift) + std::abs(change)) / 2;
    return Tail<T>{z * inertia, (z - margin) * inertia, inertia,
                   end == FarEnd::unreached ? std::numeric_limits<T>::max() : mass(),
                   std::max(z, T{0}) * inertia / edge_.p()};
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  [[nodiscard]] const Sample<T>& point(std::size_t i) const {
    return i == 0 ? edge_ : beyond_[side_ == 0 ? beyond_.size() - i : i - 1];
  }
  [[nodiscard]] LiouvilleCell<T> cell(std::size_t i) const { return {point(i), point(i + 1)}; }

  /// -(dy/dt) / y at the scan's last point.
  [[nodiscard]] T rate_at(FarEnd end) const {
    if (end == FarEnd::free) return 0;
    const std::size_t count = beyond_.size();
    const LiouvilleCell<T> last = cell(count - 1);
    if (end == FarEnd::fixed) return 1 / last.time;
    if (end == FarEnd::unreached) return last.drift + std::sqrt(std::max(last.height() - level_, T{0}));
    const auto conductance = [&](std::size_t i) { return point(i).p() / std::abs(point(i).x); };
    return std::log(conductance(count) / conductance(count - 1)) / last.time;
  }

  /// At the threshold, a tail -1 / (4 x^2) is on the verge of oscillating, which leaves no room for a rough
  /// integration. Its solution is sqrt(x).
  [[nodiscard]] bool is_critical() const {
    const auto fits = [&](const Sample<T>& s) {
      return s.p() == edge_.p() && s.w() == edge_.w() &&
             std::abs(4 * s.q() * s.x * s.x / s.p() + 1) < T(1e-10);
    };
    return level_ == 0 && fits(edge_) && std::ranges::all_of(beyond_, fits);
  }

  /// Where q / w stays above the level to the end, the energy is positive, and z = 0 is a safe start.
  [[nodiscard]] std::size_t starting_point() const {
    constexpr T memory = 6;  // e-folds after which the starting value is forgotten
    std::size_t start = beyond_.size();
    while (start > 0 && point(start).q() >= level_ * point(start).w()) --start;
    for (T sum = 0; start < beyond_.size() && sum < memory; ++start) {
      const LiouvilleCell<T> next = cell(start);
      sum += next.time * std::sqrt(std::max(next.least - level_, T{0}));
    }
    return start;
  }

  [[nodiscard]] T mass() const {
    T sum = 0;
    for (std::size_t i = 0; i < beyond_.size(); ++i) {
      sum += std::max(point(i).w(), point(i + 1).w()) * std::abs(point(i + 1).x - point(i).x);
    }
    return sum;
  }

  std::size_t side_;
  Sample<T> edge_;
  T level_;
  std::span<const Sample<T>> beyond_;
};

}  // namespace rootnet::detail
