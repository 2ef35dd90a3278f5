#include "solving.hpp"

#include "text.hpp"

#include <rootnet/io.hpp>
#include <rootnet/neural.hpp>
#include <rootnet/roots.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

namespace toolkit {
namespace {

/// Any seeder as one type, so that the solver is not instantiated for each.
class ChosenSeeds {
 public:
  ChosenSeeds(const Seeds& seeds, std::size_t degree)
      : cauchy_(seeds.kind == Seeds::Kind::cauchy),
        neural_(seeds.kind == Seeds::Kind::pretrained ? &rootnet::pretrained_seeds(degree)
                                                      : seeds.trained.get()) {
    if (neural_ != nullptr && neural_->degree() != degree) {
      reject("the seeds are for degree ", neural_->degree(), ", but the polynomial has degree ", degree);
    }
  }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    if (cauchy_) return rootnet::CauchySeeds{}.seed(lanes);
    if (neural_ == nullptr) return rootnet::NewtonPolygonSeeds{}.seed(lanes);
    // Zeros at either end of a row lower its degree.
    return neural_->degree() == lanes.degree() ? neural_->seed(lanes) : !lanes.all();
  }

 private:
  bool cauchy_;
  const rootnet::NeuralSeeds* neural_;
};

template <class T>
rootnet::Batch<double> solve_alike(const std::vector<T>& rows, std::size_t degree,
                                   const SolveOptions& options) {
  const ChosenSeeds seeds(options.seeds, degree);
  return options.method == RootMethod::aberth
             ? rootnet::solve_batch<rootnet::Aberth>(rows, degree, seeds, options.library)
             : rootnet::solve_batch<rootnet::DurandKerner>(rows, degree, seeds, options.library);
}

bool has_arrived(const Points& iterates, std::span<const std::complex<double>> roots) {
  return std::ranges::all_of(roots, [&](const std::complex<double>& root) {
    const auto is_near = [&](const auto& z) {
      return std::abs(z - root) <= arrival_tolerance * std::abs(root);
    };
    return root == 0.0 || std::ranges::any_of(iterates, is_near);
  });
}

template <class T>
Paths trace(const std::vector<T>& coefficients, std::span<const std::complex<double>> roots,
            const Seeds& seeds) {
  // Each sweep is a run from the start, so the work grows with the square of this.
  constexpr int most_sweeps = 200;
  const auto p = rootnet::Polynomial<T>::from_ascending(coefficients);
  const ChosenSeeds chosen(seeds, p.degree());
  Paths paths{.declined = seeds.kind != Seeds::Kind::polygon &&
                          rootnet::starting_points(p, chosen) ==
                              rootnet::starting_points(p, ChosenSeeds({}, p.degree()))};
  for (int sweeps = 0; sweeps <= most_sweeps && !paths.arrived; ++sweeps) {
    paths.sweeps.push_back(
        rootnet::textbook_durand_kerner(p, chosen, {.tolerance = 0, .max_sweeps = sweeps}).roots);
    paths.arrived = has_arrived(paths.sweeps.back(), roots);
  }
  return paths;
}

}  // namespace

Seeds find_seeds(const std::string& name) {
  if (name == "polygon") return {Seeds::Kind::polygon};
  if (name == "cauchy") return {Seeds::Kind::cauchy};
  if (name == "pretrained") return {Seeds::Kind::pretrained};
  if (!std::filesystem::exists(name)) {
    reject("the seeds ", excerpt(name), " are not polygon, cauchy, pretrained, or a file");
  }
  return {Seeds::Kind::trained,
          std::make_shared<rootnet::NeuralSeeds>(rootnet::load_model<rootnet::NeuralSeeds>(name))};
}

SolvedRows::SolvedRows(const Rows& rows, const SolveOptions& options)
    : first_(rows.first()), labels_(rows.labels()) {
  struct Kind {
    std::size_t batch = 0;
    std::size_t rows = 0;
    Points coefficients{};
  };
  // Real rows are solved as such whatever their neighbours are, which makes their pairs exact conjugates.
  std::map<std::pair<std::size_t, bool>, Kind> kinds;
  const Points numbers = rounded(rows.coefficients());
  for (std::size_t row = 0, at = 0; row < rows.size(); ++row) {
    const auto values = std::span(numbers).subspan(at, rows[row].size());
    at += values.size();
    const auto key = std::pair(values.size() - 1, is_real(values));
    Kind& kind = kinds.try_emplace(key, Kind{kinds.size()}).first->second;
    kind.coefficients.insert(kind.coefficients.end(), values.begin(), values.end());
    places_.push_back({kind.batch, kind.rows++});
  }
  batches_.resize(kinds.size());
  for (const auto& [key, kind] : kinds) {
    const auto [degree, real] = key;
    batches_[kind.batch] = real ? solve_alike(real_parts(kind.coefficients), degree, options)
                                : solve_alike(kind.coefficients, degree, options);
  }
}

Paths trace_paths(std::span<const std::complex<double>> coefficients,
                  std::span<const std::complex<double>> roots, const Seeds& seeds) {
  if (roots.size() > max_path_degree) reject("paths are drawn up to degree ", max_path_degree);
  // Roots at zero are known from the start, and have no path.
  const Points rest(std::ranges::find_if(coefficients, [](const auto& a) { return a != 0.0; }),
                    coefficients.end());
  return is_real(rest) ? trace(real_parts(rest), roots, seeds) : trace(rest, roots, seeds);
}

}  // namespace toolkit
