#include "samples.hpp"

#include <roots/exact_judge.hpp>

#include <rootnet/neural.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <limits>
#include <span>
#include <vector>

using namespace rootnet;

TEST_CASE("pretrained seeds give the roots that polygon seeds do, in fewer sweeps") {
  for (std::size_t degree = min_seed_degree; degree <= max_pretrained_degree; ++degree) {
    for (const bool is_signed : {false, true}) {
      CAPTURE(degree);
      std::vector<double> rows = samples::uniform_rows(200, degree, degree);
      for (double& a : rows) a -= is_signed ? 0.5 : 0;
      const auto neural = solve_batch<DurandKerner>(rows, degree, pretrained_seeds(degree));
      const auto polygon = solve_batch<DurandKerner>(rows, degree);
      REQUIRE(neural.status == Status::converged);
      std::size_t apart = 0;
      for (std::size_t row = 0; row < neural.size(); ++row) {
        for (std::size_t i = 0; i < degree; ++i) {
          apart += std::abs(neural[row].roots[i] - polygon[row].roots[i]) >
                   neural[row].radii[i] + polygon[row].radii[i];
        }
      }
      CHECK(apart == 0);
      CHECK(samples::declined_share(neural) <= 0.01);
      // The network of roots, which single calls take. Below degree 5 it is the closed formulas.
      SeedModel model = pretrained_seeds(degree).model();
      model.factor_network = {};
      const double sweeps = samples::mean_sweeps(solve_batch<DurandKerner>(rows, degree, NeuralSeeds(model)));
      CHECK(sweeps < (degree < 5 ? 1.1 : 5 + 0.12 * static_cast<double>(degree)));
      if (degree >= 5)
        CHECK(sweeps < std::min(0.75 * samples::mean_sweeps(polygon), samples::mean_sweeps(polygon) - 1));
      const auto restarted =
          std::ranges::count_if(neural, [](const auto& row) { return row.used_safety_net; });
      CHECK(restarted < (is_signed ? 50 : 25));
      CHECK(pretrained_seeds(degree).sweeps_batches() == (degree >= 5 && degree <= 18));
    }
  }
}

TEST_CASE("the exact judge finds no fault with roots from factors, nor with the rows that they fail") {
  for (const std::size_t degree : {5U, 8U}) {
    std::vector<double> rows = samples::uniform_rows(70, degree, 3);
    for (double& a : rows) a -= 0.5;
    const auto batch = solve_batch<DurandKerner>(rows, degree, pretrained_seeds(degree));
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const auto a = std::span(rows).subspan(row * (degree + 1), degree + 1);
      CHECK(judge::fault(judge::coefficients_of(a), batch[row]) == "");
    }
    if (degree == 8) CHECK(std::ranges::any_of(batch, [](const auto& row) { return row.used_safety_net; }));
  }
}

TEST_CASE("inference in lanes computes the network that was trained") {
  for (const std::size_t degree : {5U, 10U, 25U}) {
    const NeuralSeeds& seeds = pretrained_seeds(degree);
    const std::vector<double> row = samples::uniform_rows(1, degree, 5);
    Eigen::VectorXd features(seeds.model().inputs());
    REQUIRE(detail::ask_seeder(std::span(row), detail::FeatureRecorder{false, features.data()}));
    const Eigen::MatrixXd logs = to_network(seeds.model().network, seeds.model().inputs())(features);
    const auto points = starting_points(Polynomial<double>::from_ascending(row), seeds);
    for (std::size_t i = 0; i < degree; ++i) {
      const auto expected = std::exp(std::complex(logs.data()[i], logs.data()[degree + i]));
      CHECK(std::abs(points[i] / expected - 1.0) < 1e-4);
    }
  }
}

TEST_CASE("a multiple of a polynomial gets the same seeds") {
  const auto p = Polynomial<double>::from_ascending(samples::uniform_rows(1, 12, 6));
  const auto points = starting_points(p, pretrained_seeds(12));
  for (const double factor : {-1.0, 3e-200, -7e150}) {
    const auto others = starting_points(p * factor, pretrained_seeds(12));
    for (std::size_t i = 0; i < points.size(); ++i) CHECK(std::abs(others[i] / points[i] - 1.0) < 1e-4);
  }
}

