#pragma once

#include <rootnet/eigenproblem/detail/collocation/checks.hpp>
#include <rootnet/eigenproblem/detail/collocation/residuals.hpp>

#include <Eigen/QR>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

namespace rootnet::detail {

/// The one decomposition that the collocation network uses, for square and for least-squares systems.
template <class T>
using PivotedQr = Eigen::ColPivHouseholderQR<Eigen::MatrixX<T>>;

/// A function by its values at some points, with its eigenvalue.
template <class T>
struct GridFunction {
  Eigen::VectorX<T> t, u;
  T lambda = 0;
  bool solved = false;  ///< Whether it is near a solution of the full equation.
};

/// A rough solution on the wanted branch, since training from random weights ends on an arbitrary mode.
///
/// On a coarse finite-difference grid, counting pivots finds the mode of the equation linearised about
/// y = 0. A homotopy then deforms that into a solution of the full equation with as many zeros.
template <class T>
class InitialGuess {
 public:
  using Vector = Eigen::VectorX<T>;

  InitialGuess(ScaledEquation<T>& equation, Eigen::Index cells, std::function<void()> checkpoint)
      : equation_(equation),
        cells_(cells),
        step_(2 / T(cells)),
        equations_(equation, PointSet<T>::even(cells, 1 - step_ / 2), cells),
        checkpoint_(std::move(checkpoint)),
        tangents_(Jets<T>::zero(equations_.t().size(), cells)),
        offset_(differences(Vector::Zero(cells), 1)) {
    for (Eigen::Index j = 0; j < cells; ++j) {
      const Jets<T> unit = differences(Vector::Unit(cells, j), 0);
      tangents_.value.col(j) = unit.value;
      tangents_.slope.col(j) = unit.slope;
      tangents_.curvature.col(j) = unit.curvature;
    }
  }

  /// Also sets the equation's unit of lambda. If the homotopy breaks down, this is as far as it got.
  GridFunction<T> find(T guess) {
    // Zero is the default guess, and the likeliest value for f to reject.
    if (guess == 0 && !linearised(0).allFinite()) guess = 1;
    check_finite(guess);
    std::optional<GridFunction<T>> start = linear_mode(guess);
    if (!start) start = driven_mode(guess != 0 ? guess : 1);
    if (!start) {
      reject_eigenproblem("searching from ", guess, " finds no lambda that gives y ", equation_.mode,
                          " zeros; does f depend on lambda and y, with no pole in lambda?");
    }
    GridFunction<T> grid = *start;
    if (follow_homotopy(grid)) return grid;
    GridFunction<T> mirrored{grid.t, -start->u, start->lambda};
    return follow_homotopy(mirrored) ? mirrored : grid;
  }

 private:
  /// The diagonals of a linear equation, as a function of its eigenvalue.
  using Family = std::function<Eigen::MatrixX<T>(T)>;

  std::optional<GridFunction<T>> linear_mode(T guess) {
    const Family family = [this](T lambda) { return linearised(lambda); };
    const std::optional<T> lambda = linear_eigenvalue(family, equation_.mode, guess);
    if (!lambda) return std::nullopt;
    const T next = linear_eigenvalue(family, equation_.mode + 1, guess).value_or(0);
    const T reach = std::max(std::abs(*lambda), std::abs(next - *lambda));
    equation_.lambda_unit = reach > 0 ? reach : 1;
    return GridFunction<T>{equations_.t().head(cells_), scaled(linear_shape(family(*lambda))), *lambda};
  }

  /// Where a load or a boundary value drives y, as in a hanging cable, lambda need not be an eigenvalue of
  /// the linearised equation. The start is then a mode of that equation at a fixed lambda, with a term in u
  /// added.
  std::optional<GridFunction<T>> driven_mode(T lambda) {
    const Eigen::MatrixX<T> fixed = linearised(lambda);
    const Family family = [&](T shift) {
      Eigen::MatrixX<T> diagonals = fixed;
      diagonals.col(1).array() -= shift;
      return diagonals;
    };
    const std::optional<T> shift = linear_eigenvalue(family, equation_.mode, 0);
    if (!shift) return std::nullopt;
    const Vector shape = linear_shape(family(*shift));
    const T change = std::abs(lambda) / 16;
    T load = 0;
    T sensitivity = 0;
    for (Eigen::Index i = 0; i < cells_; ++i) {
      const auto g = [&](T u, T at) { return equation_.full(equations_.t()[i], {u, 0, at}); };
      load = std::max(load, std::abs(g(0, lambda)));
      sensitivity =
          std::max(sensitivity, std::abs(g(shape[i], lambda + change) - g(shape[i], lambda)) / change);
    }
    if (!std::isnormal(sensitivity) || (load == 0 && has_zero_conditions(equation_.problem)))
      return std::nullopt;
    equation_.lambda_unit = equation_.wave_number * equation_.wave_number / sensitivity;
    return GridFunction<T>{equations_.t().head(cells_), scaled(shape), lambda};
  }

