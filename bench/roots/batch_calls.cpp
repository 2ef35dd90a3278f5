// rootnet's calls that take many polynomials.

#include "contender.hpp"

#include <rootnet/roots/batch.hpp>

#include <complex>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace bench {
namespace {

using namespace rootnet;

enum class Memory { fresh, reused };

/// `solve_batch` into fresh memory, or `solve_batch_into` the same memory each time.
template <class T>
class BatchCall final : public Contender {
 public:
  using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;
  using Stored = std::conditional_t<std::is_same_v<T, Complex>, Complex, double>;

  BatchCall(const Workload& workload, Memory memory, std::size_t threads)
      : coefficients_(workload.all<Stored>().begin(), workload.all<Stored>().end()),
        degree_(workload.degree),
        memory_(memory),
        options_{.threads = threads},
        batch_(workload.rows(), degree_) {}

  void solve(std::size_t /*rows*/) override {
    if (memory_ == Memory::fresh) {
      batch_ = solve_batch(coefficients_, degree_, options_);
    } else {
      solve_batch_into(batch_.storage(), coefficients_, degree_, options_);
    }
  }

  std::optional<std::vector<Complex>> roots(std::size_t row) const override {
    const auto result = batch_[row];
    if (result.status != Status::converged) return std::nullopt;
    return std::vector<Complex>(result.roots.begin(), result.roots.end());
  }

 private:
  std::vector<T> coefficients_;
  std::size_t degree_;
  Memory memory_;
  Options options_;
  Batch<Real> batch_;
};

template <class T>
Factory batch_call(Memory memory, std::size_t threads = 1) {
  return [=](const Workload& workload) { return std::make_unique<BatchCall<T>>(workload, memory, threads); };
}

Entry batch_entry(const char* name, Memory memory, std::size_t threads = 1) {
  return {.name = name,
          .for_real = batch_call<double>(memory, threads),
          .for_complex = batch_call<Complex>(memory, threads),
          .promised_error = full_accuracy};
}

}  // namespace

Entries batch_calls() {
  return {
      batch_entry("batch", Memory::fresh),
      batch_entry("batch_into", Memory::reused),
      batch_entry("batch_2_threads", Memory::reused, 2),
      {.name = "batch_float",
       .for_real = batch_call<float>(Memory::reused),
       .eps = std::numeric_limits<float>::epsilon(),
       .promised_error = full_accuracy},
  };
}

}  // namespace bench
