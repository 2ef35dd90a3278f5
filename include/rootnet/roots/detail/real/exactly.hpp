#pragma once

// What machine arithmetic leaves undecided goes to the exact solver that `solve` uses too.

#include <rootnet/arithmetic/expansion.hpp>
#include <rootnet/polynomial/basis.hpp>
#include <rootnet/roots/detail/real/writers.hpp>
#include <rootnet/simd/isa.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace rootnet::detail {

struct ExactRealRoot {
  Expansion value;  ///< Rounded to the digits that were asked for, and right to 1.1 roundoffs.
  int multiplicity;
};

/// Each real root once, in ascending order. Nothing if a limit of precision or size was reached.
using ExactRealRoots = std::optional<std::vector<ExactRealRoot>>;

/// Coefficients as three doubles each, all scaled by one power of two, without the zeros that are roots.
/// The third word of a coefficient that was cut is not zero, unless it underflows.
struct TripleWords {
  std::vector<double> words;  ///< All first words, then the second ones, then the third.
  std::size_t zeros_first = 0;
  std::size_t zeros_last = 0;
};

/// `im` is empty for real coefficients. The polynomial must not be zero, here and below.
template <class = void>
ExactRealRoots exact_real_roots(std::span<const Expansion> re, std::span<const Expansion> im, int digits);

/// The roots are in t, but for the Bernstein basis in t / (1 - t), without those at t = 1.
template <class = void>
ExactRealRoots exact_series_roots(Basis basis, std::span<const Expansion> c, int digits);

/// The products C(n, k) b_k.
template <class = void>
TripleWords bernstein_words(std::span<const Expansion> b);

template <class T, class Part>
std::vector<Expansion> expand_all(std::span<const T> values, const Part& part) {
  std::vector<Expansion> exact;
  exact.reserve(values.size());
  for (const T& value : values) exact.push_back(expand(part(value)));
  return exact;
}

template <class Real>
ROOTNET_COLD Found write_exact_roots(const ExactRealRoots& roots, RootWriter<Real> writer) {
  using Limits = std::numeric_limits<Real>;
  if (!roots) return {Status::resolution_limit};
  for (const auto& [value, multiplicity] : *roots) {
    const Real x = narrow<Real>(value);
    const Real steps = value.digits.empty() ? Real(0) : Real(2 * Limits::denorm_min());
    if (value.digits.empty() || (is_finite(x) && x != 0)) {
      writer.add(x, multiplicity, steps);
      continue;
    }
    const bool positive = value.digits.front() > 0;
    const bool inside =
        x == 0 ? (positive ? writer.low <= 0 && writer.high > 0 : writer.low < 0 && writer.high >= 0)
               : (positive ? writer.high == x && writer.low < x : writer.low == x && writer.high > x);
    if (!inside) continue;
    writer.append(x, x == 0 ? steps : Limits::infinity(), multiplicity);
    writer.found.status = Status::out_of_range;
  }
  return writer.found;
}

template <class T, class Real = RealOf<T>>
ROOTNET_COLD Found find_real_roots_exactly(std::span<const T> a, const RootWriter<Real>& writer) {
  const auto im = expand_all(is_complex<T> ? a : a.first(0), imag_part<T>);
  return write_exact_roots(
      exact_real_roots(expand_all(a, real_part<T>), im, std::numeric_limits<Real>::digits), writer);
}

/// The type in which the roots of a series are put on its domain.
template <class Real>
using AtLeastDouble = std::conditional_t<std::is_same_v<Real, float>, double, Real>;

template <class Real>
ROOTNET_COLD Found write_exact_series_roots(Basis basis, const ExactRealRoots& roots, std::size_t zeros_last,
                                            SeriesWriter<Real> writer) {
  if (!roots) return {Status::resolution_limit};
  const auto for_each = [&](const auto& add) {
    for (const auto& [value, multiplicity] : *roots) add(narrow<AtLeastDouble<Real>>(value), multiplicity);
  };
  writer.add_all(basis, for_each, 0, zeros_last);
  return writer.found;
}

template <class Real>
ROOTNET_COLD Found find_series_roots_exactly(Basis basis, std::span<const Real> c,
                                             const SeriesWriter<Real>& writer) {
  std::size_t used = c.size();
  while (used > 0 && c[used - 1] == 0) --used;
  if (used == 0) return {Status::invalid_input};
  constexpr int digits = std::numeric_limits<AtLeastDouble<Real>>::digits;
  return write_exact_series_roots(basis, exact_series_roots(basis, expand_all(c, real_part<Real>), digits),
                                  c.size() - used, writer);
}

}  // namespace rootnet::detail

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/real/in_integers.hpp>
#endif
