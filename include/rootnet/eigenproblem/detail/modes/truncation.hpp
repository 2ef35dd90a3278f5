#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/modes/liouville.hpp>
#include <rootnet/eigenproblem/detail/modes/request.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>
#include <rootnet/eigenproblem/detail/modes/survey.hpp>
#include <rootnet/eigenproblem/detail/modes/tail.hpp>
#include <rootnet/eigenproblem/detail/modes/window.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Chooses where to truncate an infinite interval, or a finite one that reaches far beyond its modes.
///
/// The window holds every place where a mode below a certain level can oscillate, and enough e-folds of
/// decay on either side. The level is a WKB guess at first. The solver checks it and the truncation error
/// against the modes that it finds, and asks for a wider window if need be.
template <class T>
class Truncation {
 public:
  /// Whether a finite interval has walls so high, or weights so small, that meshing them would fail.
  ROOTNET_NOINLINE static bool is_needed(const SturmLiouville<T>& problem, const Scan<T>& scan) {
    constexpr T squared_e_folds = T(1e6);
    const auto [a, b] = problem.interval;
    if (problem.periodic) return false;
    if (std::isinf(b - a) || scan.overflow(0) || scan.overflow(1)) return true;
    return std::ranges::any_of(scan.samples(), [from = a, to = b](const Sample<T>& s) {
      const T room = std::min(s.x - from, to - s.x);
      return std::abs(s.q()) * room * room > squared_e_folds * s.p();
    });
  }

  ROOTNET_COLD Truncation(const SturmLiouville<T>& problem, Scan<T>& scan, const Request<T>& request,
                          const ModeOptions& options)
      : problem_(problem),
        scan_(scan),
        request_(request),
        half_waves_(T(request.last) + T(1.25)),
        e_folds_(T(
            std::max(6 - std::log(options.tolerance) / 2, 4 - std::log(eigenfunction_tolerance(options))))) {
    for (const std::size_t side : {0U, 1U}) {
      if (std::isfinite(problem.interval[side])) {
        check_hidden_end(side);
        far_ends_[side] = condition(side).beta == 0 ? FarEnd::fixed : FarEnd::free;
        continue;
      }
      const std::vector<Sample<T>> outwards = farthest_samples(scan, side);
      far_ends_[side] = far_end(outwards, condition(side));
      // Where p falls along with w, the stand-in for a w that has underflowed would look like a wall.
      if (far_ends_[side] == FarEnd::unreached) scan.drop_weightless(side);
      Continuum<T> end = continuum_of(outwards);
      if (!end.settles) end = continuum_under_oscillation(scan, outwards.back().x);
      if (end.threshold < continuum_.threshold) continuum_ = end;
    }
    sharpen(scan);
  }

  [[nodiscard]] const Continuum<T>& continuum() const { return continuum_; }

  /// Below this a mode is bound for certain.
  [[nodiscard]] T threshold() const { return continuum_.threshold - continuum_.uncertainty; }

