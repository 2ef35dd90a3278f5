#pragma once

#include <rootnet/arithmetic/wide.hpp>

#include <cstddef>
#include <limits>
#include <span>

namespace rootnet::detail {

struct WideEvaluation {
  WideComplex value;
  WideComplex slope;
  WideReal magnitude;  ///< sum |a_k| |z|^k
};

/// Each step of Horner's rule loses at most (sqrt 5 + 1) eps / 2, so the value is within this many
/// times n eps magnitude of p(z).
inline constexpr double horner_error_factor = 1.63;

/// Horner's rule over the whole exponent range. `moduli` holds each |a_k|.
inline WideEvaluation wide_horner(std::span<const WideComplex> coefficients, std::span<const WideReal> moduli,
                                  const WideComplex& z) {
  const WideReal modulus = abs(z);
  WideEvaluation p{coefficients.back(), 0, moduli.back()};
  for (std::size_t k = coefficients.size() - 1; k-- > 0;) {
    p.slope = p.slope * z + p.value;
    p.value = p.value * z + coefficients[k];
    p.magnitude = p.magnitude * modulus + moduli[k];
  }
  return p;
}

}  // namespace rootnet::detail
