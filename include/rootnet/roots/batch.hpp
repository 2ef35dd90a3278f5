#pragma once

#include <rootnet/core/parallel.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/detail/lanes/tile.hpp>
#include <rootnet/roots/detail/stages/route.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/seeder.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <iterator>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace rootnet {
namespace detail {

/// The element type of a contiguous range of coefficients.
template <class Rows>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Rows&>()))>;

/// The rows as one span. An Eigen matrix has `data()` too, but may be strided or stored by columns.
template <class Rows>
std::span<const ElementOf<Rows>> back_to_back(const Rows& rows, [[maybe_unused]] std::size_t degree) {
  static_assert(Coefficient<ElementOf<Rows>>,
                "the rows must stand back to back in one range of real or complex floats");
  if constexpr (requires { rows.innerStride(); }) {
    const bool vector = rows.outerSize() == 1;
    const bool by_rows = Rows::IsRowMajor && rows.outerStride() == rows.cols() &&
                         static_cast<std::size_t>(rows.cols()) == degree + 1;
    if (rows.innerStride() != 1 || !(vector || by_rows)) {
      throw std::invalid_argument(
          "rootnet: a matrix of polynomials must be dense and row-major, with degree + 1 columns");
    }
  }
  return {std::data(rows), static_cast<std::size_t>(std::size(rows))};
}

template <class Seeds>
std::size_t count_rows(std::size_t values, std::size_t degree, const Seeds& seeds) {
  check_degree(degree, seeds);
  if (values % (degree + 1) != 0) {
    throw std::invalid_argument("rootnet: " + std::to_string(values) +
                                " coefficients are not whole rows of " + std::to_string(degree + 1) +
                                ", as degree " + std::to_string(degree) + " needs");
  }
  return values / (degree + 1);
}

inline void check_output(const char* name, std::size_t size, std::size_t needed, bool optional) {
  if (size == needed || (optional && size == 0)) return;
  throw std::invalid_argument(std::string("rootnet: the output has ") + std::to_string(size) + ' ' + name +
                              ", but the batch needs " + std::to_string(needed));
}

/// One thread's share of a batch.
template <class Method, class T, class Seeds>
class BatchWorker {
 public:
  using Real = RealOf<T>;

  static constexpr std::size_t tile_rows = 32;

  /// Above this degree one polynomial fills the lanes by itself, and stays in the first-level cache.
  static constexpr std::size_t max_tile_degree = 40;

  static constexpr std::size_t bytes(std::size_t n) {
    const std::size_t spares = n * (sizeof(Real) + sizeof(int)) + 2 * Scratch::alignment;
    return spares + (n <= max_tile_degree ? Tile<T, tile_rows>::bytes(n) : 0) + row_bytes<T>(n);
  }

  BatchWorker(std::span<const T> rows, std::size_t degree, const Seeds& seeds, const Options& options,
              const BatchOutput<Real>& output, Scratch scratch)
      : rows_(rows),
        degree_(degree),
        seeds_(seeds),
        options_(options),
        output_(output),
        scratch_(scratch),
        spare_radii_(scratch_.take<Real>(degree)),
        spare_multiplicities_(scratch_.take<int>(degree)) {}

  /// Returns the status of the first row that did not converge.
  Status solve(std::size_t first, std::size_t last) {
    if constexpr (has_quadratic_formula<T, Seeds>) {
      if (degree_ == 2) return solve_quadratics(first, last);
    }
    if constexpr (std::is_same_v<Working<Real>, double>) {
      constexpr std::size_t min_tile_degree = is_complex<T> ? 1 : 2;  // below it, a row is one division
      if (degree_ >= min_tile_degree && degree_ <= max_tile_degree) return solve_in_tiles(first, last);
    }
    for (std::size_t row = first; row < last; ++row) solve_alone(row);
    return status_;
  }

  void skip(std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      const Destination<Real> out = destination(row);
      *out.report = {.status = Status::cancelled};
      conclude(out);
    }
  }

 private:
  void solve_alone(std::size_t row) {
    const Destination<Real> out = destination(row);
    solve_row<Method>(coefficients(row), seeds_, options_, scratch_, out);
    conclude(out);
  }

  Status solve_quadratics(std::size_t first, std::size_t last) {
    Quadratics<T, tile_rows> tile;
    for (; first < last; first += tile_rows) {
      const std::size_t count = std::min(tile_rows, last - first);
      for (std::size_t lane = 0; lane < tile_rows; ++lane)
        tile.load(lane, coefficients(first + std::min(lane, count - 1)).data());
      in_lanes<Working<T>, tile_rows>([&](const auto& lanes) ROOTNET_INLINE_LAMBDA { tile.solve(lanes); });
      for (std::size_t lane = 0; lane < count; ++lane) {
        if (!tile.write(lane, destination(first + lane))) solve_alone(first + lane);
      }
    }
    return status_;
  }

  Status solve_in_tiles(std::size_t first, std::size_t last) {
    Scratch rest = scratch_;
    Tile<T, tile_rows> tile(degree_, rest);
    for (; first < last; first += tile_rows) {
      const std::size_t count = std::min(tile_rows, last - first);
      std::array<bool, tile_rows> loaded;
      for (std::size_t lane = 0; lane < tile_rows; ++lane) {
        loaded[lane] = tile.load(lane, coefficients(first + std::min(lane, count - 1)).data());
      }
      tile.template solve<Method>(seeds_);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const std::size_t row = first + lane;
        const Destination<Real> out = destination(row);
        if (!loaded[lane]) {
          solve_odd_row<Method>(coefficients(row), seeds_, options_, rest, out);
        } else if (!tile.write(lane, out)) {
          resume_row<Method>(tile, lane, coefficients(row), options_, rest, out);
        }
        order_like(seeds_, rest, out);
        conclude(out);
      }
    }
    return status_;
  }

  std::span<const T> coefficients(std::size_t row) const {
    return rows_.subspan(row * (degree_ + 1), degree_ + 1);
  }

  Destination<Real> destination(std::size_t row) {
    const std::size_t at = row * degree_;
    return {output_.roots.data() + at, output_.radii.empty() ? spare_radii_ : output_.radii.data() + at,
            output_.multiplicities.empty() ? spare_multiplicities_ : output_.multiplicities.data() + at,
            output_.reports.empty() ? &spare_report_ : &output_.reports[row]};
  }

  /// Notes the row's status, and marks the entries that it did not fill.
  void conclude(const Destination<Real>& out) {
    if (status_ == Status::converged) status_ = out.report->status;
    for (auto i = static_cast<std::size_t>(out.report->degree); i < degree_; ++i) {
      const Real nan = std::numeric_limits<Real>::quiet_NaN();
      out.set(i, nan, nan, nan, 0);
    }
  }

  std::span<const T> rows_;
  std::size_t degree_;
  const Seeds& seeds_;
  const Options& options_;
  BatchOutput<Real> output_;
  Scratch scratch_;
  Real* spare_radii_;
  int* spare_multiplicities_;
  Report spare_report_;
  Status status_ = Status::converged;
};

