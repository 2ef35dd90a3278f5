#include "solving.hpp"

#include "chosen_seeds.hpp"
#include "decimals.hpp"
#include "expression.hpp"
#include "text.hpp"

#include <rootnet/exact.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace toolkit {
namespace {

using rootnet::ExactPolynomial;
using rootnet::Status;
using Coefficients = std::span<const std::string_view>;
using Own = SolvedRows::Own;

static_assert(max_digits == rootnet::max_result_digits);

/// Calls `solve(method, seeds)`. The defaults keep their own types, for which the library has a faster path.
template <class Solve>
auto with_method(const SolveOptions& options, std::size_t degree, const Solve& solve) {
  if (options.method == RootMethod::durand_kerner)
    return solve(rootnet::DurandKerner{}, ChosenSeeds(options.seeds, degree));
  if (options.seeds.kind != Seeds::Kind::polygon)
    return solve(rootnet::Aberth{}, ChosenSeeds(options.seeds, degree));
  return solve(rootnet::Aberth{}, rootnet::NewtonPolygonSeeds{});
}

rootnet::Batch<double> solve_alike(Coefficients rows, std::size_t degree, const SolveOptions& options) {
  return with_method(options, degree, [&]<class Method>(Method, const auto& seeds) {
    if (!options.round) return rootnet::solve_exact_batch<Method>(rows, degree, seeds, options.library);
    const std::vector<Complex> values = rounded(rows);
    return is_real(values) ? rootnet::solve_batch<Method>(real_parts(values), degree, seeds, options.library)
                           : rootnet::solve_batch<Method>(values, degree, seeds, options.library);
  });
}

ExactPolynomial polynomial_of(Coefficients row, const SolveOptions& options) {
  return options.round ? ExactPolynomial::from_ascending(rounded(row)) : ExactPolynomial::from_ascending(row);
}

Own to_digits(Coefficients row, const SolveOptions& options) {
  const ExactPolynomial p = polynomial_of(row, options);
  const rootnet::DecimalRoots found =
      with_method(options, p.degree(), [&]<class Method>(Method, const auto& seeds) {
        return rootnet::solve<Method>(p, rootnet::Digits(options.digits), seeds, options.library);
      });
  Own own{.report = found, .multiplicities = found.multiplicities};
  for (std::size_t i = 0; i < found.roots.size(); ++i) {
    const rootnet::ComplexDecimal& z = found.roots[i];
    own.roots.emplace_back(static_cast<double>(z.real()), static_cast<double>(z.imag()));
    own.radii.push_back(static_cast<double>(found.radii[i]));
    own.texts.push_back({z.real().str(), z.imag().str(), found.radii[i].str()});
  }
  if (options.conditions) own.conditions = rootnet::condition_numbers(p, found.roots);
  return own;
}

rootnet::RealSolution<double> real_roots_of_doubles(const std::vector<Complex>& row,
                                                    const SolveOptions& options) {
  const auto [low, high] = options.ends;
  if (!is_real(row)) {
    if (options.basis != Basis::power) reject("a series must have real coefficients");
    return rootnet::solve_real(rootnet::Polynomial<Complex>::from_ascending(row), low, high, options.library);
  }
  const std::vector<double> a = real_parts(row);
  if (options.basis == Basis::chebyshev)
    return rootnet::solve_real(rootnet::ChebyshevSeries<double>(a, low, high));
  if (options.basis == Basis::legendre)
    return rootnet::solve_real(rootnet::LegendreSeries<double>(a, low, high));
  if (options.basis == Basis::bernstein)
    return rootnet::solve_real(rootnet::BernsteinSeries<double>(a, low, high));
  return rootnet::solve_real(rootnet::Polynomial<double>::from_ascending(a), low, high, options.library);
}

rootnet::RealSolution<double> real_roots_of(Coefficients row, const SolveOptions& options) {
  if (options.round) return real_roots_of_doubles(rounded(row), options);
  const auto& [low, high] = options.interval;
  if (options.basis == Basis::power) return rootnet::solve_real(row, low, high, options.library);
  return rootnet::solve_real(options.basis == Basis::chebyshev  ? rootnet::Basis::chebyshev
                             : options.basis == Basis::legendre ? rootnet::Basis::legendre
                                                                : rootnet::Basis::bernstein,
                             row, low, high);
}

Own real_in_doubles(Coefficients row, const SolveOptions& options) {
  const rootnet::RealSolution<double> found = real_roots_of(row, options);
  Own own{{.status = found.status},
          {found.roots.begin(), found.roots.end()},
          {found.radii.begin(), found.radii.end()},
          {found.multiplicities.begin(), found.multiplicities.end()}};
  if (!options.conditions) return own;
  // A condition number takes all roots, so each real one is looked up among them.
  const ExactPolynomial p = polynomial_of(row, options);
  const rootnet::Roots<double> all = rootnet::solve(p, options.library);
  const std::span<const Complex> roots(all.roots.data(), all.roots.size());
  const std::vector<double> conditions = rootnet::condition_numbers(p, roots);
  for (const Complex& x : own.roots) {
    const auto same = std::ranges::min_element(roots, {}, [&](const Complex& z) { return std::abs(z - x); });
    own.conditions.push_back(conditions[static_cast<std::size_t>(same - roots.begin())]);
  }
  return own;
}

/// The real solver decides which of the real roots lie on the interval, since few digits could not.
Own real_to_digits(Coefficients row, const SolveOptions& options) {
  if (!polynomial_of(row, options).is_real())
    reject("real roots to a number of digits need real coefficients");
  const Own all = to_digits(row, options);
  SolveOptions from_the_left = options;
  from_the_left.interval[0].clear();
  from_the_left.ends[0] = -std::numeric_limits<double>::infinity();
  const rootnet::RealSolution<double> inside = real_roots_of(row, options);
  const std::size_t last = real_roots_of(row, from_the_left).roots.size(), first = last - inside.roots.size();
  Own own{all.report};
  for (std::size_t i = 0, real = 0; i < all.roots.size(); ++i) {
    if (all.texts[i][1] != "0") continue;
    if (const std::size_t rank = real++; rank < first || rank >= last) continue;
    own.roots.push_back(all.roots[i]);
    own.radii.push_back(all.radii[i]);
    own.multiplicities.push_back(all.multiplicities[i]);
    own.texts.push_back(all.texts[i]);
    if (options.conditions) own.conditions.push_back(all.conditions[i]);
  }
  const bool is_counted = inside.status == Status::converged || inside.status == Status::out_of_range;
  if (own.report.status == Status::converged && !(is_counted && own.roots.size() == inside.roots.size())) {
    own.report.status = is_counted ? Status::resolution_limit : inside.status;
  }
  return own;
}

std::string fault_of(Coefficients row) {
  try {
    return ExactPolynomial::from_ascending(row).is_zero() ? "all its coefficients are zero" : "";
  } catch (const std::invalid_argument& error) {
    return std::string(unprefixed(error.what()));
  }
}

/// An end as the library takes it. What is no number, such as 2*pi, is evaluated in double.
std::string end_text(std::string_view name, const std::string& typed) {
  std::string text = plain_formula(trim(typed));
  if (text.empty()) return text;
  // Such as `-1 / 3` or `1e-99999`, which a formula would round.
  const Cells parts = split(std::string_view(text).substr(text[0] == '-' || text[0] == '+' ? 1 : 0), "/");
  const auto is_decimal = [](std::string_view part) { return decimal_length(part) == part.size(); };
  const bool is_number = std::ssize(parts) == std::ranges::count(text, '/') + 1 && parts.size() <= 2 &&
                         std::ranges::all_of(parts, is_decimal);
  if (!is_number) return exact_text(read_end(name, typed));
  text = (text[0] == '-' ? "-" : "") + std::string(parts[0]) + (parts.size() == 2 ? join('/', parts[1]) : "");
  const std::string fault = check_number(text, true);
  if (!fault.empty()) reject(name, ' ', excerpt(typed), ' ', fault);
  return text;
}

}  // namespace

