#pragma once

#include <rootnet/network/backpropagation.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/regression.hpp>
#include <rootnet/neural/detail/assignment.hpp>
#include <rootnet/neural/detail/factor_matcher.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// What a network is trained to give.
enum class SeedOutputs { roots, factors };

/// Scores one polynomial's seeds against its roots. Both come as logarithms: n real parts, then n
/// imaginary parts.
class Matcher {
 public:
  explicit Matcher(std::size_t n)
      : n_(n), stride_(n + max_lanes), roots_(2 * stride_), costs_(n * stride_), assignment_(n) {}

  /// Returns the root mean square of |log (seed / root)| under the best pairing, and writes its gradient.
  float score(const float* seeds, const float* roots, float* gradient) {
    constexpr float largest_logarithm = 1e6;  // beyond it an angle has no digits left
    if (!std::all_of(seeds, seeds + 2 * n_, [](float x) { return std::abs(x) < largest_logarithm; })) {
      std::fill_n(gradient, 2 * n_, 0.0F);
      return std::numeric_limits<float>::infinity();
    }
    measure(seeds, roots);
    const std::span<const std::size_t> root_of = assignment_.solve(costs_.data(), stride_);
    float sum = 1e-10F;  // rounds off the tip of the cone, which has no derivative
    for (std::size_t i = 0; i < n_; ++i) sum += costs_[i * stride_ + root_of[i]];
    const float distance = std::sqrt(sum / static_cast<float>(n_));
    const float pull = distance / sum;
    for (std::size_t i = 0; i < n_; ++i) {
      gradient[i] = pull * (seeds[i] - roots[root_of[i]]);
      gradient[n_ + i] = pull * wrapped(simd::Single<float>(seeds[n_ + i] - roots[n_ + root_of[i]]))[0];
    }
    return distance;
  }

 private:
  template <class P>
  ROOTNET_INLINE static P wrapped(const P& angle) {
    return angle - nearest_integer(angle * (std::numbers::inv_pi / 2)) * (2 * std::numbers::pi);
  }

  // |log (seed_i / root_j)|^2 for every pair.
  void measure(const float* seeds, const float* roots) {
    std::copy_n(roots, 2 * n_, roots_.begin());
    simd::dispatch([&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
      using P = simd::Floats<Isa>;
      for (std::size_t i = 0; i < n_; ++i) {
        for (std::size_t j = 0; j < n_; j += P::size) {
          const simd::Complex<P> gap(seeds[i] - P::load(&roots_[j]),
                                     wrapped(seeds[n_ + i] - P::load(&roots_[n_ + j])));
          norm(gap).store(&costs_[i * stride_ + j]);
        }
      }
    });
  }

  std::size_t n_;
  std::size_t stride_;
  std::vector<float> roots_;  // a copy with room for the last pack
  std::vector<float> costs_;
  Assignment assignment_;
};

/// The mean distance from a network's seeds to the roots, after pairing them as well as possible. No order
/// of the roots is continuous in the coefficients, so the network is left to choose its own. Squares within
/// a polynomial stress its worst seed, which sets the time; the root keeps a few hard ones from dominating.
///
/// A template only so that programs that train nothing do not compile it.
template <std::same_as<float> T = float>
class MatchingLoss {
  using Matrix = Eigen::MatrixX<T>;

 public:
  /// One sample per column.
  MatchingLoss(Network network, std::size_t degree, SeedOutputs outputs, Matrix inputs, Matrix targets)
      : network_(std::move(network)),
        degree_(degree),
        outputs_(outputs),
        inputs_(std::move(inputs)),
        targets_(std::move(targets)) {}

  [[nodiscard]] std::size_t sample_count() const { return static_cast<std::size_t>(inputs_.cols()); }
  [[nodiscard]] Eigen::VectorXd typical_sizes() const {
    return Eigen::VectorXd::Ones(network_.parameter_count());
  }

  double batch_gradient(const Eigen::VectorXd& parameters, std::span<const std::size_t> samples,
                        Eigen::VectorXd& gradient) const {
    const Eigen::Index count = std::ssize(samples);
    const auto sample = [&](Eigen::Index s) {
      return static_cast<Eigen::Index>(samples[static_cast<std::size_t>(s)]);
    };
    Matrix inputs(inputs_.rows(), count);
    for (Eigen::Index s = 0; s < count; ++s) inputs.col(s) = inputs_.col(sample(s));

    Backpropagation<T> pass(network_);
    const Matrix& seeds = pass.forward(parameters, inputs);
    Matrix by_seeds(seeds.rows(), count);
    double loss = 0;
    const auto score_all = [&](auto matcher) {
      for (Eigen::Index s = 0; s < count; ++s)
        loss += matcher.score(&seeds(0, s), &targets_(0, sample(s)), &by_seeds(0, s));
    };
    outputs_ == SeedOutputs::roots ? score_all(Matcher(degree_)) : score_all(FactorMatcher(degree_));
    pass.backward(by_seeds, gradient);
    gradient /= static_cast<double>(count);
    return loss / static_cast<double>(count);
  }

  /// For least-squares optimizers: the exact gradient, with the curvature of the mean squared error. A
  /// distance d lies under the parabola (d^2 / m + m) / 2 for every m, and the mean distance serves as m.
  [[nodiscard]] NormalEquations normal_equations(const Eigen::VectorXd& parameters) const {
    NormalEquations model =
        Regression(network_, inputs_.template cast<double>(),
                   Eigen::MatrixXd(targets_.topRows(network_.outputs()).template cast<double>()))
            .normal_equations(parameters);
    const double mean_distance = mean_over_batches(*this, parameters, model.gradient);
    model.curvature /= mean_distance;
    return model;
  }

 private:
  Network network_;
  std::size_t degree_;
  SeedOutputs outputs_;
  Matrix inputs_;
  Matrix targets_;
};

}  // namespace rootnet::detail
