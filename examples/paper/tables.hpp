#pragma once

// Tables 1 to 6 of the paper.

#include "report.hpp"

#include <rootnet/neural/regressor.hpp>
#include <rootnet/optimize.hpp>
#include <rootnet/roots.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace paper {

using namespace rootnet;

struct Sizes {
  std::size_t samples = 10'000;
  std::size_t lm_epochs = 100;
  std::size_t lm_runs = 1;
  std::size_t pso_iterations = 5000;
  std::size_t pso_runs = 1;
  std::size_t threads = 1;
};

/// A mean squared error on the test samples: in the roots' own units, and after min-max scaling.
struct Error {
  double raw = 0;
  double scaled = 0;
};

/// Both trainers on one degree, in one kind of coordinates.
class Experiment {
 public:
  Experiment(std::size_t degree, Coordinates coordinates, const Sizes& sizes)
      : degree_(degree),
        coordinates_(coordinates),
        rows_(uniform_rows(sizes.samples, degree)),
        targets_(regressor_targets(rows_, degree, coordinates)),
        lm_(fit("LM", LevenbergMarquardt{.max_iterations = sizes.lm_epochs, .target_cost = target},
                sizes.lm_runs, sizes.threads)),
        pso_(fit("PSO",
                 ParticleSwarm{.max_iterations = sizes.pso_iterations,
                               .particles = 24,
                               .topology = Topology::star,
                               .target_cost = target},
                 sizes.pso_runs, sizes.threads)) {}

  [[nodiscard]] std::size_t degree() const { return degree_; }
  [[nodiscard]] const RootRegressor& lm() const { return lm_.regressor; }
  [[nodiscard]] const RootRegressor& pso() const { return pso_.regressor; }

  [[nodiscard]] Eigen::MatrixXd test_inputs() const {
    const auto inputs = Eigen::MatrixXd::Map(rows_.data(), targets_.rows() / 2 + 1, targets_.cols());
    return columns(inputs, lm_.training.samples.test);
  }
  [[nodiscard]] Eigen::MatrixXd test_targets() const { return columns(targets_, lm_.training.samples.test); }

  [[nodiscard]] Error error_of(const RootRegressor& regressor) const {
    return error_of(regressor.model()(test_inputs()));
  }

  /// Of always predicting the mean of the training samples.
  [[nodiscard]] Error baseline() const {
    const Eigen::VectorXd mean = columns(targets_, lm_.training.samples.training).rowwise().mean();
    return error_of(mean.replicate(1, std::ssize(lm_.training.samples.test)));
  }

 private:
  static constexpr double target = 1e-12;  // the paper's, and never met

  static Eigen::MatrixXd columns(const Eigen::Ref<const Eigen::MatrixXd>& all,
                                 const std::vector<std::size_t>& chosen) {
    return all(Eigen::seqN(0, all.rows()), chosen);
  }

  // Both trainers get the same seed, and so the same split, scaling and first weights.
  template <class Optimizer>
  [[nodiscard]] RegressorResult fit(const std::string& name, const Optimizer& optimizer, std::size_t runs,
                                    std::size_t threads) const {
    RegressorOptions options{.coordinates = coordinates_};
    options.training.runs = runs;
    options.training.threads = threads;
    options.training.progress = progress_of("Degree " + std::to_string(degree_) + ": training by " + name +
                                            (coordinates_ == Coordinates::polar ? ", polar" : ""));
    return train_regressor(rows_, degree_, optimizer, options);
  }

  [[nodiscard]] Error error_of(const Eigen::MatrixXd& outputs) const {
    const MinMaxScaling& scaling = lm().model().target_scaling;
    const Eigen::MatrixXd wanted = test_targets();
    return {(outputs - wanted).array().square().mean(),
            (scaling.scale(outputs) - scaling.scale(wanted)).array().square().mean()};
  }

  std::size_t degree_;
  Coordinates coordinates_;
  std::vector<double> rows_;
  Eigen::MatrixXd targets_;
  RegressorResult lm_;
  RegressorResult pso_;
};

/// The paper's Durand-Kerner on the test samples.
struct TextbookScore {
  double error = 0;         ///< MSE of the runs that met the tolerance.
  double sweeps = 0;        ///< Mean of those runs.
  double met = 0;           ///< Their share.
  double found = 0;         ///< Share of runs that ended with every root to 8 digits.
  double microseconds = 0;  ///< Mean of all runs.
};

