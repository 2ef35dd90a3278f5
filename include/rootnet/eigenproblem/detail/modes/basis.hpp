#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/modes/diagonalise.hpp>
#include <rootnet/network/detail/product.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rootnet::detail {

inline constexpr int piece_nodes = 48;                 ///< Gauss points on a piece.
inline constexpr int piece_units = 22;                 ///< Hidden tanh units on a piece.
inline constexpr int piece_weights = piece_units + 2;  ///< The units, a constant and a ramp.

template <class T>
using DenseOf = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <class T, class Right>
DenseOf<T> product(const DenseOf<T>& left, const Right& right) {
  DenseOf<T> result(left.rows(), right.cols());
  multiply(result, left, right);
  return result;
}

/// A function on a piece, by its values at the Gauss points.
template <class T>
using NodeValues = Eigen::Array<T, piece_nodes, 1>;

template <class T>
bool is_constant(const NodeValues<T>& values) {
  return std::all_of(values.data(), values.data() + piece_nodes, [&](T value) { return value == values[0]; });
}

/// A symmetric form on the functions of a piece.
template <class T>
using PieceForm = Eigen::Matrix<T, piece_weights, piece_weights>;

template <class T>
using UnitModes = Diagonalisation<T, piece_units>;

/// The block of a form that belongs to the units.
template <class T>
typename UnitModes<T>::Matrix unit_block(const PieceForm<T>& form) {
  typename UnitModes<T>::Matrix block = UnitModes<T>::Matrix::Zero();
  block.template topRows<piece_units>() = form.template bottomRightCorner<piece_units, piece_units>();
  return block;
}

/// The network that every piece shares, on t in [-1, 1]. Its inner weights are fixed, so a function is
/// linear in the output weights. Column 0 is the constant 1, column 1 the ramp (1 - t) / 2, and the rest
/// are orthogonal combinations of the units tanh(t - c), each less its linear interpolant.
template <class T>
class PieceBasis {
 public:
  NodeValues<T> nodes, weights;
  DenseOf<T> values, slopes;     ///< Nodes by functions.
  PieceForm<T> mass, stiffness;  ///< The integrals of products of values, and of slopes.
  /// These act on node values. They give Chebyshev coefficients, the integral from -1, and d/dt.
  DenseOf<T> to_chebyshev, integrate, differentiate;

  static const PieceBasis& get() {
    static const PieceBasis basis;
    return basis;
  }

  /// The factors that interpolate node values at t, by the barycentric formula.
  [[nodiscard]] NodeValues<T> interpolation(T t) const {
    const NodeValues<T> offsets = t - nodes;
    if ((offsets == 0).any()) return (offsets == 0).template cast<T>();
    const NodeValues<T> terms = barycentric_ / offsets;
    return terms / terms.sum();
  }

  /// The integrals over t of `factor` times each product of two values, or of two slopes.
  [[nodiscard]] PieceForm<T> value_form(const NodeValues<T>& factor) const {
    return form(values, values_across_, mass, factor);
  }
  [[nodiscard]] PieceForm<T> slope_form(const NodeValues<T>& factor) const {
    return form(slopes, slopes_across_, stiffness, factor);
  }

 private:
  using Across = Eigen::Matrix<T, piece_weights, piece_nodes>;

  [[nodiscard]] ROOTNET_NOINLINE PieceForm<T> form(const DenseOf<T>& functions, const Across& across,
                                                   const PieceForm<T>& plain,
                                                   const NodeValues<T>& factor) const {
    if (is_constant(factor)) return factor[0] * plain;
    Across weighted;
    for (int i = 0; i < piece_nodes; ++i) weighted.col(i) = factor[i] * across.col(i);
    PieceForm<T> result;
    multiply(result, weighted, functions);
    return result;
  }

  /// Sets what follows from the values and the slopes.
  void make_forms() {
    for (int i = 0; i < piece_nodes; ++i) {
      for (int j = 0; j < piece_weights; ++j) {
        values_across_(j, i) = weights[i] * values(i, j);
        slopes_across_(j, i) = weights[i] * slopes(i, j);
      }
    }
    multiply(mass, values_across_, values);
    multiply(stiffness, slopes_across_, slopes);
  }

  ROOTNET_COLD PieceBasis() {
    const DenseOf<T> legendre = make_gauss_rule();
    make_operators(legendre);
    make_functions(legendre);
  }