TEST_CASE("a polynomial unlike the family is declined, and still solved") {
  const auto check = [](const std::vector<double>& ascending, double some_root) {
    const auto p = Polynomial<double>::from_ascending(ascending);
    const auto result = solve_dk(p, pretrained_seeds(6));
    CHECK(result.seeds_declined);
    CHECK(result.status == Status::converged);
    CHECK(std::count(result.roots.begin(), result.roots.end(), some_root) == 1);
  };
  check({-1, 0, 0, 0, 0, 0, 1}, 1);                // sparse
  check({0, 1, 1, 1, 1, 1, 1}, 0);                 // of lower degree without its zero root
  check({-0x1p36, -0x1p30, 0, 0, 0, 64, 1}, -64);  // graded
  check({-0x1p600, 0, 0, 0, 0, 0, 1}, 0x1p100);    // beyond float

  std::vector<std::complex<double>> row{0.5, 0.2, 0.7, 0.4, 0.9, 0.3, 0.6};
  CHECK_FALSE(solve_batch<DurandKerner>(row, 6, pretrained_seeds(6))[0].seeds_declined);
  row[3].imag(0.5);
  CHECK(solve_batch<DurandKerner>(row, 6, pretrained_seeds(6))[0].seeds_declined);
}

TEST_CASE("a row's result does not depend on its neighbours in a batch") {
  constexpr std::size_t degree = 9;
  const std::vector<double> plain = samples::uniform_rows(40, degree, 7);
  std::vector<double> mixed = plain;
  for (std::size_t row = 1; row < 40; row += 2) {
    mixed[row * (degree + 1) + 4] = row % 4 == 1 ? 1e9 : std::numeric_limits<double>::quiet_NaN();
  }
  const auto first = solve_batch<DurandKerner>(plain, degree, pretrained_seeds(degree));
  const auto second = solve_batch<DurandKerner>(mixed, degree, pretrained_seeds(degree));
  for (std::size_t row = 0; row < 40; row += 2) {
    CHECK_FALSE(second[row].seeds_declined);
    CHECK(second[row].sweeps == first[row].sweeps);
    CHECK(std::ranges::equal(second[row].roots, first[row].roots));
    CHECK(std::ranges::equal(second[row].radii, first[row].radii));
  }
  CHECK(second[1].seeds_declined);
  CHECK(second[1].status == Status::converged);
  CHECK(second[3].status == Status::invalid_input);
}

TEST_CASE("nor on the tile that it joins when most rows are declined") {
  constexpr std::size_t degree = 7;
  const std::vector<double> plain = samples::uniform_rows(333, degree, 8);
  std::vector<double> mixed = plain;
  for (std::size_t row = 0; row < 333; ++row) mixed[row * (degree + 1) + 4] *= row % 3 == 0 ? 1 : 1e9;
  const auto first = solve_batch<DurandKerner>(plain, degree, pretrained_seeds(degree));
  const auto second = solve_batch<DurandKerner>(mixed, degree, pretrained_seeds(degree));
  const auto by_default = solve_batch(mixed, degree);
  for (std::size_t row = 0; row < 333; ++row) {
    const auto expected = row % 3 == 0 ? first[row] : by_default[row];
    CHECK(second[row].seeds_declined == (row % 3 != 0));
    CHECK(second[row].sweeps == expected.sweeps);
    CHECK(std::ranges::equal(second[row].roots, expected.roots));
    CHECK(std::ranges::equal(second[row].radii, expected.radii));
    CHECK(std::ranges::equal(second[row].multiplicities, expected.multiplicities));
  }
}

TEST_CASE("seeds of the wrong degree are refused") {
  for (const std::size_t degree : {0U, 2U, 26U}) {
    CHECK_THROWS_WITH_AS(pretrained_seeds(degree), doctest::Contains("train_seeds"), std::invalid_argument);
  }
  CHECK_THROWS_WITH_AS(solve_dk(Polynomial<double>::from_ascending({1, 2, 3, 4}), pretrained_seeds(5)),
                       doctest::Contains("degree 5"), std::invalid_argument);
}

TEST_CASE("a model that inference could not run is refused") {
  const auto refused = [](const char* message, const auto& change) {
    SeedModel model = pretrained_seeds(6).model();
    CHECK_THROWS_WITH_AS((change(model), NeuralSeeds{model}), doctest::Contains(message),
                         std::invalid_argument);
  };
  const auto with_hidden = [](Layer layer) {
    return [=](SeedModel& model) {
      const Network usual = to_network(model.network, model.inputs());
      model.network =
          to_seed_network(Network(usual.inputs(), {layer, usual.layers().back()}), model.inputs());
    };
  };
  refused("inputs", [](SeedModel& model) { model.degree = 5; });
  refused("ranges", [](SeedModel& model) { model.ranges.pop_back(); });
  refused("outputs", [](SeedModel& model) { model.factor_network.units.pop_back(); });
  refused("parameters", [](SeedModel& model) { model.network.parameters.pop_back(); });
  refused("1e+300", [](SeedModel& model) { model.network.parameters[3] = 1e300; });
  refused("real family", [](SeedModel& model) {
    model.complex_family = true;
    model.ranges.resize(model.inputs());
    model.network = {{12}, std::vector<double>(12 * (model.inputs() + 1))};
  });
  refused("tanh", with_hidden({8, Activation::tanh}));
  refused("257", with_hidden({257, Activation::relu}));
}
