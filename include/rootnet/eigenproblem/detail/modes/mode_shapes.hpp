#pragma once

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/eigenproblem/detail/input_checks.hpp>
#include <rootnet/eigenproblem/detail/modes/basis.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace rootnet::detail {

/// exp(i phase), which is real if the phase is a multiple of pi to within its rounding as a double.
template <class T>
std::complex<T> bloch_factor(double phase) {
  if (std::abs(std::sin(phase)) <= 4 * spacing_at(phase)) return std::copysign(T{1}, T(std::cos(phase)));
  return std::polar(T{1}, T(phase));
}

/// The output weights of all modes on all pieces.
template <class T>
struct ModeWeights {
  /// How y goes on between the outermost joint and an end: as a power of the distance from a singular end,
  /// or by exponential decay from where the interval was truncated.
  struct Continuation {
    T power = 0;
    std::optional<T> decay_rate{};
  };

  std::array<T, 2> interval{};
  std::array<Continuation, 2> ends{};
  std::optional<std::complex<T>> bloch{};  ///< The factor per period, if the ends are periodic.
  std::vector<T> joints{};
  std::vector<T> weights{};  ///< By column, then by piece. A complex mode has two columns.

  [[nodiscard]] bool is_complex() const { return bloch && bloch->imag() != 0; }

  /// Scales one mode. A complex one is also turned, so that it is real and positive at the left end.
  void scale(std::size_t mode, T factor) {
    const std::size_t length = (joints.size() - 1) * piece_weights;
    if (!is_complex()) {
      for (std::size_t i = mode * length; i < (mode + 1) * length; ++i) weights[i] *= factor;
      return;
    }
    T* real = &weights[2 * mode * length];
    T* imaginary = real + length;
    const std::complex<T> turn =
        std::polar(std::abs(factor), -std::atan2(imaginary[0] + imaginary[1], real[0] + real[1]));
    for (std::size_t i = 0; i < length; ++i) {
      const T old = real[i];
      real[i] = turn.real() * old - turn.imag() * imaginary[i];
      imaginary[i] = turn.imag() * old + turn.real() * imaginary[i];
    }
  }

  /// y or y' of one column, inside the interval.
  [[nodiscard]] T evaluate(std::size_t column, T x, bool slope) const {
    const T inside = std::clamp(x, joints.front(), joints.back());
    if (x == inside) return on_mesh(column, x, slope);

    const std::size_t side = x < inside ? 0 : 1;
    const T edge = on_mesh(column, inside, false);
    if (const std::optional<T> rate = ends[side].decay_rate) {
      const T value = *rate > 0 ? edge * std::exp(-*rate * std::abs(x - inside)) : edge;
      return slope ? std::copysign(*rate, inside - x) * value : value;
    }
    const T power = ends[side].power;
    const T length = inside - interval[side];
    const T fraction = std::abs((x - interval[side]) / length);
    if (!slope) return edge * std::pow(fraction, power);
    if (power == 0) return on_mesh(column, inside, true);
    return edge * power / length * std::pow(fraction, power - 1);
  }

 private:
  [[nodiscard]] T on_mesh(std::size_t column, T x, bool slope) const {
    using Weights = Eigen::Matrix<T, piece_weights, 1>;
    const auto& basis = PieceBasis<T>::get();
    const auto piece = static_cast<std::size_t>(std::upper_bound(joints.begin() + 1, joints.end() - 1, x) -
                                                joints.begin() - 1);
    const T half = (joints[piece + 1] - joints[piece]) / 2;

    const Eigen::Map<const Weights> own(&weights[(column * (joints.size() - 1) + piece) * piece_weights]);
    NodeValues<T> at_nodes;
    multiply(at_nodes, slope ? basis.slopes : basis.values, own);
    const T value = (basis.interpolation((x - joints[piece]) / half - 1) * at_nodes).sum();
    return slope ? value / half : value;
  }
};

/// One mode among those that share a mesh.
template <class T>
struct ModeShape {
  std::shared_ptr<const ModeWeights<T>> shared{};
  std::size_t mode = 0;
  T parity = 0;  ///< 1 or -1 if the mesh holds only the left half of an even or an odd function.

  [[nodiscard]] bool is_complex() const { return shared->is_complex(); }

  [[nodiscard]] std::complex<T> evaluate(T x, bool slope) const {
    const auto [a, end] = shared->interval;
    const T b = parity != 0 ? end + (end - a) : end;
    std::complex<T> factor = parity != 0 ? 1 / sqrt2_v<T> : 1;
    if (const std::optional<std::complex<T>> bloch = shared->bloch;
        bloch && std::isfinite(x) && (x < a || x > b)) {
      const T periods = std::floor((x - a) / (b - a));
      x = std::clamp(x - periods * (b - a), a, b);
      factor = std::polar(T{1}, periods * std::arg(*bloch));
      if (!is_complex()) factor = std::round(factor.real());
    }
    // a + n * step may overshoot b.
    const T rounding = 4 * spacing_at((std::isinf(a) ? 0 : std::abs(a)) + (std::isinf(b) ? 0 : std::abs(b)));
    if (!(a - rounding <= x && x <= b + rounding)) {
      reject_eigenproblem("x = ", x, " is outside the eigenfunction's interval [", a, ", ", b, "]");
    }
    if (parity != 0 && x > end) {
      x = end - (x - end);
      factor *= slope ? -parity : parity;
    }
    x = std::clamp(x, a, end);
    if (!is_complex()) return factor.real() * shared->evaluate(mode, x, slope);
    return factor *
           std::complex(shared->evaluate(2 * mode, x, slope), shared->evaluate(2 * mode + 1, x, slope));
  }
};

}  // namespace rootnet::detail
