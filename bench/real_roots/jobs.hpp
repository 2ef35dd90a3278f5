#pragma once

// Seeded polynomials of the kinds that people solve for their real roots.

#include "peers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <vector>

namespace real_bench {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Ascending coefficients, with just enough arithmetic to build the jobs.
struct Terms : std::vector<double> {
  using std::vector<double>::vector;

  friend Terms operator+(Terms a, const Terms& b) {
    a.resize(std::max(a.size(), b.size()));
    for (std::size_t k = 0; k < b.size(); ++k) a[k] += b[k];
    return a;
  }
  friend Terms operator*(const Terms& a, const Terms& b) {
    Terms product(a.size() + b.size() - 1);
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) product[i + j] += a[i] * b[j];
    }
    return product;
  }
  friend Terms operator-(const Terms& a, const Terms& b) { return a + b * Terms{-1}; }

  Terms derivative() const {
    Terms slope;
    for (std::size_t k = 1; k < size(); ++k) slope.push_back(static_cast<double>(k) * (*this)[k]);
    return slope;
  }
};

class Families {
 public:
  Terms normal(std::size_t degree) {
    Terms a(degree + 1);
    for (double& term : a) term = gauss();
    return a;
  }

  Terms real_rooted(std::size_t degree) {
    Terms a{1};
    for (std::size_t k = 0; k < degree; ++k) a = a * Terms{uniform(-1, 1), 1};
    return a;
  }

  /// A ray from this distance, aimed into the box around a torus with radii 1 and 0.3.
  Terms torus(double distance) {
    const std::array eye{gauss(), gauss(), gauss()};
    const double scale = distance / std::hypot(eye[0], eye[1], eye[2]);
    const std::array way{uniform(-1.3, 1.3) - scale * eye[0], uniform(-1.3, 1.3) - scale * eye[1],
                         uniform(-0.3, 0.3) - scale * eye[2]};
    const auto square = [&](std::size_t i) {
      const Terms along{scale * eye[i], way[i] / std::hypot(way[0], way[1], way[2])};
      return along * along;
    };
    const Terms sum = square(0) + square(1) + square(2) + Terms{1 - 0.3 * 0.3};
    return sum * sum - Terms{4} * (square(0) + square(1));
  }

  /// Half the slope of the squared distance from the origin to a cubic Bezier curve in the plane.
  Terms bezier() {
    const Terms t{0, 1};
    const Terms s{1, -1};
    const auto point = [&](double weight) { return Terms{weight * uniform(-1, 1)}; };
    Terms sum;
    for (int axis = 0; axis < 2; ++axis) {
      const Terms x =
          point(1) * s * s * s + point(3) * s * s * t + point(3) * s * t * t + point(1) * t * t * t;
      sum = sum + x * x.derivative();
    }
    return sum;
  }

  /// The last step of the five-point method has this shape: the determinant of a 3 x 3 matrix whose columns
  /// have degrees 3, 3 and 4. Here its entries are random.
  Terms pose() {
    std::array<std::array<Terms, 3>, 3> m;
    for (auto& row : m) row = {normal(3), normal(3), normal(4)};
    Terms determinant;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto& second = m[(i + 1) % 3];
      const auto& third = m[(i + 2) % 3];
      determinant = determinant + m[i][0] * (second[1] * third[2] - second[2] * third[1]);
    }
    return determinant;
  }

  /// The velocity of a move of least jerk over unit time. Ending at rest gives it a nearly double root at 1.
  Terms least_jerk(bool ends_at_rest) {
    const double v0 = gauss();
    const double a0 = gauss();
    const double dp = gauss() - v0 - a0 / 2;
    const double dv = (ends_at_rest ? 0 : gauss()) - v0 - a0;
    const double da = (ends_at_rest ? 0 : gauss()) - a0;
    return Terms{0, v0, a0 / 2, 10 * dp - 4 * dv + da / 2, -15 * dp + 7 * dv - da, 6 * dp - 3 * dv + da / 2}
        .derivative();
  }

  /// A loan over 360 months, in the discount factor.
  Terms loan() {
    const double rate = uniform(0.02, 0.1) / 12;
    Terms a(361, std::round(2.5e7 * rate / (1 - std::pow(1 + rate, -360))) / 100);
    a[0] = -250'000;
    return a;
  }

 private:
  double gauss() { return std::normal_distribution<double>()(random_); }
  double uniform(double from, double to) { return std::uniform_real_distribution<double>(from, to)(random_); }

  std::mt19937_64 random_{2027};
};

template <class Real, class Make>
Job<Real> make_job(std::size_t rows, double low, double high, const Make& make) {
  Job<Real> job{{}, 0, static_cast<Real>(low), static_cast<Real>(high)};
  Families families;
  for (std::size_t i = 0; i < rows; ++i) {
    const Terms a = make(families);
    job.degree = a.size() - 1;
    for (const double term : a) job.rows.push_back(static_cast<Real>(term));
  }
  return job;
}

}  // namespace real_bench
