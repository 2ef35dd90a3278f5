// The collocation network in its published setting, five tanh units and ten training points, trained by
// three optimizers from twenty draws of the inner weights each.
//
//   collocation            prints errors, epochs and times
//   collocation FILE.gp    also writes a gnuplot script that plots the deviations to collocation.png

#include <rootnet/eigenproblem.hpp>
#include <rootnet/optimize.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <functional>
#include <numbers>
#include <ostream>
#include <sstream>
#include <vector>

namespace {

using namespace rootnet;
using std::numbers::pi;

constexpr std::uint64_t draws = 20;
constexpr double goal = 1e-5;  // for the eigenvalue's relative error
constexpr int training_points = 10;

/// A problem on [0, 1] with y = 0 at both ends, and its lowest mode.
struct Case {
  const char* name;
  std::function<double(double x, double y, double slope, double lambda)> f;
  double eigenvalue;
  std::function<double(double)> eigenfunction;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Writes two gnuplot data blocks: a fine grid that reaches outside the interval, and the training points.
void write_deviations(std::ostream& plot, const std::function<double(double)>& deviation) {
  for (int i = -60; i <= 460; ++i) plot << i / 400.0 << ' ' << deviation(i / 400.0) << '\n';
  plot << "\n\n";
  for (int i = 1; i + 1 < training_points; ++i) {
    const double x = i / (training_points - 1.0);
    plot << x << ' ' << deviation(x) << '\n';
  }
  plot << "\n\n";
}

/// Prints one row of medians. Returns whether all draws but one reached the goal.
template <class Optimizer>
bool compare(const Case& known, const char* trainer, std::ostream& plot) {
  const OdeEigenproblem problem{.f = known.f,
                                .normalisation = Normalisation::value_at(0.5, known.eigenfunction(0.5))};
  const Optimizer optimizer{.max_iterations = 5000, .target_cost = 1e-10};
  std::vector<double> errors, deviations, epochs, times;
  for (std::uint64_t seed = 1; seed <= draws; ++seed) {
    const CollocationNetwork network{.units = 5, .points = training_points, .seed = seed};
    const auto start = std::chrono::steady_clock::now();
    const auto solution = solve_collocation(problem, {.tolerance = goal, .network = network}, optimizer);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());

    const auto deviation = [&](double x) {
      return std::abs(solution.eigenfunction(x) - known.eigenfunction(x));
    };
    double largest = 0;
    for (int i = 1; i < 100; ++i) largest = std::max(largest, deviation(i / 100.0));
    deviations.push_back(largest);
    errors.push_back(std::abs(solution.eigenvalue / known.eigenvalue - 1));
    epochs.push_back(static_cast<double>(solution.epochs));
    if (seed == 1) write_deviations(plot, deviation);
  }
  const auto reached = std::ranges::count_if(errors, [](double error) { return error <= goal; });
  std::printf("  %-26s%12.1e%10td/20%12.1e%8.0f%8.1f\n", trainer, median(errors), reached, median(deviations),
              median(epochs), median(times));
  return reached + 1 >= std::ssize(errors);
}

constexpr const char* plot_commands = R"gnuplot(EOD
set terminal pngcairo size 1100, 440 font "sans,11" noenhanced
set output "collocation.png"
set multiplot layout 1, 2
set logscale y; set format y "%.0e"; set yrange [1e-10:1e-2]; set xrange [-0.15:1.15]
set xlabel "x (dots: training points; grey: outside the interval)"; set ylabel "|network - exact|"
set key top center
set style rectangle fillcolor rgb "#eeeeee" fillstyle solid noborder back
set object rectangle from graph 0, graph 0 to first 0, graph 1
set object rectangle from first 1, graph 0 to graph 1, graph 1
trainers = "Levenberg-Marquardt BFGS Bayesian"
do for [c = 0:1] {
  set title names[c + 1]
  plot for [t = 1:3] $deviations index 6 * c + 2 * t - 2 with lines linecolor t title word(trainers, t), \
       for [t = 1:3] $deviations index 6 * c + 2 * t - 1 with points linecolor t pointtype 7 notitle
}
unset multiplot
)gnuplot";

}  // namespace

int main(int argc, char** argv) try {
  const Case string{"y'' = -lambda y", [](double, double y, double, double lambda) { return -lambda * y; },
                    pi * pi, [](double x) { return std::sin(pi * x); }};
  const Case damped{"y'' = -2 y' - lambda y",
                    [](double, double y, double slope, double lambda) { return -2 * slope - lambda * y; },
                    1 + pi * pi, [](double x) { return std::exp(-x) * std::sin(pi * x); }};

  std::ostringstream plot;
  plot << "array names = [\"" << string.name << "\", \"" << damped.name << "\"]\n$deviations << EOD\n";
  bool right = true;
  for (const Case& known : {string, damped}) {
    std::printf("%-28s%12s%13s%12s%8s%8s\n", known.name, "lambda error", "within 1e-5", "y error", "epochs",
                "ms");
    right = compare<LevenbergMarquardt>(known, "Levenberg-Marquardt", plot) && right;
    right = compare<Bfgs>(known, "BFGS", plot) && right;
    right = compare<BayesianRegularization>(known, "Bayesian regularisation", plot) && right;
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