  /// u and its differences, from its values at the cell centres. The boundary conditions, with their
  /// right sides times `forcing`, give one more value beyond each end.
  [[nodiscard]] Jets<T> differences(const Vector& u, T forcing) const {
    const auto ghost = [&](const BoundaryCondition<T>& end, T inner, T outwards) {
      const T slope = outwards * end.beta / step_;
      const T divisor = end.alpha / 2 + slope;
      return divisor != 0 ? (forcing * end.value - (end.alpha / 2 - slope) * inner) / divisor : inner;
    };
    Vector padded(cells_ + 2);
    padded << ghost(equation_.trial.ends[0], u[0], -1), u, ghost(equation_.trial.ends[1], u[cells_ - 1], 1);
    Jets<T> jets = Jets<T>::zero(equations_.t().size(), 1);
    for (Eigen::Index i = 0; i < equations_.t().size(); ++i) {
      const T place = (equations_.t()[i] + 1) / step_ + T(0.5);
      const Eigen::Index cell = std::clamp<Eigen::Index>(std::lround(place), 1, cells_);
      const T s = i < cells_ ? 0 : place - T(cell);
      const T first = (padded[cell + 1] - padded[cell - 1]) / 2;
      const T second = padded[cell + 1] - 2 * padded[cell] + padded[cell - 1];
      jets.set(i, 0,
               {padded[cell] + s * (first + s * second / 2), (first + s * second) / step_,
                second / step_ / step_});
    }
    return jets;
  }

  /// The linearised -u'' + g, as the three diagonals of a matrix.
  [[nodiscard]] Eigen::MatrixX<T> linearised(T lambda) const {
    Eigen::MatrixX<T> diagonals = Eigen::MatrixX<T>::Zero(cells_, 3);
    for (Eigen::Index i = 0; i < cells_; ++i) {
      const auto [at_zero, by_value, by_slope] = equation_.secants(equations_.t()[i], lambda);
      for (Eigen::Index j = std::max<Eigen::Index>(i - 1, 0); j <= std::min(i + 1, cells_ - 1); ++j) {
        diagonals(i, j - i + 1) =
            by_value * tangents_.value(i, j) + by_slope * tangents_.slope(i, j) - tangents_.curvature(i, j);
      }
    }
    return diagonals;
  }

  void check_finite(T lambda) const {
    const Eigen::MatrixX<T> diagonals = linearised(lambda);
    for (Eigen::Index i = 0; i < cells_; ++i) {
      if (std::isfinite(diagonals(i, 1))) continue;
      reject_eigenproblem("f is not finite at x = ", equation_.x(equations_.t()[i]),
                          " for small y and lambda = ", lambda);
    }
  }

  /// Whether the linearised equation's solutions have more than this many zeros.
  [[nodiscard]] std::optional<bool> oscillates(std::size_t zeros, const Eigen::MatrixX<T>& diagonals) const {
    checkpoint_();
    if (!diagonals.allFinite()) return std::nullopt;
    std::size_t negative = 0;
    T pivot = 1;
    for (Eigen::Index i = 0; i < cells_; ++i) {
      pivot = diagonals(i, 1) - (i > 0 ? diagonals(i, 0) * diagonals(i - 1, 2) / pivot : 0);
      if (pivot < 0) ++negative;
    }
    return negative > zeros;
  }

  /// Steps away from the guess both ways, since f may rise or fall with lambda, and then bisects.
  [[nodiscard]] std::optional<T> linear_eigenvalue(const Family& family, std::size_t zeros, T guess) const {
    constexpr T precision = T(1e-9);
    constexpr int most_steps = 200;
    const std::optional<bool> at_guess = oscillates(zeros, family(guess));
    T stride = guess != 0 ? std::abs(guess) / 16 : 1;
    for (int attempt = 0; attempt < most_steps; ++attempt, stride *= stride > 0 ? -1 : -4) {
      T inner = guess;
      T outer = guess + stride;
      if (const std::optional<bool> there = oscillates(zeros, family(outer)); !there || there == at_guess)
        continue;
      for (int step = 0; step < most_steps && std::abs(outer - inner) > precision * std::abs(outer); ++step) {
        const T middle = (inner + outer) / 2;
        (oscillates(zeros, family(middle)) == at_guess ? inner : outer) = middle;
      }
      return outer;
    }
    return std::nullopt;
  }

