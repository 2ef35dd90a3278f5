// Regenerates the tables of the root paper; docs/root-paper.md discusses them.

#include "comparison.hpp"
#include "tables.hpp"

#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>

namespace {

int run(int argc, char** argv) {
  std::vector<std::size_t> degrees{5, 10, 15, 20, 25};
  paper::Sizes sizes;
  std::size_t family_size = 200;
  std::string only;

  CLI::App app(
      "Regenerates Tables 1 to 6 of the root paper, and compares Durand-Kerner with Aberth.\n"
      "The paper's own sizes take days on one core:\n"
      "  --samples 100000 --lm-epochs 5000 --lm-runs 20 --pso-runs 20");
  app.option_defaults()->always_capture_default();
  const CLI::Range count(1, 10'000'000);
  app.add_option("--degrees", degrees, "Degrees of the polynomials")->check(CLI::Range(3, 25));
  app.add_option("--samples", sizes.samples, "Polynomials per degree; 30% are for testing")
      ->check(CLI::Range(100, 1'000'000));
  app.add_option("--lm-epochs", sizes.lm_epochs, "Epochs per run of Levenberg-Marquardt")->check(count);
  app.add_option("--lm-runs", sizes.lm_runs, "Runs, of which the best is kept")->check(count);
  app.add_option("--pso-iterations", sizes.pso_iterations, "Iterations per run of the swarm")->check(count);
  app.add_option("--pso-runs", sizes.pso_runs, "Runs, of which the best is kept")->check(count);
  app.add_option("--threads", sizes.threads, "Runs at a time; 0 is one per core")->check(CLI::Range(0, 1024));
  app.add_option("--family-size", family_size, "Polynomials per family in the comparison")->check(count);
  app.add_option("--only", only, "Run one part")->check(CLI::IsMember({"cartesian", "polar", "comparison"}));
  CLI11_PARSE(app, argc, argv);

  const auto skips = [&](const char* part) { return !only.empty() && only != part; };
  const bool cartesian_learned = skips("cartesian") || paper::print_cartesian_tables(degrees, sizes);
  const bool polar_learned = skips("polar") || paper::print_polar_tables(degrees, sizes);
  const bool learned = cartesian_learned && polar_learned;
  const bool solved = skips("comparison") || paper::print_comparison(degrees, family_size);
  std::cout << "Processor time: " << paper::text(paper::cpu_seconds()) << " s\n";
  if (!learned) std::cerr << "At some degree neither network beat the mean. More samples may help.\n";
  if (!solved) std::cerr << "A solve did not converge.\n";
  return learned && solved ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
