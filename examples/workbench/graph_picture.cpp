#include "graph_picture.hpp"

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/polynomial/series.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace workbench {
namespace {

std::function<double(double)> function_of(const std::vector<double>& a,
                                          const toolkit::SolveOptions& options) {
  const auto [low, high] = options.ends;
  if (options.basis == toolkit::Basis::chebyshev) return rootnet::ChebyshevSeries<double>(a, low, high);
  if (options.basis == toolkit::Basis::legendre) return rootnet::LegendreSeries<double>(a, low, high);
  if (options.basis == toolkit::Basis::bernstein) return rootnet::BernsteinSeries<double>(a, low, high);
  return [p = rootnet::Polynomial<double>::from_ascending(a)](double x) { return p(x); };
}

/// The interval, with an infinite end cut a little beyond the roots.
std::array<double, 2> shown_part(const std::array<double, 2>& ends, std::vector<double> marks) {
  std::ranges::copy_if(ends, std::back_inserter(marks), [](double x) { return std::isfinite(x); });
  if (marks.empty()) return {-1, 1};
  const auto [first, last] = std::ranges::minmax(marks);
  const double margin = first < last ? (last - first) / 10 : std::max(std::abs(first) / 2, 1.0);
  return {std::max(ends[0], first - margin), std::min(ends[1], last + margin)};
}

}  // namespace

void draw_graph(const std::vector<double>& coefficients, const std::vector<double>& roots,
                const toolkit::SolveOptions& options, int width, Answer& answer) {
  const auto [low, high] = shown_part(options.ends, roots);
  if (!(low < high && std::isfinite(high - low))) return;
  const std::function<double(double)> f = function_of(coefficients, options);
  toolkit::Series curve, dots{"roots", toolkit::Style::dots};
  for (int pixel = 0; pixel <= width; ++pixel) {
    const double x = std::lerp(low, high, static_cast<double>(pixel) / width);
    curve.points.push_back({x, f(x)});
  }
  for (const double x : roots) dots.points.push_back({x, 0});
  answer.draw({.title = "Graph", .series = {curve, dots}, .size = {width, 360}, .from_zero = true},
              "The graph, as evaluated in double precision.");
}

}  // namespace workbench
