#pragma once

// The instruction sets, each with the few operations that vector extensions cannot spell.
// Operands go by reference: passing a 32-byte vector by value depends on the caller's flags.

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <type_traits>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "rootnet's proofs need IEEE arithmetic: compile without -ffast-math, or use <rootnet/rootnet.h>"
#endif
#if FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "rootnet's proofs need each double rounded as a double: compile with -msse2 -mfpmath=sse"
#endif
static_assert(sizeof 1.0 == sizeof(double),
              "rootnet needs double constants: drop -fsingle-precision-constant");

#if defined(__GNUC__)
#define ROOTNET_INLINE [[gnu::always_inline]] inline
#define ROOTNET_INLINE_LAMBDA __attribute__((always_inline))
#define ROOTNET_NOINLINE [[gnu::noinline]]
#define ROOTNET_COLD [[gnu::noinline, gnu::cold]]  // optimised for size, which compiles much faster
#else
#define ROOTNET_INLINE inline
#define ROOTNET_INLINE_LAMBDA
#define ROOTNET_NOINLINE
#define ROOTNET_COLD
#endif

#if defined(__GNUC__) && defined(__x86_64__) && !defined(ROOTNET_NO_SIMD)
#define ROOTNET_X86
#define ROOTNET_AVX2 [[gnu::target("avx2,fma")]]
#define ROOTNET_AVX512 [[gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw")]]
#include <immintrin.h>
#elif defined(__GNUC__) && defined(__aarch64__) && !defined(ROOTNET_NO_SIMD)
#define ROOTNET_NEON
#include <arm_neon.h>
#endif

namespace rootnet::detail::simd {

// Where the compiler may fuse a product into a sum by itself, we must do so explicitly.
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
inline constexpr bool compiler_has_fma = true;
#else
inline constexpr bool compiler_has_fma = false;
#endif

/// The most lanes in any pack. Arrays have this many spare items, so the last pack may overhang.
inline constexpr std::size_t max_lanes = 16;

/// One lane, for any compiler and any number type.
struct OneLane {
  static constexpr std::size_t bytes = 0;
  template <class T>
  static constexpr bool fuses = compiler_has_fma && (std::is_same_v<T, float> || std::is_same_v<T, double>);

  template <class T>
  static void fma(T& sum, const T& a, const T& b) {
    sum = std::fma(a, b, sum);
  }
  template <class T>
  static void sqrt(T& x) {
    using std::sqrt;
    x = sqrt(x);
  }
  template <class T>
  static void invert_roughly(T& x) {
    x = 1 / x;
  }
};

#if defined(ROOTNET_X86)

/// SSE2, which every x86-64 processor has.
struct Baseline {
  static constexpr std::size_t bytes = 16;
  template <class T>
  static constexpr bool fuses = compiler_has_fma;

#if defined(__FMA__)
  static void fma(__m128& sum, const __m128& a, const __m128& b) { sum = _mm_fmadd_ps(a, b, sum); }
  static void fma(__m128d& sum, const __m128d& a, const __m128d& b) { sum = _mm_fmadd_pd(a, b, sum); }
#endif
  static void sqrt(__m128& x) { x = _mm_sqrt_ps(x); }
  static void sqrt(__m128d& x) { x = _mm_sqrt_pd(x); }
  static void widen(__m128d& x, const float* from) { x = __m128d{from[0], from[1]}; }
  static void invert_roughly(__m128& x) { x = _mm_rcp_ps(x); }
  static void invert_roughly(__m128d& x) { x = 1 / x; }
  static int signs(const __m128& x) { return _mm_movemask_ps(x); }
  static int signs(const __m128d& x) { return _mm_movemask_pd(x); }
};

struct Avx2 {
  static constexpr std::size_t bytes = 32;
  template <class T>
  static constexpr bool fuses = true;

  ROOTNET_AVX2 static void fma(__m256& sum, const __m256& a, const __m256& b) {
    sum = _mm256_fmadd_ps(a, b, sum);
  }
  ROOTNET_AVX2 static void fma(__m256d& sum, const __m256d& a, const __m256d& b) {
    sum = _mm256_fmadd_pd(a, b, sum);
  }
  ROOTNET_AVX2 static void sqrt(__m256& x) { x = _mm256_sqrt_ps(x); }
  ROOTNET_AVX2 static void sqrt(__m256d& x) { x = _mm256_sqrt_pd(x); }
  ROOTNET_AVX2 static void widen(__m256d& x, const float* from) { x = _mm256_cvtps_pd(_mm_loadu_ps(from)); }
  ROOTNET_AVX2 static void invert_roughly(__m256& x) { x = _mm256_rcp_ps(x); }
  ROOTNET_AVX2 static void invert_roughly(__m256d& x) { x = 1 / x; }
  ROOTNET_AVX2 static void min(__m256& a, const __m256& b) { a = _mm256_min_ps(a, b); }
  ROOTNET_AVX2 static void min(__m256d& a, const __m256d& b) { a = _mm256_min_pd(a, b); }
  ROOTNET_AVX2 static void max(__m256& a, const __m256& b) { a = _mm256_max_ps(a, b); }
  ROOTNET_AVX2 static void max(__m256d& a, const __m256d& b) { a = _mm256_max_pd(a, b); }
  ROOTNET_AVX2 static int signs(const __m256& x) { return _mm256_movemask_ps(x); }
  ROOTNET_AVX2 static int signs(const __m256d& x) { return _mm256_movemask_pd(x); }
  // Compiled outside an AVX function, GCC would fill the lanes one at a time.
  ROOTNET_AVX2 static void fill(__m256& x, float value) { x = _mm256_set1_ps(value); }
  ROOTNET_AVX2 static void fill(__m256d& x, double value) { x = _mm256_set1_pd(value); }
  ROOTNET_AVX2 static void compress(__m256d& x, unsigned lanes) {
    // For each set of lanes, the 32-bit halves that they consist of, one to a hexadecimal digit.
    static constexpr int halves[] = {0,    0x10,   0x32,   0x3210,   0x54,   0x5410,   0x5432,   0x543210,
                                     0x76, 0x7610, 0x7632, 0x763210, 0x7654, 0x765410, 0x765432, 0x76543210};
    const __m256i order =
        _mm256_srlv_epi32(_mm256_set1_epi32(halves[lanes]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    x = _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(x), order));
  }
};

/// Its comparisons give one bit per lane, in registers of their own. Vector extensions cannot spell those
/// outside an AVX-512 function, so all that touches a mask is here. The `maskz` forms with every lane set
/// are the plain instructions, without a false warning of GCC 12.
struct Avx512 {
  static constexpr std::size_t bytes = 64;
  template <class T>
  static constexpr bool fuses = true;