/// `seeds_for(s)` is the seeder for sample s.
template <class SeedsFor>
TextbookScore score_textbook(const Experiment& experiment, const std::string& name,
                             const SeedsFor& seeds_for) {
  const Eigen::MatrixXd inputs = experiment.test_inputs();
  const Eigen::MatrixXd exact = experiment.test_targets();
  const auto count = static_cast<std::size_t>(inputs.cols());
  const auto progress =
      progress_of("Degree " + std::to_string(experiment.degree()) + ": Durand-Kerner from " + name);
  std::vector<TextbookRoots> runs;
  TextbookScore score;
  score.microseconds = microseconds_each(count, [&] {
    for (Eigen::Index s = 0; s < inputs.cols(); ++s) {
      runs.push_back(
          textbook_durand_kerner(Polynomial<double>::from_ascending(inputs.col(s)), seeds_for(runs.size())));
      progress({runs.size(), count});
    }
  });

  for (Eigen::Index s = 0; const TextbookRoots& run : runs) {
    bool found = true;
    double squares = 0;
    for (Eigen::Index i = 0; i < exact.rows(); i += 2) {
      const std::complex<double> root(exact(i, s), exact(i + 1, s));
      double nearest = HUGE_VAL;
      for (const std::complex<double>& z : run.roots) nearest = std::fmin(nearest, std::norm(z - root));
      squares += nearest;
      found = found && nearest <= 1e-16 * std::norm(root);
    }
    ++s;
    score.found += found ? 1 : 0;
    if (!run.met_tolerance) continue;
    score.met += 1;
    score.sweeps += run.sweeps;
    score.error += squares / static_cast<double>(exact.rows());
  }
  const auto total = static_cast<double>(count);
  return {score.error / score.met, score.sweeps / score.met, score.met / total, score.found / total,
          score.microseconds};
}

/// The tables of errors: the paper's 1 and 4, or 3 and 5.
class ErrorTables {
 public:
  ErrorTables(const std::string& lm_title, const std::string& both_title)
      : lm_(lm_title, {"Degree", "LM, raw", "Mean, raw", "LM, scaled", "Mean, scaled"}),
        both_(both_title,
              {"Degree", "LM, raw", "PSO, raw", "Mean, raw", "LM, scaled", "PSO, scaled", "Mean, scaled"}) {}

  void add(const Experiment& experiment) {
    const std::string n = std::to_string(experiment.degree());
    const Error lm = experiment.error_of(experiment.lm());
    const Error pso = experiment.error_of(experiment.pso());
    const Error mean = experiment.baseline();
    lm_.add({n, text(lm.raw), text(mean.raw), text(lm.scaled), text(mean.scaled)});
    both_.add({n, text(lm.raw), text(pso.raw), text(mean.raw), text(lm.scaled), text(pso.scaled),
               text(mean.scaled)});
    beats_mean_ = beats_mean_ && std::min(lm.scaled, pso.scaled) < mean.scaled;
  }

  void print() const {
    lm_.print();
    both_.print();
  }

  /// Whether the better trainer always beat the mean, in scaled units.
  [[nodiscard]] bool beats_mean() const { return beats_mean_; }

 private:
  Table lm_;
  Table both_;
  bool beats_mean_ = true;
};

/// Prints Tables 1, 2, 4 and 6. Returns whether a network beat the mean at every degree.
inline bool print_cartesian_tables(std::span<const std::size_t> degrees, const Sizes& sizes) {
  ErrorTables errors("Table 1: MSE of the LM network (Durand-Kerner's is in Table 6)",
                     "Table 4: MSE of both trainers");
  Table times("Table 2: microseconds per polynomial", {"Degree", "Network", "Durand-Kerner"});
  Table starts("Table 6: Durand-Kerner from Cauchy's circle and from the PSO network",
               {"Start", "Degree", "MSE", "Microseconds", "Sweeps", "Met the tolerance", "Found the roots"});
  for (const std::size_t degree : degrees) {
    const Experiment experiment(degree, Coordinates::cartesian, sizes);
    const std::string n = std::to_string(degree);
    errors.add(experiment);

    const auto start_from = [&](const std::string& name, const auto& seeds_for) {
      const TextbookScore score = score_textbook(experiment, name, seeds_for);
      starts.add({name, n, text(score.error), text(score.microseconds), text(score.sweeps),
                  percent(score.met), percent(score.found)});
      return score;
    };
    const TextbookScore cauchy = start_from("Cauchy", [](std::size_t sample) { return CauchySeeds{sample}; });
    start_from("PSO network", [&](std::size_t) -> const RootRegressor& { return experiment.pso(); });

    const Eigen::MatrixXd inputs = experiment.test_inputs();
    const double inference =
        microseconds_each(static_cast<std::size_t>(inputs.cols()), [&] { (void)experiment.lm()(inputs); });
    times.add({n, text(inference), text(cauchy.microseconds)});
  }
  errors.print();
  times.print();
  starts.print();
  return errors.beats_mean();
}

/// The same for Tables 3 and 5.
inline bool print_polar_tables(std::span<const std::size_t> degrees, const Sizes& sizes) {
  ErrorTables errors("Table 3: MSE of the LM network in polar coordinates",
                     "Table 5: MSE of both trainers in polar coordinates");
  for (const std::size_t degree : degrees) errors.add(Experiment(degree, Coordinates::polar, sizes));
  errors.print();
  return errors.beats_mean();
}

}  // namespace paper
