#pragma once

// Ways to complete a scan, so that it shows the wells and the far ends of a problem.

#include <rootnet/eigenproblem/detail/modes/liouville.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// The scan's last point towards an end, or the last before w underflows.
template <class T>
ROOTNET_COLD Sample<T> last_with_weight(const Scan<T>& scan, std::size_t side) {
  const std::vector<Sample<T>>& samples = scan.samples();
  const auto inwards = [&](std::size_t i) { return samples[side == 0 ? i : samples.size() - 1 - i]; };
  std::size_t i = 0;
  while (i < samples.size() && inwards(i).is_weightless()) ++i;
  if (i == 0 || i == samples.size()) return inwards(0);
  Sample<T> last = inwards(i);
  T beyond = inwards(i - 1).x;
  for (int step = 0; step < 16; ++step) {
    const T x = last.x + (beyond - last.x) / 2;
    if (const std::optional<Sample<T>> middle = scan.sample(x); middle && !middle->is_weightless()) {
      last = *middle;
    } else {
      beyond = x;
    }
  }
  return last;
}

/// Samples in geometric progression towards an infinite end, as far as the coefficients can be told.
template <class T>
ROOTNET_COLD std::vector<Sample<T>> farthest_samples(const Scan<T>& scan, std::size_t side) {
  constexpr int count = 24;
  const Sample<T> last = last_with_weight(scan, side);
  const T opposite = (side == 0 ? scan.samples().back() : scan.samples().front()).x;
  // Overflow can end the scan short of zero, and then distances are measured from further in.
  const T span = std::abs(last.x - opposite);
  const bool past_zero = (side == 0 ? -last.x : last.x) > 0 && span > std::abs(last.x) / 2;
  const T origin =
      past_zero ? 0 : last.x + std::copysign(std::min(span / 2, std::abs(last.x)), opposite - last.x);
  std::vector<Sample<T>> outwards;
  for (int i = count; i > 0; --i) {
    const std::optional<Sample<T>> sample = scan.sample(origin + (last.x - origin) * std::exp2(-T(i) / 96));
    if (sample) outwards.push_back(*sample);
  }
  if (outwards.size() < 6) reject_eigenproblem("the coefficients are not valid on the way to x = ", last.x);
  return outwards;
}

/// The largest |q / w| that the scan has seen.
template <class T>
T largest_potential(const Scan<T>& scan) {
  T largest = 0;
  for (const Sample<T>& sample : scan.samples()) largest = std::max(largest, std::abs(sample.potential()));
  return largest;
}

/// For a q / w that oscillates all the way to an infinite end, where the scan's last point is `last`.
template <class T>
ROOTNET_COLD Continuum<T> continuum_under_oscillation(const Scan<T>& scan, T last) {
  const auto range_before = [&](T x) {
    constexpr int count = 512;
    std::array<T, 2> range{std::numeric_limits<T>::infinity(), -std::numeric_limits<T>::infinity()};
    for (int i = 0; i < count; ++i) {
      const std::optional<Sample<T>> sample = scan.sample(x * std::exp2(-T(i) / count));
      if (sample) range = {std::min(range[0], sample->potential()), std::max(range[1], sample->potential())};
    }
    return range;
  };
  const auto [low, high] = range_before(last);
  const auto [earlier_low, earlier_high] = range_before(last / 0x1p16);
  if (2 * std::max(-low, high) < std::max(-earlier_low, earlier_high)) return {0};  // as for sin(x) / x
  if (earlier_low > 0 && low > 2 * earlier_low) return {};
  return {low - (high - low) / 64, 0, false};
}

/// Where exp(x) / (1 + exp(x)) overflows, it has long reached its limit. This continues such a q.
template <class T>
ROOTNET_COLD bool continue_settled_potential(SturmLiouville<T>& problem, const Scan<T>& scan) {
  bool changed = false;
  for (const std::size_t side : {0U, 1U}) {
    const std::optional<T> overflow = scan.overflow(side);
    if (!overflow || !std::isnan(problem.q(*overflow))) continue;
    const Sample<T> last = side == 0 ? scan.samples().front() : scan.samples().back();
    const T step = *overflow - last.x;
    const T change = std::abs(problem.q(last.x - step) - last.q());
    if (!(change <= 4 * spacing_at(last.q()) + T(1e-60) * largest_potential(scan) * last.w())) continue;
    const T limit = change <= 4 * spacing_at(last.q()) ? last.q() : 0;
    problem.q = [q = std::move(problem.q), from = last.x, step, limit](T x) {
      return (x - from) / step > 0 ? limit : q(x);
    };
    changed = true;
  }
  return changed;
}

