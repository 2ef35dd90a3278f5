#pragma once

// The root finders behind choices made at run time. Their templates are compiled once, in solving.cpp.

#include "numbers.hpp"
#include "rows.hpp"
#include "seeds.hpp"

#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/options.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace toolkit {

enum class RootMethod { aberth, durand_kerner };
enum class Basis { power, chebyshev, legendre, bernstein };

inline const std::map<std::string, Basis> bases{{"power", Basis::power},
                                                {"chebyshev", Basis::chebyshev},
                                                {"legendre", Basis::legendre},
                                                {"bernstein", Basis::bernstein}};

inline constexpr std::size_t max_digits = 100'000;

struct SolveOptions {
  RootMethod method = RootMethod::aberth;
  Seeds seeds{};
  rootnet::Options library{};
  bool round = false;      ///< Solves the nearest doubles, not the numbers as typed.
  std::size_t digits = 0;  ///< With 0, the roots are doubles.
  bool conditions = false;
  bool real = false;  ///< Real roots only, which is all that a series gets.
  Basis basis = Basis::power;
  /// Where real roots are sought, and the domain of a series. An empty end takes its default.
  std::array<std::string, 2> interval{};
  std::array<double, 2> ends{};  ///< The same in double, which `checked` fills in.
};

/// Throws BadInput for options that do not go together. Ends that are formulas become numbers.
SolveOptions checked(SolveOptions options);

/// The real part, the imaginary part and the radius of a root, to the digits that were asked for.
using RootText = std::array<std::string, 3>;

struct SolvedRow : rootnet::RootsView<double> {
  std::span<const RootText> texts{};     ///< With `digits`. The doubles are then only near the roots.
  std::span<const double> conditions{};  ///< If they were asked for.
};

/// The roots of `Rows`, which may differ in degree and in being real.
class SolvedRows {
 public:
  /// The options must be `checked`.
  SolvedRows(const Rows& rows, const SolveOptions& options);

  std::size_t first() const { return first_; }
  std::size_t size() const { return rows_.size(); }
  const SolvedRow& operator[](std::size_t row) const { return rows_[row]; }
  const std::vector<std::string>& labels() const { return labels_; }

  /// What is wrong with the first row that has Status::invalid_input.
  const std::string& fault() const { return fault_; }

  /// What a row owns, if it was not solved in a batch.
  struct Own {
    rootnet::Report report{};
    std::vector<Complex> roots{};
    std::vector<double> radii{};
    std::vector<int> multiplicities{};
    std::vector<RootText> texts{};
    std::vector<double> conditions{};
  };

 private:
  void solve_in_batches(const Rows& rows, const SolveOptions& options);
  void solve_one_by_one(const Rows& rows, const SolveOptions& options);

  std::size_t first_;
  std::vector<std::string> labels_;
  std::vector<SolvedRow> rows_;
  std::vector<rootnet::Batch<double>> batches_;
  std::vector<Own> own_;
  std::string fault_;
};

}  // namespace toolkit
