#include "commands.hpp"
#include "format.hpp"
#include "progress_line.hpp"

#include <toolkit/modes.hpp>
#include <toolkit/text.hpp>

#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>

namespace cli {
namespace {

using toolkit::exact_text;
using toolkit::FoundModes;
using toolkit::Mode;

/// The values are printed from memory.
constexpr std::size_t max_sampled_values = 10'000'000;

struct ModesArguments {
  toolkit::ModeRequest request;
  Format format = Format::table;
  std::size_t samples = 0;
};

std::string line_of(const std::vector<std::string>& cells, const std::vector<std::size_t>& widths,
                    Format format) {
  std::string text;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    text += cells[k];
    if (k + 1 == cells.size()) break;
    text += format == Format::csv ? "," : std::string(widths[k] - cells[k].size(), ' ');
  }
  return text + '\n';
}

std::string eigenvalue_table(const FoundModes& found, Format format) {
  const auto line = [&](const std::vector<std::string>& cells) {
    return line_of(cells, {7, number_width, 10}, format);
  };
  std::string text = line({"mode", "eigenvalue", "error", "status"});
  for (const Mode& mode : found.modes) {
    const std::string error =
        format == Format::csv ? exact_text(mode.error) : toolkit::bound_text(mode.error);
    text +=
        line({std::to_string(mode.index), exact_text(mode.eigenvalue), error, toolkit::join(mode.status)});
  }
  return text;
}

std::string eigenfunction_table(const FoundModes& found, std::size_t samples, Format format) {
  const std::vector widths(2 * found.modes.size() + 1, number_width);
  std::vector<std::string> cells{"x"};
  for (const Mode& mode : found.modes) {
    cells.push_back(toolkit::join('y', mode.index));
    if (mode.imaginary_part) cells.push_back(toolkit::join('y', mode.index, "_imag"));
  }
  std::string text = line_of(cells, widths, format);
  for (std::size_t k = 0; k < samples; ++k) {
    const double x = found.point(k, samples);
    cells = {exact_text(x)};
    for (const Mode& mode : found.modes) {
      cells.push_back(exact_text(mode.eigenfunction(x)));
      if (mode.imaginary_part) cells.push_back(exact_text(mode.imaginary_part(x)));
    }
    text += line_of(cells, widths, format);
  }
  return text;
}

std::string modes_json(const FoundModes& found, std::size_t samples) {
  using Json = nlohmann::ordered_json;
  Json document{{"status", to_string(found.status)}, {"modes", Json::array()}};
  if (found.continuum) document["continuum"] = *found.continuum;
  if (found.bound_states) document["bound_states"] = *found.bound_states;
  if (found.resolution) document["resolution"] = *found.resolution;
  for (std::size_t k = 0; k < samples; ++k) document["x"].push_back(found.point(k, samples));
  for (const Mode& mode : found.modes) {
    Json entry{{"mode", mode.index},
               {"eigenvalue", mode.eigenvalue},
               {"error", mode.error},
               {"status", to_string(mode.status)},
               {"mixed", mode.mixed}};
    for (std::size_t k = 0; k < samples; ++k) {
      entry["y"].push_back(mode.eigenfunction(found.point(k, samples)));
      if (mode.imaginary_part) entry["y_imag"].push_back(mode.imaginary_part(found.point(k, samples)));
    }
    document["modes"].push_back(std::move(entry));
  }
  return document.dump() + '\n';
}

void check_samples(std::size_t samples, std::size_t modes) {
  if (samples == 0 || modes <= max_sampled_values / samples) return;
  toolkit::reject(samples, " samples of ", modes, " modes are over the limit of ", max_sampled_values,
                  " values");
}

ExitCode print_modes(ModesArguments arguments) {
  const auto& [request, format, samples] = arguments;
  if (!request.below) check_samples(samples, request.count);
  ProgressLine progress;
  arguments.request.progress = progress.counting("modes");
  const FoundModes found = toolkit::find_modes(request);
  progress.clear();
  check_samples(samples, found.modes.size());
  for (const std::string& note : found.notes) std::cerr << "rootnet: " << note << '\n';
  print(is_picture(format)       ? draw(toolkit::plot_eigenfunctions(found), format)
        : format == Format::json ? modes_json(found, samples)
        : samples > 0            ? eigenfunction_table(found, samples, format)
                                 : eigenvalue_table(found, format));
  if (found.status == rootnet::Status::converged) return success;
  std::cerr << "rootnet: not every mode met the tolerance of " << request.tolerance << '\n';
  return not_converged;
}

}  // namespace