/// Follows a dip of q / w down to its bottom. The scan may have seen no more than a well's outskirts.
template <class T>
ROOTNET_NOINLINE void descend(const Scan<T>& scan, std::array<Sample<T>, 3> dip,
                              std::vector<Sample<T>>& found) {
  constexpr int most_steps = 32;
  constexpr int parts = 4;
  T steepest = 0;
  T previous_rise = 0;
  for (int step = 0; step < most_steps; ++step) {
    const T width = dip[2].x - dip[0].x;
    const T rise = std::max(dip[0].potential(), dip[2].potential()) - dip[1].potential();
    steepest = std::max(steepest, rise);
    // A lone point below a flat background is no step: the well may lie just beside it.
    const bool on_step = rise == previous_rise &&
                         std::min(dip[0].potential(), dip[2].potential()) - dip[1].potential() <= rise / 2;
    const bool settled = rise <= steepest / 64 || on_step;
    const bool resolved = settled && rise * width * width * dip[1].w() < dip[1].p();
    previous_rise = rise;
    if (resolved || width < 1024 * spacing_at(dip[1].x)) return;
    std::array<Sample<T>, 2 * parts + 1> row{};
    std::size_t lowest = parts;
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = dip[i / parts];
      if (i % parts == 0) continue;
      const std::optional<Sample<T>> sample =
          scan.sample(std::lerp(dip[i / parts].x, dip[i / parts + 1].x, T(i % parts) / parts));
      if (!sample) return;
      found.push_back(row[i] = *sample);
    }
    // On a plateau, make for the higher side: a well often lies at the foot of a wall.
    const bool rightwards = dip[2].potential() > dip[0].potential();
    for (std::size_t n = 1; n + 1 < row.size(); ++n) {
      const std::size_t i = rightwards ? n : row.size() - 1 - n;
      if (row[i].potential() <= row[lowest].potential()) lowest = i;
    }
    dip = {row[lowest - 1], row[lowest], row[lowest + 1]};
  }
}

/// Adds points at the bottoms of the wells, and wherever p or w changes by more than two e-folds.
template <class T>
ROOTNET_NOINLINE void sharpen(Scan<T>& scan) {
  constexpr std::size_t most_dips = 32;  // a potential that oscillates has them without end
  constexpr T steep = T(7.4);
  constexpr T most_parts = 128;
  const std::vector<Sample<T>>& samples = scan.samples();
  std::vector<Sample<T>> found;
  std::vector<std::pair<T, std::size_t>> dips;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const Sample<T>& before = samples[i - 1];
    const Sample<T>& here = samples[i];
    if (before.p() != here.p() || before.w() != here.w()) {
      const T ratio = std::max(
          {before.p() / here.p(), here.p() / before.p(), before.w() / here.w(), here.w() / before.w()});
      const T parts = ratio > steep ? std::min(std::ceil(std::log(ratio) / 2), most_parts) : 1;
      for (T part = 1; part < parts; ++part) {
        if (const auto sample = scan.sample(std::lerp(before.x, here.x, part / parts)))
          found.push_back(*sample);
      }
    }
    if (i + 1 == samples.size()) break;
    const T bottom = here.potential();
    const auto [lower, higher] = std::minmax({before.potential(), samples[i + 1].potential()});
    if (lower < bottom || higher <= bottom + 64 * spacing_at(bottom)) continue;
    const T width = samples[i + 1].x - before.x;
    if (lower > bottom || (higher - bottom) * width * width * here.w() > here.p())
      dips.emplace_back(bottom, i);
  }
  std::ranges::sort(dips);
  dips.resize(std::min(dips.size(), most_dips));
  for (const auto& [bottom, i] : dips) descend(scan, {samples[i - 1], samples[i], samples[i + 1]}, found);
  std::ranges::sort(found, {}, &Sample<T>::x);
  scan.insert(std::move(found));
}

}  // namespace rootnet::detail
