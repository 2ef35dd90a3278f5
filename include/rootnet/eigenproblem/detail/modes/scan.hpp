#pragma once

#include <rootnet/eigenproblem/detail/modes/coefficients.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// The coefficients at one point.
template <class T>
struct Sample {
  T x;
  std::array<T, 3> values;

  [[nodiscard]] T p() const { return values[coefficient_p]; }
  [[nodiscard]] T q() const { return values[coefficient_q]; }
  [[nodiscard]] T w() const { return values[coefficient_w]; }
  [[nodiscard]] T potential() const { return q() / w(); }
  [[nodiscard]] bool is_weightless() const { return w() == T(least_weight); }
};

/// Everything that has been seen of the coefficients, in order of x. The mesh must reproduce all of it.
///
/// Evenly spaced points cover a finite stretch. Geometric ladders lead up to the anchors, which are the
/// places where people put things: zero, the ends and the middle. They need no length scale, so they also
/// explore an infinite interval. Where a coefficient overflows towards an end, the scan stops short.
template <class T>
class Scan {
 public:
  using Samples = std::vector<Sample<T>>;

  /// The scan reaches this far into an infinite interval, and this close to its anchors.
  static constexpr T longest = T(0x1p100);
  static constexpr T shortest = T(0x1p-100);

  ROOTNET_COLD Scan(const SturmLiouville<T>& problem, std::size_t even_points)
      : problem_(problem), even_points_(even_points) {
    const auto [a, b] = problem.interval;
    for (const T x : {a, b, T{0}, a + (b - a) / 2}) {
      for (const T direction : {T{-1}, T{1}}) {
        const T room = direction > 0 ? b - x : x - a;
        const Ray ray{x, direction, std::isinf(room) ? longest : room};
        if (std::isfinite(x) && a <= x && x <= b && room > 0 && std::ranges::count(rays_, ray) == 0) {
          rays_.push_back(ray);
        }
      }
    }
    restart();
  }

  /// Forgets all samples and takes the first ones again.
  ROOTNET_COLD void restart() {
    samples_.clear();
    gaps_.clear();
    skipped_.clear();
    overflows_ = {};
    covered_ = {};
    const T step = length() / T(even_points_);
    for (const Ray& ray : rays_) climb(ray, std::min(ray.length, 4 * step), 1);
    if (std::isfinite(step)) cover(problem_.interval);
    // The coefficients of a steep well far from zero overflow at nearly all rungs.
    if (samples_.size() < fewest_samples) {
      for (const Ray& ray : rays_) climb(ray, ray.length, 23);
    }
    check_reach();
  }

  /// A q that is constant nearly everywhere on a finite interval suggests a small well next to an anchor.
  /// Returns whether q is like that, and has been seen to vary.
  bool search_flat_stretches() {
    if (std::isinf(length())) return false;
    constexpr std::size_t stride = 16;
    std::size_t changes = 0;
    for (std::size_t i = 1; i < samples_.size(); i += stride)
      changes += samples_[i].q() != samples_[i - 1].q() ? stride : 0;
    if (changes >= samples_.size() / 4) return false;
    search(coefficient_q, std::min(T(0x1p-36) * length(), T(0x1p-10)), 128 * resolution_);
    return varies(coefficient_q);
  }

  [[nodiscard]] const Samples& samples() const { return samples_; }

  /// The samples from `low` to `high`.
  [[nodiscard]] std::span<const Sample<T>> between(T low, T high) const {
    const auto first = std::ranges::lower_bound(samples_, low, {}, &Sample<T>::x);
    return {first, std::ranges::upper_bound(first, samples_.end(), high, {}, &Sample<T>::x)};
  }

  /// Whether a coefficient has this one value at all samples.
  [[nodiscard]] bool is_everywhere(CoefficientName which, T value) const {
    return uniform_values_[which] == value;
  }

  [[nodiscard]] bool varies(CoefficientName which) const { return std::isnan(uniform_values_[which]); }

  /// The spacing of the widest even cover.
  [[nodiscard]] T resolution() const { return resolution_; }

  /// The first point on the way to this end at which a coefficient leaves the range of the numbers.
  [[nodiscard]] std::optional<T> overflow(std::size_t side) const { return overflows_[side]; }

  /// Nothing if a coefficient is invalid at x, or so extreme that products of it would leave the range.
  [[nodiscard]] std::optional<Sample<T>> sample(T x) const {
    const Sample<T> raw{x, {problem_.p(x), problem_.q(x), problem_.w(x)}};
    if (!is_usable(raw)) return std::nullopt;
    return Sample<T>{x, {raw.p(), raw.q(), std::max(raw.w(), T(least_weight))}};
  }

