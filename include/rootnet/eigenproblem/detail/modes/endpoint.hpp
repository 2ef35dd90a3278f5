#pragma once

#include <rootnet/eigenproblem/detail/modes/double_pole.hpp>
#include <rootnet/eigenproblem/detail/modes/endpoint_limit.hpp>
#include <rootnet/eigenproblem/detail/modes/scan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace rootnet::detail {

/// What an end adds to the weak form, per y^2 at the mesh's outermost point. At a singular end the
/// mesh stops short, and the gap is a cap on which y is a power of the distance d from the end.
template <class T>
struct EndTerms {
  T point = 0;             ///< Where the mesh stops.
  bool fixed = false;      ///< y = 0 there.
  bool truncated = false;  ///< The interval goes on, but the modes have decayed.
  T stiffness = 0;
  T mass = 0;
  T power = 0;  ///< y is proportional to d^power on the cap.

  T stiffness_error = 0;
  T mass_error = 0;
  T potential = 0;   ///< The part of the stiffness that bends y away from the pure power,
  T compliance = 0;  ///< and how far a unit force bends it.

  [[nodiscard]] T error(T lambda) const {
    const T force = std::abs(potential) + std::abs(lambda) * mass;
    return stiffness_error + std::abs(lambda) * mass_error + force * (force * compliance);
  }
};

/// One end of the interval: decides whether it is singular, and models it.
template <class T>
class Endpoint {
 public:
  /// `reach` is the signed distance from this end to the nearest breakpoint or the other end.
  Endpoint(const SturmLiouville<T>& problem, const BoundaryCondition<T>& condition, T end, T reach)
      : problem_(problem), end_(end), reach_(reach) {
    const auto [p, limit] = approach_of_p();
    // Where 1 / p is not integrable, no value can be imposed: only the bounded solution has finite energy.
    const bool free = p > 1 - exact;
    fixed_ = !free && (condition.beta == 0 || (p < -faint && condition.alpha != 0));
    if (std::abs(p) <= faint && !fixed_) {
      robin_ = -std::copysign(limit.value, reach) * condition.alpha / condition.beta;
      robin_error_ = limit.error * std::abs(condition.alpha / condition.beta);
    }
    // Series solutions in whole powers, as at the ends of Legendre's equation, need no cap.
    const T order = std::round(p);
    exponent_of_p_ = p;
    bottomless_ = is_bottomless(p);
    singular_ = bottomless_ || std::abs(p - order) > exact || order < 0 || order > 2;
    for (const CoefficientName which : {coefficient_q, coefficient_w}) {
      const T exponent = limiting_exponent(which, exponent_at(which, probe_distance()));
      const T whole = std::round(exponent);
      singular_ = singular_ || std::abs(exponent - whole) > T(1e-3) || whole < std::max(order - 1, T{0});
    }
    if (singular_ && p == 0) pole_ = find_double_pole(problem, end, reach);
    if (!bottomless_ && !problem.periodic) apply(condition);
  }

  /// Whether y and p y' have limits here that can be anything, as joining two ends requires.
  [[nodiscard]] bool is_regular() const { return exponent_of_p_ < 1 - exact && is_integrable(); }

  /// Whether the scan saw something closer to the end than `length` that a power law would hide. Towards
  /// the end, the strength q d^2 / p must approach its limit steadily.
  [[nodiscard]] ROOTNET_COLD bool hides_feature(const Scan<T>& scan, T length) const {
    const auto [low, high] = std::minmax({at(shortest_cap()), at(length)});
    const auto inside = scan.between(low, high);
    if (inside.size() < 3) return false;
    const auto strength = [&](const Sample<T>& s) { return s.q() * (s.x - end_) * (s.x - end_) / s.p(); };
    const T limit = strength(reach_ > 0 ? inside.front() : inside.back());
    const T outer = strength(reach_ > 0 ? inside.back() : inside.front());
    const T rounding = 4 * spacing_at(end_) / shortest_cap() + T(1e-9);
    const T allowed = 2 * std::abs(outer - limit) + rounding * (1 + std::abs(limit));
    return std::ranges::any_of(inside,
                               [&](const Sample<T>& s) { return std::abs(strength(s) - limit) > allowed; });
  }

  [[nodiscard]] bool singular() const { return singular_; }

  /// The point at distance d from the end.
  [[nodiscard]] T at(T d) const { return end_ + std::copysign(d, reach_); }

  [[nodiscard]] T shortest_cap() const {
    return std::max(4096 * spacing_at(end_), T(1e-40) * std::abs(reach_));
  }

  /// A cap is measured down to an eighth of its length, and a high power in p underflows early.
  [[nodiscard]] bool allows_cap(T length) const {
    return length >= shortest_cap() && (exponent_of_p_ < 4 || problem_.p(at(length / 8)) > T(1e-280));
  }

