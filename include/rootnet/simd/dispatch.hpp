#pragma once

#include <rootnet/simd/isa.hpp>

#include <type_traits>

namespace rootnet::detail::simd {

/// For a kernel that stays on registers of at most 32 bytes. That is faster if it cannot fill more, and
/// saves compiling another copy.
struct Narrow {};

/// For a kernel that also has a copy for AVX-512, which runs if this call is large enough to gain by it.
struct Wide {
  bool gains = true;
};

#if defined(ROOTNET_X86)

inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

inline bool has_avx512() {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
}

template <class Kernel>
ROOTNET_AVX512 [[gnu::flatten]] auto run_on_avx512(const Kernel& kernel) {
  return kernel(Avx512{});
}

template <class Kernel>
ROOTNET_AVX2 [[gnu::flatten]] auto run_on_avx2(const Kernel& kernel) {
  return kernel(Avx2{});
}

/// Few processors still need this copy, so it is made small rather than fast.
template <class Kernel>
ROOTNET_COLD auto run_on_sse2(const Kernel& kernel) {
  return kernel(Baseline{});
}

#endif

/// Calls `kernel(isa)` with the best instruction set of this processor. Whatever the kernel calls on
/// packs must be ROOTNET_INLINE, or it is compiled for the baseline and runs many times slower:
///
///     dispatch([&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA { using Floats = Pack<float, Isa>; ... }, Wide{});
template <class Kernel, class Width = Narrow>
auto dispatch(const Kernel& kernel, [[maybe_unused]] Width width = {}) {
#if !defined(ROOTNET_X86) || defined(ROOTNET_NO_AVX2)
  return kernel(Baseline{});
#else
#if !defined(ROOTNET_NO_AVX512)
  if constexpr (std::is_same_v<Width, Wide>) {
    if (width.gains && has_avx512()) return run_on_avx512(kernel);
  }
#endif
#if defined(__AVX2__) && defined(__FMA__)
  return run_on_avx2(kernel);
#else
  return has_avx2() ? run_on_avx2(kernel) : run_on_sse2(kernel);
#endif
#endif
}

}  // namespace rootnet::detail::simd