  /// Merges samples that are in ascending or descending order.
  ROOTNET_NOINLINE void insert(Samples more) {
    if (more.size() > 1 && more.front().x > more.back().x) std::ranges::reverse(more);
    if (more.empty()) return;
    if (samples_.empty()) uniform_values_ = more.front().values;
    for (const CoefficientName which : all_coefficients) {
      const auto differs = [&](const Sample<T>& s) { return s.values[which] != uniform_values_[which]; };
      if (!varies(which) && std::ranges::any_of(more, differs))
        uniform_values_[which] = std::numeric_limits<T>::quiet_NaN();
    }
    if (more.capacity() > samples_.capacity()) samples_.swap(more);
    // Merging from the back moves only what has to move.
    const std::size_t old = samples_.size();
    samples_.insert(samples_.end(), more.begin(), more.end());
    const Sample<T>* own = samples_.data() + old;
    Sample<T>* place = samples_.data() + samples_.size();
    for (const Sample<T>* added = more.data() + more.size(); added != more.data();) {
      if (own != samples_.data() && own[-1].x > added[-1].x) {
        *--place = *--own;
      } else {
        *--place = *--added;
      }
    }
  }

  /// Forgets the samples next to an end at which w has underflowed.
  ROOTNET_COLD void drop_weightless(std::size_t side) {
    const auto has_weight = [](const Sample<T>& s) { return !s.is_weightless(); };
    if (std::ranges::count_if(samples_, has_weight) < std::ptrdiff_t{fewest_samples}) return;
    if (side == 0) samples_.erase(samples_.begin(), std::ranges::find_if(samples_, has_weight));
    while (side == 1 && samples_.back().is_weightless()) samples_.pop_back();
  }

