// The zeros of an FIR filter, and whether an IIR filter is still stable once its coefficients are rounded.

#include <rootnet/roots.hpp>

#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>
#include <vector>

namespace {

using std::numbers::pi;

/// A low-pass filter of 65 taps under a Blackman window, with its cutoff at a quarter of Nyquist.
std::vector<double> blackman_taps() {
  std::vector<double> taps;
  for (int k = -32; k <= 32; ++k) {
    const double x = pi * k;
    const double window = 0.42 + 0.5 * std::cos(x / 32) + 0.08 * std::cos(x / 16);
    taps.push_back(window * (k == 0 ? 0.25 : std::sin(x / 4) / x));
  }
  return taps;
}

/// The denominator of a digital Butterworth low-pass filter of even order.
rootnet::Polynomial<double> butterworth(int order, double cutoff) {
  std::vector<std::complex<double>> poles;
  for (int k = 0; k < order / 2; ++k) {
    const auto analog = std::polar(std::tan(pi * cutoff / 2), pi * (0.5 + (k + 0.5) / order));
    poles.push_back((1.0 + analog) / (1.0 - analog));
    poles.push_back(std::conj(poles.back()));
  }
  return rootnet::Polynomial<double>::from_roots(poles);
}

}  // namespace

int main() try {
  using namespace rootnet;

  const auto zeros = solve(Polynomial<double>::from_descending(blackman_taps()));
  int inside = 0;
  int outside = 0;
  for (std::size_t i = 0; i < zeros.roots.size(); ++i) {
    const Stability place = UnitCircle{}(zeros.roots[i], zeros.radii[i]);
    inside += place == Stability::inside;
    outside += place == Stability::outside;
  }
  std::cout << "Blackman FIR: " << inside << " zeros inside the unit circle, " << outside << " outside, "
            << zeros.degree - inside - outside << " on it\n";

  // The design is stable at every order. Its coefficients, rounded to double, need not be.
  std::vector<Stability> verdicts;
  for (const int order : {4, 8, 12, 16}) {
    verdicts.push_back(stability(solve(butterworth(order, 0.02)), UnitCircle{}));
    std::cout << "Butterworth of order " << order << ": poles " << verdicts.back() << '\n';
  }

  // Symmetric taps put the zeros in reciprocal pairs.
  return inside == outside && verdicts.front() == Stability::inside && verdicts.back() == Stability::outside
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
