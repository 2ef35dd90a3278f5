#include "answer.hpp"
#include "seed_pictures.hpp"

#include <toolkit/reader/reader.hpp>
#include <toolkit/solving.hpp>

#include <sstream>

namespace workbench {
namespace {

using toolkit::Decimal;

/// A batch cannot be stopped within a small row, so the degree is what bounds an ill-conditioned one.
constexpr std::size_t highest_degree = 200;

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
      .round = true};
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
std::string polynomial_text(std::span<const std::string_view> ascending) {
  std::string text;
  for (std::size_t k = ascending.size(); k-- > 0;) {
    std::string_view a = ascending[k];
    const std::string mantissa(a.substr(0, a.find_first_of("eE/")));
    if (!a.ends_with('i') && mantissa.find_first_of("123456789") == toolkit::nowhere) continue;
    const bool compound = a.ends_with('i') || a.find('/') != toolkit::nowhere,
               negative = !compound && a.starts_with('-');
    a.remove_prefix(negative ? 1 : 0);
    text += text.empty() ? (negative ? "−" : "") : negative ? " − " : " + ";
    if (a != "1" || k == 0)
      text += toolkit::join(compound ? "(" : "", a, compound ? ")" : "", k > 0 ? " " : "");
    if (k > 0) text += k == 1 ? "x" : toolkit::join("x^", k);
  }
  return text.empty() ? "0" : text;
}

/// Where the decimal mark is in doubt, the error offers the polynomial that each would give.
toolkit::Rows read_polynomial(const Form& form) {
  const std::map<std::string, Decimal> marks{
      {"", Decimal::unstated}, {"point", Decimal::point}, {"comma", Decimal::comma}};
  try {
    return read_row(form, form.choice("decimal", marks));
  } catch (const toolkit::BadInput& doubt) {
    FieldError error("coefficients", doubt.cause);
    for (const char* mark : {"point", "comma"}) {
      if (!doubt.flags.starts_with("--decimal")) break;
      try {
        const std::string label = polynomial_text(read_row(form, marks.at(mark))[0]);
        error.choices.push_back({{"label", label}, {"name", "decimal"}, {"value", mark}});
      } catch (const toolkit::BadInput&) {
        continue;  // this mark gives no polynomial to offer
      }
    }
    throw FieldError(error);
  }
}

}  // namespace

Answer answer_roots(const Form& form, Job& job) {
  using toolkit::join;
  const toolkit::Rows rows = read_polynomial(form);
  const toolkit::SolvedRows solved(rows, {.library = {.progress = job.progress()}});
  const rootnet::RootsView<double> result = solved[0];
  if (result.status == rootnet::Status::invalid_input)
    throw FieldError("coefficients", "the polynomial is zero, so every number is a root");
  Answer answer{.problem = "All roots of " + polynomial_text(rows[0]),
                .method = "Aberth's method.",
                .summary = join("Converged in ", job.elapsed(), '.'),
                .columns = {"real", "imaginary", "proved radius", "multiplicity"}};
  for (const auto& root : rootnet::distinct_roots(result)) {
    answer.rows.push_back({{toolkit::exact_text(root.value.real()), toolkit::exact_text(root.value.imag()),
                            toolkit::bound_text(root.radius), join(root.multiplicity)}});
  }
  if (!result.roots.empty()) draw_paths(toolkit::rounded(rows[0]), result.roots, answer);
  return answer;
}

}  // namespace workbench
