#pragma once

// The real roots of many polynomials of one degree, on one interval.

#include <rootnet/core/parallel.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/real_roots.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rootnet {

/// The caller's memory for a batch: `degree` entries per row, one count and one status. All but `roots` may
/// be left empty. Entries beyond a row's count get NaN, and multiplicity 0.
template <class Real>
struct RealBatchOutput {
  std::span<Real> roots{};
  std::span<int> counts{};
  std::span<Real> radii{};
  std::span<int> multiplicities{};
  std::span<Status> statuses{};
};

/// The real roots of every row of a batch. They never change, so copies share them.
template <class Real>
class RealBatch {
 public:
  RealBatch() = default;

  /// `solve(output)` fills the rows and returns the status.
  template <class Solve>
  RealBatch(std::size_t rows, std::size_t degree, const Solve& solve) : degree_(degree) {
    const std::size_t count = rows * degree;
    const std::size_t bytes = count * (2 * sizeof(Real) + sizeof(int)) +
                              rows * (sizeof(int) + sizeof(Status)) + 6 * detail::Scratch::alignment;
    block_ = detail::allocate_output(bytes);
    detail::Scratch arrays({block_.get(), bytes});
    output_ = {{arrays.take<Real>(count), count},
               {arrays.take<int>(rows), rows},
               {arrays.take<Real>(count), count},
               {arrays.take<int>(count), count},
               {arrays.take<Status>(rows), rows}};
    status = solve(output_);
  }

  /// `converged` if every row's is. Else `cancelled`, or the status of the first row that is not.
  Status status = Status::converged;

  std::size_t size() const { return block_ ? output_.counts.size() : 0; }

  RealSolutionView<Real> operator[](std::size_t row) const {
    detail::check_row(row, size());
    const auto part = [&](const auto& all) {
      return all.subspan(row * degree_, static_cast<std::size_t>(output_.counts[row]));
    };
    return {output_.statuses[row], part(output_.roots), part(output_.radii), part(output_.multiplicities)};
  }

  using Iterator = detail::RowIterator<RealBatch, RealSolutionView<Real>>;
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  std::size_t degree_ = 0;
  std::shared_ptr<std::byte[]> block_;
  RealBatchOutput<Real> output_;
};

namespace detail {

template <class Rows>
using RealOfRows = RealOf<ElementOf<Rows>>;

/// Solves the rows from `first` up to `last` by single calls. `options` is none or one.
template <class Real, class T, class... MaybeOptions>
Status find_row_by_row(const RealRows<Real, T>& rows, std::size_t first, std::size_t last,
                       const MaybeOptions&... options) {
  Status status = Status::converged;
  for (std::size_t row = first; row < last; ++row) {
    const std::span<const T> a = rows.coefficients(row);
    Found found{Status::invalid_input};
    if (!trimmed(a).empty() && std::all_of(a.begin(), a.end(), is_finite<T>))
      found = real_finder(Polynomial<T>::from_ascending(a), rows.low, rows.high,
                          options...)(rows.destination(row));
    rows.conclude(row, found);
    if (status == Status::converged) status = found.status;
  }
  return status;
}

template <class Real, class T>
Status find_in_rows(const RealRows<Real, T>& rows, std::size_t first, std::size_t last) {
  if constexpr (has_real_solver<T>) {
    return find_real_roots_in_rows(rows, first, last);
  } else {
    return find_row_by_row(rows, first, last);
  }
}

/// Checks the arguments, and shares `find(rows, first, last)` among the threads.
template <class Real, class T, class Find>
Status run_real_batch(const RealBatchOutput<Real>& output, const StridedRows<T>& all, std::size_t degree,
                      const Real& low, const Real& high, const Options& options, const Find& find) {
  const simd::IeeeScope<Real> modes;
  if (!(low <= high)) throw_not_an_interval(low, high);
  check_options(options);
  const std::size_t count = all.count;
  const auto checked = [](const char* name, const auto& array, std::size_t needed, bool optional) {
    check_output(name, array.size(), needed, optional);
    return array.empty() ? nullptr : array.data();
  };
  const RealDestination<Real> out{checked("roots", output.roots, count * degree, false),
                                  checked("radii", output.radii, count * degree, true),
                                  checked("multiplicities", output.multiplicities, count * degree, true)};
  int* const counts = checked("counts", output.counts, count, true);
  Status* const statuses = checked("statuses", output.statuses, count, true);

  const std::size_t task_rows = 1 + 16384 / (degree + 1);  // a fraction of a millisecond
  constexpr std::uint64_t none = ~std::uint64_t{0};
  std::atomic<std::uint64_t> first_failure = none;  // the task, with the status in the last byte
  SharedProgress progress(options.progress, count);
  const auto run_task = [&](std::size_t task, std::size_t thread) {
    const simd::DefaultModes<Real> own_modes;
    const std::size_t first = task * task_rows;
    const std::size_t last = std::min(first + task_rows, count);
    std::vector<T> copy;
    const RealRows<Real, T> rows{back_to_back(all, degree, first, last, copy),
                                 degree,
                                 low,
                                 high,
                                 out.from(first * degree),
                                 counts ? counts + first : nullptr,
                                 statuses ? statuses + first : nullptr};
    if (!progress.keep_going(thread)) {
      for (std::size_t row = first; row < last; ++row) rows.conclude(row - first, {Status::cancelled});
      return;
    }
    const Status status = find(rows, 0, last - first);
    const std::uint64_t failure =
        status == Status::converged ? none : task << 8 | static_cast<unsigned>(status);
    for (std::uint64_t seen = first_failure; failure < seen;)
      first_failure.compare_exchange_weak(seen, failure);
    progress.add(last - first);
  };
  parallel_for((count + task_rows - 1) / task_rows, options.threads, run_task);
  if (!progress.finish()) return Status::cancelled;
  return first_failure == none ? Status::converged : static_cast<Status>(first_failure & 0xff);
}

}  // namespace detail

