// A line or a column that holds numbers is never dropped, added or reinterpreted on a guess. Each delimiter
// is tried on the top of the file, and where two readings are plausible the user is asked.

#include <toolkit/numbers.hpp>
#include <toolkit/reader/layout.hpp>

namespace toolkit {
namespace {

/// Turns records into coefficients, under one layout.
struct Table {
  Records& record;
  const ReadOptions& options;
  Layout& layout;
  bool on_trial = false;  ///< Rows may then differ in length, and a later number may settle the decimal mark.
  std::string spelling{};

  [[noreturn]] void refuse(std::size_t k, std::string_view fault, const std::string& flags = "") const {
    const std::string cell = record.cells[k].empty() ? "the cell" : excerpt(record.cells[k]);
    ask(join(record.place(), ", column ", k + 1, ": ", cell, ' ', fault), flags);
  }

  std::string_view number(std::size_t column) {
    const std::string_view cell = record.cells[column];
    if (layout.decimal == Decimal::point && is_ordinary(cell)) return cell;
    const std::string_view text = respell(cell, spelling, layout.decimal != Decimal::comma);
    if (text.empty()) {
      const bool styled = may_be_value(cell) && cell.find_first_of(",' (") != nowhere;
      const char* advice = styled ? "; leave out thousands separators, and write negatives with a sign" : "";
      const char* flags = "--skip-rows for a title, --columns for labels, or --delimiter";
      refuse(column, cell.empty() ? "is empty; write 0 for a missing term" : join("is not a number", advice),
             record.line > layout.first_line ? "" : flags);
    }
    static const std::regex debit(R"(\([1-9]\d{0,2},\d{3}(\.\d{1,9})?\))");
    if (cell[0] == '(' && options.decimal != Decimal::point && std::regex_match(std::string(cell), debit))
      refuse(column, "may be a complex pair, or an accountant's negative", "--decimal point for a pair");
    check_mark(column, text);
    const std::string fault = is_ordinary(text) ? "" : check_number(text, options.round);
    if (!fault.empty()) refuse(column, fault);
    return text;
  }

  /// The first number that shows its decimal mark beyond doubt settles it for the file.
  void check_mark(std::size_t column, std::string_view text) {
    static const std::regex grouped(R"(-?[1-9]\d{0,2}\.\d{3})");
    const Decimal mark = record.cells[column].find('.') == nowhere ? Decimal::comma : Decimal::point;
    if (text.find('.') == nowhere || mark == layout.decimal) return;
    const bool doubtful = std::regex_match(text.begin(), text.end(), grouped);
    if (layout.decimal != Decimal::unstated || (doubtful && !on_trial)) {
      refuse(column, doubtful ? "may have decimals or thousands" : "has another decimal mark than the rest",
             "--decimal point or --decimal comma, and leave out thousands separators");
    }
    if (!doubtful) layout.decimal = mark;
  }

  /// A row may start like a comment: with a label such as `% change`, or with a spreadsheet's #N/A.
  void check_comment() const {
    static const std::regex error_mark(R"(#([A-Z#]|[^ -~])[^a-z ]{0,30})");
    const Names cells = unpadded(record.cells);
    if (options.comments || record.cells.size() < layout.width || cells.size() > layout.width) return;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!layout.is_label(k) && !is_number(cells[k]) && !std::regex_match(cells[k], error_mark)) return;
    }
    ask(join(record.place(), ": ", excerpt(record.text), " may be a row or a comment"),
        join("--comments '' to read it, or --comments '", record.text[0], "' to leave it out"));
  }

