#include <roots/exact_judge.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rootnet::judge {
namespace {

bool is_zero(const Number& a) { return a.re == 0 && a.im == 0; }

Number in_units(const Number& a, long exponent) {
  if (is_zero(a)) return {0, 0, exponent};
  const auto scaled = [&](const Integer& x) { return x.sign() * (abs(x) << (a.exponent - exponent)); };
  return {scaled(a.re), scaled(a.im), exponent};
}

Number operator-(const Number& a) { return {-a.re, -a.im, a.exponent}; }
Number operator-(const Number& a, const Number& b) { return a + -b; }
Number operator*(const Number& a, const Number& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.exponent + b.exponent};
}
Number whole(std::size_t x) { return {x, 0, 0}; }
Number conj(const Number& a) { return {a.re, -a.im, a.exponent}; }
Number norm(const Number& a) { return {a.re * a.re + a.im * a.im, 0, 2 * a.exponent}; }
Number height(const Number& a) { return {abs(a.im), 0, a.exponent}; }
bool operator==(const Number& a, const Number& b) { return is_zero(a - b); }

/// Compares real parts.
bool operator<(const Number& a, const Number& b) { return (a - b).re < 0; }

/// |a| to 24 bits, rounded down or up.
Number modulus(const Number& a, bool upwards) {
  if (a.im == 0) return {abs(a.re), 0, a.exponent};
  const long dropped = static_cast<long>(msb(std::max(abs(a.re), abs(a.im)))) - 25;
  const auto leading = [&](const Integer& x) {
    return static_cast<long long>(dropped > 0 ? abs(x) >> dropped : abs(x) << -dropped) + (upwards ? 1 : 0);
  };
  const long long square = leading(a.re) * leading(a.re) + leading(a.im) * leading(a.im);
  auto root = static_cast<long long>(std::sqrt(static_cast<double>(square)));
  while (upwards ? root * root < square : root * root > square) root += upwards ? 1 : -1;
  return {root, 0, a.exponent + dropped};
}

/// p(centre + x).
Coefficients shifted(Coefficients p, const Number& centre) {
  for (std::size_t low = 0; low + 1 < p.size() && !is_zero(centre); ++low) {
    for (std::size_t k = p.size() - 1; k-- > low;) p[k] = p[k] + p[k + 1] * centre;
  }
  return p;
}

/// p(factor x).
Coefficients stretched(Coefficients p, const Number& factor) {
  Number power = whole(1);
  for (Number& a : p) {
    a = a * power;
    power = power * factor;
  }
  return p;
}

/// A positive multiple of p whose parts are whole numbers without a common divisor.
Coefficients primitive(Coefficients p) {
  long unit = std::numeric_limits<long>::max();
  for (const Number& a : p) unit = is_zero(a) ? unit : std::min(unit, a.exponent);
  Integer content = 0;
  for (Number& a : p) {
    a = in_units(a, unit);
    content = gcd(gcd(content, abs(a.re)), abs(a.im));
  }
  for (Number& a : p) a = {a.re / content, a.im / content, 0};
  return p;
}

/// Pellet's theorem: a term that outweighs all others on the unit circle has the number of roots inside.
std::optional<std::size_t> count_by_pellet(const Coefficients& p) {
  std::vector<Number> sizes;
  Number others;
  for (const Number& a : p) others = others + sizes.emplace_back(modulus(a, true));
  const auto largest = static_cast<std::size_t>(
      std::max_element(sizes.begin(), sizes.end(), [](const Number& a, const Number& b) { return a < b; }) -
      sizes.begin());
  if (others - sizes[largest] < modulus(p[largest], false)) return largest;
  return std::nullopt;
}

/// The test of Schur and Cohn. With p* the reversed conjugate of p, |p*| = |p| on the unit circle. So by
/// Rouché's theorem conj(a_0) p - a_n p*, of lower degree, has as many roots inside as whichever term is
/// larger. Returns nothing if neither is, as happens with a root on the circle.
std::optional<std::size_t> count_by_schur_cohn(const Coefficients& p) {
  const std::size_t n = p.size() - 1;
  if (n == 0) return 0;
  Coefficients lower(n);
  for (std::size_t k = 0; k < n; ++k) lower[k] = conj(p[0]) * p[k] - p[n] * conj(p[n - k]);
  if (is_zero(lower[0])) return std::nullopt;
  lower = primitive(lower);
  std::optional<std::size_t> count = count_by_pellet(lower);
  if (!count) count = count_by_schur_cohn(lower);
  return count && lower[0].re < 0 ? n - *count : count;
}

/// The distinct real roots of a real polynomial, by Sturm's theorem.
std::ptrdiff_t count_real_roots(Coefficients p) {
  Coefficients next(p.size() - 1);
  for (std::size_t k = 1; k < p.size(); ++k) next[k - 1] = whole(k) * p[k];
  std::ptrdiff_t count = 0;
  for (; !next.empty(); std::swap(p, next)) {
    // The changes of sign at minus infinity, less those at infinity.
    if ((p.size() - next.size()) % 2 == 1) count += p.back().re.sign() * next.back().re.sign();
    // p becomes a negative multiple of its remainder.
    const Number scale = modulus(next.back(), true);
    while (p.size() >= next.size()) {
      const Number factor = next.back().re < 0 ? -p.back() : p.back();
      for (Number& a : p) a = a * scale;
      for (std::size_t k = 0; k < next.size(); ++k)
        p[p.size() - next.size() + k] = p[p.size() - next.size() + k] - factor * next[k];
      while (!p.empty() && is_zero(p.back())) p.pop_back();
    }
    p = primitive(p);
    for (Number& a : p) a = -a;
  }
  return count;
}

