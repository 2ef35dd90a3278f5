// Calls each function of the C interface, and prints what is wrong.

#include <rootnet/rootnet.h>

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

#define CHECK(condition) (void)((condition) || (printf("line %d: %s\n", __LINE__, #condition), ++failures))

static double roots[12];
static double radii[6];
static int multiplicities[6];
static int counts[3];
static rootnet_status statuses[3];
static char message[ROOTNET_MESSAGE_SIZE];
static const rootnet_output all = {roots, radii, multiplicities, counts, statuses, message};

static int is_close(double x, double exact) { return fabs(x - exact) <= 4 * DBL_EPSILON * fabs(exact); }

static void check_single_calls(void) {
  const double p[] = {-2, 5, -4, 1, 0};  // (x - 1)^2 (x - 2)
  CHECK(rootnet_solve(p, 4, &all, NULL) == ROOTNET_CONVERGED && counts[0] == 3 && message[0] == 0);
  CHECK(is_close(roots[0], 1) && is_close(roots[2], 1) && is_close(roots[4], 2) && roots[5] == 0);
  CHECK(multiplicities[1] == 2 && multiplicities[2] == 1 && radii[2] <= 8 * DBL_EPSILON);
  CHECK(isnan(roots[6]) && isnan(radii[3]) && multiplicities[3] == 0);

  CHECK(rootnet_real_roots(p, 4, 1.5, INFINITY, &all, NULL) == ROOTNET_CONVERGED);
  CHECK(counts[0] == 1 && is_close(roots[0], 2) && isnan(roots[1]));

  const double q[] = {0, 2, -2, -1, 1, 0};  // (x - i) (x - 2)
  double _Complex z[2];
  const rootnet_output roots_alone = {.roots = (double*)z};
  CHECK(rootnet_solve_complex(q, 2, &roots_alone, NULL) == ROOTNET_CONVERGED);
  CHECK(is_close(cimag(z[0]), 1) && is_close(creal(z[1]), 2));

  const double typed[] = {0.01, -0.2, 1};
  const rootnet_options rounded = {.relative_tolerance = 1e-15};
  CHECK(rootnet_solve(typed, 2, &all, NULL) == ROOTNET_CONVERGED && multiplicities[0] == 1);
  CHECK(rootnet_solve(typed, 2, &all, &rounded) == ROOTNET_CONVERGED && multiplicities[0] == 2);
}

static int cancel(void* calls, size_t done, size_t total) {
  *(int*)calls += done <= total;
  return 0;
}

static void check_batches(void) {
  const double by_columns[] = {2, 0, 4, -3, 0, 0, 1, 0, 1};  // (x - 1) (x - 2), 0 and x^2 + 4
  const rootnet_rows rows = {by_columns, 3, 2, 1, 3};
  const rootnet_options every_core = {.threads = ROOTNET_ALL_CORES};
  CHECK(rootnet_solve_batch(&rows, &all, &every_core) == ROOTNET_INVALID_INPUT);
  CHECK(statuses[0] == ROOTNET_CONVERGED && statuses[1] == ROOTNET_INVALID_INPUT && counts[1] == 0 &&
        counts[2] == 2);
  CHECK(is_close(roots[2], 2) && isnan(roots[4]) && is_close(roots[9], -2) && is_close(roots[11], 2));

  CHECK(rootnet_real_roots_batch(&rows, 0, 1.5, &all, NULL) == ROOTNET_INVALID_INPUT);
  CHECK(counts[0] == 1 && is_close(roots[0], 1) && counts[2] == 0 && statuses[2] == ROOTNET_CONVERGED);

  const double linear[] = {0, 3, 1, 0, 4, 0, 0, 2};  // x + 3i and 2i x + 4
  const rootnet_rows dense = {.first = linear, .count = 2, .degree = 1};
  CHECK(rootnet_solve_complex_batch(&dense, &all, NULL) == ROOTNET_CONVERGED);
  CHECK(is_close(roots[1], -3) && is_close(roots[3], 2));

  int calls = 0;
  const rootnet_options impatient = {.progress = cancel, .context = &calls};
  CHECK(rootnet_solve_batch(&rows, &all, &impatient) == ROOTNET_CANCELLED && calls == 1);
}

static int is_refused(rootnet_status status, const char* cause) {
  return strcmp(rootnet_status_name(status), "invalid_argument") == 0 && strstr(message, cause) != NULL;
}

static void check_refusals(void) {
  const double p[] = {0, 1, NAN};
  const rootnet_output no_roots = {.message = message};
  const rootnet_options backwards = {.threads = -2};
  const rootnet_rows too_many = {.first = p, .count = (size_t)-1, .degree = 1};
  CHECK(is_refused(rootnet_solve(p, 0, &all, NULL), "the polynomial is zero"));
  CHECK(is_refused(rootnet_solve(p, 2, &all, NULL), "coefficient 2"));
  CHECK(is_refused(rootnet_solve(p, (size_t)-1, &all, NULL), "limit"));
  CHECK(is_refused(rootnet_solve(NULL, 1, &all, NULL), "coefficients is a null pointer"));
  CHECK(is_refused(rootnet_solve(p, 1, &no_roots, NULL), "roots is a null pointer"));
  CHECK(is_refused(rootnet_solve(p, 1, &all, &backwards), "-2 threads"));
  CHECK(is_refused(rootnet_real_roots(p, 1, 1, 0, &all, NULL), "not an interval"));
  CHECK(is_refused(rootnet_solve_batch(NULL, &all, NULL), "null pointer"));
  CHECK(is_refused(rootnet_solve_batch(&too_many, &all, NULL), "rows"));
  CHECK(rootnet_solve(p, 1, NULL, NULL) == ROOTNET_INVALID_ARGUMENT);
}

int main(void) {
  check_single_calls();
  check_batches();
  check_refusals();
  return failures != 0;
}
