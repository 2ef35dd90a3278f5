#pragma once

// Durand-Kerner exactly as the root paper runs it, for reproducing its tables. For roots, use solve_dk.

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/roots/starting_points.hpp>

#include <complex>
#include <cstddef>
#include <type_traits>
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

/// Simultaneous updates in double, an absolute stopping test, and no safety net.
template <class T, Seeder Seeds>
TextbookRoots textbook_durand_kerner(const Polynomial<T>& p, const Seeds& seeds,
                                     const TextbookOptions& options = {}) {
  static_assert(std::is_same_v<RealOf<T>, double>, "the paper works in double");
  const std::size_t n = p.degree();
  TextbookRoots result{starting_points(p, seeds)};
  for (std::vector<std::complex<double>> next(n);; ++result.sweeps, result.roots.swap(next)) {
    const std::vector<std::complex<double>>& z = result.roots;
    result.met_tolerance = true;
    for (std::size_t i = 0; i < n; ++i) {
      const std::complex<double> value = p(z[i]);
      result.met_tolerance =
          result.met_tolerance && std::norm(value) <= options.tolerance * options.tolerance;
      std::complex<double> divisor = p[n];
      for (std::size_t j = 0; j < n; ++j) {
        if (j != i) divisor *= z[i] - z[j];
      }
      next[i] = z[i] - value / divisor;
    }
    if (result.met_tolerance || result.sweeps >= options.max_sweeps) return result;
  }
}

}  // namespace rootnet