  [[nodiscard]] EndTerms<T> regular_terms() const {
    return {.point = end_, .fixed = fixed_, .stiffness = robin_, .stiffness_error = robin_error_};
  }

  /// The error is judged by how much the power laws drift towards the end.
  [[nodiscard]] EndTerms<T> cap_terms(T length) const {
    constexpr T safety = 4;
    const Laws outer = laws_at(length);
    const Laws inner = laws_at(length / 4);
    const auto [p, q, w] = outer.values;
    const T d = outer.distance;
    const Shape shape = shape_of(outer);
    const Shape check = shape_of(inner);
    EndTerms<T> terms{.point = at(length), .mass = w * d * shape.w_share, .power = shape.power};
    terms.potential = robin_ + q * d * shape.q_share;
    terms.stiffness = p / d * shape.power + terms.potential;
    terms.stiffness_error =
        robin_error_ + safety * (p / d * (std::abs(shape.power - check.power) + shape.defect) +
                                 std::abs(q * d * (shape.q_share - check.q_share)));
    if (bottomless_) terms.stiffness_error += p / d;
    terms.mass_error = safety * w * d * std::abs(shape.w_share - check.w_share);
    terms.compliance = safety * safety * d / p;
    return terms;
  }

 private:
  static constexpr T exact = T(1e-6);  // exponents are measured to about 1e-7
  static constexpr T faint = T(0.01);  // a smaller exponent may hide a slow approach to a limit
  static constexpr T vanishing = 100;  // the exponent of a coefficient that is zero

  /// p, q and w as value * (d / distance)^exponent.
  struct Laws {
    T distance;
    std::array<T, 3> values, exponents;
  };

  /// p goes like d^exponent. If that is 0, it tends to `limit`; otherwise `limit` is only a guess.
  struct Approach {
    T exponent = 0;
    EndLimit<T> limit{};
  };

  struct Shape {
    T power = 0;
    T q_share = 0, w_share = 0;  ///< The mean of q y^2 and w y^2 on the cap, over their outer values.
    T defect = 0;                ///< Not zero if the equation has no such solution.
  };

  /// The exponent of q or w. Rounding errors in a formula that cancels do not count as a singularity.
  [[nodiscard]] T exponent_of(CoefficientName which) const {
    const T d = probe_distance();
    const bool slight =
        which == coefficient_q && !(std::abs(problem_.q(at(d)) * d * reach_) > T(1e-9) * problem_.p(at(d)));
    return slight ? vanishing : limiting_exponent(which, exponent_at(which, d));
  }

  [[nodiscard]] bool is_integrable() const {
    return std::min(exponent_of(coefficient_q), exponent_of(coefficient_w)) > faint - 1;
  }

  /// Refuses a stated condition that no solution of finite energy meets, and lets any other give way.
  ROOTNET_COLD void apply(const BoundaryCondition<T>& condition) {
    const T a = exponent_of_p_;
    if (!singular_ && a == 0) return;
    bool zero_value = a < 1 - exact;
    bool zero_flux = is_integrable();
    bool mixture = a < -faint || (a <= faint && zero_flux);
    if (const T of_q = exponent_of(coefficient_q); of_q < a - 2 - faint) {
      return;  // y falls faster than any power
    } else if (of_q < a - 2 + faint) {
      const T s = shape_of(laws_at(probe_distance())).power;
      zero_value = s > exact;
      zero_flux = a + s - 1 > exact;
      mixture = s > 1 + exact;
    }
    if (!zero_flux && zero_value) fixed_ = true;
    const bool holds = condition.beta == 0 ? zero_value : condition.alpha == 0 ? zero_flux : mixture;
    if (!holds && condition.is_stated()) reject_condition(reach_ > 0 ? 0 : 1, end_, zero_value, zero_flux);
  }

  [[nodiscard]] T probe_distance() const {
    const T length = std::abs(reach_);
    return std::min(length / 4, std::max(T(0x1p-30) * length, 4096 * spacing_at(end_)));
  }

  [[nodiscard]] T closest_distance() const {
    return std::max(16 * spacing_at(end_), T(1e-40) * std::abs(reach_));
  }

  /// This decides what the boundary condition means, so it must not be misled by noise or by p(end).
  [[nodiscard]] Approach approach_of_p() const {
    const T at_end = problem_.p(end_);
    const T closest = problem_.p(at(closest_distance()));
    const T drift = std::abs(closest - problem_.p(at(probe_distance()))) + 16 * spacing_at(at_end);
    if (std::isnormal(at_end) && std::abs(closest - at_end) <= std::min(drift, at_end / 4)) {
      return {.limit = {at_end}};
    }
    const T d = noiseless_distance(problem_.p, end_, reach_);
    if (const auto limit = extrapolate_to_end(problem_.p, end_, std::copysign(d, reach_))) {
      return {.limit = *limit};
    }
    // Further out than the probe, a smooth factor of p tilts the exponent in proportion to the distance.
    const T probe = std::max(2 * d, probe_distance());
    const T exponent = exponent_at(coefficient_p, probe);
    const T tilt = exponent_at(coefficient_p, 2 * probe) - exponent;
    const bool tilted = probe > probe_distance() && std::abs(tilt) < faint;
    const T guess = problem_.p(at(probe));
    return {limiting_exponent(coefficient_p, tilted ? exponent - tilt : exponent), {guess, guess}};
  }