  /// Adds evenly spaced points, unless a cover nearly as fine holds the stretch already.
  ROOTNET_NOINLINE void cover(const std::array<T, 2>& stretch) {
    constexpr T offset = T(0.4763932);  // keeps the scan off round numbers, where sin(x) / x is NaN
    const auto [from, to] = stretch;
    const T step = (to - from) / T(even_points_);
    if (covered_[0] <= from && to <= covered_[1] && covered_[1] - covered_[0] < 2 * (to - from)) return;
    covered_ = stretch;
    resolution_ = std::max(resolution_, step);
    Samples even;
    even.reserve(even_points_ + std::max<std::size_t>(samples_.size(), 2'048));  // to take in the others
    even.resize(even_points_);
    for (int i = 0; Sample<T> & point : even) point.x = from + step * (T(i++) + offset);
    evaluate(even, gaps_);
    check_weight(even);
    insert(std::move(even));
    for (const T x : gaps_) {
      if (!samples_.empty() && samples_.front().x < x && x < samples_.back().x) reject_point(x);
    }
    for (const Ray& ray : rays_) drop_noise(ray, 4 * step);
  }

  /// Looks closely for features that the ladders stepped over, at these distances from the anchors, and keeps
  /// the points that stand out. It sees what is wider than 1/138 of its distance from zero.
  ROOTNET_NOINLINE bool search(CoefficientName which, T nearest, T farthest) {
    const std::function<T(T)>& f = coefficient(problem_, which);
    const std::size_t before = samples_.size();
    std::array<T, 32> points{};
    for (const Ray& ray : rays_) {
      const T ratio = std::exp2(T{1} / (std::isinf(length()) || ray.anchor == 0 ? 96 : 16));
      Samples found;
      const T end = std::min(farthest, ray.length);
      T d = off_round * std::max(nearest, closest(ray));
      auto above = std::ranges::upper_bound(samples_, ray.at(d), {}, &Sample<T>::x);
      while (d < end) {
        while (above != samples_.end() && above->x <= ray.at(d)) ++above;
        while (above != samples_.begin() && above[-1].x > ray.at(d)) --above;
        if (above == samples_.begin() || above == samples_.end()) {
          d *= 2;
          continue;
        }
        const auto [least, most] = std::minmax(above->values[which], above[-1].values[which]);
        const T low = least - 64 * spacing_at(least) - T(least_weight);
        const T high = most + 64 * spacing_at(most);
        const T next = std::min(end, std::abs((ray.direction > 0 ? above->x : above[-1].x) - ray.anchor));
        // The points come first: carried across a call, each would wait for the one before to leave memory.
        std::size_t count = 0;
        do {
          points[count++] = ray.at(d);
          d *= ratio;
        } while (d < next && count < points.size());
        for (const T x : std::span(points).first(count)) {
          const T value = f(x);
          if (value < low || value > high) found.push_back({x, {}});
        }
      }
      evaluate(found, skipped_);
      insert(std::move(found));
    }
    return samples_.size() > before;
  }

 private:
  static constexpr T off_round = T(0.9137);
  static constexpr std::size_t fewest_samples = 8;
  static constexpr T extreme = T(1e250);

  struct Ray {
    T anchor, direction, length;

    [[nodiscard]] T at(T distance) const { return anchor + direction * distance; }
    bool operator==(const Ray&) const = default;
  };

  static bool is_usable(const Sample<T>& s) {
    return 1 / extreme < s.p() && s.p() < extreme && std::abs(s.q()) < extreme && s.w() >= 0 &&
           s.w() < extreme;
  }

  [[nodiscard]] T length() const { return problem_.interval[1] - problem_.interval[0]; }

  [[nodiscard]] T closest(const Ray& ray) const {
    return std::max(64 * spacing_at(ray.anchor), std::min(shortest, T(1e-40) * length()));
  }

  /// Fills in the values, and moves the points that are not usable to `failures`.
  ROOTNET_NOINLINE void evaluate(Samples& points, std::vector<T>& failures) const {
    bool ordinary = true;
    for (Sample<T>& point : points) {
      const Sample<T> fresh{point.x, {problem_.p(point.x), problem_.q(point.x), problem_.w(point.x)}};
      ordinary = ordinary && is_usable(fresh) && fresh.w() > T(least_weight);
      point = fresh;
    }
    if (ordinary) return;
    std::erase_if(points, [&](Sample<T>& point) {
      const bool usable = is_usable(point);
      if (!usable) failures.push_back(point.x);
      if (point.w() < T(least_weight)) point.values[coefficient_w] = T(least_weight);
      return !usable;
    });
  }

  /// Four rungs to the octave where a well is likely, one elsewhere, and fewer at absurdly small scales.
  /// `density` multiplies the first two.
  ROOTNET_NOINLINE void climb(const Ray& ray, T top, T density) {
    const bool infinite = std::isinf(length());
    const T ratio = std::exp2((infinite || ray.anchor == 0 ? T(-0.25) : -1) / density);
    const T fine = infinite ? T(0x1p-56) : std::min(T(0x1p-32) * top, T(0x1p-10));
    const T bottom = closest(ray);
    // Beyond zero, the ladder from there serves for the one from an end.
    if (ray.anchor != 0 && infinite && ray.anchor * ray.direction < 0) top = std::abs(ray.anchor);
    Samples rungs;
    rungs.reserve(infinite ? 700 : 200);
    for (T d = off_round * top; d > bottom; d *= d > fine ? ratio : T(0.25)) rungs.push_back({ray.at(d), {}});
    evaluate(rungs, skipped_);
    insert(std::move(rungs));
  }

  /// Throws if the coefficients fail at x for another reason than the range of the numbers.
  ROOTNET_COLD void check_overflow(T x) const {
    for (const CoefficientName which : all_coefficients) {
      if (!leaves_range(coefficient(problem_, which), x)) checked_value(problem_, which, x);
    }
  }

  [[noreturn]] ROOTNET_COLD void reject_point(T x) const {
    for (const CoefficientName which : all_coefficients) checked_value(problem_, which, x);
    reject_eigenproblem("at x = ", x,
                        " a coefficient is beyond 1e250, or p is below 1e-250; rescale the problem");
  }

  /// Finds out why the samples stop short of an end, if they do.
  ROOTNET_COLD void check_reach() {
    if (samples_.size() < fewest_samples) {
      const std::vector<T>& bad = gaps_.empty() ? skipped_ : gaps_;
      reject_point(*std::ranges::min_element(bad, {}, [](T x) { return std::abs(std::abs(x) - 1); }));
    }
    for (const std::size_t side : {0U, 1U}) {
      const T last = side == 0 ? samples_.front().x : samples_.back().x;
      std::optional<T>& first_bad = overflows_[side];
      const auto consider = [&](const std::vector<T>& points) {
        for (const T x : points) {
          const bool beyond = side == 0 ? x < last : x > last;
          if (beyond && (!first_bad || std::abs(x - last) < std::abs(*first_bad - last))) first_bad = x;
        }
      };
      consider(gaps_);
      const bool required = first_bad || std::isinf(problem_.interval[side]);
      consider(skipped_);
      if (!first_bad) continue;
      // On a half line, invalid values that set in gradually towards the finite end are noise.
      if (required || std::abs(*first_bad - last) < std::abs(*first_bad - problem_.interval[side]) / 64) {
        check_overflow(*first_bad);
      }
      if (required && problem_.q(*first_bad) >= extreme) climb_wall(last, *first_bad);
    }
  }

  /// A well may lie at the foot of a wall that overflows before the next point.
  ROOTNET_COLD void climb_wall(T good, T& bad) {
    Samples found;
    for (int step = 0; step < 40; ++step) {
      const T x = good + (bad - good) / 2;
      const std::optional<Sample<T>> usable = sample(x);
      (usable ? good : bad) = x;
      if (usable) found.push_back(*usable);
      if (usable && usable->q() > extreme * T(1e-100)) break;
    }
    insert(std::move(found));
  }

  /// w may touch zero or underflow, but not vanish on a stretch.
  void check_weight(const Samples& even) const {
    const auto vanish = [](const Sample<T>& a, const Sample<T>& b) {
      return a.is_weightless() && b.is_weightless();
    };
    const auto zero = std::ranges::adjacent_find(even, vanish);
    if (zero != even.end() && problem_.w(zero->x) == 0 && !leaves_range(problem_.w, zero->x)) {
      reject_value(coefficient_w, zero->x, T{0});
    }
  }

  /// A fourth difference on so short a stride that a real ripple has none.
  [[nodiscard]] ROOTNET_COLD T jitter(CoefficientName which, const Ray& ray, T x) const {
    const T step = (x + (x - ray.anchor) * T(0x1.3p-22)) - x;
    const auto f = [&](T steps) { return coefficient(problem_, which)(x + steps * step); };
    return std::abs(f(0) - 4 * f(1) + 6 * f(2) - 4 * f(3) + f(4));
  }

  /// A formula such as (1 - cos x) / x^2 turns to noise towards its anchor. That shows as small reversals
  /// on the ladder. From there inwards, only values that stand far out of the noise are kept.
  ROOTNET_NOINLINE void drop_noise(const Ray& ray, T reach) {
    constexpr int convincing = 3;
    const auto [low, high] = std::minmax({ray.anchor, ray.at(reach)});
    const std::span<const Sample<T>> rungs = between(low, high);
    const std::size_t count = rungs.size();
    for (const CoefficientName which : all_coefficients) {
      if (!varies(which)) continue;
      const auto inwards = [&](std::size_t i) { return rungs[ray.direction > 0 ? count - 1 - i : i]; };
      std::size_t onset = 0;
      int reversals = 0;
      for (std::size_t i = 1; i + 1 < count && reversals < convincing; ++i) {
        const T value = inwards(i).values[which];
        const T before = value - inwards(i - 1).values[which];
        const T after = inwards(i + 1).values[which] - value;
        if (!(before * after < 0)) continue;
        const T size = std::min(std::abs(before), std::abs(after));
        const bool slight = size > 1000 * spacing_at(value) && size < T(1e-4) * std::abs(value);
        if (slight && jitter(which, ray, inwards(i).x) > size / 64 && reversals++ == 0) onset = i;
      }
      if (reversals < convincing) continue;
      const Sample<T> clean = inwards(onset - 1);
      const T size = std::abs(clean.values[which]);
      std::erase_if(samples_, [&](const Sample<T>& s) {
        const T distance = (s.x - ray.anchor) * ray.direction;
        const T value = s.values[which];
        return 0 < distance && distance < std::abs(clean.x - ray.anchor) && std::abs(value) < 8 * size &&
               (which == coefficient_q || value > size / 8);
      });
      return drop_noise(ray, reach);
    }
  }

  const SturmLiouville<T>& problem_;
  std::size_t even_points_;
  std::vector<Ray> rays_;
  Samples samples_;
  /// Unusable points. One of an even cover is a fault, unless it comes from overflow on the way to an end.
  /// One of a ladder is skipped, since a formula may turn to noise next to an anchor.
  std::vector<T> gaps_, skipped_;
  std::array<std::optional<T>, 2> overflows_{};
  std::array<T, 3> uniform_values_{};  ///< NaN for a coefficient that varies.
  std::array<T, 2> covered_{};
  T resolution_ = 0;
};

}  // namespace rootnet::detail
