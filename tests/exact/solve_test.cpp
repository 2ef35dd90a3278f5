#include <roots/exact_judge.hpp>

#include <rootnet/core/random.hpp>
#include <rootnet/exact.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using namespace rootnet;

namespace {

using Values = std::vector<std::complex<double>>;
using Counts = std::vector<int>;

/// Declines a polynomial whose constant term is not positive.
struct PositiveConstantSeeds {
  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    if constexpr (Lanes::is_complex) {
      return !lanes.all();
    } else {
      return CauchySeeds{}.seed(lanes) & (lanes.coefficient(0) > 0);
    }
  }
};

/// The whole coefficients of p(x / 10^scale), whose roots are 10^scale times those of p.
judge::Coefficients for_judge(const ExactPolynomial& p, unsigned scale = 0) {
  judge::Coefficients a;
  for (std::size_t k = 0; k <= p.degree(); ++k) {
    const judge::Integer factor = pow(judge::Integer(10), scale * static_cast<unsigned>(p.degree() - k));
    a.push_back(
        {judge::Integer(p[k].real_numerator()) * factor, judge::Integer(p[k].imag_numerator()) * factor});
  }
  return a;
}

std::string fault(const ExactPolynomial& p, const DecimalRoots& result, unsigned digits) {
  if (result.status != Status::converged) return "no convergence";
  // Scaled by a power of ten, all decimals are whole numbers.
  std::int64_t unit = 0;
  for (std::size_t i = 0; i < result.roots.size(); ++i)
    unit = std::min({unit, result.roots[i].real().exponent(), result.roots[i].imag().exponent(),
                     result.radii[i].exponent()});
  const auto whole = [&](const Decimal& x) {
    return judge::Integer(x.significand()) *
           pow(judge::Integer(10), static_cast<unsigned>(x.exponent() - unit));
  };
  std::vector<judge::Claim> claims;
  for (std::size_t i = 0; i < result.roots.size(); ++i) {
    const judge::Number z{whole(result.roots[i].real()), whole(result.roots[i].imag())};
    const judge::Integer radius = whole(result.radii[i]);
    if (pow(radius * pow(judge::Integer(10), digits - 1), 2) > z.re * z.re + z.im * z.im)
      return "too few digits";
    if (abs(result.roots[i].real().significand()).str().size() > digits) return "too many digits";
    claims.push_back({z, judge::Number{radius, 0}, result.multiplicities[i]});
  }
  return judge::fault_of_claims(
      for_judge(p, static_cast<unsigned>(-unit)), claims,
      {.real_coefficients = p.is_real(), .merges_equal_values = false, .epsilon = {1, 0}});
}

std::string typed(Random& random, int spread) {
  const auto digits = static_cast<long long>(random.normal() * std::pow(10, random.uniform(0, 17)));
  if (random.below(5) == 0) return std::to_string(digits) + "/" + std::to_string(1 + random.below(999));
  return std::to_string(digits == 0 ? 1 : digits) + "e" +
         std::to_string(std::lround(random.uniform(-spread, spread)) - 9);
}

struct Drawn {
  ExactPolynomial p;
  Counts multiplicities;  ///< Sorted, if they are known.
};

/// Typed coefficients, or typed roots that repeat and nearly repeat.
Drawn draw(Random& random) {
  const bool is_complex = random.below(4) == 0;
  const int spread = random.below(4) == 0 ? 60 : 2;
  const auto number = [&] {
    return ExactNumber(typed(random, spread), is_complex ? typed(random, spread) : "0");
  };
  std::vector<ExactNumber> numbers;
  const std::size_t count = 1 + random.below(6);
  if (random.below(2) == 0) {
    const std::size_t power = random.below(4) == 0 ? 2 : 1;
    for (std::size_t k = 0; k <= count; ++k) numbers.push_back((count - k) % power == 0 ? number() : 0);
    numbers.back() = "7/3";
    return {ExactPolynomial::from_ascending(numbers), {}};
  }
  while (numbers.size() < count) {
    const ExactNumber root = number();
    const ExactNumber hair("1e-" + std::to_string(random.below(60)));
    const std::size_t kind = random.below(4);
    for (std::size_t copies = 1 + random.below(3); copies > 0; --copies) {
      numbers.push_back(kind == 0 ? ExactNumber(root, hair) : root);
      if (kind == 0)
        numbers.emplace_back(root, ExactNumber(boost::multiprecision::cpp_rational(-hair.real())));
    }
    if (kind == 1) numbers.emplace_back(root, ExactNumber(0, hair));
  }
  Counts multiplicities;
  for (const ExactNumber& root : numbers)
    multiplicities.push_back(static_cast<int>(std::ranges::count(numbers, root)));
  std::ranges::sort(multiplicities);
  return {ExactPolynomial::from_roots(numbers), multiplicities};
}

