#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/optimize/detail/box.hpp>
#include <rootnet/optimize/detail/history.hpp>
#include <rootnet/optimize/detail/polish.hpp>
#include <rootnet/optimize/detail/problem.hpp>
#include <rootnet/optimize/detail/vectors.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace rootnet {

/// Whose best position a particle follows, besides its own.
enum class Topology {
  global_best,  ///< The best of the swarm.
  ring,         ///< The best of itself and its two neighbours.
  star,         ///< The better of itself and a focal particle, which alone sees the whole swarm.
};

/// The costs of many points, one per column, where that is faster than one call each. They only rank
/// the points, so they may be computed in lower precision.
template <class F>
concept HasValues = requires(const F& f, const Eigen::MatrixXd& points) {
  { f.values(points) } -> std::convertible_to<Eigen::VectorXd>;
};

namespace detail {

template <Objective F>
Eigen::VectorXd costs_of(const F& objective, const Eigen::MatrixXd& points, std::size_t threads) {
  Eigen::VectorXd costs(points.cols());
  const Eigen::Index shares = std::min(points.cols(), static_cast<Eigen::Index>(thread_count(threads)));
  parallel_for(static_cast<std::size_t>(shares), threads, [&](std::size_t share, std::size_t) {
    const Eigen::Index first = points.cols() * static_cast<Eigen::Index>(share) / shares;
    const Eigen::Index last = points.cols() * static_cast<Eigen::Index>(share + 1) / shares;
    if constexpr (HasValues<F>) {
      const Eigen::VectorXd values = objective.values(points.middleCols(first, last - first));
      check_extent("values", values.size(), last - first);
      costs.segment(first, last - first) = values;
    } else {
      for (Eigen::Index i = first; i < last; ++i)
        costs[i] = cost_of(objective, Eigen::VectorXd(points.col(i)));
    }
  });
  return costs;
}

/// Particles, one per column, and the best position that each has seen.
template <class Matrix = Eigen::MatrixXd>
struct Swarm {
  using Vector = Eigen::VectorX<typename Matrix::Scalar>;

  Matrix positions;
  Matrix velocities;
  Vector ranges{};  // over which each parameter was scattered
  Matrix best_positions = positions;
  Vector best_costs = Vector::Constant(positions.cols(), std::numeric_limits<double>::infinity());
  Eigen::Index leader = 0;
  std::size_t finite_streak = std::numeric_limits<std::size_t>::max() / 2;  // iterations since a NaN
  bool has_differed = false;  // until then, equal costs mean a plateau and not a minimum

  /// Such a particle has seen no feasible point, so only the leader pulls it.
  [[nodiscard]] bool is_lost(Eigen::Index particle) const { return std::isinf(best_costs[particle]); }

  void record(const Vector& costs) {
    for (Eigen::Index i = 0; i < costs.size(); ++i) {
      if (is_lost(i)) best_positions.col(i) = positions.col(i);
      if (!std::isfinite(costs[i]) || costs[i] >= best_costs[i]) continue;
      best_costs[i] = costs[i];
      best_positions.col(i) = positions.col(i);
      if (costs[i] < best_costs[leader]) leader = i;
    }
    // +infinity is the usual way to mark a point as infeasible, and no fault.
    finite_streak = (costs.array() > -std::numeric_limits<double>::infinity()).all() ? finite_streak + 1 : 0;
    has_differed = has_differed || best_costs.maxCoeff() > best_costs[leader];
  }

  [[nodiscard]] Eigen::Index guide(Eigen::Index particle, Topology topology) const {
    constexpr Eigen::Index focal_point = 0;
    const Eigen::Index count = best_costs.size();
    const auto better = [&](Eigen::Index a, Eigen::Index b) { return best_costs[a] < best_costs[b]; };
    if (is_lost(particle)) return leader;
    if (topology == Topology::ring)
      return std::min({particle, (particle + 1) % count, (particle + count - 1) % count}, better);
    if (topology == Topology::star && particle != focal_point) return std::min(focal_point, particle, better);
    return leader;
  }

  /// The rule, if any, by which the particles' best positions or costs agree.
  [[nodiscard]] Criterion agreement(double position_tolerance, double cost_tolerance) const {
    const double lowest = best_costs[leader];
    if (has_differed && best_costs.maxCoeff() - lowest <= cost_tolerance * std::abs(lowest))
      return Criterion::small_decrease;
    for (Eigen::Index i = 0; i < best_positions.rows(); ++i) {
      const double best = best_positions(i, leader);
      const double size = std::min(std::abs(best), ranges[i]) + position_tolerance * ranges[i];
      const double allowed = std::max(position_tolerance * size, 4 * opt::double_epsilon * std::abs(best));
      for (Eigen::Index particle = 0; particle < best_positions.cols(); ++particle) {
        if (std::abs(best_positions(i, particle) - best) > allowed) return Criterion::none;
      }
    }
    return Criterion::small_step;
  }
};

}  // namespace detail

/// Particle swarm optimisation with the constriction factor (Clerc and Kennedy, 2002). All particles
/// move and are then evaluated together, so the result does not depend on the number of threads.
struct ParticleSwarm {
  std::size_t max_iterations = 5000;
  std::size_t particles = 40;
  Topology topology = Topology::ring;
  double cognitive = 2.05;  ///< phi_1, the pull of a particle's own best position.
  double social = 2.05;     ///< phi_2, the pull of its guide's.
  /// Bounds: empty, or one per parameter, possibly infinite. Particles start anywhere between finite ones.
  Eigen::VectorXd lower{};
  Eigen::VectorXd upper{};
  double spread = 1;                       ///< Otherwise they start within spread * the size of x_i.
  double position_tolerance = 1e-8;        ///< Converged when all best positions agree to this share.
  double cost_tolerance = 1e-14;           ///< Converged when all best costs agree to this * |cost|.
  double target_cost = detail::no_target;  ///< Converged when cost <= this.
  std::uint64_t seed = 1;
  std::size_t threads = 1;  ///< 0 means one per core. Above 1, the objective is called concurrently.