/// A claim with a finite radius.
struct Disc {
  Number value;
  Number radius;
  int multiplicity;
};

bool overlap(const Disc& a, const Disc& b) { return !(norm(a.radius + b.radius) < norm(a.value - b.value)); }

/// Each disc must hold as many roots as it stands for, and each connected group of discs as many as it has.
std::string fault_of_discs(const Coefficients& p, const std::vector<Claim>& claims) {
  std::vector<Disc> discs;
  for (const Claim& claim : claims) {
    if (claim.radius) discs.push_back({claim.value, *claim.radius, claim.multiplicity});
  }
  for (std::size_t first = 0, last = 0; first < discs.size(); first = last) {
    ++last;
    for (std::size_t member = first; member < last; ++member) {
      for (std::size_t k = last; k < discs.size(); ++k) {
        if (overlap(discs[member], discs[k])) std::swap(discs[k], discs[last++]);
      }
    }
    Number reach;
    bool one_disc = true;
    for (std::size_t i = first; i < last; ++i) {
      const Disc& disc = discs[i];
      if (i > first && disc.value == discs[first].value && disc.radius == discs[first].radius) continue;
      one_disc = i == first;
      reach = std::max(reach, modulus(disc.value - discs[first].value, true) + disc.radius,
                       [](const Number& a, const Number& b) { return a < b; });
    }
    // The count is of an open disc, and the cover's rim can pass through a root of radius 0.
    if (!one_disc) reach = reach * Number{(Integer(1) << 64) + 1, 0, -64};
    if (roots_within(p, discs[first].value, reach) < last - first) return "a disc misses its root";
    for (std::size_t i = first; i < last && !one_disc; ++i) {
      if (std::cmp_less(roots_within(p, discs[i].value, discs[i].radius), discs[i].multiplicity))
        return "a disc of a group misses its root";
    }
  }
  return "";
}

/// |p(z)| <= 4 n eps sum |a_k| |z|^k.
bool is_backward_stable(const Coefficients& p, const Number& z, const Number& epsilon) {
  Number value;
  Number magnitude;
  for (std::size_t k = p.size(); k-- > 0;) {
    value = value * z + p[k];
    magnitude = magnitude * modulus(z, false) + modulus(p[k], false);
  }
  return !(norm(whole(4 * (p.size() - 1)) * epsilon * magnitude) < norm(value));
}

}  // namespace

Number operator+(const Number& a, const Number& b) {
  if (is_zero(a) || is_zero(b)) return is_zero(a) ? b : a;
  if (a.exponent < b.exponent) return b + a;
  const Number aligned = in_units(a, b.exponent);
  return {aligned.re + b.re, aligned.im + b.im, b.exponent};
}

std::size_t roots_within(const Coefficients& p, const Number& centre, const Number& radius) {
  const Coefficients local = shifted(p, centre);
  if (is_zero(radius))
    return static_cast<std::size_t>(std::find_if_not(local.begin(), local.end(), is_zero) - local.begin());
  // Where the test is undecided, a disc that is a hair smaller can only count too few.
  for (Number tried = radius;; tried = tried * Number{(Integer(1) << 400) - 1, 0, -400}) {
    const Coefficients unit = stretched(local, tried);
    if (const auto count = count_by_pellet(unit)) return *count;
    if (const auto count = count_by_schur_cohn(unit)) return *count;
  }
}

std::string fault_of_claims(const Coefficients& p, const std::vector<Claim>& claims, const Promise& promise) {
  if (promise.all_in_range && claims.size() + 1 != p.size()) return "a root is not finite";
  const bool is_real = promise.real_coefficients;
  bool may_hide_real_root = false;
  const auto count = [&](const Number& z) {
    return std::count_if(claims.begin(), claims.end(), [&](const Claim& claim) { return claim.value == z; });
  };
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const auto& [z, radius, multiplicity] = claims[i];
    const Number rise = z - claims[i > 0 ? i - 1 : 0].value;
    if (rise.re < 0 || (rise.re == 0 && rise.im < 0)) return "not sorted";
    if (promise.merges_equal_values ? count(z) != multiplicity : count(z) < multiplicity)
      return "a value does not stand as often as its multiplicity";
    if (!promise.full_accuracy) {
      const bool is_normal = !(norm(z * promise.epsilon) < norm(promise.subnormal_step));
      if (is_normal && !is_backward_stable(p, z, promise.epsilon)) return "residual above 4 n eps";
      continue;
    }
    if (!radius) return "no radius";
    const Number excess = *radius - whole(2) * promise.subnormal_step;
    if (excess.re > 0 && norm(whole(4) * promise.epsilon * z) < norm(excess)) return "radius above 4 eps |z|";
    if (is_real && count(conj(z)) != count(z)) return "no exact conjugate";
    may_hide_real_root = may_hide_real_root || (z.im != 0 && !(*radius < height(z)));
  }
  const auto is_on_axis = [](const Claim& claim) { return claim.value.im == 0; };
  if (is_real && may_hide_real_root && promise.all_in_range &&
      std::count_if(claims.begin(), claims.end(), is_on_axis) < count_real_roots(p)) {
    return "a real root has an imaginary part";
  }
  return fault_of_discs(p, claims);
}

}  // namespace rootnet::judge
