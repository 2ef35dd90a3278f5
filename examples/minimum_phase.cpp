// Makes a long linear-phase FIR filter minimum-phase: each zero outside the unit circle moves to its mirror
// image inside. That keeps the magnitude response, and removes most of the delay.
//
//   minimum_phase            prints what changed
//   minimum_phase FILE.gp    also writes a gnuplot script that plots zeros and taps to minimum_phase.png

#include <rootnet/roots.hpp>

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

using rootnet::Polynomial;
using std::numbers::pi;

constexpr double sample_rate = 48'000;  // in hertz
constexpr double cutoff = 400;
constexpr int half_length = 2048;

/// A low-pass filter of 4,097 taps under a Hamming window. The first tap multiplies the highest power of z.
Polynomial<double> low_pass() {
  constexpr double band = 2 * cutoff / sample_rate;
  std::vector<double> taps;
  for (int k = -half_length; k <= half_length; ++k) {
    const double x = pi * std::abs(k);
    taps.push_back((0.54 + 0.46 * std::cos(x / half_length)) * (k == 0 ? band : std::sin(band * x) / x));
  }
  return Polynomial<double>::from_descending(taps);
}

/// Divides by z - zero, and multiplies by 1 - conj(zero) z, which has the same modulus on the unit circle.
/// From the constant term up, the division is stable for a zero outside the circle.
void reflect(std::vector<std::complex<double>>& coefficients, const std::complex<double>& zero) {
  std::complex<double> previous = 0;
  for (std::complex<double>& a : coefficients) {
    const std::complex<double> quotient = (previous - a) / zero;
    a = quotient - std::conj(zero) * previous;
    previous = quotient;
  }
}

/// The time of the largest tap, in milliseconds.
double delay(const Polynomial<double>& filter) {
  const auto taps = filter.coefficients();
  return static_cast<double>(std::max_element(taps.rbegin(), taps.rend()) - taps.rbegin()) * 1000 /
         sample_rate;
}

constexpr const char* plot_commands = R"gnuplot(
set terminal pngcairo size 760, 620 font "sans,11" noenhanced
set output "minimum_phase.png"
set multiplot layout 2, 1
set title "Zeros near the passband, with the unit circle unrolled"; set key top right
set xlabel "angle, as a frequency / Hz"; set ylabel "|z|"; set xrange [-20:800]; set yrange [0.993:1.007]
plot $before with points pointtype 6 pointsize 1.1 linecolor rgb "#888888" title "linear phase", \
  $after with points pointtype 7 pointsize 0.5 linecolor rgb "#0060c0" title "minimum phase"
set title "Taps"; set xlabel "time / ms"; set ylabel "weight"; set xrange [0:85]; set autoscale y
plot $taps using 1:2 with lines linecolor rgb "#888888" title "linear phase", \
  $taps using 1:3 with lines linewidth 1.5 linecolor rgb "#0060c0" title "minimum phase"
unset multiplot
)gnuplot";

}  // namespace

int main(int argc, char** argv) try {
  const Polynomial<double> linear = low_pass();
  const auto zeros = rootnet::solve(linear);
  if (zeros.status != rootnet::Status::converged) return 1;

  // The stopband's zeros lie on the circle, and stay. The radii tell them from those that are proved outside.
  std::vector<std::complex<double>> reflected(linear.coefficients().begin(), linear.coefficients().end());
  int outside = 0;
  for (std::size_t i = 0; i < zeros.roots.size(); ++i) {
    if (rootnet::UnitCircle{}(zeros.roots[i], zeros.radii[i]) != rootnet::Stability::outside) continue;
    reflect(reflected, zeros.roots[i]);
    ++outside;
  }
  std::vector<double> taps(reflected.size());
  std::ranges::transform(reflected, taps.begin(), [](const std::complex<double>& a) { return a.real(); });
  auto minimum = Polynomial<double>::from_ascending(taps);
  if (minimum(1.0) < 0) minimum = -minimum;
  const auto new_zeros = rootnet::solve(minimum);
  if (new_zeros.status != rootnet::Status::converged) return 1;
  double largest = 0;
  for (const std::complex<double>& z : new_zeros.roots) largest = std::max(largest, std::abs(z));

  double change = 0;
  for (int hertz = 0; hertz <= sample_rate / 2; hertz += 7) {
    const std::complex<double> z = std::polar(1.0, 2 * pi * hertz / sample_rate);
    change = std::max(change, std::abs(std::abs(minimum(z)) - std::abs(linear(z))));
  }
  std::printf("%d of %d zeros moved inside the unit circle\n", outside, zeros.degree);
  std::printf("no new zero is over %.0e outside it\n", largest - 1);
  std::printf("the delay fell from %.1f to %.1f ms\n", delay(linear), delay(minimum));
  std::printf("the magnitude response changed by at most %.0e\n", change);

  if (argc > 1) {
    std::ostringstream data;
    const auto write_zeros = [&](const char* name, const rootnet::Roots<double>& result) {
      data << name << " << EOD\n";
      for (const std::complex<double>& z : result.roots)
        data << std::arg(z) * sample_rate / (2 * pi) << ' ' << std::abs(z) << '\n';
      data << "EOD\n";
    };
    write_zeros("$before", zeros);
    write_zeros("$after", new_zeros);
    data << "$taps << EOD\n";
    for (std::size_t k = 0, n = linear.degree(); k <= n; ++k)
      data << static_cast<double>(k) * 1000 / sample_rate << ' ' << linear[n - k] << ' ' << minimum[n - k]
           << '\n';
    if (!(std::ofstream(argv[1]) << data.str() << "EOD\n" << plot_commands << std::flush)) {
      std::fprintf(stderr, "cannot write %s\n", argv[1]);
      return 1;
    }
  }
  return change < 1e-9 && largest < 1 + 1e-9 && delay(minimum) < delay(linear) / 4 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
