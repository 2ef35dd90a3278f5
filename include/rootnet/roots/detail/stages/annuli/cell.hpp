#pragma once

// The roots of one cell's model, in double. Nothing here is proved: a root that it misses goes to later
// stages.

#include <rootnet/roots/detail/stages/annuli/annulus.hpp>
#include <rootnet/roots/detail/stages/annuli/models.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numbers>
#include <utility>

namespace rootnet::detail {

/// A few complex numbers, in a form that lanes can load.
struct Points {
  static constexpr std::size_t room = 16;

  std::array<double, room> re{};
  std::array<double, room> im{};
  std::size_t count = 0;

  ComplexDouble operator[](std::size_t i) const { return {re[i], im[i]}; }
  void set(std::size_t i, const ComplexDouble& x) {
    re[i] = x.re.values;
    im[i] = x.im.values;
  }
  void add(const ComplexDouble& x) { set(count++, x); }
};

/// One model, rounded to double.
struct RoundedModel {
  std::size_t order;
  std::array<ComplexDouble, Annulus::max_order> coefficients;
  Points values;
  Points slopes;

  RoundedModel(const Models& models, std::size_t cell) : order(models.annulus.order) {
    for (std::size_t j = 0; j < order; ++j) coefficients[j] = models.rounded(cell, j);
  }

  /// Sets `values` and `slopes`. The even and odd terms go side by side, which halves the wait for each
  /// product.
  ROOTNET_NOINLINE void evaluate(const Points& points) {
    simd::dispatch([&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
      using P = simd::Pack<double, Isa>;
      using Complex = simd::Complex<P>;
      for (std::size_t i = 0; i < points.count; i += P::size) {
        const Complex x(P::load(&points.re[i]), P::load(&points.im[i]));
        const Complex square = x * x;
        Complex even = P(0);
        Complex odd = even;
        Complex even_slope = even;
        Complex odd_slope = even;
        for (const ComplexDouble* c = coefficients.data() + order; c != coefficients.data();) {
          c -= 2;
          even_slope = mul_add(even_slope, square, even);
          odd_slope = mul_add(odd_slope, square, odd);
          even = mul_add(even, square, Complex(c[0].re.values, c[0].im.values));
          odd = mul_add(odd, square, Complex(c[1].re.values, c[1].im.values));
        }
        const Complex value = mul_add(odd, x, even);
        const Complex slope = mul_add(mul_add(odd_slope, x, even_slope), x + x, odd);
        value.re.store(&values.re[i]);
        value.im.store(&values.im[i]);
        slope.re.store(&slopes.re[i]);
        slope.im.store(&slopes.im[i]);
      }
    });
  }
};

/// Samples f' / f on a grid of squares. By the trapezoidal rule, the samples at a square's corners tell
/// whether it holds a root and where, and Newton's method does the rest. Each root that is found is taken out
/// of the samples, which uncovers its neighbours.
class CellSearch {
 public:
  /// Finds the roots with both parts below `half_side`, and some beyond.
  CellSearch(RoundedModel& model, double half_side) : model_(model), half_side_(half_side) {
    sample(1);
    if (!propose()) return;
    // If the iterates from one grid all go astray, another has different ones.
    for (const std::size_t squares : {3U, 2U}) {
      sample(squares);
      do {
        if (!propose()) return;
      } while (converge());
    }
  }

  Points roots;

 private:
  ROOTNET_COLD void sample(std::size_t squares) {
    squares_ = squares;
    half_step_ = half_side_ / static_cast<double>(squares);
    grid_.count = 0;
    const auto at = [&](std::size_t i) { return 2 * half_step_ * static_cast<int>(i) - half_side_; };
    for (std::size_t i = 0; i <= squares; ++i) {
      for (std::size_t j = 0; j <= squares; ++j) grid_.add({at(j), at(i)});
    }
    model_.evaluate(grid_);
    for (std::size_t i = 0; i < grid_.count; ++i)
      samples_[i] = model_.slopes[i] / model_.values[i] - pull_of_roots(grid_[i], roots.count);
  }

