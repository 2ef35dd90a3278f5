// NIST's nonlinear regressions: our accuracy in random units, and our time beside Eigen's port of MINPACK and
// GSL's multifit_nlinear. The argument is a folder with NIST's .dat files.

#include "nist.hpp"

#include <rootnet/core/random.hpp>
#include <rootnet/optimize.hpp>

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <unsupported/Eigen/NonLinearOptimization>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <functional>
#include <vector>

namespace {

using namespace rootnet;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using nist::Problem;

/// Parameter i is NIST's times units_i.
struct Residuals {
  const Problem& problem;
  const VectorXd& units;

  [[nodiscard]] std::array<double, nist::max_parameters> plain(const VectorXd& x) const {
    std::array<double, nist::max_parameters> b{};
    std::transform(x.begin(), x.end(), units.begin(), b.begin(), std::divides());
    return b;
  }
  [[nodiscard]] VectorXd residuals(const VectorXd& x) const {
    VectorXd r(problem.rows());
    problem.residuals(plain(x).data(), r.data());
    return r;
  }
};

struct WithJacobian : Residuals {
  [[nodiscard]] MatrixXd jacobian(const VectorXd& x) const {
    MatrixXd j(problem.rows(), x.size());
    problem.jacobian(plain(x).data(), j.data(), 1, j.rows());
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (units[i] != 1) j.col(i) /= units[i];
    }
    return j;
  }
};

/// A run that claims to have converged elsewhere is checked by LM, which must find nothing lower nearby.
template <class Objective, class Optimizer>
void report_accuracy(const char* name, const std::vector<Problem>& problems, const Optimizer& optimizer) {
  constexpr int draws = 10;
  Random random(1);
  int runs = 0, solved = 0, elsewhere = 0, wrong = 0;
  double sum = 0, least = 11, least_of_errors = 11;
  for (const Problem& problem : problems) {
    for (std::size_t run = 0; run < 2 * draws; ++run, ++runs) {
      VectorXd units = problem.certified;
      for (double& unit : units) unit = std::pow(10, random.uniform(-30, 30));
      const Residuals scaled{problem, units};
      VectorXd x = problem.starts[run % 2].cwiseProduct(units);
      const Summary summary = optimizer.minimize(Objective{scaled}, x);
      const double digits = nist::digits(x.cwiseQuotient(units), problem.certified);
      sum += digits;
      if (!summary.converged()) continue;
      if (digits < 4) {
        const Summary again = LevenbergMarquardt{}.minimize(WithJacobian{scaled}, x);
        ++(again.converged() && again.cost > (1 - 1e-9) * summary.cost - 1e-26 ? elsewhere : wrong);
        continue;
      }
      ++solved;
      least = std::min(least, digits);
      const VectorXd errors = uncertainty_of(Objective{scaled}, x).standard_errors.cwiseQuotient(units);
      if (problem.name != "Lanczos1")
        least_of_errors = std::min(least_of_errors, nist::digits(errors, problem.standard_errors));
    }
  }
  std::printf("%-22s%5d/%d%11d%7d%13.1f%7.1f%17.1f\n", name, solved, runs, elsewhere, wrong, sum / runs,
              least, least_of_errors);
}

using Solver = std::function<void(const Problem&, bool jacobian, double tolerance, VectorXd& x)>;

void by_rootnet(const Problem& problem, bool jacobian, double tolerance, VectorXd& x) {
  const VectorXd units = VectorXd::Ones(x.size());
  const LevenbergMarquardt lm{.step_tolerance = tolerance};
  jacobian ? lm.minimize(WithJacobian{{problem, units}}, x) : lm.minimize(Residuals{problem, units}, x);
}

struct EigenFunctor {
  // NOLINTBEGIN(readability-identifier-naming): Eigen's names
  using Scalar = double;
  using InputType = VectorXd;
  using ValueType = VectorXd;
  using JacobianType = MatrixXd;
  enum { InputsAtCompileTime = Eigen::Dynamic, ValuesAtCompileTime = Eigen::Dynamic };
  // NOLINTEND(readability-identifier-naming)

  const Problem* problem;
  bool jacobian;

  [[nodiscard]] int values() const { return static_cast<int>(problem->rows()); }
  int operator()(const VectorXd& x, VectorXd& r) const {
    problem->residuals(x.data(), r.data());
    return 0;
  }
  int df(const VectorXd& x, MatrixXd& j) const {
    if (!jacobian) return Eigen::NumericalDiff<EigenFunctor>(*this).df(x, j);
    problem->jacobian(x.data(), j.data(), 1, j.rows());
    return 0;
  }
};

