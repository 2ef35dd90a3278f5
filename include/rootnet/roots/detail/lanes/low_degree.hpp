#pragma once

// One polynomial of degree 2 to 4, from its coefficients to its proved roots in one kernel. Its roots fit one
// register, so it needs no arrays, and the processor can begin the next call while this one ends.

#include <rootnet/arithmetic/number.hpp>
#include <rootnet/roots/detail/lanes/closed_forms.hpp>
#include <rootnet/roots/detail/lanes/ordering.hpp>
#include <rootnet/roots/detail/lanes/polish.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/detail/lanes/quadratic.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

namespace rootnet::detail {

/// Coefficient k in all lanes.
template <class P, class T>
ROOTNET_INLINE auto spread_coefficient(const T* a, std::size_t k) {
  if constexpr (is_complex<T>) {
    return simd::Complex<P>(a[k].real(), a[k].imag());
  } else {
    return P(a[k]);
  }
}

/// Whether the coefficients can be taken as they are, by the formulas in float and by `polish`.
template <class T>
ROOTNET_INLINE bool is_moderate(const T* a, std::size_t n) {
  const auto size_of = [&](std::size_t k) {
    return taxicab(spread_coefficient<simd::Single<double>>(a, k)).values;
  };
  const double size =
      (size_of(0) + size_of(1)) + (size_of(2) + size_of(n - 1)) + size_of(n);  // each at least once
  return size < 0x1p50 && std::min(size_of(0), size_of(n)) > std::max(size * 0x1p-50, 0x1p-50);
}

/// Proves, sorts and writes the N roots of `a`, given their values in float.
template <class T, class F, std::size_t N>
ROOTNET_INLINE bool finish_low_degree(const T* a, const std::array<simd::Complex<F>, N>& roots,
                                      const Destination<RealOf<T>>& out) {
  using Real = RealOf<T>;
  using P = simd::Pack<double, typename F::Isa>;
  using Complex = simd::Complex<P>;
  constexpr std::integral_constant<std::size_t, N> n;
  std::array<float, 2 * F::size> seeds;
  const auto pack = pack_at(Layout<F, 1>{0}, roots, 0);
  pack.re.store(seeds.data());
  pack.im.store(seeds.data() + F::size);
  Complex z(P::widen(seeds.data()), P::widen(seeds.data() + F::size));

  // Both roots of a pair are polished as the upper one, so that they stay exact conjugates.
  const auto lower = z.im < 0;
  if constexpr (!is_complex<T>) z.im = abs(z.im);
  const auto coefficient = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return spread_coefficient<P>(a, k); };
  int passes = 1;
  P radius;
  for (;; ++passes) {
    const Polished<P> next = polish<is_complex<T>>(coefficient, n, z);
    z = next.root;
    radius = mul_add(next.modulus, output_rounding<Real>, next.radius);
    if (all(next.proved)) break;
    if (passes == polishing::max_passes || any(next.hopeless | next.crawls)) return false;
  }
  if constexpr (!is_complex<T>) z.im = select(lower, 0 - z.im, z.im);

  // Of two roots, the later counts the earlier if it is clearly apart. (P6) holds if every pair is counted.
  std::array<double, 4> re;
  std::array<double, 4> im;
  std::array<double, 4> radii;
  std::array<double, 4> places;
  z.re.store(re.data());
  z.im.store(im.data());
  radius.store(radii.data());
  const P margin = root_margin<Real>(z);
  P place = 0;
#pragma GCC unroll 4
  for (std::size_t j = 0; j < N; ++j) {
    const Complex gap = z - Complex(re[j], im[j]);
    place += where((gap.re > margin) | ((abs(gap.re) <= 0) & (gap.im > margin)), P(1));
  }
  place.store(places.data());
  std::size_t pairs = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < N; ++i) {
    const auto at = static_cast<std::size_t>(static_cast<int>(places[i]));
    out.set(at, static_cast<Real>(re[i]), static_cast<Real>(im[i]), static_cast<Real>(radii[i]), 1);
    pairs += at;
  }
  *out.report = {.degree = static_cast<int>(n), .sweeps = passes};
  return 2 * pairs == n * (n - 1);
}

/// Returns false, perhaps after writing to `out`, if the polynomial needs more than the formulas and
/// `polish`. Beyond a real quadratic, that is also so unless a register holds four doubles.
template <class T>
bool solve_low_degree(const T* a, std::size_t n, const Destination<RealOf<T>>& out) {
  const auto kernel = [a, n, &out]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    if constexpr (!is_complex<T>) {
      if (n == 2) return solve_quadratic<Isa>(a, out);
    }
    bool solved = false;
    if constexpr (simd::PackOf<Working<RealOf<T>>, Isa>::size == 4) {
      using F = simd::Floats<Isa>;
      if (!is_moderate(a, n)) return false;
      closed_form_roots<F, (is_complex<T> ? 2 : 3)>(
          n, [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return spread_coefficient<F>(a, k); },
          [&](const auto& roots) ROOTNET_INLINE_LAMBDA { solved = finish_low_degree(a, roots, out); });
    }
    return solved;
  };
  if constexpr (std::is_same_v<Working<RealOf<T>>, double>) {
    return simd::dispatch(kernel);
  } else {
    return kernel(simd::OneLane{});
  }
}

}  // namespace rootnet::detail
