#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace rootnet::detail {

/// Hands out working arrays from one block. A copy is a mark: what it takes is free again when it ends.
class Scratch {
 public:
  static constexpr std::size_t alignment = 64;

  explicit Scratch(std::span<std::byte> block) : end_(block.data() + block.size()) {
    next_ = block.data() + (0 - reinterpret_cast<std::uintptr_t>(block.data())) % alignment;
  }

  /// The values are not initialised.
  template <class T>
  T* take(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>, "rootnet needs a number type that owns no memory");
    const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
    if (bytes > static_cast<std::size_t>(end_ - next_)) exhausted();
    T* const values = reinterpret_cast<T*>(next_);
    if constexpr (!std::is_trivially_copyable_v<T>) std::uninitialized_default_construct_n(values, count);
    next_ += bytes;
    return values;
  }

 private:
  [[noreturn]] static void exhausted() { throw std::logic_error("rootnet: scratch is too small"); }

  std::byte* next_;
  std::byte* end_;
};

/// Owns the block behind a Scratch: inside the object if it fits, else on the heap.
template <std::size_t InlineBytes>
class Workspace {
 public:
  Workspace() {}  // NOLINT(modernize-use-equals-default): a defaulted one would let `{}` zero the block

  Scratch reserve(std::size_t bytes) {
    if (bytes <= InlineBytes) return Scratch(inline_);
    if (!heap_ || bytes > heap_bytes_) {
      heap_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
      heap_bytes_ = bytes;
    }
    return Scratch({heap_.get(), heap_bytes_});
  }

 private:
  std::array<std::byte, InlineBytes> inline_;
  std::unique_ptr<std::byte[]> heap_;
  std::size_t heap_bytes_ = 0;
};

}  // namespace rootnet::detail
