#pragma once

#include <rootnet/eigenproblem/detail/modes/mesh.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace rootnet::detail {

/// Integrals of one computed mode over the whole interval.
template <class T>
struct ModeIntegrals {
  T norm = 0;         ///< Of w y^2.
  T kinetic = 0;      ///< Of p y'^2.
  T imbalance = 0;    ///< Of p y'^2 + (q - lambda w) y^2, with the ends' terms: zero at an eigenvalue.
  T magnitude = 0;    ///< Of the absolute values of all terms, which sets the rounding error.
  T blur = 0;         ///< The effect of knowing the jumps' places to one floating-point number only.
  T shape_error = 0;  ///< The squared L2 error that the residual implies.
  T sign = 0;         ///< Of y where it first rises from the left end.
  /// Outside it, the mode has next to no norm. It is only measured if an end is truncated.
  std::array<T, 2> extent{std::numeric_limits<T>::infinity(), -std::numeric_limits<T>::infinity()};
  std::array<T, 2> edge_squares{};  ///< y^2 where the mesh stops.
};

/// Measures computed modes against the differential equation, independently of how they were found.
///
/// The residual of a mode is rho = p y' - integral of (q - lambda w) y, less a constant on each piece. It
/// approximates p times the error of y', so the eigenvalue's error is about the integral of rho^2 / p.
/// That is blind to what the Gauss points miss of the coefficients, so their misfit is charged as well.
template <class T>
struct ErrorEstimate {
  std::vector<ModeIntegrals<T>> modes;
  DenseOf<T> residual_errors, misfit_errors;  ///< Pieces by modes.
  DenseOf<T> end_errors;                      ///< Ends by modes.

  /// Also turns `vectors` from the elements' interior modes into weights of the units. The real and the
  /// imaginary part of a Bloch wave are two columns, which add to the same mode.
  ErrorEstimate(const Mesh<T>& mesh, const std::vector<T>& lambdas, std::vector<T>& vectors,
                const std::function<void()>& checkpoint)
      : modes(lambdas.size()),
        residual_errors(DenseOf<T>::Zero(std::ssize(mesh.pieces()), std::ssize(lambdas))),
        misfit_errors(residual_errors),
        end_errors(DenseOf<T>::Zero(2, residual_errors.cols())) {
    const PieceBasis<T>& basis = PieceBasis<T>::get();
    const Eigen::Index count = std::ssize(vectors) / (residual_errors.rows() * piece_weights);
    const int halving = count > std::ssize(lambdas) ? 1 : 0;  // shifts a column's number to its mode's
    std::vector<Outflow> outflows(static_cast<std::size_t>(count));
    Eigen::Map<DenseOf<T>> all(vectors.data(), residual_errors.rows() * piece_weights, count);
    DenseOf<T> weights;
    DenseOf<T> values(piece_nodes, count), slopes(piece_nodes, count);
    DenseOf<T> forces(piece_nodes, count), impulses(piece_nodes, count);
    for (std::size_t e = 0; e < mesh.pieces().size(); ++e) {
      checkpoint();
      const Piece<T>& piece = mesh.pieces()[e];
      const auto row = static_cast<Eigen::Index>(e);
      auto stored = all.middleRows(row * piece_weights, piece_weights);
      weights = stored;
      multiply(stored.bottomRows(piece_units), mesh.element(e).modes, weights.bottomRows(piece_units));
      multiply(values, basis.values, stored);
      multiply(slopes, basis.slopes, stored);
      for (Eigen::Index j = 0; j < count; ++j) {
        column(forces, j) =
            piece.half() * (piece.q() - lambdas.begin()[j >> halving] * piece.w()) * column(values, j);
      }
      multiply(impulses, basis.integrate, forces);
      const PieceRule rule(piece);
      for (Eigen::Index j = 0; j < count; ++j) {
        const Eigen::Index k = j >> halving;
        const NodeValues<T> slope = column(slopes, j) * (1 / piece.half());
        const NodeValues<T> rho = piece.p() * slope - column(impulses, j);
        add_piece(rule, row, k, lambdas.begin()[k], column(values, j), slope, rho);
        residual_errors(row, k) += outflows.begin()[j].pass(rule, (basis.weights * rho).sum() / 2,
                                                            (basis.weights * column(forces, j)).sum());
        if (mesh.ends()[0].truncated || mesh.ends()[1].truncated)
          extend(modes.begin()[k].extent, rule, column(values, j));
        if (!piece.starts_at_found_break) continue;
        add_break(mesh.pieces()[e - 1], piece, modes.begin()[k], lambdas.begin()[k], values(0, j), slope[0]);
      }
    }
    for (Eigen::Index j = 0; j < count; ++j) {
      const Eigen::Index k = j >> halving;
      const std::array<T, 2> y{all(0, j) + all(1, j), all(all.rows() - piece_weights, j)};
      for (const std::size_t side : {0U, 1U}) {
        modes.begin()[k].edge_squares[side] += y[side] * y[side];
        end_errors(static_cast<Eigen::Index>(side), k) +=
            add_end(mesh.ends()[side], modes.begin()[k], lambdas.begin()[k], y[side]);
      }
    }
    // Periodic ends are joined to within rounding, which the flux turns into energy.
    for (Eigen::Index j = 0; j < count && mesh.bloch(); ++j) {
      ModeIntegrals<T>& mode = modes.begin()[j >> halving];
      mode.blur += 8 * spacing_at(outflows.begin()[j].flux) * std::sqrt(mode.edge_squares[1]);
    }
  }

  /// The part of a mode's error that refinement can remove.
  [[nodiscard]] T removable(Eigen::Index k) const {
    return residual_errors.col(k).sum() + misfit_errors.col(k).sum() + end_errors.col(k).sum();
  }

