#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace real_bench {

/// Polynomials back to back, with ascending coefficients, and the interval to search.
template <class Real>
struct Job {
  std::vector<Real> rows;
  std::size_t degree;
  Real low;
  Real high;

  std::size_t size() const { return rows.size() / (degree + 1); }
  std::span<const Real> row(std::size_t i) const {
    return std::span(rows).subspan(i * (degree + 1), degree + 1);
  }
};

/// `solve` writes the roots of row i from roots[i degree] on, and their number to counts[i].
template <class Real>
struct Peer {
  std::string name;
  void (*solve)(const Job<Real>& job, Real* roots, int* counts);
};

/// Those that were found when the benchmark was built, and take this degree.
template <class Real>
std::vector<Peer<Real>> peers_for(std::size_t degree);
template <>
std::vector<Peer<double>> peers_for(std::size_t degree);
template <>
std::vector<Peer<float>> peers_for(std::size_t degree);

/// Newton's method from a rate of 0, as a spreadsheet would run it on a loan.
void newton(const Job<double>& job, double* roots, int* counts);

}  // namespace real_bench
