#include "layout.hpp"

#include "text.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

namespace toolkit {
namespace {

using Lines = std::vector<const Line*>;

/// How well a separator turns a line into numbers.
struct Split {
  char separator = no_separator;
  std::size_t width = 0;
  std::size_t numbers = 0;

  double share() const { return width == 0 ? 0 : static_cast<double>(numbers) / static_cast<double>(width); }
};

/// Prefers the width that a header asks for, then the largest share of numbers, then the most numbers.
Split best_split(std::string_view line, Decimal decimal, std::size_t header_width = 0) {
  const auto merit = [&](const Split& split) {
    return std::tuple(header_width > 0 && split.width == header_width, split.share(), split.numbers);
  };
  Split best;
  Cells cells;
  for (const char separator : no_separator + std::string(separators)) {
    if (separator == ',' && decimal == Decimal::comma && line.find('"') == std::string_view::npos) continue;
    // Else two tabs would hide the empty cell between them.
    if (separator == ' ' && line.find(' ') == std::string_view::npos) continue;
    split_cells(unbracketed(line), separator, cells);
    if (cells.size() != header_width) drop_padding(cells);
    const Split split{separator, cells.size(),
                      static_cast<std::size_t>(std::ranges::count_if(cells, is_numeric))};
    if (best.width == 0 || merit(split) > merit(best)) best = split;
  }
  return best;
}

/// Whether the line has the header's width, and a number under any of the powers.
bool fits(std::string_view line, Decimal decimal, const Header& header) {
  const Split split = best_split(line, decimal, header.width);
  if (split.width != header.width) return false;
  Cells cells;
  split_cells(unbracketed(line), split.separator, cells);
  return std::ranges::any_of(header.columns,
                             [&](const Column& column) { return is_numeric(cells[column.position]); });
}

/// A title has words, and numbers in at most half of its cells. Anything else with a digit is taken for
/// a row, so that a mistyped first row gets a message and is not skipped. So is a line that fits a header
/// with columns of labels.
bool is_title(std::string_view line, Decimal decimal, const std::optional<Header>& header) {
  if (header && !header->ignored.empty() && fits(line, decimal, *header)) return false;
  if (best_split(line, decimal).share() > 0.5) return false;
  const bool has_words = lower_case(line).find_first_of("abcfghklmnopqrstuvwxyz") != std::string::npos;
  return has_words || std::ranges::none_of(line, is_digit);
}

/// The mark of the first number that shows one beyond doubt.
Decimal find_decimal(const Lines& rows, const Layout& layout) {
  Cells cells;
  const auto mark_in = [&](std::size_t position) {
    if (position >= cells.size() || may_group_thousands(cells[position])) return Decimal::unsettled;
    const bool point = read_number(cells[position], Decimal::point).fault == Fault::none;
    const bool comma = read_number(cells[position], Decimal::comma).fault == Fault::none;
    return point == comma ? Decimal::unsettled : point ? Decimal::point : Decimal::comma;
  };
  for (const Line* row : rows) {
    split_cells(unbracketed(row->text), layout.separator, cells);
    for (std::size_t k = 0; k < (layout.header ? layout.header->columns.size() : cells.size()); ++k) {
      const Decimal mark = mark_in(layout.header ? layout.header->columns[k].position : k);
      if (mark != Decimal::unsettled) return mark;
    }
  }
  // Semicolons come from places where 1.234 means a thousand and more.
  return layout.separator == ';' ? Decimal::unsettled : Decimal::point;
}

/// Whether the commas that seem to separate cells may be decimal commas: in a column of numbers like
/// `1,5`, or in a row like `1,5, 2,5`.
bool commas_are_ambiguous(const Lines& rows) {
  const auto is_one_number = [](std::string_view text) {
    return read_number(trim(text), Decimal::comma).fault == Fault::none;
  };
  const auto row_is_one_number = [&](const Line* row) { return is_one_number(row->text); };
  if (rows.size() > 1 && std::ranges::all_of(rows, row_is_one_number)) return true;

  std::string respaced(unbracketed(rows.front()->text));
  replace_all(respaced, ", ", ";");
  Cells cells;
  split_cells(respaced, ';', cells);
  return cells.size() > 1 && respaced.find(',') != std::string::npos &&
         std::ranges::all_of(cells, is_one_number);
}

bool is_padded(const Layout& layout) {
  Cells cells;
  split_cells(unbracketed(layout.first_row.text), layout.separator, cells);
  return cells.size() > layout.width;
}

void check_header(const Header& header, Order order) {
  if (!header.fault.empty()) reject(header.place, " ", header.fault);
  const bool ascending = std::ranges::is_sorted(header.columns, std::less{}, &Column::power);
  const bool descending = std::ranges::is_sorted(header.columns, std::greater{}, &Column::power);
  if ((order == Order::ascending && !ascending) || (order == Order::descending && !descending)) {
    reject(header.place, " contradicts ", order == Order::ascending ? "--ascending" : "--descending",
           ", since a0 is the constant term; leave the flag out, or rename the columns with --columns");
  }
}

/// What stands above the first row.
struct Preamble {
  Lines rows{};
  std::optional<Header> header{};
  std::optional<Header> commented_header{};
  std::vector<std::string> notes{};
};

Preamble read_preamble(const std::deque<Line>& head, const std::string& source, Decimal decimal,
                       const std::optional<Header>& columns) {
  Preamble found;
  const Line* last_title = nullptr;
  for (const Line& line : head) {
    const auto place = [&] { return join(source, ", line ", line.number); };
    if (is_comment(line.text)) {
      if (!found.rows.empty()) continue;
      const std::string_view names = trim(line.text).substr(1);
      if (auto header = read_header(names, place() + ": the header"))
        found.commented_header = std::move(header);
      continue;
    }
    const bool past_preamble = !found.rows.empty() || found.header;
    if (!past_preamble) {
      found.header = read_header(line.text, place() + ": the header");
      if (found.header) continue;
    }
    if (past_preamble || !is_title(line.text, decimal, columns ? columns : found.commented_header)) {
      found.rows.push_back(&line);
    } else {
      last_title = &line;
      found.notes.push_back(join(place(), " is skipped as a title: ", excerpt(line.text)));
    }
  }
  // With nothing else to read, the reader's message about this line helps more than "no rows".
  if (found.rows.empty() && !found.header && last_title != nullptr) {
    found.rows.push_back(last_title);
    found.notes.pop_back();
  }
  return found;
}

/// The first row shows the separator, unless degrees are mixed and it is a constant.
Split split_of(const Preamble& found, const std::optional<Header>& header, const ReadOptions& options) {
  const std::string& first = found.rows.front()->text;
  if (header) return best_split(first, options.decimal, header->width);
  for (const Line* row : found.rows) {
    const Split split = best_split(row->text, options.decimal);
    if (!options.mixed_degrees || split.separator != no_separator) return split;
  }
  return best_split(first, options.decimal);
}

}  // namespace

std::string_view unbracketed(std::string_view line) {
  const std::string_view text = trim(line);
  const std::size_t close = text.ends_with("];") ? 2 : text.ends_with(']') ? 1 : 0;
  return text.starts_with('[') && close > 0 ? text.substr(1, text.size() - 1 - close) : line;
}

Layout find_layout(const std::deque<Line>& head, const std::string& source, const ReadOptions& options) {
  const std::optional<Header> columns = read_header(options.columns, "--columns");
  if (!options.columns.empty() && !columns) {
    reject("--columns ", excerpt(options.columns), " does not name powers like a0,a1,a2");
  }
  Preamble found = read_preamble(head, source, options.decimal, columns);
  if (found.rows.empty()) reject(source, " holds no coefficients");
  Layout layout{.first_row = *found.rows.front(),
                .header = columns ? columns : found.header,
                .notes = std::move(found.notes)};

  const Split split = split_of(found, layout.header, options);
  layout.separator = split.separator;
  layout.width = split.width;
  // NumPy writes its header as a comment, but so does anyone who merely remarks on a0 and a1.
  if (!layout.header && found.commented_header && found.commented_header->width == split.width) {
    layout.header = found.commented_header;
  }

  if (layout.header) {
    check_header(*layout.header, options.order);
    if (layout.is_column()) layout.separator = ',';  // the reader will say that the row is too short
    for (const std::string& name : layout.header->ignored) {
      layout.notes.push_back(join("the column ", excerpt(name), " names no power and is ignored"));
    }
  } else if (options.order == Order::unstated) {
    reject(
        "the order of the coefficients is not stated; pass --ascending (constant first) or --descending "
        "(as numpy.roots and MATLAB), or give the file a header such as a0,a1,a2");
  } else if (layout.separator == ',' && options.decimal == Decimal::unsettled &&
             commas_are_ambiguous(found.rows)) {
    const Line& row = **std::ranges::find_if(
        found.rows, [](const Line* line) { return line->text.find(',') != std::string::npos; });
    reject(source, ", line ", row.number, ": the commas in ", excerpt(row.text),
           " may be separators or decimal commas; pass --decimal point or --decimal comma");
  }
  if (!layout.header && !options.mixed_degrees && is_padded(layout)) {
    layout.notes.push_back(
        join(source, ", line ", layout.first_row.number, " ends in empty cells, which are ignored"));
  }
  layout.decimal = options.decimal != Decimal::unsettled ? options.decimal : find_decimal(found.rows, layout);
  return layout;
}

}  // namespace toolkit