template <class Method, class T, class Seeds>
Status solve_rows(std::span<const T> rows, std::size_t degree, const BatchOutput<RealOf<T>>& output,
                  const Seeds& seeds, const Options& options) {
  using Worker = BatchWorker<Method, T, Seeds>;
  const std::size_t count = count_rows(rows.size(), degree, seeds);
  check_output("roots", output.roots.size(), count * degree, false);
  check_output("radii", output.radii.size(), count * degree, true);
  check_output("multiplicities", output.multiplicities.size(), count * degree, true);
  check_output("reports", output.reports.size(), count, true);
  const simd::IeeeScope<RealOf<T>> modes;

  // A task is a fraction of a millisecond. Large polynomials take turns instead, each with all threads.
  const bool large = degree >= large_degree;
  const std::size_t task_rows =
      degree > Worker::max_tile_degree ? 1 : Worker::tile_rows * (1 + 128 / (degree + 1));
  const std::size_t threads = thread_count(options.threads);
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> cancelled = false;
  const auto keep_going = [&](std::size_t thread) {
    if (thread == 0 && !cancelled)
      cancelled = !detail::keep_going(options.progress, {.done = done, .total = count});
    return !cancelled;
  };

  struct Share {
    Workspace<0> workspace;
    std::size_t failed_task = std::numeric_limits<std::size_t>::max();
    Status status = Status::converged;
  };
  std::vector<Share> shares(threads);
  const auto run_task = [&](std::size_t task, std::size_t thread) {
    Share& share = shares[thread];
    Options row_options{options.accuracy, large ? threads : 1};
    if (options.progress)
      row_options.progress = [&](const Progress& /*within_row*/) { return keep_going(thread); };
    Worker worker(rows, degree, seeds, row_options, output, share.workspace.reserve(Worker::bytes(degree)));
    const std::size_t first = task * task_rows;
    const std::size_t last = std::min(first + task_rows, count);
    if (!keep_going(thread)) return worker.skip(first, last);
    if (const Status status = worker.solve(first, last);
        status != Status::converged && task < share.failed_task) {
      share.failed_task = task;
      share.status = status;
    }
    done += last - first;
  };
  parallel_for((count + task_rows - 1) / task_rows, large ? 1 : threads, run_task);
  if (cancelled) return Status::cancelled;
  keep_going(0);
  return std::min_element(shares.begin(), shares.end(),
                          [](const Share& a, const Share& b) { return a.failed_task < b.failed_task; })
      ->status;
}

}  // namespace detail

/// Solves polynomials that stand back to back in `rows`, each as degree + 1 ascending coefficients, into
/// the caller's memory. A row's result depends on neither its neighbours nor the threads. A bad row gets
/// Status::invalid_input. Returns what `Batch::status` would be.
template <RootMethod Method = Aberth, class Rows, Seeder Seeds = NewtonPolygonSeeds>
Status solve_batch_into(const BatchOutput<RealOf<detail::ElementOf<Rows>>>& output, const Rows& rows,
                        std::size_t degree, const Seeds& seeds = {}, const Options& options = {}) {
  return detail::solve_rows<Method>(detail::back_to_back(rows, degree), degree, output, seeds, options);
}

template <RootMethod Method = Aberth, class Rows>
Status solve_batch_into(const BatchOutput<RealOf<detail::ElementOf<Rows>>>& output, const Rows& rows,
                        std::size_t degree, const Options& options) {
  return solve_batch_into<Method>(output, rows, degree, NewtonPolygonSeeds{}, options);
}

/// The same, into a new Batch.
template <RootMethod Method = Aberth, class Rows, Seeder Seeds = NewtonPolygonSeeds>
auto solve_batch(const Rows& rows, std::size_t degree, const Seeds& seeds = {}, const Options& options = {}) {
  const std::size_t count = detail::count_rows(detail::back_to_back(rows, degree).size(), degree, seeds);
  return Batch<RealOf<detail::ElementOf<Rows>>>(count, degree, [&](const auto& output) {
    return solve_batch_into<Method>(output, rows, degree, seeds, options);
  });
}

template <RootMethod Method = Aberth, class Rows>
auto solve_batch(const Rows& rows, std::size_t degree, const Options& options) {
  return solve_batch<Method>(rows, degree, NewtonPolygonSeeds{}, options);
}

}  // namespace rootnet
