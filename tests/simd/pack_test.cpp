#include <rootnet/core/random.hpp>
#include <rootnet/simd.hpp>

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <complex>
#include <numbers>

namespace {

namespace simd = rootnet::detail::simd;

template <class Kernel>
void on_every_instruction_set(const Kernel& kernel) {
  kernel(simd::OneLane{});
  kernel(simd::Baseline{});
  simd::dispatch(kernel, simd::Narrow{});
  simd::dispatch(kernel, simd::Wide{});
}

}  // namespace

TEST_CASE("masks and selection work lane by lane") {
  on_every_instruction_set([]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<float, Isa>;
    const std::array<float, 16> input{-1, 2, -3, 4, 5, -6, 7, -8, 1, 1, -2, 6, -4, 5, 2, -9};
    const P x = P::load(input.data());
    CHECK((x < 0).lanes() == (0b10010100'10100101U & ((1U << P::size) - 1)));
    CHECK(all(abs(x) > 0));
    CHECK(!any(x > 7));
    std::array<float, 16> output{};
    (select(x < 0, sqrt(x * x), 10) + where(x > 0, max(x, 3))).store(output.data());
    const std::array<float, 16> expected{1, 13, 3, 14, 15, 6, 17, 8, 13, 13, 2, 16, 4, 15, 13, 9};
    for (std::size_t lane = 0; lane < P::size; ++lane) CHECK(output[lane] == expected[lane]);
  });
}

TEST_CASE("product_residual is the exact error of a product") {
  on_every_instruction_set([]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    rootnet::Random random(1);
    for (int i = 0; i < 1000; ++i) {
      const double a = random.normal();
      const double b = random.normal();
      const volatile double product = a * b;
      CHECK(product_residual(P(a), P(b), P(-product))[0] == std::fma(a, b, -product));
    }
  });
}

TEST_CASE("elementary functions agree with the standard library") {
  on_every_instruction_set([]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<float, Isa>;
    rootnet::Random random(2);
    for (int i = 0; i < 1000; ++i) {
      const auto x = static_cast<float>(random.uniform(-8, 8));
      const float power = std::exp2(x);
      CHECK(std::abs(exp2(P(x))[0] / power - 1) < 1e-6);
      CHECK(std::abs(log2(P(power))[0] - x) < 2e-6);
      CHECK(std::abs(inverse_cube_root(P(power))[0] * std::cbrt(power) - 1) < 1e-6);
      CHECK(std::abs(rough_log2(P(power))[0] - x) < 0.09);
      const auto z = unit_vector(P(x));
      CHECK(std::abs(std::complex<double>(z.re[0], z.im[0]) - std::polar(1.0, 2 * std::numbers::pi * x)) <
            4e-6);
      CHECK(std::abs(std::remainder(turns_of(z * P(power))[0] - x, 1.0F)) < 3e-6);
    }
  });
}
