// One kind of polynomial for each stage of the pipeline, at degrees beyond those of the property test.

#include <roots/exact_judge.hpp>
#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

using namespace rootnet;
using namespace rootnet::test;

namespace {

template <class T>
std::string exact_fault(const Polynomial<T>& p, Accuracy accuracy = Accuracy::full) {
  return judge::fault(judge::coefficients_of(p.coefficients()), solve(p, {.accuracy = accuracy}),
                      {!detail::is_complex<T>, accuracy == Accuracy::full});
}

/// p(x^k).
RealPolynomial in_powers(const RealPolynomial& p, std::size_t k) {
  std::vector<double> a(k * p.degree() + 1);
  for (std::size_t i = 0; i <= p.degree(); ++i) a[k * i] = p[i];
  return RealPolynomial::from_ascending(a);
}

}  // namespace

TEST_CASE("a polynomial in x^k is solved at its reduced degree") {
  CHECK(exact_fault(in_powers(RealPolynomial::from_ascending(normal_rows(1, 5)), 7)) == "");
  CHECK(exact_fault(in_powers(RealPolynomial::from_ascending({-1e-300, 3, 0, 1e250}), 12)) == "");

  const auto roots = distinct_roots(solve(in_powers(power(RealPolynomial::from_ascending({-1, 1}), 40), 88)));
  REQUIRE(roots.size() == 88);
  for (const auto& [value, radius, multiplicity] : roots) {
    const long double turn = 2 * std::acos(-1.0L) / 88;
    const std::complex<long double> z = value;
    CHECK(std::abs(z - std::polar(1.0L, std::round(std::arg(z) / turn) * turn)) <=
          radius + 4 * std::numeric_limits<long double>::epsilon());
    CHECK(multiplicity == 40);
  }
}

TEST_CASE("multiple roots are split off, also with large or complex coefficients") {
  const auto boxcar = RealPolynomial::from_ascending(std::vector<double>(101, 1));
  const auto result = solve(power(boxcar, 4) * RealPolynomial::from_ascending({-3, 1}));
  CHECK(std::ranges::count(result.multiplicities, 4) == 400);
  CHECK(std::abs(result.roots[3] - std::polar(1.0, -100 * std::numbers::pi / 101)) < 1e-15);

  // The first prime divides the leading coefficient here, and makes two roots equal in the next case.
  constexpr double prime = 2'147'483'629;
  CHECK(exact_fault(RealPolynomial::from_roots({1, 1, 1}) * RealPolynomial::from_ascending({1, prime})) ==
        "");
  CHECK(exact_fault(RealPolynomial::from_roots({1, 1, 1, prime + 1})) == "");
  CHECK(exact_fault(RealPolynomial::from_roots({0x3p-300, 0x3p-300, 0x3p-300})) == "");
  using Complex = std::complex<double>;
  CHECK(exact_fault(Polynomial<Complex>::from_roots({{1, 2}, {1, 2}, {1, 2}, {0, -0.5}, {0, -0.5}, 7}) *
                    Complex(2, 3)) == "");
}

TEST_CASE("widely scaled polynomials") {
  std::vector<double> a = normal_rows(1, 24);
  a[0] = 1e-200;
  a[24] = 1e-17;
  CHECK(exact_fault(RealPolynomial::from_ascending(a)) == "");

  // No power of two levels these coefficients. The roots are 4/3 times those of unity, but for rounding.
  std::vector<double> series(401);
  for (std::size_t k = 0; k < series.size(); ++k) series[k] = std::pow(0.75, static_cast<double>(k));
  const auto result = solve(RealPolynomial::from_ascending(series));
  CHECK(std::ranges::all_of(result.roots,
                            [](const auto& z) { return std::abs(std::abs(z) - 4.0 / 3) < 1e-13; }));
  CHECK(distinct_roots(result).size() == 400);
}

TEST_CASE("a pair that agrees to more digits than double holds is one value") {
  std::vector<double> a(15);
  a[0] = 1;
  a[1] = -2048;
  a[2] = 1024 * 1024;
  a[14] = 1;
  CHECK(exact_fault(RealPolynomial::from_ascending(a)) == "");
  CHECK(exact_fault(RealPolynomial::from_ascending(a), Accuracy::backward_stable) == "");
}

TEST_CASE("an ill-conditioned polynomial gives the same bits on any number of threads, in either accuracy") {
  std::vector<double> window(701);
  for (std::size_t k = 0; k < window.size(); ++k)
    window[k] = std::exp(-32 * std::pow(static_cast<double>(k) / 350 - 1, 2));
  const auto p = RealPolynomial::from_ascending(window);
  for (const Accuracy accuracy : {Accuracy::full, Accuracy::backward_stable}) {
    const auto result = solve(p, {.accuracy = accuracy});
    REQUIRE(result.status == Status::converged);
    CHECK(same_bits(result, solve(p, {.accuracy = accuracy, .threads = 3})));
    for (std::size_t i = 0; i < 700 && accuracy == Accuracy::full; i += 70) {
      const ExactRoot exact = refined(window, result.roots[i]);
      CHECK(std::hypot(static_cast<double>(exact.re - result.roots[i].real()),
                       static_cast<double>(exact.im - result.roots[i].imag())) <= result.radii[i]);
    }
  }
}

TEST_CASE("a cluster is separated also next to a root that was certified before") {
  // q(x^2) for q = (y - 1)^4 - 2^-200 y^130 (y - 1)^2, whose roots 1, 1 and 1 +- 2^-100 are one double.
  std::vector<double> a{1, -4, 6, -4, 1};
  a.resize(130);
  a.insert(a.end(), {-0x1p-200, 0x1p-199, -0x1p-200});
  const auto result = solve(in_powers(RealPolynomial::from_ascending(a), 2));
  CHECK(result.status == Status::converged);
  CHECK(std::ranges::count(result.roots, 1.0) == 4);
  CHECK(std::ranges::count(result.roots, -1.0) == 4);
}
