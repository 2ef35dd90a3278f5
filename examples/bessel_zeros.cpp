// All zeros and extrema of the Bessel function J0 on [0, 100].

#include <rootnet/roots.hpp>

#include <cmath>
#include <iostream>
#include <numbers>

/// The mean of cos(x sin(angle)). The midpoint rule is exact to rounding here, for x up to 300.
double bessel_j0(double x) {
  constexpr int points = 200;
  double sum = 0;
  for (int k = 0; k < points; ++k) sum += std::cos(x * std::sin(std::numbers::pi * (k + 0.5) / points));
  return sum / points;
}

int main() try {
  const auto series = rootnet::chebyshev_series(bessel_j0, 0, 100);
  const auto zeros = real_roots(series);
  const auto extrema = real_roots(series.derivative());

  std::cout.precision(14);
  std::cout << "degree " << series.degree() << ", " << extrema.size() << " extrema, and zeros at\n";
  for (const double x : zeros) std::cout << x << '\n';
  return zeros.size() == 32 && std::abs(zeros[0] - 2.404825557695773) < 1e-13 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
