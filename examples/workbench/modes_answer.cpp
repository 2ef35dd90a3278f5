#include "answer.hpp"
#include "mode_pictures.hpp"

#include <toolkit/expression.hpp>
#include <toolkit/modes.hpp>

namespace workbench {
namespace {

using rootnet::Status;
using toolkit::join;
using toolkit::ModeMethod;
using toolkit::ModeRequest;

// What one request may ask for. The command has no such limits.
constexpr std::size_t most_modes = 20;
constexpr std::size_t highest_first_mode = 400;
constexpr std::size_t most_units = 40;

ModeRequest read_request(const Form& form) {
  ModeRequest request{.interval = {form["from"], form["to"]},
                      .first = form.whole_number("first", "the first mode", 0, highest_first_mode),
                      .count = form.whole_number("count", "the number of modes", 1, most_modes),
                      .tolerance = toolkit::read_constant("the tolerance", form["tolerance"]),
                      .method = form.choice("method", toolkit::mode_methods)};
  if (form.choice<bool>("kind", {{"linear", false}, {"general", true}})) {
    request.f = form["f"];
    request.normalisation = form["normalisation"];
  } else {
    request.p = form["p"];
    request.q = form["q"];
    request.w = form["w"];
  }
  request.bloch_phase = form.choice<std::optional<std::string>>(
      "ends", {{"separate", {}}, {"periodic", "0"}, {"bloch", form["phase"]}});
  if (form.has("left")) request.left = form["left"];
  if (form.has("right")) request.right = form["right"];
  if (form.has("units")) request.units = form.whole_number("units", "the number of units", 1, most_units);
  return request;
}

std::string problem_text(const ModeRequest& request) {
  const auto& [a, b] = request.interval;
  const auto condition = [](const std::string& text) {
    return text == "auto" ? "y = 0, or bounded if that cannot hold" : text;
  };
  const std::string ends = request.bloch_phase == "0" ? "Periodic ends"
                           : request.bloch_phase      ? join("Bloch ends with θ = ", *request.bloch_phase)
                           : request.left == request.right ? join("At both ends: ", condition(request.left))
                                                           : join("Left: ", condition(request.left),
                                                                  ". Right: ", condition(request.right));
  return join(request.f ? join("y″ = ", *request.f, " with ", request.normalisation)
                        : join("−(p y′)′ + q y = λ w y with p = ", request.p, ", q = ", request.q,
                               ", w = ", request.w),
              ", for x from ", a, " to ", b, ". ", ends, '.');
}

std::string method_text(const ModeRequest& request) {
  const std::map<ModeMethod, const char*> trainers{{ModeMethod::levenberg_marquardt, "Levenberg–Marquardt"},
                                                   {ModeMethod::bayesian, "Bayesian regularisation"},
                                                   {ModeMethod::bfgs, "BFGS"}};
  return join(request.method == ModeMethod::fast
                  ? "The fast method"
                  : join("A network", request.units > 0 ? join(" of ", request.units, " units") : "",
                         ", trained by ", trainers.at(request.method)),
              ", to a tolerance of ", request.tolerance, '.');
}

std::string status_text(Status status) {
  return status == Status::converged   ? "converged"
         : status == Status::cancelled ? "out of time"
                                       : "missed the tolerance";
}

std::string advice_on(Status status, const ModeRequest& request) {
  const bool fast = request.method == ModeMethod::fast;
  const char* other_method = fast ? "" : request.f ? ", or another way of training" : ", or the fast method";
  if (status == Status::cancelled) {
    return join("The work reached this page's limit of ", Job::time_limit.count(),
                " s. Try fewer or lower modes, a larger tolerance", other_method, '.');
  }
  if (fast) {
    return "The finest mesh still missed the tolerance, or there is no such mode. Try a larger tolerance, "
           "and check p, q and w for poles inside the interval.";
  }
  return join("The training ended before the error was within the tolerance. Try a larger tolerance",
              request.units > 0 ? ", more hidden units" : "", other_method, '.');
}

Answer::Row row_of(const toolkit::Mode& mode) {
  if (mode.status == Status::converged) {
    return {{join(mode.index), toolkit::exact_text(mode.eigenvalue), toolkit::bound_text(mode.error),
             status_text(mode.status)}};
  }
  const bool has_estimate = std::isfinite(mode.eigenvalue) && std::isfinite(mode.error);
  const std::string last_try =
      join("; the last try was ", mode.eigenvalue, " ± ", toolkit::bound_text(mode.error));
  return {{join(mode.index), "not found", "", status_text(mode.status) + (has_estimate ? last_try : "")},
          true};
}

}  // namespace

Answer answer_modes(const Form& form, Job& job) {
  ModeRequest request = read_request(form);
  const auto view_end = [&](const char* name, const char* subject) {
    return form.has(name) ? std::optional(toolkit::read_constant(subject, form[name])) : std::nullopt;
  };
  const std::array view{view_end("view_from", "the start of the picture"),
                        view_end("view_to", "the end of the picture")};

  request.progress = job.progress();
  const toolkit::FoundModes found = toolkit::find_modes(request);
  Answer answer{.problem = problem_text(request),
                .method = method_text(request),
                .notes = found.notes,
                .columns = {"mode", "eigenvalue", "error", "status"}};
  for (const toolkit::Mode& mode : found.modes) answer.rows.push_back(row_of(mode));
  const auto converged = std::ranges::count(answer.rows, false, &Answer::Row::failed);
  if (found.status == Status::converged) {
    answer.summary = join(converged > 0 ? "Converged in " : "Found no mode, in ", job.elapsed(), '.');
  } else {
    answer.summary =
        join("Not solved: ", converged, " of ", request.count, " modes found in ", job.elapsed(), '.');
    answer.advice = advice_on(found.status, request);
  }
  if (job.is_awaited()) draw_modes(found, view, picture_width(form), answer);
  return answer;
}

}  // namespace workbench
