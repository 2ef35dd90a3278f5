#pragma once

// Given the corrections W_j at nodes b_j, p(x) = a_n prod (x - b_j) (1 + sum W_j / (x - b_j)). This secular
// form is well conditioned once the nodes are near the roots, however bad the coefficients are, so one costly
// evaluation per node pays for many sweeps in double (Bini and Robol, 2014).

#include <rootnet/simd/isa.hpp>

#include <limits>

namespace rootnet::detail {

/// Aberth's step for the iterate b_i + h, in lanes or in wide numbers.
template <class Complex>
struct SecularStep {
  /// A step is worthless once the value is below this share of its terms.
  static constexpr double noise = 4 * std::numeric_limits<double>::epsilon();

  Complex sum{1};
  Complex sum_slope{0};
  Complex repulsion{0};

  /// Takes in node j: W_j, and the reciprocals of the distances to the node and to its iterate.
  ROOTNET_INLINE void add(const Complex& correction, const Complex& from_node, const Complex& from_iterate) {
    const Complex term = correction * from_node;
    sum += term;
    sum_slope += term * from_node;
    repulsion += from_iterate - from_node;
  }

  /// Multiplying by h clears the iterate's own pole.
  ROOTNET_INLINE Complex value(const Complex& h, const Complex& correction) const {
    return h * sum + correction;
  }

  ROOTNET_INLINE Complex step(const Complex& h, const Complex& value) const {
    return value / (sum - h * sum_slope - value * repulsion);
  }
};

}  // namespace rootnet::detail
