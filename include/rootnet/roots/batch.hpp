#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/detail/batch_sink.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/router.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/roots/strided_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet {
namespace detail {

template <class Rows, class Seeds = NewtonPolygonSeeds>
StridedRows<ElementOf<Rows>> checked_rows(const Rows& rows, std::size_t degree, const Seeds& seeds = {}) {
  check_degree(degree, seeds);
  return view_rows(rows, degree);
}

inline void check_output(const char* name, std::size_t size, std::size_t needed, bool optional) {
  if (size == needed || (optional && size == 0)) return;
  throw std::invalid_argument(std::string("rootnet: the output has ") + std::to_string(size) + ' ' + name +
                              ", but the batch needs " + std::to_string(needed));
}

/// Solves `count` rows, side by side in lanes where that pays.
template <class Method, class T, class Seeds>
void solve_run(const T* rows, std::size_t count, std::size_t degree, const Seeds& seeds,
               const Options& options, const Scratch& scratch, BatchSink<RealOf<T>>& sink) {
  if constexpr (std::is_same_v<Working<RealOf<T>>, double>) {
    using Batched = Router<Method, tile_rows, T, Seeds, BatchSink<RealOf<T>>>;
    if (degree <= max_tile_degree) return Batched{rows, count, degree, seeds, options, scratch, sink}.run();
  }
  for (std::size_t i = 0; i < count; ++i) {
    solve_row<Method>(
        std::span(rows + i * (degree + 1), degree + 1), seeds, options, [&] { return scratch; },
        sink.outputs()[i]);
    sink.finish(i);
  }
}

template <class Method, class T, class Seeds>
Status solve_rows(const StridedRows<T>& rows, std::size_t degree, const BatchOutput<RealOf<T>>& output,
                  const Seeds& seeds, const Options& options) {
  const std::size_t count = rows.count;
  check_options(options);
  check_output("roots", output.roots.size(), count * degree, false);
  check_output("radii", output.radii.size(), count * degree, true);
  check_output("multiplicities", output.multiplicities.size(), count * degree, true);
  check_output("reports", output.reports.size(), count, true);
  const simd::IeeeScope<RealOf<T>> modes;

  // A task is a fraction of a millisecond. Large polynomials take turns instead, each with all threads.
  const bool large = degree >= large_degree;
  // The rows that a seeder fails should fill tiles of their own.
  const std::size_t tiles = std::max<std::size_t>(1 + 128 / (degree + 1), MaySweep<Seeds> ? 32 : 1);
  const std::size_t task_rows = degree > max_tile_degree ? 1 : tile_rows * tiles;
  const std::size_t bytes =
      BatchSink<RealOf<T>>::bytes(degree) +
      (degree > max_tile_degree ? route_bytes<T>(degree) : route_bytes<T, tile_rows>(degree));
  const std::size_t threads = thread_count(options.threads);
  SharedProgress progress(options.progress, count);

  struct Share {
    Workspace<0> workspace;
    std::vector<T> copy;
    std::size_t failed_task = std::numeric_limits<std::size_t>::max();
    Status status = Status::converged;
  };
  std::vector<Share> shares(threads);
  const auto run_task = [&](std::size_t task, std::size_t thread) {
    Share& share = shares[thread];
    const Options row_options{options.accuracy, large ? threads : 1, progress.within_row(thread),
                              options.tolerance};
    const std::size_t first = task * task_rows;
    const std::size_t last = std::min(first + task_rows, count);
    Scratch scratch = share.workspace.reserve(bytes);
    BatchSink sink(output, degree, first, scratch);
    if (!progress.keep_going(thread)) return sink.skip(last - first);
    solve_run<Method>(back_to_back(rows, degree, first, last, share.copy).data(), last - first, degree, seeds,
                      row_options, scratch, sink);
    if (sink.status() != Status::converged && task < share.failed_task) {
      share.failed_task = task;
      share.status = sink.status();
    }
    progress.add(last - first);
  };
  parallel_for((count + task_rows - 1) / task_rows, large ? 1 : threads, run_task);
  if (!progress.finish()) return Status::cancelled;
  return std::min_element(shares.begin(), shares.end(),
                          [](const Share& a, const Share& b) { return a.failed_task < b.failed_task; })
      ->status;
}

}  // namespace detail

/// Solves polynomials of degree + 1 ascending coefficients into the caller's memory. They stand back to back
/// in a range, or are the rows of an Eigen matrix or of a StridedRows. A row's result depends on neither its
/// neighbours nor the threads. A bad row gets Status::invalid_input. Returns what `Batch::status` would be.
template <RootMethod Method = Aberth, class Rows, Seeder Seeds = NewtonPolygonSeeds>
Status solve_batch_into(const BatchOutput<RealOf<detail::ElementOf<Rows>>>& output, const Rows& rows,
                        std::size_t degree, const Seeds& seeds = {}, const Options& options = {}) {
  return detail::solve_rows<Method>(detail::checked_rows(rows, degree, seeds), degree, output, seeds,
                                    options);
}

template <RootMethod Method = Aberth, class Rows>
Status solve_batch_into(const BatchOutput<RealOf<detail::ElementOf<Rows>>>& output, const Rows& rows,
                        std::size_t degree, const Options& options) {
  return solve_batch_into<Method>(output, rows, degree, NewtonPolygonSeeds{}, options);
}

/// The same, into a new Batch.
template <RootMethod Method = Aberth, class Rows, Seeder Seeds = NewtonPolygonSeeds>
auto solve_batch(const Rows& rows, std::size_t degree, const Seeds& seeds = {}, const Options& options = {}) {
  const std::size_t count = detail::checked_rows(rows, degree, seeds).count;
  return Batch<RealOf<detail::ElementOf<Rows>>>(count, degree, [&](const auto& output) {
    return solve_batch_into<Method>(output, rows, degree, seeds, options);
  });
}

template <RootMethod Method = Aberth, class Rows>
auto solve_batch(const Rows& rows, std::size_t degree, const Options& options) {
  return solve_batch<Method>(rows, degree, NewtonPolygonSeeds{}, options);
}

}  // namespace rootnet
