#pragma once

// Seeded families of polynomials. Each function appends one row to a workload.

#include "workload.hpp"

#include <rootnet/core/random.hpp>
#include <rootnet/polynomial/operators.hpp>
#include <rootnet/polynomial/polynomial.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace bench::families {

using rootnet::Random;
using RealPolynomial = rootnet::Polynomial<double>;
using std::numbers::pi;

inline void append(Workload& workload, const RealPolynomial& p) {
  workload.real.insert(workload.real.end(), p.coefficients().begin(), p.coefficients().end());
}

inline void normal(Workload& workload, Random& random) {
  for (std::size_t k = 0; k <= workload.degree; ++k) workload.real.push_back(random.normal());
}

inline void uniform(Workload& workload, Random& random) {
  for (std::size_t k = 0; k <= workload.degree; ++k) workload.real.push_back(1 - random.uniform());
}

/// Normal coefficients that a float holds exactly, so that every solver gets the same polynomial.
inline void normal_float(Workload& workload, Random& random) {
  for (std::size_t k = 0; k <= workload.degree; ++k)
    workload.real.push_back(static_cast<float>(random.normal()));
}

inline void normal_complex(Workload& workload, Random& random) {
  for (std::size_t k = 0; k <= workload.degree; ++k) {
    const double re = random.normal();
    workload.complex.emplace_back(re, random.normal());
  }
}

/// Noise that decays by 60 dB, as a room's impulse response does.
inline void burst(Workload& workload, Random& random) {
  for (std::size_t k = 0; k <= workload.degree; ++k)
    workload.real.push_back(random.normal() *
                            std::pow(1e-3, static_cast<double>(k) / static_cast<double>(workload.degree)));
}

/// Each row is a small random step from the one before.
inline void sweep(Workload& workload, Random& random) {
  constexpr double step = 1e-3;
  if (workload.real.empty()) return normal(workload, random);
  for (std::size_t k = 0; k <= workload.degree; ++k) {
    workload.real.push_back(workload.real[workload.real.size() - workload.degree - 1] +
                            step * random.normal());
  }
}

inline void real_rooted(Workload& workload, Random& random) {
  std::vector<double> roots(workload.degree);
  for (double& root : roots) root = random.uniform(-1, 1);
  append(workload, RealPolynomial::from_roots(roots));
}

/// Wilkinson's polynomial, scaled to (0, 1), with each root moved by up to a quarter of the spacing.
inline void ill_conditioned(Workload& workload, Random& random) {
  std::vector<double> roots;
  for (std::size_t k = 1; k <= workload.degree; ++k) {
    roots.push_back((static_cast<double>(k) + random.uniform(-0.25, 0.25)) /
                    static_cast<double>(workload.degree));
  }
  append(workload, RealPolynomial::from_roots(roots));
}

/// Conjugate clusters of two to four roots, 1e-2 to 1e-6 wide, and a real cluster of those left over.
inline void clustered(Workload& workload, Random& random) {
  std::vector<Complex> roots;
  while (roots.size() < workload.degree) {
    const std::size_t left = workload.degree - roots.size();
    const std::size_t size = std::min(2 + random.below(3), left);
    const bool paired = 2 * size <= left;
    const double width = std::pow(10, -random.uniform(2, 6));
    const double radius = random.uniform(0.5, 1.5);
    const Complex centre = std::polar(radius, random.uniform(0, pi));
    for (std::size_t k = 0; k < size; ++k) {
      const Complex root = centre + std::polar(width, random.uniform(0, 2 * pi));
      roots.push_back(paired ? root : root.real());
      if (paired) roots.push_back(std::conj(root));
    }
  }
  append(workload, RealPolynomial::from_roots(roots));
}

/// A low-pass FIR filter by the window method, with a random cutoff.
inline void windowed_sinc(Workload& workload, Random& random, double w0, double w1, double w2) {
  const double cutoff = pi * random.uniform(0.1, 0.9);
  const auto order = static_cast<double>(workload.degree);
  for (std::size_t k = 0; k <= workload.degree; ++k) {
    const double t = std::abs(static_cast<double>(k) - order / 2);
    const double window = w0 + w1 * std::cos(2 * pi * t / order) + w2 * std::cos(4 * pi * t / order);
    workload.real.push_back(window * (t == 0 ? cutoff : std::sin(cutoff * t) / t) / pi);
  }
}

inline void fir_hamming(Workload& workload, Random& random) {
  windowed_sinc(workload, random, 0.54, 0.46, 0);
}

/// This window's ends round to 1e-17 and not to 0, which gives one huge root and one tiny one.
inline void fir_blackman(Workload& workload, Random& random) {
  windowed_sinc(workload, random, 0.42, 0.5, 0.08);
}

/// The denominator of a digital Butterworth low-pass filter, with a random cutoff.
inline void butterworth(Workload& workload, Random& random) {
  const double cutoff = std::tan(pi / 2 * random.uniform(0.05, 0.5));
  const auto bilinear = [](Complex s) { return (1.0 + s) / (1.0 - s); };
  std::vector<Complex> poles;
  for (std::size_t k = 1; k < workload.degree; k += 2) {
    const double angle = pi / 2 * (1 + static_cast<double>(k) / static_cast<double>(workload.degree));
    const Complex pole = bilinear(std::polar(cutoff, angle));
    poles.insert(poles.end(), {pole, std::conj(pole)});
  }
  if (workload.degree % 2 == 1) poles.push_back(bilinear(-cutoff));
  append(workload, RealPolynomial::from_roots(poles));
}

/// Powers, up to the fifth, of q x - p and of (q x - p)^2 + s^2 with small integers p, q and s.
/// Returns false if a coefficient may have been rounded.
inline bool try_multiple(Workload& workload, Random& random) {
  const auto up_to = [&](std::size_t top) { return static_cast<double>(1 + random.below(top)); };
  auto product = RealPolynomial::from_ascending({1});
  double bound = 1;  // on every sum in the products
  ExactRoots roots;
  while (roots.size() < workload.degree && bound < 0x1p53) {
    const std::size_t left = workload.degree - roots.size();
    const std::size_t power = std::min(2 + random.below(4), left);
    const double q = up_to(3);
    const double sign = random.below(2) == 0 ? 1 : -1;
    const double p = sign * up_to(4);
    const double s = 2 * power <= left && random.below(2) == 0 ? up_to(2) : 0;
    const auto factor = s == 0 ? RealPolynomial::from_ascending({-p, q})
                               : RealPolynomial::from_ascending({p * p + s * s, -2 * p * q, q * q});
    const ExactRoot root{{p / q, s / q}, {std::fma(-p / q, q, p) / q, std::fma(-s / q, q, s) / q}};
    for (std::size_t k = 0; k < power; ++k) {
      product = product * factor;
      bound *= std::abs(factor[0]) + std::abs(factor[1]) + factor[2];
      roots.push_back(root);
      if (s != 0) roots.push_back({std::conj(root.high), std::conj(root.low)});
    }
  }
  if (bound >= 0x1p53) return false;
  append(workload, product);
  workload.known_roots.push_back(roots);
  return true;
}

inline void multiple(Workload& workload, Random& random) {
  constexpr int attempts = 10'000;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (try_multiple(workload, random)) return;
  }
  throw std::range_error("doubles cannot hold this family's coefficients exactly at this degree");
}

}  // namespace bench::families