unsigned long cases(unsigned long fallback) {
  const char* const text = std::getenv("ROOTNET_PROPERTY_CASES");
  return text != nullptr ? std::stoul(text) : fallback;
}

}  // namespace

TEST_CASE("the roots are those of the numbers as typed") {
  const auto cube = solve(ExactPolynomial::from_descending({1, "-0.3", "0.03", "-0.001"}));
  CHECK(Values(cube.roots) == Values{0.1, 0.1, 0.1});
  CHECK(Counts(cube.multiplicities) == Counts{3, 3, 3});
  CHECK(Values(solve_dk(ExactPolynomial::from_ascending({"2e-400", "-3e-400", "1e-400"})).roots) ==
        Values{1, 2});
  CHECK(Values(solve(ExactPolynomial::from_ascending({0, 0, "0.9", "-1.9", 1}), WarmStart{1, 0, 0.9, 0})
                   .roots) == Values{1, 0, 0.9, 0});

  Counts whole(60);
  for (std::size_t k = 0; k < whole.size(); ++k) whole[k] = static_cast<int>(k) + 1;
  CHECK(Values(solve(ExactPolynomial::from_roots(whole)).roots) == Values(whole.begin(), whole.end()));
  CHECK(solve(ExactPolynomial::from_ascending({"-1e400", 1})).status == Status::out_of_range);
  CHECK(solve(ExactPolynomial::from_ascending({"1/3"})).roots.empty());
  CHECK_THROWS_WITH_AS(solve(ExactPolynomial{}), doctest::Contains("is zero"), std::invalid_argument);
}

TEST_CASE("distinct roots stay distinct, however close") {
  const auto result = solve(ExactPolynomial::from_roots({1, 1, "1.0000000000000000000000000000001"}));
  CHECK(Values(result.roots) == Values{1, 1, 1});
  CHECK(distinct_roots(result).size() == 2);
  CHECK(solve(ExactPolynomial::from_roots(std::vector<ExactNumber>(150, "2/13-3/13i"))).multiplicities[0] ==
        150);
  const auto pair = solve(ExactPolynomial::from_roots({"1+1e-200i", "1-1e-200i"}));
  CHECK(pair.roots[1].imag() == doctest::Approx(1e-200).epsilon(0.01).scale(0));
}

TEST_CASE("any number of digits") {
  const auto p = ExactPolynomial::from_ascending({-2, 0, 1});
  CHECK(solve(p, Digits(50)).roots[1].real().str() == "1.4142135623730950488016887242096980785696718753769");
  CHECK(solve(p, Digits(3)).roots[0].real().str() == "-1.41");
  CHECK(fault(p, solve(p, Digits(3000)), 3000) == "");
  CHECK(solve(ExactPolynomial::from_ascending({"-1e400", 1}), Digits(20)).roots[0].real().str() == "1e400");
  CHECK(distinct_roots(solve(ExactPolynomial::from_roots({"1/3", "1/3", 0}), Digits(30))).size() == 2);
  CHECK_THROWS_WITH_AS(solve(p, Digits(0)), doctest::Contains("0 digits"), std::invalid_argument);
  CHECK_THROWS_AS(solve(p, Digits(max_result_digits + 1)), std::invalid_argument);
}

TEST_CASE("the exact judge finds no fault in typed polynomials") {
  Random random(1);
  for (unsigned long index = 0; index < cases(300); ++index) {
    const auto [p, multiplicities] = draw(random);
    const auto digits = static_cast<unsigned>(1 + random.below(80));
    CAPTURE(index);
    Counts found;
    if (index % 3 == 0) {
      const DecimalRoots result = solve(p, Digits(digits));
      CHECK(fault(p, result, digits) == "");
      found = result.multiplicities;
    } else {
      const Roots<double> result = solve(p);
      CHECK(judge::fault(for_judge(p), result,
                         {.real_coefficients = p.is_real(), .merges_equal_values = false}) == "");
      found = result.multiplicities;
    }
    std::ranges::sort(found);
    CHECK((multiplicities.empty() || found == multiplicities));
  }
}

