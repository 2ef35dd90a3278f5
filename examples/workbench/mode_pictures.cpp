#include "mode_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace workbench {
namespace {

using Curve = std::vector<std::array<double, 2>>;
using Interval = std::array<double, 2>;

/// A half wave narrower than this many pixels merges with its neighbours.
constexpr std::size_t pixels_per_zero = 30;
/// More curves than this hide each other, so each gets a lane of its own.
constexpr std::size_t most_overlaid = 5;

Curve sample(const std::function<double(double)>& y, const Interval& interval, std::size_t count) {
  Curve curve;
  for (std::size_t k = 0; k < count; ++k) {
    const double x =
        std::lerp(interval[0], interval[1], static_cast<double>(k) / static_cast<double>(count - 1));
    curve.push_back({x, y(x)});
  }
  return curve;
}

/// Enough points to find the crests of a mode to half a percent, if its zeros are evenly spaced.
Curve survey(const toolkit::Mode& mode, const Interval& interval) {
  return sample(mode.eigenfunction, interval, 500 + 16 * mode.index);
}

/// The highest point of |y| between each two zeros.
Curve crests(const Curve& curve) {
  Curve found;
  for (std::size_t k = 0; k < curve.size(); ++k) {
    const std::array point{curve[k][0], std::abs(curve[k][1])};
    if (k == 0 || curve[k][1] * curve[k - 1][1] < 0) found.push_back(point);
    if (point[1] > found.back()[1]) found.back() = point;
  }
  return found;
}

/// The part of the interval that holds the middle `count` half waves.
Interval middle_waves(const Curve& peaks, std::size_t count, const Interval& whole) {
  if (peaks.size() <= count + 1) return whole;
  const std::size_t first = (peaks.size() - count - 1) / 2;
  return {peaks[first][0], peaks[first + count][0]};
}

void put_in_lanes(toolkit::Plot& plot) {
  constexpr double lane_share = 0.45;
  constexpr int lane_pixels = 34;
  for (toolkit::Series& series : plot.series) {
    double peak = 0;
    for (const auto& point : series.points) peak = std::fmax(peak, std::abs(point[1]));
    const auto lane = static_cast<double>(plot.lanes.size());
    for (auto& point : series.points) point[1] = lane + (peak > 0 ? lane_share * point[1] / peak : 0);
    plot.lanes.push_back(std::exchange(series.label, ""));
  }
  plot.size[1] = std::max(plot.size[1], lane_pixels * static_cast<int>(plot.lanes.size() + 3));
}

}  // namespace

void draw_modes(const toolkit::FoundModes& found, const std::array<std::optional<double>, 2>& view, int width,
                Answer& answer) {
  using toolkit::join;
  std::vector<toolkit::Mode> modes = found.modes;
  std::erase_if(modes, [](const toolkit::Mode& mode) { return mode.status != rootnet::Status::converged; });
  if (modes.empty()) return;

  const Interval& whole = found.interval;
  const std::size_t most_zeros = static_cast<std::size_t>(width) / pixels_per_zero;
  const bool chosen = view[0] || view[1], dense = modes.back().index > 2 * most_zeros;
  Interval shown{std::max(view[0].value_or(whole[0]), whole[0]),
                 std::min(view[1].value_or(whole[1]), whole[1])};
  if (!(shown[0] < shown[1])) {
    throw FieldError(view[0] ? "view_from" : "view_to",
                     join("the picture must show a part of x = ", whole[0], " to ", whole[1]));
  }
  if (dense && !chosen) shown = middle_waves(crests(survey(modes.back(), whole)), most_zeros, whole);

  const std::array size{width, std::max(width / 2, 320)};
  toolkit::Plot waves{.title = modes[0].imaginary_part ? "Real parts of the Bloch waves" : "Eigenfunctions",
                      .size = size};
  toolkit::Plot envelopes{
      .title = "Amplitudes", .size = size, .y_label = "|y| at its crests", .from_zero = true};
  for (const toolkit::Mode& mode : modes) {
    const std::string label = join("mode ", mode.index);
    waves.series.push_back(
        {label, toolkit::Style::curve, sample(mode.eigenfunction, shown, static_cast<std::size_t>(width))});
    const bool outermost = &mode == &modes.front() || &mode == &modes.back();
    if (dense && outermost)
      envelopes.series.push_back({label, toolkit::Style::curve, crests(survey(mode, whole))});
  }
  const bool in_lanes = modes.size() > (dense ? 1 : most_overlaid);
  if (in_lanes) put_in_lanes(waves);
  answer.draw(waves, join(shown == whole ? "From" : "A close-up, from", " x = ", shown[0], " to ", shown[1],
                          in_lanes ? ". Each mode is scaled to fill its lane." : "."));
  if (dense)
    answer.draw(envelopes, "The whole range holds too many waves to draw, so this joins their crests.");
}

}  // namespace workbench
