#pragma once

// The targets and the loss of a network that predicts real quadratic factors.

#include <rootnet/neural/detail/assignment.hpp>
#include <rootnet/roots/detail/lanes/factors.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace rootnet::detail {

/// Writes degree / 2 factors t^2 + b t + c of a real polynomial with these sorted roots: all b, then all c.
/// Real roots are paired with their neighbours, the closest first.
inline void write_factors(std::span<const std::complex<double>> roots, double* factors) {
  const std::size_t count = roots.size() / 2;
  const auto write = [&](double sum, double product) {
    factors[0] = -sum;
    factors[count] = product;
    ++factors;
  };
  std::vector<double> reals;
  for (const std::complex<double>& z : roots) {
    if (z.imag() > 0) write(2 * z.real(), std::norm(z));
    if (z.imag() == 0) reals.push_back(z.real());
  }
  while (reals.size() >= 2) {
    auto closest = reals.begin();
    for (auto x = reals.begin(); x + 1 != reals.end(); ++x) {
      if (x[1] - x[0] < closest[1] - closest[0]) closest = x;
    }
    write(closest[0] + closest[1], closest[0] * closest[1]);
    reals.erase(closest, closest + 2);
  }
}

/// Scores a polynomial's predicted factors against its own, of which one or two go unmatched. The network
/// thus chooses which roots to leave to the cofactor. Lengths are in units of a typical root.
class FactorMatcher {
 public:
  explicit FactorMatcher(std::size_t degree)
      : predicted_(factor_count(degree)), known_(degree / 2), costs_(known_ * known_), assignment_(known_) {}

  /// Returns the root mean square of how far the roots are off under the best pairing, and writes its
  /// gradient.
  float score(const float* seeds, const float* factors, float* gradient) {
    if (!std::all_of(seeds, seeds + 2 * predicted_, [](float x) { return std::abs(x) < largest_cost; })) {
      std::fill_n(gradient, 2 * predicted_, 0.0F);
      return std::numeric_limits<float>::infinity();
    }
    for (std::size_t j = 0; j < known_; ++j) {
      const Metric metric(factors[j], factors[known_ + j]);
      for (std::size_t i = 0; i < predicted_; ++i)
        costs_[i * known_ + j] = metric.cost(seeds[i], seeds[predicted_ + i]);
    }
    const std::span<const std::size_t> factor_of = assignment_.solve(costs_.data(), known_);
    float sum = 1e-10F;  // rounds off the tip of the cone, which has no derivative
    for (std::size_t i = 0; i < predicted_; ++i) sum += costs_[i * known_ + factor_of[i]];
    const float distance = std::sqrt(sum / static_cast<float>(predicted_));
    for (std::size_t i = 0; i < predicted_; ++i) {
      const Metric metric(factors[factor_of[i]], factors[known_ + factor_of[i]]);
      const float pull = distance / sum * metric.weight;
      const float along = metric.along(seeds[i], seeds[predicted_ + i]);
      gradient[i] = pull * ((seeds[i] - metric.b) * metric.spread - along * metric.b / 2);
      gradient[predicted_ + i] = pull * along;
    }
    return distance;
  }

 private:
  /// To first order, adding u t + v to a factor moves its roots z by |u z + v| / |2 z + b|. The blur keeps
  /// that finite at a double root.
  struct Metric {
    static constexpr float blur = 0.1F;

    float b;
    float c;
    float spread;  // the square of half the distance between the roots
    float weight;

    Metric(float linear, float constant)
        : b(linear), c(constant), spread(std::abs(c - b * b / 4) + blur), weight(1 / (4 * spread)) {}

    float along(float seed_b, float seed_c) const { return (seed_c - c) - (seed_b - b) * b / 2; }

    /// Real roots that are far apart make a poor factor in float, and cost extra.
    float cost(float seed_b, float seed_c) const {
      const float first = along(seed_b, seed_c);
      const float total =
          weight * (first * first + (seed_b - b) * (seed_b - b) * spread) + std::max(b * b / 4 - c, 0.0F);
      return total < largest_cost ? total : largest_cost;
    }
  };

  static constexpr float largest_cost = 1e6;

  std::size_t predicted_;
  std::size_t known_;
  std::vector<float> costs_;  // the rows past the predicted factors stay zero
  Assignment assignment_;
};

}  // namespace rootnet::detail
