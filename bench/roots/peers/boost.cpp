// Boost.Math's closed forms. Older releases have only the quadratic.

#include "../contender.hpp"

#include <boost/math/tools/roots.hpp>
#if __has_include(<boost/math/tools/quartic_roots.hpp>)
#include <boost/math/tools/cubic_roots.hpp>
#include <boost/math/tools/quartic_roots.hpp>
#define BENCH_HAS_BOOST_QUARTIC
#endif

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <tuple>

namespace bench {
namespace {

namespace tools = boost::math::tools;
using Row = std::span<const double>;

/// A closed form for real roots, which gives NaN in place of each complex one.
template <class Formula>
Entry real_form(std::size_t degree, Formula formula) {
  const auto make = [formula](const Workload& workload) {
    return row_by_row<double>(workload, [&workload, formula](std::size_t row, double* out) {
      std::size_t count = 0;
      for (const double root : formula(workload.row<double>(row))) {
        out[count] = root;
        count += !std::isnan(root);
      }
      return Found(count);
    });
  };
  return {.name = "boost_real",
          .for_real = make,
          .min_degree = degree,
          .max_degree = degree,
          .real_roots_only = true};
}

ContenderPtr complex_quadratic(const Workload& workload) {
  return row_by_row(workload, [&](std::size_t row, Complex* out) {
    const auto a = workload.row<Complex>(row);
    std::tie(out[0], out[1]) = tools::quadratic_roots(a[2], a[1], a[0]);
    return Found(2);
  });
}

}  // namespace

Entries boost_peers() {
  return {
      {.name = "boost", .for_complex = complex_quadratic, .min_degree = 2, .max_degree = 2},
      real_form(2,
                [](Row a) {
                  const auto [lower, upper] = tools::quadratic_roots(a[2], a[1], a[0]);
                  return std::array{lower, upper};
                }),
#ifdef BENCH_HAS_BOOST_QUARTIC
      real_form(3, [](Row a) { return tools::cubic_roots(a[3], a[2], a[1], a[0]); }),
      real_form(4, [](Row a) { return tools::quartic_roots(a[4], a[3], a[2], a[1], a[0]); }),
#endif
  };
}

}  // namespace bench
