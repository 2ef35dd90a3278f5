#include "support.hpp"

#include <complex>

namespace rootnet::test {
namespace {

/// The eigenvalues of a uniform ring of length 1, for a phase from 0 to pi.
Function ring_eigenvalues(double phase) {
  return [=](double k) { return square(std::fmod(k, 2) == 0 ? k * pi + phase : (k + 1) * pi - phase); };
}

TEST_CASE("a uniform ring counts double eigenvalues twice, and splits them by the least phase") {
  for (const double phase : {0.0, 1e-12, 1e-8, 1e-4, 1.0, pi - 1e-9, pi}) {
    CAPTURE(phase);
    check_modes({.periodic = Periodic{phase}}, ring_eigenvalues(phase), {0, 21});
  }
  check_modes({.periodic = Periodic{-1 - 2 * pi}}, ring_eigenvalues(1));
  check_modes({.periodic = Periodic{}}, ring_eigenvalues(0), {1000, 3});
  // It is the flux that is periodic, though p differs between the ends.
  check_modes({.p = [](double x) { return 1 + x; },
               .w = [](double x) { return 1 / (1 + x); },
               .periodic = Periodic{1}},
              [](double k) { return ring_eigenvalues(1)(k) / square(std::numbers::ln2); });
}

TEST_CASE("Mathieu's equation, down to gaps that rounding closes") {
  const auto mathieu = [](double strength, double phase) {
    return Problem{.q = [=](double x) { return 2 * strength * std::cos(2 * x); },
                   .interval = {0.3, 0.3 + pi},
                   .periodic = Periodic{phase}};
  };
  const std::array even{-0.4551386041074136, 3.917024772998471, 4.371300982735086, 16.03297008140579,
                        16.03383234035951};
  const auto modes = solve_modes(mathieu(1, 0), 5);
  for (std::size_t k = 0; k < even.size(); ++k) CHECK(std::abs(modes.eigenvalues.at(k) - even[k]) < 1e-10);
  CHECK(modes.mixed == std::vector(5, false));

  // The first gap is 2 s wide, and the next s^3 / 32.
  constexpr double s = 1e-6;
  const std::array odd{1 - s - s * s / 8, 1 + s - s * s / 8, 9 + s * s / 16, 9 + s * s / 16};
  const auto narrow =
      check_modes(mathieu(s, pi), [&](double k) { return odd.at(static_cast<std::size_t>(k)); }, {0, 4});
  CHECK((narrow.mixed[2] && narrow.mixed[3]));
}

TEST_CASE("the Kronig-Penney model meets its dispersion relation") {
  static constexpr double height = 100;
  static constexpr double barrier = 0.2;
  const auto cosine_of_phase = [](double lambda) {
    const std::complex k = std::sqrt(std::complex(lambda));
    const std::complex r = std::sqrt(std::complex(lambda - height));
    return std::real(std::cos(k * (1 - barrier)) * std::cos(r * barrier) -
                     (k / r + r / k) / 2.0 * std::sin(k * (1 - barrier)) * std::sin(r * barrier));
  };
  for (const double phase : {0.0, 0.4, 2.5, pi}) {
    const auto modes = solve_modes(
        Problem{.q = [](double x) { return x < barrier ? height : 0; }, .periodic = Periodic{phase}}, 8);
    CHECK(modes.status == Status::converged);
    for (std::size_t k = 0; k < 8; ++k) {
      const double lambda = modes.eigenvalues.at(k);
      CHECK(std::abs(cosine_of_phase(lambda) - std::cos(phase)) < 1e-9);
      const double free = ring_eigenvalues(phase)(static_cast<double>(k));
      CHECK((free < lambda && lambda < free + 2 * height * barrier));
    }
  }
}

TEST_CASE("several cells of a deep lattice have the eigenvalues of one cell at several phases") {
  for (const double depth : {30.0, 86.0, 300.0}) {
    CAPTURE(depth);
    const auto q = [=](double x) { return depth * std::cos(3 * x + 2.3); };
    std::vector<double> levels;
    for (const double phase : {0.0, 2 * pi / 3, -2 * pi / 3}) {
      const Problem cell{.q = q, .interval = {0, 2 * pi / 3}, .periodic = Periodic{phase}};
      for (const double level : solve_modes(cell, 2, {.tolerance = 1e-13}).eigenvalues)
        levels.push_back(level);
    }
    std::ranges::sort(levels);
    const auto modes = solve_modes(Problem{.q = q, .interval = {0, 2 * pi}, .periodic = Periodic{}}, 6,
                                   {.tolerance = 1e-12});
    CHECK(modes.status == Status::converged);
    for (std::size_t k = 0; k < 6; ++k)
      CHECK(std::abs(modes.eigenvalues.at(k) - levels.at(k)) < 2e-12 * depth);
  }
}

TEST_CASE("Bloch waves are orthonormal, even where they are degenerate, and go on for ever") {
  for (const double phase : {0.0, 1e-13, 1.0, pi}) {
    CAPTURE(phase);
    const auto modes = solve_modes(Problem{.periodic = Periodic{phase}}, 5);
    CHECK(modes.is_complex() == (phase != 0 && phase != pi));
    for (std::size_t k = 0; k < 5; ++k) {
      const auto y = modes.bloch_wave(k);
      CHECK(std::abs(y(-2.7) - std::polar(1.0, -3 * phase) * y(0.3)) < 1e-12);
      CHECK(std::abs(y.derivative(1) - std::polar(1.0, phase) * y.derivative(0)) < 1e-4);
      for (std::size_t j = 0; j <= k; ++j) {
        const auto product = [&, z = modes.bloch_wave(j)](double x) { return std::conj(z(x)) * y(x); };
        CHECK(std::abs(integrate([&](double x) { return product(x).real(); }, {0, 1}, 60) - (j == k)) < 1e-8);
        CHECK(std::abs(integrate([&](double x) { return product(x).imag(); }, {0, 1}, 60)) < 1e-8);
      }
    }
  }
  const auto modes = solve_modes(Problem{.periodic = Periodic{1}}, 2);
  CHECK(std::abs(modes.bloch_wave(1)(0.3) - std::polar(1.0, 0.3 * (1 - 2 * pi))) < 1e-6);
  check_rejected([&] { (void)modes.eigenfunction(0); }, "complex");
}

}  // namespace
}  // namespace rootnet::test
