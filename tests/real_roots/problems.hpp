#pragma once

// Seeded problems that aim at the weak spots of a real-root solver.

#include <real_roots/judge.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

namespace rootnet::test {

class Problems {
 public:
  Problems(std::optional<Basis> basis, bool in_float) : basis_(basis), in_float_(in_float) {}

  Problem next() {
    roots_ = {0.5};
    Terms c = coefficients();
    for (double& term : c) term = rounded(term);
    if (std::all_of(c.begin(), c.end(), [](double term) { return term == 0; })) c[0] = 1;
    const auto [low, high] = basis_ ? domain() : interval();
    return {basis_, c, rounded(low), rounded(high)};
  }

 private:
  using Terms = std::vector<double>;
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  Terms coefficients() {
    const int degree = below(200) == 0 ? 1 + below(24) : 1 + below(7);
    switch (below(9)) {
      case 0:
        return noise(degree, 0);
      case 1:  // sizes all over the range, and zeros
        return noise(std::min(degree, 5), in_float_ ? 15 : below(8) == 0 ? 150 : 20);
      case 2:  // exact tangencies, and roots on bounds and on the edges of cells
        return with_round_roots(degree);
      case 3: {  // the same, missed by a rounding error
        Terms c = with_round_roots(degree);
        c[static_cast<std::size_t>(below(static_cast<int>(c.size())))] *=
            1 + (below(5) - 2) * (in_float_ ? 0x1p-23 : 0x1p-52);
        return c;
      }
      case 4:
      case 5: {  // close pairs and triples, which rounding makes real or complex
        Terms c{1};
        for (int k = 0; k < degree; ++k) c = times(c, below(2) == 0 ? place() : roots_.back() + small());
        return c;
      }
      case 6: {  // roots next to the edges of cells, which lie a little beyond round numbers
        Terms c = noise(below(4), 0);
        const double overhang = below(2) == 0 ? 0 : (below(2) - 0.5) * std::ldexp(1.0, -12 - below(2));
        for (int k = below(3); k >= 0; --k) c = times(c, below(9) / 8.0 + overhang + small() * small());
        return c;
      }
      case 7: {  // a cluster far from zero, as for a distant torus
        Terms c{1};
        const double middle = basis_ ? place() : std::ldexp(gauss(), below(11));
        const double spread = std::ldexp(std::abs(middle), -below(14));
        for (int k = 0; k < std::min(degree + 1, 6); ++k) c = times(c, middle + spread * gauss());
        return c;
      }
      default:
        return below(100) == 0 ? long_terms() : noise(3 + below(3), 0);
    }
  }

  /// One or two sign changes, in few enough bits for the judge to be quick.
  Terms long_terms() {
    Terms c(static_cast<std::size_t>(33 + below(24)));
    const std::array changes{1 + below(8), below(2) == 0 ? 99 : 10 + below(20)};
    for (int k = 0; std::cmp_less(k, c.size()); ++k)
      c[static_cast<std::size_t>(k)] = k < changes[0] || k > changes[1] ? -below(40) : below(9);
    return c;
  }

  Terms noise(int degree, int orders) {
    Terms c(static_cast<std::size_t>(degree) + 1);
    for (double& term : c)
      term = orders > 0 && below(6) == 0 ? 0 : std::ldexp(gauss(), below(2 * orders + 1) - orders);
    return c;
  }

  Terms with_round_roots(int degree) {
    Terms c{1};
    for (int k = 0; k < std::min(degree, 6); ++k) {
      const double root =
          below(3) == 0 ? roots_.back() : (below(17) - 8) / (basis_ || below(2) == 0 ? 8.0 : 2.0);
      c = times(c, root);
      // Without their common factor the terms fit, so that the roots stay exact.
      std::int64_t common = 0;
      for (const double term : c)
        common = std::abs(term) < 0x1p48 ? std::gcd(common, std::llround(8 * term)) : 1;
      for (double& term : c) term = 8 * term / static_cast<double>(common);
    }
    return c;
  }

  /// A multiple of (t - root) times the series.
  Terms times(const Terms& c, double root) {
    roots_.push_back(root);
    const auto n = static_cast<double>(c.size());
    std::int64_t odds = 1;
    for (std::int64_t k = 1; k < 2 * std::ssize(c) && k < 16; k += 2) odds = std::lcm(odds, k);
    const double scale = basis_ == Basis::legendre && c.size() < 7 ? static_cast<double>(odds) : 1;
    Terms product(c.size() + 1);
    for (std::size_t i = 0; i < c.size(); ++i) {
      const auto k = static_cast<double>(i);
      if (basis_ == Basis::bernstein) {
        product[i] -= root * (n - k) * c[i] / (n > 6 ? n : 1);
        product[i + 1] += (1 - root) * (k + 1) * c[i] / (n > 6 ? n : 1);
        continue;
      }
      const double down = !basis_ || i == 0 ? 0 : basis_ == Basis::chebyshev ? 0.5 : scale / (2 * k + 1) * k;
      product[i] -= scale * root * c[i];
      product[i + 1] += (scale - down) * c[i];
      if (i > 0) product[i - 1] += down * c[i];
    }
    return product;
  }

  std::array<double, 2> interval() {
    const double root = roots_[static_cast<std::size_t>(below(static_cast<int>(roots_.size())))];
    const double other = std::ldexp(std::abs(gauss()), below(12) - 6);
    const std::array<std::array<double, 2>, 10> choices{{{-infinity, infinity},
                                                         {-infinity, infinity},
                                                         {0, 1},
                                                         {0, 1},
                                                         {-1, 1},
                                                         {0, infinity},
                                                         {root, root + other},
                                                         {-infinity, root},
                                                         {root, root},
                                                         {-other, 1e30}}};
    return choices[static_cast<std::size_t>(below(10))];
  }

  std::array<double, 2> domain() {
    if (below(2) == 0) return {basis_ == Basis::bernstein ? 0.0 : -1.0, 1};
    const double low = 10 * gauss();
    return {low, low + std::ldexp(1 + std::abs(gauss()), below(14) - 7)};
  }

  double rounded(double x) const {
    const volatile auto narrow =
        static_cast<float>(x);  // GCC 12 drops such a round trip when it vectorises a pair
    return in_float_ ? narrow : x;
  }

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  /// Near enough, and the same in every standard library.
  double gauss() { return 2 * (uniform() + uniform() + uniform()) - 3; }
  double place() { return basis_ == Basis::bernstein ? 1.2 * uniform() - 0.1 : 2.2 * uniform() - 1.1; }
  double small() { return std::ldexp(gauss(), -below(40)); }

  std::optional<Basis> basis_;
  bool in_float_;
  std::vector<double> roots_;
  std::mt19937_64 random_{14};
};

}  // namespace rootnet::test
