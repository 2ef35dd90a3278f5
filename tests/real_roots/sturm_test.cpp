// Every solver against exact counts. ROOTNET_STURM_CASES sets the number of cases per basis and type.

#include <real_roots/problems.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <cstdlib>
#include <limits>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace rootnet::test {
namespace {

template <class Real, class Solution>
std::string objection_to(const Solution& solution, const Judge& judge) {
  using Limits = std::numeric_limits<Real>;
  if (solution.status != Status::converged) return std::string(to_string(solution.status));
  return judge.objection(Answer(solution), Limits::epsilon(), Limits::denorm_min());
}

template <class Real>
std::string check_polynomial(const Problem& problem) {
  const Judge judge(problem);
  const auto low = static_cast<Real>(problem.low);
  const auto high = static_cast<Real>(problem.high);
  const auto p = Polynomial<Real>::from_ascending(problem.coefficients);
  const auto alone = solve_real(p, low, high);
  if (std::string objection = objection_to<Real>(alone, judge); !objection.empty()) return objection;

  const std::optional<Real> first = first_root(p, low, high);
  if (first.has_value() == alone.roots.empty() ||
      (first && std::abs(*first - alone.roots[0]) > 2 * alone.radii[0]))
    return "first_root differs";

  std::vector<Real> rows(3 * problem.coefficients.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Real>(i % 5) - Real(1.7);
  for (std::size_t k = 0; k < problem.coefficients.size(); ++k) rows[rows.size() / 3 + k] = p[k];
  const auto batch = real_roots_batch(rows, problem.coefficients.size() - 1, low, high);
  return Answer(batch[1]) == Answer(alone) ? "" : objection_to<Real>(batch[1], judge);
}

template <Basis B, class Real>
std::string check_series(const Problem& problem) {
  const Series<B, Real> series(problem.coefficients, static_cast<Real>(problem.low),
                               static_cast<Real>(problem.high));
  return objection_to<Real>(solve_real(series), Judge(problem));
}

void check_all(std::optional<Basis> basis, bool in_float, std::string (*check)(const Problem&)) {
  const char* const asked = std::getenv("ROOTNET_STURM_CASES");
  const int cases = asked != nullptr ? std::stoi(asked) : 2000;
  Problems problems(basis, in_float);
  int failures = 0;
  for (int i = 0; i < cases && failures < 3; ++i) {
    const Problem problem = problems.next();
    const std::string objection = check(problem);
    if (objection.empty()) continue;
    ++failures;
    std::ostringstream text;
    text << "case " << i << (in_float ? " in float: " : ": ") << objection << std::hexfloat << " on ["
         << problem.low << ", " << problem.high << "] for";
    for (const double term : problem.coefficients) text << ' ' << term;
    MESSAGE(text.str());
  }
  CHECK(failures == 0);
}

template <Basis B>
void check_basis() {
  check_all(B, false, check_series<B, double>);
  check_all(B, true, check_series<B, float>);
}

TEST_CASE("polynomials agree with Sturm's counts") {
  check_all(std::nullopt, false, check_polynomial<double>);
  check_all(std::nullopt, true, check_polynomial<float>);
}

TEST_CASE("Chebyshev series agree with Sturm's counts") { check_basis<Basis::chebyshev>(); }
TEST_CASE("Legendre series agree with Sturm's counts") { check_basis<Basis::legendre>(); }
TEST_CASE("Bernstein series agree with Sturm's counts") { check_basis<Basis::bernstein>(); }

TEST_CASE("the judge objects to each kind of wrong answer") {
  const Judge judge({std::nullopt, {-2, 5, -4, 1}, 0, 3});  // (x - 1)^2 (x - 2)
  const auto verdict = [&](const RealRoots<double>& roots, const SmallVector<int, 16>& multiplicities,
                           double radius = 0) {
    const RealSolution<double> solution{Status::converged, roots, RealRoots<double>(roots.size(), radius),
                                        multiplicities};
    return objection_to<double>(solution, judge);
  };
  CHECK(verdict({1, 1, 2}, {2, 2, 1}).empty());
  CHECK(verdict({1, 1}, {2, 2}) == "a root is lost");
  CHECK(verdict({1, 2}, {1, 1}) == "a root stands too few times");
  CHECK(verdict({1, 1, 2}, {1, 1, 1}) == "a multiplicity is wrong");
  CHECK(verdict({1, 1, 2 + 0x1p-51}, {2, 2, 1}, 0x1p-52) == "a root is false, or outside its radius");
  CHECK(verdict({1, 1, 2}, {2, 2, 1}, 1e-14) == "a radius is too large");
}

}  // namespace
}  // namespace rootnet::test