  void add_row(Rows& rows) {
    Cells& cells = record.cells;
    const bool any_width = (options.mixed_degrees || on_trial) && layout.powers.empty() && !layout.is_column;
    while (cells.size() > (any_width ? 1 : layout.width) && cells.back().empty()) cells.pop_back();
    // A short row may as well have lost a cell as be of lower degree.
    if (cells.size() != layout.width && !any_width) {
      ask(join(record.place(), ": the row has ", cells.size(), " cells, not ", layout.width),
          layout.powers.empty() ? "--mixed-degrees if that is meant, or --skip-rows" : "--columns");
    }
    for (const auto& [re, im] : layout.powers) rows.add(im == nowhere ? number(re) : complex_number(re, im));
    std::string label;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!layout.is_label(k) && layout.powers.empty()) rows.add(number(k));
      if (layout.is_label(k) && !cells[k].empty()) label.append(label.empty() ? "" : " ").append(cells[k]);
    }
    if (rows.open_size() == 0) reject(record.place(), ": the row holds no coefficients");
    if (rows.open_size() > rootnet::max_degree + 1 || (layout.is_column && rows.bytes() > max_row_bytes))
      reject(record.place(), " is past the limits: degree ", rootnet::max_degree, ", and 64 MB in all");
    if (layout.is_column) return;
    if (std::ranges::count(layout.labels, true) > 0) rows.add_label(std::move(label));
    rows.close(options.order == Order::descending && layout.powers.empty() && !on_trial);
  }

  std::string_view complex_number(std::size_t real, std::size_t imaginary) {
    const std::string first(number(real)), cell = first + '+' + std::string(number(imaginary)) + 'i';
    if (respell(cell, spelling).empty()) refuse(imaginary, "and its real part must both be real");
    return spelling;
  }
};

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

/// Whether the first column has different whole numbers that count, or that stand as R writes row names.
bool may_be_index(const Layout& layout, const Rows& rows, std::string_view line) {
  std::vector<double> column;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double x = std::strtod(std::string(rows[k][0]).c_str(), nullptr);
    if (x < 0 || x != std::floor(x) || std::ranges::count(column, x) > 0) return false;
    column.push_back(x);
  }
  if (layout.lacks_a_name || (line.starts_with(excerpt(rows[0][0])) && !line.ends_with('"'))) return true;
  const double top = column.front(), bottom = column.back(), steps = static_cast<double>(rows.size() - 1);
  // Two rows are enough from 0, three from 1 or down to 0, and else four. Fewer count by chance.
  if (std::ranges::is_sorted(column)) return bottom - top == steps && steps > std::min(top, 2.0);
  return std::ranges::is_sorted(column, std::greater{}) && top == steps && steps > 1;
}

/// Asks about a first row or a column that may not hold coefficients.
void check_edges(const Trial& trial, const std::string& source, const ReadOptions& options) {
  const auto& [layout, rows] = std::tie(trial.layout, trial.rows);
  if (!options.skip_rows && layout.names.empty() && rows.size() > 1 &&
      (counts_from_zero(rows[0]) || counts_from_zero(split(trial.first_text, " ,;\t|\"")))) {
    ask(join(source, ": ", excerpt(trial.first_text), " may be coefficients, or pandas' column names"),
        join("--skip-rows ", layout.first_line - 1, " to read it, or ", layout.first_line, " to drop it"));
  }
  if (!options.columns.empty() || !layout.powers.empty() || layout.width < 2 || rows.empty()) return;
  const std::string odd = odd_name(std::span(layout.names).subspan(layout.is_label(0) ? 1 : 0));
  if (!odd.empty() || (layout.labels.empty() && may_be_index(layout, rows, trial.first_text))) {
    ask(join(source, ": column ", odd.empty() ? "1" : odd, " may hold coefficients, or row labels"),
        "--columns 1- to read all columns, 2- to leave out the first, or another range");
  }
}

Layout choose_layout(Records& record, const ReadOptions& options) {
  std::vector<Trial> trials;
  for (const char* delimiter : {",", ";", "\t", "|", " ", ", "})  // the last is for `1,5, 2,5`
    trials.push_back(try_delimiter(record, delimiter, options));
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
    if (layout.delimiter != ",") ask("text like 1 -2i may be two numbers", "--delimiter space or comma");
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
      (order == Order::descending && !std::ranges::is_sorted(powers, std::greater{})))
    ask("the header contradicts the stated order, since a0 is the constant term", "no order, or --columns");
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
