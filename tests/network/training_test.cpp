#include "reference.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

using namespace reference;
using namespace rootnet;

namespace {

struct Samples {
  MatrixXd inputs;
  MatrixXd targets;
};

// 500 + 100 sin(3 t) for t on [-1, 1], in units far from the network's.
Samples wave(Index count, double noise, std::uint64_t seed) {
  Samples samples{random_matrix(1, count, seed), MatrixXd(1, count)};
  Random random(seed + 1000);
  for (Index s = 0; s < count; ++s) {
    samples.targets(s) = 500 + 100 * (std::sin(3 * samples.inputs(s)) + noise * random.normal());
    samples.inputs(s) = 1e4 + 1e3 * samples.inputs(s);
  }
  return samples;
}

// The root mean square error on fresh samples, as a share of the wave's amplitude.
double error_on_wave(const ScaledNetwork& model) {
  const Samples fresh = wave(400, 0, 99);
  return (model(fresh.inputs) - fresh.targets).norm() / 20 / 100;
}

Network shallow(Index units, std::uint64_t seed = 1) {
  return {1, {{units, Activation::tanh}, {1, Activation::linear}}, seed};
}

}  // namespace

TEST_CASE("min-max scaling handles constant and huge features") {
  const MatrixXd samples{{1, 2, 5}, {7, 7, 7}, {-1.5e308, 0, 1.5e308}};
  const MinMaxScaling scaling = MinMaxScaling::of(samples);
  CHECK(scaling.scale(samples) == MatrixXd{{-1, -0.5, 1}, {0, 0, 0}, {-1, 0, 1}});
  CHECK(scaling.unscale(scaling.scale(samples)) == samples);
  CHECK(scaling.scale(VectorXd{{7, 100, 0}}) == MatrixXd{{2}, {0}, {0}});
}

TEST_CASE("every optimizer trains a network") {
  const auto [inputs, targets] = wave(300, 0, 1);
  CHECK(error_on_wave(train(shallow(5), inputs, targets).model) < 1e-4);
  CHECK(error_on_wave(train(shallow(5), inputs, targets, BayesianRegularization{}).model) < 1e-3);
  CHECK(error_on_wave(train(shallow(5), inputs, targets, Bfgs{}).model) < 1e-3);
  CHECK(error_on_wave(train(shallow(5), inputs, targets, Adam{}).model) < 2e-2);
  CHECK(error_on_wave(train(shallow(5), inputs, targets, ParticleSwarm{}).model) < 5e-2);
  const Network deep(1, {{4, Activation::tanh}, {4, Activation::logistic}, {1, Activation::linear}});
  CHECK(error_on_wave(train(deep, inputs, targets).model) < 1e-3);
}

TEST_CASE("Bayesian regularisation and early stopping beat plain LM on few noisy samples") {
  const TrainingOptions all_samples{.test_share = 0, .validation_share = 0};
  int bayesian_wins = 0;
  int early_wins = 0;
  double worst_bayesian = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto [inputs, targets] = wave(50, 0.1, seed);
    const Network network = shallow(20, seed);  // 61 parameters
    const LevenbergMarquardt lm{.max_iterations = 300};
    const double plain = error_on_wave(train(network, inputs, targets, lm, all_samples).model);
    const double bayesian =
        error_on_wave(train(network, inputs, targets, BayesianRegularization{}, all_samples).model);
    const TrainingResult early =
        train(network, inputs, targets, lm, {.test_share = 0, .validation_share = 0.2});
    CHECK(early.summary.stop == Stop::overfitting);
    bayesian_wins += bayesian < plain ? 1 : 0;
    early_wins += error_on_wave(early.model) < plain ? 1 : 0;
    worst_bayesian = std::max(worst_bayesian, bayesian);
  }
  CHECK(bayesian_wins == 10);
  CHECK(worst_bayesian < 0.1);  // below the noise
  CHECK(early_wins >= 8);
}

TEST_CASE("patience is the share of the iterations that may overfit") {
  const Samples noisy = wave(50, 0.1, 0);
  for (const double patience : {0.1, 0.5}) {
    const TrainingOptions options{.test_share = 0, .validation_share = 0.2, .patience = patience};
    const LevenbergMarquardt lm{.max_iterations = 300};
    const Summary summary = train(shallow(20), noisy.inputs, noisy.targets, lm, options).summary;
    CHECK(summary.stop == Stop::overfitting);
    CHECK(static_cast<double>(summary.iterations) >= 300 * patience);
    CHECK(static_cast<double>(summary.iterations) < 300 * (patience + 0.3));
  }
}

