// The promise, on exactly known roots. ROOTNET_PROPERTY_CASES sets the cases per number type, and
// ROOTNET_PROPERTY_SEED the seed.

#include <roots/judge.hpp>
#include <roots/known_roots.hpp>

#include <rootnet/roots.hpp>

#include <doctest/doctest.h>

#include <complex>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <string>

#if defined(__x86_64__) && defined(__GLIBC__)
#include <fpu_control.h>
#endif

namespace {

using namespace rootnet;

unsigned long setting(const char* name, unsigned long fallback) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : fallback;
}

template <class T>
std::string spelled_out(const Polynomial<T>& p) {
  std::ostringstream text;
  text << std::setprecision(std::numeric_limits<RealOf<T>>::max_digits10) << p;
  return text.str();
}

}  // namespace

#if defined(EVERY_NUMBER_TYPE)
#define NUMBER_TYPES double, float, long double, std::complex<double>, boost::multiprecision::cpp_bin_float_50
#else
#define NUMBER_TYPES double
#endif

#if defined(EVERY_NUMBER_TYPE) && defined(__x86_64__) && defined(__GLIBC__)
TEST_CASE("long double is right when the caller has cut the x87 unit to 53 bits") {
  fpu_control_t usual = 0;
  _FPU_GETCW(usual);
  const auto narrow = static_cast<fpu_control_t>((usual & ~_FPU_EXTENDED) | _FPU_DOUBLE);
  _FPU_SETCW(narrow);
  const auto result = solve(Polynomial<long double>::from_ascending({-1, 3}));
  _FPU_SETCW(usual);
  CHECK(test::fault(result, {{test::Reference(1) / 3}}) == "");
}
#endif

TEST_CASE_TEMPLATE("every disc holds its root", T, NUMBER_TYPES) {
  test::KnownRootsGenerator<T> generate(setting("ROOTNET_PROPERTY_SEED", 1));
  const unsigned long cases = setting("ROOTNET_PROPERTY_CASES", 2000);
  for (unsigned long index = 0; index < cases; ++index) {
    const test::KnownRoots<T> known = generate();
    const auto p = Polynomial<T>::from_ascending(known.coefficients);
    const Options options{.accuracy = index % 5 == 4 ? Accuracy::backward_stable : Accuracy::full};
    const test::Demands demands{.real_coefficients = !detail::is_complex<T>, .accuracy = options.accuracy};
    std::string problem;
    if (index % 3 == 0) {
      problem = test::fault(solve(p, options), known.roots, demands);
    } else if (index % 3 == 1) {
      problem = test::fault(solve_dk(p, CauchySeeds{}, options), known.roots, demands);
    } else {
      problem = test::fault(solve_batch(known.coefficients, p.degree(), options)[0], known.roots, demands);
    }
    CHECK_MESSAGE(problem.empty(), "case ", index, ": ", problem, ": ", spelled_out(p));
  }
}
