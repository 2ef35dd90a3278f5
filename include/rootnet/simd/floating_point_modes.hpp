#pragma once

#include <rootnet/simd/isa.hpp>

#include <cfenv>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <type_traits>

// MinGW's fesetenv sets the modes of the x87 unit alone, and doubles do not use that.
#if defined(__MINGW32__) && defined(__SSE2__)
#define ROOTNET_SETS_SSE_MODES
#include <xmmintrin.h>
#endif

namespace rootnet::detail::simd {

/// Refuses a build in which the compiler may bend IEEE arithmetic. Pragmas and some flags leave no macro to
/// test, so this tries what they would change, on values that the compiler cannot see.
ROOTNET_INLINE void require_ieee_arithmetic() {
  static const volatile double opaque[] = {5, 0x1p-60, std::numeric_limits<double>::infinity(),
                                           std::numeric_limits<double>::quiet_NaN()};
  const double five = opaque[0];
  const double tiny = opaque[1];
  const bool exact = (five + tiny) - five == 0 && five / 3 == 0x1.aaaaaaaaaaaabp0;
  if (!(exact && std::isinf(opaque[2]) && std::isnan(opaque[3]))) [[unlikely]] {
    throw std::logic_error(
        "rootnet's proofs need IEEE arithmetic: compile the files that include it without -ffast-math, "
        "its parts, or a pragma that turns them on");
  }
}

/// While it lives, arithmetic rounds to nearest, keeps subnormal numbers and never traps, as the error
/// bounds assume. Audio and graphics programs often run with other modes; those come back afterwards.
template <class Real>
class DefaultModes {
 public:
  DefaultModes() : changed_(!in_force()) {
    if (changed_) {
      std::fegetenv(&callers_);
#if defined(ROOTNET_SETS_SSE_MODES)
      callers_sse_ = _mm_getcsr();
      _mm_setcsr(_MM_MASK_MASK);
#endif
      std::fesetenv(FE_DFL_ENV);
    }
  }
  ~DefaultModes() {
    if (changed_) {
      std::fesetenv(&callers_);
#if defined(ROOTNET_SETS_SSE_MODES)
      _mm_setcsr(callers_sse_);
#endif
    }
  }
  DefaultModes(const DefaultModes&) = delete;
  DefaultModes& operator=(const DefaultModes&) = delete;

 private:
  /// A quick test that may say no in doubt.
  static bool in_force() {
#if defined(ROOTNET_X86)
    constexpr unsigned exception_flags = 0x3f;
    // Only long double uses the x87 unit, which has modes of its own.
    return !std::is_same_v<Real, long double> && (_mm_getcsr() & ~exception_flags) == _MM_MASK_MASK;
#else
    return false;
#endif
  }

  bool changed_;
  std::fenv_t callers_;
#if defined(ROOTNET_SETS_SSE_MODES)
  unsigned callers_sse_ = 0;
#endif
};

/// Stands at the start of every call that proves something.
template <class Real>
struct IeeeScope : DefaultModes<Real> {
  ROOTNET_INLINE IeeeScope() { require_ieee_arithmetic(); }
};

/// For a short computation from numbers to a number, which a compiler would feel free to move out of a scope.
/// It cannot see through this call.
template <class Real, class Body>
auto in_default_modes(const Body& body) {
  const IeeeScope<Real> modes;
  decltype(body()) (*const volatile call)(const Body&) = [](const Body& same) { return same(); };
  return call(body);
}

}  // namespace rootnet::detail::simd
