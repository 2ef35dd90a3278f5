#include "print_roots.hpp"

#include <toolkit/text.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>

namespace cli {
namespace {

using View = rootnet::RootsView<double>;

constexpr std::size_t row_width = 6;
constexpr std::size_t radius_width = 10;
constexpr std::size_t multiplicity_width = 14;

/// Spells the numbers of one column. Conjugates follow each other and differ only by a sign, so reusing
/// the last digits nearly halves the cost of printing, which is more than that of solving.
class Speller {
 public:
  std::string_view operator()(double value) {
    if (std::abs(value) != magnitude_) {
      magnitude_ = std::abs(value);
      negative_ = toolkit::exact_text(-magnitude_, buffer_);
    }
    return negative_.substr(value < 0 ? 0 : 1);
  }

 private:
  double magnitude_ = -1;
  toolkit::NumberBuffer buffer_{};
  std::string_view negative_;
};

/// A row without roots still gets a line, so that no row goes missing.
View with_a_line(View view) {
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  static constexpr std::complex<double> no_root(nan, nan);
  static constexpr int none = 0;
  return view.roots.empty() ? View{view, {&no_root, 1}, {&nan, 1}, {&none, 1}} : view;
}

void append_table(std::string& text, const std::string& row, const View& view) {
  Speller real;
  Speller imaginary;
  for (std::size_t i = 0; i < view.roots.size(); ++i) {
    append_cell(text, row, row_width);
    append_cell(text, real(view.roots[i].real()), number_width);
    append_cell(text, imaginary(view.roots[i].imag()), number_width);
    append_cell(text, toolkit::bound_text(view.radii[i]), radius_width);
    append_cell(text, std::to_string(view.multiplicities[i]), multiplicity_width);
    if (view.status != rootnet::Status::converged) text.append("  ").append(to_string(view.status));
    text += '\n';
  }
}

void append_csv(std::string& text, const std::string& row, const View& view) {
  Speller real;
  Speller imaginary;
  Speller radius;
  const auto append = [&](std::string_view cell, char after) { text.append(cell) += after; };
  for (std::size_t i = 0; i < view.roots.size(); ++i) {
    append(row, ',');
    append(real(view.roots[i].real()), ',');
    append(imaginary(view.roots[i].imag()), ',');
    append(radius(view.radii[i]), ',');
    append(std::to_string(view.multiplicities[i]), ',');
    append(to_string(view.status), '\n');
  }
}

// Written directly, since building a JSON document for each row would cost more than all the rest.
void append_json(std::string& text, const std::string& row, const View& view) {
  const auto append_list = [&](std::string_view name, const auto& element) {
    Speller spell;
    text.append(",\"").append(name).append("\":[");
    for (std::size_t i = 0; i < view.roots.size(); ++i) {
      if (i > 0) text += ',';
      text += std::isfinite(element(i)) ? spell(element(i)) : "null";
    }
    text += ']';
  };
  text.append(row == "1" ? "\n" : ",\n").append("{\"row\":").append(row);
  text.append(",\"status\":\"").append(to_string(view.status)) += '"';
  append_list("real", [&](std::size_t i) { return view.roots[i].real(); });
  append_list("imag", [&](std::size_t i) { return view.roots[i].imag(); });
  append_list("radius", [&](std::size_t i) { return view.radii[i]; });
  append_list("multiplicity", [&](std::size_t i) { return view.multiplicities[i]; });
  text += '}';
}

}  // namespace

std::string roots_opening(Format format) {
  if (format == Format::csv) return "row,real,imag,radius,multiplicity,status\n";
  if (format != Format::table) return format == Format::json ? "[" : "";
  std::string text;
  append_cell(text, "row", row_width);
  append_cell(text, "real", number_width);
  append_cell(text, "imag", number_width);
  append_cell(text, "radius", radius_width);
  append_cell(text, "multiplicity", multiplicity_width);
  return text + '\n';
}

std::string roots_text(const toolkit::SolvedRows& rows, Format format) {
  std::string text;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::string row = std::to_string(rows.first() + k + 1);
    if (format == Format::table) append_table(text, row, with_a_line(rows[k]));
    if (format == Format::csv) append_csv(text, row, with_a_line(rows[k]));
    if (format == Format::json) append_json(text, row, rows[k]);
  }
  return text;
}

std::string_view roots_closing(Format format) { return format == Format::json ? "\n]\n" : ""; }

}  // namespace cli
