// Compiles in a moment, yet needs C++20, threads, and the include paths of rootnet, Boost and Eigen.

#include <rootnet/core/parallel.hpp>
#include <rootnet/version.hpp>

#include <cstdio>

static_assert(__cplusplus > 201703L);
#if !__has_include(<Eigen/Core>) || !__has_include(<boost/multiprecision/cpp_int.hpp>)
#error "the dependencies of rootnet are not on the path"
#endif

int main() {
  rootnet::detail::parallel_for(2, 2, [](std::size_t /*task*/, std::size_t /*thread*/) {});
  std::printf("%d.%d.%d", ROOTNET_VERSION_MAJOR, ROOTNET_VERSION_MINOR, ROOTNET_VERSION_PATCH);
}