  /// The share of the first `count` roots in f' / f.
  ROOTNET_NOINLINE ComplexDouble pull_of_roots(const ComplexDouble& x, std::size_t count) const {
    ComplexDouble sum = Double(0);
    for (std::size_t k = 0; k < count; ++k) sum += reciprocal(x - roots[k]);
    return sum;
  }

  /// Puts an iterate in each square that seems to hold a root, and returns whether there is one.
  ROOTNET_COLD bool propose() {
    constexpr double threshold = 0.6;  // a lone root in the square gives at least 1
    iterates_.count = 0;
    for (std::size_t i = 0; i < squares_; ++i) {
      for (std::size_t j = 0; j < squares_; ++j) {
        const std::size_t low = i * (squares_ + 1) + j;
        const std::size_t high = low + squares_ + 1;
        // With e = (1 + i) half_step, the corners are at e, i e, -e and -i e from the centre. A root at y
        // from the centre adds 1 / (1 - (y / e)^4) to the count, and y / e times as much to the moment.
        const ComplexDouble e(half_step_, half_step_);
        const ComplexDouble rising = samples_[high + 1] + samples_[low];
        const ComplexDouble falling = samples_[high] + samples_[low + 1];
        const ComplexDouble across = samples_[high] - samples_[low + 1];
        const ComplexDouble count = samples_[high + 1] - samples_[low] + ComplexDouble(-across.im, across.re);
        const ComplexDouble moment = rising - falling;
        if (!((taxicab(count) + taxicab(moment)).values * half_step_ * (std::numbers::sqrt2 / 4) > threshold))
          continue;
        const ComplexDouble offset = moment / count;
        drifts_[iterates_.count] = (rising + falling) * Double(0.25);
        iterates_.add(mul_add(offset * min(1.5 / taxicab(offset), Double(1)), e, grid_[low] + e));
      }
    }
    return iterates_.count > 0;
  }

  /// Newton's method on the model, less the known roots and the drift that those far away cause. Returns
  /// whether it found new roots.
  ROOTNET_COLD bool converge() {
    constexpr int max_steps = 32;  // each halves the distance to a close pair
    constexpr double last_step = 0x1p-22;
    constexpr double astray = 0.8;
    const std::size_t known = roots.count;
    for (int steps = 0; steps < max_steps && iterates_.count > 0; ++steps) {
      model_.evaluate(iterates_);
      const std::size_t count = std::exchange(iterates_.count, 0);
      for (std::size_t i = 0; i < count; ++i) {
        const ComplexDouble pull = drifts_[i] + pull_of_roots(iterates_[i], known);
        const ComplexDouble step = model_.values[i] / mul_add(-model_.values[i], pull, model_.slopes[i]);
        const ComplexDouble x = iterates_[i] - step;
        if (taxicab(step).values < last_step) {
          add_root(x);
        } else if (norm(x).values < astray * astray) {
          drifts_[iterates_.count] = drifts_[i];
          iterates_.add(x);
        }
      }
    }
    return roots.count > known;
  }

  void add_root(const ComplexDouble& x) {
    constexpr double same = 0x1p-26;
    if (roots.count == Points::room) return;
    for (std::size_t k = 0; k < roots.count; ++k) {
      if (taxicab(x - roots[k]).values < same) return;
    }
    roots.add(x);
    for (std::size_t i = 0; i < grid_.count; ++i) samples_[i] += reciprocal(x - grid_[i]);
  }

  RoundedModel& model_;
  double half_side_;
  std::size_t squares_;  ///< Along one side.
  double half_step_;
  Points grid_;
  std::array<ComplexDouble, Points::room> samples_;
  Points iterates_;
  std::array<ComplexDouble, Points::room> drifts_;
};

}  // namespace rootnet::detail
