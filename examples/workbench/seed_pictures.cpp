#include "seed_pictures.hpp"

#include <toolkit/paths.hpp>

#include <algorithm>
#include <limits>

namespace workbench {
namespace {

using toolkit::Complex;
using toolkit::join;
using Kind = toolkit::Seeds::Kind;

constexpr std::size_t highest_closed_form = 4;
constexpr std::size_t lowest_pretrained = highest_closed_form + 1, highest_pretrained = 25;

toolkit::Series series_of(const std::string& label, toolkit::Style style, std::span<const Complex> values) {
  toolkit::Series series{label, style};
  for (const Complex& z : values) series.points.push_back({z.real(), z.imag()});
  return series;
}

toolkit::Series trails_of(const toolkit::Paths& paths) {
  toolkit::Points points;
  for (std::size_t i = 0; i < paths.sweeps.front().size() && paths.sweeps.size() > 1; ++i) {
    for (const toolkit::Points& sweep : paths.sweeps) points.push_back(sweep[i]);
    points.emplace_back(std::numeric_limits<double>::quiet_NaN());
  }
  return series_of("paths", toolkit::Style::trail, points);
}

std::string outcome_of(const toolkit::Paths& paths) {
  const std::size_t sweeps = paths.sweeps.size() - 1;
  const std::string goal = join("within ", 100 * toolkit::arrival_tolerance, "% of every root");
  if (sweeps == 0) return join("the seeds are already ", goal, ", so there is no path");
  return join(paths.arrived ? "" : "not ", goal, " after ", sweeps, sweeps == 1 ? " sweep" : " sweeps");
}

void draw_seeds(Kind kind, const std::string& name, std::span<const Complex> coefficients,
                std::span<const Complex> roots, Answer& answer) {
  const toolkit::Paths paths = toolkit::trace_paths(coefficients, roots, {kind});
  if (kind == Kind::pretrained && paths.declined) {
    answer.notes.emplace_back(
        "The pretrained network offers no seeds here: this polynomial is unlike those it learned from.");
    return;
  }
  answer.draw({name,
               true,
               {trails_of(paths), series_of("seeds", toolkit::Style::rings, paths.sweeps.front()),
                series_of("roots", toolkit::Style::dots, roots)}},
              join(name, ": ", outcome_of(paths), '.'));
}

}  // namespace

void draw_roots(std::span<const Complex> roots, Answer& answer) {
  if (roots.empty()) return;
  answer.draw({"Roots", true, {series_of("", toolkit::Style::dots, roots)}},
              "The roots in the complex plane.");
}

void draw_paths(std::span<const Complex> coefficients, std::span<const Complex> roots, Answer& answer) {
  // Roots at zero are known from the start, and need no seeds.
  const auto degree = roots.size() - static_cast<std::size_t>(std::ranges::count(roots, 0.0));
  if (degree < 2 || roots.size() > toolkit::max_path_degree) return draw_roots(roots, answer);
  try {
    draw_seeds(Kind::cauchy, "Cauchy's circle", coefficients, roots, answer);
    draw_seeds(Kind::polygon, degree <= highest_closed_form ? "Closed formula" : "Newton polygon",
               coefficients, roots, answer);
    if (lowest_pretrained <= degree && degree <= highest_pretrained) {
      draw_seeds(Kind::pretrained, "Pretrained network", coefficients, roots, answer);
    } else {
      answer.notes.push_back(
          join("The pretrained network covers degrees ", lowest_pretrained, " to ", highest_pretrained, '.'));
    }
  } catch (const std::invalid_argument&) {
    answer.notes.emplace_back(
        "The coefficients differ too much in size for the paths from the seeds to be drawn.");
    draw_roots(roots, answer);
  }
}

}  // namespace workbench
