#pragma once

// From a root of a cell's model to a disc that holds one root of the polynomial, by Rouché's theorem.

#include <rootnet/arithmetic/fft.hpp>
#include <rootnet/arithmetic/two_word_complex.hpp>
#include <rootnet/roots/detail/stages/annuli/cell.hpp>
#include <rootnet/roots/detail/stages/annuli/models.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

namespace rootnet::detail {

/// What one cell has yielded.
struct Harvest {
  struct Root {
    ComplexDouble centre;
    double radius;
  };

  std::size_t count;
  std::size_t failures;  ///< Roots of the model that prove nothing.
  std::array<Root, WordBlock::lanes> roots;
};

class CellProof {
 public:
  CellProof(const Models& models, const ModelError& error, bool is_real, std::size_t cell,
            RoundedModel& model)
      : models_(models), error_(error), is_real_(is_real), cell_(cell), model_(model) {
    double size = 0;
    for (std::size_t j = model.order; j-- > 0;) {
      curvature_ = curvature_ * Annulus::reach + steepness_;
      steepness_ = steepness_ * Annulus::reach + size;
      size = size * Annulus::reach + taxicab(model.coefficients[j]).values;
    }
  }

  /// Takes one step of Newton's method from each point. Those that it does not prove stay in `points`, moved
  /// on.
  ROOTNET_COLD void advance(Points& points, Harvest& harvest) const {
    model_.evaluate(points);
    const std::size_t count = std::exchange(points.count, 0);
    WordBlock x{};
    for (std::size_t i = 0; i < count; ++i) x.store<Double>(i, {points[i], Double(0)});
    const WordBlock values = models_.evaluate(cell_, x);
    for (std::size_t i = 0; i < count; ++i) {
      const ComplexDouble step = (values.load(i).high + values.load(i).low) / model_.slopes[i];
      if (prove(points[i], step, sqrt(norm(model_.slopes[i])).values, harvest.roots[harvest.count])) {
        ++harvest.count;
      } else {
        points.add(points[i] - step);
      }
    }
  }

 private:
  /// These are inequalities (A4) to (A6) of docs/proofs.md.
  bool prove(const ComplexDouble& x, const ComplexDouble& step, double slope, Harvest::Root& root) const {
    constexpr double u = 0x1p-53;
    constexpr double slack = 1.01;  // for the rounding of the bounds themselves
    constexpr double step_rounding = 16 * u;
    constexpr double centre_rounding = 2 * twiddle_error * u * u;
    const double alone = 16 * u / unit_;  // no other root may lie this close
    const double length = taxicab(step).values;
    const double distance = slack * (sqrt(norm(x)).values + length + alone);
    const double slope_error = 8 * u * static_cast<double>(model_.order) * steepness_;
    const double model_error =
        error_.fixed + error_.tail * std::pow(distance, static_cast<double>(model_.order));
    // A root within `radius` of x - step is in fact within this distance of it.
    const auto sharpened = [&](double radius) {
      const double t = length + radius;
      return slack * ((model_error + t * (slope_error + t * curvature_)) / slope + step_rounding * length);
    };
    const double first = sharpened(alone);
    const double relative = sharpened(first) * unit_;
    if (!(distance <= Annulus::reach && first < alone && relative <= u / 2)) return false;

    const auto re = DoubleWord<Double>::sum(1, x.re * unit_);
    const ComplexDouble low = mul_add(step, -unit_, re.low);
    const TwoWords<Double> z = (centre_ * TwoWordComplex::of({{re.high, x.im * unit_}, low})).value();
    const double modulus = sqrt(norm(z.high)).values;
    const double error = 1.1 * modulus * (relative + centre_rounding + u * length * unit_);
    // A part that the error could hide becomes zero. For real coefficients, such a root is real.
    const auto is_hidden = [&](const Double& part) { return abs(part) <= slack * error; };
    root.centre = {where(!is_hidden(z.high.re), z.high.re), where(!is_hidden(z.high.im), z.high.im)};
    root.radius = slack * (error + sqrt(norm((z.high - root.centre) + z.low)).values);
    if (is_real_) root.centre.im = abs(root.centre.im);
    return true;
  }

  const Models& models_;
  const ModelError& error_;
  bool is_real_;
  std::size_t cell_;
  RoundedModel& model_;
  double unit_ = models_.annulus.unit;
  TwoWordComplex centre_ = models_.centre(cell_);
  double steepness_ = 0;  ///< At least the model's slope within reach.
  double curvature_ = 0;  ///< At least half its second derivative.
};

}  // namespace rootnet::detail
