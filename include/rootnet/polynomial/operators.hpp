#pragma once

// Arithmetic in floating point. A coefficient that overflows throws std::invalid_argument.

#include <rootnet/polynomial/polynomial.hpp>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace rootnet {

template <class T>
Polynomial<T> operator+(const Polynomial<T>& p, const Polynomial<T>& q) {
  std::vector<T> sum(std::max(p.degree(), q.degree()) + 1);
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = p[k] + q[k];
  return Polynomial<T>::from_ascending(sum);
}

template <class T>
Polynomial<T> operator-(const Polynomial<T>& p) {
  std::vector<T> negated(p.degree() + 1);
  for (std::size_t k = 0; k < negated.size(); ++k) negated[k] = T(0) - p[k];
  return Polynomial<T>::from_ascending(negated);
}

template <class T>
Polynomial<T> operator-(const Polynomial<T>& p, const Polynomial<T>& q) {
  return p + -q;
}

template <class T>
Polynomial<T> operator*(const Polynomial<T>& p, const Polynomial<T>& q) {
  return Polynomial<T>::from_ascending(detail::convolve(p.coefficients(), q.coefficients()));
}

/// The quotient and the remainder.
template <class T>
std::pair<Polynomial<T>, Polynomial<T>> divide(const Polynomial<T>& p, const Polynomial<T>& divisor) {
  if (divisor.is_zero()) throw std::invalid_argument("rootnet: division by the zero polynomial");
  const std::size_t n = divisor.degree();
  std::vector<T> remainder(p.coefficients().begin(), p.coefficients().end());
  std::vector<T> quotient(std::max(remainder.size(), n) - n);
  for (std::size_t k = quotient.size(); k-- > 0; remainder.pop_back()) {
    quotient[k] = remainder.back() / divisor[n];
    for (std::size_t j = 0; j < n; ++j) remainder[k + j] -= quotient[k] * divisor[j];
  }
  return {Polynomial<T>::from_ascending(quotient), Polynomial<T>::from_ascending(remainder)};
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
