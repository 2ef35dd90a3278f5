#include <rootnet/neural.hpp>

#include <doctest/doctest.h>

TEST_CASE("pretrained seeds solve a cubic") {
  using namespace rootnet;
  const auto result = solve_dk(Polynomial<double>::from_ascending({-6, 11, -6, 1}), pretrained_seeds(3));
  CHECK(result.roots[2].real() == doctest::Approx(3));
}
