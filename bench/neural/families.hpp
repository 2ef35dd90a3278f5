#pragma once

// Families of polynomials. Each function draws one, as ascending coefficients.

#include <rootnet/core/random.hpp>
#include <rootnet/polynomial.hpp>

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

namespace families {

using rootnet::Polynomial;
using rootnet::Random;
using Complex = std::complex<double>;
using Row = std::vector<double>;
using std::numbers::pi;

template <class T>
using Family = std::vector<T> (*)(Random&, std::size_t degree);

template <class T>
std::vector<T> draw(Family<T> family, std::size_t degree, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  std::vector<T> rows;
  for (std::size_t i = 0; i < count; ++i) {
    for (const T& a : family(random, degree)) rows.push_back(a);
  }
  return rows;
}

template <class T>
std::vector<T> row_of(const Polynomial<T>& p) {
  return {p.coefficients().begin(), p.coefficients().end()};
}

template <class Term>
auto tabulate(std::size_t degree, const Term& term) {
  std::vector<decltype(term(0.0))> row;
  for (std::size_t k = 0; k <= degree; ++k) row.push_back(term(static_cast<double>(k)));
  return row;
}

inline Row uniform(Random& random, std::size_t degree) {
  return tabulate(degree, [&](double) { return random.uniform(); });
}

inline Row normal(Random& random, std::size_t degree) {
  return tabulate(degree, [&](double) { return random.normal(); });
}

/// Kostlan's family, whose middle coefficients dominate.
inline Row binomial(Random& random, std::size_t degree) {
  const auto n = static_cast<double>(degree);
  return tabulate(degree, [&](double k) {
    return random.normal() / std::sqrt(std::tgamma(k + 1) * std::tgamma(n - k + 1));
  });
}

/// Signed coefficients spread over four decades.
inline Row scattered(Random& random, std::size_t degree) {
  return tabulate(degree, [&](double) { return random.normal() * std::pow(10, random.uniform(-2, 2)); });
}

/// Roots near a circle of a radius between 1/2 and 2.
inline Row graded(Random& random, std::size_t degree) {
  const double ratio = std::exp2(random.uniform(-1, 1));
  return tabulate(degree, [&](double k) { return random.normal() * std::pow(ratio, k); });
}

/// Conjugate pairs spread over the unit disc, for an even degree, and one real root more for an odd one.
inline Row disc_roots(Random& random, std::size_t degree) {
  std::vector<Complex> roots(degree % 2, random.uniform(-1, 1));
  while (roots.size() < degree) {
    const double modulus = std::sqrt(random.uniform());
    roots.push_back(std::polar(modulus, random.uniform(0, pi)));
    roots.push_back(std::conj(roots.back()));
  }
  return row_of(Polynomial<double>::from_roots(roots));
}

/// 30 ms of a random vowel at 8 kHz: pulses and breath through four formants, under a Hamming window.
inline Row vowel_frame(Random& random) {
  constexpr double rate = 8000;
  constexpr std::size_t length = 240;
  constexpr std::array<std::array<double, 2>, 4> formants{
      {{250, 850}, {850, 2300}, {2300, 3100}, {3200, 3800}}};
  const auto period = static_cast<std::size_t>(rate / random.uniform(90, 250));
  Row signal(2 * length);  // the first half lets the resonances build up
  for (std::size_t t = 0; t < signal.size(); ++t)
    signal[t] = (t % period == 0 ? 1 : 0) + random.uniform(-0.05, 0.05);
  for (const auto& [low, high] : formants) {
    const double radius = std::exp(-pi * random.uniform(50, 200) / rate);
    const double twice_real = 2 * radius * std::cos(2 * pi * random.uniform(low, high) / rate);
    for (std::size_t t = 2; t < signal.size(); ++t)
      signal[t] += twice_real * signal[t - 1] - radius * radius * signal[t - 2];
  }
  return tabulate(length - 1, [&](double t) {
    return signal[length + static_cast<std::size_t>(t)] * (0.54 - 0.46 * std::cos(2 * pi * t / (length - 1)));
  });
}

/// The linear predictor of such a frame, by autocorrelation and Levinson's recursion.
inline Row speech(Random& random, std::size_t degree) {
  const Row frame = vowel_frame(random);
  Row correlation(degree + 1);
  for (std::size_t lag = 0; lag <= degree; ++lag) {
    for (std::size_t t = lag; t < frame.size(); ++t) correlation[lag] += frame[t] * frame[t - lag];
  }
  Row a{1};
  double error = correlation[0];
  for (std::size_t order = 1; order <= degree; ++order) {
    double reflection = 0;
    for (std::size_t k = 0; k < order; ++k) reflection -= a[k] * correlation[order - k] / error;
    a.push_back(0);
    const Row before = a;
    for (std::size_t k = 1; k <= order; ++k) a[k] += reflection * before[order - k];
    error *= 1 - reflection * reflection;
  }
  return {a.rbegin(), a.rend()};
}

/// The quintic for the images of a source near two masses, in Einstein radii, with the lighter at 0.
inline std::vector<Complex> lens_quintic(Random& random, double separation, double mass_ratio) {
  using P = Polynomial<Complex>;
  const auto line = [](Complex a0, Complex a1) { return P::from_ascending({a0, a1}); };
  const Complex heavy = 1 / (1 + mass_ratio);
  const Complex light = 1.0 - heavy;
  const Complex source = Complex{random.uniform(-1, 1), random.uniform(-1, 1)} - heavy * separation;
  // By the conjugate lens equation, conj z = to_light / both and conj z + separation = to_heavy / both.
  const P both = line(0, 1) * line(separation, 1);
  const P to_light = both * std::conj(source) + line(light * separation, 1);
  const P to_heavy = to_light + both * Complex(separation);
  return row_of(line(-source, 1) * to_light * to_heavy - both * (to_light * heavy + to_heavy * light));
}

/// One binary lens and many sources, as in a magnification map.
inline std::vector<Complex> one_lens(Random& random, std::size_t /*degree*/) {
  return lens_quintic(random, 1.1, 0.1);
}

/// A new lens for every source.
inline std::vector<Complex> any_lens(Random& random, std::size_t /*degree*/) {
  const double separation = random.uniform(0.7, 1.4);
  return lens_quintic(random, separation, std::pow(10, random.uniform(-2, 0)));
}

/// Where a ray meets a torus of radii 1 and 0.3, from a camera 3 to 5 away that looks at its bounding box.
inline Row torus(Random& random, std::size_t /*degree*/) {
  const double distance = random.uniform(3, 5);
  const double elevation = std::asin(random.uniform(-1, 1));
  const std::array eye{distance * std::cos(elevation), 0.0, distance * std::sin(elevation)};
  const std::array ray{random.uniform(-1.3, 1.3) - eye[0], random.uniform(-1.3, 1.3),
                       random.uniform(-0.3, 0.3) - eye[2]};
  const auto squared = [&](std::size_t axis) {
    const auto x =
        Polynomial<double>::from_ascending({eye[axis], ray[axis] / std::hypot(ray[0], ray[1], ray[2])});
    return x * x;
  };
  const auto flat = squared(0) + squared(1);
  const auto sum = flat + squared(2) + Polynomial<double>::from_ascending({1 - 0.3 * 0.3});
  return row_of(sum * sum - flat * 4.0);
}

}  // namespace families
