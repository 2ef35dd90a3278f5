#pragma once

// Solving inside a real-time loop. Under Accuracy::backward_stable, in float or double and on one
// thread, neither form here allocates. Under Accuracy::full only an ill-conditioned polynomial does.

#include <rootnet/roots/solve.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>

namespace rootnet {

/// Keeps its memory from call to call. Use one per thread. It can be moved, but not copied.
template <Coefficient T, RootMethod Method = Aberth>
class Solver {
 public:
  /// Reserves room for `degree`. A larger polynomial is solved too, and makes the room grow.
  explicit Solver(std::size_t degree, Options options = {}) : options_(std::move(options)) {
    detail::check_degree(degree, NewtonPolygonSeeds{});
    workspace_.reserve(detail::route_bytes<T>(degree));
    result_.roots.reserve(degree);
    result_.radii.reserve(degree);
    result_.multiplicities.reserve(degree);
  }

  /// The result lasts until the next call.
  template <Seeder Seeds = NewtonPolygonSeeds>
  const Roots<RealOf<T>>& solve(const Polynomial<T>& p, const Seeds& seeds = {}) {
    return solve_ascending(p.coefficients(), seeds);
  }

  template <Seeder Seeds = NewtonPolygonSeeds>
  const Roots<RealOf<T>>& solve_ascending(std::span<const T> coefficients, const Seeds& seeds = {}) {
    detail::solve_into<Method>(result_, coefficients, seeds, options_, workspace_);
    return result_;
  }

  template <Seeder Seeds = NewtonPolygonSeeds>
  const Roots<RealOf<T>>& solve_ascending(std::initializer_list<T> coefficients, const Seeds& seeds = {}) {
    return solve_ascending(std::span(coefficients), seeds);
  }

 private:
  Options options_;
  detail::Workspace<0> workspace_;
  Roots<RealOf<T>> result_;
};

/// For a degree known at compile time: the result and all scratch live on the stack.
template <RootMethod Method = Aberth, Coefficient T, std::size_t Size, Seeder Seeds = NewtonPolygonSeeds>
auto solve_ascending(const std::array<T, Size>& coefficients, const Seeds& seeds = {},
                     const Options& options = {}) {
  static_assert(Size >= 2 && Size <= 257,
                "the fixed-degree form takes degrees 1 to 256; beyond them use Solver");
  Roots<RealOf<T>, Size - 1> result;
  detail::Workspace<detail::route_bytes<T>(Size - 1)> workspace;
  detail::solve_into<Method>(result, std::span<const T>(coefficients), seeds, options, workspace);
  return result;
}

template <RootMethod Method = Aberth, Coefficient T, std::size_t Size>
auto solve_ascending(const std::array<T, Size>& coefficients, const Options& options) {
  return solve_ascending<Method>(coefficients, NewtonPolygonSeeds{}, options);
}

}  // namespace rootnet
