#include "print_roots.hpp"

#include <toolkit/text.hpp>

#include <csv.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <vector>

namespace cli {
namespace {

using View = rootnet::RootsView<double>;

/// Six cells, none longer than a number, with their gaps. No format needs more for a root, and JSON needs
/// no more for what surrounds a row.
constexpr std::size_t longest_line = 6 * number_width;

constexpr std::string_view table_heading =
    "row      real                      imag                     radius    multiplicity  label";

/// A row without roots still gets a line, so that no row goes missing.
View with_a_line(View view) {
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  static constexpr std::complex<double> no_root(nan, nan);
  static constexpr int none = 0;
  return view.roots.empty() ? View{view, {&no_root, 1}, {&nan, 1}, {&none, 1}} : view;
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

void put_table(TextBuffer& text, std::size_t row, const View& view, std::string_view label) {
  // A minus sign hangs to the left of its column.
  constexpr std::size_t real_at = table_heading.find("real");
  constexpr std::size_t imag_at = table_heading.find("imag");
  constexpr std::size_t radius_at = table_heading.find("radius");
  constexpr std::size_t multiplicity_at = table_heading.find("multiplicity");
  TextBuffer::Column real, imag, radius;
  for (std::size_t i = 0; i < view.roots.size(); ++i) {
    const std::complex<double> z = view.roots[i];
    const std::size_t line = text.size();
    text.put_count(row);
    text.pad_to(line + real_at - (z.real() < 0 ? 1 : 0));
    text.put_number(z.real(), real);
    text.pad_to(line + imag_at - (z.imag() < 0 ? 1 : 0));
    text.put_number(z.imag(), imag);
    text.pad_to(line + radius_at);
    text.put_number(view.radii[i], radius, toolkit::write_bound);
    text.pad_to(line + multiplicity_at);
    text.put_count(static_cast<std::size_t>(view.multiplicities[i]));
    if (!label.empty()) text.pad_to(line + table_heading.find("label"));
    text.put(label);
    if (view.status != rootnet::Status::converged) {
      text.put("  ");
      text.put(to_string(view.status));
    }
    text.put('\n');
  }
}

void put_csv(TextBuffer& text, std::size_t row, const View& view, std::string_view label) {
  TextBuffer::Column real, imag, radius;
  for (std::size_t i = 0; i < view.roots.size(); ++i) {
    text.put_count(row);
    text.put(',');
    text.put_number(view.roots[i].real(), real);
    text.put(',');
    text.put_number(view.roots[i].imag(), imag);
    text.put(',');
    text.put_number(view.radii[i], radius);
    text.put(',');
    text.put_count(static_cast<std::size_t>(view.multiplicities[i]));
    text.put(',');
    text.put(to_string(view.status));
    text.put(label);
    text.put('\n');
  }
}

// Written directly, since building a JSON document for each row would cost more than all the rest.
void put_json(TextBuffer& text, std::size_t row, const View& view, std::string_view label) {
  TextBuffer::Column column;
  const auto put_number = [&](double x) { std::isfinite(x) ? text.put_number(x, column) : text.put("null"); };
  const auto put_list = [&](std::string_view opening, const auto& values, const auto& put_value) {
    text.put(opening);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i > 0) text.put(',');
      put_value(values[i]);
    }
  };
  if (row > 1) text.put(',');
  text.put("\n{\"row\":");
  text.put_count(row);
  text.put(R"(,"status":")");
  text.put(to_string(view.status));
  put_list(R"(","real":[)", view.roots, [&](std::complex<double> z) { put_number(z.real()); });
  put_list(R"(],"imag":[)", view.roots, [&](std::complex<double> z) { put_number(z.imag()); });
  put_list(R"(],"radius":[)", view.radii, put_number);
  put_list(R"(],"multiplicity":[)", view.multiplicities,
           [&](int m) { text.put_count(static_cast<std::size_t>(m)); });
  text.put(']');
  text.put(label);
  text.put('}');
}

}  // namespace

std::string roots_opening(Format format, bool labelled) {
  if (format == Format::table)
    return toolkit::join(table_heading.substr(0, labelled ? toolkit::nowhere : table_heading.find("  label")),
                         '\n');
  if (format == Format::csv)
    return toolkit::join("row,real,imag,radius,multiplicity,status", labelled ? ",label\n" : "\n");
  return format == Format::json ? "[" : "";
}

TextBuffer roots_text(const toolkit::SolvedRows& rows, Format format) {
  std::vector<std::string> labels;
  for (const std::string& label : rows.labels()) labels.push_back(label_text(label, format));
  const auto label = [&](std::size_t k) { return labels.empty() ? std::string_view() : labels[k]; };
  std::size_t capacity = 0;
  for (std::size_t k = 0; k < rows.size(); ++k)
    capacity += (rows[k].roots.size() + 1) * (longest_line + label(k).size());
  TextBuffer text(capacity);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t row = rows.first() + k + 1;
    if (format == Format::table) put_table(text, row, with_a_line(rows[k]), label(k));
    if (format == Format::csv) put_csv(text, row, with_a_line(rows[k]), label(k));
    if (format == Format::json) put_json(text, row, rows[k], label(k));
  }
  return text;
}

std::string_view roots_closing(Format format) { return format == Format::json ? "\n]\n" : ""; }

}  // namespace cli
