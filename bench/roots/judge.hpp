#pragma once

// Holds a solver's roots against reference roots.

#include "contender.hpp"
#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace bench {

/// A root with a larger relative error has not even three digits right, and counts as wrong.
inline constexpr double wrong_above = 1e-3;

struct Verdict {
  double worst_error = 0;  ///< Relative, over the judged rows that have the right number of roots.
  std::size_t failed = 0;  ///< Rows on which the solver gave up, or returned an infinity or a NaN.
  std::size_t wrong = 0;   ///< Other judged rows, with a root that is wrong, missing or spurious.
};

inline double distance(Complex z, const ExactRoot& root) { return std::abs(z - root.high - root.low); }

inline ExactRoots::const_iterator nearest(Complex z, const ExactRoots& roots) {
  const auto gap = [z](const ExactRoot& root) {
    return std::abs(z.real() - root.high.real()) + std::abs(z.imag() - root.high.imag());
  };
  return std::ranges::min_element(roots, {}, gap);
}

/// What the error of a root at zero is relative to. At most 1.
inline double smallest_nonzero(const ExactRoots& roots) {
  double smallest = 1;
  for (const ExactRoot& root : roots) {
    if (root.high != 0.0) smallest = std::min(smallest, std::abs(root.high));
  }
  return smallest;
}

/// Each value claims an exact root of its own. The closest claim first, so that one bad value does not
/// displace the good ones.
inline double worst_error(const std::vector<Complex>& values, ExactRoots exact) {
  using Limits = std::numeric_limits<double>;
  std::vector<std::pair<double, Complex>> claims;
  claims.reserve(values.size());
  for (const Complex z : values) claims.emplace_back(distance(z, *nearest(z, exact)), z);
  std::ranges::sort(claims, {}, [](const auto& claim) { return claim.first; });

  const double size_of_zero = smallest_nonzero(exact);
  double worst = 0;
  for (const auto& [gap, z] : claims) {
    const auto root = nearest(z, exact);
    const double size = root->high == 0.0 ? size_of_zero : std::abs(root->high);
    worst = std::max(worst, distance(z, *root) / std::clamp(size, Limits::min(), Limits::max()));
    exact.erase(root);
  }
  return worst;
}

inline ExactRoots real_ones(ExactRoots roots) {
  constexpr double noise = 0x1p-70;  // above the error of a reference root
  std::erase_if(
      roots, [](const ExactRoot& root) { return std::abs(root.high.imag()) > noise * std::abs(root.high); });
  return roots;
}

/// `reference` holds the roots of the first rows, which are the judged ones.
inline Verdict judge(const Contender& contender, std::size_t rows, const std::vector<ExactRoots>& reference,
                     bool real_roots_only) {
  const auto finite = [](Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
  Verdict verdict;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto values = contender.roots(row);
    if (!values || !std::ranges::all_of(*values, finite)) {
      ++verdict.failed;
    } else if (row < reference.size()) {
      const ExactRoots exact = real_roots_only ? real_ones(reference[row]) : reference[row];
      const bool complete = values->size() == exact.size();
      const double error = complete ? worst_error(*values, exact) : 0;
      verdict.worst_error = std::max(verdict.worst_error, error);
      verdict.wrong += !complete || error > wrong_above;
    }
  }
  return verdict;
}

}  // namespace bench