  /// The null vector by inverse iteration, with largest entry 1, and positive where it first rises.
  [[nodiscard]] Vector linear_shape(const Eigen::MatrixX<T>& diagonals) const {
    Eigen::MatrixX<T> matrix = Eigen::MatrixX<T>::Zero(cells_, cells_);
    matrix.diagonal(-1) = diagonals.col(0).tail(cells_ - 1);
    matrix.diagonal(0) = diagonals.col(1).array() + T(1e-7);  // keeps it from being singular
    matrix.diagonal(1) = diagonals.col(2).head(cells_ - 1);
    const PivotedQr<T> qr(matrix);
    Vector u = Vector::LinSpaced(cells_, 1, 3).cwiseAbs2();
    for (int step = 0; step < 2; ++step) {
      u = qr.solve(Vector(u));
      u /= u.cwiseAbs().maxCoeff();
    }
    const auto rise = std::find_if(u.begin(), u.end(), [](T value) { return std::abs(value) > T(1e-6); });
    return rise != u.end() && *rise < 0 ? Vector(-u) : u;
  }

  [[nodiscard]] Vector scaled(const Vector& shape) const {
    constexpr T vanishing = T(1e-6);
    const Normalisation& normalisation = equation_.problem.normalisation;
    const T measure = equations_.measure(differences(shape, 0));
    const T ratio = equations_.target() / measure;
    if (normalisation.kind == Normalisation::Kind::square_integral) return shape * std::sqrt(ratio);
    if (!has_zero_conditions(equation_.problem)) return ratio < 0 ? Vector(-shape) : shape;
    if (std::abs(measure) < vanishing) {
      reject_eigenproblem("the normalisation at x = ", normalisation.x, " sets what is zero in mode ",
                          equation_.mode, "; choose another x");
    }
    return shape * ratio;
  }

  /// As a share falls from 1 to 0, the equation goes from linearised to full, and its residuals from those
  /// of the start to zero.
  bool follow_homotopy(GridFunction<T>& grid) const {
    constexpr int most_strides = 60;
    equation_.nonlinearity = 0;
    const Vector initial = equations_.residuals(offset_.plus(tangents_, grid.u), grid.lambda);
    T share = 1;
    T stride = 1;
    for (int attempt = 0; attempt < most_strides && share > 0; ++attempt) {
      const T next = std::max(share - stride, T{0});
      GridFunction<T> trial = grid;
      equation_.nonlinearity = 1 - next;
      if (newton(trial, next * initial)) {
        grid = std::move(trial);
        share = next;
        stride *= 2;
      } else {
        stride = (share - next) / 4;
      }
    }
    equation_.nonlinearity = 1;
    return grid.solved = share == 0;
  }

  /// Gives up as soon as the steps stop shrinking, since it may then be heading for another branch.
  bool newton(GridFunction<T>& grid, const Vector& goal) const {
    constexpr T precision = T(1e-3);  // of a step, which leaves about its square
    for (T allowed = 1;;) {
      checkpoint_();
      const Jets<T> u = offset_.plus(tangents_, grid.u);
      const PivotedQr<T> qr(equations_.jacobian(u, grid.lambda, tangents_));
      const Vector step = qr.solve(Vector(goal - equations_.residuals(u, grid.lambda)));
      if (!step.allFinite()) return false;
      const T size = std::max(step.head(cells_).cwiseAbs().maxCoeff() / grid.u.cwiseAbs().maxCoeff(),
                              std::abs(step[cells_]) / (1 + std::abs(grid.lambda) / equation_.lambda_unit));
      if (!(size <= allowed)) return false;
      grid.u += step.head(cells_);
      grid.lambda += step[cells_] * equation_.lambda_unit;
      if (size < precision)
        return sign_changes(grid.u, precision * precision) <= equation_.mode &&
               sign_changes(grid.u, T{0}) >= equation_.mode;
      allowed = size / 2;
    }
  }

  ScaledEquation<T>& equation_;
  Eigen::Index cells_;
  T step_;
  CollocationResiduals<T> equations_;
  std::function<void()> checkpoint_;
  Jets<T> tangents_, offset_;
};

}  // namespace rootnet::detail
