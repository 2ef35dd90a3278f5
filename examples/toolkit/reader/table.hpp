#pragma once

#include "layout.hpp"

#include <toolkit/numbers.hpp>

namespace toolkit {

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
      refuse(column, cell.empty() ? "is empty; write 0 for a missing term" : join("is not a number", advice),
             record.line > layout.first_line
                 ? ""
                 : "--skip-rows for a title, --columns for labels, or --delimiter");
    }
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
          layout.powers.empty() ? "--mixed-degrees if that is meant, or --skip-rows for a title"
                                : "--columns");
    }
    for (const auto& [real, imaginary] : layout.powers) {
      rows.add(imaginary == nowhere ? number(real) : complex_number(real, imaginary));
    }
    std::string label;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!layout.is_label(k) && layout.powers.empty()) rows.add(number(k));
      if (layout.is_label(k) && !cells[k].empty()) label.append(label.empty() ? "" : " ").append(cells[k]);
    }
    if (rows.open_size() == 0) reject(record.place(), ": the row holds no coefficients");
    if (rows.open_size() > rootnet::max_degree + 1 || (layout.is_column && rows.bytes() > max_row_bytes)) {
      reject(record.place(), " is past the limits: degree ", rootnet::max_degree, ", and 64 MB in all");
    }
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

}  // namespace toolkit
