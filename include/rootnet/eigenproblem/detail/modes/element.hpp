#pragma once

#include <rootnet/eigenproblem/detail/modes/piece.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <limits>
#include <utility>

namespace rootnet::detail {

/// One number for each interior mode of a piece.
template <class T>
using Interior = Eigen::Array<T, piece_units, 1>;

/// The rows of a symmetric form that belong to a piece's constant and its ramp.
template <class T>
struct Border {
  T constant = 0, mixed = 0, ramp = 0;
  Interior<T> of_constant, of_ramp;
};

/// A piece's stiffness K and mass M, in a basis that makes the interior of K - lambda M the diagonal
/// 1 - (lambda + shift) * softness.
template <class T>
struct Element {
  Border<T> stiffness, mass;
  T shift = 0;
  Interior<T> softness;  ///< Descending.
  DenseOf<T> modes;      ///< The interior modes as weights of the units.

  explicit Element(const Piece<T>& piece) {
    const PieceBasis<T>& basis = PieceBasis<T>::get();
    const auto form = [&](const DenseOf<T>& functions, const DenseOf<T>& plain, const NodeValues<T>& factor) {
      return is_constant(factor) ? DenseOf<T>(factor[0] * plain) : basis.products(functions, factor);
    };
    const T half = piece.half();
    const DenseOf<T> k = form(basis.slopes, basis.stiffness, piece.p() / half) +
                         form(basis.values, basis.mass, piece.q() * half);
    const DenseOf<T> m = form(basis.values, basis.mass, piece.w() * half);

    // Inverting the stiffness, not the mass, gives the lowest modes the best accuracy. The shift makes it
    // positive definite: the integral of p y'^2 is at least (pi / 2)^2 min p / half^2 times that of y^2.
    shift = (-(piece.q() + piece.p().minCoeff() / half / half) / piece.w()).maxCoeff();
    DenseOf<T> inner_mass = m.bottomRightCorner(piece_units, piece_units);
    DenseOf<T> shifted = k.bottomRightCorner(piece_units, piece_units) + shift * inner_mass;
    if (std::ranges::all_of(piece.samples, is_constant)) {
      softness = inner_mass.diagonal().array() / shifted.diagonal().array();
      modes = shifted.diagonal().cwiseSqrt().cwiseInverse().asDiagonal();
    } else {
      diagonalise(std::move(shifted), inner_mass);
    }
    stiffness = border_of(k);
    mass = border_of(m);
  }

 private:
  static bool is_constant(const NodeValues<T>& values) { return (values == values[0]).all(); }

  void diagonalise(DenseOf<T> shifted, const DenseOf<T>& inner_mass) {
    Eigen::LLT<DenseOf<T>> cholesky(shifted);
    // Only coefficients that span 16 digits on one piece get here, and the error estimate sees the change.
    for (T lift = std::numeric_limits<T>::epsilon(); cholesky.info() != Eigen::Success && lift < 1;
         lift *= 16) {
      shifted.diagonal().array() += lift * shifted.diagonal().maxCoeff();
      cholesky.compute(shifted);
    }
    DenseOf<T> inverse = DenseOf<T>::Identity(piece_units, piece_units);
    cholesky.matrixU().solveInPlace(inverse);
    const Eigen::SelfAdjointEigenSolver<DenseOf<T>> solver(
        product<T>(inverse.transpose(), product(inner_mass, inverse)));
    softness = solver.eigenvalues().reverse().array().max(0);
    modes = product(inverse, solver.eigenvectors()).rowwise().reverse();
  }

  [[nodiscard]] Border<T> border_of(const DenseOf<T>& form) const {
    return {form(0, 0), form(0, 1), form(1, 1), modes.transpose() * form.col(0).tail(piece_units),
            modes.transpose() * form.col(1).tail(piece_units)};
  }
};

}  // namespace rootnet::detail
