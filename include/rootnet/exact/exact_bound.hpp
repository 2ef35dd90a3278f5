#pragma once

#include <rootnet/exact/exact_number.hpp>

#include <cmath>
#include <concepts>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace rootnet {

/// An end of an interval: a real ExactNumber, an infinity, or nothing, which leaves the usual end.
class ExactBound {
 public:
  ExactBound() = default;

  /// Beyond what ExactNumber takes: an infinite float, and the texts "inf", "+inf", "-inf" and "".
  template <class T>
    requires std::convertible_to<const T&, ExactNumber>
  ExactBound(const T& x) {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isinf(x)) infinite_ = x < 0 ? -1 : 1;
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
      const std::string_view text = x;
      if (text.empty()) return;
      infinite_ = text == "-inf" ? -1 : text == "inf" || text == "+inf" ? 1 : 0;
    }
    if (infinite_ != 0) return;
    number_.emplace(x);
    if (!number_->imag_numerator().is_zero()) throw std::invalid_argument("rootnet: a bound must be real");
  }

  const std::optional<ExactNumber>& number() const { return number_; }
  /// The sign of an infinite bound, else 0.
  int infinite() const { return infinite_; }

 private:
  std::optional<ExactNumber> number_;
  int infinite_ = 0;
};

}  // namespace rootnet
