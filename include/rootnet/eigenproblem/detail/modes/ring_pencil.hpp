#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/eigenproblem/detail/modes/pencil.hpp>

#include <complex>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace rootnet::detail {

/// A pencil under the constraint y(b) = bloch y(a), or under none.
///
/// With the constraint written as c* x = 0 and G the inverse of the open pencil, one Lagrange multiplier
/// enforces it, and the sign of c* G c corrects the count of eigenvalues. G c comes from a solve with the
/// whole of c: at a double eigenvalue, the entries of G have poles that would cancel. If the factor is
/// complex, a vector holds the real part and then the imaginary part.
template <class T>
class RingPencil {
 public:
  using Vector = typename Pencil<T>::Vector;

  RingPencil(Pencil<T> open, std::optional<std::complex<T>> bloch)
      : open_(std::move(open)),
        bloch_(bloch),
        length_(open_.size()),
        parts_(bloch && bloch->imag() != 0 ? 2 : 1) {
    if (!bloch) return;
    constraint_.setZero(size());
    response_.setZero(size());
    // y(a) is the sum of the first two entries.
    constraint_[0] = constraint_[1] = -bloch->real();
    constraint_[length_ - piece_weights] += 1;
    if (is_complex()) constraint_[length_] = constraint_[length_ + 1] = bloch->imag();
  }

  [[nodiscard]] Eigen::Index size() const { return parts_ * length_; }
  [[nodiscard]] bool is_complex() const { return parts_ == 2; }

  /// Factors K - lambda M, and returns the number of eigenvalues below lambda.
  std::size_t factor(T lambda) {
    const std::size_t below = open_.factor(lambda);
    if (!bloch_) return below;
    solve_open(constraint_, response_);
    compliance_ = violation(response_).real();
    if (compliance_ == 0) compliance_ = spacing_at(response_.cwiseAbs().maxCoeff());
    return compliance_ < 0 && below > 0 ? below - 1 : below;
  }

  void solve(const Vector& load, Vector& x) const {
    solve_open(load, x);
    if (!bloch_) return;
    subtract(violation(x) / compliance_, response_.data(), x);
    // What rounding leaves of the violation would enter the eigenvalue to first order.
    const std::complex<T> rest = violation(x);
    for (Eigen::Index part = 0; part < parts_; ++part) {
      T* last = x.data() + (part + 1) * length_ - piece_weights;
      last[0] -= part == 0 ? rest.real() : rest.imag();
      last[1] += part == 0 ? rest.real() : rest.imag();
    }
  }

  void apply_mass(const Vector& x, Vector& load) const {
    for (Eigen::Index at = 0; at < size(); at += length_) open_.apply_mass(x.data() + at, load.data() + at);
  }

  void random_load(Random& random, Vector& load) const {
    for (Eigen::Index at = 0; at < size(); at += length_) open_.random_load(random, load.data() + at);
  }

  /// Takes the component along the unit vector `other` out of x, where load = M x.
  void orthogonalise(const T* other, const Vector& load, Vector& x) const {
    const auto dot = [&](Eigen::Index of_other, Eigen::Index of_load) {
      return part(other, of_other).dot(part(load.data(), of_load));
    };
    if (!is_complex()) return subtract(dot(0, 0), other, x);
    subtract({dot(0, 0) + dot(1, 1), dot(0, 1) - dot(1, 0)}, other, x);
  }

 private:
  [[nodiscard]] Eigen::Map<const Vector> part(const T* x, Eigen::Index which) const {
    return {x + which * length_, length_};
  }

  void solve_open(const Vector& load, Vector& x) const {
    for (Eigen::Index at = 0; at < size(); at += length_) open_.solve(load.data() + at, x.data() + at);
  }

  /// x -= factor * other
  void subtract(std::complex<T> factor, const T* other, Vector& x) const {
    for (Eigen::Index i = 0; i < size(); ++i) x[i] -= factor.real() * other[i];
    for (Eigen::Index i = 0; i < size() - length_; ++i) {
      x[i] += factor.imag() * other[length_ + i];
      x[length_ + i] -= factor.imag() * other[i];
    }
  }

  /// y(b) - bloch y(a)
  [[nodiscard]] std::complex<T> violation(const Vector& x) const {
    const auto entry = [&](Eigen::Index i) {
      return std::complex<T>(x[i], is_complex() ? x[length_ + i] : 0);
    };
    return entry(length_ - piece_weights) - bloch_.value_or(1) * (entry(0) + entry(1));
  }

  Pencil<T> open_;
  std::optional<std::complex<T>> bloch_;
  Eigen::Index length_, parts_;
  Vector constraint_, response_;  ///< c and G c.
  T compliance_ = 0;              ///< c* G c
};

}  // namespace rootnet::detail
