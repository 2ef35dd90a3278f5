#pragma once

#include <rootnet/eigenproblem/solve_modes.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

namespace problems {

using Problem = rootnet::SturmLiouville<double>;
using std::numbers::pi;

inline constexpr double accuracy = 1e-11;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double largest_error(const std::vector<double>& values, const std::vector<double>& reference) {
  if (values.size() != reference.size()) return infinity;
  double largest = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    largest = std::max(largest, std::abs(values[k] - reference[k]) / std::max(1.0, std::abs(reference[k])));
  }
  return largest;
}

template <class Work>
double least_seconds(const Work& work, int runs = 7) {
  double least = infinity;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const auto result = work();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    [[maybe_unused]] const void* volatile escaped = &result;
  }
  return least;
}

inline double coffey_evans(double x) { return -60 * std::cos(2 * x) + 900 * std::pow(std::sin(2 * x), 2); }

inline double woods_saxon(double x) {
  const double t = std::exp((x - 7) / 0.6);
  return -50 * (1 - 5 * t / (3 * (1 + t))) / (1 + t);
}

inline const Problem string{};
inline const Problem mathieu{.q = [](double x) { return 2 * std::cos(2 * x); }, .interval = {0, pi}};
inline const Problem oscillator{.q = [](double x) { return x * x; }, .interval = {-10, 10}};
inline const Problem nucleus{.q = woods_saxon, .interval = {0, 15}};
inline const Problem triplets{.q = coffey_evans, .interval = {-pi / 2, pi / 2}};
inline const Problem euler{.p = [](double x) { return x * x; }, .interval = {1, std::numbers::e}};
inline const Problem layered{.p = [](double x) { return x < 0.3 ? 1 : 4; },
                             .w = [](double x) { return x < 0.3 ? 1 : 9; }};

struct Named {
  const char* name;
  Problem problem;
  bool is_normal_form = true;  ///< p = w = 1
};

/// Textbook problems on finite intervals.
inline const std::vector<Named> textbook{
    {"string", string},
    {"free string", {.interval = {0, pi}, .left = rootnet::Neumann{}, .right = rootnet::Neumann{}}},
    {"half-free string", {.right = rootnet::Neumann{}}},
    {"Robin string", {.left = {1, -1}, .right = {2, 1}}},
    {"Paine", {.q = [](double x) { return std::exp(x); }, .interval = {0, pi}}},
    {"Mathieu", mathieu},
    {"Coffey-Evans", triplets},
    {"oscillator", oscillator},
    {"double well", {.q = [](double x) { return x * x * (x * x - 10); }, .interval = {-6, 6}}},
    {"deep double well", {.q = [](double x) { return x * x * (x * x - 25); }, .interval = {-8, 8}}},
    {"Woods-Saxon", nucleus},
    {"Airy", {.q = [](double x) { return x; }, .interval = {0, 30}}},
    {"hydrogen, l = 1", {.q = [](double x) { return (2 / x - 1) / x; }, .interval = {0, 1500}}},
    {"Klotter",
     {.q = [](double x) { return 0.75 / (x * x); },
      .w = [](double x) { return 64 * pi * pi / (9 * std::pow(x, 6)); },
      .interval = {8.0 / 7, 8}},
     false},
    {"Euler-Cauchy", euler, false},
    {"two layers", layered, false}};

}  // namespace problems
