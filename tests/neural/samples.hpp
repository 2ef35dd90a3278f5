#pragma once

#include <rootnet/core/random.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace samples {

inline std::vector<double> uniform_rows(std::size_t count, std::size_t degree, std::uint64_t seed) {
  rootnet::Random random(seed);
  std::vector<double> rows(count * (degree + 1));
  for (double& a : rows) a = random.uniform();
  return rows;
}

template <class Batch>
double mean_sweeps(const Batch& batch) {
  double sum = 0;
  for (const auto result : batch) sum += result.sweeps;
  return sum / static_cast<double>(batch.size());
}

template <class Batch>
double declined_share(const Batch& batch) {
  double sum = 0;
  for (const auto result : batch) sum += result.seeds_declined;
  return sum / static_cast<double>(batch.size());
}

}  // namespace samples
