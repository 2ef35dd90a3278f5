#pragma once

// Arithmetic in floating point, through Boost.Math. A coefficient that overflows throws
// std::invalid_argument.

#include <rootnet/polynomial/polynomial.hpp>

#include <boost/math/tools/polynomial.hpp>

#include <stdexcept>
#include <type_traits>
#include <utility>

namespace rootnet {

template <class T>
boost::math::tools::polynomial<T> to_boost(const Polynomial<T>& p) {
  return {p.coefficients().begin(), p.coefficients().end()};
}

template <class T>
Polynomial<T> from_boost(const boost::math::tools::polynomial<T>& p) {
  return Polynomial<T>::from_ascending(p.data());
}

template <class T>
Polynomial<T> operator+(const Polynomial<T>& p, const Polynomial<T>& q) {
  return from_boost(to_boost(p) + to_boost(q));
}

template <class T>
Polynomial<T> operator-(const Polynomial<T>& p, const Polynomial<T>& q) {
  return from_boost(to_boost(p) - to_boost(q));
}

template <class T>
Polynomial<T> operator*(const Polynomial<T>& p, const Polynomial<T>& q) {
  return from_boost(to_boost(p) * to_boost(q));
}

template <class T>
Polynomial<T> operator-(const Polynomial<T>& p) {
  return Polynomial<T>{} - p;
}

/// The quotient and the remainder.
template <class T>
std::pair<Polynomial<T>, Polynomial<T>> divide(const Polynomial<T>& p, const Polynomial<T>& divisor) {
  if (divisor.is_zero()) throw std::invalid_argument("rootnet: division by the zero polynomial");
  const auto [quotient, remainder] = boost::math::tools::quotient_remainder(to_boost(p), to_boost(divisor));
  return {from_boost(quotient), from_boost(remainder)};
}

template <class T>
Polynomial<T> operator/(const Polynomial<T>& p, const Polynomial<T>& divisor) {
  return divide(p, divisor).first;
}

template <class T>
Polynomial<T> operator%(const Polynomial<T>& p, const Polynomial<T>& divisor) {
  return divide(p, divisor).second;
}

// A number stands for the constant polynomial.

template <class T>
Polynomial<T> operator+(const Polynomial<T>& p, const std::type_identity_t<T>& c) {
  return p + Polynomial<T>::from_ascending({c});
}

template <class T>
Polynomial<T> operator+(const std::type_identity_t<T>& c, const Polynomial<T>& p) {
  return p + c;
}

template <class T>
Polynomial<T> operator-(const Polynomial<T>& p, const std::type_identity_t<T>& c) {
  return p + T(-c);
}

template <class T>
Polynomial<T> operator-(const std::type_identity_t<T>& c, const Polynomial<T>& p) {
  return -p + c;
}

template <class T>
Polynomial<T> operator*(const Polynomial<T>& p, const std::type_identity_t<T>& c) {
  return p * Polynomial<T>::from_ascending({c});
}

template <class T>
Polynomial<T> operator*(const std::type_identity_t<T>& c, const Polynomial<T>& p) {
  return p * c;
}

template <class T>
Polynomial<T> operator/(const Polynomial<T>& p, const std::type_identity_t<T>& c) {
  return p / Polynomial<T>::from_ascending({c});
}

template <class T, class Operand>
Polynomial<T>& operator+=(Polynomial<T>& p, const Operand& operand) {
  return p = p + operand;
}

template <class T, class Operand>
Polynomial<T>& operator-=(Polynomial<T>& p, const Operand& operand) {
  return p = p - operand;
}

template <class T, class Operand>
Polynomial<T>& operator*=(Polynomial<T>& p, const Operand& operand) {
  return p = p * operand;
}

template <class T, class Operand>
Polynomial<T>& operator/=(Polynomial<T>& p, const Operand& operand) {
  return p = p / operand;
}

}  // namespace rootnet
