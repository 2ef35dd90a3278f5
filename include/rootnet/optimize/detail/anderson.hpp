#pragma once

#include <rootnet/optimize/detail/vectors.hpp>

#include <Eigen/Core>

#include <algorithm>

namespace rootnet::detail::opt {

/// Anderson acceleration (1965) of an iteration x -> x + h. Gauss-Newton steps shrink only by a constant
/// factor where the residuals stay large. This mixes the last few so that their h cancel, as a secant would.
class Anderson {
 public:
  void forget() { count_ = 0; }

  /// Moves `to`, the end of the plain step from x. Steps are compared after multiplying by `scales`.
  void accelerate(const Eigen::VectorXd& x, Eigen::VectorXd& to, const Eigen::VectorXd& scales) {
    constexpr Eigen::Index max_depth = 3;
    const Eigen::Index n = x.size();
    const Eigen::Index depth = std::min<Eigen::Index>(n, max_depth);
    steps_.resize(n, depth + 1);
    ends_.resize(n, depth + 1);
    work_.resize(2 * n, depth + 1);
    const auto slot = [&](Eigen::Index age) { return (count_ - age) % (depth + 1); };
    for (Eigen::Index i = 0; i < n; ++i) {
      steps_(i, slot(0)) = to[i] - x[i];
      ends_(i, slot(0)) = to[i];
    }
    // Gram-Schmidt on the changes of h, newest first, with the changes of x + h carried below them.
    double* result = &work_(0, 0);
    for (Eigen::Index i = 0; i < n; ++i) {
      result[i] = scales[i] * steps_(i, slot(0));
      result[n + i] = 0;
    }
    for (Eigen::Index age = 1; age <= std::min(count_, depth); ++age) {
      double* change = &work_(0, age);
      for (Eigen::Index i = 0; i < n; ++i) {
        change[i] = scales[i] * (steps_(i, slot(age - 1)) - steps_(i, slot(age)));
        change[n + i] = ends_(i, slot(age - 1)) - ends_(i, slot(age));
      }
      const double whole = length_of(change, n);
      for (Eigen::Index k = 1; k < age; ++k)
        add_multiple(change, -inner_product(change, &work_(0, k), n), &work_(0, k), 2 * n);
      const double fresh = length_of(change, n);
      if (!(fresh > 0.1 * whole)) break;  // the rest would be mostly nonlinearity
      for (Eigen::Index i = 0; i < 2 * n; ++i) change[i] /= fresh;
      add_multiple(result, -inner_product(result, change, n), change, 2 * n);
    }
    add_multiple(to.data(), 1, result + n, n);
    ++count_;
  }

 private:
  Eigen::MatrixXd steps_, ends_;  // h and x + h, in a ring
  Eigen::MatrixXd work_;
  Eigen::Index count_ = 0;
};

}  // namespace rootnet::detail::opt
