#include "print_roots.hpp"

#include <toolkit/text.hpp>

#include <csv.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <complex>
#include <limits>
#include <vector>

namespace cli {
namespace {

using toolkit::SolvedRow;

/// The order of a `RootText`.
enum Part { real, imag, radius };

/// A row without roots still gets a line, so that no row goes missing.
SolvedRow with_a_line(const SolvedRow& row) {
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  static constexpr std::complex<double> no_root(nan, nan);
  static constexpr int none = 0;
  return row.roots.empty() ? SolvedRow{{row, {&no_root, 1}, {&nan, 1}, {&none, 1}}, {}, {&nan, 1}} : row;
}

double value_of(const SolvedRow& row, std::size_t i, Part part) {
  return part == radius ? row.radii[i] : part == real ? row.roots[i].real() : row.roots[i].imag();
}

void put_part(TextBuffer& text, const SolvedRow& row, std::size_t i, Part part, TextBuffer::Column& column,
              char* (*write)(char*, double) = toolkit::write_exact) {
  row.texts.empty() ? text.put_number(value_of(row, i, part), column, write) : text.put(row.texts[i][part]);
}

/// What follows the numbers of a row that has a label.
std::string label_text(const std::string& label, Format format) {
  using nlohmann::json;
  if (format == Format::json)
    return R"(,"label":)" + json(label).dump(-1, ' ', false, json::error_handler_t::replace);
  if (format == Format::table) return toolkit::printable(label);
  std::string quoted(csv_write(nullptr, 0, label.data(), label.size()), ' ');
  csv_write(quoted.data(), quoted.size(), label.data(), label.size());
  return ',' + quoted;
}

}  // namespace

RootPrinter::RootPrinter(Format format, const toolkit::SolveOptions& options)
    : format_(format), conditions_(options.conditions) {
  constexpr std::size_t sign_point_and_exponent = 11, short_column = 10;
  const std::size_t width = std::max(number_width, options.digits + sign_point_and_exponent);
  at_.real = 9;
  at_.imag = at_.real + width;
  at_.radius = at_.imag + width - 1;
  at_.multiplicity = at_.radius + short_column + (options.digits > 0 ? 4 : 0);
  at_.condition = at_.multiplicity + std::string_view("multiplicity  ").size();
  at_.label = at_.condition + (conditions_ ? short_column + 1 : 0);
}

std::string RootPrinter::opening(bool labelled) const {
  if (format_ != Format::table && format_ != Format::csv) return format_ == Format::json ? "[" : "";
  std::string heading = "row";
  const auto add = [&](std::string_view name, std::size_t at) {
    format_ == Format::csv ? heading.push_back(',') : heading.resize(at, ' ');
    heading += name;
  };
  add("real", at_.real);
  add("imag", at_.imag);
  add("radius", at_.radius);
  add("multiplicity", at_.multiplicity);
  if (format_ == Format::csv) add("status", 0);
  if (conditions_) add("condition", at_.condition);
  if (labelled) add("label", at_.label);
  return heading + '\n';
}

TextBuffer RootPrinter::text(const toolkit::SolvedRows& rows) const {
  // No format needs more than these cells after a table's radius, or JSON for what surrounds a row.
  const std::size_t longest_line = at_.radius + 5 * number_width;
  std::vector<std::string> labels;
  for (const std::string& label : rows.labels()) labels.push_back(label_text(label, format_));
  const auto label = [&](std::size_t k) { return labels.empty() ? std::string_view() : labels[k]; };
  std::size_t capacity = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    capacity += (rows[k].roots.size() + 1) * (longest_line + label(k).size());
    for (const auto& [re, im, bound] : rows[k].texts) capacity += re.size() + im.size() + bound.size();
  }
  TextBuffer text(capacity);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t row = rows.first() + k + 1;
    if (format_ == Format::table) put_table(text, row, with_a_line(rows[k]), label(k));
    if (format_ == Format::csv) put_csv(text, row, with_a_line(rows[k]), label(k));
    if (format_ == Format::json) put_json(text, row, rows[k], label(k));
  }
  return text;
}

