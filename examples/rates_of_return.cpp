// Every internal rate of return of a cash flow. Newton's method, as in a spreadsheet, finds only one.

#include <rootnet/roots.hpp>

#include <cmath>
#include <iostream>
#include <limits>
#include <vector>

int main() try {
  using namespace rootnet;

  // A mine: dig, sell, clean up, sell the land. At a rate r, the final value is a polynomial in 1 + r.
  const std::vector<double> cash_flow{-1000, 3600, -4310, 1716};
  const auto growth_factors =
      real_roots(Polynomial<double>::from_descending(cash_flow), 0, std::numeric_limits<double>::infinity());
  for (const double growth : growth_factors) std::cout << "rate of return: " << 100 * (growth - 1) << "%\n";

  return growth_factors == RealRoots<double>{1.1, 1.2, 1.3} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
