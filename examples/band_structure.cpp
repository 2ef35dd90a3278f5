// The energy bands of an electron in a one-dimensional crystal: the Kronig-Penney model, a row of square
// barriers. Each Bloch phase gives one energy per band, and the model's dispersion relation checks it.
//
//   band_structure            prints the bands and the gaps between them
//   band_structure FILE.gp    also writes a gnuplot script that plots them to band_structure.png

#include <rootnet/eigenproblem/solve_modes.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <fstream>
#include <numbers>
#include <sstream>
#include <vector>

namespace {

using std::numbers::pi;

// Lengths are in nanometres and energies in electronvolts.
constexpr double kinetic = 0.0380998;  // hbar^2 / (2 m)
constexpr double period = 0.5;
constexpr double barrier_width = 0.1;
constexpr double barrier_height = 8;
constexpr std::size_t bands = 4;
constexpr int steps = 40;  // from the centre of the Brillouin zone to its edge

/// The cosine of the Bloch phase that belongs to an energy.
double dispersion(double energy) {
  const std::complex outside = std::sqrt(std::complex(energy / kinetic));
  const std::complex inside = std::sqrt(std::complex((energy - barrier_height) / kinetic));
  const std::complex a = outside * (period - barrier_width);
  const std::complex b = inside * barrier_width;
  return std::real(std::cos(a) * std::cos(b) -
                   (outside / inside + inside / outside) / 2.0 * std::sin(a) * std::sin(b));
}

constexpr const char* plot_commands = R"gnuplot(
set terminal pngcairo size 640, 480 font "sans,11" noenhanced
set output "band_structure.png"
set title "Kronig-Penney bands (grey: gaps)"
set xlabel "Bloch phase / pi"; set ylabel "energy / eV"; set xrange [-1:1]; set yrange [0:*]; unset key
plot for [side = -1:1:2] for [band = 1:bands] $energies using (side * $1):(column(band + 1)) \
  with lines linewidth 2 linecolor band
)gnuplot";

}  // namespace

int main(int argc, char** argv) try {
  rootnet::SturmLiouville<double> crystal{
      .p = [](double) { return kinetic; },
      .q = [](double x) { return x < barrier_width ? barrier_height : 0; },
      .interval = {0, period}};
  std::vector<std::vector<double>> energies;
  std::ostringstream plot;
  plot << "bands = " << bands << "\n$energies << EOD\n";
  bool right = true;
  for (int step = 0; step <= steps; ++step) {
    const double phase = pi * step / steps;
    crystal.periodic = rootnet::Periodic{.bloch_phase = phase};
    const auto modes = rootnet::solve_modes(crystal, bands);
    if (modes.status != rootnet::Status::converged) return 1;
    plot << phase / pi;
    for (const double energy : energies.emplace_back(modes.eigenvalues)) {
      right = right && std::abs(dispersion(energy) - std::cos(phase)) < 1e-9;
      plot << ' ' << energy;
    }
    plot << '\n';
  }
  plot << "EOD\n";

  // A band has its edges at the centre and at the edge of the zone.
  double previous_top = 0;
  for (std::size_t band = 0; band < bands; ++band) {
    const auto [bottom, top] = std::minmax(energies.front()[band], energies.back()[band]);
    if (band > 0) {
      std::printf("  gap of %.4f eV\n", bottom - previous_top);
      plot << "set object rectangle from -1, " << previous_top << " to 1, " << bottom
           << " fillcolor rgb '#eeeeee' fillstyle solid noborder behind\n";
    }
    std::printf("band %zu: %.4f to %.4f eV\n", band, bottom, top);
    previous_top = top;
  }
  if (argc > 1 && !(std::ofstream(argv[1]) << plot.str() << plot_commands << std::flush)) {
    std::fprintf(stderr, "cannot write %s\n", argv[1]);
    return 1;
  }
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
