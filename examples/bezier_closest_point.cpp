// The point of a cubic Bezier curve that is closest to a given one, found in the curve's own basis.

#include <rootnet/roots.hpp>

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iostream>

using Point = std::complex<double>;

double closest_parameter(const std::array<Point, 4>& controls, Point target) {
  // The squared distance has degree 6. Its control points are weighted sums of dot products.
  constexpr std::array<double, 4> cubic{1, 3, 3, 1};
  constexpr std::array<double, 7> sextic{1, 6, 15, 20, 15, 6, 1};
  std::array<double, 7> points{};
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j) {
      const double dot = std::real((controls[i] - target) * std::conj(controls[j] - target));
      points[i + j] += dot * cubic[i] * cubic[j] / sextic[i + j];
    }
  }
  const rootnet::BernsteinSeries<double> distance(points);

  double best = distance(0) <= distance(1) ? 0 : 1;
  for (const double t : real_roots(distance.derivative())) {
    if (distance(t) < distance(best)) best = t;
  }
  return best;
}

int main() try {
  // This is the parabola y = x^2 for x = 3 t - 1.5. The points of it nearest to (0, 1.5) are at x = -1 and 1.
  const std::array<Point, 4> curve{{{-1.5, 2.25}, {-0.5, -0.75}, {0.5, -0.75}, {1.5, 2.25}}};
  const double x = 3 * closest_parameter(curve, {0, 1.5}) - 1.5;
  std::cout << "closest at x = " << x << '\n';
  return std::abs(std::abs(x) - 1) < 1e-14 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
