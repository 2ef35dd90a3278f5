#pragma once

namespace rootnet {

/// y = value at this end.
struct Dirichlet {
  double value = 0;
};

/// y' = value at this end. At a singular end, where p vanishes, it is the flux p y' that is zero.
struct Neumann {
  double value = 0;
};

/// The solution that stays bounded at a singular end. Where all do, it is the one with p y' = 0.
struct Bounded {};

/// alpha y + beta y' = value at one end, where y' is dy/dx at either end. The default is y = 0 where that
/// can hold, and the bounded solution elsewhere.
template <class T>
struct BoundaryCondition {
  T alpha = 1;
  T beta = 0;
  T value = 0;
  bool yields = true;  ///< Set for the default and for `Bounded`, which a singular end may overrule.

  constexpr BoundaryCondition() = default;
  constexpr BoundaryCondition(T of_y, T of_slope, T sum = 0)
      : alpha(of_y), beta(of_slope), value(sum), yields(false) {}
  constexpr BoundaryCondition(Dirichlet end) : BoundaryCondition(1, 0, end.value) {}
  constexpr BoundaryCondition(Neumann end) : BoundaryCondition(0, 1, end.value) {}
  constexpr BoundaryCondition(Bounded /*end*/) : alpha(0), beta(1) {}

  /// Whether it has to hold as written. Assigning to the members of a default condition states it too.
  [[nodiscard]] constexpr bool is_stated() const {
    return !yields || (alpha != 0 && beta != 0) || value != 0;
  }
};

/// Joins the two ends: y and p y' at the right end are exp(i bloch_phase) times those at the left.
struct Periodic {
  double bloch_phase = 0;
};

}  // namespace rootnet
