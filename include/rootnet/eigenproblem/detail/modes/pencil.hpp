#pragma once

#include <rootnet/core/random.hpp>
#include <rootnet/eigenproblem/detail/modes/element.hpp>
#include <rootnet/eigenproblem/detail/modes/endpoint.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// The pencil K - lambda M of a whole mesh, factored from left to right in time linear in its length.
///
/// A vector holds, for each piece, y at the right edge, the rise of y from there to the left edge, and the
/// interior modes. Keeping the rise apart spares a very short piece the cancellation of its huge stiffness.
template <class T>
class Pencil {
 public:
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

  Pencil(std::vector<const Element<T>*> elements, const std::array<EndTerms<T>, 2>& ends)
      : elements_(std::move(elements)), ends_(ends), factors_(elements_.size()) {}

  [[nodiscard]] Eigen::Index size() const { return offset(elements_.size()); }

  /// Factors K - lambda M. By Sylvester's law, its negative pivots count the eigenvalues below lambda.
  std::size_t factor(T lambda) {
    std::size_t below = 0;
    T impedance = ends_[0].stiffness - lambda * ends_[0].mass;
    if (ends_[0].fixed) {
      const Element<T>& first = *elements_.front();
      impedance = (std::abs(first.stiffness.ramp) + std::abs(lambda * first.mass.ramp)) / (epsilon * epsilon);
    }
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      below += factors_[e].eliminate(*elements_[e], lambda, impedance);
    }
    const T pivot = impedance + (ends_[1].stiffness - lambda * ends_[1].mass);
    const T pivot_size = std::abs(impedance) + epsilon * std::abs(elements_.back()->stiffness.ramp);
    const bool vanishes = std::abs(pivot) <= epsilon * epsilon * epsilon * pivot_size;  // x would overflow
    last_inverse_ = ends_[1].fixed ? 0 : 1 / (vanishes ? epsilon * pivot_size : pivot);
    return below + (last_inverse_ < 0 ? 1 : 0);
  }

  /// Solves (K - lambda M) x = load with the last factors.
  void solve(const T* load, T* x) const {
    T carried = 0;
    for (std::size_t e = 0; e < factors_.size(); ++e) {
      carried = factors_[e].forward(load + offset(e), carried, x + offset(e));
    }
    T edge = carried * last_inverse_;
    for (std::size_t e = factors_.size(); e-- > 0;) edge = factors_[e].backward(edge, x + offset(e));
  }

  /// load = M x.
  void apply_mass(const T* x, T* load) const {
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      const Border<T>& mass = elements_[e]->mass;
      const T* in = x + offset(e);
      T* out = load + offset(e);
      out[0] = mass.constant * in[0] + mass.mixed * in[1] + (mass.of_constant * interior(in)).sum();
      out[1] = mass.mixed * in[0] + mass.ramp * in[1] + (mass.of_ramp * interior(in)).sum();
      interior(out) = mass.of_constant * in[0] + mass.of_ramp * in[1] + elements_[e]->softness * interior(in);
    }
    for (const int i : {0, 1}) load[i] += ends_[0].mass * (x[0] + x[1]);
    load[size() - piece_weights] += ends_[1].mass * x[size() - piece_weights];
  }

  /// A load that excites all modes about equally.
  void random_load(Random& random, T* load) const {
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      const T size = std::sqrt(elements_[e]->mass.constant);
      T* out = load + offset(e);
      out[0] = size * T(random.uniform(-1, 1));
      out[1] = size * T(random.uniform(-1, 1));
      interior(out) = T(random.uniform(-1, 1)) * elements_[e]->softness.sqrt();
    }
  }

 private:
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();

  static Eigen::Index offset(std::size_t piece) { return static_cast<Eigen::Index>(piece) * piece_weights; }
  static auto interior(const T* piece) { return Eigen::Map<const Interior<T>>(piece + 2); }
  static auto interior(T* piece) { return Eigen::Map<Interior<T>>(piece + 2); }

  /// The elimination of one piece's interior and left edge. The interior mode nearest to resonance would
  /// swamp the rest, so it is eliminated together with the left edge, as a 2 by 2 pivot.
  struct Factor {
    Interior<T> inverse, of_constant, of_ramp;  // `inverse` is 0 at the resonant mode
    Eigen::Index resonant;
    bool by_rise;                    // the edge's unknown is the rise, not y itself
    T multiplier;                    // of L, where the pivot is L D L'
    std::array<T, 3> pivot_inverse;  // of D: edge-edge, edge-mode, mode-mode
    std::array<T, 2> response;       // of the edge and the mode to y = 1 at the right edge

    /// Carries `impedance`, the energy per y^2 of all that lies to the left, to the piece's right edge.
    /// Returns the number of negative pivots.
    std::size_t eliminate(const Element<T>& element, T lambda, T& impedance) {
      const Border<T>& k = element.stiffness;
      const Border<T>& m = element.mass;
      Interior<T> diagonal = 1 - (lambda + element.shift) * element.softness;
      resonant = 0;
      while (resonant + 1 < piece_units && diagonal[resonant] + diagonal[resonant + 1] < 0) ++resonant;
      T detuning = std::exchange(diagonal[resonant], 1);
      inverse = diagonal.inverse();
      inverse[resonant] = 0;
      of_constant = k.of_constant - lambda * m.of_constant;
      of_ramp = k.of_ramp - lambda * m.of_ramp;
      const T constant = k.constant - lambda * m.constant - (of_constant * inverse * of_constant).sum();
      const T mixed = k.mixed - lambda * m.mixed - (of_constant * inverse * of_ramp).sum();
      const T ramp = k.ramp - lambda * m.ramp - (of_ramp * inverse * of_ramp).sum();

      // Whichever is stiffer, the piece or all to its left, must stay out of the right edge's row.
      by_rise = std::abs(impedance) < std::abs(ramp);
      const T link = of_ramp[resonant];
      const T right = by_rise ? constant + impedance : constant - 2 * mixed + ramp;
      const std::array<T, 2> coupling{by_rise ? mixed + impedance : mixed - ramp,
                                      by_rise ? of_constant[resonant] : of_constant[resonant] - link};
      const T edge = ramp + impedance;
      T determinant = edge * detuning - link * link;
      // A pivot below its own rounding error would drown the other pieces' share of the solution.
      if (const T least = epsilon * (std::abs(edge) + link * link); std::abs(determinant) < least) {
        if (std::abs(edge) > link * link) detuning += (least - determinant) / edge;
        determinant = least;
      }
      const T scale = 1 / determinant;
      // The explicit inverse of a nearly singular pivot is not backward stable, which a ring cannot bear.
      const bool dominant = 2 * std::abs(edge * detuning) > link * link;
      multiplier = dominant ? link / edge : 0;
      pivot_inverse = {dominant ? 1 / edge : detuning * scale, dominant ? 0 : -link * scale, edge * scale};
      response = solve_pivot(coupling);
      impedance = right - coupling[0] * response[0] - coupling[1] * response[1];
      const std::size_t in_pivot = determinant < 0 ? 1 : detuning < 0 ? 2 : 0;
      return static_cast<std::size_t>(resonant) + in_pivot;
    }

    [[nodiscard]] std::array<T, 2> solve_pivot(const std::array<T, 2>& b) const {
      const T mode = pivot_inverse[1] * b[0] + pivot_inverse[2] * (b[1] - multiplier * b[0]);
      return {pivot_inverse[0] * b[0] + pivot_inverse[1] * b[1] - multiplier * mode, mode};
    }

    /// Solves with y = 0 at the right edge, and returns the load that this leaves on that edge.
    T forward(const T* load, T carried, T* x) const {
      interior(x) = inverse * interior(load);
      const T on_constant = load[0] - (of_constant * interior(x)).sum();
      const T on_ramp = load[1] - (of_ramp * interior(x)).sum();
      const std::array<T, 2> b{on_ramp + carried, load[2 + resonant]};
      const std::array<T, 2> solution = solve_pivot(b);
      x[1] = solution[0];
      x[2 + resonant] = solution[1];
      return on_constant + (by_rise ? carried : -on_ramp) - response[0] * b[0] - response[1] * b[1];
    }

    /// Adds the response to y at the right edge, and returns y at the left edge.
    T backward(T right, T* x) const {
      const T edge = x[1] - response[0] * right;
      x[0] = right;
      x[1] = by_rise ? edge : edge - right;
      interior(x) -= inverse * (of_constant * x[0] + of_ramp * x[1]);
      x[2 + resonant] -= response[1] * right;
      return by_rise ? right + edge : edge;
    }
  };

  std::vector<const Element<T>*> elements_;
  std::array<EndTerms<T>, 2> ends_;
  std::vector<Factor> factors_;
  T last_inverse_ = 0;
};

}  // namespace rootnet::detail
