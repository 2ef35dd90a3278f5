#pragma once

#include <rootnet/simd/pack.hpp>

#include <type_traits>

namespace rootnet::detail::simd {

/// Complex numbers in lanes. Nothing here guards against overflow: callers scale first.
template <class P>
struct Complex {
  P re;
  P im;

  Complex() = default;
  ROOTNET_INLINE Complex(const P& real, const P& imag = 0) : re(real), im(imag) {}

  ROOTNET_INLINE Complex operator-() const { return {-re, -im}; }
  ROOTNET_INLINE friend Complex operator+(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
  }
  ROOTNET_INLINE friend Complex operator-(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
  }
  ROOTNET_INLINE friend Complex operator*(const Complex& a, const Complex& b) {
    return {mul_add(a.re, b.re, -(a.im * b.im)), mul_add(a.re, b.im, a.im * b.re)};
  }
  ROOTNET_INLINE friend Complex operator/(const Complex& a, const Complex& b) { return a * reciprocal(b); }

  ROOTNET_INLINE friend Complex operator+(const Complex& a, const P& b) { return {a.re + b, a.im}; }
  ROOTNET_INLINE friend Complex operator-(const Complex& a, const P& b) { return {a.re - b, a.im}; }
  ROOTNET_INLINE friend Complex operator*(const Complex& a, const P& b) { return {a.re * b, a.im * b}; }
  ROOTNET_INLINE friend Complex operator*(const P& a, const Complex& b) { return b * a; }

  ROOTNET_INLINE Complex& operator+=(const Complex& other) { return *this = *this + other; }
  ROOTNET_INLINE Complex& operator*=(const Complex& other) { return *this = *this * other; }

  ROOTNET_INLINE friend Complex conj(const Complex& z) { return {z.re, -z.im}; }
  ROOTNET_INLINE friend P norm(const Complex& z) { return mul_add(z.re, z.re, z.im * z.im); }
  ROOTNET_INLINE friend Complex reciprocal(const Complex& z) { return conj(z) * (1 / norm(z)); }

  ROOTNET_INLINE friend Complex mul_add(const Complex& a, const Complex& b, const Complex& c) {
    return {mul_add(a.re, b.re, mul_add(-a.im, b.im, c.re)), mul_add(a.re, b.im, mul_add(a.im, b.re, c.im))};
  }
  ROOTNET_INLINE friend Complex mul_add(const Complex& a, const P& b, const Complex& c) {
    return {mul_add(a.re, b, c.re), mul_add(a.im, b, c.im)};
  }

  ROOTNET_INLINE friend Complex select(const typename P::Mask& mask, const Complex& a, const Complex& b) {
    return {select(mask, a.re, b.re), select(mask, a.im, b.im)};
  }
};

/// |re| + |im|: between |z| and 1.42 |z|, with no square root.
template <class P>
ROOTNET_INLINE P taxicab(const Complex<P>& z) {
  return abs(z.re) + abs(z.im);
}

// A real pack stands in for a complex one wherever the coefficients are real.

template <class T, class Isa>
ROOTNET_INLINE Pack<T, Isa> taxicab(const Pack<T, Isa>& x) {
  return abs(x);
}

template <class T, class Isa>
ROOTNET_INLINE Pack<T, Isa> norm(const Pack<T, Isa>& x) {
  return x * x;
}

template <class T, class Isa>
ROOTNET_INLINE Pack<T, Isa> reciprocal(const Pack<T, Isa>& x) {
  return 1 / x;
}

template <class P, bool IsComplex>
using RealOrComplex = std::conditional_t<IsComplex, Complex<P>, P>;

}  // namespace rootnet::detail::simd
