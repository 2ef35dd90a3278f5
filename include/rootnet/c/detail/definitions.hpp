#pragma once

// The functions of <rootnet/rootnet.h>. Only <rootnet/src.hpp> includes this.

#include <rootnet/rootnet.h>
#include <rootnet/roots.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <limits>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace rootnet::detail::c {

inline rootnet_status to_c(Status status) { return static_cast<rootnet_status>(status); }

static_assert(ROOTNET_CONVERGED == static_cast<int>(Status::converged) &&
              ROOTNET_SWEEP_LIMIT == static_cast<int>(Status::sweep_limit) &&
              ROOTNET_OUT_OF_RANGE == static_cast<int>(Status::out_of_range) &&
              ROOTNET_INVALID_INPUT == static_cast<int>(Status::invalid_input) &&
              ROOTNET_RESOLUTION_LIMIT == static_cast<int>(Status::resolution_limit) &&
              ROOTNET_CANCELLED == static_cast<int>(Status::cancelled));

inline void require(const void* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string("rootnet: ") + name + " is a null pointer");
}

inline Options options_of(const rootnet_options* given) {
  Options options;
  if (given == nullptr) return options;
  if (given->threads < ROOTNET_ALL_CORES)
    throw std::invalid_argument("rootnet: " + std::to_string(given->threads) + " threads requested");
  options.threads =
      given->threads == ROOTNET_ALL_CORES ? 0 : static_cast<std::size_t>(std::max(given->threads, 1));
  if (given->backward_stable != 0) options.accuracy = Accuracy::backward_stable;
  options.tolerance = {given->relative_tolerance, given->absolute_tolerance};
  if (given->progress != nullptr) {
    options.progress = [given](const Progress& progress) {
      return given->progress(given->context, progress.done, progress.total) != 0;
    };
  }
  return options;
}

/// Runs `call(output, options)`, and turns an exception into a status and a message.
template <class Call>
rootnet_status guarded(const rootnet_output* output, const rootnet_options* options,
                       const Call& call) noexcept {
  if (output == nullptr) return ROOTNET_INVALID_ARGUMENT;
  const auto fail = [&](rootnet_status status, const char* cause) {
    if (output->message != nullptr) std::snprintf(output->message, ROOTNET_MESSAGE_SIZE, "%s", cause);
    return status;
  };
  if (output->message != nullptr) output->message[0] = '\0';
  try {
    // A program that was linked with -ffast-math takes subnormal numbers for zero.
    const simd::DefaultModes<double> modes;
    return to_c(call(*output, options_of(options)));
  } catch (const std::invalid_argument& error) {
    return fail(ROOTNET_INVALID_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ROOTNET_OUT_OF_MEMORY, "rootnet: out of memory");
  } catch (const std::exception& error) {
    return fail(ROOTNET_FAILED, error.what());
  } catch (...) {
    return fail(ROOTNET_FAILED, "rootnet: the progress callback threw an exception");
  }
}

/// The caller's array, or an empty one for a null pointer.
template <class T, class Stored>
std::span<T> array_of(Stored* values, std::size_t size) {
  return {reinterpret_cast<T*>(values), values == nullptr ? 0 : size};
}

template <class T>
StridedRows<T> checked_view(const rootnet_rows* rows, const rootnet_output& output) {
  require(rows, "`rows`");
  check_degree(rows->degree, NewtonPolygonSeeds{});
  if (rows->count > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T) / (rows->degree + 1))
    throw std::invalid_argument("rootnet: no memory can hold " + std::to_string(rows->count) + " rows");
  if (rows->count > 0) require(rows->first, "the array of coefficients");
  if (rows->count > 0 && rows->degree > 0) require(output.roots, "the array of roots");
  const T* const first = reinterpret_cast<const T*>(rows->first);
  if (rows->row_stride == 0 && rows->power_stride == 0)
    return {first, rows->count, static_cast<std::ptrdiff_t>(rows->degree + 1)};
  if (rows->power_stride == 0) throw std::invalid_argument("rootnet: a row_stride needs a power_stride too");
  return {first, rows->count, rows->row_stride, rows->power_stride};
}

template <class T>
std::span<const T> checked_row(const double* coefficients, std::size_t degree, const rootnet_output& output) {
  const rootnet_rows one{coefficients, 1, degree, 0, 0};
  return {checked_view<T>(&one, output).first, degree + 1};
}

/// Copies the result of a single call, and pads it as a batch would.
template <class Root, class Result>
Status copy_out(const Result& result, std::size_t degree, const Root& no_root, const rootnet_output& output) {
  const auto copy = [&]<class T>(const auto& values, auto* to, const T& padding) {
    const std::span<T> all = array_of<T>(to, degree);
    if (!all.empty()) std::fill(std::copy(values.begin(), values.end(), all.begin()), all.end(), padding);
  };
  copy(result.roots, output.roots, no_root);
  copy(result.radii, output.radii, std::numeric_limits<double>::quiet_NaN());
  copy(result.multiplicities, output.multiplicities, 0);
  if (output.counts != nullptr) *output.counts = static_cast<int>(result.roots.size());
  if (output.statuses != nullptr) *output.statuses = to_c(result.status);
  return result.status;
}

