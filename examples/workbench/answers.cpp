#include "answers.hpp"

#include <toolkit/expression.hpp>
#include <toolkit/modes.hpp>
#include <toolkit/plot.hpp>
#include <toolkit/reader/reader.hpp>
#include <toolkit/solving.hpp>
#include <toolkit/text.hpp>

#include <chrono>
#include <cmath>
#include <limits>
#include <sstream>

namespace workbench {
namespace {

using nlohmann::json;
using toolkit::join;
using toolkit::reject;

// What one request may ask for. The command has no such limits.
constexpr std::chrono::seconds time_limit{10};
constexpr std::size_t most_modes = 20;
constexpr std::size_t highest_first_mode = 400;
constexpr std::size_t most_units = 40;
/// A batch cannot be stopped within a small row, so the degree is what bounds an ill-conditioned one.
constexpr std::size_t highest_degree = 200;

class Stopwatch {
 public:
  rootnet::ProgressCallback until_time_limit() const {
    return [this](const rootnet::Progress&) { return Clock::now() < start_ + time_limit; };
  }

  std::string outcome(rootnet::Status status) const {
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start_;
    if (status == rootnet::Status::cancelled)
      return join("Stopped at the limit of ", time_limit.count(), " s.");
    const std::string time = join(std::round(elapsed.count() * 100) / 100, " ms");
    return status == rootnet::Status::converged ? join("Converged in ", time, '.')
                                                : join("Not converged (", status, ") after ", time, '.');
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

std::string field(const json& form, const char* name) { return form.at(name).get<std::string>(); }

std::size_t whole_number(std::string_view name, const std::string& text, std::size_t low, std::size_t high) {
  const double value = toolkit::read_constant(name, text);
  if (value != std::floor(value) || value < static_cast<double>(low) || value > static_cast<double>(high)) {
    reject(name, " is ", toolkit::excerpt(text), "; here it must be a whole number from ", low, " to ", high);
  }
  return static_cast<std::size_t>(value);
}

json table(const std::string& summary, const std::vector<std::string>& columns) {
  return {{"summary", summary},
          {"columns", columns},
          {"rows", json::array()},
          {"notes", json::array()},
          {"plots", json::array()}};
}

/// Without gnuplot the numbers still show.
void add_plot(json& answer, const toolkit::Plot& plot, const std::string& caption) {
  try {
    answer["plots"].push_back({{"svg", toolkit::draw(plot, toolkit::Canvas::svg)}, {"caption", caption}});
  } catch (const std::runtime_error& error) {
    answer["notes"].push_back(error.what());
  }
}

toolkit::ModeRequest read_mode_request(const json& form) {
  toolkit::ModeRequest request{
      .interval = {field(form, "from"), field(form, "to")},
      .left = field(form, "left"),
      .right = field(form, "right"),
      .first = whole_number("the first mode", field(form, "first"), 0, highest_first_mode),
      .count = whole_number("the number of modes", field(form, "count"), 1, most_modes),
      .tolerance = toolkit::read_constant("the tolerance", field(form, "tolerance"))};
  if (form.contains("f")) {
    request.f = field(form, "f");
    request.normalisation = field(form, "normalisation");
  } else {
    request.p = field(form, "p");
    request.q = field(form, "q");
    request.w = field(form, "w");
  }
  const auto method = toolkit::mode_methods.find(field(form, "method"));
  if (method == toolkit::mode_methods.end())
    reject("there is no method ", toolkit::excerpt(field(form, "method")));
  request.method = method->second;
  if (const std::string units = form.value("units", ""); !units.empty()) {
    request.units = whole_number("the number of units", units, 1, most_units);
  }
  return request;
}

toolkit::Rows read_polynomial(const json& form) {
  const std::string order = field(form, "order");
  if (order != "ascending" && order != "descending") reject("there is no order ", toolkit::excerpt(order));
  std::istringstream text(field(form, "coefficients"));
  toolkit::Rows rows;
  toolkit::read_rows(
      text, "the polynomial",
      {.order = order == "ascending" ? toolkit::Order::ascending : toolkit::Order::descending, .round = true},
      [](const std::string& note) { reject(note, "; give the coefficients alone"); },
      [&](toolkit::Rows read) { rows = std::move(read); });
  if (rows.first() + rows.size() > 1) reject("there is more than one polynomial");
  if (const std::size_t degree = rows[0].size() - 1; degree > highest_degree) {
    reject("the degree is ", degree, "; here the limit is ", highest_degree);
  }
  return rows;
}

toolkit::Series series_of(const std::string& label, toolkit::Style style,
                          std::span<const toolkit::Complex> values) {
  toolkit::Series series{label, style};
  for (const toolkit::Complex& z : values) series.points.push_back({z.real(), z.imag()});
  return series;
}

toolkit::Series trails_of(const toolkit::Paths& paths) {
  toolkit::Points points;
  for (std::size_t i = 0; i < paths.sweeps.front().size(); ++i) {
    for (const toolkit::Points& sweep : paths.sweeps) points.push_back(sweep[i]);
    points.emplace_back(std::numeric_limits<double>::quiet_NaN());
  }
  return series_of("paths", toolkit::Style::trail, points);
}

void add_paths(json& answer, std::span<const toolkit::Complex> coefficients,
               std::span<const toolkit::Complex> roots) {
  using Kind = toolkit::Seeds::Kind;
  const toolkit::Series dots = series_of("roots", toolkit::Style::dots, roots);
  for (const auto& [kind, name] :
       {std::pair(Kind::cauchy, "Cauchy's circle"), std::pair(Kind::polygon, "Newton polygon"),
        std::pair(Kind::pretrained, "Pretrained network")}) {
    try {
      const toolkit::Paths paths = toolkit::trace_paths(coefficients, roots, {kind});
      const toolkit::Series seeds = series_of("seeds", toolkit::Style::rings, paths.sweeps.front());
      add_plot(answer, {name, true, {trails_of(paths), seeds, dots}},
               join(name, paths.declined ? " (declined, so polygon seeds)" : "", ": ",
                    paths.arrived ? "" : "not ", "within ", 100 * toolkit::arrival_tolerance,
                    "% of every root after ", paths.sweeps.size() - 1, " sweeps"));
    } catch (const std::invalid_argument& error) {
      answer["notes"].push_back(join(name, ": ", error.what()));
    }
  }
  if (answer["plots"].empty()) add_plot(answer, {"Roots", true, {dots}}, "The roots in the complex plane");
}

}  // namespace

json answer_modes(const json& form) {
  toolkit::ModeRequest request = read_mode_request(form);
  const Stopwatch stopwatch;
  request.progress = stopwatch.until_time_limit();
  const toolkit::FoundModes found = toolkit::find_modes(request);
  json answer = table(stopwatch.outcome(found.status), {"mode", "eigenvalue", "error", "status"});
  for (const toolkit::Mode& mode : found.modes) {
    answer["rows"].push_back({join(mode.index), toolkit::exact_text(mode.eigenvalue),
                              toolkit::bound_text(mode.error), to_string(mode.status)});
  }
  if (!found.modes.empty())
    add_plot(answer, toolkit::plot_eigenfunctions(found), "Mode k has k zeros inside the interval");
  return answer;
}

json answer_roots(const json& form) {
  const toolkit::Rows rows = read_polynomial(form);
  const Stopwatch stopwatch;
  const toolkit::SolvedRows solved(rows, {.library = {.progress = stopwatch.until_time_limit()}});
  const rootnet::RootsView<double> result = solved[0];
  if (result.status == rootnet::Status::invalid_input)
    reject("the polynomial is zero, so every number is a root");
  json answer =
      table(stopwatch.outcome(result.status), {"real", "imaginary", "proved radius", "multiplicity"});
  answer["notes"].push_back(join("p(x) = ", toolkit::spell_polynomial(toolkit::rounded(rows[0]))));
  for (const auto& root : rootnet::distinct_roots(result)) {
    answer["rows"].push_back({toolkit::exact_text(root.value.real()), toolkit::exact_text(root.value.imag()),
                              toolkit::bound_text(root.radius), join(root.multiplicity)});
  }
  if (!result.roots.empty()) add_paths(answer, toolkit::rounded(rows[0]), result.roots);
  return answer;
}

}  // namespace workbench
