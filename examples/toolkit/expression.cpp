#include "expression.hpp"

#include "text.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace toolkit {
namespace {

/// Bounds the cost of one evaluation.
constexpr std::size_t max_formula_length = 2000;

/// Whether a lone = stands in the text. muparser would assign to the variable before it.
bool assigns(std::string text) {
  for (const std::string_view comparison : {"<=", ">=", "!=", "=="}) replace_all(text, comparison, "");
  return text.find('=') != std::string::npos;
}

}  // namespace

struct Expression::State {
  mu::Parser parser;
  std::vector<double> values;
};

Expression::Expression(std::string_view name, std::string_view text,
                       std::initializer_list<const char*> variables)
    : state_(std::make_shared<State>()) {
  const auto refuse = [&](const auto&... fault) { reject(name, " ", excerpt(text), ": ", fault...); };
  if (trim(text).empty()) reject(name, " is empty");
  if (text.size() > max_formula_length) refuse("the limit is ", max_formula_length, " characters");
  std::string formula(text);
  replace_all(formula, "**", "^");
  replace_all(formula, "y'", "dy");
  if (assigns(formula)) refuse("a formula has no =; to compare, write ==");

  mu::Parser& parser = state_->parser;
  state_->values.resize(variables.size());
  try {
    parser.ClearConst();  // its own _pi has only 13 digits
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineConst("e", std::numbers::e);
    for (double* value = state_->values.data(); const char* variable : variables)
      parser.DefineVar(variable, value++);
    parser.SetExpr(formula);
    parser.Eval();
  } catch (const mu::ParserError& error) {
    refuse(error.GetMsg());
  }
  if (parser.GetNumResults() != 1) refuse("a comma makes it several values; write decimals with a point");
}

double Expression::operator()(std::initializer_list<double> values) const {
  std::ranges::copy(values, state_->values.begin());
  return state_->parser.Eval();
}

bool Expression::is_constant() const { return state_->parser.GetUsedVar().empty(); }

double read_constant(std::string_view name, std::string_view text) {
  const double value = Expression(name, text, {})({});
  if (!std::isfinite(value)) reject(name, " ", excerpt(text), " is not finite");
  return value;
}

rootnet::BoundaryCondition<double> read_condition(std::string_view name, std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "dirichlet") return rootnet::Dirichlet{};
  if (word == "neumann" || word == "bounded") return rootnet::Neumann{};
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals != text.rfind('=')) {
    reject(name, " ", excerpt(text),
           " is not dirichlet, neumann, bounded, or an equation such as y' + 2*y = 0");
  }
  const Expression left(name, text.substr(0, equals), {"y", "dy"});
  const Expression right(name, text.substr(equals + 1), {"y", "dy"});
  const auto gap = [&](double y, double slope) { return left({y, slope}) - right({y, slope}); };
  const auto gain = [&](double y, double slope) {
    return (left({y, slope}) - left({0, 0})) - (right({y, slope}) - right({0, 0}));
  };
  const rootnet::BoundaryCondition<double> condition(gain(1, 0), gain(0, 1), 0 - gap(0, 0));

  const double size = std::abs(condition.alpha) + std::abs(condition.beta) + std::abs(condition.value);
  for (const auto& [y, slope] : {std::pair(-1.7, 0.6), std::pair(2.3, -3.1)}) {
    const double linear = condition.alpha * y + condition.beta * slope - condition.value;
    if (!(std::abs(gap(y, slope) - linear) <= 1e-12 * size)) {
      reject(name, " ", excerpt(text), " is not linear in y and y'");
    }
  }
  return condition;
}

}  // namespace toolkit
