#include <rootnet/roots.hpp>

#include <doctest/doctest.h>
#include <boost/multiprecision/cpp_bin_float.hpp>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>
#include <new>
#include <numbers>
#include <random>
#include <stdexcept>
#include <vector>

namespace {
thread_local std::size_t allocations = 0;
}

// Not inlined, or GCC takes the calls of malloc and free for a mismatch.
ROOTNET_NOINLINE void* operator new(std::size_t size) {
  ++allocations;
  if (void* const block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
ROOTNET_NOINLINE void operator delete(void* block) noexcept { std::free(block); }
ROOTNET_NOINLINE void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

namespace rootnet::test {
namespace {

using namespace std::complex_literals;
using List = RealRoots<double>;
using RealPolynomial = Polynomial<double>;
constexpr double unbounded = std::numeric_limits<double>::infinity();

TEST_CASE("real_roots is sorted and complete") {
  const auto p = RealPolynomial::from_roots({3, 1i, -1i, -2, 0.5, 0.5});
  CHECK(real_roots(p) == List{-2, 0.5, 0.5, 3});
  CHECK(real_roots(p, 0.5, 3) == List{0.5, 0.5, 3});
  CHECK(real_roots(p, 0.5, 0.5) == List{0.5, 0.5});
  CHECK(real_roots(p, 0.6, 2.9).empty());
  CHECK(real_roots(RealPolynomial::from_ascending({1 + 0x1p-52, -2, 1})).empty());
  CHECK(real_roots(RealPolynomial::from_ascending({1 - 0x1p-52, -2, 1})) == List{1 - 0x1p-26, 1 + 0x1p-26});
  CHECK(real_roots(RealPolynomial::from_ascending({-2, 0, 1}), 0, std::numbers::sqrt2) ==
        List{std::numbers::sqrt2});
  CHECK(real_roots(RealPolynomial::from_ascending({4})).empty());
  CHECK(first_root(p, -1, 9) == 0.5);
  CHECK(first_root(p, 4, 9) == std::nullopt);
  CHECK(solve_real(p, 0, 9).multiplicities == SmallVector<int, 16>{2, 2, 1});
}

TEST_CASE("multiple roots at round numbers keep their multiplicities") {
  const auto found = solve_real(RealPolynomial::from_roots({-3, -3, 0, 0.75, 0.75, 0.75, 1, 5, 5}));
  CHECK(found.roots == List{-3, -3, 0, 0.75, 0.75, 0.75, 1, 5, 5});
  CHECK(found.multiplicities == SmallVector<int, 16>{2, 2, 1, 3, 3, 3, 1, 2, 2});
  // (x - 1) (x^2 - (1 + 2^-52)) has two simple roots that one double stands for.
  const auto close = solve_real(RealPolynomial::from_ascending({1 + 0x1p-52, -1 - 0x1p-52, -1, 1}), 0, 2);
  CHECK(close.multiplicities == SmallVector<int, 16>{1, 1});
}

TEST_CASE("a root just beyond a bound counts") {
  for (const auto& p : {RealPolynomial::from_roots({1}), RealPolynomial::from_roots({1, 2, 5, 7}),
                        RealPolynomial::from_roots({1, 1, 3})}) {
    CHECK(first_root(p, 0, 1 - 0x1p-51) == 1 - 0x1p-51);
    CHECK(first_root(p, 1 + 0x1p-51, 1.5) == 1 + 0x1p-51);
    CHECK(real_roots(p, 1 + 0x1p-49, 1.5).empty());
  }
}

TEST_CASE_TEMPLATE("a complex pair never counts, however close", T, float, double, long double,
                   boost::multiprecision::cpp_bin_float_50) {
  // x^40 +- (1024 x - 1)^2 has two roots that agree to 200 bits.
  std::vector<T> a(41, T(0));
  a[0] = 1, a[1] = -2048, a[2] = 1048576, a[40] = 1;
  CHECK(real_roots(Polynomial<T>::from_ascending(a)).empty());
  a[40] = -1;
  const auto both = solve_real(Polynomial<T>::from_ascending(a), T(0), T(1));
  CHECK((both.roots == RealRoots<T>{T(1) / 1024, T(1) / 1024}));
  CHECK(both.multiplicities == SmallVector<int, 16>{1, 1});

  using std::abs;
  using std::sqrt;
  const auto two = real_roots(Polynomial<T>::from_ascending({T(-2), T(0), T(1)}), T(0), T(2));
  REQUIRE(two.size() == 1);
  CHECK((abs(two[0] - sqrt(T(2))) <= 4 * std::numeric_limits<T>::epsilon()));
}

TEST_CASE("complex coefficients have real roots only where both parts vanish") {
  using Complex = Polynomial<std::complex<double>>;
  CHECK(real_roots(Complex::from_roots({2, 2, 1i, -0.5, 0})) == List{-0.5, 0, 2, 2});
  CHECK(real_roots(Complex::from_ascending({-1.0 + 1e-30i, 1})).empty());
  CHECK(real_roots(Complex::from_roots({1, 3}), 2, 3) == List{3});
}

TEST_CASE("real_roots refuses what it cannot answer") {
  const auto p = RealPolynomial::from_ascending({-0x1p1000, 0x1p1000, 0x1p-1000});
  CHECK_THROWS_AS(real_roots(p), std::range_error);
  CHECK(solve_real(p).status == Status::out_of_range);
  CHECK(solve_real(p).roots == List{-unbounded, 1});
  CHECK(real_roots(p, -10, 10) == List{1});
  CHECK_THROWS_WITH_AS(real_roots(p, 2, 1), "rootnet: [2, 1] is not an interval", std::invalid_argument);
  CHECK_THROWS_AS(real_roots(p, 0, std::nan("")), std::invalid_argument);
  CHECK_THROWS_AS(real_roots(RealPolynomial()), std::invalid_argument);
  CHECK_THROWS_AS(solve_real(RealPolynomial()), std::invalid_argument);

  const auto tiny = RealPolynomial::from_ascending({-0x1p-1000, 0x1p1000});
  CHECK(real_roots(tiny, 0, 1) == List{0});
  CHECK(real_roots(tiny, -1, 0).empty());
  CHECK(real_roots(RealPolynomial::from_roots({1, 2, 3}), unbounded, unbounded).empty());
}

TEST_CASE("the caller's rounding mode changes nothing") {
  const auto p = RealPolynomial::from_ascending({0.1, -1.3, 0.7, 2.9, -1.7});
  const List nearest = real_roots(p);
  std::fesetround(FE_UPWARD);
  const List upward = real_roots(p);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(upward == nearest);
  CHECK(mode == FE_UPWARD);
}

TEST_CASE("long polynomials agree with the complex solver") {
  std::mt19937_64 random(1);
  std::vector<double> loan(361, 1342.05);
  loan[0] = -250'000;
  std::vector<double> noise(501);
  for (double& term : noise) term = std::normal_distribution<double>()(random);
  for (const auto& a : {loan, noise}) {
    const auto p = RealPolynomial::from_ascending(a);
    for (const double low : {-unbounded, 0.0}) {
      List expected;
      for (const auto& z : solve(p).roots) {
        if (z.imag() == 0 && z.real() >= low) expected.push_back(z.real());
      }
      const auto same = [](double x, double y) { return std::abs(x - y) <= 0x1p-50 * std::abs(x); };
      CHECK(!expected.empty());
      CHECK(std::ranges::equal(real_roots(p, low), expected, same));
    }
  }
}

TEST_CASE("a row of a batch depends on neither its neighbours nor the threads") {
  std::mt19937_64 random(2);
  for (const std::size_t degree : {0U, 1U, 2U, 3U, 5U, 9U, 24U, 30U}) {
    CAPTURE(degree);
    const std::size_t size = degree + 1;
    std::vector<double> rows(40'000 / size * size);
    for (double& term : rows) term = std::normal_distribution<double>()(random);
    rows[7 * size + degree / 2] = std::nan("");
    rows[70 * size + degree] = unbounded;
    std::fill_n(&rows[71 * size], size, 0);
    const auto batch = real_roots_batch(rows, degree, -3, unbounded, {.threads = 3});
    CHECK(batch.status == Status::invalid_input);
    std::size_t differences = 0;
    for (std::size_t i = 0; i < batch.size(); i += i < 200 ? 1 : 37) {
      const bool bad = i == 7 || i == 70 || i == 71;
      const auto alone = real_roots_batch(std::span(rows).subspan(i * size, size), degree, -3);
      differences += batch[i].status != (bad ? Status::invalid_input : Status::converged);
      differences += !std::ranges::equal(batch[i].roots, alone[0].roots) || (bad && !batch[i].roots.empty());
    }
    CHECK(differences == 0);
  }
}

TEST_CASE("a row in float keeps its roots beside one that needs more precision") {
  const std::vector<float> rows{
      0x1.daab42p-10F, -0x1.06d6fp-5F,  0x1.dec72p-3F,  -0x1.cb62a2p-1F, 0x1.ea1b32p+0F, -0x1.13cef8p+1F, 1,
      0x1.8539c6p-8F,  -0x1.633d2cp-4F, 0x1.0a470ap-1F, -0x1.a3c496p+0F, 0x1.6f1a26p+1F, -0x1.51ee9cp+1F, 1};
  const auto both = real_roots_batch(rows, 6, 0, 1);
  const auto alone = real_roots_batch(std::span(rows).first(7), 6, 0, 1);
  CHECK(std::ranges::equal(both[0].roots, alone[0].roots));
}

TEST_CASE("coefficients that are all huge or all tiny need no exact arithmetic") {
  // At this degree the exact solver would be very slow.
  for (const double scale : {0x1p1020, 0x1p-1074}) {
    std::vector<double> a(100'001);
    a.front() = -3 * scale;
    a[2] = a.back() = scale;
    const List roots = real_roots(RealPolynomial::from_ascending(a));
    REQUIRE(roots.size() == 2);
    CHECK(std::abs(std::pow(roots[1], 1e5) + roots[1] * roots[1] - 3) < 1e-9);
  }
}

TEST_CASE("ordinary polynomials need no allocation") {
  std::mt19937_64 random(3);
  std::vector<double> rows(4 * 17 * 65);
  std::vector<double> roots(rows.size());
  for (double& term : rows) term = std::normal_distribution<double>()(random);
  const auto p = RealPolynomial::from_ascending(std::span(rows).first(17));
  const std::size_t before = allocations;
  const std::size_t count = solve_real(p).roots.size();
  for (const std::size_t degree : {3U, 16U, 64U})
    real_roots_batch_into({std::span(roots).first(rows.size() / (degree + 1) * degree)}, rows, degree);
  CHECK(allocations == before);
  CHECK(count % 2 == 0);
}

TEST_CASE("a batch goes into the caller's memory") {
  const std::vector<float> rows{-6, 11, -6, 1, 1, 0, 1, 0, 0, 0, -1, 1};
  std::vector<float> roots(9);
  std::vector<int> counts(3);
  CHECK(real_roots_batch_into({roots, counts}, rows, 3, 0, 2.5) == Status::converged);
  CHECK(counts == std::vector{2, 0, 3});
  CHECK(std::count_if(roots.begin(), roots.end(), [](float x) { return std::isnan(x); }) == 4);
  CHECK(std::vector{roots[0], roots[1], roots[6], roots[7], roots[8]} == std::vector<float>{1, 2, 0, 0, 1});
  CHECK_THROWS_AS(real_roots_batch_into({std::span(roots).first(8)}, rows, 3), std::invalid_argument);
  CHECK_THROWS_AS(real_roots_batch(rows, 4), std::invalid_argument);
  CHECK_THROWS_AS(real_roots_batch(rows, 3, 1, 0), std::invalid_argument);
  CHECK_THROWS_AS(real_roots_batch(rows, 3)[3], std::out_of_range);

  const auto stopped = real_roots_batch(rows, 3, 0, 9, {.progress = [](const Progress&) { return false; }});
  CHECK(stopped.status == Status::cancelled);
  CHECK(stopped[2].status == Status::cancelled);
  CHECK(real_roots_batch(std::vector<long double>(rows.begin(), rows.end()), 3)[0].roots.size() == 3);
}

}  // namespace
}  // namespace rootnet::test