TEST_CASE("a batch of text keeps the promise row by row") {
  Random random(2);
  for (std::size_t degree = 1; degree <= 8; ++degree) {
    const std::size_t count = cases(320) / 8;
    std::vector<std::string> cells;
    while (cells.size() < count * (degree + 1)) cells.push_back(typed(random, 1));
    const std::vector<std::string_view> rows(cells.begin(), cells.end());
    const auto batch = solve_exact_batch(rows, degree, {.threads = 2});
    for (std::size_t row = 0; row < count; ++row) {
      const auto p = ExactPolynomial::from_ascending(std::span(rows).subspan(row * (degree + 1), degree + 1));
      CHECK(judge::fault(for_judge(p), batch[row], {.merges_equal_values = false}) == "");
    }
  }
  const std::vector<std::string_view> rows{"0.01", "-0.2", "1",   "1", "one", "1", "0", "0",
                                           "0",    "0.3",  "0.1", "0", "2i",  "0", "1"};
  const auto batch = solve_exact_batch(rows, 2);
  CHECK(batch.status == Status::invalid_input);
  CHECK((batch[0].roots[1] == 0.1 && batch[0].multiplicities[1] == 2));
  CHECK((batch[1].status == Status::invalid_input && batch[2].status == Status::invalid_input));
  CHECK((batch[3].roots.size() == 1 && batch[3].roots[0] == -3.0));
  CHECK(batch[4].roots[1] == std::complex(1.0, -1.0));
  CHECK(solve_exact_batch(rows, 2, {.progress = [](const Progress&) { return false; }}).status ==
        Status::cancelled);
}

TEST_CASE("a batch of text is proved as typed from any seeds, also where they decline") {
  Random random(3);
  for (const std::size_t degree : {5U, 41U}) {
    const std::size_t count = degree == 5 ? 100 : 2;
    std::vector<std::string> cells(count * (degree + 1));
    for (std::size_t k = 0; k < cells.size(); ++k) {
      // Every other row starts with a negative term.
      cells[k] = (k % (2 * degree + 2) == 0 ? "-0." : "0.") + std::to_string(1 + random.below(999));
    }
    const std::vector<std::string_view> rows(cells.begin(), cells.end());
    const auto batch = solve_exact_batch<DurandKerner>(rows, degree, PositiveConstantSeeds{});
    for (std::size_t row = 0; row < count; ++row) {
      const auto p = ExactPolynomial::from_ascending(std::span(rows).subspan(row * (degree + 1), degree + 1));
      CHECK(judge::fault(for_judge(p), batch[row]) == "");
      CHECK(batch[row].seeds_declined == (row % 2 == 0));
    }
  }
}

TEST_CASE("stability and condition numbers of exact polynomials") {
  const auto marginal = ExactPolynomial::from_descending({1, "-1.9", "0.9"});
  CHECK(stability(marginal, UnitCircle{}) == Stability::boundary);
  CHECK(stability(solve(marginal, Digits(40)), UnitCircle{}) == Stability::boundary);
  const auto verdicts = [](const char* on_circle, const char* on_axis) {
    return std::pair(
        stability(solve(ExactPolynomial::from_roots({on_circle, 0}), Digits(40)), UnitCircle{}),
        stability(solve(ExactPolynomial::from_roots({on_axis, -1}), Digits(40)), LeftHalfPlane{}));
  };
  CHECK(verdicts("0.6+0.799999999999999999999999999999i", "-1e-30+i") ==
        std::pair(Stability::inside, Stability::inside));
  CHECK(verdicts("0.6+0.800000000000000000000000000001i", "1e-30+i") ==
        std::pair(Stability::outside, Stability::outside));

  // At 1, the terms sum to 3.8 and the slope is 0.1.
  CHECK(condition_numbers(marginal, solve(marginal).roots)[1] == doctest::Approx(38));
  const auto close = ExactPolynomial::from_roots({1, "1.000000000000000000000000000001"});
  CHECK(condition_numbers(close, solve(close, Digits(40)).roots)[0] == doctest::Approx(4e30));
  CHECK(solve(ExactPolynomial::from_ascending({"-1/1000", "1/1000"}), {.tolerance = {.absolute = 1e-9}})
            .radii[0] == doctest::Approx(2e-6).epsilon(0.1).scale(0));
}
