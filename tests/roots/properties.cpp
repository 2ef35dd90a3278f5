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

TEST_CASE_TEMPLATE("every disc of a quadratic holds its root", T, NUMBER_TYPES) {
  if constexpr (std::is_floating_point_v<T>) {
    using test::Reference;
    using Limits = std::numeric_limits<T>;
    Random random(setting("ROOTNET_PROPERTY_SEED", 1));
    for (unsigned long index = 0; index < setting("ROOTNET_PROPERTY_CASES", 2000); ++index) {
      const int orders = index % 2 == 0 ? 3 : std::min(Limits::max_exponent / 3 - 2, 400);
      const auto draw = [&] {
        return static_cast<T>(random.normal()) / 3 *
               static_cast<T>(std::exp2(random.uniform(-orders, orders) / 2));
      };
      const T a = draw();
      const T b = index % 7 == 0 ? draw() * Limits::min() : draw() * draw();
      // Near a double root, at every distance down to the last digit.
      const T offset = static_cast<T>(random.normal() * std::exp2(-random.uniform(0, Limits::digits + 8)));
      const T c = index % 3 == 0 && index % 7 != 0 && orders == 3 ? b * b / (4 * a) * (1 + offset) : draw();

      const Reference h = Reference(b) / -2;
      const Reference discriminant = h * h - Reference(a) * c;
      const Reference root = sqrt(abs(discriminant));
      const Reference far = h < 0 ? h - root : h + root;
      const auto exact = discriminant > 0
                             ? std::vector<test::ExactRoot>{{far / a}, {c / far}}
                             : std::vector<test::ExactRoot>{{h / a, root / a}, {h / a, -root / a}};
      const auto p = Polynomial<T>::from_ascending({c, b, a});
      const std::string problem = test::fault(solve(p), exact);
      CHECK_MESSAGE(problem.empty(), problem, ": ", spelled_out(p));
    }
  }
}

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
