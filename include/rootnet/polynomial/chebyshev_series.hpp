#pragma once

// A Chebyshev series from a function.

#include <rootnet/core/detail/constants.hpp>
#include <rootnet/polynomial/detail/cosine_transform.hpp>
#include <rootnet/polynomial/series.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace rootnet {

struct ApproximationOptions {
  /// The error that is good enough, as a share of the function's largest value. 0 asks for all the digits
  /// that the function has.
  double tolerance = 0;
  /// The first sample has this many intervals or more. A feature that falls between all its points is missed.
  std::size_t min_samples = 64;
  /// No sample has more intervals than this. The series ends up with at most three quarters as many terms.
  std::size_t max_samples = 65'536;
};

namespace detail {

inline constexpr std::size_t most_samples = std::size_t{1} << 24;

template <class Real>
Real largest_size(std::span<const Real> values) {
  Real largest = 0;
  for (const Real value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// The Chebyshev coefficients of samples at cos(pi j / n), if they have died away. The samples are at most 1,
/// their points are off by up to `jitter`, and `error` gets the largest distance between them and the series.
template <class Real>
std::optional<std::vector<Real>> resolved_coefficients(const std::vector<Real>& samples, Real eps,
                                                       Real jitter, Real tolerance, Real& error) {
  const std::size_t n = samples.size() - 1;
  std::vector<Real> c = cosine_transform(samples);
  for (Real& term : c) term *= 2 / Real(n);
  const auto largest_from = [&](std::size_t k) { return largest_size<Real>(std::span(c).subspan(k)); };

  // A function with rounding errors of its own leaves a level floor of noise, where a kink leaves a slope.
  const Real tail = largest_from(n - n / 4);
  const bool level = largest_from(n / 3) <= 3 * tail;
  Real steepest = 0;
  for (std::size_t j = 0; j < n; ++j)
    steepest = std::max(steepest, std::abs(samples[j + 1] - samples[j]) * Real(n));
  const Real noise = std::clamp(2 * jitter * steepest, std::cbrt(eps * eps), std::cbrt(eps));
  const Real allowed = tolerance > 0 ? tolerance : level ? noise : 16 * eps;
  if (tail > allowed) return std::nullopt;

  std::vector<Real> dropped = c;
  const Real negligible = std::max({2 * tail, eps / 4, tolerance / Real(4 * n)});
  while (c.size() > 1 && std::abs(c.back()) <= negligible) c.pop_back();
  std::fill_n(dropped.begin(), c.size(), Real(0));
  error = largest_size<Real>(cosine_transform(dropped));
  c[0] /= 2;
  return error <= allowed ? std::optional(c) : std::nullopt;
}

}  // namespace detail

/// The Chebyshev series of f on [low, high], of the degree that its digits call for. f is sampled at ever
/// more Chebyshev points, both ends included, until the coefficients have died away and the series also fits
/// at other points. That is strong evidence and no proof: what is proved later is about the series. Throws
/// std::domain_error if f is not finite, and std::runtime_error if it does not resolve.
template <std::floating_point T = double, class Function>
ChebyshevSeries<T> chebyshev_series(const Function& f, std::type_identity_t<T> low,
                                    std::type_identity_t<T> high, const ApproximationOptions& options = {}) {
  using Real = std::common_type_t<T, double>;
  detail::check_domain(low, high);
  if (!(options.tolerance >= 0 && options.tolerance < 1))
    throw std::invalid_argument("rootnet: the tolerance of a series must be at least 0 and below 1");
  std::size_t n = 16;
  while (n < std::min(options.min_samples, detail::most_samples + 1)) n *= 2;
  if (n > options.max_samples || options.max_samples > detail::most_samples) {
    throw std::invalid_argument(
        "rootnet: a power of two from 16 to 16,777,216 must lie between min_samples and max_samples, and "
        "max_samples may be no larger");
  }

  const Real half = Real(high) / 2 - Real(low) / 2;
  const auto point = [&](Real t) {
    return std::abs(t) == 1 ? (t < 0 ? low : high) : std::clamp(T(Real(low) + half + half * t), low, high);
  };
  const auto sample = [&](T x) {
    const auto value = static_cast<Real>(f(x));
    if (std::isfinite(value)) return value;
    std::ostringstream message;
    message << "rootnet: the function is " << value << " at " << x;
    throw std::domain_error(message.str());
  };

  // A function in float has no more digits than that, whatever the series has.
  using Result = std::remove_cvref_t<decltype(f(low))>;
  const Real eps = std::max<Real>(std::numeric_limits<T>::epsilon(), std::numeric_limits<Result>::epsilon());
  const Real jitter = std::numeric_limits<T>::epsilon() * (std::max(-low, high) / half);
  const auto tolerance = static_cast<Real>(options.tolerance);
  for (std::vector<Real> samples; n <= options.max_samples; n *= 2) {
    std::vector<Real> finer(n + 1);
    for (std::size_t j = 0; j <= n; ++j) {
      const Real t = std::sin(detail::pi_v<Real> * (Real(0.5) - Real(j) / Real(n)));
      finer[j] = j % 2 == 0 && !samples.empty() ? samples[j / 2] : sample(point(t));
    }
    samples = finer;
    const Real size = std::max(detail::largest_size<Real>(samples), std::numeric_limits<Real>::min());
    for (Real& value : finer) value /= size;
    Real error = 0;
    auto c = detail::resolved_coefficients(finer, eps, jitter, tolerance, error);
    if (!c) continue;

    // A wave that is too fast for the sample looks like a slow one on it, but not elsewhere.
    const ChebyshevSeries<Real> scaled(*c, low, high);
    const Real allowed = std::max(tolerance, 16 * (error + eps * Real(c->size())));
    const auto fits = [&](double t) {
      return std::abs(scaled(point(t)) - sample(point(t)) / size) <= allowed;
    };
    if (!(fits(-0.8413) && fits(-0.3271) && fits(0.1187) && fits(0.7039))) continue;
    std::vector<T> terms;
    for (const Real term : *c) terms.push_back(static_cast<T>(term * size));
    return ChebyshevSeries<T>(terms, low, high);
  }
  std::ostringstream message;
  message << "rootnet: the function is not resolved on [" << low << ", " << high << "] by " << n / 2 + 1
          << " samples; split the domain at any kink or pole, or set a tolerance if the function is noisy";
  throw std::runtime_error(message.str());
}

}  // namespace rootnet
