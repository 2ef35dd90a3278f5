#pragma once

#include "workload.hpp"

#include <cstddef>
#include <set>
#include <vector>

namespace bench {

struct Settings {
  std::set<std::size_t> degrees{};  ///< In place of each family's own.
  std::vector<Workload> file{};     ///< The user's polynomials, by degree, in place of the families.
  std::size_t judged_rows = 200;
  bool patient = false;
  bool smoke = false;
};

/// Reads the flags that Google Benchmark has left, and the file that they name. Throws if either is bad.
Settings read_settings(int count, char** arguments);

void print_usage();

}  // namespace bench
