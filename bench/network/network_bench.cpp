// Training on the root paper's networks, against the same work in plain Eigen. Each benchmark takes
// turns with its peer: the time shown is ours, and `speedup` is the peer's time over ours.

#include <rootnet/network.hpp>

#include <benchmark/benchmark.h>

#include <chrono>

namespace {

using namespace rootnet;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index hidden_units = 10;
constexpr Index paper_samples = 70'000;

MatrixXd random_matrix(Index rows, Index columns) {
  Random random(static_cast<std::uint64_t>(rows));
  return MatrixXd::NullaryExpr(rows, columns, [&] { return random.uniform(-1, 1); });
}

/// The paper's network as one would first write it.
struct PlainRegression {
  mutable Network network;
  MatrixXd inputs;
  MatrixXd targets;

  PlainRegression(Index degree, Index samples)
      : network(degree + 1, {{hidden_units, Activation::tanh}, {2 * degree, Activation::linear}}),
        inputs(random_matrix(degree + 1, samples)),
        targets(random_matrix(2 * degree, samples)) {}

  [[nodiscard]] VectorXd typical_sizes() const { return VectorXd::Ones(network.parameter_count()); }
  [[nodiscard]] MatrixXd hidden(const VectorXd& x) const {
    network.parameters() = x;
    return ((network.weights(0) * inputs).colwise() + network.biases(0)).array().tanh();
  }
  [[nodiscard]] MatrixXd errors(const MatrixXd& h) const {
    return ((network.weights(1) * h).colwise() + network.biases(1)) - targets;
  }
  [[nodiscard]] double value(const VectorXd& x) const {
    return errors(hidden(x)).squaredNorm() / static_cast<double>(targets.size());
  }

  double value_and_gradient(const VectorXd& x, VectorXd& gradient) const {
    const MatrixXd h = hidden(x);
    const MatrixXd e = errors(h);
    const MatrixXd d = (network.weights(1).transpose() * e).array() * (1 - h.array().square());
    const MatrixXd by_hidden = d * inputs.transpose();
    const MatrixXd by_output = e * h.transpose();
    gradient << by_hidden.reshaped(), d.rowwise().sum(), by_output.reshaped(), e.rowwise().sum();
    gradient *= 2 / static_cast<double>(e.size());
    return e.squaredNorm() / static_cast<double>(e.size());
  }

  /// Through a dense Jacobian, with one column here per residual, and `rankUpdate`.
  [[nodiscard]] NormalEquations normal_equations(const VectorXd& x) const {
    const MatrixXd h = hidden(x);
    const Index outputs = targets.rows();
    MatrixXd dense = MatrixXd::Zero(x.size(), targets.size());
    for (Index s = 0; s < inputs.cols(); ++s) {
      for (Index k = 0; k < outputs; ++k) {
        auto column = dense.col(s * outputs + k);
        for (Index j = 0; j < hidden_units; ++j) {
          const double delta = network.weights(1)(k, j) * (1 - h(j, s) * h(j, s));
          for (Index i = 0; i < inputs.rows(); ++i) column[i * hidden_units + j] = delta * inputs(i, s);
          column[inputs.rows() * hidden_units + j] = delta;
          column[network.offset(1) + j * outputs + k] = h(j, s);
        }
        column[x.size() - outputs + k] = 1;
      }
    }
    const double scale = 2 / static_cast<double>(targets.size());
    const VectorXd residuals = errors(h).reshaped();
    NormalEquations model{MatrixXd::Zero(x.size(), x.size()), scale * (dense * residuals), 0};
    model.curvature.selfadjointView<Eigen::Lower>().rankUpdate(dense, scale);
    return model;
  }
};

template <class Call>
double seconds(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Times `work(objective, x)` on both objectives, and compares what it does to x.
template <class Work>
void compare(benchmark::State& state, const Work& work) {
  const PlainRegression plain(state.range(0), state.range(1));
  const Regression ours(plain.network, plain.inputs, plain.targets);
  const VectorXd start = plain.network.parameters();
  double our_time = 0;
  double plain_time = 0;
  for ([[maybe_unused]] auto _ : state) {
    VectorXd our_x = start;
    VectorXd plain_x = start;
    const double time = seconds([&] { work(ours, our_x); });
    state.SetIterationTime(time);
    our_time += time;
    plain_time += seconds([&] { work(plain, plain_x); });
    state.counters["step_difference"] = (our_x - plain_x).norm() / (plain_x - start).norm();
  }
  state.counters["speedup"] = plain_time / our_time;
}

void lm_epoch(benchmark::State& state) {
  compare(state, [](const auto& objective, VectorXd& x) {
    LevenbergMarquardt{.max_iterations = 1}.minimize(objective, x);
  });
}

// The swarm is evaluated at the start and after its move.
void pso_two_evaluations(benchmark::State& state) {
  compare(state, [](const auto& objective, VectorXd& x) {
    x.array() += 1;  // a poor start, so that another particle leads
    ParticleSwarm{.max_iterations = 1, .particles = 24, .topology = Topology::star}.minimize(objective, x);
  });
}

void gradient(benchmark::State& state) {
  compare(state, [](const auto& objective, VectorXd& x) {
    VectorXd slope(x.size());
    objective.value_and_gradient(x, slope);
    x -= slope;
  });
}

// The dense Jacobian of all samples would take 23 GB.
void lm_epoch_on_all_samples(benchmark::State& state) {
  const PlainRegression data(25, paper_samples);
  const Regression objective(data.network, data.inputs, data.targets);
  for ([[maybe_unused]] auto _ : state) {
    VectorXd x = data.network.parameters();
    benchmark::DoNotOptimize(LevenbergMarquardt{.max_iterations = 1}.minimize(objective, x));
  }
}

void compared(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"degree", "samples"})->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(lm_epoch)->Apply(compared)->Iterations(1)->Args({5, 2000})->Args({25, 2000});
BENCHMARK(pso_two_evaluations)
    ->Apply(compared)
    ->Iterations(1)
    ->Args({5, paper_samples})
    ->Args({25, 1000})
    ->Args({25, paper_samples});
BENCHMARK(gradient)->Apply(compared)->MinTime(0.05)->Args({25, 128})->Args({25, paper_samples});
BENCHMARK(lm_epoch_on_all_samples)->Unit(benchmark::kMillisecond);

}  // namespace
