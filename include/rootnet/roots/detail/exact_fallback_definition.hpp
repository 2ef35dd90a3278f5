#pragma once

#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/detail/entry.hpp>
#include <rootnet/roots/detail/exact_fallback.hpp>  // NOLINT(misc-header-include-cycle)
#include <rootnet/roots/detail/router.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace rootnet::detail {

ROOTNET_DECL std::vector<ExactDisc> isolate_roots(std::span<const Dyadic> ascending, int bits) {
  const Input input(ascending, false);
  const Options options;
  const NewtonPolygonSeeds seeds;
  Job job{find_roots, first_stage<Aberth, false>(seeds), {options, input.degree()}};
  Workspace<0> workspace;
  Scratch scratch = workspace.reserve(pipeline_bytes(input.degree()));
  // The pipeline's radii at the digits of double are up to 2^-50 |z|.
  const int digits = std::max(bits + 3, double_digits);
  const Goal goal{
      .digits = digits, .separation = std::max(digits, max_separation_bits), .exact_multiplicities = true};
  const std::span<Disc> discs = all_discs(input, goal, job, nullptr, scratch);
  if (job.report.status != Status::converged || job.has_shared_discs) {
    throw std::runtime_error("rootnet: the roots could not be told apart within " +
                             std::to_string(max_separation_bits) + " bits");
  }

  std::vector<ExactDisc> roots;
  for (std::size_t i = 0; i < discs.size(); ++i) {
    const Disc& disc = discs[i];
    const auto is_copy = [&](const Disc& other) {
      return other.multiplicity == disc.multiplicity && other.digits == disc.digits &&
             (other.centre - disc.centre).is_zero();
    };
    if (disc.multiplicity > 1 && std::any_of(&discs[i] + 1, discs.data() + discs.size(), is_copy)) continue;
    roots.push_back({job.centre_of(disc), disc.radius, disc.multiplicity});
  }
  return roots;
}

}  // namespace rootnet::detail
