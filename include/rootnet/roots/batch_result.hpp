#pragma once

#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/roots/result.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#if defined(__linux__)
#include <sys/mman.h>
#endif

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

namespace detail {

/// Memory that is about to be written once from end to end. Faulting it in by small pages would take a
/// fifth of the time of a batch of cubics.
inline std::shared_ptr<std::byte[]> allocate_output(std::size_t bytes) {
  std::shared_ptr<std::byte[]> block(new std::byte[bytes]);
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t skip = (0 - reinterpret_cast<std::uintptr_t>(block.get())) % huge_page;
  if (bytes >= skip + huge_page)
    madvise(block.get() + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace detail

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
    if (row >= size()) {
      throw std::out_of_range("rootnet: row " + std::to_string(row) + " of a batch of " +
                              std::to_string(size()));
    }
    const Report& report = output_.reports[row];
    const auto part = [&](const auto& all) {
      return all.subspan(row * degree_, static_cast<std::size_t>(report.degree));
    };
    return {report, part(output_.roots), part(output_.radii), part(output_.multiplicities)};
  }

  struct Iterator {
    using value_type = RootsView<Real>;
    using difference_type = std::ptrdiff_t;

    const Batch* batch = nullptr;
    std::size_t row = 0;

    RootsView<Real> operator*() const { return (*batch)[row]; }
    Iterator& operator++() {
      ++row;
      return *this;
    }
    Iterator operator++(int) { return {batch, row++}; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  std::size_t degree_ = 0;
  std::shared_ptr<std::byte[]> block_;
  BatchOutput<Real> output_;
};

}  // namespace rootnet
