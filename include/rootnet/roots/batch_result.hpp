#pragma once

#include <rootnet/roots/result.hpp>

#include <complex>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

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

/// Leaves plain values unset, so that each page is first touched by the thread that fills it.
template <class T>
struct UnsetAllocator : std::allocator<T> {
  template <class U>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard's name
    using other = UnsetAllocator<U>;
  };

  void construct([[maybe_unused]] T* place) {
    if constexpr (!std::is_trivially_copyable_v<T>) std::construct_at(place);
  }
};

}  // namespace detail

/// The roots of every row of a batch.
template <class Real>
class Batch {
 public:
  Batch(std::size_t rows, std::size_t degree)
      : degree_(degree),
        roots_(rows * degree),
        radii_(rows * degree),
        multiplicities_(rows * degree),
        reports_(rows) {}

  /// `converged` if every row's is. Else `cancelled`, or the status of the first row that is not.
  Status status = Status::converged;

  std::size_t size() const { return reports_.size(); }

  RootsView<Real> operator[](std::size_t row) const {
    if (row >= size()) {
      throw std::out_of_range("rootnet: row " + std::to_string(row) + " of a batch of " +
                              std::to_string(size()));
    }
    const auto part = [&](const auto& all) {
      return std::span(all.data() + row * degree_, static_cast<std::size_t>(reports_[row].degree));
    };
    return {reports_[row], part(roots_), part(radii_), part(multiplicities_)};
  }

  /// All rows back to back.
  BatchOutput<Real> storage() { return {roots_, radii_, multiplicities_, reports_}; }

  /// Just enough for a range-based `for`.
  struct Iterator {
    const Batch* batch;
    std::size_t row;

    RootsView<Real> operator*() const { return (*batch)[row]; }
    Iterator& operator++() {
      ++row;
      return *this;
    }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  template <class T>
  using Array = std::vector<T, detail::UnsetAllocator<T>>;

  std::size_t degree_;
  Array<std::complex<Real>> roots_;
  Array<Real> radii_;
  Array<int> multiplicities_;
  Array<Report> reports_;
};

}  // namespace rootnet
