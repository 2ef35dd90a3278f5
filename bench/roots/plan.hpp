#pragma once

// Which solvers meet which polynomials.

#include "families.hpp"
#include "workload.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace bench {

using Names = std::vector<std::string>;

inline Names operator+(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline const Names main_calls = {"solve", "solve_dk", "backward_stable", "batch_into", "real_roots"};
inline const Names more_calls = {"solver", "fixed_degree", "batch", "solve_2_threads"};
inline const Names peers = {"gsl",   "gsl_closed", "gsl_closed_real", "boost",          "boost_real",
                            "eigen", "lapack",     "mpsolve",         "mpsolve_classic"};
inline const Names all_solvers = main_calls + more_calls + peers;

struct Family {
  std::string name;
  void (*append_row)(Workload&, rootnet::Random&);
  std::vector<std::size_t> degrees;
  Names solvers = main_calls + peers;
  /// The rows at degree 5 and below: far more than a branch predictor can learn. Beyond that there are
  /// fewer, so that a pass takes about the same time at any degree.
  std::size_t most_rows = 8192;

  bool is_complex() const { return append_row == families::normal_complex; }

  Workload generate(std::size_t degree, std::size_t row_limit) const {
    const std::size_t rows = std::min({1 + most_rows * 25 / (degree * degree), most_rows, row_limit});
    rootnet::Random random(degree);
    Workload workload{.degree = degree};
    for (std::size_t row = 0; row < rows; ++row) append_row(workload, random);
    return workload;
  }
};

inline std::vector<Family> planned_families() {
  using namespace families;
  constexpr std::size_t hard_rows = 2048;
  const std::vector<std::size_t> long_degrees = {10'000, 100'000, 1'000'000};
  return {
      {"normal", normal, {2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 50, 100, 250, 1000, 2000, 10'000}, all_solvers},
      {"uniform", uniform, {3, 5, 10, 25, 100}},
      {"complex", normal_complex, {2, 3, 4, 5, 10, 25, 100}},
      {"real_rooted", real_rooted, {2, 3, 4, 5, 10, 20}},
      {"fir_hamming", fir_hamming, {16, 64, 256}},
      {"fir_blackman", fir_blackman, {16, 64, 128}},
      {"butterworth", butterworth, {4, 8, 16}},
      {.name = "clustered", .append_row = clustered, .degrees = {4, 10, 20, 50}, .most_rows = hard_rows},
      {.name = "ill_conditioned",
       .append_row = ill_conditioned,
       .degrees = {10, 20, 50, 100},
       .most_rows = hard_rows},
      {.name = "multiple", .append_row = multiple, .degrees = {4, 10, 20}, .most_rows = hard_rows},
      {"sweep", sweep, {4, 10, 25, 100}, {"solve", "warm_start", "gsl"}},
      {"float", normal_float, {3, 4, 10, 25}, {"batch_into", "batch_float", "gsl"}},
      {"bulk", normal, {4, 10, 25}, {"batch", "batch_into", "batch_2_threads"}, 262'144},
      {"long", normal, long_degrees, {"solve"}},
      {"long_complex", normal_complex, long_degrees, {"solve"}},
      {"long_burst", burst, long_degrees, {"solve"}},
  };
}

}  // namespace bench
