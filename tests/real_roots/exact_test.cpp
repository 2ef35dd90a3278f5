#include <real_roots/problems.hpp>

#include <rootnet/exact.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace rootnet::test {
namespace {

using Values = RealRoots<double>;

TEST_CASE("typed numbers keep their tangencies, also on a typed bound") {
  const auto velocity = ExactPolynomial::from_ascending({"0", "0", "14.7", "-42", "30"});
  CHECK(real_roots(velocity, "0.1", "0.7") == Values{0.7, 0.7});
  CHECK(solve_real(velocity).multiplicities == SmallVector<int, 16>{2, 2, 2, 2});
  CHECK(first_root(ExactPolynomial::from_roots({"1/3", "1/3", "-2e-300", "1+2i"}), 0) == 1.0 / 3);
  CHECK(real_roots(ExactPolynomial::from_ascending(
                       {"1.00000000000000000000000000000000000000000000000000001", "-2", "1"}))
            .empty());
  CHECK(solve_real(ExactPolynomial::from_ascending({"-1e400", "1"}), "0", "inf").status ==
        Status::out_of_range);

  std::vector<int> whole(20);
  std::iota(whole.begin(), whole.end(), 1);
  CHECK(real_roots(ExactPolynomial::from_roots(whole)) == Values(whole.begin(), whole.end()));

  CHECK(real_roots(ExactSeries(Basis::bernstein, {"0.01", "-0.09", "0.81"}, "0.1", "1.1")) ==
        Values{0.2, 0.2});
  CHECK(real_roots(ExactSeries(Basis::bernstein, {"0", "0.1", "0"})) == Values{0, 1});
  const std::vector<std::string_view> text{"-0.1", "0.3", "0"};
  CHECK(solve_real(Basis::legendre, text, "", "").roots == Values{1.0 / 3});
  CHECK(solve_real(text, "-inf", "1/3").roots == Values{1.0 / 3});
}

TEST_CASE("a bit beyond three doubles still decides a tangency") {
  for (const int bits : {158, 159, 200, 2000}) {
    CAPTURE(bits);
    const detail::BigInt one = detail::shifted(1, bits);
    const ExactNumber above = ExactNumber::fraction(one + 1, {}, one);
    const auto quadratic = [](const std::vector<ExactNumber>& a) {
      return solve_real(ExactPolynomial::from_ascending(a));
    };
    CHECK(quadratic({above, -2, 1}).roots.empty());
    CHECK(quadratic({ExactNumber("1/2"), above, ExactNumber("1/2")}).multiplicities ==
          SmallVector<int, 16>{1, 1});
    CHECK(real_roots(ExactSeries(Basis::bernstein, std::vector<ExactNumber>{above, -1, 1})).empty());
  }
}

TEST_CASE("bad exact intervals and series are refused") {
  const auto p = ExactPolynomial::from_ascending({-1, 1});
  CHECK_THROWS_AS(real_roots(p, "1.00000000000000000001", 1), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(p, "inf", 1), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(p, "1e-400"), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(p, "2i"), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(ExactPolynomial()), std::invalid_argument);
  CHECK_THROWS_AS(ExactSeries(Basis::chebyshev, {"1", "2i"}), std::invalid_argument);
  CHECK_THROWS_AS(ExactSeries(Basis::chebyshev, {1, 2}, 1), std::invalid_argument);
  CHECK_THROWS_AS(ExactSeries(Basis::chebyshev, {1, 2}, "-inf"), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(ExactSeries(Basis::legendre, {0, 0})), std::invalid_argument);
}

TEST_CASE("coefficients that no double holds agree with Sturm's counts") {
  // A long common factor moves no root, and leaves something in every word.
  for (const std::optional<Basis> basis :
       std::vector<std::optional<Basis>>{{}, Basis::chebyshev, Basis::legendre, Basis::bernstein}) {
    Problems problems(basis, false);
    for (int i = 0; i < 500; ++i) {
      const Problem problem = problems.next();
      std::vector<ExactNumber> c;
      c.reserve(problem.coefficients.size());
      for (const ExactNumber term : problem.coefficients)
        c.push_back(ExactNumber::fraction(
            term.real_numerator() * detail::BigInt("123456789012345678901234567890123456789012345678901"), {},
            term.common_denominator()));
      const auto found = basis ? solve_real(ExactSeries(*basis, c, problem.low, problem.high))
                               : solve_real(ExactPolynomial::from_ascending(c), problem.low, problem.high);
      REQUIRE(Judge(problem).objection(Answer(found), 0x1p-52, 0x1p-1074) == "");
    }
  }
}

TEST_CASE("a series converts exactly, and so has complex roots") {
  const auto coefficients_are = [](const ExactSeries& series, const std::vector<ExactNumber>& expected) {
    const ExactPolynomial p = to_polynomial(series);
    REQUIRE(p.degree() + 1 == expected.size());
    for (std::size_t k = 0; k < expected.size(); ++k) CHECK((p[k] == expected[k]));
  };
  coefficients_are(ChebyshevSeries<double>({0, 0, 0, 1, 0}, 0, 1), {-1, 18, -48, 32});
  coefficients_are(LegendreSeries<float>({1, 0, 0, 1}), {1, "-3/2", 0, "5/2"});
  coefficients_are({Basis::bernstein, {1, 0, 0}, "1/3", "2/3"}, {4, -12, 9});
  const auto found = solve(ChebyshevSeries<double>({3, 0, 1}));  // 2 t^2 + 2
  CHECK(found.roots[1] == std::complex<double>(0, 1));
}

TEST_CASE("with a tolerance, a rounded tangency keeps its root") {
  std::mt19937_64 random(13);
  int kept = 0;
  int kept_without = 0;
  const int cases = 20'000;
  for (int i = 0; i < cases; ++i) {
    const double end = std::uniform_real_distribution<double>(0.1, 10)(random);
    const auto velocity = Polynomial<double>::from_ascending({0, 0, 30 * end * end, -60 * end, 30});
    const auto found = solve_real(velocity, end / 2, end, {.tolerance = {.relative = 1e-15}});
    kept += found.roots.size() == 2 && std::abs(found.roots[0] - end) <= 1e-14 * end &&
            found.radii[0] < 1e-6 * end;
    kept_without += !real_roots(velocity, end / 2, end).empty();
  }
  CHECK(kept == cases);
  CHECK(kept_without < cases * 3 / 4);

  const Options rough{.tolerance = {.absolute = 1e-3}};
  const std::vector<double> rows{1e-4, 0, 1, 1, 0, 1};
  CHECK(real_roots_batch(rows, 2, -1, 1, rough)[0].roots.size() == 2);
  CHECK(real_roots_batch(rows, 2, -1, 1, rough)[1].roots.empty());
  CHECK(real_roots(ExactPolynomial::from_ascending({"1e-4", "0", "1"}), -1, 1, rough).size() == 2);
  CHECK_THROWS_AS(real_roots(Polynomial<double>::from_roots({1}), 0, 1, {.tolerance = {.relative = -1}}),
                  std::invalid_argument);
}

}  // namespace
}  // namespace rootnet::test
