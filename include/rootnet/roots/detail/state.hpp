#pragma once

// What the stages of the pipeline work on.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/core/detail/scratch.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/roots/detail/disc.hpp>
#include <rootnet/roots/detail/input.hpp>
#include <rootnet/roots/detail/task.hpp>
#include <rootnet/roots/detail/team.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace rootnet::detail {

inline constexpr int double_digits = std::numeric_limits<double>::digits;

struct Goal {
  int digits = double_digits;          ///< Each radius ends below about 2^-digits |z|.
  int separation = digits;             ///< Distinct roots that agree to this many bits may share a disc.
  bool exact_multiplicities = false;   ///< Whether multiple roots must be told from close ones at any cost.
  bool in_machine_arithmetic = false;  ///< Then the roots that it cannot prove get true discs of any size.
  bool leave_clusters = false;         ///< Roots that double cannot tell apart then stay iterates.
  double relative_tolerance = 0;
  WideReal absolute_tolerance = 0;

  bool has_tolerance() const { return relative_tolerance > 0 || !absolute_tolerance.is_zero(); }
};

struct State;

/// What a polynomial shares with the factors that it is split into.
struct Job {
  void (*find_roots)(State&);  ///< The whole pipeline, for a stage that splits the polynomial.
  FirstStage first_stage;
  Team team;
  Report report{};
  bool has_shared_discs = false;     ///< Whether some roots were too close to be told apart.
  std::vector<GridPoint> centres{};  ///< Those of more digits than a Disc holds.

  bool is_stopped() const { return report.status != Status::converged || team.cancelled(); }

  /// The exact centre.
  ROOTNET_COLD GridPoint centre_of(const Disc& disc) const {
    if (disc.digits != Disc::no_digits) return centres[static_cast<std::size_t>(disc.digits)];
    const ComplexDouble& z = disc.centre.mantissa;
    const int lowest = std::min(odd_form(z.re.values).second, odd_form(z.im.values).second);
    return GridPoint::truncated(
        disc.centre, disc.centre.is_zero() ? 0 : lowest + disc.centre.blocks * WideComplex::block_bits);
  }

  ROOTNET_COLD Disc disc_about(const GridPoint& centre, const WideReal& radius) {
    centres.push_back(centre);
    return {centre.rounded(), radius, 1, static_cast<int>(centres.size() - 1)};
  }
};

/// The double nearest to z, or a huge one.
inline std::complex<double> position(const WideComplex& z) {
  if (z.blocks == 0) return {z.mantissa.re.values, z.mantissa.im.values};
  const double scale =
      two_to(static_cast<int>(std::clamp<std::int64_t>(z.blocks, -3, 3)) * WideComplex::block_bits);
  return {z.mantissa.re.values * scale, z.mantissa.im.values * scale};
}

/// By real part and then imaginary part, as far as double can tell.
ROOTNET_NOINLINE inline void sort_discs(std::span<Disc> discs) {
  std::sort(discs.data(), discs.data() + discs.size(), [](const Disc& x, const Disc& y) {
    const std::complex<double> a = position(x.centre);
    const std::complex<double> b = position(y.centre);
    return a.real() < b.real() || (a.real() == b.real() && a.imag() < b.imag());
  });
}

/// One polynomial whose first and last coefficients are not zero, with a disc for each root.
struct State {
  Job& job;
  Goal goal;
  Input input;
  std::span<Disc> discs;  ///< First the open ones, which are iterates, and then the certified ones.
  Scratch scratch;        ///< A stage borrows a copy.
  Terms terms = input.terms(scratch);
  std::size_t open = discs.size();
  bool is_seeded = false;       ///< Whether the open discs have centres yet.
  bool is_square_free = false;  ///< Whether that is known.

  std::size_t degree() const { return input.degree(); }
  std::span<Disc> iterates() const { return discs.first(open); }
  std::span<Disc> certified() const { return discs.subspan(open); }

  /// Takes in discs that hold open roots, each its own. For real coefficients, a disc above the axis brings
  /// its mirror image, one on it stands alone, and none may be below. Each takes the place of the nearest
  /// iterate.
  ROOTNET_NOINLINE void certify(std::span<const Disc> found) {
    const auto is_paired = [&](const Disc& disc) {
      return input.is_real() && disc.centre.mantissa.im.values > 0;
    };
    std::size_t count = found.size();
    for (const Disc& disc : found) count += is_paired(disc);
    if (count > open) throw std::logic_error("rootnet: more roots were proved than there are");
    if (count > 0 && count < open && is_seeded) {
      const bool is_sorted = open > 64;  // fewer are searched faster than sorted
      if (is_sorted) sort_discs(iterates());
      for (const Disc& disc : found) {
        retire_nearest(position(disc.centre), is_sorted);
        if (is_paired(disc)) retire_nearest(conj(position(disc.centre)), is_sorted);
      }
      std::size_t kept = 0;
      for (const Disc& iterate : iterates()) {
        if (iterate.multiplicity > 0) discs[kept++] = iterate;
      }
    }
    for (const Disc& disc : found) {
      discs[--open] = disc;
      if (is_paired(disc)) discs[--open] = mirrored(disc);
    }
  }

  /// The coefficients for evaluation in integers.
  ROOTNET_COLD PreciseHorner precise() const {
    std::vector<ComplexDyadic> a(degree() + 1);
    for (std::size_t k = 0; k < a.size(); ++k) a[k] = {input.exact(k, 0), input.exact(k, 1)};
    return PreciseHorner(std::move(a));
  }

 private:
  Disc mirrored(const Disc& disc) const {
    Disc image = disc;
    image.centre = conj(disc.centre);
    if (disc.digits != Disc::no_digits) image.digits = job.disc_about(conj(job.centre_of(disc)), 0).digits;
    return image;
  }

  /// Marks an iterate with multiplicity 0.
  void retire_nearest(const std::complex<double>& z, bool is_sorted) const {
    std::size_t nearest = 0;
    double least = std::numeric_limits<double>::infinity();
    // Returns false once the real parts alone are too far apart. No position is near the largest double.
    const auto look_at = [&](std::size_t i) {
      const std::complex<double> gap = position(discs[i].centre) - z;
      const double retired = (1 - discs[i].multiplicity) * std::numeric_limits<double>::max();
      const double distance = std::abs(gap.real()) + std::abs(gap.imag()) + retired;
      nearest = distance < least ? i : nearest;
      least = std::min(least, distance);
      return std::abs(gap.real()) <= least;
    };
    if (is_sorted) {
      const auto is_left = [&](const Disc& disc) { return position(disc.centre).real() < z.real(); };
      const auto start = static_cast<std::size_t>(
          std::partition_point(discs.data(), discs.data() + open, is_left) - discs.data());
      bool left = true;
      bool right = true;
      for (std::size_t k = 0; left || right; ++k) {
        right = right && start + k < open && look_at(start + k);
        left = left && k < start && look_at(start - 1 - k);
      }
    } else {
      for (std::size_t i = 0; i < open; ++i) look_at(i);
    }
    discs[nearest].multiplicity = 0;
  }
};

}  // namespace rootnet::detail
