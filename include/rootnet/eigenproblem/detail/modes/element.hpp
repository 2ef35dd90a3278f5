#pragma once

#include <rootnet/eigenproblem/detail/modes/piece.hpp>

#include <algorithm>
#include <cmath>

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
  Interior<T> softness;                              ///< Descending.
  Eigen::Matrix<T, piece_units, piece_units> modes;  ///< The interior modes as weights of the units.

  explicit Element(const Piece<T>& piece) {
    const PieceBasis<T>& basis = PieceBasis<T>::get();
    const T half = piece.half();
    const PieceForm<T> k = basis.slope_form(piece.p() / half) + basis.value_form(piece.q() * half);
    const PieceForm<T> m = basis.value_form(piece.w() * half);

    // Inverting the stiffness, not the mass, gives the lowest modes the best accuracy. The shift makes it
    // positive definite: the integral of p y'^2 is at least (pi / 2)^2 min p / half^2 times that of y^2.
    shift = (-(piece.q() + piece.p().minCoeff() / half / half) / piece.w()).maxCoeff();
    typename UnitModes<T>::Matrix inner_mass = unit_block(m);
    typename UnitModes<T>::Matrix shifted = unit_block(k) + shift * inner_mass;
    if (std::ranges::all_of(piece.samples, is_constant<T>)) {
      modes.setZero();
      for (int j = 0; j < piece_units; ++j) {
        softness[j] = inner_mass(j, j) / shifted(j, j);
        modes(j, j) = 1 / std::sqrt(shifted(j, j));
      }
    } else {
      const UnitModes<T> interior(shifted, inner_mass);
      softness = interior.values.max(0);
      modes = interior.vectors.template topRows<piece_units>();
    }
    stiffness = border_of(k);
    mass = border_of(m);
  }

 private:
  [[nodiscard]] Border<T> border_of(const PieceForm<T>& form) const {
    Border<T> border{form(0, 0), form(0, 1), form(1, 1), {}, {}};
    for (int j = 0; j < piece_units; ++j) {
      border.of_constant[j] = modes.col(j).dot(form.col(0).template tail<piece_units>());
      border.of_ramp[j] = modes.col(j).dot(form.col(1).template tail<piece_units>());
    }
    return border;
  }
};

}  // namespace rootnet::detail
