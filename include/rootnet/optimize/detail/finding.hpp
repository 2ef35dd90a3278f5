#pragma once

namespace rootnet::detail::opt {

/// What a survey makes of a point where progress has ended.
enum class Finding {
  minimum,
  lower_point,
  plateau,     ///< In some direction the cost does not rise.
  rough,       ///< No lower point was found, but a kink, a jump or noise may hide one.
  not_finite,  ///< The same, for a NaN or an infinity.
};

}  // namespace rootnet::detail::opt