  template <Objective F>
  Summary minimize(const F& objective, Eigen::VectorXd& x, const ProgressCallback& callback = {}) const {
    constexpr std::size_t trusted_streak = 20;  // a swarm pressed against NaNs meets one almost every time
    constexpr int max_scatters = 100;           // in search of a feasible point
    detail::check_start(x);
    check_options(x.size());
    const detail::opt::Problem problem =
        detail::opt::problem_of(objective, x.size(), {lower, upper, x.size()});
    Random random(seed);
    detail::Swarm<> swarm = scatter<detail::Swarm<>>(problem, x, random);
    const auto evaluate = [&] {
      swarm.record(detail::costs_of(objective, swarm.positions, threads));
      x = swarm.best_positions.col(swarm.leader);
      return swarm.best_costs[swarm.leader];
    };
    double first_cost = evaluate();
    for (int scatters = 1; scatters < max_scatters && swarm.is_lost(swarm.leader); ++scatters) {
      swarm = scatter<detail::Swarm<>>(problem, x, random);
      first_cost = evaluate();
    }
    Summary summary = detail::iterate_until_stop(
        first_cost, max_iterations, target_cost, callback, [&](double& cost) -> detail::Ending {
          move(swarm, problem.box, random);
          cost = evaluate();
          const Criterion criterion = swarm.agreement(position_tolerance, cost_tolerance);
          if (criterion == Criterion::none) return detail::keep_iterating;
          if (swarm.finite_streak < trusted_streak) return Stop::not_finite;
          if (!confirm(problem, swarm.ranges, first_cost, x, cost)) return Stop::stalled;
          return criterion;
        });
    if constexpr (HasValues<F>) summary.cost = cost_of(objective, x);
    return summary;
  }

 private:
  // A swarm can gather on a slope, so a survey looks for lower ground. A kink or a wall is no fault here.
  static bool confirm(const detail::opt::Problem& problem, const Eigen::VectorXd& ranges, double first_cost,
                      Eigen::VectorXd& x, double& cost) {
    if (x.size() > max_dense_parameters) return false;
    cost = problem.value(x);
    detail::opt::History history(x, first_cost, ranges);
    history.record(ranges, Eigen::VectorXd::Zero(x.size()));
    const detail::opt::Finding finding = detail::opt::polish(problem, history, x, cost);
    return finding != detail::opt::Finding::lower_point && finding != detail::opt::Finding::plateau;
  }

  // The first particle starts at x. Each heads halfway to another random point.
  template <class Swarm>
  Swarm scatter(const detail::opt::Problem& problem, const Eigen::VectorXd& x, Random& random) const {
    const detail::opt::Box& box = problem.box;
    Eigen::VectorXd ranges(x.size());
    Eigen::MatrixXd positions(x.size(), static_cast<Eigen::Index>(particles));
    Eigen::MatrixXd velocities(x.size(), positions.cols());
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      const double start = std::clamp(x[i], box.low(i), box.high(i));
      const double reach = std::isfinite(box.high(i) - box.low(i)) ? box.high(i) - box.low(i)
                                                                   : spread * problem.size_of(i, start);
      const double from = std::max(box.low(i), start - reach);
      const double to = std::min(box.high(i), start + reach);
      ranges[i] = to - from;
      for (Eigen::Index particle = 0; particle < positions.cols(); ++particle) {
        positions(i, particle) = particle == 0 ? start : random.uniform(from, to);
        velocities(i, particle) = (random.uniform(from, to) - positions(i, particle)) / 2;
      }
    }
    return {positions, velocities, ranges};
  }

  template <class Swarm>
  void move(Swarm& swarm, const detail::opt::Box& box, Random& random) const {
    constexpr double rebound = -0.5;  // a particle that kept pushing at a bound would stick to it
    const double phi = cognitive + social;
    const double constriction = 2 / std::abs(2 - phi - std::sqrt(phi * phi - 4 * phi));
    for (Eigen::Index particle = 0; particle < swarm.positions.cols(); ++particle) {
      const Eigen::Index guide = swarm.guide(particle, topology);
      for (Eigen::Index i = 0; i < swarm.positions.rows(); ++i) {
        double& position = swarm.positions(i, particle);
        double& velocity = swarm.velocities(i, particle);
        const double own_pull = cognitive * random.uniform() * (swarm.best_positions(i, particle) - position);
        const double guide_pull = social * random.uniform() * (swarm.best_positions(i, guide) - position);
        velocity = constriction * (velocity + own_pull + guide_pull);
        const double unbounded = position + velocity;
        position = std::clamp(unbounded, box.low(i), box.high(i));
        if (position != unbounded) velocity *= rebound;
      }
    }
  }

  void check_options(Eigen::Index size) const {
    constexpr double max_coordinates = 1e8;  // three matrices of them take 2.4 GB
    const auto count = static_cast<double>(particles);
    detail::check_option(particles >= 2, "particles", count, "at least 2");
    detail::check_option(count * static_cast<double>(size) <= max_coordinates, "particles", count,
                         "at most 100000000 / the number of parameters");
    detail::check_not_negative("cognitive", cognitive);
    detail::check_not_negative("social", social);
    detail::check_option(cognitive + social > 4, "cognitive + social", cognitive + social, "above 4");
    detail::check_positive("spread", spread);
    detail::check_not_negative("position_tolerance", position_tolerance);
    detail::check_not_negative("cost_tolerance", cost_tolerance);
  }
};

}  // namespace rootnet
