// Long polynomials that are widely scaled, have multiple roots or are ill-conditioned. Each is timed against
// a random polynomial of its degree.

#include <rootnet/core/random.hpp>
#include <rootnet/roots.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <functional>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace {

using Series = rootnet::Polynomial<double>;
using std::numbers::pi;

Series tabulated(std::size_t degree, const std::function<double(double)>& term) {
  std::vector<double> a(degree + 1);
  for (std::size_t k = 0; k <= degree; ++k) a[k] = term(static_cast<double>(k));
  return Series::from_ascending(a);
}

Series noise(std::size_t degree, const std::function<double(double)>& envelope) {
  rootnet::Random random(1);
  return tabulated(degree, [&](double k) { return random.normal() * envelope(k); });
}

Series power(const Series& p, int exponent) { return exponent == 1 ? p : power(p, exponent - 1) * p; }

Series monomial(std::size_t degree) {
  return tabulated(degree, [&](double k) { return k == static_cast<double>(degree) ? 1 : 0; });
}

/// A low-pass filter with a window of three cosine terms.
Series windowed_sinc(std::size_t order, double w0, double w1, double w2) {
  const auto n = static_cast<double>(order);
  return tabulated(order, [=](double k) {
    const double t = std::abs(k - n / 2);
    const double window = w0 + w1 * std::cos(2 * pi * t / n) + w2 * std::cos(4 * pi * t / n);
    return window * (t == 0 ? 0.3 : std::sin(0.3 * pi * t) / (pi * t));
  });
}

/// The impulse response of a Butterworth low-pass filter of order 4.
Series butterworth_response(std::size_t samples) {
  const double w = std::tan(0.05 * pi);
  std::vector<double> h(samples);
  h[0] = 1;
  for (const double damping : {2 * std::cos(pi / 8), 2 * std::cos(3 * pi / 8)}) {
    const std::vector<double> in = h;
    const auto past = [](const std::vector<double>& x, std::size_t k, std::size_t lag) {
      return k < lag ? 0 : x[k - lag];
    };
    for (std::size_t k = 0; k < samples; ++k) {
      h[k] = (w * w * (in[k] + 2 * past(in, k, 1) + past(in, k, 2)) - 2 * (w * w - 1) * past(h, k, 1) -
              (1 - damping * w + w * w) * past(h, k, 2)) /
             (1 + damping * w + w * w);
    }
  }
  return Series::from_ascending(h);
}

double best_seconds(const Series& p) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    if (solve(p).status != rootnet::Status::converged) throw std::runtime_error("a solve did not converge");
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

void report(const char* name, const Series& p) {
  const double seconds = best_seconds(p);
  const double random = best_seconds(noise(p.degree(), [](double /*k*/) { return 1; }));
  std::printf("| %s | %zu | %.1f | %.1f |\n", name, p.degree(), 1e3 * seconds, seconds / random);
}

}  // namespace

int main() try {
  std::puts("| Polynomial | Degree | ms | Times a random one |\n|---|---|---|---|");
  report("x^2000 - 1e250", monomial(2000) - 1e250);
  report("Random, with a_0 near 1e-200", noise(2000, [](double k) { return k == 0 ? 1e-200 : 1; }));
  report("The series 0.75^k", tabulated(2000, [](double k) { return std::pow(0.75, k); }));
  report("A Butterworth filter's impulse response", butterworth_response(3000));
  report("Random, with binomial variances", noise(2000, [](double k) {
           return std::exp((std::lgamma(2001) - std::lgamma(k + 1) - std::lgamma(2001 - k)) / 2);
         }));
  report("A boxcar to the fourth power", power(tabulated(500, [](double /*k*/) { return 1; }), 4));
  report("(x^20 - 1)^50", power(monomial(20) - 1, 50));
  report("(x^88 - 1)^56", power(monomial(88) - 1, 56));
  report("A Hamming filter convolved with itself", power(windowed_sinc(1000, 0.54, 0.46, 0), 2));
  report("A Blackman filter", windowed_sinc(4000, 0.42, 0.5, 0.08));
  report("A Gaussian window over 8 deviations each way",
         tabulated(2000, [](double k) { return std::exp(-32 * std::pow(k / 1000 - 1, 2)); }));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
