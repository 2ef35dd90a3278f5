#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <limits>
#include <stdexcept>
#include <vector>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

using namespace rootnet;
using namespace rootnet::test;
using namespace std::complex_literals;

TEST_CASE("stability is proved or called a boundary") {
  const auto in_circle = [](std::initializer_list<double> a) {
    return stability(solve(RealPolynomial::from_ascending(a)), UnitCircle{});
  };
  CHECK(in_circle({1 - 1e-14, -1, 1}) == Stability::inside);
  CHECK(in_circle({1, -1, 1}) == Stability::boundary);
  CHECK(in_circle({1 + 1e-14, -1, 1}) == Stability::outside);
  CHECK(in_circle({1, -3, 3, -1}) == Stability::boundary);
  CHECK(in_circle({2, -3, 1}) == Stability::outside);
  CHECK(in_circle({1e300, 1, 1e-320}) == Stability::outside);

  // (s + 1)^3 + k crosses the axis at k = 8.
  const auto at_gain = [](double k) {
    return stability(solve(RealPolynomial::from_ascending({1 + k, 3, 3, 1})), LeftHalfPlane{});
  };
  CHECK(at_gain(8 - 1e-13) == Stability::inside);
  CHECK(at_gain(8) == Stability::boundary);
  CHECK(at_gain(8 + 1e-13) == Stability::outside);
  CHECK(at_gain(-1) == Stability::boundary);
}

TEST_CASE("wide discs give no verdict") {
  const auto p = power(RealPolynomial::from_ascending({-31, 32}), 10);
  CHECK(stability(solve(p), UnitCircle{}) == Stability::inside);
  CHECK(stability(solve(p, {.accuracy = Accuracy::backward_stable}), UnitCircle{}) == Stability::boundary);
}

#if defined(__x86_64__)
TEST_CASE("subnormal numbers count also while the caller flushes them to zero") {
  static const volatile double tiny = 0x1p-1030;
  const std::vector<float> floats{1, 0x1p-140F};
  const unsigned modes = _mm_getcsr();
  _mm_setcsr(modes | 0x8040);
  const auto steep = RealPolynomial::from_ascending({0x1p-1000, double{tiny}});
  const auto widened = RealPolynomial::from_ascending(floats);
  const auto roots = real_roots(RealPolynomial::from_ascending({-1e-300, 1e10}), -1.0, 0.0);
  const Stability verdict = stability(solve(RealPolynomial::from_ascending({1e-300, 1e10})), LeftHalfPlane{});
  _mm_setcsr(modes);
  CHECK(steep.degree() == 1);
  CHECK(widened[1] == 0x1p-140);
  CHECK(roots.empty());
  CHECK(verdict == Stability::inside);
}
#endif

TEST_CASE("an overflowed root on the imaginary axis gives no verdict") {
  // The root is -2^2000 i.
  const auto p =
      Polynomial<std::complex<double>>::from_ascending({{0x3p1000, 0x1p1000}, {0x1p-1000, -0x3p-1000}});
  for (const Accuracy accuracy : {Accuracy::full, Accuracy::backward_stable}) {
    const auto result = solve(p, {.accuracy = accuracy});
    CHECK(result.status == Status::out_of_range);
    CHECK(stability(result, LeftHalfPlane{}) == Stability::boundary);
  }
}
