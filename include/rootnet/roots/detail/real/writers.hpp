#pragma once

// How proved roots become results: which of them count, their radii, and their place on a series' domain.
// See "Bounds and domains" in docs/proofs.md.

#include <rootnet/core/status.hpp>
#include <rootnet/polynomial/basis.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace rootnet::detail {

/// Room for as many roots as the degree. All but `roots` may be null.
template <class Real>
struct RealDestination {
  Real* roots;
  Real* radii = nullptr;
  int* multiplicities = nullptr;

  void set(std::size_t i, const Real& x, const Real& radius, int multiplicity) const {
    roots[i] = x;
    if (radii != nullptr) radii[i] = radius;
    if (multiplicities != nullptr) multiplicities[i] = multiplicity;
  }

  RealDestination from(std::size_t i) const {
    return {roots + i, radii != nullptr ? radii + i : nullptr,
            multiplicities != nullptr ? multiplicities + i : nullptr};
  }
};

template <class Real>
[[noreturn]] void throw_not_an_interval(const Real& low, const Real& high) {
  std::ostringstream message;
  message << "rootnet: [" << low << ", " << high << "] is not an interval";
  throw std::invalid_argument(message.str());
}

struct Found {
  Status status = Status::converged;
  std::size_t count = 0;
};

/// Takes roots in ascending order, each right to 1.27 roundoffs of `Real` once it is rounded to that.
template <class Real>
struct RootWriter {
  RealDestination<Real> out;
  Real low;
  Real high;
  Found found{};

  static Real roundoff() { return std::numeric_limits<Real>::epsilon() / 2; }

  /// A root just beyond a bound is moved onto it, if that keeps the promise.
  template <class Value>
  void add(const Value& x, int multiplicity = 1, const Real& extra_radius = 0) {
    using std::abs;
    const Value inside = std::min<Value>(std::max<Value>(x, low), high);
    const Value moved = abs(x - inside);
    if (moved > Value(5.5) * roundoff() * abs(x)) return;
    append(static_cast<Real>(inside), static_cast<Real>(radius_of(x) + moved) + extra_radius, multiplicity);
  }

  template <class Value>
  static Value radius_of(const Value& x) {
    using std::abs;
    return Value(1.3) * roundoff() * abs(x);
  }

  /// For a simple root that is known to be inside the interval.
  static void set_simple(const RealDestination<Real>& to, std::size_t i, double x) {
    to.set(i, static_cast<Real>(x), static_cast<Real>(radius_of(x)), 1);
  }

  void append(const Real& x, const Real& radius, int multiplicity) {
    for (int copy = 0; copy < multiplicity; ++copy) out.set(found.count++, x, radius, multiplicity);
  }
};

/// Puts the roots of a series on its domain [low, high].
template <class Real>
struct SeriesWriter : RootWriter<Real> {
  /// `for_each(add)` calls `add(root, multiplicity)` in ascending order. The roots are in t, but for the
  /// Bernstein basis in y = t / (1 - t), where zero coefficients at either end are roots at that end.
  template <class ForEach>
  void add_all(Basis basis, const ForEach& for_each, std::size_t zeros_first, std::size_t zeros_last) {
    if (basis != Basis::bernstein)
      return for_each([&](const auto& t, int multiplicity) { add_centred(t, multiplicity); });
    place(this->low, static_cast<int>(zeros_first));
    for (const bool beyond_one : {false, true}) {
      for_each([&](const auto& y, int multiplicity) {
        if ((y < -1) == beyond_one) add_odds(y, multiplicity);
      });
    }
    place(this->high, static_cast<int>(zeros_last));
  }

 private:
  /// The root that is `distance` half-widths of the domain inside the end `low`, or else inside `high`.
  template <class Value>
  void add_from_end(bool from_low, const Value& distance, int multiplicity) {
    if (!(distance >= -3 * Value(this->roundoff()))) return;
    const Value inward = half_width<Value>() * distance;
    place<Value>(from_low ? Value(this->low + inward) : Value(this->high - inward), multiplicity);
  }

  template <class Value>
  void add_centred(const Value& t, int multiplicity) {
    using std::abs;
    if (abs(t) >= 1) return add_from_end<Value>(t < 0, 1 - abs(t), multiplicity);
    place<Value>(Value(this->low) / 2 + Value(this->high) / 2 + half_width<Value>() * t, multiplicity);
  }

  template <class Value>
  void add_odds(const Value& y, int multiplicity) {
    using std::abs;
    if (y == -1) return;  // t is infinite
    const bool from_low = abs(y) <= 1;
    add_from_end<Value>(from_low, 2 * (from_low ? y : Value(1)) / (1 + y), multiplicity);
  }

  template <class Value>
  Value half_width() const {
    return Value(this->high) / 2 - Value(this->low) / 2;
  }

  template <class Value>
  void place(const Value& x, int multiplicity) {
    using std::abs;
    const Real size = std::max<Real>(abs(this->low), abs(this->high));
    const Real radius = Real(7.5) * this->roundoff() * size + 2 * std::numeric_limits<Real>::denorm_min();
    // Rounding may swap roots that are closer than their radius.
    const Real floor = this->found.count > 0 ? this->out.roots[this->found.count - 1] : this->low;
    this->append(std::min(std::max(static_cast<Real>(x), floor), this->high), radius, multiplicity);
  }
};

}  // namespace rootnet::detail
