#pragma once

namespace rootnet {

/// What the coefficients of a Series multiply.
enum class Basis {
  chebyshev,  ///< T_k(t), the polynomials of the first kind, for t from -1 to 1.
  legendre,   ///< P_k(t), with P_k(1) = 1, for t from -1 to 1.
  bernstein,  ///< C(n, k) t^k (1 - t)^(n - k), for t from 0 to 1: the control points of a Bezier curve.
};

}  // namespace rootnet
