#pragma once

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/router.hpp>
#include <rootnet/roots/seeder.hpp>

#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace rootnet {
namespace detail {

/// Nothing, if the ends of `a` are too small for any seeder to be asked about it as it stands.
template <class T, class Seeds>
std::optional<std::vector<std::complex<double>>> ask_seeder(std::span<const T> a, const Seeds& seeds) {
  const std::size_t n = a.size() - 1;
  Workspace<0> workspace;
  Scratch scratch = workspace.reserve(Tile<T, 1>::bytes(n) + Scratch::alignment);
  Tile<T, 1> tile(n, scratch);
  if (!tile.load(a.data())) return std::nullopt;
  if (tile.seed(seeds) != 0) tile.seed(NewtonPolygonSeeds{});
  std::vector<std::complex<double>> points(n);
  for (std::size_t i = 0; i < n; ++i) points[i] = tile.iteration.iterates(0, i);
  return points;
}

}  // namespace detail

/// The points from which `solve` would start.
template <class T, Seeder Seeds>
std::vector<std::complex<double>> starting_points(const Polynomial<T>& p, const Seeds& seeds) {
  detail::check_degree(p.degree(), seeds);
  if (p.degree() == 0) return {};
  if (auto points = detail::ask_seeder(p.coefficients(), seeds)) return *std::move(points);
  throw std::invalid_argument("rootnet: seeders need first and last coefficients within 2^50 of the largest");
}

}  // namespace rootnet
