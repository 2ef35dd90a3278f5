// MPSolve, as a peer (all roots to 53 bits, on one thread) and as the judge.

#include "../contender.hpp"

#include <mps/mps.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

// What `mpsolve -j` calls. The library exports it, but its header is not installed.
extern "C" void mps_thread_pool_set_concurrency_limit(mps_context*, mps_thread_pool*, unsigned int);

namespace bench {
namespace {

constexpr long peer_bits = 53;
constexpr long judge_bits = 80;

/// The nearest double, and what is left.
std::pair<double, double> split(mpf_t x) {
  const double truncated = mpf_get_d(x);
  if (!std::isfinite(truncated)) return {truncated, 0};
  mpf_t rest;
  mpf_init2(rest, judge_bits);
  mpf_set_d(rest, truncated);
  mpf_sub(rest, x, rest);
  const double tail = mpf_get_d(rest);
  mpf_clear(rest);
  const double nearest = truncated + tail;
  return {nearest, tail - (nearest - truncated)};
}

/// As a rational. Given doubles, MPSolve 3.2.1 gets ill-conditioned roots of complex polynomials wrong.
void set_coefficient(mps_context* context, mps_monomial_poly* monomial, long power, Complex value) {
  mpq_t re;
  mpq_t im;
  mpq_inits(re, im, nullptr);
  mpq_set_d(re, value.real());
  mpq_set_d(im, value.imag());
  mps_monomial_poly_set_coefficient_q(context, monomial, power, re, im);
  mpq_clears(re, im, nullptr);
}

/// Keeps its context, and the thread pool in it, for as long as it can.
class Mpsolve {
 public:
  Mpsolve(mps_algorithm algorithm, long bits) : algorithm_(algorithm), bits_(bits) {}

  /// Empty if MPSolve reports an error.
  ExactRoots solve(const Workload& workload, std::size_t row) {
    std::size_t zeros = 0;  // MPSolve would drop these roots from its answer
    while (workload.coefficient(row, zeros) == 0.0) ++zeros;
    ExactRoots roots(zeros);
    if (zeros == workload.degree) return roots;

    const auto degree = static_cast<long>(workload.degree - zeros);
    mps_context* context = context_for(degree);
    mps_monomial_poly* monomial = mps_monomial_poly_new(context, degree);
    for (long k = 0; k <= degree; ++k) {
      set_coefficient(context, monomial, k, workload.coefficient(row, zeros + static_cast<std::size_t>(k)));
    }
    auto* polynomial = reinterpret_cast<mps_polynomial*>(monomial);
    mps_context_set_input_poly(context, polynomial);
    mps_context_set_input_prec(context, 0);  // the coefficients are exact
    mps_mpsolve(context);

    const bool failed = mps_context_has_errors(context);
    if (!failed) append_roots(roots, degree);
    mps_monomial_poly_free(context, polynomial);
    // In MPSolve 3.2.1 the classic algorithm corrupts the heap when it meets a used context.
    if (failed || algorithm_ == MPS_ALGORITHM_STANDARD_MPSOLVE) context_.reset();
    return failed ? ExactRoots{} : roots;
  }

 private:
  mps_context* context_for(long degree) {
    if (!context_ || mps_context_get_degree(context_.get()) != degree) {
      context_.reset(mps_context_new());
      mps_thread_pool_set_concurrency_limit(context_.get(), nullptr, 1);
      mps_context_select_algorithm(context_.get(), algorithm_);
      mps_context_set_output_goal(context_.get(), MPS_OUTPUT_GOAL_APPROXIMATE);
      mps_context_set_output_prec(context_.get(), bits_);
    }
    return context_.get();
  }

  void append_roots(ExactRoots& roots, long degree) const {
    mpc_t* values = nullptr;
    mps_context_get_roots_m(context_.get(), &values, nullptr);
    for (long i = 0; i < degree; ++i) {
      const auto [re, re_low] = split(mpc_Re(values[i]));
      const auto [im, im_low] = split(mpc_Im(values[i]));
      roots.push_back({{re, im}, {re_low, im_low}});
    }
    mpc_vclear(values, degree);
    std::free(values);
  }

  mps_algorithm algorithm_;
  long bits_;
  std::unique_ptr<mps_context, decltype(&mps_context_free)> context_{nullptr, mps_context_free};
};

/// On a few polynomials, with multiple roots or extreme ranges, the secular algorithm hangs or crashes.
/// So a child process tries the workload first, with many times the usual time for each row.
bool secular_finishes(const Workload& workload, long bits) {
  const pid_t child = fork();
  if (child == 0) {
    Mpsolve solver(MPS_ALGORITHM_SECULAR_GA, bits);
    for (std::size_t row = 0; row < workload.rows(); ++row) {
      alarm(static_cast<unsigned>(2 + workload.degree * workload.degree / 2000));
      solver.solve(workload, row);
    }
    std::_Exit(EXIT_SUCCESS);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("no process to try MPSolve in");
  return status == 0;
}

Entry peer(const char* name, mps_algorithm algorithm, std::size_t slow_above) {
  const auto make = [algorithm](const Workload& workload) {
    if (algorithm == MPS_ALGORITHM_SECULAR_GA && !secular_finishes(workload, peer_bits)) {
      throw std::runtime_error("MPSolve's secular algorithm hung or crashed");
    }
    return row_by_row(
        workload, [&workload, solver = Mpsolve(algorithm, peer_bits)](std::size_t row, Complex* out) mutable {
          const ExactRoots roots = solver.solve(workload, row);
          std::transform(roots.begin(), roots.end(), out, [](const ExactRoot& root) { return root.high; });
          return roots.empty() ? std::nullopt : Found(roots.size());
        });
  };
  return {.name = name,
          .for_real = make,
          .for_complex = make,
          .slow_above = slow_above,
          .judged_rows_only = true};
}

}  // namespace

Entries mpsolve_peers() {
  return {peer("mpsolve", MPS_ALGORITHM_SECULAR_GA, 1000),
          peer("mpsolve_classic", MPS_ALGORITHM_STANDARD_MPSOLVE, 50)};
}

std::vector<ExactRoots> mpsolve_reference(const Workload& workload) {
  // The classic algorithm is the second choice, since it now and then gets a multiple root wrong.
  Mpsolve solver(
      secular_finishes(workload, judge_bits) ? MPS_ALGORITHM_SECULAR_GA : MPS_ALGORITHM_STANDARD_MPSOLVE,
      judge_bits);
  std::vector<ExactRoots> reference(workload.rows());
  for (std::size_t row = 0; row < reference.size(); ++row) {
    reference[row] = solver.solve(workload, row);
    if (reference[row].empty()) throw std::runtime_error("MPSolve gave no reference roots");
  }
  return reference;
}

}  // namespace bench
