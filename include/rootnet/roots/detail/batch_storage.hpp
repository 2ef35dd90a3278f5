#pragma once

// What the results of complex and of real batches have in common.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace rootnet::detail {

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

inline void check_row(std::size_t row, std::size_t rows) {
  if (row >= rows)
    throw std::out_of_range("rootnet: row " + std::to_string(row) + " of a batch of " + std::to_string(rows));
}

template <class Batch, class View>
struct RowIterator {
  using value_type = View;
  using difference_type = std::ptrdiff_t;

  const Batch* batch = nullptr;
  std::size_t row = 0;

  View operator*() const { return (*batch)[row]; }
  RowIterator& operator++() {
    ++row;
    return *this;
  }
  RowIterator operator++(int) { return {batch, row++}; }
  bool operator==(const RowIterator&) const = default;
};

}  // namespace rootnet::detail
