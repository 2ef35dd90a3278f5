// Piecewise constant coefficients, against their transfer matrices.

#include "support.hpp"

#include <rootnet/core/random.hpp>

namespace rootnet::test {
namespace {

/// Layers from x = 0, each up to its `end`.
struct Stack {
  struct Slab {
    double end, p, q, w;
  };
  std::vector<Slab> slabs;
  BoundaryCondition<double> left{}, right{};

  [[nodiscard]] Problem problem() const {
    const auto field = [this](double Slab::* member) {
      return [this, member](double x) {
        return *std::ranges::upper_bound(slabs.begin(), slabs.end() - 1, x, {}, &Slab::end).*member;
      };
    };
    return {field(&Slab::p), field(&Slab::q), field(&Slab::w), {0, slabs.back().end}, left, right};
  }

  /// Whether lambda is above eigenvalue k, by the zeros and the final angle of the solution from the left.
  [[nodiscard]] bool is_above(double k, long double lambda) const {
    const long double half_turn = std::acos(-1.0L);
    long double y = std::abs(left.beta);
    long double flux = left.beta == 0 ? 1 : -slabs[0].p * y * left.alpha / left.beta;
    long double zeros = 0;
    long double x = 0;
    for (const auto [end, p, q, w] : slabs) {
      const long double rate = std::sqrt(std::abs(lambda * w - q) / p);
      if (lambda * w > q) {
        const long double angle = std::atan2(y, flux / (p * rate)) + rate * (end - x);
        zeros += std::floor(angle / half_turn);
        y = std::sin(std::fmod(angle, half_turn));
        flux = std::cos(std::fmod(angle, half_turn)) * p * rate;
      } else {
        const long double reach = rate > 0 ? std::tanh(rate * (end - x)) / rate : end - x;
        const long double next = y + reach * flux / p;
        flux += p * rate * rate * reach * y;
        y = std::abs(next);
        if (next < 0) flux = -flux;
        if (next < 0) ++zeros;
      }
      x = end;
    }
    if (zeros != k) return zeros > k;
    return right.beta != 0 && flux < -slabs.back().p * y * right.alpha / right.beta;
  }

  double operator()(double k) const {
    long double low = -1e20L;
    long double high = 1e20L;
    for (int step = 0; step < 160; ++step) {
      const long double middle = (low + high) / 2;
      (is_above(k, middle) ? high : low) = middle;
    }
    return static_cast<double>(low);
  }

  void check(std::size_t count = 10) const { check_modes(problem(), *this, {0, count}, {}); }
};

TEST_CASE("jumps are found whether or not they are declared") {
  const Stack stack{{{0.3, 1, 0, 1}, {1, 4, 0, 9}}};
  Problem problem = stack.problem();
  const std::size_t pieces = check_modes(problem, stack).pieces;
  problem.breakpoints = {1, 0.3, 0.1 * 3, 0};
  CHECK(check_modes(problem, stack).pieces == pieces);
}

TEST_CASE("random stacks with Robin ends") {
  Random random(1);
  const auto decades = [&](double low, double high) { return std::pow(10, random.uniform(low, high)); };
  for (int trial = 0; trial < 60; ++trial) {
    CAPTURE(trial);
    Stack stack{{}, {random.normal(), random.normal()}, {random.normal(), trial % 2 * 1.0}};
    double x = 0;
    for (std::size_t count = 2 + random.below(6); count > 0; --count) {
      stack.slabs.push_back(
          {x += decades(-2, 0), decades(-2, 2), random.normal() * decades(-1, 5), decades(-2, 2)});
    }
    stack.check();
  }
}

TEST_CASE("a square well a thousandth of the interval wide is found anywhere") {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const double from = trial < 3 ? 0.4995 * trial : random.uniform(0, 0.999);
    const double depth = std::pow(10, random.uniform(-3, 7));
    CAPTURE(from);
    CAPTURE(depth);
    Stack{{{from, 1, 0, 1}, {from + 1e-3, 1, -depth, 1}, {1, 1, 0, 1}}}.check(3);
  }
}

TEST_CASE("a well is found inside a wall that no other mode enters") {
  Stack{{{0.2, 1, 0, 1}, {0.9, 1, 1e6, 1}, {0.901, 1, -1e7, 1}, {1, 1, 1e6, 1}}}.check();
}

TEST_CASE("more scan points find a narrower well") {
  const Stack stack{{{0.4321, 1, 0, 1}, {0.43211, 1, -1e5, 1}, {1, 1, 0, 1}}};
  check_modes(stack.problem(), stack, {0, 3}, {.scan_points = 200'000});
}

TEST_CASE("extreme jumps") {
  Stack{{{0.3, 1, 1e12, 1}, {0.6, 1, 0, 1}, {1, 1, 1e8, 1}}}.check();
  Stack{{{0.3, 1e8, 0, 1}, {0.6, 1e-4, 0, 1e3}, {1, 1, 0, 1e-6}}, Neumann{}, Neumann{}}.check();
  Stack{{{0.3, 1, 0, 1}, {1, 1 + 1e-8, 0, 1}}}.check();
}

TEST_CASE("jumps beyond the outermost Gauss points") {
  Stack{{{1e-10, 1e-6, 0, 1}, {1, 1, 0, 1}}}.check();
  Stack{{{1e-5, 1e-2, 0, 1}, {0.500001, 1, 0, 1}, {1 - 1e-7, 2, 0, 1}, {1, 1e-2, 0, 1}}}.check();
}

TEST_CASE("three hundred layers") {
  Stack stack;
  for (int i = 1; i <= 300; ++i) stack.slabs.push_back({i / 300.0, 1.0 + i % 2, 0, 1.0 + i % 3});
  stack.check(4);
}

TEST_CASE("attracting ends bind a pair of surface states") {
  for (const double pull : {1e-8, 30.0, 1e4, -1e12}) {
    CAPTURE(pull);
    const auto by_parity = [&](double k) {
      const double odd = std::fmod(k, 2);
      return Stack{{{0.5, 1, 0, 1}}, {pull, 1}, {odd, 1 - odd}}(std::floor(k / 2));
    };
    check_modes({.left = {pull, 1}, .right = {-pull, 1}}, by_parity);
  }
}

}  // namespace
}  // namespace rootnet::test
