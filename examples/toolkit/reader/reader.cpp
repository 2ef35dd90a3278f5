// A line or a column that holds numbers is never dropped, added or reinterpreted on a guess. Each delimiter
// is tried on the top of the file, and where two readings are plausible the user is asked.

#include "table.hpp"

#include <ranges>

namespace toolkit {
namespace {

struct Trial {
  Layout layout;
  Rows rows{};
  bool clean = false;
  std::string first_text{};
  std::exception_ptr failure{};  ///< Above the first row. One below is met again in its turn.
  std::ptrdiff_t hits = 0;       ///< The numbers in the record that failed.
};

Trial try_delimiter(Records& record, const std::string& delimiter, const ReadOptions& options) {
  constexpr std::size_t head_bytes = 4 << 20;
  Trial trial{{options.delimiter.empty() ? delimiter : options.delimiter, options.decimal}};
  Table table{record, options, trial.layout, true};
  try {
    read_layout(record, options, trial.layout);
    trial.first_text = record.text;
    do {
      if (!record.comment) table.add_row(trial.rows);
    } while (trial.rows.size() < head_records && record.bytes_kept() < head_bytes && record.next());
    trial.clean = true;
  } catch (const BadInput&) {
    if (trial.first_text.empty()) trial.failure = std::current_exception();
    trial.hits = std::ranges::count_if(record.cells, is_number);
  }
  return trial;
}

/// A name unlike most others, as `id` is beside p1, p2 and p3, or beside A, B and C.
std::string odd_name(std::span<const std::string> names) {
  const auto stem = [](std::string n) { return std::erase_if(n, is_digit) == 0 && n.size() == 1 ? "" : n; };
  const std::string usual = names.empty() ? "" : stem(names[names.size() / 2]);
  const auto odd = std::ranges::find_if(names, [&](const std::string& name) { return stem(name) != usual; });
  return odd != names.end() && std::ranges::count(names, usual, stem) > 1 ? *odd : "";
}

/// Asks about a first row or a column that may not hold coefficients.
void check_edges(const Trial& trial, const std::string& source, const ReadOptions& options) {
  const auto& [layout, rows] = std::tie(trial.layout, trial.rows);
  if (!options.skip_rows && layout.names.empty() && rows.size() > 1 &&
      (counts_from(0, rows[0]) || counts_from(0, split(trial.first_text, " ,;\t|\"")))) {
    ask(join(source, ": ", excerpt(trial.first_text), " may be coefficients, or pandas' column names"),
        join("--skip-rows ", layout.first_line - 1, " to read it, or ", layout.first_line, " to drop it"));
  }
  if (!options.columns.empty() || !layout.powers.empty() || layout.width < 2) return;
  Cells first;
  for (std::size_t k = 0; k < rows.size() && layout.labels.empty(); ++k) first.push_back(rows[k][0]);
  const bool counts_on = counts_from(1, first) || counts_from(0, std::views::reverse(first));
  const bool r_style =
      !first.empty() && trial.first_text.starts_with("\"1\"") && trial.first_text.back() != '"';
  const std::string odd = odd_name(std::span(layout.names).subspan(layout.labels.size()));
  if ((first.size() > 1 && counts_from(0, first)) || (first.size() > 2 && counts_on) || r_style ||
      !odd.empty()) {
    ask(join(source, ": column ", odd.empty() ? "1" : excerpt(odd), " may hold coefficients, or row labels"),
        "--columns 1- to read all columns, 2- to leave out the first, or another range");
  }
}

Layout choose_layout(Records& record, const ReadOptions& options) {
  std::vector<Trial> trials;
  for (const char* delimiter : {",", ";", "\t", "|", " ", ", "}) {  // the last is for `1,5, 2,5`
    trials.push_back(try_delimiter(record, delimiter, options));
  }
  // A header vouches for its delimiter, and no file is meant as a lone constant.
  const auto size = [](const Trial& trial) { return trial.rows.coefficients().size(); };
  const auto merit = [&](const Trial& trial) {
    const bool named = options.columns.empty() && !trial.layout.labels.empty() && size(trial) > 0;
    const bool comma_twice = trial.layout.delimiter == "," && options.decimal == Decimal::comma;
    return std::tuple(named, trial.clean, trial.clean && !comma_twice, size(trial) > 1);
  };
  const auto rank = [&](const Trial& trial) { return std::tuple(merit(trial), size(trial), trial.hits); };
  const Trial& best = *std::ranges::max_element(trials, {}, rank);
  if (best.failure) std::rethrow_exception(best.failure);
  Layout layout = best.layout;
  for (const Trial& rival : trials) {
    if (!best.clean || merit(rival) != merit(best) || size(rival) == size(best)) continue;
    if (layout.delimiter != ",")
      ask("text like 1 -2i may be two numbers or one", "--delimiter space or comma");
    ask("the commas may be separators or decimal commas", "--decimal point or --decimal comma");
  }
  check_edges(best, record.source, options);
  layout.is_column =
      size(best) > 0 && (options.mixed_degrees ? size(best) == best.rows.size() : best.rows[0].size() == 1);
  // Semicolons come from places where 1.234 means a thousand and more.
  if (layout.delimiter == ";" && !layout.is_column) return layout;
  if (layout.decimal == Decimal::unstated) layout.decimal = Decimal::point;
  return layout;
}

void check_order(const Powers& powers, Order order) {
  if (powers.empty() && order == Order::unstated) {
    ask("the order of the coefficients is not stated, and no header such as a0,a1,a2 gives it",
        "--ascending (constant first) or --descending (as numpy.roots and MATLAB)");
  }
  if ((order == Order::ascending && !std::ranges::is_sorted(powers)) ||
      (order == Order::descending && !std::ranges::is_sorted(powers, std::greater{}))) {
    ask("the header contradicts the stated order, since a0 is the constant term", "no order, or --columns");
  }
}

}  // namespace

void read_rows(std::istream& input, const std::string& source, const ReadOptions& options,
               const std::function<void(const std::string&)>& note, const std::function<void(Rows)>& take) {
  Records record(input, source, options);
  Layout layout = choose_layout(record, options);
  check_order(layout.powers, options.order);
  std::ranges::for_each(layout.notes, note);
  record.restart(layout.delimiter);
  record.may_restart = false;
  Table table{record, options, layout};
  Rows rows;
  try {
    for (bool after_comment = false; record.next(); after_comment = record.comment && !options.comments) {
      if (record.comment) table.check_comment();
      if (record.comment || record.line < layout.first_line) continue;
      if (rows.open_size() > 0 && (record.after_blank || after_comment)) {
        ask(record.place() + ": the gap above may be a missing value, or start another polynomial",
            record.after_blank ? "" : "--comments '#%' if it is neither");
      }
      table.add_row(rows);
      if (!layout.is_column && rows.is_full()) take(std::exchange(rows, Rows(rows.first() + rows.size())));
    }
  } catch (const BadInput&) {
    if (!rows.empty()) take(std::move(rows));
    throw;
  }
  if (layout.is_column) rows.close(options.order == Order::descending);
  if (!rows.empty()) take(std::move(rows));
}

}  // namespace toolkit
