#pragma once

// The ways into the pipeline and out of it: roots at zero are set aside, and centres are rounded.

#include <rootnet/roots/detail/pipeline.hpp>
#include <rootnet/roots/detail/state.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/detail/tolerance.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace rootnet::detail {

/// One disc for each root of a polynomial whose last coefficient is not zero, in no order.
inline std::span<Disc> all_discs(const Input& input, const Goal& goal, Job& job, const TileOutcome* tried,
                                 Scratch& scratch) {
  const std::size_t n = input.degree();
  const std::span discs(scratch.take<Disc>(n), n);
  std::size_t zeros = 0;
  while (input.is_zero(zeros)) ++zeros;
  std::fill_n(discs.begin(), zeros, Disc{0, 0, static_cast<int>(zeros), Disc::no_digits});
  if (zeros < n) {
    State state{job, goal, input.reduced(zeros, 1), discs.subspan(zeros), scratch};
    if (tried) adopt(state, *tried, 0, true);
    find_roots(state);
  }
  if (goal.has_tolerance() && !job.is_stopped()) {
    // Only an absolute error can move a root at zero.
    const std::size_t fixed = goal.absolute_tolerance.is_zero() ? zeros : 0;
    State solved{job, goal, input.reduced(fixed, 1), discs.subspan(fixed), scratch};
    Widening(solved).run();
  }
  // What was certified before a stop says nothing about the other polynomials.
  for (std::size_t i = 0; i < n && goal.has_tolerance() && job.is_stopped(); ++i)
    discs[i] = Disc::iterate(discs[i].centre);
  job.report.degree = static_cast<int>(n);
  if (job.team.cancelled()) job.report.status = Status::cancelled;
  return discs;
}

/// Rounds a centre of many digits to `digits` bits in each part, and widens the disc by the change.
ROOTNET_COLD inline void round_centre(Disc& disc, Job& job, int digits) {
  GridPoint& centre = job.centres[static_cast<std::size_t>(disc.digits)];
  const auto rounded = [&](const BigInt& part) {
    return round_to_digits({part, centre.exponent}, digits).in_units(centre.exponent);
  };
  const GridPoint value(rounded(centre.re), rounded(centre.im), centre.exponent);
  disc.radius += abs((value - centre).rounded());
  centre = value;
  disc.centre = value.rounded();
  // A Disc raises a part that is over 2^800 times below the other.
  if (digits <= double_digits) disc.radius += abs(disc.centre) * 0x1p-790;
}

inline Solution solution_of(const Input& input, const Goal& goal, const Task& task, Scratch& scratch) {
  Job job{find_roots, task.first_stage, {task.options, input.degree()}};
  const std::span<Disc> discs = all_discs(input, goal, job, task.tried, scratch);
  sort_discs(discs);
  Solution solution{job.report, discs, {}};
  for (Disc& disc : discs) {
    if (disc.digits == Disc::no_digits) continue;
    // The discs of a multiple root share a centre, so each rounds a copy.
    disc.digits = job.disc_about(job.centre_of(disc), 0).digits;
    round_centre(disc, job, goal.digits);
    if (goal.digits <= double_digits) continue;
    const GridPoint& centre = job.centres.back();
    disc.digits = static_cast<int>(solution.parts.size() / 2);
    solution.parts.resize(solution.parts.size() + 2);
    solution.parts.end()[-2] = expand(Dyadic{centre.re, centre.exponent});
    solution.parts.end()[-1] = expand(Dyadic{centre.im, centre.exponent});
  }
  return solution;
}

inline Goal goal_of(const Task& task) {
  const Tolerance& tolerance = task.options.tolerance;
  return {.digits = std::max(task.digits, double_digits),
          .in_machine_arithmetic = task.options.accuracy == Accuracy::backward_stable && tolerance.is_zero(),
          .relative_tolerance = tolerance.relative,
          .absolute_tolerance = tolerance.absolute};
}

ROOTNET_DECL Solution run_pipeline(std::span<const double> parts, const Task& task, Scratch& scratch) {
  return solution_of({parts, task.is_complex}, goal_of(task), task, scratch);
}

ROOTNET_DECL Solution run_pipeline(std::span<const Expansion> parts, const Task& task, Scratch& scratch) {
  std::vector<Dyadic> exact(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) exact[k] = to_dyadic(parts[k]);
  Goal goal = goal_of(task);
  goal.in_machine_arithmetic = false;
  return solution_of({exact, task.is_complex}, goal, task, scratch);
}

}  // namespace rootnet::detail