/// Finds the real roots on [low, high] of rows such as `solve_batch` takes, into the caller's memory. Each
/// row has the promise of `solve_real`, but a bad one gets Status::invalid_input. Returns what
/// `RealBatch::status` would be.
template <class Rows, class Real = detail::RealOfRows<Rows>>
Status real_roots_batch_into(const RealBatchOutput<detail::RealOfRows<Rows>>& output, const Rows& rows,
                             std::size_t degree,
                             const detail::RealOfRows<Rows>& low = -detail::no_bound<Real>(),
                             const detail::RealOfRows<Rows>& high = detail::no_bound<Real>()) {
  return detail::run_real_batch(output, detail::checked_rows(rows, degree), degree, low, high, {},
                                detail::find_in_rows<Real, detail::ElementOf<Rows>>);
}

/// The same with threads, progress or a tolerance.
template <class Rows>
Status real_roots_batch_into(const RealBatchOutput<detail::RealOfRows<Rows>>& output, const Rows& rows,
                             std::size_t degree, const detail::RealOfRows<Rows>& low,
                             const detail::RealOfRows<Rows>& high, const Options& options) {
  const auto find = [&](const auto& all, std::size_t first, std::size_t last) {
    if (options.tolerance.is_zero()) return detail::find_in_rows(all, first, last);
    Options for_one_row = options;
    for_one_row.threads = 1;
    for_one_row.progress = {};
    return detail::find_row_by_row(all, first, last, for_one_row);
  };
  return detail::run_real_batch(output, detail::checked_rows(rows, degree), degree, low, high, options, find);
}

/// The same two, into a new RealBatch.
template <class Rows, class Real = detail::RealOfRows<Rows>>
RealBatch<Real> real_roots_batch(const Rows& rows, std::size_t degree,
                                 const detail::RealOfRows<Rows>& low = -detail::no_bound<Real>(),
                                 const detail::RealOfRows<Rows>& high = detail::no_bound<Real>()) {
  const std::size_t count = detail::checked_rows(rows, degree).count;
  return {count, degree,
          [&](const auto& output) { return real_roots_batch_into(output, rows, degree, low, high); }};
}

template <class Rows, class Real = detail::RealOfRows<Rows>>
RealBatch<Real> real_roots_batch(const Rows& rows, std::size_t degree, const detail::RealOfRows<Rows>& low,
                                 const detail::RealOfRows<Rows>& high, const Options& options) {
  const std::size_t count = detail::checked_rows(rows, degree).count;
  return {count, degree, [&](const auto& output) {
            return real_roots_batch_into(output, rows, degree, low, high, options);
          }};
}

}  // namespace rootnet
