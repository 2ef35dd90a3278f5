#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <new>
#include <vector>

using namespace rootnet;
using namespace rootnet::test;

namespace {

std::atomic<std::size_t> allocated_bytes;

template <class Call>
std::size_t bytes_allocated_by(const Call& call) {
  const std::size_t before = allocated_bytes;
  call();
  return allocated_bytes - before;
}

}  // namespace

ROOTNET_NOINLINE void* operator new(std::size_t bytes) {
  allocated_bytes += bytes;
  if (void* const memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
ROOTNET_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
ROOTNET_NOINLINE void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete[](void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }

TEST_CASE("the real-time forms allocate nothing, however hard the polynomial") {
  const Options options{.accuracy = Accuracy::backward_stable};
  std::vector<double> graded = normal_rows(1, 20);
  for (std::size_t k = 0; k < graded.size(); ++k) graded[k] *= k % 3 == 1 ? 1e300 : 1e-5;
  const std::vector polynomials{RealPolynomial::from_ascending(normal_rows(1, 20)),
                                RealPolynomial::from_ascending(graded),
                                power(RealPolynomial::from_ascending({-1, 1}), 20),
                                power(RealPolynomial::from_ascending({0, 1, 1}), 10)};
  Solver<double> solver(20, options);
  WarmStart seeds(std::vector<double>(20, 1));
  for (const RealPolynomial& p : polynomials) {
    std::array<double, 21> fixed{};
    std::ranges::copy(p.coefficients(), fixed.begin());
    std::array<Status, 3> statuses{};
    CHECK(bytes_allocated_by([&] {
            statuses = {solver.solve(p).status, solver.solve(p, seeds).status,
                        solve_ascending(fixed, options).status};
            seeds.assign(solver.solve(p).roots);
          }) == 0);
    CHECK(std::ranges::count(statuses, Status::converged) == 3);
    CHECK(same_bits(solver.solve(p), solve(p, options)));
    CHECK(same_bits(solve_ascending(fixed, options), solve(p, options)));
  }
  CHECK(bytes_allocated_by([&] { solve(polynomials[2]); }) > 0);
}

TEST_CASE("the near-linear stage allocates nothing either") {
  const auto p = RealPolynomial::from_ascending(normal_rows(1, 3000));
  Solver<double> solver(p.degree(), {.accuracy = Accuracy::backward_stable});
  Status status = Status::invalid_input;
  CHECK(bytes_allocated_by([&] { status = solver.solve(p).status; }) == 0);
  CHECK(status == Status::converged);
}

TEST_CASE("a batch needs no memory that grows with its rows") {
  const auto bytes_for = [](std::size_t count) {
    const std::vector<double> rows = normal_rows(count, 4);
    std::vector<std::complex<double>> roots(4 * count);
    return bytes_allocated_by(
        [&] { solve_batch_into({.roots = roots}, rows, 4, {.accuracy = Accuracy::backward_stable}); });
  };
  CHECK(bytes_for(50'000) == bytes_for(50));
}