void add_modes(CLI::App& app, ExitCode& code) {
  const auto arguments = std::make_shared<ModesArguments>();
  toolkit::ModeRequest& request = arguments->request;
  CLI::App& command =
      *app.add_subcommand("modes", "Solve -(p y')' + q y = lambda w y, or y'' = f(x, y, y', lambda)");
  const auto add = [&](const std::string& flags, auto& value, const std::string& help) {
    return command.add_option(flags, value, help)->capture_default_str();
  };
  const CLI::Validator count = whole_number(0, 1'000'000'000);
  CLI::Option* p = add("-p,--p", request.p, "A positive formula in x");
  CLI::Option* q = add("-q,--q", request.q, "A formula in x");
  CLI::Option* w = add("-w,--w", request.w, "A positive formula in x");
  add("--from", request.interval[0], "The left end, or -inf");
  add("--to", request.interval[1], "The right end, or inf");
  CLI::Option* left = add("--left", request.left,
                          "auto (y = 0 where that can hold), dirichlet, neumann, bounded, or an equation "
                          "such as \"y' + 2*y = 0\"");
  CLI::Option* right = add("--right", request.right, "The same at the right end");
  CLI::Option* bloch =
      command.add_option("--bloch", request.bloch_phase, "Joins the ends: y(to) = exp(i PHASE) y(from)")
          ->type_name("PHASE")
          ->excludes(left, right);
  command.add_flag_callback(
             "--periodic", [&request] { request.bloch_phase = "0"; }, "The same as --bloch 0")
      ->excludes(left, right, bloch);
  CLI::Option* breakpoints =
      command.add_option("--breakpoints", request.breakpoints, "Known jumps and kinks, as in 0.5,pi/4")
          ->delimiter(',');
  add("-n,--count", request.count, "The number of modes")->transform(count);
  add("--first", request.first, "The first mode; mode k has k zeros")->transform(count);
  command.add_option("--below", request.below, "All modes below this value; inf gives all that are bound")
      ->excludes("--count", "--first");
  add("--tolerance", request.tolerance, "On |error| / max(1, |lambda|)");
  CLI::Option* method = add_choice(command, "--method", request.method, toolkit::mode_methods,
                                   "The fast method, or a collocation network's trainer");
  command.add_option("--units", request.units, "Trains a network of this size, with twice as many points")
      ->transform(count);
  CLI::Option* f =
      command.add_option("--equation", request.f, "f in y'' = f, a formula in x, y, y' and lambda")
          ->excludes(p, q, w, breakpoints);
  add("--normalise", request.normalisation,
      "The size of y: \"integral = 1\" (of y^2), \"y(0.5) = 1\" or \"y'(0) = 1\"")
      ->needs(f);
  add_choice(command, "-f,--format", arguments->format, formats, "plot draws in the terminal");
  command.add_option("--samples", arguments->samples, "Prints the eigenfunctions at this many points")
      ->transform(whole_number(2, max_sampled_values));
  command.footer(
      "Examples:\n"
      "  rootnet modes -q '-2/x' --from 0 --to inf\n"
      "  rootnet modes -q 'cos(x)' --to '2*pi' --periodic\n"
      "  rootnet modes --equation '-lambda*exp(y)' --normalise 'y(0.5) = 1' -n 1");
  command.callback([arguments, method, &code] {
    if (arguments->request.f && method->empty())
      arguments->request.method = toolkit::ModeMethod::levenberg_marquardt;
    code = print_modes(*arguments);
  });
}

}  // namespace cli
