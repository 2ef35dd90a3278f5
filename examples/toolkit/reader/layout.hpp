#pragma once

// What the lines above the first row, and the options, say about the columns.

#include "numerals.hpp"
#include "records.hpp"

namespace toolkit {

using Names = std::vector<std::string>;

/// For each power, the columns of its real and its imaginary part. One that is not there is `nowhere`.
using Powers = std::vector<std::array<std::size_t, 2>>;
inline constexpr std::size_t twice = nowhere - 1;  ///< In place of a column that has a namesake.
inline constexpr std::size_t head_records = 1000;  ///< How many are looked at to find the layout.

struct Layout {
  std::string delimiter;
  Decimal decimal = Decimal::unstated;
  std::size_t first_line = 0, width = 0;  ///< Of the first row.
  Names names{};                          ///< Of the columns, if the file has one for each.
  Powers powers{};                        ///< Set if columns are named after them.
  std::vector<bool> labels{};  ///< Which columns hold no coefficient. The last stands for the rest.
  bool is_column = false;      ///< Each line has one coefficient of a single polynomial.
  bool lacks_a_name = false;   ///< The line above the rows has one cell fewer than they do.
  std::vector<std::string> notes{};

  bool is_label(std::size_t k) const { return !labels.empty() && labels[std::min(k, labels.size() - 1)]; }
};

/// The cells without the empty ones with which spreadsheets pad a row.
inline Names unpadded(const Cells& cells) {
  return {cells.begin(), std::find_if_not(cells.rbegin(), cells.rend(), std::ranges::empty).base()};
}

/// Of names such as `id,a0,a1`, `x^2 x 1` or `a0_re;a0_im;a1 (V)`. None, unless 0 and another are there:
/// names that start at 1 say nothing about the order, since MATLAB's p1 is the highest coefficient.
inline Powers named_powers(const Names& names) {
  static const std::regex numbered(R"((?:(?:a|c|coeff?|coefficient)[ _]?[\[({]?|[xzst](?:\^|\*\*))(\d{1,6}))"
                                   R"([\])}]?(?:[ _.](?:r|re|real|(i|im|imag|imaginary)))?(?: [(\[].*)?)");
  const auto raised = std::ranges::find(names, 1U, [](const auto& name) { return name.find_first_of("^*"); });
  Powers powers;
  for (std::size_t k = 0; k < names.size(); ++k) {
    std::string name = lower_case(names[k].substr(0, 100));
    if (raised != names.end() && name == lower_case(raised->substr(0, 1))) name = "a1";
    if (raised != names.end() && (name == "1" || name == "const" || name == "constant")) name = "a0";
    std::smatch match;
    if (!std::regex_match(name, match, numbered)) continue;
    const std::size_t power = std::stoul(match[1]);
    powers.resize(std::max(powers.size(), power + 1), {nowhere, nowhere});
    std::size_t& column = powers[power][match[2].matched ? 1 : 0];
    column = column == nowhere ? k : twice;
  }
  return powers.size() > 1 && powers[0][0] != nowhere ? powers : Powers{};
}

/// The names in a comment, such as NumPy's header, or in a line with a delimiter of its own. Prose that
/// speaks of powers has words between them, and gives none.
inline Names loose_header(std::string_view text) {
  static const std::regex prose(R"([\d\])}] ([a-z]{2,9}|[-+=*:]|\.\.\.) [ac]_?[\[({]?\d)");
  if (text.find_first_of("0^*") == nowhere || std::regex_search(lower_case(text), prose)) return {};
  const Names names = unpadded(split(text, " ,;\t|\""));
  return named_powers(names).empty() ? Names{} : names;
}

/// Quotes a first name such as `id`, or one unlike most others, as `gain` is beside p1 and p2, or A and B.
inline std::string odd_name(std::span<const std::string> names) {
  static const std::regex key(R"(|id|index|[ikn]|no\.?|row|name|label|year|power|degree|exponent|order)");
  if (names.size() < 2) return {};
  if (std::regex_match(lower_case(names[0]), key)) return excerpt(names[0]);
  const auto stem = [](std::string n) { return std::erase_if(n, is_digit) == 0 && n.size() == 1 ? "" : n; };
  const std::string usual = stem(names[names.size() / 2]);
  const auto odd = std::ranges::find_if(names, [&](const std::string& name) { return stem(name) != usual; });
  return odd != names.end() && std::ranges::count(names, usual, stem) > 1 ? excerpt(*odd) : "";
}

inline bool counts_from_zero(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, [k = 0](auto cell) mutable { return cell == std::to_string(k++); });
}

