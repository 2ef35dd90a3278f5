#pragma once

namespace rootnet {

/// y = value at this end.
struct Dirichlet {
  double value = 0;
};

/// y' = value at this end.
struct Neumann {
  double value = 0;
};

/// alpha y + beta y' = value at one end, where y' is dy/dx at either end.
template <class T>
struct BoundaryCondition {
  T alpha = 1;
  T beta = 0;
  T value = 0;

  constexpr BoundaryCondition() = default;
  constexpr BoundaryCondition(T of_y, T of_slope, T sum = 0) : alpha(of_y), beta(of_slope), value(sum) {}
  constexpr BoundaryCondition(Dirichlet end) : BoundaryCondition(1, 0, end.value) {}
  constexpr BoundaryCondition(Neumann end) : BoundaryCondition(0, 1, end.value) {}
};

}  // namespace rootnet