void RootPrinter::put_table(TextBuffer& text, std::size_t row, const SolvedRow& solved,
                            std::string_view label) const {
  std::array<TextBuffer::Column, 4> columns;
  for (std::size_t i = 0; i < solved.roots.size(); ++i) {
    const std::size_t line = text.size();
    text.put_count(row);
    for (const Part part : {real, imag}) {
      // A minus sign hangs to the left of its column.
      const bool negative =
          solved.texts.empty() ? value_of(solved, i, part) < 0 : solved.texts[i][part][0] == '-';
      text.pad_to(line + (part == real ? at_.real : at_.imag) - (negative ? 1 : 0));
      put_part(text, solved, i, part, columns[part]);
    }
    text.pad_to(line + at_.radius);
    put_part(text, solved, i, radius, columns[radius], toolkit::write_bound);
    text.pad_to(line + at_.multiplicity);
    text.put_count(static_cast<std::size_t>(solved.multiplicities[i]));
    if (conditions_) {
      text.pad_to(line + at_.condition);
      text.put_number(solved.conditions[i], columns.back(), toolkit::write_rough);
    }
    if (!label.empty()) text.pad_to(line + at_.label);
    text.put(label);
    if (solved.status != rootnet::Status::converged) {
      text.put("  ");
      text.put(to_string(solved.status));
    }
    text.put('\n');
  }
}

void RootPrinter::put_csv(TextBuffer& text, std::size_t row, const SolvedRow& solved,
                          std::string_view label) const {
  std::array<TextBuffer::Column, 4> columns;
  for (std::size_t i = 0; i < solved.roots.size(); ++i) {
    text.put_count(row);
    for (const Part part : {real, imag, radius}) {
      text.put(',');
      put_part(text, solved, i, part, columns[part]);
    }
    text.put(',');
    text.put_count(static_cast<std::size_t>(solved.multiplicities[i]));
    text.put(',');
    text.put(to_string(solved.status));
    if (conditions_) {
      text.put(',');
      text.put_number(solved.conditions[i], columns.back());
    }
    text.put(label);
    text.put('\n');
  }
}

// Written directly, since building a JSON document for each row would cost more than all the rest.
void RootPrinter::put_json(TextBuffer& text, std::size_t row, const SolvedRow& solved,
                           std::string_view label) const {
  TextBuffer::Column column;
  const auto put_number = [&](double x) { std::isfinite(x) ? text.put_number(x, column) : text.put("null"); };
  const auto put_list = [&](std::string_view opening, const auto& put_entry) {
    text.put(opening);
    for (std::size_t i = 0; i < solved.roots.size(); ++i) {
      if (i > 0) text.put(',');
      put_entry(i);
    }
    text.put(']');
  };
  if (row > 1) text.put(',');
  text.put("\n{\"row\":");
  text.put_count(row);
  text.put(R"(,"status":")");
  text.put(to_string(solved.status));
  for (const Part part : {real, imag, radius}) {
    // Most readers of JSON would round a long number to double, so it goes as a string.
    put_list(part == real   ? R"(","real":[)"
             : part == imag ? R"(,"imag":[)"
                            : R"(,"radius":[)",
             [&](std::size_t i) {
               solved.texts.empty() ? put_number(value_of(solved, i, part))
                                    : text.put('"' + solved.texts[i][part] + '"');
             });
  }
  put_list(R"(,"multiplicity":[)",
           [&](std::size_t i) { text.put_count(static_cast<std::size_t>(solved.multiplicities[i])); });
  if (conditions_) put_list(R"(,"condition":[)", [&](std::size_t i) { put_number(solved.conditions[i]); });
  text.put(label);
  text.put('}');
}

}  // namespace cli