template <class T>
rootnet_status solve_one(const double* coefficients, std::size_t degree, const rootnet_output* to,
                         const rootnet_options* given) {
  return guarded(to, given, [&](const rootnet_output& output, const Options& options) {
    Roots<double> result;
    Workspace<stack_bytes> workspace;
    solve_into<Aberth>(result, checked_row<T>(coefficients, degree, output), NewtonPolygonSeeds{}, options,
                       workspace);
    const double nan = std::numeric_limits<double>::quiet_NaN();
    return copy_out(result, degree, std::complex(nan, nan), output);
  });
}

template <class T>
rootnet_status solve_many(const rootnet_rows* rows, const rootnet_output* to, const rootnet_options* given) {
  return guarded(to, given, [&](const rootnet_output& output, const Options& options) {
    const StridedRows<T> view = checked_view<T>(rows, output);
    const std::size_t size = view.count * rows->degree;
    std::vector<Report> reports(output.counts != nullptr || output.statuses != nullptr ? view.count : 0);
    const Status status = solve_batch_into(
        {array_of<std::complex<double>>(output.roots, size), array_of<double>(output.radii, size),
         array_of<int>(output.multiplicities, size), reports},
        view, rows->degree, options);
    for (std::size_t i = 0; i < reports.size(); ++i) {
      if (output.counts != nullptr) output.counts[i] = reports[i].degree;
      if (output.statuses != nullptr) output.statuses[i] = to_c(reports[i].status);
    }
    return status;
  });
}

inline rootnet_status real_roots_of_one(const double* coefficients, std::size_t degree, double low,
                                        double high, const rootnet_output* to, const rootnet_options* given) {
  return guarded(to, given, [&](const rootnet_output& output, const Options& options) {
    const auto p = Polynomial<double>::from_ascending(checked_row<double>(coefficients, degree, output));
    return copy_out(solve_real(p, low, high, options), degree, std::numeric_limits<double>::quiet_NaN(),
                    output);
  });
}

inline rootnet_status real_roots_of_many(const rootnet_rows* rows, double low, double high,
                                         const rootnet_output* to, const rootnet_options* given) {
  return guarded(to, given, [&](const rootnet_output& output, const Options& options) {
    const StridedRows<double> view = checked_view<double>(rows, output);
    const std::size_t size = view.count * rows->degree;
    std::vector<Status> statuses(output.statuses != nullptr ? view.count : 0);
    const Status status = real_roots_batch_into(
        {array_of<double>(output.roots, size), array_of<int>(output.counts, view.count),
         array_of<double>(output.radii, size), array_of<int>(output.multiplicities, size), statuses},
        view, rows->degree, low, high, options);
    std::transform(statuses.begin(), statuses.end(), output.statuses, to_c);
    return status;
  });
}

}  // namespace rootnet::detail::c

// NOLINTBEGIN(misc-definitions-in-headers): one file of a program includes this
extern "C" {

rootnet_status rootnet_solve(const double* coefficients, size_t degree, const rootnet_output* output,
                             const rootnet_options* options) {
  return rootnet::detail::c::solve_one<double>(coefficients, degree, output, options);
}

rootnet_status rootnet_solve_complex(const double* coefficients, size_t degree, const rootnet_output* output,
                                     const rootnet_options* options) {
  return rootnet::detail::c::solve_one<std::complex<double>>(coefficients, degree, output, options);
}

rootnet_status rootnet_solve_batch(const rootnet_rows* rows, const rootnet_output* output,
                                   const rootnet_options* options) {
  return rootnet::detail::c::solve_many<double>(rows, output, options);
}

rootnet_status rootnet_solve_complex_batch(const rootnet_rows* rows, const rootnet_output* output,
                                           const rootnet_options* options) {
  return rootnet::detail::c::solve_many<std::complex<double>>(rows, output, options);
}

rootnet_status rootnet_real_roots(const double* coefficients, size_t degree, double low, double high,
                                  const rootnet_output* output, const rootnet_options* options) {
  return rootnet::detail::c::real_roots_of_one(coefficients, degree, low, high, output, options);
}

rootnet_status rootnet_real_roots_batch(const rootnet_rows* rows, double low, double high,
                                        const rootnet_output* output, const rootnet_options* options) {
  return rootnet::detail::c::real_roots_of_many(rows, low, high, output, options);
}

const char* rootnet_status_name(rootnet_status status) {
  if (status == ROOTNET_INVALID_ARGUMENT) return "invalid_argument";
  if (status == ROOTNET_OUT_OF_MEMORY) return "out_of_memory";
  if (status == ROOTNET_FAILED) return "failed";
  return to_string(static_cast<rootnet::Status>(status)).data();
}
}
// NOLINTEND(misc-definitions-in-headers)
