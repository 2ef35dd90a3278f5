// rootnet's calls that take one polynomial.

#include "contender.hpp"

#include <rootnet/roots/real_roots.hpp>
#include <rootnet/roots/solve.hpp>
#include <rootnet/roots/solver.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

using namespace rootnet;

template <class T>
std::vector<Polynomial<T>> polynomials(const Workload& workload) {
  std::vector<Polynomial<T>> all(workload.rows());
  for (std::size_t row = 0; row < all.size(); ++row) {
    all[row] = Polynomial<T>::from_ascending(workload.row<T>(row));
  }
  return all;
}

template <class Result>
Found deliver(const Result& result, Complex* out) {
  std::copy(result.roots.begin(), result.roots.end(), out);
  return result.status == Status::converged ? Found(result.roots.size()) : std::nullopt;
}

template <class Method, class T>
Factory plain_call(const Options& options = {}) {
  return [options](const Workload& workload) {
    return row_by_row(workload, [options, all = polynomials<T>(workload)](std::size_t row, Complex* out) {
      return deliver(solve<Method>(all[row], options), out);
    });
  };
}

ContenderPtr reused_solver(const Workload& workload) {
  return row_by_row(workload,
                    [&, solver = Solver<double>(workload.degree)](std::size_t row, Complex* out) mutable {
                      return deliver(solver.solve_ascending(workload.row<double>(row)), out);
                    });
}

template <std::size_t Degree>
Entry fixed_degree() {
  const auto make = [](const Workload& workload) {
    return row_by_row(workload, [&](std::size_t row, Complex* out) {
      std::array<double, Degree + 1> coefficients;
      std::copy_n(workload.row<double>(row).begin(), Degree + 1, coefficients.begin());
      return deliver(solve_ascending(coefficients), out);
    });
  };
  return {.name = "fixed_degree",
          .for_real = make,
          .min_degree = Degree,
          .max_degree = Degree,
          .promised_error = full_accuracy};
}

ContenderPtr warm_start(const Workload& workload) {
  auto all = polynomials<double>(workload);
  WarmStart start(solve(all.front()).roots);
  return row_by_row(workload, [all = std::move(all), start](std::size_t row, Complex* out) mutable {
    const auto result = solve(all[row], start);
    start.assign(result.roots);
    return deliver(result, out);
  });
}

ContenderPtr only_real_roots(const Workload& workload) {
  return row_by_row<double>(workload,
                            [all = polynomials<double>(workload)](std::size_t row, double* out) -> Found {
                              try {
                                const auto roots = real_roots(all[row]);
                                std::copy(roots.begin(), roots.end(), out);
                                return roots.size();
                              } catch (const std::runtime_error&) {
                                return std::nullopt;
                              }
                            });
}

template <class Method>
Entry plain_entry(const char* name, const Options& options = {}) {
  return {.name = name,
          .for_real = plain_call<Method, double>(options),
          .for_complex = plain_call<Method, Complex>(options),
          .slow_above = any_degree,
          .promised_error = options.accuracy == Accuracy::full ? std::optional(full_accuracy) : std::nullopt};
}

}  // namespace

Entries single_calls() {
  Entry two_threads = plain_entry<Aberth>("solve_2_threads", {.threads = 2});
  two_threads.min_degree = 1000;  // smaller solves are too short to share
  return {
      plain_entry<Aberth>("solve"),
      plain_entry<DurandKerner>("solve_dk"),
      plain_entry<Aberth>("backward_stable", {.accuracy = Accuracy::backward_stable}),
      two_threads,
      {.name = "solver", .for_real = reused_solver, .promised_error = full_accuracy},
      fixed_degree<2>(),
      fixed_degree<3>(),
      fixed_degree<4>(),
      fixed_degree<5>(),
      fixed_degree<10>(),
      fixed_degree<25>(),
      {.name = "warm_start", .for_real = warm_start, .promised_error = full_accuracy},
      {.name = "real_roots",
       .for_real = only_real_roots,
       .real_roots_only = true,
       .promised_error = full_accuracy},
  };
}

}  // namespace bench
