// rootnet's calls that take many polynomials.

#include "contender.hpp"

#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/roots/batch.hpp>

#include <complex>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {
namespace {

using namespace rootnet;

template <class T>
std::vector<T> coefficients_as(const Workload& workload) {
  const auto all = workload.all<std::conditional_t<std::is_same_v<T, Complex>, Complex, double>>();
  return std::vector<T>(all.begin(), all.end());
}

/// `solve_batch`, which allocates its result.
template <class T>
class FreshBatch final : public Contender {
 public:
  explicit FreshBatch(const Workload& workload)
      : coefficients_(coefficients_as<T>(workload)), degree_(workload.degree) {}

  void solve() override { batch_ = solve_batch(coefficients_, degree_); }

  std::optional<std::vector<Complex>> roots(std::size_t row) const override {
    const auto result = batch_[row];
    if (result.status != Status::converged) return std::nullopt;
    return std::vector<Complex>(result.roots.begin(), result.roots.end());
  }

 private:
  std::vector<T> coefficients_;
  std::size_t degree_;
  Batch<double> batch_;
};

/// `solve_batch_into` the same memory each time, asking for the roots and the reports.
template <class T, std::size_t Threads = 1>
class BatchInto final : public Contender {
 public:
  explicit BatchInto(const Workload& workload)
      : coefficients_(coefficients_as<T>(workload)),
        degree_(workload.degree),
        roots_(workload.rows() * degree_),
        reports_(workload.rows()) {}

  void solve() override {
    solve_batch_into({.roots = roots_, .reports = reports_}, coefficients_, degree_,
                     Options{.threads = Threads});
  }

  std::optional<std::vector<Complex>> roots(std::size_t row) const override {
    if (reports_[row].status != Status::converged) return std::nullopt;
    const auto found = std::span(roots_).subspan(row * degree_, degree_);
    return std::vector<Complex>(found.begin(), found.end());
  }

 private:
  std::vector<T> coefficients_;
  std::size_t degree_;
  std::vector<std::complex<typename Polynomial<T>::Real>> roots_;
  std::vector<Report> reports_;
};

template <class Call>
ContenderPtr make(const Workload& workload) {
  return std::make_unique<Call>(workload);
}

Entry batch_entry(const char* name, Factory for_real, Factory for_complex) {
  return {.name = name,
          .for_real = std::move(for_real),
          .for_complex = std::move(for_complex),
          .promised_error = full_accuracy};
}

}  // namespace

Entries batch_calls() {
  return {
      batch_entry("batch", make<FreshBatch<double>>, make<FreshBatch<Complex>>),
      batch_entry("batch_into", make<BatchInto<double>>, make<BatchInto<Complex>>),
      batch_entry("batch_2_threads", make<BatchInto<double, 2>>, make<BatchInto<Complex, 2>>),
      {.name = "batch_float",
       .for_real = make<BatchInto<float>>,
       .eps = std::numeric_limits<float>::epsilon(),
       .promised_error = full_accuracy},
  };
}

}  // namespace bench
