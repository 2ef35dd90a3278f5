#pragma once

#include <rootnet/simd/isa.hpp>

#include <cfenv>
#include <limits>

namespace rootnet::detail::simd {

/// While it lives, arithmetic rounds to nearest, keeps subnormal numbers and never traps, as the error
/// bounds assume. Audio and graphics programs often run with other modes; those come back afterwards.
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
  static bool in_force() {
#if defined(ROOTNET_X86)
    constexpr unsigned exception_flags = 0x3f;
    return (_mm_getcsr() & ~exception_flags) == _MM_MASK_MASK;
#else
    const volatile float smallest = std::numeric_limits<float>::denorm_min();
    return std::fegetround() == FE_TONEAREST && smallest + smallest != 0;
#endif
  }

  bool changed_;
  std::fenv_t callers_;
};

}  // namespace rootnet::detail::simd