  using Floats = __m512;
  using Doubles = __m512d;

  ROOTNET_AVX512 static void fma(Floats& sum, const Floats& a, const Floats& b) {
    sum = _mm512_fmadd_ps(a, b, sum);
  }
  ROOTNET_AVX512 static void fma(Doubles& sum, const Doubles& a, const Doubles& b) {
    sum = _mm512_fmadd_pd(a, b, sum);
  }
  ROOTNET_AVX512 static void sqrt(Floats& x) { x = _mm512_maskz_sqrt_ps(0xffff, x); }
  ROOTNET_AVX512 static void sqrt(Doubles& x) { x = _mm512_maskz_sqrt_pd(0xff, x); }
  ROOTNET_AVX512 static void widen(Doubles& x, const float* from) {
    x = _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(from));
  }
  ROOTNET_AVX512 static void invert_roughly(Floats& x) { x = _mm512_maskz_rcp14_ps(0xffff, x); }
  ROOTNET_AVX512 static void invert_roughly(Doubles& x) { x = _mm512_maskz_rcp14_pd(0xff, x); }
  ROOTNET_AVX512 static void invert_sqrt_roughly(Doubles& x) { x = _mm512_maskz_rsqrt14_pd(0xff, x); }
  ROOTNET_AVX512 static void fill(Floats& x, float value) { x = _mm512_set1_ps(value); }
  ROOTNET_AVX512 static void fill(Doubles& x, double value) { x = _mm512_set1_pd(value); }
  ROOTNET_AVX512 static void compress(Doubles& x, unsigned lanes) {
    x = _mm512_mask_compress_pd(x, static_cast<__mmask8>(lanes), x);
  }
  ROOTNET_AVX512 static void min(Floats& a, const Floats& b) { a = _mm512_maskz_min_ps(0xffff, a, b); }
  ROOTNET_AVX512 static void min(Doubles& a, const Doubles& b) { a = _mm512_maskz_min_pd(0xff, a, b); }
  ROOTNET_AVX512 static void max(Floats& a, const Floats& b) { a = _mm512_maskz_max_ps(0xffff, a, b); }
  ROOTNET_AVX512 static void max(Doubles& a, const Doubles& b) { a = _mm512_maskz_max_pd(0xff, a, b); }

  ROOTNET_AVX512 static __mmask16 less(const Floats& a, const Floats& b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
  }
  ROOTNET_AVX512 static __mmask8 less(const Doubles& a, const Doubles& b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
  }
  ROOTNET_AVX512 static __mmask16 at_most(const Floats& a, const Floats& b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
  }
  ROOTNET_AVX512 static __mmask8 at_most(const Doubles& a, const Doubles& b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
  }
  /// Sets x to `value` where the mask holds.
  ROOTNET_AVX512 static void blend(Floats& x, __mmask16 mask, const Floats& value) {
    x = _mm512_mask_mov_ps(x, mask, value);
  }
  ROOTNET_AVX512 static void blend(Doubles& x, __mmask8 mask, const Doubles& value) {
    x = _mm512_mask_mov_pd(x, mask, value);
  }
};

#elif defined(ROOTNET_NEON)

/// NEON, which every 64-bit Arm processor has.
struct Baseline {
  static constexpr std::size_t bytes = 16;
  template <class T>
  static constexpr bool fuses = true;

  using Floats [[gnu::vector_size(16)]] = float;
  using Doubles [[gnu::vector_size(16)]] = double;

  static void fma(Floats& sum, const Floats& a, const Floats& b) { sum = vfmaq_f32(sum, a, b); }
  static void fma(Doubles& sum, const Doubles& a, const Doubles& b) { sum = vfmaq_f64(sum, a, b); }
  static void sqrt(Floats& x) { x = vsqrtq_f32(x); }
  static void sqrt(Doubles& x) { x = vsqrtq_f64(x); }
  static void widen(Doubles& x, const float* from) { x = vcvt_f64_f32(vld1_f32(from)); }
  static void invert_roughly(Floats& x) { x = 1 / x; }
  static void invert_roughly(Doubles& x) { x = 1 / x; }
  static int signs(const Floats& x) {
    return static_cast<int>(vaddvq_u32(vreinterpretq_u32_f32(x) & uint32x4_t{1, 2, 4, 8}));
  }
  static int signs(const Doubles& x) {
    return static_cast<int>(vaddvq_u64(vreinterpretq_u64_f64(x) & uint64x2_t{1, 2}));
  }
};

#else

using Baseline = OneLane;

#endif

}  // namespace rootnet::detail::simd
