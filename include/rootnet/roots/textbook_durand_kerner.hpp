#pragma once

// Durand-Kerner exactly as the root paper runs it, for reproducing its tables. For roots, use solve_dk.

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/lanes/tile.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/roots/stages/route.hpp>

#include <complex>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace rootnet {

struct TextbookOptions {
  double tolerance = 1e-12;  ///< Stops when every |p(z)| is at most this, which large roots never reach.
  int max_sweeps = 5000;
};

struct TextbookRoots {
  std::vector<std::complex<double>> roots;  ///< In the order of the seeds. Nothing about them is proved.
  int sweeps = 0;
  bool met_tolerance = false;
};

/// The points from which `solve` would start.
template <class T, Seeder Seeds>
std::vector<std::complex<double>> starting_points(const Polynomial<T>& p, const Seeds& seeds) {
  const std::size_t n = p.degree();
  detail::check_degree(n, seeds);
  if (n == 0) return {};
  detail::Workspace<0> workspace;
  detail::Scratch scratch = workspace.reserve(detail::Tile<T, 1>::bytes(n) + detail::Scratch::alignment);
  detail::Tile<T, 1> tile(n, scratch);
  if (!tile.load(0, p.coefficients().data())) {
    throw std::invalid_argument(
        "rootnet: seeders need first and last coefficients within 2^50 of the largest");
  }
  tile.seed(seeds);
  std::vector<std::complex<double>> points(n);
  for (std::size_t i = 0; i < n; ++i) points[i] = tile.iteration.ring(0, i);
  return points;
}

/// Simultaneous updates in double, an absolute stopping test, and no safety net.
template <class T, Seeder Seeds>
TextbookRoots textbook_durand_kerner(const Polynomial<T>& p, const Seeds& seeds,
                                     const TextbookOptions& options = {}) {
  static_assert(std::is_same_v<RealOf<T>, double>, "the paper works in double");
  using Complex = detail::ComplexDouble;
  const auto in_lane = [](const std::complex<double>& z) { return Complex(z.real(), z.imag()); };
  const std::size_t n = p.degree();
  TextbookRoots result{starting_points(p, seeds)};
  for (std::vector<std::complex<double>> next(n);; ++result.sweeps, result.roots.swap(next)) {
    const std::vector<std::complex<double>>& z = result.roots;
    result.met_tolerance = true;
    for (std::size_t i = 0; i < n; ++i) {
      const std::complex<double> value = p(z[i]);
      result.met_tolerance =
          result.met_tolerance && std::norm(value) <= options.tolerance * options.tolerance;
      DurandKerner::Correction<detail::Double> correction(in_lane(p[n]), Complex(1));
      for (std::size_t j = 0; j < n; ++j) {
        if (j != i) correction.add(in_lane(z[i] - z[j]));
      }
      const Complex step = correction.step({in_lane(value), Complex(0), 0});
      next[i] = z[i] - std::complex(step.re[0], step.im[0]);
    }
    if (result.met_tolerance || result.sweeps >= options.max_sweeps) return result;
  }
}

}  // namespace rootnet
