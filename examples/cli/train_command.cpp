#include "commands.hpp"
#include "input.hpp"
#include "progress_line.hpp"

#include <toolkit/training.hpp>

#include <filesystem>
#include <iterator>
#include <limits>
#include <memory>

namespace cli {
namespace {

/// Training holds its rows in memory. Some thirty thousand rows are enough for it.
constexpr std::size_t max_training_coefficients = 20'000'000;

struct TrainArguments {
  std::string file;
  std::string output;
  toolkit::ReadOptions read{.round = true};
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
  std::vector<toolkit::Complex> coefficients;
  std::size_t degree = 0;
  Input input(arguments.file.empty() ? std::vector<std::string>{} : std::vector{arguments.file});
  input.read(arguments.read, [&](const toolkit::Rows& rows) {
    degree = rows[0].size() - 1;
    std::ranges::copy(toolkit::rounded(rows.coefficients()), std::back_inserter(coefficients));
    if (coefficients.size() > max_training_coefficients) {
      toolkit::reject("training takes at most ", max_training_coefficients / (degree + 1),
                      " rows of this degree");
    }
  });

  ProgressLine progress;
  toolkit::TrainOptions options = arguments.train;
  options.progress = progress.counting("iterations");
  const std::string report = toolkit::train_and_save(coefficients, degree, options, arguments.output);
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
      ->transform(whole_number(1, 1'000'000));
  command.add_option("--iterations", arguments->train.iterations, "Steps of the optimizer")
      ->transform(whole_number(1, 100'000'000));
  command.add_option("--random-seed", arguments->train.seed, "For the first weights and the held-out rows")
      ->transform(whole_number(0, std::numeric_limits<std::uint64_t>::max()))
      ->capture_default_str();
  command.footer("Example:\n  rootnet train --ascending family.csv --output seeds.json");
  command.callback([arguments] { train(*arguments); });
}

}  // namespace cli
