#pragma once

#include <rootnet/simd/isa.hpp>

#include <cfenv>
#include <type_traits>

namespace rootnet::detail::simd {

/// While it lives, arithmetic rounds to nearest, keeps subnormal numbers and never traps, as the error
/// bounds assume. Audio and graphics programs often run with other modes; those come back afterwards.
template <class Real>
class DefaultModes {
 public:
  DefaultModes() : changed_(!in_force()) {
    if (changed_) {
      std::fegetenv(&callers_);
      std::fesetenv(FE_DFL_ENV);
    }
  }
  ~DefaultModes() {
    if (changed_) std::fesetenv(&callers_);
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
};

}  // namespace rootnet::detail::simd