/// But for pandas' `,0,1,2`, a title holds no value under any delimiter: a wrong one must not hide a row.
inline bool is_title(const Records& record, bool spaced) {
  const Cells &cells = record.cells, words = split(record.text, " \t");
  if (cells.size() > 1 && cells[0].empty() && counts_from_zero(std::span(cells).subspan(1))) return true;
  return std::ranges::none_of(record.text[0] == '"' ? cells : split(record.text, ",;\t|"), may_be_value) &&
         std::ranges::count_if(words, may_be_value) <= (spaced ? 0 : std::ssize(words) / 2) &&
         !std::ranges::all_of(split(record.text, " ,;\t|\""), is_number);
}

/// Reads up to the first row, and finds the names of its columns.
inline void read_preamble(Records& record, const ReadOptions& options, Layout& layout) {
  // MPSolve's two formats, Matrix Market, Octave's ranges and packed matrices, and a list of complex pairs.
  static const std::regex other_format(
      R"([ds][rc][iqf]|degree *= *\d+;|%%matrixmarket.*|# type: .*(range|sparse|diagonal).*|# ndims: \d+)"
      R"(|\W*(\w+\W+)?re(al)?\W+im(ag\w*)?\W*)");
  Names commented;
  bool has_header = false;
  while (true) {
    if (!record.next()) reject(record.source, " holds no coefficients");
    if (!options.skip_rows && std::regex_match(lower_case(record.text.substr(0, 100)), other_format)) {
      ask(join(record.place(), ": after ", excerpt(record.text), ", not every number is a coefficient"),
          "--skip-rows with the number of lines above the coefficients, if they are listed in full");
    }
    if (record.cells.size() > head_records && is_number(record.cells[0])) break;
    const Names loose = loose_header(record.text.substr(record.comment ? 1 : 0));
    if (record.comment && !loose.empty()) commented = loose;
    if (record.comment) continue;
    const Names names = unpadded(record.cells);
    const bool is_header = !named_powers(names).empty();
    if (!is_header && (has_header || !is_title(record, layout.delimiter[0] == ' '))) break;
    if (layout.notes.size() == head_records) reject(record.source, " holds no coefficients near its top");
    has_header = is_header || !loose.empty();
    layout.names = is_header || !has_header ? names : loose;
    if (!has_header)
      layout.notes.push_back(record.place() + " is skipped as a title: " + excerpt(record.text));
  }
  const std::size_t filled = std::max<std::size_t>(unpadded(record.cells).size(), 1);
  const auto fits = [&](std::size_t width) { return filled <= width && width <= record.cells.size(); };
  if (!has_header && fits(commented.size())) layout.names = commented;
  layout.lacks_a_name = filled > 1 && layout.names.size() + 1 == filled && layout.names.back() != "=";
  if (!has_header && !fits(layout.names.size())) layout.names.clear();
  if (layout.names.size() == 1 && std::ranges::any_of(split(layout.names[0], " ([=:"), may_be_value))
    ask(excerpt(layout.names[0]) + " may be a title, or a mistyped number", "--skip-rows for a title");
  layout.first_line = record.line;
  layout.width = layout.names.empty() ? filled : layout.names.size();
  if (layout.width < record.cells.size()) layout.notes.push_back(record.place() + " ends in empty cells");
}

/// Leaves the records at the first row.
inline void read_layout(Records& record, const ReadOptions& options, Layout& layout) {
  record.restart(layout.delimiter);
  read_preamble(record, options, layout);
  if (std::smatch range; std::regex_match(options.columns, range, std::regex(R"((\d{1,7})-(\d{1,7})?)"))) {
    const std::size_t first = std::stoul(range[1]), last = range[2].matched ? std::stoul(range[2]) : nowhere;
    layout.width = std::max(layout.width, range[2].matched ? last : first);
    const std::size_t count = layout.width + (options.mixed_degrees ? 1 : 0);  // one for longer rows
    for (std::size_t k = 1; k <= count; ++k) layout.labels.push_back(k < first || k > last);
    return;
  }
  const Names names = options.columns.empty() ? layout.names : unpadded(split(options.columns, " ,;"));
  layout.powers = named_powers(names);
  if (layout.powers.empty() && !options.columns.empty()) reject("--columns is not like id,a0,a1, 2- or 2-5");
  if (names.size() > 1 && names[0].empty()) layout.labels = {true, false};  // the index of pandas and R
  if (!layout.powers.empty()) layout.labels.assign(layout.width = names.size(), true);
  for (std::size_t power = 0; power < layout.powers.size(); ++power) {
    const auto [real, imaginary] = layout.powers[power];
    if (real == nowhere) reject("the header names no column for power ", power);
    if (real == twice || imaginary == twice) reject("the header names power ", power, " twice");
    layout.labels[real] = layout.labels[imaginary == nowhere ? real : imaginary] = false;
  }
}

}  // namespace toolkit
