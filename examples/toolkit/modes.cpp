#include "modes.hpp"

#include "expression.hpp"
#include "text.hpp"

#include <rootnet/eigenproblem.hpp>
#include <rootnet/optimize.hpp>

#include <boost/math/differentiation/finite_difference.hpp>

#include <algorithm>
#include <cmath>

namespace toolkit {
namespace {

using rootnet::Status;

rootnet::Normalisation read_normalisation(std::string_view text) {
  constexpr std::string_view name = "the normalisation";
  const std::size_t equals = text.find('=');
  const std::string_view subject = trim(text.substr(0, equals));
  const bool slope = subject.starts_with("y'(");
  if (equals == std::string_view::npos || !(subject == "integral" || subject.starts_with("y(") || slope)) {
    reject(name, " ", excerpt(text), " is not like integral = 1, y(0.5) = 1 or y'(0) = 1");
  }
  const double target = read_constant(name, text.substr(equals + 1));
  if (subject == "integral") return rootnet::Normalisation::square_integral(target);
  const double x = read_constant(name, subject.substr(subject.find('(')));
  return slope ? rootnet::Normalisation::slope_at(x, target) : rootnet::Normalisation::value_at(x, target);
}

/// p' by differences that stay inside the interval. At an end itself it is NaN, which the trainers take
/// for a singular end and avoid.
double slope_of(const Expression& p, double x, const std::array<double, 2>& interval) {
  const auto [a, b] = interval;
  const double unit = std::min({(b - a) / 2, 10 * (x - a), 10 * (b - x)});
  const auto near_x = [&](double t) { return p(x + unit * t); };
  return boost::math::differentiation::finite_difference_derivative(near_x, 0.0) / unit;
}

FoundModes solve_fast(const rootnet::SturmLiouville<double>& problem, const ModeRequest& request) {
  const auto modes = rootnet::solve_modes(problem, {.first = request.first, .count = request.count},
                                          {.tolerance = request.tolerance, .progress = request.progress});
  FoundModes found{.interval = problem.interval, .status = modes.status};
  for (std::size_t k = 0; k < modes.eigenvalues.size(); ++k) {
    found.modes.push_back(
        {modes.first + k, modes.eigenvalues[k], modes.errors[k], modes.status, modes.eigenfunction(k)});
  }
  return found;
}

Mode train_mode(const rootnet::OdeEigenproblem& problem, const ModeRequest& request, std::size_t index) {
  rootnet::CollocationOptions options{.mode = index, .tolerance = request.tolerance};
  if (request.units > 0) options.network = {.units = request.units, .points = 2 * request.units};
  if (request.progress) {
    options.progress = [&](const rootnet::Progress& training) {
      return request.progress({index - request.first, request.count, training.cost});
    };
  }
  const auto solution = request.method == ModeMethod::bfgs
                            ? rootnet::solve_collocation(problem, options, rootnet::Bfgs{})
                        : request.method == ModeMethod::bayesian
                            ? rootnet::solve_collocation(problem, options, rootnet::BayesianRegularization{})
                            : rootnet::solve_collocation(problem, options);
  return {index, solution.eigenvalue, solution.error, solution.status, solution.eigenfunction};
}

FoundModes train_modes(const rootnet::OdeEigenproblem& problem, const ModeRequest& request) {
  FoundModes found{.interval = problem.interval};
  for (std::size_t k = 0; k < request.count && found.status != Status::cancelled; ++k) {
    const Mode& mode = found.modes.emplace_back(train_mode(problem, request, request.first + k));
    if (mode.status != Status::converged) found.status = mode.status;
  }
  return found;
}

/// The network sees p' only by differences, and no jump in p at all, so its own estimate can miss an
/// error. The fast method's values expose it.
void check_against(const FoundModes& reference, double tolerance, FoundModes& found) {
  for (std::size_t k = 0; k < std::min(found.modes.size(), reference.modes.size()); ++k) {
    Mode& mode = found.modes[k];
    const double gap = std::abs(mode.eigenvalue - reference.modes[k].eigenvalue);
    if (!(gap > mode.error + reference.modes[k].error)) continue;
    mode.error = gap + reference.modes[k].error;
    if (mode.status == Status::converged &&
        mode.error > tolerance * std::max(1.0, std::abs(mode.eigenvalue))) {
      mode.status = Status::resolution_limit;
      if (found.status == Status::converged) found.status = mode.status;
    }
  }
}

void check_request(const ModeRequest& request) {
  if (request.count == 0) reject("the number of modes must be at least 1");
  constexpr std::size_t highest = rootnet::max_collocation_mode;
  if (request.method == ModeMethod::fast) {
    if (request.f) reject("y'' = f needs a trainer; the fast method takes p, q and w");
    if (request.units > 0) reject("the number of units is for the trainers, not for the fast method");
  } else if (request.first > highest || request.count > highest + 1 - request.first) {
    reject("the trainers find modes up to ", highest, "; the fast method goes further");
  }
}

}  // namespace

FoundModes find_modes(const ModeRequest& request) {
  check_request(request);
  rootnet::OdeEigenproblem ode{.interval = {read_constant("the left end", request.interval[0]),
                                            read_constant("the right end", request.interval[1])},
                               .left = read_condition("the left condition", request.left),
                               .right = read_condition("the right condition", request.right)};
  if (request.f) {
    const Expression f("f", *request.f, {"x", "y", "dy", "lambda"});
    ode.f = [f](double x, double y, double slope, double lambda) { return f({x, y, slope, lambda}); };
    ode.normalisation = read_normalisation(request.normalisation);
    return train_modes(ode, request);
  }

  const Expression p("p", request.p, {"x"});
  const Expression q("q", request.q, {"x"});
  const Expression w("w", request.w, {"x"});
  rootnet::SturmLiouville<double> problem{p, q, w, ode.interval, ode.left, ode.right};
  for (const std::string& x : request.breakpoints)
    problem.breakpoints.push_back(read_constant("the breakpoint", x));
  FoundModes fast = solve_fast(problem, request);
  if (request.method == ModeMethod::fast) return fast;

  ode.f = [&, flat = p.is_constant()](double x, double y, double slope, double lambda) {
    return ((q(x) - lambda * w(x)) * y - (flat ? 0 : slope_of(p, x, problem.interval) * slope)) / p(x);
  };
  FoundModes found = train_modes(ode, request);
  check_against(fast, request.tolerance, found);
  return found;
}

Plot plot_eigenfunctions(const FoundModes& found) {
  constexpr std::size_t most_curves = 50;
  constexpr std::size_t points_per_zero = 12;
  if (found.modes.size() > most_curves) reject("a plot holds at most ", most_curves, " modes");
  Plot plot{.title = "Eigenfunctions"};
  for (const Mode& mode : found.modes) {
    Series& series = plot.series.emplace_back(Series{join("mode ", mode.index)});
    const std::size_t count = std::clamp<std::size_t>(points_per_zero * mode.index, 500, 5000);
    for (std::size_t k = 0; k < count; ++k) {
      series.points.push_back({found.point(k, count), mode.eigenfunction(found.point(k, count))});
    }
  }
  return plot;
}

}  // namespace toolkit
