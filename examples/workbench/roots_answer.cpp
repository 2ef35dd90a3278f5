#include "answer.hpp"
#include "graph_picture.hpp"
#include "seed_pictures.hpp"

#include <toolkit/expression.hpp>
#include <toolkit/reader/reader.hpp>
#include <toolkit/solving.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace workbench {
namespace {

using rootnet::Status;
using toolkit::Basis;
using toolkit::Decimal;
using toolkit::join;
using toolkit::SolveOptions;

// What one request may ask for. The command goes further.
constexpr std::size_t highest_degree = 200;
constexpr std::size_t most_digits = 1000;

/// The options that the form holds. A menu that is left out has its first entry.
SolveOptions read_options(const Form& form) {
  SolveOptions options{
      .round = form.choice<bool>("numbers",
                                 {{"", false}, {"exact", false}, {"rounded", true}, {"uncertain", false}}),
      .real = form.choice<bool>("find", {{"", false}, {"all", false}, {"real", true}}),
      .basis = form.has("basis") ? form.choice("basis", toolkit::bases) : Basis::power,
      .interval = {form["from"], form["to"]}};
  options.conditions = form.has("conditions");
  if (form.has("digits"))
    options.digits = form.whole_number("digits", "the number of digits", 1, most_digits);
  if (form["numbers"] == "uncertain")
    options.library.tolerance.relative = toolkit::read_constant("the tolerance", form["tolerance"]);
  return toolkit::checked(options);
}

/// The text is one polynomial and nothing else, which answers the reader's other doubts.
toolkit::Rows read_row(const Form& form, Decimal decimal) {
  using toolkit::Order;
  const toolkit::ReadOptions options{
      .order =
          form.choice<Order>("order", {{"ascending", Order::ascending}, {"descending", Order::descending}}),
      .decimal = decimal,
      .skip_rows = 0,
      .columns = "1-",
      .comments = "",
      .round = form["numbers"] == "rounded"};
  std::istringstream text(form["coefficients"]);
  toolkit::Rows rows;
  const auto refuse_title = [](const std::string& note) {
    if (note.find(" as a title") != toolkit::nowhere)
      toolkit::reject("give the coefficients alone, with no line of words above them");
  };
  toolkit::read_rows(text, "the polynomial", options, refuse_title,
                     [&](toolkit::Rows read) { rows = std::move(read); });
  if (rows.first() + rows.size() > 1)
    toolkit::reject("this is ", rows.first() + rows.size(),
                    " polynomials; put all coefficients on one line, or each on its own");
  if (rows[0].size() - 1 > highest_degree)
    toolkit::reject("the degree is ", rows[0].size() - 1, "; here the limit is ", highest_degree);
  return rows;
}

/// As in `x^2 - 3 x + (11+5i)`, from the coefficients as they were typed.
std::string polynomial_text(std::span<const std::string_view> ascending, Basis basis) {
  const auto term = [&](std::size_t k) {
    if (basis != Basis::power)
      return join(basis == Basis::chebyshev ? "T_" : basis == Basis::legendre ? "P_" : "B_", k);
    return k > 1 ? join("x^", k) : k == 1 ? std::string("x") : std::string();
  };
  std::string text;
  for (std::size_t k = ascending.size(); k-- > 0;) {
    std::string_view a = ascending[k];
    const std::string mantissa(a.substr(0, a.find_first_of("eE/")));
    if (!a.ends_with('i') && mantissa.find_first_of("123456789") == toolkit::nowhere) continue;
    const bool compound = a.ends_with('i') || a.find('/') != toolkit::nowhere,
               negative = !compound && a.starts_with('-');
    a.remove_prefix(negative ? 1 : 0);
    text += text.empty() ? (negative ? "−" : "") : negative ? " − " : " + ";
    if (a != "1" || term(k).empty())
      text += join(compound ? "(" : "", a, compound ? ")" : "", term(k).empty() ? "" : " ");
    text += term(k);
  }
  return text.empty() ? "0" : text;
}

/// Where the decimal mark is in doubt, the error offers the polynomial that each would give.
toolkit::Rows read_polynomial(const Form& form, Basis basis) {
  const std::map<std::string, Decimal> marks{
      {"", Decimal::unstated}, {"point", Decimal::point}, {"comma", Decimal::comma}};
  try {
    return read_row(form, form.choice("decimal", marks));
  } catch (const toolkit::BadInput& doubt) {
    FieldError error("coefficients", doubt.cause);
    for (const char* mark : {"point", "comma"}) {
      if (!doubt.flags.starts_with("--decimal")) break;
      try {
        const std::string label = polynomial_text(read_row(form, marks.at(mark))[0], basis);
        error.choices.push_back({{"label", label}, {"name", "decimal"}, {"value", mark}});
      } catch (const toolkit::BadInput&) {
        continue;  // this mark gives no polynomial to offer
      }
    }
    throw FieldError(error);
  }
}

std::string problem_text(std::span<const std::string_view> coefficients, const SolveOptions& options) {
  const auto end = [&](std::size_t side) {
    return options.interval[side].empty() ? join(options.ends[side]) : options.interval[side];
  };
  const double tolerance = options.library.tolerance.relative;
  return join(options.real ? join("The real roots from ", end(0), " to ", end(1)) : "All roots", " of ",
              polynomial_text(coefficients, options.basis),
              options.round   ? ", with each coefficient rounded to double."
              : tolerance > 0 ? join(", with each coefficient known to a relative ", tolerance, '.')
                              : ", exactly as typed.");
}

std::string method_text(const SolveOptions& options) {
  const bool subdivides = options.real && options.digits == 0 && options.library.tolerance.is_zero();
  return join(subdivides ? "The real-root solver" : "Aberth's method", " with a proof for each root, ",
              options.digits > 0 ? join("to ", options.digits, " digits.") : "in double precision.");
}

std::string advice_on(Status status) {
  if (status == Status::cancelled) {
    return join("The work reached this page's limit of ", Job::time_limit.count(),
                " s. Try fewer digits, or a lower degree.");
  }
  if (status == Status::out_of_range) {
    return "A root is too large or too small for a double. Ask for a number of digits, which has no such "
           "limit.";
  }
  return "Some roots could not be told apart or proved. Ask for more digits, or say how well the "
         "coefficients are known.";
}

void add_table(const toolkit::SolvedRow& result, const SolveOptions& options, Answer& answer) {
  answer.columns = {"real", "imaginary", "proved radius", "multiplicity", "condition"};
  for (std::size_t i = 0; i < result.roots.size(); ++i) {
    const toolkit::Complex z = result.roots[i];
    const auto [real, imag, radius] =
        !result.texts.empty()
            ? result.texts[i]
            : toolkit::RootText{toolkit::exact_text(z.real()), toolkit::exact_text(z.imag()),
                                toolkit::bound_text(result.radii[i])};
    // Of a root beyond the range of a double, nothing is shown. The others are right.
    const bool is_lost =
        result.status == Status::out_of_range && !std::isnormal(std::abs(z)) && result.radii[i] != 0;
    Answer::Row row{{real, imag, radius, join(result.multiplicities[i]),
                     options.conditions ? join(std::setprecision(3), result.conditions[i]) : ""}};
    if (is_lost) row = {{"out of range", "", "", "", ""}, true};
    const auto repeats = [&](const Answer::Row& other) { return other.cells == row.cells; };
    if (result.multiplicities[i] == 1 || std::ranges::none_of(answer.rows, repeats))
      answer.rows.push_back(row);
  }
  const auto drop_column = [&](std::ptrdiff_t column) {
    answer.columns.erase(answer.columns.begin() + column);
    for (Answer::Row& row : answer.rows) row.cells.erase(row.cells.begin() + column);
  };
  if (!options.conditions) drop_column(4);
  if (options.real) drop_column(1);
}

void add_pictures(std::span<const std::string_view> coefficients, const toolkit::SolvedRow& result,
                  const SolveOptions& options, int width, Answer& answer) {
  const auto fits_double = [](std::string_view text) { return toolkit::check_number(text, true).empty(); };
  if (!std::ranges::all_of(coefficients, fits_double)) return draw_roots(result.roots, answer);
  const std::vector<toolkit::Complex> values = toolkit::rounded(coefficients);
  if (!options.real) return draw_paths(values, result.roots, answer);
  if (!toolkit::is_real(values)) return draw_roots(result.roots, answer);
  draw_graph(toolkit::real_parts(values), toolkit::real_parts(result.roots), options, width, answer);
}

}  // namespace

Answer answer_roots(const Form& form, Job& job) {
  SolveOptions options = read_options(form);
  const toolkit::Rows rows = read_polynomial(form, options.basis);
  options.library.progress = job.progress();
  const toolkit::SolvedRows solved(rows, options);
  const toolkit::SolvedRow& result = solved[0];
  if (result.status == Status::invalid_input) throw FieldError("coefficients", solved.fault());

  Answer answer{.problem = problem_text(rows[0], options), .method = method_text(options)};
  if (result.status != Status::converged) {
    answer.summary = join("Not solved in full, after ", job.elapsed(), '.');
    answer.advice = advice_on(result.status);
    if (result.status == Status::out_of_range) add_table(result, options, answer);
    return answer;
  }
  answer.summary = join(result.roots.empty() ? "Proved that there is no such root, in " : "Converged in ",
                        job.elapsed(), '.');
  add_table(result, options, answer);
  if (!result.roots.empty() || options.real)
    add_pictures(rows[0], result, options, picture_width(form), answer);
  return answer;
}

}  // namespace workbench
