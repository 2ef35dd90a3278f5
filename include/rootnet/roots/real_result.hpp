#pragma once

#include <rootnet/core/small_vector.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/roots/detail/real/writers.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace rootnet {

/// Real roots in ascending order. An m-fold root stands m times.
template <class Real>
using RealRoots = SmallVector<Real, 16>;

/// The same, with all that is known about them.
template <class Real>
struct RealSolution {
  Status status = Status::converged;
  RealRoots<Real> roots;
  RealRoots<Real> radii;  ///< Proved: the exact root is this close.
  SmallVector<int, 16> multiplicities;
};

/// The same for one row of a batch, which must outlive it.
template <class Real>
struct RealSolutionView {
  Status status = Status::converged;
  std::span<const Real> roots;
  std::span<const Real> radii;
  std::span<const int> multiplicities;
};

namespace detail {

[[noreturn]] inline void throw_every_number_is_a_root() {
  throw std::invalid_argument("rootnet: the polynomial is zero, so every number is a root");
}

/// For calls that have no status to return. A root that underflows is still the nearest number, and passes.
template <class Real>
void require_values(Status status, const Real* roots, std::size_t count) {
  using std::isinf;
  if (status == Status::invalid_input) throw_every_number_is_a_root();
  if (status != Status::out_of_range)
    throw std::runtime_error("rootnet: the roots could not be proved: " + std::string(to_string(status)));
  if (count > 0 && (isinf(roots[0]) || isinf(roots[count - 1])))
    throw std::range_error("rootnet: a real root is too large for the number type");
}

// The three forms of a result. `find(destination)` writes up to `degree` roots and returns a Found.

template <class Real, class Find>
RealSolution<Real> as_solution(std::size_t degree, const Find& find) {
  RealSolution<Real> all;
  const auto resize = [&](std::size_t count) {
    all.roots.resize(count, boost::container::default_init);
    all.radii.resize(count, boost::container::default_init);
    all.multiplicities.resize(count, boost::container::default_init);
  };
  resize(degree);
  const Found found =
      find(RealDestination<Real>{all.roots.data(), all.radii.data(), all.multiplicities.data()});
  if (found.status == Status::invalid_input) throw_every_number_is_a_root();
  resize(found.count);
  all.status = found.status;
  return all;
}

template <class Real, class Find>
RealRoots<Real> as_values(std::size_t degree, const Find& find) {
  RealRoots<Real> roots(degree, boost::container::default_init);
  const Found found = find(RealDestination<Real>{roots.data()});
  if (found.status != Status::converged) require_values(found.status, roots.data(), found.count);
  roots.erase(roots.begin() + static_cast<std::ptrdiff_t>(found.count), roots.end());
  return roots;
}

template <class Real, class Find>
std::optional<Real> as_first(std::size_t degree, const Find& find) {
  RealRoots<Real> roots(degree, boost::container::default_init);
  const Found found = find(RealDestination<Real>{roots.data()});
  if (found.status != Status::converged) require_values(found.status, roots.data(), found.count > 0 ? 1 : 0);
  return found.count > 0 ? std::optional(roots[0]) : std::nullopt;
}

}  // namespace detail
}  // namespace rootnet