  /// Nothing if the modes reach further than the scan does.
  ROOTNET_COLD std::optional<Window<T>> window() {
    constexpr int most_attempts = 16;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      Window<T> window = plan();
      if (search_more(window)) continue;
      scan_.cover(window.interval);
      bool sound = true;
      for (const std::size_t side : {0U, 1U}) {
        if (window.interval[side] == problem_.interval[side]) continue;
        window.tails[side] = tail(side, window.interval[side], window.level);
        sound = sound && window.tails[side];
      }
      if (sound) return window;
    }
    return std::nullopt;
  }

  /// The modes reach above the last window's level: up to `top`, or else up to the ceiling.
  void raise_level(std::optional<T> top) {
    half_waves_ = top ? half_waves_ * T(1.1) + 1 : half_waves_ * T(1.5) + 2;
    if (top) least_level_ = *top;
    raised_ = true;
  }

  /// The last window was too narrow for a mode near `lambda`.
  void widen(T lambda) {
    e_folds_ *= T(1.5);
    // A narrow window overrates how tightly a mode is bound.
    if (std::isfinite(threshold())) loosest_ = std::min(loosest_, (threshold() - lambda) / 64);
  }

  /// The e-folds by which a mode decays, by q / w alone, from its outermost turning point to a cut.
  [[nodiscard]] ROOTNET_COLD T decay_before(const Window<T>& window, std::size_t side, T lambda) const {
    const std::span<const Sample<T>> inside = scan_.between(window.interval[0], window.interval[1]);
    const auto inwards = [&](std::size_t i) { return inside[side == 0 ? i : inside.size() - 1 - i]; };
    T sum = 0;
    for (std::size_t i = 1; i < inside.size() && sum < 4 * e_folds_; ++i) {
      const LiouvilleCell<T> cell(inwards(i - 1), inwards(i));
      if (!(cell.least > lambda)) return sum;
      sum += cell.time * std::sqrt(cell.least - lambda);
    }
    // A mode that decays everywhere clings to an end, and that may be this one.
    return sum < 4 * e_folds_ ? 0 : sum;
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  using Cells = std::vector<LiouvilleCell<T>>;

  [[nodiscard]] T ceiling() const { return std::min(request_.ceiling, threshold()); }
  [[nodiscard]] const BoundaryCondition<T>& condition(std::size_t side) const {
    return side == 0 ? problem_.left : problem_.right;
  }

  /// A p such as x^99 underflows before the mesh can examine its end, where y cannot be given a value.
  void check_hidden_end(std::size_t side) const {
    if (!scan_.overflow(side) || !condition(side).is_stated() || condition(side).alpha == 0) return;
    const T end = problem_.interval[side];
    const Sample<T> last = side == 0 ? scan_.samples().front() : scan_.samples().back();
    const T d = last.x - end;
    if (8 * std::abs(d) > problem_.interval[1] - problem_.interval[0] ||
        std::abs(last.q()) * d * d > last.p() / 1000)
      return;
    const auto exponent = [&](T from) {
      return std::log2(problem_.p(end + 2 * from) / problem_.p(end + from));
    };
    const T a = exponent(d);
    if (std::abs(exponent(2 * d) - a) + std::abs(exponent(4 * d) - a) < a / 100)
      reject_condition(side, end, false, true);
  }

  /// The rate at which a state that the boundary condition binds to a finite end decays, or 0.
  [[nodiscard]] T attraction(std::size_t side) const {
    const BoundaryCondition<T>& end = condition(side);
    if (std::isinf(problem_.interval[side]) || end.beta == 0) return 0;
    return std::max(T{0}, (side == 0 ? 1 : -1) * end.alpha / end.beta);
  }

  /// The first and the last point of the cells in which a mode at this level can oscillate.
  [[nodiscard]] std::array<std::size_t, 2> allowed_range(const Cells& cells, T level) const {
    const auto floor_of = [&](std::size_t i) {
      const bool weightless = scan_.samples()[i].is_weightless() && scan_.samples()[i + 1].is_weightless();
      return weightless && cells[i].least >= 0 ? infinity : cells[i].least + cells[i].drift * cells[i].drift;
    };
    std::size_t first = 0;
    std::size_t end = cells.size();
    while (first < end && !(floor_of(first) < level)) ++first;
    while (first < end && !(floor_of(end - 1) < level)) --end;
    if (first < end) return {first, end};
    // There are none, so any place will do.
    const T anchor = std::clamp(T{0}, problem_.interval[0], problem_.interval[1]);
    const T place = anchor < problem_.interval[1] ? anchor + 1 : anchor - 1;
    const std::size_t best =
        std::clamp<std::size_t>(scan_.between(-infinity, place).size(), 3, cells.size() - 2) - 1;
    return {best, best + 1};
  }

  /// By Hardy's inequality a tail -c / t^2 with c below 1/4 holds no modes, though its WKB phase diverges.
  void ignore_hardy_tail(Cells& cells, std::size_t side) const {
    if (std::isfinite(problem_.interval[side]) || std::isinf(threshold())) return;
    const auto index = [&](std::size_t n) { return side == 0 ? n : cells.size() - 1 - n; };
    const auto strength = [&](std::size_t i) {
      const Sample<T>& s = scan_.samples()[i + side];
      return (threshold() * s.w() - s.q()) * s.x * s.x / s.p();
    };
    const T limit = strength(index(0));
    if (!(limit > 0 && limit <= T(0.2501))) return;
    for (std::size_t n = 0; n < cells.size() && std::abs(strength(index(n)) - limit) < limit / 8; ++n) {
      cells[index(n)].potential = cells[index(n)].least = threshold();
    }
  }

  ROOTNET_NOINLINE Window<T> plan() {
    const std::vector<Sample<T>>& samples = scan_.samples();
    Cells cells;
    cells.reserve(samples.size());
    for (std::size_t i = 1; i < samples.size(); ++i) cells.emplace_back(samples[i - 1], samples[i]);
    for (const std::size_t side : {0U, 1U}) ignore_hardy_tail(cells, side);
    const PhaseIntegral<T> phase(cells, ceiling());
    const T all_waves = phase.half_waves(ceiling());
    seems_empty_ = all_waves < T(0.5);
    if (request_.takes_all && all_waves > 4 * T(max_mode_count)) reject_too_many_modes();
    if (std::isfinite(least_level_)) half_waves_ = std::max(half_waves_, phase.half_waves(least_level_) + 1);

    // Mode k takes from k + 1/2 half waves in a smooth well to k + 1 between walls. Keeping clear of the
    // threshold spares a far wider window.
    const bool just_fits = !raised_ && all_waves < half_waves_ && all_waves > T(request_.last) + 1;
    const T target = just_fits ? all_waves - T(0.2) : half_waves_;
    Window<T> window{.level = ceiling()};
    if (all_waves > target)
      window.level = phase.level(target, std::min(T(0.5), all_waves - target) / 2, ceiling());
    const T lowest = all_waves > 0 ? phase.level(std::min(T{1}, all_waves / 2), std::min(T{1}, all_waves) / 4,
                                                 window.level)
                                   : window.level;
    const auto [core_first, core_end] = allowed_range(cells, lowest);
    const std::array<T, 2> core{samples[core_first].x, samples[core_end].x};

    // Nothing decays at the threshold itself, so guess how loosely the highest mode may be bound.
    T decay_level = window.level;
    if (std::isfinite(threshold()) && window.level == threshold()) {
      const auto [first, end] =
          all_waves > 0 ? allowed_range(cells, phase.level(T(0.9) * all_waves, all_waves / 20, ceiling()))
                        : std::array{core_first, core_end};
      T time = 0;
      for (std::size_t i = first; i < end; ++i) time += cells[i].time;
      const T angle = pi_v<T> * all_waves;
      const T rate = (angle > 0 ? std::clamp(angle * angle / 2, T(1e-12), T{1}) : 1) / (2 * time);
      const T binding = std::max(std::min(rate * rate, loosest_), 4 * spacing_at(threshold()));
      decay_level = threshold() - binding;
    }

    std::array<std::size_t, 2> range = allowed_range(cells, decay_level);
    for (const std::size_t side : {0U, 1U}) {
      if (attraction(side) > 0) held_[side] = problem_.interval[side];
    }
    while (range[0] > 0 && samples[range[0]].x > held_[0]) --range[0];
    while (range[1] < cells.size() && samples[range[1]].x < held_[1]) ++range[1];
    for (const std::size_t side : {0U, 1U})
      window.interval[side] = cut(cells, side, range[side], decay_level);

    window.core_length = 64 * (core[1] - core[0]);
    // Pieces that grow geometrically suit every rate of decay.
    for (const std::size_t side : {0U, 1U}) {
      const T room = std::abs(window.interval[side] - core[side]);
      for (T d = 8 * (core[1] - core[0]); 0 < d && 2 * d < room; d *= 4) {
        window.joints.push_back(side == 0 ? core[0] - d : core[1] + d);
      }
    }
    return window;
  }

  /// Walks outwards from a point of the scan until a mode at this level has decayed.
  [[nodiscard]] T cut(const Cells& cells, std::size_t side, std::size_t from, T level) const {
    constexpr T worth_cutting = 1000;  // e-folds; fewer do a finite end no harm
    constexpr std::size_t margin = 2;  // cells that remain to judge the tail by
    const std::vector<Sample<T>>& samples = scan_.samples();
    const std::size_t count = side == 0 ? from : cells.size() - from;
    const auto point = [&](std::size_t step) { return samples[side == 0 ? from - step : from + step]; };
    const auto cell = [&](std::size_t step) { return cells[side == 0 ? from - step - 1 : from + step]; };

    std::size_t step = 0;
    T needed = e_folds_;
    for (; step + margin < count && decay(cell(step), level) < needed; ++step)
      needed -= decay(cell(step), level);

    const T end = problem_.interval[side];
    if (std::isfinite(end)) {
      T beyond = 0;
      for (std::size_t i = step; i < count && beyond < worth_cutting; ++i) {
        beyond += cell(i).time * std::sqrt(std::max(cell(i).least - level, T{0}));
      }
      // A mesh comes no closer to a singular end than about this, so overflow further in is harmless.
      const std::optional<T> overflow = scan_.overflow(side);
      const bool overflows = overflow && std::abs(*overflow - end) > T(1e-5) * std::abs(point(0).x - end);
      if (step + margin >= count ? !overflows || count == 0 : beyond < worth_cutting && !overflows)
        return end;
    }
    if (step + margin >= count) return samples[side == 0 ? margin : cells.size() - margin].x;

    // A wall can rise by many orders of magnitude within one cell.
    constexpr int parts = 32;
    Sample<T> inner = point(step);
    for (int part = 1; part < parts; ++part) {
      const std::optional<Sample<T>> outer =
          scan_.sample(std::lerp(point(step).x, point(step + 1).x, T(part) / parts));
      if (!outer) break;
      needed -= decay({inner, *outer}, level);
      if (needed < 0) return outer->x;
      inner = *outer;
    }
    return point(step + 1).x;
  }

  static T decay(const LiouvilleCell<T>& cell, T level) {
    return cell.time * std::sqrt(std::max(cell.least + cell.drift * cell.drift - level, T{0}));
  }

  /// Searches closely for other wells: round the window, or at every scale if the modes seem to run out.
  bool search_more(const Window<T>& window) {
    constexpr T least_size = T(0x1p-56);  // from a nucleus in metres
    constexpr T most_size = T(0x1p40);
    constexpr T reach = 256;
    const T length = problem_.interval[1] - problem_.interval[0];
    if (std::isfinite(length) || searched_everywhere_) return false;
    searched_everywhere_ = window.level == threshold() || seems_empty_;
    if (!searched_everywhere_ && std::exchange(searched_nearby_, true)) return false;
    const T size = (window.interval[1] - window.interval[0]) / 2;
    bool found = false;
    for (const CoefficientName which : {coefficient_q, coefficient_w, coefficient_p}) {
      // Where q shapes the problem, a p or w that has been constant so far is taken to be so.
      if (which != coefficient_q && scan_.varies(coefficient_q) && !scan_.varies(which)) continue;
      const T nearest = searched_everywhere_     ? least_size
                        : which == coefficient_q ? size / T(0x1p20)
                                                 : size / 2;
      if (scan_.search(which, nearest, searched_everywhere_ ? most_size : reach * size)) found = true;
    }
    if (found) sharpen(scan_);
    return found;
  }

  /// Nothing if the tail can hold a mode. The next window will then take that place in.
  std::optional<Tail<T>> tail(std::size_t side, T cut, T level) {
    const std::optional<Sample<T>> edge = scan_.sample(cut);
    if (!edge) return std::nullopt;
    return TailSweep<T>(scan_, side, *edge, level).run(far_ends_[side], held_[side]);
  }

  const SturmLiouville<T>& problem_;
  Scan<T>& scan_;
  Request<T> request_;
  Continuum<T> continuum_;
  std::array<FarEnd, 2> far_ends_{};

  T half_waves_;                                ///< That fit below the level.
  T least_level_ = -infinity;                   ///< The highest eigenvalue seen.
  T e_folds_;                                   ///< Of decay inside the window.
  T loosest_ = infinity;                        ///< The least binding energy to make room for.
  std::array<T, 2> held_{infinity, -infinity};  ///< The window must reach this far.
  bool raised_ = false;
  bool seems_empty_ = false;  ///< No mode is in sight, so the size of the window says nothing.
  bool searched_nearby_ = false;
  bool searched_everywhere_ = false;
};

}  // namespace rootnet::detail
