#pragma once

// From a formula as people type it to one that muparser reads as it was meant.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace toolkit {

struct Vocabulary {
  std::vector<std::string> values{};  ///< Variables and constants. y' is listed as such.
  std::vector<std::string> functions{};
};

/// What is wrong with a formula, and how many of its bytes come before the place.
struct SyntaxError {
  std::string message;
  std::size_t at = 0;
};

struct Translation {
  std::string text{};
  std::vector<std::size_t> origins{};  ///< For each byte of it, the place in what was typed.
};

/// With ASCII for λ, ′, − and the like.
std::string plain_formula(std::string_view text);

/// y' becomes `dy`, and `a < b < c` becomes `a < b && b < c`. Throws SyntaxError.
Translation translate(std::string_view formula, const Vocabulary& vocabulary);

}  // namespace toolkit
