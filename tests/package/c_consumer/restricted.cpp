// Solves what lax arithmetic would get wrong: close roots, and subnormal coefficients.

#include <rootnet/rootnet.h>

#include <cstdio>

#if __cplusplus != 201703L || defined(__cpp_exceptions) || !defined(__FAST_MATH__)
#error "linking rootnet::c has changed this project's flags"
#endif

int main() {
  const double polynomials[][3] = {{1 - 0x1p-52, -2, 1}, {0x2p-1074, -0x3p-1074, 0x1p-1074}, {0, 0, 0}};
  for (const auto& p : polynomials) {
    double roots[4] = {};
    rootnet_output output{};
    output.roots = roots;
    const rootnet_status status = rootnet_solve(p, 2, &output, nullptr);
    std::printf("%s %.15g %.15g\n", rootnet_status_name(status), roots[0], roots[2]);
  }
}
