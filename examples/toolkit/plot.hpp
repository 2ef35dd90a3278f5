#pragma once

// Pictures, drawn by gnuplot. It is sent numbers and the labels of our own code, and no shell is involved.

#include <array>
#include <string>
#include <vector>

namespace toolkit {

enum class Style { curve, trail, rings, dots };

struct Series {
  std::string label{};
  Style style = Style::curve;
  std::vector<std::array<double, 2>> points{};  ///< A point that is not finite breaks the line.
};

struct Plot {
  std::string title{};
  /// Both axes have one scale, and trails may leave the picture.
  bool complex_plane = false;
  std::vector<Series> series{};
  std::array<int, 2> size{880, 440};  ///< In pixels. The complex plane has a size of its own.
  std::string y_label = "y";
  bool from_zero = false;            ///< The y axis shows 0, so that a small ripple looks small.
  std::vector<std::string> lanes{};  ///< Names for y = 0, 1, 2 and so on, in place of a scale.
};

enum class Canvas { text, svg };

/// Throws std::runtime_error if gnuplot is missing or fails.
std::string draw(const Plot& plot, Canvas canvas);

}  // namespace toolkit