TEST_CASE("the split is a partition, and test samples have no say in the model") {
  auto [inputs, targets] = wave(100, 0.1, 1);
  const LevenbergMarquardt lm{.max_iterations = 10};
  const TrainingOptions options{.test_share = 0.3, .validation_share = 0.1, .runs = 3};
  const TrainingResult result = train(shallow(3), inputs, targets, lm, options);
  const auto& [training, validation, test] = result.samples;
  CHECK(test.size() == 30);
  CHECK(validation.size() == 10);
  std::vector<int> uses(100);
  for (const auto* part : {&training, &validation, &test}) {
    for (const std::size_t sample : *part) ++uses[sample];
  }
  CHECK(uses == std::vector<int>(100, 1));

  const MatrixXd errors = (result.model(inputs) - targets) / result.model.target_scaling.half_ranges[0];
  CHECK(result.summary.cost == doctest::Approx(detail::gather(errors, training).squaredNorm() / 60));
  CHECK(result.validation_error == doctest::Approx(detail::gather(errors, validation).squaredNorm() / 10));
  CHECK(result.test_error == doctest::Approx(detail::gather(errors, test).squaredNorm() / 30));

  for (const std::size_t sample : test) targets(static_cast<Index>(sample)) = 1e9;
  CHECK(train(shallow(3), inputs, targets, lm, options).model(inputs) == result.model(inputs));
}

TEST_CASE("further runs rescue a start that cannot learn") {
  const auto [inputs, targets] = wave(100, 0, 1);
  Network stuck = shallow(4);
  stuck.parameters().setZero();  // a saddle, where the gradient is zero
  CHECK(error_on_wave(train(stuck, inputs, targets, Adam{.max_iterations = 2000}).model) > 0.5);
  CHECK(error_on_wave(train(stuck, inputs, targets, Adam{.max_iterations = 2000}, {.runs = 3}).model) < 0.1);
  CHECK(error_on_wave(train(stuck, inputs, targets, LevenbergMarquardt{.max_iterations = 200}).model) < 0.01);
}

TEST_CASE("by default, a table too small for validation is not fitted through its noise") {
  const Eigen::RowVectorXd between = Eigen::RowVectorXd::LinSpaced(200, 0, 6);
  for (const Index count : {7, 20, 29}) {
    const Eigen::RowVectorXd inputs = Eigen::RowVectorXd::LinSpaced(count, 0, 6);
    Random random(1);
    for (std::uint64_t draw = 1; draw <= 20; ++draw) {
      MatrixXd targets = inputs;
      for (Index s = 0; s < count; ++s) targets(s) = std::sin(inputs[s]) + 0.05 * random.normal();
      const MatrixXd outputs = train(shallow(10, draw), inputs, targets).model(between);
      double worst = 0;
      for (Index s = 0; s < between.size(); ++s)
        worst = std::max(worst, std::abs(outputs(s) - std::sin(between[s])));
      CHECK(worst < 0.3);
    }
  }
}

TEST_CASE("progress counts through the runs, and cancelling keeps the best model") {
  const auto [inputs, targets] = wave(100, 0, 1);
  Progress last;
  const auto stop_in_second_run = [&](const Progress& progress) { return (last = progress).done < 51; };
  const TrainingResult result = train(shallow(4), inputs, targets, LevenbergMarquardt{.max_iterations = 50},
                                      {.runs = 4, .progress = stop_in_second_run});
  CHECK(last.done == 51);
  CHECK(last.total == 200);
  CHECK(result.summary.stop == Stop::cancelled);
  CHECK(error_on_wave(result.model) < 0.01);
}

TEST_CASE("a swarm trains the same network on any number of threads") {
  const auto [inputs, targets] = wave(200, 0, 1);
  CHECK(train(shallow(3), inputs, targets, ParticleSwarm{.max_iterations = 20, .threads = 1}).model(inputs) ==
        train(shallow(3), inputs, targets, ParticleSwarm{.max_iterations = 20, .threads = 3}).model(inputs));
}

