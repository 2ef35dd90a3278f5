#pragma once

// Tunnelling can split the levels of a symmetric double well by less than a rounding error. No solver of
// the whole problem can then tell the even mode from the odd one, but each is a simple mode of one half.

#include <rootnet/eigenproblem/detail/modes/scan.hpp>
#include <rootnet/eigenproblem/modes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// Whether the coefficients are even about `centre`, to within the rounding of their values and of x.
template <class T>
ROOTNET_COLD bool is_even_about(const Scan<T>& scan, T centre) {
  for (const Sample<T>& sample : scan.samples()) {
    const T shift = centre == 0 ? 0 : 8 * spacing_at(std::abs(centre) + std::abs(sample.x));
    const T mirrored = centre - (sample.x - centre);
    const std::optional<Sample<T>> left = scan.sample(mirrored - shift);
    const std::optional<Sample<T>> right = shift == 0 ? left : scan.sample(mirrored + shift);
    if (!left || !right) continue;  // next to a singular end, or where a coefficient overflows
    for (const CoefficientName which : all_coefficients) {
      const auto [low, high] = std::minmax(left->values[which], right->values[which]);
      const T value = sample.values[which];
      if (value < low - 32 * spacing_at(low) || value > high + 32 * spacing_at(high)) return false;
    }
  }
  return true;
}

/// The point halfway between the outermost turning points at this level.
template <class T>
ROOTNET_COLD T middle_of_wells(const SturmLiouville<T>& problem, const Scan<T>& scan, T level) {
  const std::vector<Sample<T>>& samples = scan.samples();
  const auto is_allowed = [&](std::size_t i) { return samples[i].potential() < level; };
  std::size_t first = 1;
  std::size_t last = samples.size() - 2;
  while (first < last && !is_allowed(first)) ++first;
  while (first < last && !is_allowed(last)) --last;
  T sum = 0;
  for (auto [inner, outer] :
       {std::array{samples[first].x, samples[first - 1].x}, {samples[last].x, samples[last + 1].x}}) {
    for (T x = (inner + outer) / 2; x != inner && x != outer; x = (inner + outer) / 2) {
      (problem.q(x) < level * problem.w(x) ? inner : outer) = x;
    }
    sum += inner;
  }
  return sum / 2;
}

/// The centre of the problem's mirror symmetry, if it has one. `modes` are its own.
template <class T>
ROOTNET_COLD std::optional<T> centre_of_symmetry(const SturmLiouville<T>& problem, const Scan<T>& scan,
                                                 const Modes<T>& modes) {
  const auto [a, b] = problem.interval;
  const bool mirrored = problem.left.alpha * problem.right.beta == -problem.left.beta * problem.right.alpha;
  if (problem.periodic || !mirrored || std::isinf(a) != std::isinf(b)) return std::nullopt;
  const T guess = std::isinf(a) ? 0 : a + (b - a) / 2;
  if (is_even_about(scan, guess)) return guess;
  if (!std::isinf(a)) return std::nullopt;
  const T centre = middle_of_wells(problem, scan, modes.eigenvalues.back());
  return is_even_about(scan, centre) ? std::optional(centre) : std::nullopt;
}

/// The left half, whose modes are the even or the odd ones of the whole.
template <class T>
ROOTNET_COLD SturmLiouville<T> left_half(SturmLiouville<T> problem, T centre, bool odd) {
  problem.interval[1] = centre;
  problem.right = odd ? BoundaryCondition<T>{} : Bounded{};
  for (T& x : problem.breakpoints) x = std::max(problem.interval[0], centre - std::abs(x - centre));
  return problem;
}

/// Takes the eigenfunctions from the halves, if these confirm the eigenvalues. Mode k of the whole is mode
/// k / 2 of the half k % 2.
template <class T>
ROOTNET_COLD void interleave(const std::array<Modes<T>, 2>& halves, T centre, Modes<T>& modes) {
  Modes<T> separated = modes;
  const auto [low, high] = modes.extent;
  const T reach = std::max(high - centre, centre - low);
  if (std::abs(low + high - 2 * centre) > reach / 1000) separated.extent = {centre - reach, centre + reach};
  for (std::size_t k = 0; k < modes.eigenvalues.size(); ++k) {
    const std::size_t index = modes.first + k;
    const Modes<T>& half = halves[index % 2];
    const std::size_t entry = index / 2 - half.first;
    if (entry >= half.eigenvalues.size()) return;
    if (std::abs(half.eigenvalues[entry] - modes.eigenvalues[k]) > 2 * (half.errors[entry] + modes.errors[k]))
      return;
    separated.mixed[k] = half.mixed[entry];
    separated.shapes[k] = half.shapes[entry];
    separated.shapes[k].parity = index % 2 == 0 ? 1 : -1;
  }
  modes = std::move(separated);
}

}  // namespace rootnet::detail
