#include "problems.hpp"

#include <cmath>
#include <numbers>

using namespace problems;
using namespace rootnet;

namespace {

double sphere(const VectorXd& x) { return (x.array() - 3).square().sum(); }

double rastrigin(const VectorXd& x) {
  double sum = 0;
  for (const double t : x) sum += t * t + 10 * (1 - std::cos(2 * std::numbers::pi * t));
  return sum;
}

}  // namespace

TEST_CASE("each topology reaches a minimum outside the starting swarm") {
  for (const Topology topology : {Topology::global_best, Topology::ring, Topology::star}) {
    CAPTURE(static_cast<int>(topology));
    VectorXd x = VectorXd::Zero(5);
    CHECK(ParticleSwarm{.topology = topology}.minimize(Cost{sphere}, x).converged());
    CHECK(distance(x, VectorXd::Constant(5, 3)) < 1e-6);
  }
}

TEST_CASE("each topology names its guides") {
  detail::Swarm<> swarm{MatrixXd::Zero(1, 5), MatrixXd::Zero(1, 5)};
  swarm.record(VectorXd{{4, 3, 1, 5, 2}});
  const auto guides = [&](Topology topology) {
    std::string digits;
    for (Eigen::Index particle = 0; particle < 5; ++particle)
      digits += std::to_string(swarm.guide(particle, topology));
    return digits;
  };
  CHECK(guides(Topology::global_best) == "22222");
  CHECK(guides(Topology::ring) == "42224");
  CHECK(guides(Topology::star) == "21204");
}

TEST_CASE("the swarm finds the global minimum of Rastrigin's function") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    VectorXd x = VectorXd::Constant(3, 4);
    const ParticleSwarm swarm{.lower = VectorXd::Constant(3, -5.12),
                              .upper = VectorXd::Constant(3, 5.12),
                              .target_cost = 1e-10,
                              .seed = seed};
    CHECK(swarm.minimize(Cost{rastrigin}, x).converged());
    CHECK(x.norm() < 1e-5);
  }
}

TEST_CASE("the objective is never called outside the bounds") {
  const ParticleSwarm swarm{.lower = VectorXd{{-1, 5, 2, -infinity}},
                            .upper = VectorXd{{1, infinity, 2, infinity}}};
  bool inside = true;
  const Cost watched{[&](const VectorXd& at) {
    inside = inside && (at.array() >= swarm.lower.array() && at.array() <= swarm.upper.array()).all();
    return sphere(at);
  }};
  VectorXd x{{9, 0, 0, 0}};
  CHECK(swarm.minimize(watched, x).converged());
  CHECK(inside);
  CHECK(distance(x, VectorXd{{1, 5, 2, 3}}) < 1e-6);
}

TEST_CASE("an infinite cost marks a point as infeasible") {
  VectorXd x{{0.0}};
  CHECK(ParticleSwarm{}
            .minimize(Cost{[](const VectorXd& at) { return at[0] > 1 ? infinity : sphere(at); }}, x)
            .converged());
  CHECK(std::abs(x[0] - 1) < 1e-6);
}

TEST_CASE("the swarm finds a feasible region that its first particles miss") {
  const Cost ball{[](const VectorXd& at) { return sphere(at) < 1 ? sphere(at) : infinity; }};
  ParticleSwarm swarm{.lower = VectorXd::Constant(3, -5), .upper = VectorXd::Constant(3, 5)};
  for (; swarm.seed <= 5; ++swarm.seed) {
    VectorXd x = VectorXd::Zero(3);
    CHECK(swarm.minimize(ball, x).converged());
    CHECK(distance(x, VectorXd::Constant(3, 3)) < 1e-6);
  }
}

TEST_CASE("a plateau around the start is not taken for a minimum") {
  VectorXd x{{0.0}};
  ParticleSwarm{}.minimize(Cost{[](const VectorXd& at) { return std::min(sphere(at), 3.0); }}, x);
  CHECK(std::abs(x[0] - 3) < 1e-6);
}

TEST_CASE("the seed changes the swarm's path, and the number of threads does not") {
  const auto run = [](std::uint64_t seed, std::size_t threads) {
    VectorXd x = VectorXd::Zero(4);
    ParticleSwarm{.max_iterations = 20, .seed = seed, .threads = threads}.minimize(Cost{sphere}, x);
    return x;
  };
  CHECK(run(1, 1) == run(1, 3));
  CHECK(run(1, 1) != run(2, 1));
}
