#include <rootnet/core/random.hpp>
#include <rootnet/polynomial.hpp>

#include <boost/math/tools/polynomial.hpp>

#include <doctest/doctest.h>

#include <array>
#include <complex>
#include <limits>
#include <list>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Real = rootnet::Polynomial<double>;
using Complex = rootnet::Polynomial<std::complex<double>>;
using namespace std::complex_literals;

template <class T>
std::string printed(const rootnet::Polynomial<T>& p) {
  std::ostringstream text;
  text << p;
  return text.str();
}

}  // namespace

TEST_CASE("the order of the coefficients is explicit") {
  const Real p = Real::from_ascending({-6, 11, -6, 1});
  CHECK(p == Real::from_descending({1, -6, 11, -6}));
  CHECK(p == Real::from_ascending(std::list{-6, 11, -6, 1}));
  CHECK(p == Real::from_descending(std::array{0.0F, 1.0F, -6.0F, 11.0F, -6.0F}));
  CHECK(p.degree() == 3);
  CHECK(p[1] == 11);
  CHECK(p[7] == 0);
}

TEST_CASE("exact zeros at the top are dropped, and tiny ones never") {
  CHECK(Real::from_ascending({1, 2, 0, -0.0}).degree() == 1);
  CHECK(Real::from_ascending({1, 2, 5e-324}).degree() == 2);
  CHECK(Real::from_ascending({0, 0}).is_zero());
  CHECK_THROWS_WITH_AS(rootnet::Polynomial<float>::from_ascending(std::array{1.0, 1e-60}),
                       doctest::Contains("coefficient 1 is too small"), std::invalid_argument);
}

TEST_CASE("a coefficient that is not finite is named") {
  CHECK_THROWS_WITH_AS(Real::from_ascending({1, 2, std::numeric_limits<double>::infinity()}),
                       "rootnet: coefficient 2 is inf, not a finite number", std::invalid_argument);
  CHECK_THROWS_WITH_AS(Complex::from_descending({{1, std::nan("")}, 2}), doctest::Contains("coefficient 0"),
                       std::invalid_argument);
  CHECK_THROWS_AS(Real::from_roots({1e200, 1e200}), std::invalid_argument);
}

TEST_CASE("from_roots multiplies out") {
  CHECK(Real::from_roots({1, 2, 3}) == Real::from_ascending({-6, 11, -6, 1}));
  CHECK(Real::from_roots({1.0 + 2i, 3, 1.0 - 2i}) == Real::from_ascending({-15, 11, -5, 1}));
  CHECK(Complex::from_roots({1i, 2}) == Complex::from_ascending({2i, -2.0 - 1i, 1}));
  CHECK_THROWS_WITH_AS(Real::from_roots({1i, 2}), doctest::Contains("no conjugate"), std::invalid_argument);
}

TEST_CASE("evaluation and the derivative") {
  const Real p = Real::from_ascending({1, 0, 3, 2});
  CHECK(p(2) == 29);
  CHECK(p(1i) == -2.0 - 2i);
  CHECK(Complex::from_ascending({1i, 1})(2) == 2.0 + 1i);
  CHECK(p.derivative() == Real::from_ascending({0, 6, 6}));
  CHECK(Real::from_ascending({5}).derivative().is_zero());
  CHECK(cauchy_bound(p) == 2.5);
}

TEST_CASE("the error bound holds near a multiple root") {
  const Real p = Real::from_roots({1, 1, 1, 1, 1, 1, 1});
  rootnet::Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const std::complex<double> z(random.uniform(0.99, 1.01), random.uniform(-0.01, 0.01));
    const auto [value, error] = evaluate_with_error(p, z);
    CHECK(std::abs(value - std::pow(z - 1.0, 7)) <= error);
    CHECK(error < 1e-12);
  }
}

