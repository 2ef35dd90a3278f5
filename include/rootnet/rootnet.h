#ifndef ROOTNET_H
#define ROOTNET_H

// rootnet for C99, and for C++ that is older than C++20 or is built with -fno-exceptions or -ffast-math.
// Link the CMake target rootnet::c. The promises are those of the C++ calls of the same names.
//
// Coefficients ascend: the constant comes first. A complex number is two doubles, the real part first, as in
// `double _Complex` and std::complex<double>. Every call is safe from any thread, and keeps no pointer.

#include <rootnet/version.hpp>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C

/// Only ROOTNET_CONVERGED vouches for every value. After a negative status, only the message means anything.
typedef enum rootnet_status {
  ROOTNET_CONVERGED = 0,
  ROOTNET_SWEEP_LIMIT = 1,       ///< The iteration ran out of sweeps.
  ROOTNET_OUT_OF_RANGE = 2,      ///< A root is too large or too small for a double; the others are right.
  ROOTNET_INVALID_INPUT = 3,     ///< A row of a batch is all zeros, or holds a NaN or an infinity.
  ROOTNET_RESOLUTION_LIMIT = 4,  ///< The finest precision allowed was not enough.
  ROOTNET_CANCELLED = 5,         ///< The progress callback asked to stop.
  ROOTNET_INVALID_ARGUMENT = -1,
  ROOTNET_OUT_OF_MEMORY = -2,
  ROOTNET_FAILED = -3  ///< Anything else, such as a thread that could not start.
} rootnet_status;

enum { ROOTNET_ALL_CORES = -1, ROOTNET_MESSAGE_SIZE = 256 };

/// All zeros, or a null pointer in its place, gives the defaults.
typedef struct rootnet_options {
  int threads;          ///< 0 is the same as 1. Or ROOTNET_ALL_CORES.
  int backward_stable;  ///< Unless 0, keeps to machine arithmetic. Radii are true, but may be large.
  /// Each coefficient a may be off by relative |a| + absolute, and the discs hold for all such polynomials.
  /// Zeros at the top are dropped first, so they stay zero.
  double relative_tolerance;
  double absolute_tolerance;
  /// Called on the calling thread during a batch or a long solve. It returns 0 to cancel.
  int (*progress)(void* context, size_t done, size_t total);
  void* context;
} rootnet_options;

/// The caller's memory. All but `roots` may be null. Entries beyond a polynomial's count get NaN, and
/// multiplicity 0.
typedef struct rootnet_output {
  double* roots;             ///< `degree` roots per polynomial, sorted: complex, or real for the real roots.
  double* radii;             ///< One per root. Proved: the exact root is this close.
  int* multiplicities;       ///< One per root. An m-fold root stands m times.
  int* counts;               ///< One per polynomial: how many roots it got.
  rootnet_status* statuses;  ///< One per polynomial.
  char* message;             ///< ROOTNET_MESSAGE_SIZE bytes, for the cause of a negative status.
} rootnet_output;

/// Polynomials of one degree. Counted in real or in complex numbers, the coefficient of x^k in row i is
/// i * row_stride + k * power_stride beyond `first`. If both strides are 0, the rows stand back to back.
typedef struct rootnet_rows {
  const double* first;
  size_t count;
  size_t degree;
  ptrdiff_t row_stride;
  ptrdiff_t power_stride;
} rootnet_rows;

/// All roots of a polynomial with degree + 1 real or complex coefficients. Zeros at the top lower the count.
rootnet_status rootnet_solve(const double* coefficients, size_t degree, const rootnet_output* output,
                             const rootnet_options* options);
rootnet_status rootnet_solve_complex(const double* coefficients, size_t degree, const rootnet_output* output,
                                     const rootnet_options* options);

/// The same for many. Unless cancelled, they return the status of the first row that did not converge.
rootnet_status rootnet_solve_batch(const rootnet_rows* rows, const rootnet_output* output,
                                   const rootnet_options* options);
rootnet_status rootnet_solve_complex_batch(const rootnet_rows* rows, const rootnet_output* output,
                                           const rootnet_options* options);

/// Exactly the real roots on [low, high], for real coefficients. A bound may be infinite.
rootnet_status rootnet_real_roots(const double* coefficients, size_t degree, double low, double high,
                                  const rootnet_output* output, const rootnet_options* options);
rootnet_status rootnet_real_roots_batch(const rootnet_rows* rows, double low, double high,
                                        const rootnet_output* output, const rootnet_options* options);

/// Such as "converged" or "invalid_argument". The text lasts for ever.
const char* rootnet_status_name(rootnet_status status);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