void by_eigen(const Problem& problem, bool jacobian, double tolerance, VectorXd& x) {
  EigenFunctor functor{&problem, jacobian};
  Eigen::LevenbergMarquardt<EigenFunctor> lm(functor);
  lm.parameters.maxfev = 100'000;
  lm.parameters.xtol = tolerance;
  lm.parameters.ftol = 0;
  lm.minimize(x);
}

Solver by_gsl(const gsl_multifit_nlinear_trs* method) {
  return [=](const Problem& problem, bool jacobian, double tolerance, VectorXd& x) {
    gsl_multifit_nlinear_parameters parameters = gsl_multifit_nlinear_default_parameters();
    parameters.trs = method;
    gsl_multifit_nlinear_fdf fdf{};
    fdf.n = problem.samples.size();
    fdf.p = static_cast<std::size_t>(x.size());
    fdf.params = const_cast<Problem*>(&problem);
    fdf.f = [](const gsl_vector* b, void* data, gsl_vector* r) {
      static_cast<const Problem*>(data)->residuals(b->data, r->data, static_cast<std::ptrdiff_t>(r->stride));
      return 0;
    };
    if (jacobian) {
      fdf.df = [](const gsl_vector* b, void* data, gsl_matrix* j) {
        static_cast<const Problem*>(data)->jacobian(b->data, j->data, static_cast<std::ptrdiff_t>(j->tda), 1);
        return 0;
      };
    }
    auto* work = gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &parameters, fdf.n, fdf.p);
    gsl_vector_view view = gsl_vector_view_array(x.data(), fdf.p);
    gsl_multifit_nlinear_init(&view.vector, &fdf, work);
    int reason = 0;
    gsl_multifit_nlinear_driver(10'000, tolerance, 0, 0, nullptr, nullptr, &reason, work);
    gsl_vector_memcpy(&view.vector, work->x);
    gsl_multifit_nlinear_free(work);
  };
}

/// The least of several times at the loosest tolerance that gives these digits, or 0 if none does.
double seconds_for(const Solver& solver, const Problem& problem, const VectorXd& start, bool jacobian,
                   double goal) {
  for (int decade = 2; decade <= 14; ++decade) {
    double least = HUGE_VAL;
    for (int repeat = 0; repeat < 7; ++repeat) {
      VectorXd x = start;
      const auto began = std::chrono::steady_clock::now();
      solver(problem, jacobian, std::pow(10.0, -decade), x);
      least =
          std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
      if (nist::digits(x, problem.certified) < goal) break;
      if (repeat == 6) return least;
    }
  }
  return 0;
}

/// Each peer is compared on the starts where both reach the goal.
void report_speed(const std::vector<Problem>& problems, bool jacobian, double goal) {
  const auto times_of = [&](const Solver& solver) {
    std::vector<double> times;
    for (const Problem& problem : problems) {
      for (const VectorXd& start : problem.starts)
        times.push_back(seconds_for(solver, problem, start, jacobian, goal));
    }
    return times;
  };
  const std::vector<double> ours = times_of(by_rootnet);
  const auto compare = [&](const char* name, const std::vector<double>& times) {
    double our_sum = 0, sum = 0, logarithms = 0;
    int count = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (times[i] == 0 || ours[i] == 0) continue;
      our_sum += ours[i];
      sum += times[i];
      logarithms += std::log(times[i] / ours[i]);
      ++count;
    }
    std::printf("  %-20s%8d%10.2f%13.2f%17.2f\n", name, count, 1e3 * sum, sum / our_sum,
                std::exp(logarithms / count));
  };
  std::printf("\n%2.0f digits, %-11s%8s%10s%13s%17s\n", goal, jacobian ? "Jacobian" : "differences", "starts",
              "ms", "total ratio", "geometric ratio");
  compare("rootnet", ours);
  compare("Eigen", times_of(by_eigen));
  compare("GSL", times_of(by_gsl(gsl_multifit_nlinear_trs_lm)));
  compare("GSL, accelerated", times_of(by_gsl(gsl_multifit_nlinear_trs_lmaccel)));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: bench_optimize FOLDER, which holds the .dat files of NIST's nonlinear regressions\n",
               stderr);
    return 2;
  }
  gsl_set_error_handler_off();
  const std::vector<Problem> problems = nist::read_all(argv[1]);
  std::printf("%-22s%9s%11s%7s%13s%7s%17s\n", "random units", "solved", "elsewhere", "wrong", "mean digits",
              "least", "standard errors");
  report_accuracy<WithJacobian>("LM", problems, LevenbergMarquardt{});
  report_accuracy<Residuals>("LM by differences", problems, LevenbergMarquardt{});
  report_accuracy<WithJacobian>("BFGS", problems, Bfgs{});
  report_speed(problems, true, 6);
  report_speed(problems, true, 9);
  report_speed(problems, false, 6);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
