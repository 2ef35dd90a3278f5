#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/eigenproblem/detail/modes/ring_pencil.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Finds eigenpairs of a pencil by index. Counting pivots isolates each one, so none is skipped however
/// close they lie, and Rayleigh quotient iteration inside that bracket finishes it.
template <class T>
class SpectrumSlicer {
 public:
  using Vector = typename RingPencil<T>::Vector;

  /// Vectors of eigenvalues that are relatively closer than this are not orthogonal by themselves.
  static constexpr T cluster_width = T(1e-5);

  /// `unit` is the size of a small gap between eigenvalues.
  SpectrumSlicer(RingPencil<T> pencil, T unit)
      : pencil_(std::move(pencil)), unit_(unit), x_(pencil_.size()), load_(x_), next_load_(x_) {}

  [[nodiscard]] std::size_t vector_size() const { return static_cast<std::size_t>(pencil_.size()); }

  /// The number of eigenvalues below lambda. The answer is kept, to narrow later searches.
  std::size_t count_below(T lambda) {
    const auto next = std::ranges::upper_bound(probes_, lambda, {}, &Probe::lambda);
    std::size_t count = pencil_.factor(lambda);
    // Within rounding of an eigenvalue, counts need not be monotonic.
    if (next != probes_.end()) count = std::min(count, next->count);
    if (next != probes_.begin()) count = std::max(count, next[-1].count);
    probes_.insert(next, {lambda, count});
    return count;
  }

  /// Probes outwards from `guess` until the modes first to last are enclosed. False if they cannot be.
  bool enclose(std::size_t first, std::size_t last, T guess) {
    count_below(guess);
    // Growing by an odd factor keeps the probes off the round eigenvalues of textbook problems.
    constexpr T growth = T(3.7);
    for (T step = growth * unit_; probes_.front().count > first; step *= growth) {
      if (!std::isfinite(step * step)) return false;
      count_below(guess - step);
    }
    for (T step = growth * unit_; probes_.back().count <= last; step *= growth) {
      if (!std::isfinite(step * step)) return false;
      count_below(guess + step);
    }
    return true;
  }

  /// Appends the eigenvalue of this index to `values` and its vector to `vectors`. Indices must ascend.
  /// The search starts from `hint` if that is in the bracket. Returns a bound on how far the vector's
  /// Rayleigh quotient is from the eigenvalue.
  T find(std::size_t index, T hint, std::vector<T>& values, std::vector<T>& vectors) {
    if (values.size() >= 3) {
      // Most spectra are nearly quadratic in the index. Then one probe beyond the hint isolates the mode.
      const auto past = values.rbegin();
      if (!std::isfinite(hint)) hint = 3 * (past[0] - past[1]) + past[2];
      const T beyond = hint + (hint - past[0]) / 2;
      if (const Bracket wide = bracket(index); wide.modes > 1 && wide.holds(beyond)) count_below(beyond);
    }
    Bracket isolated = bracket(index);
    while (isolated.modes > 1 && !isolated.collapsed) {
      count_below(isolated.middle());
      isolated = bracket(index);
    }
    pencil_.random_load(random_, load_);
    T shift = isolated.holds(hint) ? hint : isolated.middle();
    T value = shift;
    T error = 0;
    // Near an exact zero, shifts would shrink until their inverse overflows.
    const T least_shift = spacing_at(resolution(0));
    for (int step = 0, settled = 0; step < most_steps && settled < settling_steps; ++step) {
      if (std::abs(shift) < least_shift) shift = least_shift;
      count_below(shift);
      const auto [correction, residual] = inverse_iteration(shift, values, vectors);
      value = shift + correction;
      // The sine of the angle to the eigenvector is at most residual / gap.
      const T gap = std::min(value - isolated.low, isolated.high - value);
      const T floor = resolution(value);
      const bool alone = gap > 4 * floor;
      error = alone ? residual * std::min(T{1}, residual / gap) : residual;
      const bool accurate = error <= spacing_at(std::max(T{1}, std::abs(value)));
      if (step > 0 && alone && accurate && residual <= std::max(vector_tolerance * gap, floor)) break;
      const Bracket now = bracket(index);
      if (now.collapsed) ++settled;
      shift = now.holds(value) ? value : now.middle();
    }
    const Bracket last = bracket(index);
    values.push_back(std::clamp(value, last.low, last.high));
    vectors.insert(vectors.end(), x_.data(), x_.data() + x_.size());
    return error + spacing_at(least_shift);
  }

 private:
  static constexpr int most_steps = 200;
  static constexpr int settling_steps = 3;  // at a shift that is an eigenvalue to working precision
  static constexpr T vector_tolerance = T(1e-10);

  struct Probe {
    T lambda;
    std::size_t count;
  };

  struct Bracket {
    T low, high;
    std::size_t modes;
    bool collapsed;

    [[nodiscard]] T middle() const { return low + (high - low) / 2; }
    [[nodiscard]] bool holds(T lambda) const { return low < lambda && lambda < high; }
  };

  [[nodiscard]] T resolution(T lambda) const { return 4 * spacing_at(std::abs(lambda) + unit_); }

  [[nodiscard]] Bracket bracket(std::size_t index) const {
    const auto above = std::ranges::upper_bound(probes_, index, {}, &Probe::count);
    const Probe& below = above[-1];
    return {below.lambda, above->lambda, above->count - below.count,
            above->lambda - below.lambda <= resolution(below.lambda)};
  }

  /// One step from the unit vector whose load is `load_`. Returns the new vector's Rayleigh quotient
  /// less the shift, and a bound on its residual.
  std::pair<T, T> inverse_iteration(T shift, const std::vector<T>& values, const std::vector<T>& vectors) {
    pencil_.solve(load_, x_);
    pencil_.apply_mass(x_, next_load_);
    const T lowest = shift - cluster_width * (std::abs(shift) + unit_);
    for (int pass = 0; pass < 2 && !values.empty() && values.back() > lowest; ++pass) {
      for (Eigen::Index j = std::ssize(values) - 1; j >= 0 && values.begin()[j] > lowest; --j) {
        pencil_.orthogonalise(vectors.data() + j * x_.size(), next_load_, x_);
      }
      pencil_.apply_mass(x_, next_load_);
    }
    const T shrink = 1 / std::sqrt(x_.dot(next_load_));
    x_ *= shrink;
    const T cosine = x_.dot(load_);
    load_ = shrink * next_load_;
    const T sine = std::sqrt(std::abs(1 - cosine * cosine) + 16 * std::numeric_limits<T>::epsilon());
    return {cosine * shrink, sine * shrink};
  }

  RingPencil<T> pencil_;
  T unit_;
  std::vector<Probe> probes_;
  Vector x_, load_, next_load_;
  Random random_{1};
};

}  // namespace rootnet::detail
