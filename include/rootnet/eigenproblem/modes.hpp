#pragma once

#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/modes/basis.hpp>
#include <rootnet/eigenproblem/detail/input_checks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace rootnet {
namespace detail {

/// The output weights of all modes on all pieces.
template <class T>
struct ModeShapes {
  std::array<T, 2> interval{};
  std::array<T, 2>
      cap_powers{};  ///< Between an end and the outermost joint, y is this power of the distance.
  std::vector<T> joints;
  std::vector<T> weights;  ///< By mode, then by piece.
};

}  // namespace detail

/// One eigenfunction. It is cheap to copy, and outlives both the problem and the `Modes` it came from.
template <class T>
class Eigenfunction {
 public:
  Eigenfunction(std::shared_ptr<const detail::ModeShapes<T>> shapes, std::size_t mode)
      : shapes_(std::move(shapes)), mode_(mode) {}

  T operator()(T x) const { return evaluate(x, false); }

  /// y'(x). Where p jumps, this is the limit from the right.
  [[nodiscard]] T derivative(T x) const { return evaluate(x, true); }

 private:
  [[nodiscard]] T evaluate(T x, bool slope) const {
    const auto [a, b] = shapes_->interval;
    const T rounding = 4 * detail::spacing_at(std::abs(a) + std::abs(b));  // a + n * step may overshoot b
    if (!(a - rounding <= x && x <= b + rounding)) {
      detail::reject_eigenproblem("x = ", x, " is outside the eigenfunction's interval [", a, ", ", b, "]");
    }
    x = std::clamp(x, a, b);
    const T inside = std::clamp(x, shapes_->joints.front(), shapes_->joints.back());
    if (x == inside) return on_mesh(x, slope);

    const std::size_t side = x < inside ? 0 : 1;
    const T power = shapes_->cap_powers[side];
    const T length = inside - shapes_->interval[side];
    const T fraction = std::abs((x - shapes_->interval[side]) / length);
    if (!slope) return on_mesh(inside, false) * std::pow(fraction, power);
    if (power == 0) return on_mesh(inside, true);
    return on_mesh(inside, false) * power / length * std::pow(fraction, power - 1);
  }

  [[nodiscard]] T on_mesh(T x, bool slope) const {
    using Weights = Eigen::Matrix<T, detail::piece_weights, 1>;
    const auto& basis = detail::PieceBasis<T>::get();
    const std::vector<T>& joints = shapes_->joints;
    const auto piece = static_cast<std::size_t>(std::upper_bound(joints.begin() + 1, joints.end() - 1, x) -
                                                joints.begin() - 1);
    const T half = (joints[piece + 1] - joints[piece]) / 2;

    const Eigen::Map<const Weights> weights(
        &shapes_->weights[(mode_ * (joints.size() - 1) + piece) * detail::piece_weights]);
    detail::NodeValues<T> at_nodes;
    detail::multiply(at_nodes, slope ? basis.slopes : basis.values, weights);
    const T value = (basis.interpolation((x - joints[piece]) / half - 1) * at_nodes).sum();
    return slope ? value / half : value;
  }

  std::shared_ptr<const detail::ModeShapes<T>> shapes_;
  std::size_t mode_;
};

/// What `solve_modes` found. Entry k belongs to the mode of index `first + k`.
template <class T>
struct Modes {
  /// `converged`, `resolution_limit` or `cancelled`. A run that ends early holds its best values so far,
  /// or none if it had none.
  Status status = Status::resolution_limit;
  std::size_t first = 0;
  std::vector<T> eigenvalues{};                           ///< Ascending.
  std::vector<T> errors{};                                ///< Cautious estimates of the absolute errors.
  std::size_t pieces = 0;                                 ///< The size of the final mesh.
  std::shared_ptr<const detail::ModeShapes<T>> shapes{};  ///< Internal.

  /// Orthonormal under the weight w, and positive where it first rises from the left end.
  [[nodiscard]] Eigenfunction<T> eigenfunction(std::size_t k) const {
    if (k >= eigenvalues.size()) {
      detail::reject_eigenproblem("eigenfunction ", k, " was asked for, of ", eigenvalues.size(), " modes");
    }
    return {shapes, k};
  }
};

}  // namespace rootnet
