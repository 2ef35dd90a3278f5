#pragma once

// Conversion to and from Boost.Math's polynomial. Its header is slow to compile, so it is left to the
// programs that call these: include <boost/math/tools/polynomial.hpp>, or <rootnet/rootnet.hpp>.

#include <rootnet/polynomial/polynomial.hpp>

namespace boost::math::tools {
template <class T>
class polynomial;  // NOLINT(readability-identifier-naming)
}

namespace rootnet {

template <class T>
boost::math::tools::polynomial<T> to_boost(const Polynomial<T>& p) {
  return {p.coefficients().begin(), p.coefficients().end()};
}

template <class T>
Polynomial<T> from_boost(const boost::math::tools::polynomial<T>& p) {
  return Polynomial<T>::from_ascending(p.data());
}

}  // namespace rootnet
