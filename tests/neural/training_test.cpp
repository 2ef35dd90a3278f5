#include "samples.hpp"

#include <rootnet/neural.hpp>
#include <rootnet/optimize.hpp>

#include <doctest/doctest.h>

#include <complex>
#include <limits>
#include <vector>

using namespace rootnet;

namespace {

constexpr Adam brief_adam{.max_iterations = 1000, .learning_rate = 1e-2};

}  // namespace

TEST_CASE("trained seeds save sweeps on unseen rows, as their report says") {
  constexpr std::size_t degree = 10;
  const NeuralSeeds seeds = train_seeds(samples::uniform_rows(20'000, degree, 1), degree, {.factors = false},
                                        Adam{.max_iterations = 5000});
  const std::vector<double> unseen = samples::uniform_rows(2000, degree, 2);
  const double neural = samples::mean_sweeps(solve_batch<DurandKerner>(unseen, degree, seeds));
  const double polygon = samples::mean_sweeps(solve_batch<DurandKerner>(unseen, degree));
  CHECK(polygon > 1.6 * neural);
  CHECK(neural < 5.3);
  CHECK(neural < polygon - 2);

  const SeedReport& report = seeds.report();
  CHECK(report.training_rows == 18'000);
  CHECK(report.held_out_rows == 2000);
  CHECK(report.neural_sweeps == doctest::Approx(neural).epsilon(0.05));
  CHECK(report.polygon_sweeps == doctest::Approx(polygon).epsilon(0.05));
  CHECK(report.declined_share < 0.01);

  std::vector<double> with_signs = unseen;
  for (double& a : with_signs) a -= 0.5;
  CHECK(samples::declined_share(solve_batch<DurandKerner>(with_signs, degree, seeds)) > 0.95);
}

TEST_CASE("a real family of conjugate pairs also learns its factors, at any scale") {
  constexpr std::size_t degree = 8;
  for (const double scale : {1.0, 4.0}) {
    Random random(4);
    std::vector<double> rows;
    for (int row = 0; row < 2000; ++row) {
      std::vector<std::complex<double>> roots;
      for (int i = 0; i < 4; ++i) {
        roots.push_back(
            std::polar(scale * random.uniform(0.8, 1), 0.4 + 0.7 * i + random.uniform(-0.1, 0.1)));
        roots.push_back(std::conj(roots.back()));
      }
      const auto p = Polynomial<double>::from_roots(roots);
      rows.insert(rows.end(), p.coefficients().begin(), p.coefficients().end());
    }
    const NeuralSeeds seeds = train_seeds(rows, degree, {}, brief_adam);
    CHECK(seeds.sweeps_batches());
    CHECK(seeds.report().neural_sweeps < 4.5);
  }
  const auto real_roots = Polynomial<double>::from_roots({1, 2, 3, 4, 5});
  CHECK_FALSE(train_seeds(real_roots.coefficients(), 5, {}, Adam{.max_iterations = 1}).sweeps_batches());
}

TEST_CASE("a complex family is learned, whatever the phase of each row") {
  constexpr std::size_t degree = 6;
  const auto draw = [](std::size_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<std::complex<double>> rows;
    for (std::size_t row = 0; row < count; ++row) {
      std::vector<std::complex<double>> roots;
      for (std::size_t i = 0; i < degree; ++i) {
        const double centre = 0.5 * static_cast<double>(i);
        roots.emplace_back(centre + random.uniform(-0.1, 0.1),
                           1 - centre * centre + random.uniform(-0.1, 0.1));
      }
      const auto p =
          Polynomial<std::complex<double>>::from_roots(roots) * std::polar(1.0, random.uniform(0, 7));
      rows.insert(rows.end(), p.coefficients().begin(), p.coefficients().end());
    }
    return rows;
  };
  const NeuralSeeds seeds = train_seeds(draw(4000, 1), degree, {}, brief_adam);
  const auto unseen = draw(300, 2);
  const auto neural = solve_batch<DurandKerner>(unseen, degree, seeds);
  CHECK(neural.status == Status::converged);
  CHECK(samples::declined_share(neural) < 0.03);
  CHECK(samples::mean_sweeps(solve_batch<DurandKerner>(unseen, degree)) > 2 * samples::mean_sweeps(neural));
}

TEST_CASE("every optimizer trains seeds") {
  constexpr std::size_t degree = 5;
  const std::vector<double> rows = samples::uniform_rows(600, degree, 3);
  const auto sweeps = [&](const auto& optimizer) {
    return train_seeds(rows, degree, {.hidden_units = {8}, .held_out_share = 0.5, .factors = false},
                       optimizer)
        .report()
        .neural_sweeps;
  };
  const double untrained = sweeps(Adam{.max_iterations = 0});
  CHECK(sweeps(brief_adam) < 0.7 * untrained);
  CHECK(sweeps(Bfgs{.max_iterations = 100}) < 0.7 * untrained);
  CHECK(sweeps(LevenbergMarquardt{.max_iterations = 30}) < 0.7 * untrained);
  CHECK(sweeps(BayesianRegularization{.max_iterations = 40}) < 0.7 * untrained);
  CHECK(sweeps(ParticleSwarm{.max_iterations = 300}) < 0.95 * untrained);
}

TEST_CASE("the largest degree and the widest layer train and run") {
  const NeuralSeeds seeds = train_seeds(samples::uniform_rows(200, max_seed_degree, 4), max_seed_degree,
                                        {.hidden_units = {max_seed_units, 3}}, Adam{.max_iterations = 2});
  const auto batch =
      solve_batch<DurandKerner>(samples::uniform_rows(20, max_seed_degree, 4), max_seed_degree, seeds);
  CHECK(batch.status == Status::converged);
  CHECK(samples::declined_share(batch) < 0.5);
}

TEST_CASE("a family of one polynomial is learned") {
  const std::vector<double> row{-6, 11, -6, 1};
  const NeuralSeeds seeds = train_seeds(row, 3, {}, brief_adam);
  auto points = starting_points(Polynomial<double>::from_ascending(row), seeds);
  std::ranges::sort(points, {}, [](const auto& z) { return z.real(); });
  CHECK_FALSE(solve_batch<DurandKerner>(row, 3, seeds)[0].seeds_declined);
  for (std::size_t i = 0; i < 3; ++i) CHECK(std::abs(points[i] - static_cast<double>(i + 1)) < 1e-2);
}

TEST_CASE("unusable rows are skipped and counted, and change nothing else") {
  const std::vector<double> good = samples::uniform_rows(100, 3, 5);
  std::vector<double> rows{
      0, 0, 0, 0, 1, 2, 3, 0, 0, 1, 2, 3, 1e-30, 1, 1, 1, 1, std::numeric_limits<double>::quiet_NaN(), 1, 1};
  rows.insert(rows.end(), good.begin(), good.end());
  const NeuralSeeds seeds = train_seeds(rows, 3, {}, Adam{.max_iterations = 20});
  CHECK(seeds.report().skipped_rows == 5);
  CHECK(seeds.model().network == train_seeds(good, 3, {}, Adam{.max_iterations = 20}).model().network);
}

TEST_CASE("training shows its progress and can be cancelled") {
  Progress last;
  const auto stop_early = [&](const Progress& progress) { return (last = progress).done < 10; };
  const NeuralSeeds seeds = train_seeds(samples::uniform_rows(500, 5, 6), 5, {.progress = stop_early});
  CHECK(last.done == 10);
  CHECK(last.total == 2 * seed_optimizer_for(5).max_iterations);
  CHECK(last.cost > 0);
  CHECK(seeds.report().cancelled);
}

TEST_CASE("training that diverges gives no seeds") {
  CHECK_THROWS_WITH_AS(train_seeds(samples::uniform_rows(200, 5, 6), 5, {}, Adam{.learning_rate = 1e30}),
                       doctest::Contains("diverged"), std::runtime_error);
}

TEST_CASE("train_seeds refuses bad input") {
  const std::vector<double> rows = samples::uniform_rows(30, 3, 7);
  const auto refused = [](const char* message, const std::vector<double>& values, std::size_t degree,
                          const SeedOptions& options = {}) {
    CHECK_THROWS_WITH_AS(train_seeds(values, degree, options), doctest::Contains(message),
                         std::invalid_argument);
  };
  refused("degree is 2", rows, 2);
  refused("degree is 101", rows, 101);
  refused("whole rows", rows, 6);
  refused("usable rows is 0", {}, 3);
  refused("usable rows is 0", {0, 1, 2, 3}, 3);
  refused("held_out_share is 1", rows, 3, {.held_out_share = 1});
  refused("layer is 0", rows, 3, {.hidden_units = {0}});
  refused("layer is 1000", rows, 3, {.hidden_units = {8, 1000}});
}
