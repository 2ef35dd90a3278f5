#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <span>
#include <vector>

// GCC 12 sees an overread in Boost's move that cannot happen, and would warn in the caller's code.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

namespace rootnet {

/// A vector that holds its first `Inline` elements without allocation.
template <class T, std::size_t Inline>
class SmallVector : public boost::container::small_vector<T, Inline> {
  using Base = boost::container::small_vector<T, Inline>;

 public:
  using Base::Base;
  SmallVector() = default;
  SmallVector(const SmallVector&) = default;
  SmallVector& operator=(const SmallVector&) = default;
  // NOLINTBEGIN(bugprone-exception-escape): a move takes over the heap block or fits inline
  SmallVector(SmallVector&& other) noexcept : Base(static_cast<Base&&>(other)) {}
  SmallVector& operator=(SmallVector&& other) noexcept {
    Base::operator=(static_cast<Base&&>(other));
    return *this;
  }
  // NOLINTEND(bugprone-exception-escape)

  operator std::span<const T>() const { return {this->data(), this->size()}; }
  operator std::vector<T>() const { return {this->begin(), this->end()}; }
};

}  // namespace rootnet

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