 private:
  /// The residual alone tends to the true error from below.
  static constexpr T safety = 10;
  /// A misfit is only sampled, and a cusp can fall between the samples.
  static constexpr T misfit_safety = 4;

  static auto column(DenseOf<T>& matrix, Eigen::Index k) { return Eigen::Map<NodeValues<T>>(&matrix(0, k)); }

  /// Quadrature weights times each coefficient.
  struct PieceRule {
    const Piece<T>& piece;
    NodeValues<T> p, q, w, over_p;
    T weight, compliance, shape_factor;

    explicit PieceRule(const Piece<T>& of) : piece(of) {
      const NodeValues<T> dx = piece.half() * PieceBasis<T>::get().weights;
      p = dx * piece.p();
      q = dx * piece.q();
      w = dx * piece.w();
      over_p = dx / piece.p();
      weight = w.sum();
      compliance = 4 * piece.half() * piece.half() / p.sum();
      // The error oscillates faster than any unit, which makes it about 2 * piece_units^2 times smaller
      // than its slope, in the mean square. Half of the safety factor is kept.
      shape_factor = weight / p.sum() * std::pow(piece.half() / (2 * piece_units), T{2});
    }
  };

  void add_piece(const PieceRule& rule, Eigen::Index e, Eigen::Index k, T lambda, const NodeValues<T>& y,
                 const NodeValues<T>& slope, const NodeValues<T>& rho) {
    ModeIntegrals<T>& mode = modes.begin()[k];
    const Piece<T>& piece = rule.piece;
    const NodeValues<T> y2 = y.square();
    const NodeValues<T> slope2 = slope.square();
    const T norm = (rule.w * y2).sum();
    const T kinetic = (rule.p * slope2).sum();
    mode.norm += norm;
    mode.kinetic += kinetic;
    mode.imbalance += kinetic + ((rule.q - lambda * rule.w) * y2).sum();
    const T magnitude = kinetic + (rule.q.abs() * y2).sum() + std::abs(lambda) * norm;
    mode.magnitude += magnitude;

    const T constant = (rule.over_p * rho).sum() / rule.over_p.sum();
    const T residual = safety * (rule.over_p * (rho - constant).square()).sum();
    residual_errors(e, k) += residual;
    mode.shape_error += rule.shape_factor * residual;
    const T peak = y2.maxCoeff();
    const auto [p_misfit, q_misfit, w_misfit] = piece.mean_misfit;
    misfit_errors(e, k) += misfit_safety * 2 * piece.half() *
                           (p_misfit * slope2.maxCoeff() + (q_misfit + std::abs(lambda) * w_misfit) * peak);
    // Rounding errors in y go with its peak. They grow where that is far above the values that carry weight.
    constexpr T ordinary_peak = 4;
    const T amplification = std::sqrt(peak * rule.weight / norm) - ordinary_peak;
    if (norm > 0 && amplification > 0) residual_errors(e, k) += 2 * spacing_at(magnitude) * amplification;

    constexpr T visible = T(1e-14);  // a share of the norm at which the sign of y is beyond doubt
    for (int i = 0; mode.sign == 0 && i < piece_nodes; ++i) {
      if (rule.w[i] * y2[i] > visible) mode.sign = std::copysign(T{1}, y[i]);
    }
  }

  static void extend(std::array<T, 2>& extent, const PieceRule& rule, const Eigen::Map<NodeValues<T>>& y) {
    constexpr T slight = T(1e-7);  // a share of the norm that a plot would hardly show
    const auto is_visible = [&](int i) { return rule.w[i] * y[i] * y[i] > slight; };
    const auto x = [&](int i) {
      return rule.piece.low + rule.piece.half() * (1 + PieceBasis<T>::get().nodes[i]);
    };
    int last = piece_nodes - 1;
    while (last >= 0 && !is_visible(last)) --last;
    if (last < 0) return;
    int first = 0;
    while (!is_visible(first)) ++first;
    extent = {std::min(extent[0], x(first)), std::max(extent[1], x(last))};
  }

  /// The mean of rho is the flux p y' into a piece, which must equal the flux out of the piece before.
  struct Outflow {
    T flux = 0;
    T compliance = 0;  ///< length / p of the piece that it leaves

    /// Moves on across a piece, and returns the error that the leak at its left edge implies.
    T pass(const PieceRule& rule, T inflow, T impulse) {
      const T leak = inflow - flux;
      const T error = leak * (leak * std::min(rule.compliance, compliance));
      *this = {inflow + impulse, rule.compliance};
      return error;
    }
  };

  /// Moving a jump changes lambda by the jump in (p y')^2 / p - (q - lambda w) y^2 per unit length.
  static void add_break(const Piece<T>& before, const Piece<T>& after, ModeIntegrals<T>& mode, T lambda, T y,
                        T slope) {
    const T flux = after.p()[0] * slope;
    const auto density = [&](const Piece<T>& piece, int i) {
      return flux * flux / piece.p()[i] - (piece.q()[i] - lambda * piece.w()[i]) * y * y;
    };
    const T step = after.low - std::nextafter(after.low, before.low);
    mode.blur += step * std::abs(density(after, 0) - density(before, piece_nodes - 1));
  }

  static T add_end(const EndTerms<T>& end, ModeIntegrals<T>& mode, T lambda, T y) {
    mode.norm += end.mass * y * y;
    mode.imbalance += (end.stiffness - lambda * end.mass) * y * y;
    mode.magnitude += (std::abs(end.stiffness) + std::abs(lambda) * end.mass) * y * y;
    return end.error(lambda) * y * y;
  }
};

}  // namespace rootnet::detail