  /// Returns P_0, ..., P_48 at the nodes. Newton's method runs in long double to get the last bits.
  DenseOf<T> make_gauss_rule() {
    using Wide = long double;
    constexpr int newton_steps = 5;
    DenseOf<T> legendre(piece_nodes, piece_nodes + 1);
    for (int i = 0; i < piece_nodes; ++i) {
      Wide t = -std::cos(std::numbers::pi * (i + 0.75) / (piece_nodes + 0.5));
      Wide slope = 0;
      for (int step = 0; step < newton_steps; ++step) {
        Wide current = 1;
        Wide previous = 0;
        legendre(i, 0) = 1;
        for (int n = 0; n < piece_nodes; ++n) {
          const Wide next = ((2 * n + 1) * t * current - n * previous) / (n + 1);
          previous = current;
          current = next;
          legendre(i, n + 1) = static_cast<T>(current);
        }
        slope = piece_nodes * (previous - t * current) / (1 - t * t);
        t -= current / slope;
      }
      nodes[i] = static_cast<T>(t);
      weights[i] = static_cast<T>(2 / ((1 - t * t) * slope * slope));
      barycentric_[i] = static_cast<T>(1 / slope);
    }
    return legendre;
  }

  void make_operators(const DenseOf<T>& legendre) {
    const auto chebyshev = [](int n, int i) {
      return std::cos(pi_v<T> * T(n * (2 * i + 1) % (4 * piece_nodes)) / T(2 * piece_nodes));
    };
    DenseOf<T> integrals = DenseOf<T>::Zero(piece_nodes, piece_nodes);
    DenseOf<T> to_legendre = integrals, cosines = integrals, to_chebyshev_points = integrals;
    differentiate.setZero(piece_nodes, piece_nodes);
    for (int n = 0; n < piece_nodes; ++n) {
      to_chebyshev_points.row(n) = interpolation(chebyshev(1, n));
      for (int i = 0; i < piece_nodes; ++i) {
        cosines(n, i) = (n == 0 ? 1 : 2) * chebyshev(n, i) / piece_nodes;
        to_legendre(n, i) = (T(n) + T(0.5)) * weights[i] * legendre(i, n);
        integrals(i, n) = (legendre(i, n + 1) - (n > 0 ? legendre(i, n - 1) : T{-1})) / T(2 * n + 1);
        if (i == n) continue;
        differentiate(n, i) = barycentric_[i] / barycentric_[n] / (nodes[n] - nodes[i]);
        differentiate(n, n) -= differentiate(n, i);
      }
    }
    integrate = product(integrals, to_legendre);
    to_chebyshev = product(cosines, to_chebyshev_points);
  }

  void make_functions(const DenseOf<T>& legendre) {
    // With centres out to 2, the units fit cos(12 t) to 1e-7 and smooth functions to rounding.
    constexpr T outermost_centre = 2;
    // Slopes orthogonal to P_0 give functions that vanish at both ends. Slopes orthogonal to P_47 give
    // functions that their node values define exactly, however much orthogonalising amplifies rounding.
    slopes.resize(piece_nodes, piece_weights);
    slopes.col(0) = legendre.col(0) / sqrt2_v<T>;
    slopes.col(1) = legendre.col(piece_nodes - 1) * std::sqrt(T(piece_nodes) - T(0.5));
    for (int j = 2; j < piece_weights; ++j) {
      const T centre = outermost_centre * (T(2 * (j - 2)) / T(piece_units - 1) - 1);
      NodeValues<T> slope = (nodes - centre).cosh().square().inverse();
      for (int pass = 0; pass < 3 * j; ++pass) {
        const NodeValues<T> earlier = slopes.col(pass % j);
        slope -= (weights * earlier * slope).sum() * earlier;
      }
      slopes.col(j) = slope / std::sqrt((weights * slope * slope).sum());
    }
    slopes.col(0).setZero();
    slopes.col(1).setConstant(T(-0.5));
    values = product(integrate, slopes);
    // Making the values orthogonal too leaves nothing to diagonalise where the coefficients are constant.
    // Elsewhere the QR algorithm ends soonest with the largest entries first.
    make_forms();
    auto unit_stiffness = unit_block(stiffness);
    auto unit_mass = unit_block(mass);
    const UnitModes<T> rotation(unit_stiffness, unit_mass);
    slopes.rightCols(piece_units) =
        product<T>(slopes.rightCols(piece_units), rotation.vectors.template topRows<piece_units>());
    values = product(integrate, slopes);
    values.col(0).setOnes();
    values.col(1) = (1 - nodes) / 2;
    make_forms();
  }

  NodeValues<T> barycentric_;
  Across values_across_, slopes_across_;  ///< Transposed, and times the weights.
};

}  // namespace rootnet::detail
