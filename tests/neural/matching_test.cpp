#include <rootnet/neural/detail/assignment.hpp>
#include <rootnet/neural/detail/matching_loss.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <vector>

using namespace rootnet;

TEST_CASE("the assignment is as cheap as the best of all permutations") {
  Random random(1);
  for (std::size_t trial = 0; trial < 600; ++trial) {
    const std::size_t n = 1 + trial % 7;
    std::vector<float> costs(n * n);
    for (float& cost : costs)
      cost = static_cast<float>(random.below(trial % 2 == 0 ? 4 : 1000));  // with ties
    const auto total = [&](const auto& columns) {
      float sum = 0;
      for (std::size_t row = 0; row < n; ++row) sum += costs[row * n + columns[row]];
      return sum;
    };
    std::vector<std::size_t> permutation(n);
    std::iota(permutation.begin(), permutation.end(), std::size_t{0});
    float least = total(permutation);
    while (std::next_permutation(permutation.begin(), permutation.end()))
      least = std::min(least, total(permutation));

    detail::Assignment assignment(n);
    const auto columns = assignment.solve(costs.data(), n);
    REQUIRE(std::is_permutation(columns.begin(), columns.end(), permutation.begin()));
    REQUIRE(total(columns) == least);
  }
}

TEST_CASE("the matching distance ignores the order of the roots and whole turns") {
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  const std::array<float, 6> roots{0, 1, -1, 3.1F, 0, 1};
  const std::array<float, 6> seeds{-1 + 0.3F, 0, 1, 1 + 2 * turn, 3.5F - turn, 0};
  std::array<float, 6> gradient{};
  CHECK(detail::Matcher(3).score(seeds.data(), roots.data(), gradient.data()) ==
        doctest::Approx(0.5 / std::sqrt(3)));
}

TEST_CASE("the matching loss has the gradient of its finite differences") {
  Random random(2);
  const auto draw = [&](Eigen::Index rows) {
    Eigen::MatrixXf values(rows, 3);
    for (float& x : values.reshaped()) x = static_cast<float>(random.uniform(-3, 3));
    return values;
  };
  for (const auto outputs : {detail::SeedOutputs::roots, detail::SeedOutputs::factors}) {
    // A smooth layer, so that no difference straddles a kink.
    const Network network(
        4, {{6, Activation::tanh}, {outputs == detail::SeedOutputs::roots ? 14 : 4, Activation::linear}});
    const Eigen::MatrixXf inputs = draw(4);
    const detail::MatchingLoss<> loss(network, 7, outputs, inputs,
                                      draw(outputs == detail::SeedOutputs::roots ? 14 : 6));
    Eigen::VectorXd gradient;
    cost_and_gradient_of(loss, network.parameters(), gradient);
    CHECK(gradient.norm() > 0.1);
    for (Eigen::Index i = 0; i < gradient.size(); ++i) {
      constexpr double step = 1e-3;
      const auto moved = [&](double by) {
        Eigen::VectorXd x = network.parameters();
        x[i] += by;
        return cost_of(loss, x);
      };
      CHECK(std::abs((moved(step) - moved(-step)) / (2 * step) - gradient[i]) < 5e-4);
    }

    Eigen::VectorXd broken = network.parameters();
    broken[0] = std::numeric_limits<double>::quiet_NaN();
    CHECK_FALSE(std::isfinite(cost_of(loss, broken)));
  }
}
