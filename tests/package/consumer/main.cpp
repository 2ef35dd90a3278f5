// A program for Windows has these macros, whichever standard library it uses.
#include <algorithm>
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define small char
#define near
#define far

#include <rootnet/rootnet.hpp>

#if __has_include(<nlohmann/json.hpp>)
#include <rootnet/io.hpp>
#endif

#include <iostream>

static_assert(min(1, 2) + max(1, 2) == 3 && sizeof(small) == 1, "rootnet must give the macros back");

int main() {
  const auto p = rootnet::Polynomial<double>::from_ascending({-6, 11, -6, 1});
  const auto result = rootnet::solve_dk(p, rootnet::pretrained_seeds(3));
  std::cout << ROOTNET_VERSION_MAJOR << '.' << ROOTNET_VERSION_MINOR << '.' << ROOTNET_VERSION_PATCH;
  for (const auto& root : result.roots) std::cout << ' ' << root;
}
