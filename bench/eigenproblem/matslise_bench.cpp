// solve_modes against Matslise (Baeyens and Van Daele), both to 1e-11 of max(1, |lambda|). solve_modes also
// gives eigenfunctions and error estimates; Matslise is only asked for eigenvalues.

#include "problems.hpp"

#include <matslise/liouville.h>
#include <matslise/matslise.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <vector>

namespace {

using namespace problems;

std::vector<double> by_matslise(const Named& named, int count, double tolerance) {
  const Problem& problem = named.problem;
  const auto start = [](const rootnet::BoundaryCondition<double>& end) {
    return matslise::Y<double>({end.beta, -end.alpha}, {0, 0});
  };
  const matslise::Domain<double> domain{problem.interval[0], problem.interval[1]};
  const auto pairs =
      named.is_normal_form
          ? matslise::Matslise<double>(problem.q, domain, tolerance)
                .eigenvaluesByIndex(0, count, start(problem.left), start(problem.right))
          : matslise::SturmLiouville<double>(problem.p, problem.q, problem.w, domain, tolerance)
                .eigenvaluesByIndex(0, count, start(problem.left), start(problem.right));
  std::vector<double> values;
  values.reserve(pairs.size());
  for (const auto& pair : pairs) values.push_back(pair.second);
  return values;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

void compare(int count) {
  constexpr double tight = 1e-12;
  std::printf("%d modes\n%-18s%10s%16s%22s%16s\n", count, "", "ms", "ratio at 1e-12", "at a tuned one",
              "its error");
  std::vector<double> ratios, tuned_ratios;
  for (const Named& named : textbook) {
    const auto reference = rootnet::solve_modes(named.problem, count, {.tolerance = tight}).eigenvalues;
    // The tuned tolerance is the loosest that meets the accuracy, which a user would not know in advance.
    double tuned = 1e-6;
    while (tuned > 2 * tight && largest_error(by_matslise(named, count, tuned), reference) > accuracy)
      tuned /= 10;
    const double ours =
        least_seconds([&] { return rootnet::solve_modes(named.problem, count, {.tolerance = accuracy}); });
    ratios.push_back(least_seconds([&] { return by_matslise(named, count, tight); }) / ours);
    tuned_ratios.push_back(least_seconds([&] { return by_matslise(named, count, tuned); }) / ours);
    std::printf("%-18s%10.3f%16.2f%14.2f (%.0e)%16.1e\n", named.name, 1e3 * ours, ratios.back(),
                tuned_ratios.back(), tuned, largest_error(by_matslise(named, count, tuned), reference));
  }
  std::printf("%-28s%16.2f%14.2f\n\n", "median", median(ratios), median(tuned_ratios));
}

}  // namespace

int main() try {
  compare(10);
  compare(50);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
