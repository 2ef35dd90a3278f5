#include <rootnet/core/random.hpp>
#include <rootnet/exact.hpp>
#include <rootnet/exact/detail/literal.hpp>

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

using namespace rootnet;
using boost::multiprecision::cpp_int;
using boost::multiprecision::cpp_rational;

TEST_CASE("every way to name a number gives the same one") {
  CHECK(ExactNumber("0.1").real() == cpp_rational(1, 10));
  CHECK(ExactNumber("-1/3") == ExactNumber(cpp_rational(-1, 3)));
  CHECK(ExactNumber("1/-3") == ExactNumber("-1/3"));
  CHECK(ExactNumber(" 2.5e-1/.5 ") == ExactNumber(0.5));
  CHECK(ExactNumber("010") == ExactNumber(10));
  CHECK(ExactNumber("1E30") == ExactNumber(cpp_int("1000000000000000000000000000000")));
  CHECK(ExactNumber("1/4 - 2i") == ExactNumber(std::complex(0.25, -2.0)));
  CHECK(ExactNumber("-j") == ExactNumber(0, -1));
  CHECK(ExactNumber("1/3i").imag() == cpp_rational(1, 3));
  CHECK(ExactNumber(0.1) != ExactNumber("0.1"));
}

TEST_CASE("text that is no number, or too large a one, is refused with its cause") {
  for (const char* text :
       {"", "-", ".", "1e", "1 2", "--1", "1+2", "2i+1", "1/2/3", "0x10", "nan", "inf", "1,5"})
    CHECK_THROWS_WITH_AS(ExactNumber{text}, doctest::Contains("is not a number"), std::invalid_argument);
  CHECK_THROWS_WITH(ExactNumber("1/0.0"), doctest::Contains("divides by zero"));
  CHECK_THROWS_WITH(ExactNumber("1e999999999999999999999"), doctest::Contains("exponent beyond the limit"));
  CHECK_THROWS_WITH(ExactNumber(std::string(max_number_digits + 1, '7')),
                    doctest::Contains("more than 20000 digits"));
  CHECK_THROWS_WITH(ExactPolynomial::from_descending(std::array{"1", "x"}),
                    doctest::Contains("coefficient 1: \"x\""));
  CHECK_THROWS_WITH(ExactPolynomial::from_ascending(std::array{1.0, HUGE_VAL}),
                    doctest::Contains("coefficient 1"));
  CHECK_THROWS_WITH(ExactPolynomial::from_ascending({ExactNumber(cpp_int(cpp_int(1) << 300'000))}),
                    doctest::Contains("bits each"));
  std::vector<std::string> wide(20'000, "1");
  wide[0] = "1e-20000";
  CHECK_THROWS_WITH(ExactPolynomial::from_ascending(wide), doctest::Contains("bits in all"));
}

TEST_CASE("a polynomial gives back its coefficients") {
  const auto p = ExactPolynomial::from_descending({0, "1/6", "0.25i", 3});
  CHECK(p.degree() == 2);
  CHECK(!p.is_real());
  CHECK(p[2] == ExactNumber("1/6"));
  CHECK(p[1] == ExactNumber("1/4i"));
  CHECK(p[3] == ExactNumber(0));
  const auto q = ExactPolynomial::from_roots({"1/2+i", "1/2-i", "0.1"});
  CHECK(q.is_real());
  CHECK((q[0] == "-0.125" && q[1] == "1.35" && q[2] == "-1.1" && q[3] == 1));
}

TEST_CASE("text becomes the nearest double, and two doubles hold it to 100 bits") {
  Random random(1);
  for (int trial = 0; trial < 4000; ++trial) {
    std::array<char, 64> text{};
    const double x =
        random.normal() * std::exp2(trial % 2 == 0 ? random.uniform(-1060, 1020) : random.uniform(-40, 80));
    std::snprintf(text.data(), text.size(), trial % 3 == 0 ? "%.*e" : "%.*g",
                  1 + static_cast<int>(random.below(22)), x);
    CHECK(nearest_double(text.data()) == std::strtod(text.data(), nullptr));
    if (const auto words = detail::in_two_words(text.data())) {
      const cpp_rational high = ExactNumber(words->high.values).real();
      const cpp_rational miss =
          ExactNumber(text.data()).real() - high - ExactNumber(words->low.values).real();
      CHECK(cpp_rational(abs(miss) * (cpp_int(1) << 100)) <= cpp_rational(abs(high)));
    }
  }
  // On either side of the limits for a single product or quotient.
  CHECK(nearest_double("-999999999999999e22") == -999999999999999e22);
  CHECK(nearest_double("9007199254740993e1") == 9007199254740993e1);
  CHECK(nearest_double("3e23") == 3e23);
  CHECK(nearest_double("1e-23") == 1e-23);
  CHECK(nearest_double("9007199254740993") == 0x1p53);
  CHECK(nearest_double("9007199254740995") == 0x1p53 + 4);
  CHECK(nearest_double("1/3+2i") == std::complex(1.0 / 3, 2.0));
  CHECK_THROWS_WITH(nearest_double("2e-400"), doctest::Contains("too small"));
  CHECK_THROWS_WITH(nearest_double("2e400"), doctest::Contains("too large"));
}

TEST_CASE("decimals print as they are") {
  CHECK(Decimal(1300, -2).str() == "13");
  CHECK(Decimal(-25, -2).str() == "-0.25");
  CHECK(Decimal(15, -41).str() == "1.5e-40");
  CHECK(Decimal(1, 30).str() == "1e30");
  CHECK(Decimal(12, 2).str() == "1200");
  CHECK(Decimal(0, 5).str() == "0");
  CHECK(static_cast<double>(Decimal(1, -1)) == 0.1);
  CHECK(Decimal(-125, -3).convert_to<cpp_rational>() == cpp_rational(-1, 8));
}

TEST_CASE("too many roots are refused before they are multiplied out") {
  CHECK_THROWS_WITH(ExactPolynomial::from_roots(std::vector<int>(100'000, 1)),
                    doctest::Contains("bits in all"));
}
