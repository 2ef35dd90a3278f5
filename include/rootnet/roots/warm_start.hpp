#pragma once

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/core/small_vector.hpp>
#include <rootnet/roots/detail/disc.hpp>
#include <rootnet/roots/seeder.hpp>

#include <complex>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <span>

namespace rootnet {

/// Starts from given points, usually the roots of a nearby polynomial. Root i of the result is then the
/// one next to point i, so that roots can be tracked along a parameter. Poor points cost only time.
class WarmStart {
 public:
  static constexpr bool orders_roots = true;

  /// One real or complex point per root.
  template <class Range>
    requires requires(const Range& range) { std::begin(range); }
  explicit WarmStart(const Range& points) {
    assign(points);
  }
  WarmStart(std::initializer_list<std::complex<double>> points) { assign(points); }

  /// Replaces the points, reusing the memory.
  template <class Range = std::initializer_list<std::complex<double>>>
  void assign(const Range& points) {
    points_.clear();
    for (const auto& z : points) {
      points_.emplace_back(static_cast<double>(detail::real_part(z)),
                           static_cast<double>(detail::imag_part(z)));
    }
  }

  std::size_t degree() const { return points_.size(); }
  std::span<const std::complex<double>> points() const { return {points_.data(), points_.size()}; }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    const double size = 1e-3 / static_cast<double>(degree());  // within the last step of either method
    return lanes.for_each_row([&](const auto& /*coefficient*/, const auto& set) {
      for (std::size_t i = 0; i < degree(); ++i) set(i, detail::nudged(points_[i], i, size));
      return true;
    });
  }

 private:
  SmallVector<std::complex<double>, 16> points_;
};

}  // namespace rootnet
