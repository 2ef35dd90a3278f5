#pragma once

#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/core/status.hpp>
#include <rootnet/roots/batch_result.hpp>
#include <rootnet/roots/result.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <limits>

namespace rootnet::detail {

/// Where the router writes a run of a batch's rows. An array that the caller has left empty is replaced by
/// one spare row, with a stride of zero.
template <class Real>
class BatchSink {
 public:
  struct Outputs {
    Destination<Real> first;
    std::size_t degree;
    std::size_t radii_stride;
    std::size_t multiplicities_stride;
    std::size_t reports_stride;

    Destination<Real> operator[](std::size_t i) const {
      return {first.roots + i * degree, first.radii + i * radii_stride,
              first.multiplicities + i * multiplicities_stride, first.report + i * reports_stride};
    }
  };

  static constexpr std::size_t bytes(std::size_t n) {
    return n * (sizeof(Real) + sizeof(int)) + sizeof(Report) + 3 * Scratch::alignment;
  }

  BatchSink(const BatchOutput<Real>& output, std::size_t degree, std::size_t first, Scratch& scratch)
      : outputs_{
            {output.roots.data(), output.radii.empty() ? scratch.take<Real>(degree) : output.radii.data(),
             output.multiplicities.empty() ? scratch.take<int>(degree) : output.multiplicities.data(),
             output.reports.empty() ? scratch.take<Report>(1) : output.reports.data()},
            degree,
            output.radii.empty() ? 0 : degree,
            output.multiplicities.empty() ? 0 : degree,
            output.reports.empty() ? 0U : 1U} {
    outputs_.first = outputs_[first];
  }

  const Outputs& outputs() const { return outputs_; }

  /// That of the first row that did not converge.
  Status status() const { return status_; }

  /// Sets the multiplicities of these rows to 1.
  void expect_simple_roots(std::size_t first, std::size_t count) const {
    constexpr std::array ones{1, 1, 1, 1, 1, 1, 1, 1};
    int* next = outputs_[first].multiplicities;
    std::size_t left = std::max(count * outputs_.multiplicities_stride, outputs_.degree);
    for (; left >= ones.size(); left -= ones.size(), next += ones.size())
      std::memcpy(next, ones.data(), sizeof ones);
    std::fill_n(next, left, 1);
  }

  /// Notes the row's status, and marks the entries that it did not fill.
  void finish(std::size_t i) {
    const Destination<Real> out = outputs_[i];
    if (out.report->status != Status::converged && i < first_failure_) {
      first_failure_ = i;
      status_ = out.report->status;
    }
    for (auto k = static_cast<std::size_t>(out.report->degree); k < outputs_.degree; ++k) {
      const Real nan = std::numeric_limits<Real>::quiet_NaN();
      out.set(k, nan, nan, nan, 0);
    }
  }

  /// Gives the row no roots.
  void give_up(std::size_t i, Status status) {
    *outputs_[i].report = {.status = status};
    finish(i);
  }

  void skip(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) give_up(i, Status::cancelled);
  }

 private:
  Outputs outputs_;
  std::size_t first_failure_ = std::numeric_limits<std::size_t>::max();
  Status status_ = Status::converged;
};

}  // namespace rootnet::detail
