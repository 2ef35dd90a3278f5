// What against_numpy.py holds a batch from Python against: prints the least seconds that `solve_batch` takes
// on a million random rows of degree 10.

#include <rootnet/roots.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <limits>
#include <random>
#include <vector>

int main() try {
  constexpr std::size_t degree = 10;
  std::vector<double> rows(1'000'000 * (degree + 1));
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  for (double& a : rows) a = normal(engine);

  double least = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    if (rootnet::solve_batch(rows, degree).status != rootnet::Status::converged) return 1;
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%g\n", least);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