TEST_CASE("arithmetic") {
  const Real x = Real::from_ascending({0, 1});
  CHECK((x - 1) * (x + 1) == Real::from_ascending({-1, 0, 1}));
  CHECK(1 - 2 * x / 4 == Real::from_ascending({1, -0.5}));
  CHECK((x * x + -(x * x)).is_zero());
  CHECK((x * Real{}).is_zero());
  CHECK((x * x * x + 2) / (x - 1) == x * x + x + 1);
  CHECK((x * x * x + 2) % (x - 1) == Real::from_ascending({3}));
  CHECK((x / (x * x)).is_zero());
  CHECK_THROWS_AS(x / Real{}, std::invalid_argument);
  Real p = x;
  ((p *= x) += 3) -= x;
  CHECK(p == Real::from_ascending({3, -1, 1}));
  const Complex z = Complex::from_ascending({0, 1});
  CHECK((z - 1i) * (z + 1i) / (z + 1i) == z - 1i);
}

TEST_CASE("to and from Boost.Math") {
  const boost::math::tools::polynomial<double> theirs{{1, 2, 3}};
  CHECK(rootnet::from_boost(theirs) == Real::from_ascending({1, 2, 3}));
  CHECK(to_boost(Real::from_descending({3, 2, 1}))(2.0) == 17);
}

TEST_CASE("printing") {
  CHECK(printed(Real::from_ascending({-6, 11, -6, 1})) == "x^3 - 6 x^2 + 11 x - 6");
  CHECK(printed(Real::from_ascending({1, 0, -1})) == "-x^2 + 1");
  CHECK(printed(Complex::from_ascending({-2, 1i})) == "(0,1) x - 2");
  CHECK(printed(Real{}) == "0");
}

TEST_CASE("from_roots is accurate whatever the order of the roots") {
  // (x^50 - 1)^2 from its roots, in the order of their angles.
  std::vector<std::complex<double>> roots{1, 1, -1, -1};
  for (int k = 1; k < 25; ++k) {
    const auto z = std::polar(1.0, std::numbers::pi * k / 25);
    roots.insert(roots.end(), {z, z, std::conj(z), std::conj(z)});
  }
  const Real real = Real::from_roots(roots);
  const Complex complex = Complex::from_roots(roots);
  for (std::size_t k = 0; k <= 100; ++k) {
    const double exact = k == 50 ? -2 : k % 50 == 0;
    CHECK(std::abs(real[k] - exact) < 1e-13);
    CHECK(std::abs(complex[k] - exact) < 1e-13);
  }
}

TEST_CASE("an integer is taken exactly or refused") {
  constexpr long long odd = (1LL << 53) + 1;
  CHECK_THROWS_WITH_AS(Real::from_ascending(std::array{1LL, -odd}),
                       doctest::Contains("coefficient 1 is an integer"), std::invalid_argument);
  CHECK_THROWS_AS(Complex::from_descending(std::array{~0ULL}), std::invalid_argument);
  CHECK_THROWS_WITH_AS(Real::from_roots(std::array{odd}), doctest::Contains("root 0"), std::invalid_argument);
  CHECK_THROWS_AS(rootnet::Polynomial<float>::from_ascending(std::array{(1 << 24) + 1}),
                  std::invalid_argument);
  CHECK(Real::from_ascending(std::array{odd - 2, odd + 1, std::numeric_limits<long long>::min()}) ==
        Real::from_ascending({0x1p53 - 1, 0x1p53 + 2, -0x1p63}));
}

TEST_CASE("from_roots is accurate also if only some roots repeat") {
  // (x^1000 - 1) (x^20 - 1).
  std::vector<std::complex<double>> roots;
  for (int k = 0; k < 1000; ++k)
    roots.insert(roots.end(), k % 50 == 0 ? 2 : 1, std::polar(1.0, std::numbers::pi * k / 500));
  // And a run of neighbours, whose product alone has large coefficients.
  const std::vector<std::complex<double>> run(roots.begin() + 2, roots.begin() + 12);
  const Complex rest = Complex::from_roots(roots);
  CHECK((std::abs(rest[20] + 1.0) < 1e-11 && std::abs(rest[500]) < 1e-11));
  roots.insert(roots.end(), run.begin(), run.end());
  const Complex all = Complex::from_roots(roots);
  for (std::size_t k = 40; k < 1000; ++k) CHECK(std::abs(all[k]) < 1e-8);
}
