// LAPACK on the companion matrix. It is Hessenberg already, so we balance it by scaling alone and go
// straight to the QR iteration, which saves the reduction that `geev` (NumPy's and MATLAB's way) does.

#include "../contender.hpp"

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

// Fortran passes the length of each string after the other arguments.
// NOLINTBEGIN(readability-identifier-naming): LAPACK's names
extern "C" {
void dgebal_(const char* job, const int* n, double* a, const int* lda, int* low, int* high, double* scale,
             int* info, std::size_t);
void zgebal_(const char* job, const int* n, bench::Complex* a, const int* lda, int* low, int* high,
             double* scale, int* info, std::size_t);
void dhseqr_(const char* job, const char* vectors, const int* n, const int* low, const int* high, double* h,
             const int* ldh, double* re, double* im, double* z, const int* ldz, double* work, const int* size,
             int* info, std::size_t, std::size_t);
void zhseqr_(const char* job, const char* vectors, const int* n, const int* low, const int* high,
             bench::Complex* h, const int* ldh, bench::Complex* w, bench::Complex* z, const int* ldz,
             bench::Complex* work, const int* size, int* info, std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace bench {
namespace {

template <class T>
class CompanionQr {
 public:
  explicit CompanionQr(const Workload& workload)
      : workload_(workload),
        matrix_(workload.degree * workload.degree),
        work_(work_per_root * workload.degree),
        scale_(workload.degree),
        re_(workload.degree),
        im_(workload.degree) {}

  Found operator()(std::size_t row, Complex* out) {
    const std::size_t degree = workload_.degree;
    const auto a = workload_.row<T>(row);
    std::fill(matrix_.begin(), matrix_.end(), T(0));
    for (std::size_t column = 0; column < degree; ++column) {
      matrix_[column * degree] = -a[degree - 1 - column] / a[degree];
      if (column + 1 < degree) matrix_[column * degree + column + 1] = 1;
    }

    const int n = static_cast<int>(degree);
    const int size = static_cast<int>(work_.size());
    int low = 0;
    int high = 0;
    int info = 0;
    if constexpr (std::is_same_v<T, Complex>) {
      zgebal_("S", &n, matrix_.data(), &n, &low, &high, scale_.data(), &info, 1);
      zhseqr_("E", "N", &n, &low, &high, matrix_.data(), &n, out, nullptr, &n, work_.data(), &size, &info, 1,
              1);
    } else {
      dgebal_("S", &n, matrix_.data(), &n, &low, &high, scale_.data(), &info, 1);
      dhseqr_("E", "N", &n, &low, &high, matrix_.data(), &n, re_.data(), im_.data(), nullptr, &n,
              work_.data(), &size, &info, 1, 1);
      for (std::size_t i = 0; i < degree; ++i) out[i] = {re_[i], im_[i]};
    }
    return info == 0 ? Found(degree) : std::nullopt;
  }

 private:
  static constexpr std::size_t work_per_root = 11;  // what `hseqr` documents for its best speed

  const Workload& workload_;
  std::vector<T> matrix_;
  std::vector<T> work_;
  std::vector<double> scale_;
  std::vector<double> re_;
  std::vector<double> im_;
};

template <class T>
ContenderPtr companion_qr(const Workload& workload) {
  require_finite_companion(workload);
  return row_by_row(workload, CompanionQr<T>(workload));
}

}  // namespace

Entries lapack_peers() {
  return {{.name = "lapack", .for_real = companion_qr<double>, .for_complex = companion_qr<Complex>}};
}

}  // namespace bench
