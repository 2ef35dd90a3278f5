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

rootnet::Normalisation read_normalisation(std::string_view typed) {
  constexpr std::string_view name = "the normalisation";
  const std::string text = plain_formula(typed);
  const std::size_t equals = text.find('=');
  const std::string_view subject = trim(std::string_view(text).substr(0, equals));
  const bool slope = subject.starts_with("y'(");
  if (equals == std::string_view::npos || !(subject == "integral" || subject.starts_with("y(") || slope)) {
    reject(name, " ", excerpt(text), " is not like integral = 1, y(0.5) = 1 or y'(0) = 1");
  }
  const double target = read_constant(name, text.substr(equals + 1));
  if (subject == "integral") return rootnet::Normalisation::square_integral(target);
  const double x = read_constant(name, subject.substr(subject.find('(')));
  return slope ? rootnet::Normalisation::slope_at(x, target) : rootnet::Normalisation::value_at(x, target);
}

rootnet::BoundaryCondition<double> read_end_condition(std::string_view name, std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word.empty() || word == "auto") return {};
  return word == "bounded" ? rootnet::Bounded{} : read_condition(name, text);
}

/// p' by differences that stay inside the interval. At an end itself it is NaN, which the trainers take
/// for a singular end and avoid.
double slope_of(const Expression& p, double x, const std::array<double, 2>& interval) {
  const auto [a, b] = interval;
  const double unit = std::min({(b - a) / 2, 10 * (x - a), 10 * (b - x)});
  const auto near_x = [&](double t) { return p(x + unit * t); };
  return boost::math::differentiation::finite_difference_derivative(near_x, 0.0) / unit;
}

std::vector<std::string> notes_on(const rootnet::Modes<double>& modes, const ModeRequest& request) {
  std::vector<std::string> notes;
  if (const std::optional<std::size_t> count = modes.bound_states) {
    const std::string subject = *count == 0   ? "No mode is"
                                : *count == 1 ? "Only 1 mode is"
                                              : join("Only ", *count, " modes are");
    notes.push_back(join(subject, " bound; the continuum begins at ", modes.continuum, '.'));
  } else if (std::isinf(modes.continuum) && modes.continuum < 0) {
    notes.emplace_back("There is no lowest mode, since q / w falls without bound.");
  } else if (request.below && modes.eigenvalues.empty() && modes.status == Status::converged) {
    notes.emplace_back("No mode lies below the limit.");
  }
  std::string mixed;
  for (std::size_t k = 0; k < modes.mixed.size(); ++k) {
    if (!modes.mixed[k]) continue;
    const std::size_t first = k;
    while (k + 1 < modes.mixed.size() && modes.mixed[k + 1]) ++k;
    mixed +=
        join(mixed.empty() ? "" : ", ", modes.first + first, k > first ? join(" to ", modes.first + k) : "");
  }
  if (!mixed.empty()) {
    notes.push_back(
        join("Equal or nearly equal eigenvalues leave these eigenfunctions as mixtures of their neighbours: ",
             mixed, '.'));
  }
  return notes;
}

FoundModes solve_fast(const rootnet::SturmLiouville<double>& problem, const ModeRequest& request) {
  const rootnet::ModeOptions options{.tolerance = request.tolerance, .progress = request.progress};
  const auto modes = request.below
                         ? rootnet::solve_modes_below(problem, read_end("the limit", *request.below), options)
                         : rootnet::solve_modes(problem, {request.first, request.count}, options);
  FoundModes found{.interval = problem.interval,
                   .status = modes.status,
                   .notes = notes_on(modes, request),
                   .bound_states = modes.bound_states,
                   .resolution = modes.resolution};
  if (std::isfinite(modes.continuum)) found.continuum = modes.continuum;
  for (const std::size_t side : {0U, 1U}) {
    if (std::isinf(found.interval[side])) found.interval[side] = modes.extent[side];
  }
  for (std::size_t k = 0; k < modes.eigenvalues.size(); ++k) {
    const auto y = modes.bloch_wave(k);
    Mode& mode =
        found.modes.emplace_back(Mode{modes.first + k, modes.eigenvalues[k], modes.errors[k], modes.status});
    mode.eigenfunction = [y](double x) { return y(x).real(); };
    if (modes.is_complex()) mode.imaginary_part = [y](double x) { return y(x).imag(); };
    mode.mixed = modes.mixed[k];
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
  if (request.count == 0 && !request.below) reject("the number of modes must be at least 1");
  constexpr std::size_t highest = rootnet::max_collocation_mode;
  if (request.method == ModeMethod::fast) {
    if (request.f) reject("y'' = f needs a trainer; the fast method takes p, q and w");
    if (request.units > 0) reject("the number of units is for the trainers, not for the fast method");
  } else if (request.bloch_phase || request.below) {
    reject(request.below ? "a limit on the eigenvalues needs" : "periodic ends need", " the fast method");
  } else if (request.first > highest || request.count > highest + 1 - request.first) {
    reject("the trainers find modes up to ", highest, "; the fast method goes further");
  }
}

}  // namespace

FoundModes find_modes(const ModeRequest& request) {
  check_request(request);
  rootnet::OdeEigenproblem ode{.interval = {read_end("the left end", request.interval[0]),
                                            read_end("the right end", request.interval[1])},
                               .left = read_end_condition("the left condition", request.left),
                               .right = read_end_condition("the right condition", request.right)};
  if (request.method != ModeMethod::fast && std::isinf(ode.interval[1] - ode.interval[0])) {
    reject("the trainers need a finite interval; the fast method takes an infinite one");
  }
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
  if (request.bloch_phase) problem.periodic = {read_constant("the Bloch phase", *request.bloch_phase)};
  FoundModes fast = solve_fast(problem, request);
  if (request.method == ModeMethod::fast || fast.status == Status::cancelled) return fast;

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
  if (found.modes.empty()) reject("there are no modes to plot");
  Plot plot{.title = found.modes.front().imaginary_part ? "Real parts of the Bloch waves" : "Eigenfunctions"};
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
