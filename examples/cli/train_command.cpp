#include "commands.hpp"
#include "input.hpp"
#include "progress_line.hpp"

#include <toolkit/training.hpp>

#include <filesystem>
#include <memory>

namespace cli {
namespace {

/// Training holds its rows in memory. Some thirty thousand rows are enough for it.
constexpr std::size_t max_training_coefficients = 20'000'000;

struct TrainArguments {
  std::string file;
  std::string output;
  toolkit::ReadOptions read;
  toolkit::TrainOptions train;
};

/// Finds a bad path before the training, not after it.
void check_output(const TrainArguments& arguments) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::absolute(arguments.output).parent_path();
  if (!fs::is_directory(folder) || fs::is_directory(arguments.output)) {
    toolkit::reject("cannot save to ", toolkit::excerpt(arguments.output),
                    ": it is not a file in a folder that exists");
  }
  if (std::error_code absent; fs::equivalent(arguments.file, arguments.output, absent)) {
    toolkit::reject("the output ", toolkit::excerpt(arguments.output), " would replace the input");
  }
}

void train(const TrainArguments& arguments) {
  check_output(arguments);
  Input input(arguments.file.empty() ? std::vector<std::string>{} : std::vector{arguments.file},
              arguments.read);
  const toolkit::Rows rows = input.next(max_training_coefficients);
  if (!input.next(1).empty()) toolkit::reject("training takes at most ", rows.size(), " rows of this degree");

  ProgressLine progress;
  toolkit::TrainOptions options = arguments.train;
  options.progress = progress.counting("iterations");
  const std::string report = toolkit::train_and_save(rows, options, arguments.output);
  progress.clear();
  print(report);
}

}  // namespace

void add_train(CLI::App& app) {
  const auto arguments = std::make_shared<TrainArguments>();
  CLI::App& command = *app.add_subcommand("train", "Learn seeds for a family of polynomials of one degree");
  command.add_option("input", arguments->file, "A file with one polynomial per row; else standard input");
  command.add_option("-o,--output", arguments->output, "The model's file, for `rootnet solve --seeds`")
      ->required();
  add_read_options(command, arguments->read);
  command.add_option("--units", arguments->train.hidden_units, "The width of each hidden layer, as in 64,32")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::PositiveNumber);
  command.add_option("--iterations", arguments->train.iterations, "Steps of the optimizer")
      ->check(CLI::Range(1, 100'000'000));
  command.add_option("--random-seed", arguments->train.seed, "For the first weights and the held-out rows")
      ->capture_default_str();
  command.footer("Example:\n  rootnet train --ascending family.csv --output seeds.json");
  command.callback([arguments] { train(*arguments); });
}

}  // namespace cli
