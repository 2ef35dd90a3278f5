// Trains a network to seed Durand-Kerner, checks the roots against published ones, and races the seeders.

#include <rootnet/neural.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

namespace {

using namespace rootnet;
using Complex = std::complex<double>;

constexpr std::size_t paper_degree = 5;

struct Published {
  std::array<double, paper_degree + 1> coefficients;  // ascending
  std::array<Complex, paper_degree> roots;
};

// Tables A1 and A2 of "A Neural Network-Based Approach for Approximating Arbitrary Roots of Polynomials",
// with two misprinted signs put right: the real root of row 2, and the second imaginary part of row 5.
constexpr std::array<Published, 5> tables{{
    {{0.6489, 0.5608, 0.0764, 0.9170, 0.6737, 0.0856},
     {{{-6.1207, 0}, {-1.8031, 0}, {-0.8277, 0}, {0.4406, -0.7973}, {0.4406, 0.7973}}}},
    {{0.1398, 0.8675, 0.6737, 0.7915, 0.6805, 0.3244},
     {{{-1.1952, -0.8191}, {-1.1952, 0.8191}, {-0.1822, 0}, {0.2375, -1.0345}, {0.2375, 1.0345}}}},
    {{0.8254, 0.8206, 0.5198, 0.7785, 0.8128, 0.0229},
     {{{-34.5703, 0}, {-0.8836, -0.4828}, {-0.8836, 0.4828}, {0.4004, -0.9324}, {0.4004, 0.9324}}}},
    {{0.1884, 0.4211, 0.5824, 0.0200, 0.9023, 0.7577},
     {{{-1.4203, 0}, {-0.3379, -0.3584}, {-0.3379, 0.3584}, {0.4527, -0.7189}, {0.4527, 0.7189}}}},
    {{0.4004, 0.5791, 0.8399, 0.8190, 0.9042, 0.2391},
     {{{-2.9534, 0}, {-0.6260, -0.5992}, {-0.6260, 0.5992}, {0.2114, -0.8430}, {0.2114, 0.8430}}}},
}};

std::vector<double> random_rows(std::size_t count, std::size_t degree, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> rows(count * (degree + 1));
  for (double& a : rows) a = random.uniform();
  return rows;
}

NeuralSeeds train_with_progress(std::size_t degree) {
  constexpr std::size_t marks = 30;
  std::cout << "Training seeds for degree " << std::setw(2) << degree << ' ' << std::flush;
  const auto show = [](const Progress& progress) {
    if (progress.done % (progress.total / marks) == 0) std::cout << '.' << std::flush;
    return true;
  };
  Adam brief = seed_optimizer_for(degree);
  brief.max_iterations = 12'000;
  const NeuralSeeds seeds = train_seeds(random_rows(50'000, degree, 1), degree, {.progress = show}, brief);
  std::cout << std::setprecision(1) << " saves " << seeds.report().sweeps_saved() << " of "
            << seeds.report().polygon_sweeps << " sweeps\n";
  return seeds;
}

/// The tables have four decimals. Rounding a_k moves a root z by up to half a unit times |z^k / p'(z)|.
double allowed_difference(const Polynomial<double>& p, Complex z) {
  constexpr double half_unit = 0.5e-4;
  double powers = 0;
  for (std::size_t k = 0; k <= p.degree(); ++k) powers += std::pow(std::abs(z), static_cast<double>(k));
  return half_unit * (powers / std::abs(p.derivative()(z)) + std::abs(Complex(1, 1)));
}

bool agrees_with_tables(const NeuralSeeds& seeds) {
  std::cout << "\nThe roots of Table A1, by solve_dk with those seeds:\n" << std::setprecision(4);
  bool all_agree = true;
  for (const Published& row : tables) {
    const auto p = Polynomial<double>::from_ascending(row.coefficients);
    const auto result = solve_dk(p, seeds);
    bool agrees = result.status == Status::converged;
    for (std::size_t i = 0; i < paper_degree; ++i) {
      const Complex z = result.roots[i];
      agrees = agrees && std::abs(z - row.roots[i]) <= allowed_difference(p, z);
      std::cout << std::setw(9) << z.real() << std::showpos << z.imag() << std::noshowpos << 'i';
    }
    std::cout << (agrees ? "  as in Table A2\n" : "  NOT as in Table A2\n");
    all_agree = all_agree && agrees;
  }
  return all_agree;
}

template <class Seeds>
bool race(const std::string& name, const Seeds& seeds, const std::vector<double>& rows, std::size_t degree) {
  using Clock = std::chrono::steady_clock;
  const auto batch = solve_batch<DurandKerner>(rows, degree, seeds);
  double sweeps = 0;
  double worst_error = 0;
  for (const auto result : batch) {
    sweeps += result.sweeps;
    for (std::size_t i = 0; i < result.roots.size(); ++i)
      worst_error = std::max(worst_error, result.radii[i] / std::abs(result.roots[i]));
  }
  std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
  for (int round = 0; round < 5; ++round) {
    const auto start = Clock::now();
    solve_batch<DurandKerner>(rows, degree, seeds);
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  const auto count = static_cast<double>(batch.size());
  std::cout << "  " << std::left << std::setw(16) << name << std::right << std::setprecision(1)
            << std::setw(6) << sweeps / count << std::setprecision(2) << std::setw(15) << best.count() / count
            << std::scientific << std::setprecision(1) << std::setw(30) << worst_error << std::fixed << '\n';
  return batch.status == Status::converged && worst_error <= 4 * std::numeric_limits<double>::epsilon();
}

}  // namespace

int main() try {
  std::cout << std::fixed;
  const bool agrees = agrees_with_tables(train_with_progress(paper_degree));

  constexpr std::size_t degree = 15;
  std::cout << '\n';
  const NeuralSeeds seeds = train_with_progress(degree);
  const std::vector<double> fresh = random_rows(10'000, degree, 2);
  std::cout << "\nDurand-Kerner on 10,000 fresh polynomials of degree " << degree << ", per polynomial:\n"
            << "  seeds           sweeps   microseconds   worst proved relative error\n";
  const bool cauchy = race("Cauchy's circle", CauchySeeds{}, fresh, degree);
  const bool polygon = race("Newton polygon", NewtonPolygonSeeds{}, fresh, degree);
  const bool neural = race("neural network", seeds, fresh, degree);
  return agrees && cauchy && polygon && neural ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
