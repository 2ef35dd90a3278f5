#include "training.hpp"

#include "text.hpp"

#include <rootnet/io.hpp>
#include <rootnet/neural.hpp>

#include <iomanip>

namespace toolkit {

std::string train_and_save(const std::vector<Complex>& rows, std::size_t degree, const TrainOptions& options,
                           const std::filesystem::path& path) {
  const rootnet::SeedOptions seed_options{
      .hidden_units = options.hidden_units, .seed = options.seed, .progress = options.progress};
  auto optimizer = rootnet::seed_optimizer_for(degree);
  optimizer.max_iterations = options.iterations.value_or(optimizer.max_iterations);
  const rootnet::NeuralSeeds seeds =
      is_real(rows) ? rootnet::train_seeds(real_parts(rows), degree, seed_options, optimizer)
                    : rootnet::train_seeds(rows, degree, seed_options, optimizer);
  rootnet::save_model(seeds, path);

  const rootnet::SeedReport& report = seeds.report();
  const std::string rows_used = join("degree ", degree, ": ", report.training_rows, " rows trained on, ",
                                     report.held_out_rows, " held out, ", report.skipped_rows, " unusable\n");
  if (report.held_out_rows == 0) return rows_used + "too few rows to tell whether the seeds pay\n";
  return join(rows_used, std::fixed, std::setprecision(1),
              "Durand-Kerner sweeps per held-out row: ", report.polygon_sweeps, " from polygon seeds, ",
              report.neural_sweeps, " from these\n",
              "held-out rows that the network declined: ", 100 * report.declined_share, "%\n");
}

}  // namespace toolkit
