#include "plot.hpp"

#include "text.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <stdexcept>

extern char** environ;

namespace toolkit {
namespace {

struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  double centre() const { return low <= high ? low / 2 + high / 2 : 0; }
  double reach() const { return low <= high ? high / 2 - low / 2 : 0; }
};

bool is_finite(const std::array<double, 2>& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]);
}

std::string ranges(const Plot& plot) {
  std::array<Extent, 2> extents;
  if (plot.from_zero) extents[1] = {0, 0};
  for (const Series& series : plot.series) {
    for (const auto& point : series.points) {
      if (series.style == Style::trail || !is_finite(point)) continue;
      for (const std::size_t axis : {0U, 1U}) {
        extents[axis] = {std::min(extents[axis].low, point[axis]), std::max(extents[axis].high, point[axis])};
      }
    }
  }
  std::string commands;
  for (const std::size_t axis : {0U, 1U}) {
    const double centre = extents[axis].centre();
    double reach =
        plot.complex_plane ? std::max(extents[0].reach(), extents[1].reach()) : extents[axis].reach();
    // gnuplot cannot divide an axis that is only rounding errors long.
    if (reach <= 1e-9 * std::abs(centre)) reach = centre == 0 ? 1 : std::abs(centre) / 2;
    if (plot.complex_plane || axis == 1) reach *= 1.12;
    commands += join("set ", "xy"[axis], "range [", exact_text(centre - reach), ':',
                     exact_text(centre + reach), "]\n");
  }
  return commands;
}

/// Within single quotes gnuplot substitutes nothing.
std::string literal(const std::string& label) { return '\'' + printable(replaced(label, "'", "''")) + '\''; }

std::string appearance(Style style, std::size_t index, Canvas canvas) {
  if (canvas == Canvas::text) return style == Style::curve ? "lines" : "points pointtype '*'";
  constexpr std::array colours{"1f5fa8", "c8372d", "2a8a4a", "d98a12",
                               "7a4aa8", "1a9aa8", "8a5a3a", "555555"};
  if (style == Style::curve)
    return join("lines linewidth 2 linecolor '#", colours[index % colours.size()], '\'');
  if (style == Style::trail) return "lines linecolor '#8fb0d6'";
  if (style == Style::rings) return "points pointtype 6 pointsize 1.2 linecolor '#1f5fa8'";
  return "points pointtype 7 pointsize 0.7 linecolor '#c8372d'";
}

std::string axes(const Plot& plot) {
  constexpr int narrow = 600;  // pixels
  if (plot.complex_plane)
    return "set size ratio -1\nset xlabel 'real' offset 0,0.4\nset ylabel 'imaginary'\nset key below samplen "
           "1\n";
  std::string text = plot.size[0] < narrow
                         ? "set xlabel 'x' offset 0,0.6\nset key below samplen 1\nset xtics rotate by -45\n"
                         : "set xlabel 'x'\nset key outside right\n";
  if (plot.lanes.empty()) return join(text, "set ylabel ", literal(plot.y_label), '\n');
  for (std::size_t k = 0; k < plot.lanes.size(); ++k)
    text += join(k == 0 ? "set ytics (" : ", ", literal(plot.lanes[k]), ' ', k);
  return join(text, ")\nset yrange [-0.6:", plot.lanes.size() - 1, ".6]\n");
}

std::string script(const Plot& plot, Canvas canvas) {
  std::string text = canvas == Canvas::text
                         ? "set terminal dumb nofeed noenhanced size 79,27 aspect 2,1\nset tics scale 0\n"
                         : join("set terminal svg noenhanced font 'sans-serif,13' background 'white' size ",
                                plot.complex_plane ? "380,410" : join(plot.size[0], ',', plot.size[1]),
                                "\nset grid linecolor '#bbbbbb'\n");
  text += join("set title ", literal(plot.title), '\n', ranges(plot), axes(plot), "plot NaN notitle");
  std::string data;
  for (std::size_t index = 0; const Series& series : plot.series) {
    if (std::ranges::none_of(series.points, is_finite)) continue;
    text += join(", '-' title ", literal(series.label), " with ", appearance(series.style, index++, canvas));
    for (const auto& point : series.points) {
      data += is_finite(point) ? exact_text(point[0]) + ' ' + exact_text(point[1]) + '\n' : "\n";
    }
    data += "e\n";
  }
  return text + '\n' + data;
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File temporary_file(const std::string& text = {}) {
  File file(std::tmpfile());
  if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw std::runtime_error(join("rootnet: cannot write a temporary file: ", std::strerror(errno)));
  }
  return file;
}

std::string contents(const File& file) {
  std::string text;
  std::array<char, 4096> chunk;
  const int descriptor = fileno(file.get());
  for (ssize_t size = 0; (size = pread(descriptor, chunk.data(), chunk.size(), std::ssize(text))) > 0;) {
    text.append(chunk.data(), static_cast<std::size_t>(size));
  }
  return text;
}

std::string run_gnuplot(const std::string& commands) {
  const std::array<File, 3> streams{temporary_file(commands), temporary_file(), temporary_file()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const File& file : streams) {
    posix_spawn_file_actions_adddup2(&actions, fileno(file.get()), stream++);
  }
  std::string program = "gnuplot";
  std::string no_startup_files = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), no_startup_files.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error(join("rootnet: plots need gnuplot: ", std::strerror(error)));
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("rootnet: gnuplot failed: " + contents(streams[2]));
  }
  return contents(streams[1]);
}

}  // namespace

std::string draw(const Plot& plot, Canvas canvas) {
  std::string picture = run_gnuplot(script(plot, canvas));
  picture.erase(picture.find_last_not_of(" \n") + 1);
  return picture + '\n';
}

}  // namespace toolkit
