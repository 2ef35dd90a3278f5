// Draws the way from the seeds to the roots: seed_paths | gnuplot > docs/images/seed-paths.png

#include <rootnet/neural/pretrained_seeds.hpp>
#include <rootnet/roots/cauchy_seeds.hpp>
#include <rootnet/roots/textbook_durand_kerner.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace {

using namespace rootnet;

template <class Seeds>
void draw_panel(const std::string& name, const Polynomial<double>& p, const Seeds& seeds) {
  const int sweeps = textbook_durand_kerner(p, seeds).sweeps;
  std::cout << "$paths << END\n";
  for (std::size_t i = 0; i < p.degree(); ++i) {
    for (int sweep = 0; sweep <= sweeps; ++sweep) {
      const auto z = textbook_durand_kerner(p, seeds, {.max_sweeps = sweep}).roots[i];
      std::cout << z.real() << ' ' << z.imag() << '\n';
    }
    std::cout << '\n';
  }
  std::cout << "END\nset title \"" << name << ": " << sweeps << " sweeps\"\n"
            << "plot $paths with linespoints pt 7 ps 0.4 lc '#7a9cc6' title 'path',"
            << " '' every ::0::0 with points pt 6 ps 1.6 lw 2 lc '#d9731a' title 'seed',"
            << " '' every ::" << sweeps << " with points pt 7 ps 0.9 lc 'black' title 'root'\n";
}

}  // namespace

int main() try {
  constexpr std::size_t degree = 10;
  Random random(1);
  std::vector<double> coefficients(degree + 1);
  for (double& a : coefficients) a = random.uniform();
  const auto p = Polynomial<double>::from_ascending(coefficients);

  std::cout << "set terminal pngcairo size 1200, 440 font ',11'\nset multiplot layout 1, 3\nset size square\n"
               "set xrange [-3.6:3.6]\nset yrange [-3.6:3.6]\nset zeroaxis\nset key below\n";
  draw_panel("Cauchy's circle", p, CauchySeeds{});
  draw_panel("Newton polygon", p, NewtonPolygonSeeds{});
  draw_panel("Pretrained network", p, pretrained_seeds(degree));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
