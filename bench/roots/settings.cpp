// The suite's own flags, and the user's file, which is read as the rootnet command reads it.

#include "settings.hpp"

#include <cli/input.hpp>
#include <rootnet/roots/options.hpp>
#include <toolkit/numbers.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <limits>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {
namespace {

struct Flags {
  Settings settings;
  std::string path;
  toolkit::ReadOptions read{.round = true};
  CLI::App app{"Times and judges root finders. Benchmarks are named family/degree/solver.", "bench_roots"};

  Flags() {
    CLI::Option* file =
        app.add_option("--file", path, "Run these polynomials, one per line, not the families");
    cli::add_read_options(app, read);
    app.add_flag("--mixed-degrees", read.mixed_degrees, "The file's rows may differ in length");
    app.add_option("--degree", settings.degrees, "Run the families at these degrees, not their own")
        ->check(CLI::Range(std::size_t{1}, rootnet::max_degree))
        ->excludes(file);
    app.add_option("--judged", settings.judged_rows, "How many polynomials of each case get reference roots")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()))
        ->capture_default_str();
    app.add_flag("--patient", settings.patient, "Also run peers, and the judge, where they take minutes");
    app.add_flag("--smoke", settings.smoke, "A few small polynomials of each family, as a test");
    app.footer(
        "Google Benchmark's flags work too: --benchmark_filter=REGEX, --benchmark_list_tests,\n"
        "--benchmark_out=FILE.json and the rest.");
  }
};

/// Keeps the coefficients complex only if one of them is.
Workload make_workload(std::size_t degree, std::vector<Complex> coefficients) {
  if (std::ranges::any_of(coefficients, [](Complex a) { return a.imag() != 0; })) {
    return {.degree = degree, .complex = std::move(coefficients)};
  }
  Workload workload{.degree = degree};
  for (const Complex a : coefficients) workload.real.push_back(a.real());
  return workload;
}

std::vector<Workload> read_file(const std::string& path, const toolkit::ReadOptions& options) {
  std::map<std::size_t, std::vector<Complex>> by_degree;
  cli::Input({path}).read(options, [&](const toolkit::Rows& rows) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
      std::vector<Complex> row = toolkit::rounded(rows[index]);
      while (!row.empty() && row.back() == 0.0) row.pop_back();
      if (row.size() < 2) {
        throw std::invalid_argument(path + ": polynomial " + std::to_string(rows.first() + index + 1) +
                                    " is a constant, so there is nothing to time");
      }
      std::vector<Complex>& coefficients = by_degree[row.size() - 1];
      coefficients.insert(coefficients.end(), row.begin(), row.end());
    }
  });
  std::vector<Workload> workloads;
  workloads.reserve(by_degree.size());
  for (auto& [degree, coefficients] : by_degree)
    workloads.push_back(make_workload(degree, std::move(coefficients)));
  return workloads;
}

}  // namespace

Settings read_settings(int count, char** arguments) {
  Flags flags;
  flags.app.parse(count, arguments);
  if (flags.app.count("--file") > 0) flags.settings.file = read_file(flags.path, flags.read);
  return std::move(flags.settings);
}

void print_usage() { std::cout << Flags().app.help(); }

}  // namespace bench
