// The specialists, each with its default tolerance, which is far looser than ours.

#include "peers.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#if defined(BENCH_HAS_CY)
#include <cyPolynomial.h>
#endif
#if defined(BENCH_HAS_POSELIB)
#include <PoseLib/misc/sturm.h>
#endif

namespace real_bench {
namespace {

template <int Degree, class Real>
void add_peers([[maybe_unused]] std::vector<Peer<Real>>& peers) {
#if defined(BENCH_HAS_CY)
  peers.push_back({"cyPolynomial", [](const Job<Real>& job, Real* roots, int* counts) {
                     const bool whole = std::isinf(job.low);
                     for (std::size_t i = 0; i < job.size(); ++i, roots += Degree) {
                       const Real* const a = job.row(i).data();
                       counts[i] = whole ? cy::PolynomialRoots<Degree, Real>(roots, a)
                                         : cy::PolynomialRoots<Degree, Real>(roots, a, job.low, job.high);
                     }
                   }});
#endif
#if defined(BENCH_HAS_POSELIB)
  if constexpr (std::is_same_v<Real, double>) {
    peers.push_back({"PoseLib", [](const Job<Real>& job, Real* roots, int* counts) {
                       const auto outside = [&](double x) { return x < job.low || x > job.high; };
                       for (std::size_t i = 0; i < job.size(); ++i, roots += Degree) {
                         const int all = poselib::sturm::bisect_sturm<Degree>(job.row(i).data(), roots);
                         counts[i] = static_cast<int>(std::remove_if(roots, roots + all, outside) - roots);
                       }
                     }});
  }
#endif
}

template <class Real, int... Degrees>
std::vector<Peer<Real>> peers_among(std::size_t degree) {
  std::vector<Peer<Real>> peers;
  ((degree == Degrees ? add_peers<Degrees>(peers) : void()), ...);
  return peers;
}

}  // namespace

template <>
std::vector<Peer<double>> peers_for(std::size_t degree) {
  return peers_among<double, 2, 3, 4, 5, 6, 8, 10, 15, 20>(degree);
}

template <>
std::vector<Peer<float>> peers_for(std::size_t degree) {
  return peers_among<float, 3, 4, 5, 10>(degree);
}

void newton(const Job<double>& job, double* roots, int* counts) {
  for (std::size_t i = 0; i < job.size(); ++i) {
    const auto a = job.row(i);
    double x = 1;
    for (double step = 1; std::abs(step) > 1e-12;) {
      double value = 0;
      double slope = 0;
      for (std::size_t k = a.size(); k-- > 0;) {
        slope = slope * x + value;
        value = value * x + a[k];
      }
      step = value / slope;
      x -= step;
    }
    roots[i * job.degree] = x;
    counts[i] = 1;
  }
}

}  // namespace real_bench
