#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace rootnet::detail {

/// What lies beyond a truncation, as the energy per y^2 that it adds there.
template <class T>
struct Tail {
  T impedance = 0;  ///< At the window's level. It is larger for lower modes.
  /// The impedance is rough, so the mesh gets clearly less. Its eigenvalues are then lower bounds, and no
  /// mode can go missing.
  T stiffness = 0;
  T inertia = 0;     ///< sqrt(p w) at the cut.
  T mass = 0;        ///< The integral of w, which is mostly infinite.
  T decay_rate = 0;  ///< Of y with x.

  /// A bound on what the stiffness lacks, for a mode this far below the window's level.
  [[nodiscard]] T error(T depth) const {
    constexpr T safety = 4;
    return safety * (std::abs(impedance) + std::min(inertia * std::sqrt(depth), mass * depth));
  }
};

/// The finite part of the interval that gets a mesh.
template <class T>
struct Window {
  std::array<T, 2> interval{};
  std::array<std::optional<Tail<T>>, 2> tails{};       ///< At the ends that are truncated.
  std::vector<T> joints{};                             ///< Where the mesh should start out with a cut.
  T level = std::numeric_limits<T>::infinity();        ///< The tails hold no mode below this.
  T core_length = std::numeric_limits<T>::infinity();  ///< Of a generous stretch round the lowest mode.

  [[nodiscard]] bool is_truncated() const { return tails[0] || tails[1]; }
};

}  // namespace rootnet::detail
