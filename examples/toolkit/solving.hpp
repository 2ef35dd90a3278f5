#pragma once

// The root finder behind choices made at run time. Its templates are compiled once, in solving.cpp.

#include "numbers.hpp"
#include "rows.hpp"

#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/options.hpp>

#include <complex>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace rootnet {
class NeuralSeeds;
}

namespace toolkit {

enum class RootMethod { aberth, durand_kerner };

struct Seeds {
  enum class Kind { polygon, cauchy, pretrained, trained };

  Kind kind = Kind::polygon;
  std::shared_ptr<const rootnet::NeuralSeeds> trained{};
};

/// `polygon`, `cauchy`, `pretrained`, or the path of a saved model.
Seeds find_seeds(const std::string& name);

struct SolveOptions {
  RootMethod method = RootMethod::aberth;
  Seeds seeds{};
  rootnet::Options library{};
};

/// The roots of `Rows`, which may differ in degree and in being real.
class SolvedRows {
 public:
  SolvedRows(const Rows& rows, const SolveOptions& options);

  std::size_t first() const { return first_; }
  std::size_t size() const { return places_.size(); }
  const std::vector<std::string>& labels() const { return labels_; }
  rootnet::RootsView<double> operator[](std::size_t row) const {
    return batches_[places_[row].batch][places_[row].row];
  }

 private:
  struct Place {
    std::size_t batch, row;
  };

  std::size_t first_;
  std::vector<std::string> labels_;
  std::vector<rootnet::Batch<double>> batches_;
  std::vector<Place> places_;
};

using Points = std::vector<std::complex<double>>;

/// The textbook Durand-Kerner iteration, sweep by sweep.
struct Paths {
  std::vector<Points> sweeps{};  ///< The first holds the seeds.
  bool arrived = false;          ///< Each root has an iterate within `arrival_tolerance` of it.
  bool declined = false;         ///< The network passed, so the seeds are the polygon's.
};

inline constexpr double arrival_tolerance = 1e-3;
inline constexpr std::size_t max_path_degree = 50;

/// Throws std::invalid_argument if these seeds are not for this polynomial.
Paths trace_paths(std::span<const std::complex<double>> coefficients,
                  std::span<const std::complex<double>> roots, const Seeds& seeds);

}  // namespace toolkit
