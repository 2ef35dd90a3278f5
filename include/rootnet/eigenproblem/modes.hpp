#pragma once

#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/detail/modes/mode_shapes.hpp>

#include <array>
#include <complex>
#include <cstddef>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace rootnet {

/// One eigenfunction. It is cheap to copy, and outlives both the problem and the `Modes` it came from.
/// With periodic ends it is defined for every x.
template <class T, class Value = T>
class Eigenfunction {
 public:
  explicit Eigenfunction(detail::ModeShape<T> shape) : shape_(std::move(shape)) {}

  Value operator()(T x) const { return evaluate(x, false); }

  /// y'(x). Where p jumps, this is the limit from the right.
  [[nodiscard]] Value derivative(T x) const { return evaluate(x, true); }

 private:
  [[nodiscard]] Value evaluate(T x, bool slope) const {
    if constexpr (std::is_same_v<Value, T>) {
      return shape_.evaluate(x, slope).real();
    } else {
      return shape_.evaluate(x, slope);
    }
  }

  detail::ModeShape<T> shape_;
};

/// What `solve_modes` found. Entry k belongs to the mode of index `first + k`.
template <class T>
struct Modes {
  /// `converged`, `resolution_limit` or `cancelled`. A run that ends early holds its best values so far,
  /// or none if it had none.
  Status status = Status::resolution_limit;
  std::size_t first = 0;
  std::vector<T> eigenvalues{};  ///< Ascending. There are fewer than asked for if no more are bound.
  std::vector<T> errors{};       ///< Cautious estimates of the absolute errors.
  /// Set where a neighbouring eigenvalue is too close to tell the eigenfunctions apart. Those of such a
  /// cluster are one orthonormal basis of their joint eigenspace.
  std::vector<bool> mixed{};

  /// Where the continuous spectrum begins, which only an infinite interval has.
  T continuum = std::numeric_limits<T>::infinity();
  /// The number of all modes below the continuum. It is set if more than that were asked for.
  std::optional<std::size_t> bound_states{};
  /// A finite stretch outside which the modes have decayed, or else the interval.
  std::array<T, 2> extent{};
  T resolution = 0;        ///< A feature of p, q or w that is narrower than this could have been missed.
  std::size_t pieces = 0;  ///< The size of the final mesh.
  std::vector<detail::ModeShape<T>> shapes{};  ///< Internal.

  /// Orthonormal under the weight w, and positive where it first rises from the left end.
  [[nodiscard]] Eigenfunction<T> eigenfunction(std::size_t k) const {
    if (is_complex()) detail::reject_eigenproblem("these Bloch waves are complex; ask for bloch_wave(k)");
    return Eigenfunction<T>(shape(k));
  }

  /// Whether the Bloch phase is not a multiple of pi.
  [[nodiscard]] bool is_complex() const { return !shapes.empty() && shapes.front().is_complex(); }

  /// The eigenfunction for any Bloch phase. A complex one is real and positive at the left end.
  [[nodiscard]] Eigenfunction<T, std::complex<T>> bloch_wave(std::size_t k) const {
    return Eigenfunction<T, std::complex<T>>(shape(k));
  }

 private:
  [[nodiscard]] const detail::ModeShape<T>& shape(std::size_t k) const {
    if (k >= shapes.size()) {
      detail::reject_eigenproblem("eigenfunction ", k, " was asked for, of ", shapes.size(), " modes");
    }
    return shapes[k];
  }
};

}  // namespace rootnet
