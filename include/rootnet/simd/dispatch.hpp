#pragma once

#include <rootnet/simd/isa.hpp>

namespace rootnet::detail::simd {

#if defined(ROOTNET_X86)
template <class Kernel>
ROOTNET_AVX2 [[gnu::flatten]] auto run_on_avx2(const Kernel& kernel) {
  return kernel(Avx2{});
}
#endif

/// Calls `kernel(isa)` with the best instruction set of this processor. Whatever the kernel calls on
/// packs must be ROOTNET_INLINE, or it is compiled for the baseline and runs many times slower:
///
///     dispatch([&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA { using Floats = Pack<float, Isa>; ... });
template <class Kernel>
auto dispatch(const Kernel& kernel) {
#if !defined(ROOTNET_X86) || defined(ROOTNET_NO_AVX2)
  return kernel(Baseline{});
#elif defined(__AVX2__) && defined(__FMA__)
  return run_on_avx2(kernel);
#else
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_on_avx2(kernel);
  return kernel(Baseline{});
#endif
}

}  // namespace rootnet::detail::simd
