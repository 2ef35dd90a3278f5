#pragma once

// The few operations that the optimizers are written in. Eigen's own products and norms of this kind
// bring in blocked kernels, which take seconds to compile and gain nothing here.

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rootnet::detail::opt {

inline constexpr double double_epsilon = std::numeric_limits<double>::epsilon();

inline double inner_product(const double* a, const double* b, Eigen::Index count) {
  using Lanes = Eigen::Map<const Eigen::Array<double, 8, 1>>;
  double total = 0;
  Eigen::Index i = 0;
  if (count >= 8) {
    Eigen::Array<double, 8, 1> sums = Lanes(a) * Lanes(b);
    for (i = 8; i + 8 <= count; i += 8) sums += Lanes(a + i) * Lanes(b + i);
    total = sums.sum();
  }
  for (; i < count; ++i) total += a[i] * b[i];
  return total;
}

inline double inner_product(const Eigen::VectorXd& a, const Eigen::VectorXd& b) {
  return inner_product(a.data(), b.data(), a.size());
}

/// target += factor * source
inline void add_multiple(double* target, double factor, const double* source, Eigen::Index count) {
  using Lanes = Eigen::Array<double, 8, 1>;
  Eigen::Index i = 0;
  for (; i + 8 <= count; i += 8)
    Eigen::Map<Lanes>(target + i) += factor * Eigen::Map<const Lanes>(source + i);
  for (; i < count; ++i) target[i] += factor * source[i];
}

inline void add_multiple(Eigen::VectorXd& target, double factor, const Eigen::VectorXd& source) {
  add_multiple(target.data(), factor, source.data(), target.size());
}

/// target += factor * A v
inline void add_product(Eigen::VectorXd& target, double factor, const Eigen::MatrixXd& a,
                        const Eigen::VectorXd& v) {
  for (Eigen::Index j = 0; j < a.cols(); ++j)
    add_multiple(target.data(), factor * v[j], a.data() + j * a.rows(), a.rows());
}

/// A'v
inline Eigen::VectorXd transposed_product(const Eigen::MatrixXd& a, const Eigen::VectorXd& v) {
  Eigen::VectorXd product(a.cols());
  for (Eigen::Index j = 0; j < a.cols(); ++j)
    product[j] = inner_product(a.data() + j * a.rows(), v.data(), a.rows());
  return product;
}

/// The Euclidean norm, also where the squares overflow or underflow.
inline double length_of(const double* a, Eigen::Index count) {
  double sum = inner_product(a, a, count);
  if (std::isnan(sum) || (sum > 1e-280 && sum < 1e280)) return std::sqrt(sum);
  const double unit = sum > 1 ? 0x1p600 : 0x1p-600;
  sum = 0;
  for (Eigen::Index i = 0; i < count; ++i) sum += (a[i] / unit) * (a[i] / unit);
  return unit * std::sqrt(sum);
}

inline double length_of(const Eigen::VectorXd& a) { return length_of(a.data(), a.size()); }

inline bool all_finite(const Eigen::VectorXd& a) {
  return std::all_of(a.data(), a.data() + a.size(), [](double entry) { return std::isfinite(entry); });
}

/// Whether each |to_i - from_i| <= tolerance * |sizes_i|.
inline bool is_small_step(const Eigen::VectorXd& from, const Eigen::VectorXd& to, double tolerance,
                          const Eigen::VectorXd& sizes) {
  for (Eigen::Index i = 0; i < from.size(); ++i) {
    if (!(std::abs(to[i] - from[i]) <= std::max(tolerance, double_epsilon) * std::abs(sizes[i])))
      return false;
  }
  return true;
}

}  // namespace rootnet::detail::opt
