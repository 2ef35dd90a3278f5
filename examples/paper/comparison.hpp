#pragma once

// What the paper leaves as future work: Durand-Kerner against Aberth, from every seeder, on random and
// on special polynomials. These runs use the library's solver, to full proved accuracy.

#include "report.hpp"

#include <rootnet/rootnet.hpp>

#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <string>
#include <vector>

namespace paper {

using namespace rootnet;

struct Family {
  std::string name;
  std::function<Polynomial<double>(std::size_t degree, Random&)> draw;
};

/// `term(k, n, c)` gives coefficient or root k at degree n, where c is uniform on [1, 2] for each polynomial.
inline std::vector<Family> families() {
  using Term = double (*)(double k, double n, double c, Random&);
  const auto terms = [](std::size_t count, std::size_t degree, Term term, Random& random) {
    const double c = random.uniform(1, 2);
    std::vector<double> values(count);
    for (std::size_t k = 0; k < count; ++k)
      values[k] = term(static_cast<double>(k), static_cast<double>(degree), c, random);
    return values;
  };
  const auto coefficients = [=](Term term) {
    return [=](std::size_t n, Random& random) {
      return Polynomial<double>::from_ascending(terms(n + 1, n, term, random));
    };
  };
  const auto roots = [=](Term term) {
    return [=](std::size_t n, Random& random) {
      return Polynomial<double>::from_roots(terms(n, n, term, random));
    };
  };
  using std::numbers::pi;
  return {
      {"U[0,1]", coefficients([](double, double, double, Random& random) { return 1 - random.uniform(); })},
      {"N(0,1)", coefficients([](double, double, double, Random& random) { return random.normal(); })},
      {"z^n - c", coefficients([](double k, double n, double c, Random&) {
         return k == 0 ? -c : k == n ? 1.0 : 0.0;
       })},
      {"Chebyshev",
       roots([](double k, double n, double c, Random&) { return c * std::cos(pi * (k + 0.25) / n); })},
      {"Wilkinson", roots([](double k, double n, double c, Random&) { return c * (k + 1) / n; })},
      {"Double roots",
       roots([](double k, double n, double c, Random&) { return c * (std::floor(k / 2) * 4 / n - 0.99); })},
  };
}

/// Means over a family.
struct Effort {
  double sweeps = 0;
  double microseconds = 0;
  double rescued = 0;  ///< The share that needed the safety net.
  bool converged = true;
};

template <class Method, class SeedsFor>
Effort measure(const std::vector<Polynomial<double>>& polynomials, const SeedsFor& seeds_for) {
  const double share = 1 / static_cast<double>(polynomials.size());
  Effort effort;
  effort.microseconds = microseconds_each(polynomials.size(), [&] {
    for (std::size_t s = 0; s < polynomials.size(); ++s) {
      const auto result = solve<Method>(polynomials[s], seeds_for(s));
      effort.sweeps += share * result.sweeps;
      effort.rescued += result.used_safety_net ? share : 0;
      effort.converged = effort.converged && result.status == Status::converged;
    }
  });
  return effort;
}

/// The roots of each polynomial after its coefficients have moved by about 0.1%.
inline std::vector<WarmStart> warm_starts(const std::vector<Polynomial<double>>& polynomials,
                                          Random& random) {
  std::vector<WarmStart> starts;
  for (const Polynomial<double>& p : polynomials) {
    std::vector<double> nearby(p.coefficients().begin(), p.coefficients().end());
    for (double& coefficient : nearby) coefficient *= 1 + 1e-3 * random.normal();
    starts.emplace_back(solve(Polynomial<double>::from_ascending(nearby)).roots);
  }
  return starts;
}

/// Prints the comparison. Returns whether every solve converged.
inline bool print_comparison(std::span<const std::size_t> degrees, std::size_t family_size) {
  constexpr std::size_t regressor_samples = 5000;
  const std::vector<std::string> columns{"Family",    "Degree",     "Cauchy",    "Polygon",
                                         "Regressor", "Pretrained", "Warm start"};
  Table sweeps("Sweeps, Durand-Kerner / Aberth (* where over 5% needed the safety net)", columns);
  Table times("Microseconds, Durand-Kerner / Aberth", columns);
  bool converged = true;
  for (const std::size_t degree : degrees) {
    RegressorOptions options;
    options.training.progress =
        progress_of("Degree " + std::to_string(degree) + ": Durand-Kerner against Aberth");
    const RootRegressor regressor = train_regressor(uniform_rows(regressor_samples, degree), degree,
                                                    LevenbergMarquardt{.max_iterations = 30}, options)
                                        .regressor;
    for (const Family& family : families()) {
      Random random(0);
      std::vector<Polynomial<double>> polynomials(family_size);
      for (Polynomial<double>& p : polynomials) p = family.draw(degree, random);
      const std::vector<WarmStart> starts = warm_starts(polynomials, random);

      std::vector<std::string> sweep_cells{family.name, std::to_string(degree)};
      std::vector<std::string> time_cells = sweep_cells;
      const auto compare = [&](const auto& seeds_for) {
        const Effort dk = measure<DurandKerner>(polynomials, seeds_for);
        const Effort aberth = measure<Aberth>(polynomials, seeds_for);
        const auto marked = [](const Effort& effort) {
          return text(effort.sweeps) + (effort.rescued > 0.05 ? "\\*" : "");
        };
        sweep_cells.push_back(marked(dk) + " / " + marked(aberth));
        time_cells.push_back(text(dk.microseconds) + " / " + text(aberth.microseconds));
        converged = converged && dk.converged && aberth.converged;
      };
      compare([](std::size_t s) { return CauchySeeds{s}; });
      compare([](std::size_t) { return NewtonPolygonSeeds{}; });
      compare([&](std::size_t) -> const RootRegressor& { return regressor; });
      compare([&seeds = pretrained_seeds(degree)](std::size_t) -> const NeuralSeeds& { return seeds; });
      compare([&](std::size_t s) -> const WarmStart& { return starts[s]; });
      sweeps.add(sweep_cells);
      times.add(time_cells);
    }
  }
  sweeps.print();
  times.print();
  return converged;
}

}  // namespace paper
