#pragma once

#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/roots/detail/batch_storage.hpp>
#include <rootnet/roots/result.hpp>

#include <complex>
#include <cstddef>
#include <memory>
#include <span>

namespace rootnet {

/// The caller's memory for a batch: `degree` entries per row, and one report. All but `roots` may be
/// left empty. Entries beyond a row's own degree get NaN, and multiplicity 0.
template <class Real>
struct BatchOutput {
  std::span<std::complex<Real>> roots{};
  std::span<Real> radii{};
  std::span<int> multiplicities{};
  std::span<Report> reports{};
};

/// The roots of every row of a batch. They never change, so copies share them.
template <class Real>
class Batch {
 public:
  Batch() = default;

  /// `solve(output)` fills the rows and returns the status.
  template <class Solve>
  Batch(std::size_t rows, std::size_t degree, const Solve& solve) : degree_(degree) {
    const std::size_t count = rows * degree;
    const std::size_t bytes =
        count * (3 * sizeof(Real) + sizeof(int)) + rows * sizeof(Report) + 5 * detail::Scratch::alignment;
    block_ = detail::allocate_output(bytes);
    detail::Scratch arrays({block_.get(), bytes});
    output_ = {{arrays.take<std::complex<Real>>(count), count},
               {arrays.take<Real>(count), count},
               {arrays.take<int>(count), count},
               {arrays.take<Report>(rows), rows}};
    status = solve(output_);
  }

  /// `converged` if every row's is. Else `cancelled`, or the status of the first row that is not.
  Status status = Status::converged;

  std::size_t size() const { return block_ ? output_.reports.size() : 0; }

  RootsView<Real> operator[](std::size_t row) const {
    detail::check_row(row, size());
    const Report& report = output_.reports[row];
    const auto part = [&](const auto& all) {
      return all.subspan(row * degree_, static_cast<std::size_t>(report.degree));
    };
    return {report, part(output_.roots), part(output_.radii), part(output_.multiplicities)};
  }

  using Iterator = detail::RowIterator<Batch, RootsView<Real>>;
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  std::size_t degree_ = 0;
  std::shared_ptr<std::byte[]> block_;
  BatchOutput<Real> output_;
};

}  // namespace rootnet