TEST_CASE("runs give the same network on any number of threads, and share one count of progress") {
  const auto [inputs, targets] = wave(100, 0.1, 1);
  const LevenbergMarquardt lm{.max_iterations = 8};
  std::vector<std::size_t> counts;
  const auto count = [&](const Progress& progress) {
    counts.push_back(progress.done);
    return true;
  };
  CHECK(train(shallow(4), inputs, targets, lm, {.runs = 5, .threads = 3, .progress = count}).model(inputs) ==
        train(shallow(4), inputs, targets, lm, {.runs = 5}).model(inputs));
  CHECK(std::ranges::is_sorted(counts));
  CHECK(counts.back() == 40);
}

TEST_CASE("a swarm beats the mean on a network of many outputs") {
  const MatrixXd inputs = random_matrix(10, 100, 1);
  const MatrixXd targets = random_matrix(30, 10, 2) * inputs;
  const TrainingResult result =
      train(Network(10, {{10, Activation::tanh}, {30, Activation::linear}}), inputs, targets,
            ParticleSwarm{.max_iterations = 300}, {.test_share = 0, .validation_share = 0});
  const MatrixXd mean = targets.rowwise().mean().replicate(1, 100);
  CHECK((result.model(inputs) - targets).squaredNorm() < 0.9 * (mean - targets).squaredNorm());
}

TEST_CASE("outputs that are never negative reach the whole range of the targets") {
  const auto [inputs, targets] = wave(300, 0, 1);
  for (const Activation output : {Activation::logistic, Activation::relu})
    CHECK(error_on_wave(train(Network(1, {{5, Activation::tanh}, {1, output}}), inputs, targets).model) <
          0.02);
}

TEST_CASE("a small table is learned whole") {
  const MatrixXd bits{{0, 0, 1, 1}, {0, 1, 0, 1}};
  const MatrixXd parity{{0, 1, 1, 0}};
  const ScaledNetwork model = train(Network(2, {{3, Activation::tanh}, {1}}), bits, parity).model;
  CHECK((model(bits) - parity).norm() < 1e-9);
  CHECK(model(bits.cast<float>()) == model(bits));

  MatrixXd nibbles(4, 16);
  MatrixXd odd = MatrixXd::Zero(1, 16);
  for (Index s = 0; s < 16; ++s) {
    for (Index bit = 0; bit < 4; ++bit) nibbles(bit, s) = static_cast<double>(s >> bit & 1);
    odd(s) = std::fmod(nibbles.col(s).sum(), 2);
  }
  CHECK((train(Network(4, {{8, Activation::tanh}, {1}}), nibbles, odd).model(nibbles) - odd).norm() < 1e-9);

  const auto [inputs, targets] = wave(12, 0.1, 1);
  const TrainingOptions exactly{.test_share = 0, .validation_share = 0};
  CHECK((train(shallow(12), inputs, targets, exactly).model(inputs) - targets).norm() < 1e-6);
}

TEST_CASE("further training never leaves a network worse") {
  const auto [inputs, targets] = wave(100, 0, 1);
  const TrainingResult first = train(shallow(5), inputs, targets, {.runs = 2});
  CHECK(train(first.model.network, inputs, targets, Adam{.max_iterations = 20}).validation_error <=
        first.validation_error);
}

TEST_CASE("one sample is enough") {
  const TrainingResult result = train(shallow(2), MatrixXd{{3.0}}, MatrixXd{{8.0}});
  CHECK(result.model(MatrixXd{{4.0}})(0) == 8);
  CHECK(std::isnan(result.test_error));
}

TEST_CASE("bad samples and options are refused") {
  const auto rejects = [](const Samples& samples, const TrainingOptions& options, const char* message) {
    CHECK_THROWS_WITH_AS(train(shallow(2), samples.inputs, samples.targets, LevenbergMarquardt{}, options),
                         doctest::Contains(message), std::invalid_argument);
  };
  Samples samples = wave(10, 0, 1);
  rejects(samples, {.test_share = 0.6, .validation_share = 0.4}, "validation_share is 1");
  rejects(samples, {.runs = 0}, "runs is 0");
  rejects({samples.inputs.transpose(), samples.targets}, {}, "each column is a sample");
  rejects({samples.inputs, samples.targets.leftCols(9)}, {}, "targets is 9");
  rejects(wave(0, 0, 1), {}, "samples is 0");
  samples.targets(7) = std::nan("");
  rejects(samples, {}, "target 0 of sample 7 is nan");
}
