// Says whether the check that starts every proof accepts the flags of this build.

#if defined(OFAST_PRAGMA)
#pragma GCC optimize("Ofast")
#endif

#include <rootnet/simd/floating_point_modes.hpp>

#include <cstdio>
#include <exception>

int main() try {
  const rootnet::detail::simd::IeeeScope<double> scope;
  std::puts("accepted");
} catch (const std::exception& error) {
  std::puts(error.what());
}
