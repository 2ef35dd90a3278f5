#include "commands.hpp"
#include "format.hpp"
#include "input.hpp"
#include "print_roots.hpp"
#include "progress_line.hpp"

#include <rootnet/core/parallel.hpp>
#include <toolkit/solving.hpp>

#include <algorithm>
#include <deque>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace cli {
namespace {

/// From here on a block has few rows, so the threads share each polynomial and not the blocks.
constexpr std::size_t large_degree = 2000;

/// A picture is drawn from memory, and more dots than this merge.
constexpr std::size_t max_plotted_roots = 200'000;

struct SolveArguments {
  std::vector<std::string> words;
  toolkit::ReadOptions read;
  toolkit::SolveOptions solve;
  std::string seeds = "polygon";
  Format format = Format::table;
  std::size_t threads = std::max(1U, std::thread::hardware_concurrency());
};

struct Block {
  toolkit::SolvedRows rows;
  TextBuffer text;
};

/// Reads blocks of rows, solves and spells them on other threads, and prints them in order.
class SolveRun {
 public:
  explicit SolveRun(const SolveArguments& arguments)
      : arguments_(arguments), input_(arguments.words), printer_(arguments.format, arguments.solve) {}

  ExitCode run() {
    try {
      input_.read(arguments_.read, [this](toolkit::Rows rows) {
        reading_ = false;
        start(std::move(rows));
        reading_ = true;
      });
    } catch (const std::invalid_argument&) {
      // The rows above a bad one are printed before the error is.
      if (reading_) finish_down_to(0);
      throw;
    }
    finish_down_to(0);
    progress_.clear();
    print(printer_.closing());
    if (is_picture(arguments_.format)) print(draw({"Roots", true, {std::move(dots_)}}, arguments_.format));
    if (failures_ == 0) return success;
    std::cerr << "rootnet: " << failures_ << " of " << done_ << " rows were not solved in full; the first is "
              << first_failure_ << '\n';
    return not_converged;
  }

 private:
  void start(toolkit::Rows rows) {
    toolkit::SolveOptions options = arguments_.solve;
    const bool is_only_block = rows.first() == 0 && !rows.is_full();
    const bool shared = is_only_block || rows.coefficients().size() / rows.size() > large_degree;
    const bool here = shared || arguments_.threads == 1;
    if (shared) options.library.threads = arguments_.threads;
    if (here) {
      options.library.progress = [this](const rootnet::Progress& progress) {
        progress_.show(done_ + progress.done, "rows", std::nullopt);
        return true;
      };
    }
    auto work = [rows = std::move(rows), options = std::move(options), printer = printer_] {
      toolkit::SolvedRows solved(rows, options);
      TextBuffer text = printer.text(solved);
      return Block{std::move(solved), std::move(text)};
    };
    pending_.push_back(std::async(here ? std::launch::deferred : std::launch::async, std::move(work)));
    finish_down_to(here ? 0 : arguments_.threads);
  }

  void finish_down_to(std::size_t count) {
    for (; pending_.size() > count; pending_.pop_front()) {
      const Block block = pending_.front().get();
      if (output_on_terminal_) progress_.clear();
      if (done_ == 0) print(printer_.opening(!block.rows.labels().empty()));
      print(block.text.view());
      for (std::size_t row = 0; row < block.rows.size(); ++row) record(block.rows[row], block.rows.fault());
      progress_.show(done_, "rows", input_.share_read());
    }
  }

  void record(const toolkit::SolvedRow& row, std::string_view fault) {
    ++done_;
    if (row.status != rootnet::Status::converged && failures_++ == 0) {
      const bool invalid = row.status == rootnet::Status::invalid_input;
      first_failure_ = toolkit::join("row ", done_, ": ", invalid ? fault : to_string(row.status));
    }
    if (!is_picture(arguments_.format)) return;
    for (const std::complex<double>& z : row.roots) dots_.points.push_back({z.real(), z.imag()});
    if (dots_.points.size() > max_plotted_roots) {
      toolkit::reject("a plot holds at most ", max_plotted_roots, " roots, and row ", done_, " brings more");
    }
  }

  const SolveArguments& arguments_;
  Input input_;
  RootPrinter printer_;
  ProgressLine progress_;
  bool output_on_terminal_ = isatty(STDOUT_FILENO) != 0;
  std::deque<std::future<Block>> pending_;
  toolkit::Series dots_{.style = toolkit::Style::dots};
  bool reading_ = true;  ///< Tells an error in the input from one in solving it.
  std::size_t done_ = 0;
  std::size_t failures_ = 0;
  std::string first_failure_;
};

void add_number_options(CLI::App& command, toolkit::SolveOptions& options) {
  command.add_option("--digits", options.digits, "Prints each root to this many digits, and not as a double")
      ->transform(whole_number(1, toolkit::max_digits));
  command.add_flag("--round", options.round,
                   "Rounds the coefficients to double first; else they are exact as typed");
  command.add_option("--tolerance", options.library.tolerance.relative,
                     "Each coefficient may be off by this share of itself");
  command.add_option("--absolute-tolerance", options.library.tolerance.absolute, "And by this amount");
  command.add_flag("--condition", options.conditions, "Also prints each root's condition number");
  command.add_flag("--real", options.real, "Finds the real roots only");
  command.add_option("--from", options.interval[0],
                     "Where real roots are sought, or a series' domain, starts");
  command.add_option("--to", options.interval[1], "Where it ends");
  add_choice(command, "--basis", options.basis, toolkit::bases,
             "Of a series, whose real roots on its domain are found");
}

}  // namespace

void add_solve(CLI::App& app, ExitCode& code) {
  using rootnet::Accuracy;
  using toolkit::RootMethod;
  const auto arguments = std::make_shared<SolveArguments>();
  CLI::App& command = *app.add_subcommand("solve", "Find the roots of polynomials");
  command.add_option("input", arguments->words,
                     "Coefficients, or a file with one polynomial per row; else standard input");
  add_read_options(command, arguments->read);
  command.add_flag("--mixed-degrees", arguments->read.mixed_degrees, "Rows may differ in length");
  add_choice(command, "-f,--format", arguments->format, formats, "plot draws in the terminal");
  add_number_options(command, arguments->solve);
  add_choice(command, "--method", arguments->solve.method,
             {{"aberth", RootMethod::aberth}, {"dk", RootMethod::durand_kerner}}, "Aberth or Durand-Kerner");
  command
      .add_option("--seeds", arguments->seeds, "polygon, cauchy, pretrained, or a file from `rootnet train`")
      ->capture_default_str();
  add_choice(
      command, "--accuracy", arguments->solve.library.accuracy,
      {{"full", Accuracy::full}, {"backward-stable", Accuracy::backward_stable}},
      "backward-stable implies --round, and bounds the time, but not the error of ill-conditioned roots");
  command.add_option("-j,--threads", arguments->threads, "The default is one per core")
      ->transform(whole_number(1, rootnet::max_threads));
  command.footer(
      "Examples:\n"
      "  rootnet solve --descending 1 -6 11 -6\n"
      "  rootnet solve --descending 1 0 -2 --real --from 0 --digits 50\n"
      "  rootnet solve --ascending rows.csv --format csv > roots.csv");
  command.callback([arguments, &code] {
    arguments->solve.seeds = toolkit::find_seeds(arguments->seeds);
    arguments->solve = toolkit::checked(arguments->solve);
    arguments->read.round = arguments->solve.round;
    code = SolveRun(*arguments).run();
  });
}

}  // namespace cli
