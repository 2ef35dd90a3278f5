#pragma once

// What a solver has to offer to be timed and judged. To add one, write an `Entry` for it.

#include "workload.hpp"

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// A solver that is set up for one workload, with its workspace and its output.
class Contender {
 public:
  virtual ~Contender() = default;

  /// Solves every row. This alone is timed.
  virtual void solve() = 0;

  /// Nothing if the solver said that it failed.
  virtual std::optional<std::vector<Complex>> roots(std::size_t row) const = 0;
};
using ContenderPtr = std::unique_ptr<Contender>;
using Factory = std::function<ContenderPtr(const Workload&)>;

inline constexpr std::size_t any_degree = std::numeric_limits<std::size_t>::max();

/// The error, in eps, that rootnet promises under its default options.
inline constexpr double full_accuracy = 4;

struct Entry {
  std::string name;
  Factory for_real{};     ///< Empty if the solver takes no real coefficients.
  Factory for_complex{};  ///< The same for complex ones.
  std::size_t min_degree = 1;
  std::size_t max_degree = any_degree;
  std::size_t slow_above = 1000;  ///< Higher degrees run only on request.
  bool real_roots_only = false;
  bool judged_rows_only = false;  ///< Too slow for thousands of polynomials.
  double eps = std::numeric_limits<double>::epsilon();
  std::optional<double> promised_error{};  ///< In eps. A run that breaks the promise fails.
};
using Entries = std::vector<Entry>;

/// How many roots a solver wrote, or nothing if it failed.
using Found = std::optional<std::size_t>;

/// The contender of a solver that takes one polynomial at a time, as `Found solve(row, Root* out)`.
template <class Root = Complex, class Solve>
ContenderPtr row_by_row(const Workload& workload, Solve solve) {
  class RowByRow final : public Contender {
   public:
    RowByRow(const Workload& work, Solve&& solve_row)
        : solve_row_(std::move(solve_row)),
          degree_(work.degree),
          roots_(work.rows() * degree_),
          found_(work.rows()) {}

    void solve() override {
      for (std::size_t row = 0; row < found_.size(); ++row)
        found_[row] = solve_row_(row, &roots_[row * degree_]);
    }

    std::optional<std::vector<Complex>> roots(std::size_t row) const override {
      const Found found = found_[row];
      if (!found) return std::nullopt;
      const Root* first = &roots_[row * degree_];
      return std::vector<Complex>(first, first + *found);
    }

   private:
    Solve solve_row_;
    std::size_t degree_;
    std::vector<Root> roots_;
    std::vector<Found> found_;
  };
  return std::make_unique<RowByRow>(workload, std::move(solve));
}

/// Balancing a companion matrix that holds an infinity never ends, so such a workload is refused.
inline void require_finite_companion(const Workload& workload) {
  for (std::size_t row = 0; row < workload.rows(); ++row) {
    const double leading = std::abs(workload.coefficient(row, workload.degree));
    double norm = 0;
    for (std::size_t k = 0; k < workload.degree; ++k)
      norm += std::abs(workload.coefficient(row, k)) / leading;
    if (!std::isfinite(norm)) throw std::range_error("the companion matrix overflows");
  }
}

Entries single_calls();
Entries batch_calls();
Entries boost_peers();
Entries eigen_peers();
Entries gsl_peers();
Entries lapack_peers();
Entries mpsolve_peers();

/// The roots of each row, to 80 bits.
std::vector<ExactRoots> mpsolve_reference(const Workload& workload);

}  // namespace bench
