#pragma once

#include "formula_syntax.hpp"

#include <rootnet/eigenproblem/boundary.hpp>

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

/// A formula that a user typed, such as `exp(-x^2) * (x < pi ? 1 : 2)`. Copies share their state, so they
/// belong to one thread.
class Expression {
 public:
  /// `name` is what messages call it. y' is written as such, and listed in `variables` as `dy`. Throws
  /// BadInput if the text is not one formula in these variables. If the text is a part of what the user
  /// typed, messages point into that `whole`.
  Expression(std::string_view name, std::string_view text, std::initializer_list<const char*> variables,
             std::string_view whole = {});

  double operator()(std::initializer_list<double> values) const;
  double operator()(double x) const { return (*this)({x}); }

  bool is_constant() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// The value of a formula without variables, such as `pi/2`.
double read_constant(std::string_view name, std::string_view text);

/// An end of an interval: a constant, `inf` or `-inf`.
double read_end(std::string_view name, std::string_view text);

/// `dirichlet`, `neumann`, `bounded`, or a linear equation such as `y' + 2*y = 0`.
rootnet::BoundaryCondition<double> read_condition(std::string_view name, std::string_view text);

}  // namespace toolkit