SolveOptions checked(SolveOptions options) {
  const bool is_series = options.basis != Basis::power, has_tolerance = !options.library.tolerance.is_zero();
  options.real = options.real || is_series;
  options.round = options.round || options.library.accuracy == rootnet::Accuracy::backward_stable;
  auto& [low, high] = options.interval;
  low = end_text("the left end", low);
  high = end_text("the right end", high);
  if (!options.real && !(low + high).empty()) ask("an interval is for real roots", "--real");
  if (is_series && (options.digits > 0 || options.conditions || has_tolerance)) {
    reject("digits, tolerances and condition numbers are for the power basis only");
  }
  if (options.digits > 0 && has_tolerance)
    reject("coefficients with a tolerance do not fix a number of digits");
  if (options.real && (options.method != RootMethod::aberth || options.seeds.kind != Seeds::Kind::polygon)) {
    reject("real roots have a method of their own, which takes no seeds");
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double start = !is_series ? -infinity : options.basis == Basis::bernstein ? 0 : -1;
  options.ends = {low.empty() ? start : read_end("the left end", low),
                  high.empty() ? (is_series ? 1 : infinity) : read_end("the right end", high)};
  // The library refuses a bad interval or tolerance now, and so not as the fault of a row.
  const std::array<std::string_view, 2> line{"1", "2"};
  options.real ? static_cast<void>(real_roots_of(line, options))
               : static_cast<void>(solve_alike(line, 1, {.library = options.library}));
  return options;
}

SolvedRows::SolvedRows(const Rows& rows, const SolveOptions& options)
    : first_(rows.first()), labels_(rows.labels()), rows_(rows.size()) {
  options.real || options.digits > 0 ? solve_one_by_one(rows, options) : solve_in_batches(rows, options);
}

void SolvedRows::solve_in_batches(const Rows& rows, const SolveOptions& options) {
  // Real rows are solved as such whatever their neighbours are, which makes their pairs exact conjugates.
  const auto kind_of = [&](std::size_t row) {
    const auto may_be_complex = [](std::string_view text) { return text.ends_with('i'); };
    const bool is_complex =
        options.round && std::ranges::any_of(rows[row], may_be_complex) && !is_real(rounded(rows[row]));
    return std::pair(rows[row].size() - 1, is_complex);
  };
  std::map<std::pair<std::size_t, bool>, std::vector<std::size_t>> kinds;
  for (std::size_t row = 0; row < rows.size(); ++row) kinds[kind_of(row)].push_back(row);
  for (const auto& [kind, members] : kinds) {
    std::vector<std::string_view> gathered;
    for (std::size_t k = 0; k < members.size() && kinds.size() > 1; ++k) {
      gathered.insert(gathered.end(), rows[members[k]].begin(), rows[members[k]].end());
    }
    const auto& batch = batches_.emplace_back(
        solve_alike(kinds.size() > 1 ? gathered : rows.coefficients(), kind.first, options));
    for (std::size_t k = 0; k < members.size(); ++k) rows_[members[k]] = {batch[k]};
  }
  own_.resize(options.conditions ? rows.size() : 0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    SolvedRow& solved = rows_[row];
    if (solved.status == Status::invalid_input && fault_.empty()) fault_ = fault_of(rows[row]);
    if (!options.conditions || solved.roots.empty()) continue;
    solved.conditions = own_[row].conditions =
        rootnet::condition_numbers(polynomial_of(rows[row], options), solved.roots);
  }
}

void SolvedRows::solve_one_by_one(const Rows& rows, const SolveOptions& options) {
  own_.resize(rows.size());
  std::size_t row = 0;
  SolveOptions for_row = options;
  if (options.library.progress) {
    for_row.library.progress = [&](const rootnet::Progress&) {
      return options.library.progress({row, rows.size()});
    };
  }
  const auto solve = options.digits == 0 ? real_in_doubles : options.real ? real_to_digits : to_digits;
  for (; row < rows.size(); ++row) {
    Own& own = own_[row];
    try {
      own = solve(rows[row], for_row);
    } catch (const std::invalid_argument& error) {
      own.report.status = Status::invalid_input;
      if (fault_.empty()) fault_ = unprefixed(error.what());
    }
    rows_[row] = {{own.report, own.roots, own.radii, own.multiplicities}, own.texts, own.conditions};
  }
}

}  // namespace toolkit
