#pragma once

// Defines the solvers for float and double that entry.hpp declares. Each tries machine arithmetic, and then
// exact arithmetic.

#include <rootnet/core/small_vector.hpp>
#include <rootnet/polynomial/detail/coefficients.hpp>
#include <rootnet/roots/detail/real/deflation.hpp>
#include <rootnet/roots/detail/real/exactly.hpp>
#include <rootnet/roots/detail/real/rows.hpp>
#include <rootnet/roots/detail/real/series_search.hpp>
#include <rootnet/roots/detail/real/tile.hpp>
#include <rootnet/simd/floating_point_modes.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

namespace rootnet::detail {

template <class Real>
const double* as_doubles(std::span<const Real> a, [[maybe_unused]] double* copy) {
  if constexpr (std::is_same_v<Real, double>) {
    return a.data();
  } else {
    isolation::in_blocks(a.size(), [=](std::size_t k) { copy[k] = a[k]; });
    return copy;
  }
}

/// If the coefficients as a whole are far from 1: all times the power of two that centres their exponents.
/// That rounds nothing, since they then lie between 2^-980 and 2^980. Otherwise the result is empty.
ROOTNET_COLD inline std::vector<double> rescaled(std::span<const double> a) {
  constexpr int least_shift = 100;
  int least = std::numeric_limits<int>::max();
  int greatest = std::numeric_limits<int>::min();
  for (const double term : a) {
    if (term == 0) continue;
    least = std::min(least, std::ilogb(term));
    greatest = std::max(greatest, std::ilogb(term));
  }
  const int middle = (least + greatest) / 2;
  if (std::abs(middle) < least_shift) return {};
  std::vector<double> scaled(a.begin(), a.end());
  for (double& term : scaled) term = std::ldexp(term, -middle);
  return scaled;
}

template <class Real>
ROOTNET_NOINLINE Found search_real_roots(std::span<const Real> a, Real low, Real high, bool first_only,
                                         const RealDestination<Real>& out) {
  if (!(low <= high)) throw_not_an_interval(low, high);
  a = trimmed(a);
  if (a.empty()) return {Status::invalid_input};
  std::size_t zeros = 0;
  while (a[zeros] == 0) ++zeros;
  const std::size_t degree = a.size() - 1 - zeros;
  isolation::SearchMemory memory(degree, 1);
  RootWriter<Real> writer{out, low, high};
  const isolation::Monomials p{{as_doubles(a.subspan(zeros), memory.copy()), degree}};
  isolation::Brackets brackets = memory.brackets();
  if (isolation::find_and_write(p, zeros, first_only, brackets, writer)) return writer.found;
  // No bound holds for a NaN or an infinity, so only here need they be looked for.
  if (!std::all_of(a.begin(), a.end(), is_finite<Real>)) return {Status::invalid_input};
  if constexpr (std::is_same_v<Real, double>) {
    if (const std::vector<double> scaled = rescaled(a); !scaled.empty())
      return search_real_roots<double>(scaled, low, high, first_only, out);
  }
  if (isolation::write_deflated_roots(p, zeros, brackets.failed_at, memory, writer)) return writer.found;
  return find_real_roots_exactly(a, writer);
}

template <class Real>
ROOTNET_NOINLINE Found solve_real_quadratic(std::span<const Real> a, Real low, Real high,
                                            const RealDestination<Real>& out) {
  const double wide[]{a[0], a[1], a[2]};
  double roots[2];
  std::size_t count = 0;
  if (!(low <= high) || !isolation::solve_by_formula({wide, 2}, isolation::Target::of<Real>(), roots, count))
    return search_real_roots(a, low, high, false, out);
  RootWriter<Real> writer{out, low, high};
  isolation::for_each_root({roots, count}, [&](double x, int multiplicity) { writer.add(x, multiplicity); });
  return writer.found;
}

template <class Real>
ROOTNET_INLINE Found glance_or_search(std::span<const Real> a, Real low, Real high, bool first_only,
                                      bool is_crowded, const RealDestination<Real>& out) {
  if (a.size() == 3) return solve_real_quadratic(a, low, high, out);
  const int count = isolation::with_small_degree(
      a.size() - 1, isolation::needs_search, [&](auto degree) ROOTNET_INLINE_LAMBDA {
        return isolation::find_at_a_glance(degree, a.data(), low, high, is_crowded, out);
      });
  if (count >= 0) return {Status::converged, static_cast<std::size_t>(count)};
  return search_real_roots(a, low, high, first_only, out);
}

template <class Real>
Found find_real_roots(std::span<const Real> a, Real low, Real high, bool first_only,
                      const RealDestination<Real>& out) {
  const simd::IeeeScope<Real> modes;
  return glance_or_search(a, low, high, first_only, false, out);
}

template <class Real>
Status find_real_roots_in_rows(const RealRows<Real>& rows, std::size_t first, std::size_t last) {
  using isolation::Tile;
  const std::size_t n = rows.degree;
  Status status = Status::converged;
  const auto conclude = [&](std::size_t row, const Found& found) {
    rows.conclude(row, found);
    if (status == Status::converged) status = found.status;
  };
  const auto solve_alone = [&](std::size_t row) {
    conclude(row, glance_or_search(rows.coefficients(row), rows.low, rows.high, false, true,
                                   rows.destination(row)));
  };
  if (n < Tile::min_degree || n > Tile::max_degree) {
    for (std::size_t row = first; row < last; ++row) solve_alone(row);
    return status;
  }

  constexpr auto target = isolation::Target::of<Real>();
  Tile tile(n, {rows.low, rows.high, target});
  double copy[std::is_same_v<Real, double> ? 1 : Tile::max_rows * (Tile::max_degree + 1)];
  while (first < last) {
    const std::size_t offered = std::min(Tile::max_rows, last - first);
    const double* a = as_doubles(rows.all.subspan(first * (n + 1), offered * (n + 1)), copy);
    for (const std::size_t end = first + offered; first < end;) {
      const std::size_t taken = tile.solve(a, end - first);
      for (std::uint64_t left = tile.write(rows, first); left != 0; left &= left - 1) {
        const auto i = static_cast<std::size_t>(std::countr_zero(left));
        isolation::Brackets brackets = tile.brackets(i);
        if (tile.has_brackets(i) &&
            isolation::refine(isolation::Monomials{{a + i * (n + 1), n}}, brackets, target)) {
          RootWriter<Real> writer{rows.destination(first + i), rows.low, rows.high};
          for (std::size_t k = 0; k < brackets.count; ++k) writer.add(brackets.root()[k]);
          conclude(first + i, writer.found);
        } else {
          solve_alone(first + i);
        }
      }
      first += taken;
      a += taken * (n + 1);
    }
  }
  return status;
}

/// `words` has three for each coefficient.
inline isolation::Coefficients as_coefficients(std::span<const double> words) {
  const std::size_t size = words.size() / 3;
  const auto whole = [&](std::size_t k) { return words[size + k] == 0 && words[2 * size + k] == 0; };
  // Words may have underflowed. The search allows for that, but the formulas and the rule of signs do not.
  const auto is_normal = [](double x) { return std::abs(x) > isolation::underflow_floor; };
  bool plain = size > 3 && size <= isolation::long_degree;
  plain = plain || std::all_of(words.data(), words.data() + size, is_normal);
  for (std::size_t k = 0; k < size; ++k) plain = plain && whole(k);
  return {words.data(), size - 1, plain ? nullptr : &words[size]};
}

template <class Real>
bool write_real_roots(const TripleWords& a, RootWriter<Real>& writer) {
  const isolation::Monomials p{as_coefficients(a.words)};
  isolation::SearchMemory memory(p.degree, 0);
  isolation::Brackets brackets = memory.brackets();
  return isolation::find_and_write(p, a.zeros_first, false, brackets, writer);
}

template <class Real>
bool write_series_roots(Basis basis, std::span<const double> words, std::size_t zeros_first,
                        std::size_t zeros_last, SeriesWriter<Real>& writer) {
  const isolation::Coefficients c = as_coefficients(words);
  isolation::SearchMemory memory(c.degree, 0);
  isolation::Brackets brackets = memory.brackets();
  if (!isolation::find_series_roots(basis, c, isolation::Target::of<Real>(), brackets)) return false;
  writer.add_all(
      basis, [&](const auto& add) { isolation::for_each_root(brackets.roots(), add); }, zeros_first,
      zeros_last);
  return true;
}

template <class Real>
Found find_series_roots(Basis basis, std::span<const Real> c, Real low, Real high,
                        const RealDestination<Real>& out) {
  const simd::IeeeScope<Real> modes;
  SeriesWriter<Real> writer{{out, low, high}};
  const bool bernstein = basis == Basis::bernstein;
  const std::size_t n = c.size() - 1;
  const std::span<const Real> used = trimmed(c);
  if (used.empty()) return {Status::invalid_input};
  const auto solve = [&](std::span<const double> words, std::size_t zeros_first) {
    const bool solved = write_series_roots(basis, words, zeros_first, c.size() - used.size(), writer);
    return solved ? writer.found : find_series_roots_exactly(basis, c, writer);
  };
  constexpr std::size_t exact_binomials = 50;  // up to this degree, k C(n, k) is below 2^53
  if (bernstein && n > exact_binomials) {
    const TripleWords products = bernstein_words(expand_all(c, real_part<Real>));
    return solve(products.words, products.zeros_first);
  }

  std::size_t zeros = 0;
  while (bernstein && c[zeros] == 0) ++zeros;
  const std::size_t size = used.size() - zeros;
  SmallVector<double, 3 * (exact_binomials + 1)> words(3 * size);
  double largest = 0;
  for (const Real term : used) largest = std::max<double>(largest, std::abs(term));
  // Scaling is exact but for underflow, which the error bounds cover.
  const int shift = largest > 0x1p-100 && largest < 0x1p100 ? 0 : -binary_exponent(largest);
  double binomial = 1;
  for (std::size_t k = 0; k < used.size(); ++k) {
    if (k >= zeros) {
      const double term = shift == 0 ? double{c[k]} : std::ldexp(double{c[k]}, shift);
      const auto product = DoubleWord<simd::Single<double>>::product(term, binomial);
      words[k - zeros] = product.high.values;
      words[size + k - zeros] = product.low.values;
    }
    if (bernstein) binomial = binomial * static_cast<double>(n - k) / static_cast<double>(k + 1);
  }
  return solve(words, zeros);
}

}  // namespace rootnet::detail
