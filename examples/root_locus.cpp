// The poles of a feedback loop round 1 / (s (s + 1) (s + 2)) as its gain rises. Each column is one branch.

#include <rootnet/roots.hpp>

#include <iomanip>
#include <iostream>

int main() try {
  using namespace rootnet;

  const auto open_loop = Polynomial<double>::from_roots({0, -1, -2});
  WarmStart poles{0.0, -1.0, -2.0};
  double critical_gain = 0;
  std::cout << std::fixed << std::setprecision(3);
  for (int step = 1; step <= 64; ++step) {
    const double gain = step / 8.0;
    const auto result = solve(open_loop + gain, poles);
    poles.assign(result.roots);

    const Stability verdict = stability(result, LeftHalfPlane{});
    if (verdict == Stability::boundary) critical_gain = gain;
    if (step > 4 && step % 8 != 0) continue;
    std::cout << "gain " << gain;
    for (const auto& pole : result.roots) std::cout << std::setw(18) << pole;
    std::cout << "  " << verdict << '\n';
  }

  return critical_gain == 6 ? 0 : 1;  // as Routh's criterion says
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
