#pragma once

// Turns a user's polynomials into the inputs and targets of a seed network.

#include <rootnet/neural/detail/factor_matcher.hpp>
#include <rootnet/neural/detail/features.hpp>
#include <rootnet/neural/detail/matching_loss.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/starting_points.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet::detail {

/// Poses as a seeder, so that training gets the very numbers that inference will.
struct FeatureRecorder {
  bool complex_family;
  double* features;

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    double* next = features;
    read_features(lanes, complex_family,
                  [&](const typename Lanes::Pack& x) ROOTNET_INLINE_LAMBDA { *next++ = x[0]; });
    return !lanes.all();
  }
};

/// Column i belongs to the i-th usable row.
struct SeedSamples {
  Eigen::MatrixXd features;
  Eigen::MatrixXcd roots;
  std::vector<std::size_t> usable_rows{};
};

/// Labels the rows with the library's own solver.
template <class T>
SeedSamples label_rows(std::span<const T> rows, std::size_t degree) {
  const auto batch = solve_batch(rows, degree);
  SeedSamples samples{Eigen::MatrixXd(feature_count(degree, is_complex<T>), batch.size()),
                      Eigen::MatrixXcd(degree, batch.size())};
  for (std::size_t row = 0; row < batch.size(); ++row) {
    const Eigen::Index column = std::ssize(samples.usable_rows);
    const auto result = batch[row];
    if (result.status != Status::converged || result.roots.size() != degree ||
        !ask_seeder(rows.subspan(row * (degree + 1), degree + 1),
                    FeatureRecorder{is_complex<T>, &samples.features(0, column)})) {
      continue;
    }
    std::complex<double>* next = &samples.roots(0, column);
    for (const auto& z : result.roots)
      *next++ = {static_cast<double>(z.real()), static_cast<double>(z.imag())};
    samples.usable_rows.push_back(row);
  }
  return samples;
}

/// What the network should give for each of the chosen samples, with roots measured in `unit`.
inline Eigen::MatrixXd seed_targets(const SeedSamples& samples, std::span<const std::size_t> chosen,
                                    SeedOutputs outputs, double unit) {
  const Eigen::Index n = samples.roots.rows();
  Eigen::MatrixXd targets(outputs == SeedOutputs::roots ? 2 * n : n / 2 * 2, std::ssize(chosen));
  std::vector<std::complex<double>> roots(static_cast<std::size_t>(n));
  for (Eigen::Index s = 0; s < targets.cols(); ++s) {
    const std::complex<double>* const given =
        &samples.roots(0, static_cast<Eigen::Index>(chosen[static_cast<std::size_t>(s)]));
    std::transform(given, given + n, roots.begin(), [&](const std::complex<double>& z) { return z / unit; });
    if (outputs == SeedOutputs::factors) {
      write_factors(roots, &targets(0, s));
      continue;
    }
    for (Eigen::Index i = 0; i < n; ++i) {
      const std::complex<double>& root = roots[static_cast<std::size_t>(i)];
      targets(i, s) = std::log(std::norm(root)) / 2;
      targets(n + i, s) = std::arg(root);
    }
  }
  return targets;
}

/// The median modulus of the roots of the first samples.
inline double typical_modulus(const SeedSamples& samples) {
  constexpr std::size_t enough_rows = 1000;
  std::vector<double> moduli(std::min(samples.usable_rows.size(), enough_rows) *
                             static_cast<std::size_t>(samples.roots.rows()));
  for (std::size_t i = 0; i < moduli.size(); ++i) moduli[i] = std::abs(samples.roots.data()[i]);
  const auto middle = moduli.begin() + std::ssize(moduli) / 2;
  std::nth_element(moduli.begin(), middle, moduli.end());
  return *middle;
}

/// Beyond this degree, too many rows fail to converge from predicted factors.
inline constexpr std::size_t max_factor_degree = 25;

/// Factors suit a real family if nearly every row has enough conjugate pairs of about the typical modulus,
/// and float can hold their product.
inline bool suits_factors(const SeedSamples& samples, double unit) {
  constexpr double spread = 3;
  constexpr double least_share = 0.9;
  constexpr double largest_exponent = 20;
  const Eigen::Index n = samples.roots.rows();
  const std::size_t needed = factor_count(static_cast<std::size_t>(n));
  if (needed == 0 || static_cast<std::size_t>(n) > max_factor_degree ||
      std::abs(std::log2(unit)) * static_cast<double>(n) > largest_exponent)
    return false;
  const auto is_typical = [&](const std::complex<double>& z) {
    return z.imag() > 0 && std::abs(z) < spread * unit && std::abs(z) * spread > unit;
  };
  double suited = 0;
  for (Eigen::Index s = 0; s < std::ssize(samples.usable_rows); ++s) {
    const std::complex<double>* const roots = &samples.roots(0, s);
    suited += static_cast<std::size_t>(std::count_if(roots, roots + n, is_typical)) >= needed ? 1 : 0;
  }
  return suited >= least_share * static_cast<double>(samples.usable_rows.size());
}

}  // namespace rootnet::detail
