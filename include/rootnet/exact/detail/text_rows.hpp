#pragma once

// A batch of typed rows. Two doubles hold an ordinary decimal well enough for the tile to prove the roots of
// the row as it was typed. Only the other rows need big numbers.

#include <rootnet/core/parallel.hpp>
#include <rootnet/exact/batch.hpp>
#include <rootnet/exact/detail/literal.hpp>
#include <rootnet/exact/detail/solving.hpp>
#include <rootnet/roots/detail/two_word_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace rootnet::detail {

/// Leaves Status::cancelled on the rows that it cannot prove.
inline void solve_in_two_words(std::span<const std::string_view> rows, std::size_t degree,
                               const TwoWordTile& tile, const BatchOutput<double>& output) {
  std::vector<double> words(2 * rows.size());
  double* const high = words.data();
  double* const low = high + rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto x = in_two_words(rows[i]);
    high[i] = x ? x->high.values : std::numeric_limits<double>::quiet_NaN();  // which the tile turns down
    low[i] = x ? x->low.values : 0;
  }
  tile({high, low, output.reports.size(), degree}, output);
  for (Report& report : output.reports) {
    if (report.status != Status::converged) report = {.status = Status::cancelled};
  }
}

inline void solve_text_row(std::span<const std::string_view> row, const FirstStages& tiles,
                           const Options& options, const Destination<double>& out) {
  ExactPolynomial p;
  try {
    p = ExactPolynomial::from_ascending(row);
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch)
    // p stays the zero polynomial, which gets Status::invalid_input.
  }
  solve_exactly(p, tiles, options, out);
}

ROOTNET_DECL Status solve_text_rows(std::span<const std::string_view> rows, std::size_t degree,
                                    const FirstStages& tiles, const TwoWordTile& two_word_tile,
                                    const Options& options, const BatchOutput<double>& output) {
  const std::size_t width = degree + 1;
  const std::size_t count = rows.size() / width;
  const bool in_tiles = degree > 0 && options.tolerance.is_zero();
  // A task is a fraction of a millisecond. Fewer rows than threads take turns instead, each with all threads.
  const std::size_t task_rows = std::max<std::size_t>(1, 32 * (128 / width));
  const std::size_t threads = thread_count(options.threads);
  const bool take_turns = count < threads;
  SharedProgress progress(options.progress, count);

  const auto run_task = [&](std::size_t task, std::size_t thread) {
    const std::size_t first = task * task_rows;
    const std::size_t last = std::min(first + task_rows, count);
    for (std::size_t row = first; row < last; ++row) output.reports[row] = {.status = Status::cancelled};
    if (in_tiles && progress.keep_going(thread)) {
      const auto own = [&](auto all) { return all.subspan(first * degree, (last - first) * degree); };
      solve_in_two_words(rows.subspan(first * width, (last - first) * width), degree, two_word_tile,
                         {own(output.roots), own(output.radii), own(output.multiplicities),
                          output.reports.subspan(first, last - first)});
    }
    const Options row_options{.threads = take_turns ? threads : 1,
                              .progress = progress.within_row(thread),
                              .tolerance = options.tolerance};
    for (std::size_t row = first; row < last; ++row) {
      if (output.reports[row].status == Status::converged || !progress.keep_going(thread)) continue;
      const std::size_t at = row * degree;
      solve_text_row(rows.subspan(row * width, width), tiles, row_options,
                     {output.roots.data() + at, output.radii.data() + at, output.multiplicities.data() + at,
                      &output.reports[row]});
    }
    progress.add(last - first);
  };
  parallel_for((count + task_rows - 1) / task_rows, take_turns ? 1 : threads, run_task);
  if (!progress.finish()) return Status::cancelled;
  const auto failed = std::find_if(output.reports.begin(), output.reports.end(),
                                   [](const Report& report) { return report.status != Status::converged; });
  return failed == output.reports.end() ? Status::converged : failed->status;
}

}  // namespace rootnet::detail
