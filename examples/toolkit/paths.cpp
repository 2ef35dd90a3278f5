#include "paths.hpp"

#include "chosen_seeds.hpp"

#include <algorithm>

namespace toolkit {
namespace {

bool has_arrived(const Points& iterates, std::span<const Complex> roots) {
  return std::ranges::all_of(roots, [&](const Complex& root) {
    const auto is_near = [&](const auto& z) {
      return std::abs(z - root) <= arrival_tolerance * std::abs(root);
    };
    return root == 0.0 || std::ranges::any_of(iterates, is_near);
  });
}

template <class T>
Paths trace(const std::vector<T>& coefficients, std::span<const Complex> roots, const Seeds& seeds) {
  // Each sweep is a run from the start, so the work grows with the square of this.
  constexpr int most_sweeps = 200;
  const auto p = rootnet::Polynomial<T>::from_ascending(coefficients);
  const ChosenSeeds chosen(seeds, p.degree());
  Paths paths{.declined = seeds.kind != Seeds::Kind::polygon &&
                          rootnet::starting_points(p, chosen) ==
                              rootnet::starting_points(p, ChosenSeeds({}, p.degree()))};
  for (int sweeps = 0; sweeps <= most_sweeps && !paths.arrived; ++sweeps) {
    paths.sweeps.push_back(
        rootnet::textbook_durand_kerner(p, chosen, {.tolerance = 0, .max_sweeps = sweeps}).roots);
    paths.arrived = has_arrived(paths.sweeps.back(), roots);
  }
  return paths;
}

}  // namespace

Paths trace_paths(std::span<const Complex> coefficients, std::span<const Complex> roots, const Seeds& seeds) {
  if (roots.size() > max_path_degree) reject("paths are drawn up to degree ", max_path_degree);
  // Roots at zero are known from the start, and have no path.
  const Points rest(std::ranges::find_if(coefficients, [](const auto& a) { return a != 0.0; }),
                    coefficients.end());
  return is_real(rest) ? trace(real_parts(rest), roots, seeds) : trace(rest, roots, seeds);
}

}  // namespace toolkit