  [[nodiscard]] T exponent_at(CoefficientName which, T d) const {
    const T outer = coefficient(problem_, which)(at(d));
    const T inner = coefficient(problem_, which)(at(d / 2));
    if (outer == 0 || inner == 0) return vanishing;
    const T exponent = std::log(outer / inner) / std::log((at(d) - end_) / (at(d / 2) - end_));
    return std::isfinite(exponent) ? exponent : 0;
  }

  /// A coefficient such as x + 1e-12 looks like a power from afar, but levels off closer in.
  [[nodiscard]] T limiting_exponent(CoefficientName which, T exponent) const {
    const T closest = closest_distance();
    const bool levels_off = std::isfinite(coefficient(problem_, which)(at(closest))) &&
                            std::abs(exponent_at(which, closest)) < std::abs(exponent) / 8;
    return levels_off ? 0 : exponent;
  }

  /// A well deeper than Hardy's -(a - 1)^2 p / (4 d^2) has no lowest mode, however faint it looks from
  /// the cap. This asks for far more than that, so that rounding errors in q cannot pass for one.
  [[nodiscard]] bool is_bottomless(T a) const {
    const T d = closest_distance();
    const T strength = problem_.q(at(d)) * d * d / problem_.p(at(d));
    return std::isfinite(strength) && strength < -1 - (a - 1) * (a - 1);
  }

  [[nodiscard]] Laws laws_at(T d) const {
    Laws laws{std::abs(at(d) - end_), {}, {}};
    for (const CoefficientName which : all_coefficients) {
      laws.values[which] = checked_value(problem_, which, at(d));
      laws.exponents[which] = exponent_at(which, d);
    }
    if (!pole_) return laws;
    // The pole sets the power of y, and the rest of q is a perturbation, no stronger than a Coulomb term.
    const T p = laws.values[coefficient_p];
    const T outer = pole_->remainder(p, laws.values[coefficient_q], laws.distance);
    const T inner = pole_->remainder(p, problem_.q(at(d / 2)), std::abs(at(d / 2) - end_));
    laws.distance += pole_->offset;
    laws.values[coefficient_q] = outer;
    laws.exponents[coefficient_q] = outer * inner > 0 ? std::max(std::log2(outer / inner), T(-1.5)) : 0;
    return laws;
  }

  /// With p ~ d^a, a q as strong as p / d^2 sets the power s by Frobenius' indicial equation
  /// s (s + a - 1) = q d^2 / p, of which the larger root has finite energy. A weaker q is a perturbation.
  [[nodiscard]] Shape shape_of(const Laws& laws) const {
    constexpr T least_exponent = T(0.01);  // of an integral that is taken to converge at the end
    const auto [a, q_exponent, w_exponent] = laws.exponents;
    Shape shape;
    const auto share = [&](T exponent) {
      const T of_integral = exponent + 2 * shape.power + 1;
      if (of_integral < least_exponent) shape.defect += 1;
      return 1 / std::max(of_integral, least_exponent);
    };
    if (pole_) {
      shape.power = pole_->power;
      shape.defect = pole_->power_error + std::abs(a);
      shape.q_share = share(q_exponent);
    } else if (q_exponent < a - 2 + least_exponent) {
      const T strength =
          laws.values[coefficient_q] * laws.distance * laws.distance / laws.values[coefficient_p];
      T discriminant = (a - 1) * (a - 1) / 4 + strength;
      if (std::abs(discriminant) < 4 * spacing_at(strength)) discriminant = 0;
      shape.power = (1 - a) / 2 + std::sqrt(std::max(discriminant, T{0}));
      shape.defect = std::sqrt(std::max(-discriminant, T{0}));
    } else {
      shape.power = fixed_ ? 1 - a : 0;
      shape.q_share = share(q_exponent);
    }
    shape.w_share = share(w_exponent);
    return shape;
  }

  const SturmLiouville<T>& problem_;
  T end_;
  T reach_;
  std::optional<DoublePole<T>> pole_{};
  T exponent_of_p_ = 0;
  T robin_ = 0;
  T robin_error_ = 0;
  bool fixed_ = false;
  bool singular_ = false;
  bool bottomless_ = false;
};

}  // namespace rootnet::detail
