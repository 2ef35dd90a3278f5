#pragma once

// Random polynomials whose coefficients are exact in a given type and whose roots are known exactly.

#include <roots/judge.hpp>

#include <rootnet/core/random.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace rootnet::test {

template <class T>
struct KnownRoots {
  std::vector<T> coefficients;
  std::vector<ExactRoot> roots;
};

/// Builds A(x) B(x^4), where A has degree 3 at most if B is not constant. No two terms then share a power,
/// so the roots of A and of B can be scaled apart by any power of two.
template <class T>
class KnownRootsGenerator {
 public:
  explicit KnownRootsGenerator(std::uint64_t seed) : random_(seed) {}

  KnownRoots<T> operator()() {
    for (;;) {
      if (auto known = attempt()) return *known;
    }
  }

 private:
  using Real = RealOf<T>;
  using Limits = std::numeric_limits<Real>;
  using Gaussian = ExactRoot;  // whole numbers here, far below the precision of Reference

  struct Factor {
    std::vector<Gaussian> coefficients{{1, 0}};
    std::vector<ExactRoot> roots;
  };

  static Gaussian times(const Gaussian& a, const Gaussian& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }

  static bool fits(const Reference& x) { return Reference(static_cast<Real>(x)) == x; }

  Reference whole(int bits) { return floor(ldexp(Reference(random_.uniform(-1, 1)), bits)); }

  /// Multiplies by (denominator y - numerator), with y = x or x^4.
  static void multiply(Factor& factor, const Gaussian& numerator, const Reference& denominator,
                       bool fourth_power) {
    factor.roots.push_back({numerator.re / denominator, numerator.im / denominator});
    const Gaussian constant =
        fourth_power ? times(times(numerator, numerator), times(numerator, numerator)) : numerator;
    const Reference slope =
        fourth_power ? denominator * denominator * denominator * denominator : denominator;
    std::vector<Gaussian>& a = factor.coefficients;
    a.push_back({0, 0});
    for (std::size_t k = a.size(); k-- > 0;) {
      const Gaussian low = times(a[k], constant);
      const Gaussian high = k > 0 ? a[k - 1] : Gaussian{0, 0};
      a[k] = {high.re * slope - low.re, high.im * slope - low.im};
    }
  }

  /// Adds fresh, repeated and clustered roots for as long as the coefficients stay exact.
  Factor factor(std::size_t most, bool fourth_power) {
    Factor result;
    const int bits =
        1 + static_cast<int>(random_.below(Limits::digits / (fourth_power ? 8 : 1 + random_.below(8))));
    const double repeats = random_.uniform();
    Gaussian numerator{0, 0};
    Reference denominator = 0;
    for (std::size_t tries = 0; tries < most; ++tries) {
      if (denominator == 0 || random_.uniform() > repeats) {
        const int size = 1 + static_cast<int>(random_.below(static_cast<std::size_t>(bits)));
        numerator = {whole(size), random_.below(2) == 0 ? whole(size) : 0};
        denominator = random_.below(2) == 0 ? abs(whole(size)) + 1 : 1;
      } else if (random_.below(3) == 0) {
        (random_.below(2) == 0 ? numerator.re : numerator.im) += 1;
      }
      Factor longer = result;
      multiply(longer, numerator, denominator, fourth_power);
      if (!detail::is_complex<T> && numerator.im != 0)
        multiply(longer, {numerator.re, -numerator.im}, denominator, fourth_power);
      const auto exact = [](const Gaussian& a) {
        return abs(a.re) + abs(a.im) < 0x1p250 && fits(a.re) && fits(a.im);
      };
      if (longer.roots.size() <= most &&
          std::all_of(longer.coefficients.begin(), longer.coefficients.end(), exact))
        result = longer;
    }
    return result;
  }

  /// An exponent that is zero, small, or anywhere up to `reach`.
  std::int64_t exponent(double reach) {
    const std::size_t kind = random_.below(4);
    return kind == 0 ? 0 : std::llround(random_.uniform(-1, 1) * (kind == 1 ? std::min(reach, 40.0) : reach));
  }

  std::optional<KnownRoots<T>> attempt() {
    const bool two_scales = random_.below(3) == 0;
    const Factor a = factor(two_scales ? random_.below(4) : 1 + random_.below(16), false);
    const Factor b = two_scales ? factor(1 + random_.below(3), true) : Factor{};
    const auto degree = static_cast<std::int64_t>(a.roots.size() + 4 * b.roots.size());
    if (degree == 0) return std::nullopt;
    const double range = 1.05 * Limits::max_exponent;
    const std::int64_t a_scale = exponent(2 * range / static_cast<double>(a.roots.size() + 1));
    const std::int64_t b_scale = exponent(2 * range / static_cast<double>(degree));
    const std::int64_t value_scale = exponent(range);
    const auto scaled = [](const ExactRoot& z, std::int64_t by) {
      return ExactRoot{detail::times_power_of_two(z.re, by), detail::times_power_of_two(z.im, by)};
    };

    KnownRoots<T> known{std::vector<T>(static_cast<std::size_t>(degree) + 1, T(0)), {}};
    for (std::size_t i = 0; i < a.coefficients.size(); ++i) {
      for (std::size_t j = 0; j < b.coefficients.size(); ++j) {
        const std::int64_t by =
            value_scale - static_cast<std::int64_t>(i) * a_scale - static_cast<std::int64_t>(4 * j) * b_scale;
        const Gaussian term = times(a.coefficients[i], b.coefficients[j]);
        const ExactRoot c = scaled(term, by);
        if (!fits(c.re) || !fits(c.im) || scaled(c, -by) != term) return std::nullopt;
        if constexpr (detail::is_complex<T>) {
          known.coefficients[i + 4 * j] = {static_cast<Real>(c.re), static_cast<Real>(c.im)};
        } else {
          known.coefficients[i + 4 * j] = static_cast<Real>(c.re);
        }
      }
    }
    const auto add_root = [&](const ExactRoot& root, std::int64_t by) {
      known.roots.push_back(scaled(root, by));
      const Reference size = std::max(abs(known.roots.back().re), abs(known.roots.back().im));
      return root == ExactRoot{0, 0} || (isfinite(size) && size <= Reference(Limits::max()) && size > 0 &&
                                         size >= Reference(Limits::denorm_min()));
    };
    bool in_range = true;
    for (const ExactRoot& root : a.roots) in_range = add_root(root, a_scale) && in_range;
    for (ExactRoot root : b.roots) {
      for (int quarter = 0; quarter < 4; ++quarter, root = {-root.im, root.re})
        in_range = add_root(root, b_scale) && in_range;
    }
    return in_range ? std::optional(known) : std::nullopt;
  }

  Random random_;
};

}  // namespace rootnet::test
