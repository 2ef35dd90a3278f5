#include "expression.hpp"

#include "text.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace toolkit {
namespace {

/// Bounds the cost of one evaluation.
constexpr std::size_t max_formula_length = 2000;

/// `at` counts the bytes before the fault, or is `nowhere` if it has no one place.
[[noreturn]] void refuse_formula(std::string_view name, std::string_view text, std::size_t at,
                                 std::string_view fault) {
  const std::string_view before = text.substr(0, at == nowhere ? 0 : at);
  const auto characters =
      before.size() - static_cast<std::size_t>(std::ranges::count_if(before, continues_a_character));
  BadInput error(join(name, ' ', excerpt(text),
                      at == nowhere ? " " : join(", character ", characters + 1, ": "), fault));
  error.at = characters;
  throw BadInput(error);
}

/// The faults that `translate` leaves to muparser.
std::string explain(const mu::ParserError& error) {
  switch (error.GetCode()) {
    case mu::ecTOO_MANY_PARAMS:
      return join(error.GetToken(), " takes fewer values; write decimals with a point");
    case mu::ecTOO_FEW_PARAMS:
      return join(error.GetToken(), " takes more values");
    case mu::ecMISSING_ELSE_CLAUSE:
    case mu::ecMISPLACED_COLON:
    case mu::ecUNEXPECTED_CONDITIONAL:
      return "write a choice as x < 1 ? 2 : 3";
    default:
      return "this cannot stand here";
  }
}

}  // namespace

struct Expression::State {
  mu::Parser parser;
  std::vector<double> values;
};

Expression::Expression(std::string_view name, std::string_view text,
                       std::initializer_list<const char*> variables, std::string_view whole)
    : state_(std::make_shared<State>()) {
  if (whole.empty()) whole = text;
  const auto offset = static_cast<std::size_t>(text.data() - whole.data());
  if (trim(text).empty()) refuse_formula(name, whole, nowhere, whole == text ? "is empty" : "lacks a side");
  if (text.size() > max_formula_length) {
    refuse_formula(name, whole, nowhere, join("is over the limit of ", max_formula_length, " characters"));
  }

  mu::Parser& parser = state_->parser;
  Vocabulary vocabulary;
  state_->values.resize(variables.size());
  for (double* value = state_->values.data(); const std::string variable : variables) {
    parser.DefineVar(variable, value++);
    vocabulary.values.push_back(variable == "dy" ? "y'" : variable);
  }
  parser.ClearConst();  // its own _pi has only 13 digits
  for (const auto& [constant, value] : {std::pair("pi", std::numbers::pi), std::pair("e", std::numbers::e)}) {
    parser.DefineConst(constant, value);
    vocabulary.values.emplace_back(constant);
  }
  for (const auto& function : parser.GetFunDef()) vocabulary.functions.push_back(function.first);

  Translation translation;
  try {
    translation = translate(text, vocabulary);
    parser.SetExpr(translation.text);
    parser.Eval();
  } catch (const SyntaxError& error) {
    refuse_formula(name, whole, offset + error.at, error.message);
  } catch (const mu::ParserError& error) {
    const std::size_t at = std::min(static_cast<std::size_t>(error.GetPos()), translation.origins.size() - 1);
    refuse_formula(name, whole, offset + translation.origins[at], explain(error));
  }
}

double Expression::operator()(std::initializer_list<double> values) const {
  std::ranges::copy(values, state_->values.begin());
  return state_->parser.Eval();
}

bool Expression::is_constant() const { return state_->parser.GetUsedVar().empty(); }

double read_constant(std::string_view name, std::string_view text) {
  const double value = Expression(name, text, {})({});
  if (!std::isfinite(value)) refuse_formula(name, text, nowhere, "is not finite");
  return value;
}

double read_end(std::string_view name, std::string_view text) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string word = replaced(replaced(lower_case(plain_formula(text)), " ", ""), "infinity", "inf");
  return word == "inf" || word == "+inf" ? infinity : word == "-inf" ? -infinity : read_constant(name, text);
}

rootnet::BoundaryCondition<double> read_condition(std::string_view name, std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "dirichlet") return rootnet::Dirichlet{};
  if (word == "neumann" || word == "bounded") return rootnet::Neumann{};
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals != text.rfind('=')) {
    refuse_formula(name, text, nowhere,
                   "is not dirichlet, neumann, bounded, auto, or an equation such as y' + 2*y = 0");
  }
  const Expression left(name, text.substr(0, equals), {"y", "dy"}, text);
  const Expression right(name, text.substr(equals + 1), {"y", "dy"}, text);
  const auto gap = [&](double y, double slope) { return left({y, slope}) - right({y, slope}); };
  const auto gain = [&](double y, double slope) {
    return (left({y, slope}) - left({0, 0})) - (right({y, slope}) - right({0, 0}));
  };
  const rootnet::BoundaryCondition<double> condition(gain(1, 0), gain(0, 1), 0 - gap(0, 0));

  const double size = std::abs(condition.alpha) + std::abs(condition.beta) + std::abs(condition.value);
  for (const auto& [y, slope] : {std::pair(-1.7, 0.6), std::pair(2.3, -3.1)}) {
    const double linear = condition.alpha * y + condition.beta * slope - condition.value;
    if (!(std::abs(gap(y, slope) - linear) <= 1e-12 * size)) {
      refuse_formula(name, text, nowhere, "is not linear in y and y'");
    }
  }
  return condition;
}

}  // namespace toolkit
