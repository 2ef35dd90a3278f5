#pragma once

// The pipeline for callers that must know which roots are real, however close a pair is to the axis.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/core/detail/config.hpp>

#include <span>
#include <vector>

namespace rootnet::detail {

/// Roots that agree to more bits than this are not told apart.
inline constexpr int max_separation_bits = 1 << 16;

/// A disc with one distinct root in it. Its centre is real exactly if that root is.
struct ExactDisc {
  GridPoint centre;
  WideReal radius;
  int multiplicity;
};

/// Each distinct root of a real polynomial, in no order, with a radius of at most 2^-bits |centre|. The last
/// of the ascending coefficients must not be zero. Throws std::runtime_error beyond the limits of precision.
ROOTNET_DECL std::vector<ExactDisc> isolate_roots(std::span<const Dyadic> ascending, int bits);

}  // namespace rootnet::detail

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/exact_fallback_definition.hpp>
#endif
