#pragma once

// The roots that the lanes could not prove, from their iterates to discs in the caller's number type.

#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/wide.hpp>
#include <rootnet/polynomial/detail/precise_horner.hpp>
#include <rootnet/roots/detail/lanes/proof.hpp>
#include <rootnet/roots/detail/stages/discs.hpp>
#include <rootnet/roots/detail/stages/refinement.hpp>
#include <rootnet/roots/detail/stages/wide_aberth.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/result.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace rootnet::detail {

template <class T>
class LastRoots {
 public:
  using Real = RealOf<T>;
  using W = Working<Real>;

  /// `points` starts with one iterate for each disc of `out`; this adds the proved roots after them.
  ROOTNET_COLD LastRoots(std::span<const T> a, std::span<Point> points, std::span<const Disc<W>> proved,
                         std::span<Disc<Real>> out, Report& report, Monitor& monitor)
      : a_(a), points_(points), proved_(proved), out_(out), report_(report), monitor_(monitor) {
    for (std::size_t k = 0; k < proved.size(); ++k) {
      const WideComplex z = to_wide(std::complex<W>(proved[k].re, proved[k].im));
      // Wider types are rounded on the way, to a double here and to far more digits as a node.
      points[out.size() + k] = {z, abs(z) * abs(to_wide(W(3 * std::numeric_limits<W>::epsilon())))};
    }
  }

  /// `settled` says that the iterates are as good as double can make them.
  ROOTNET_COLD void solve(Accuracy accuracy, bool settled, Scratch scratch) {
    // Backward stability in a type wider than double takes the exact stage too.
    const bool in_double = accuracy == Accuracy::backward_stable && std::is_same_v<W, double>;
    if (monitor_.cancelled()) return give_up(Status::cancelled);
    if (in_double || !settled) {
      WideAberth aberth(a_, points_, out_.size(), scratch);
      const bool stable = aberth.settle(report_.sweeps, monitor_);
      if (monitor_.cancelled()) return give_up(Status::cancelled);
      if (in_double) {
        if (!stable) return give_up(Status::sweep_limit);
        aberth.enclose(scratch);
        for (std::size_t i = 0; i < out_.size(); ++i) out_[i] = rounded(points_[i]);
        return;
      }
    }
    refine();
  }

 private:
  using Limits = std::numeric_limits<Real>;

  ROOTNET_COLD void refine() {
    const int bits = Refinement::node_bits(std::numeric_limits<W>::digits, out_.size());
    std::vector<Node> nodes;
    nodes.reserve(points_.size());
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const std::int64_t unit = points_[i].z.exponent() - bits;
      const Disc<W>* const root = i < out_.size() ? nullptr : &proved_[i - out_.size()];
      nodes.emplace_back(root ? GridPoint::truncated(std::complex<W>(root->re, root->im), unit)
                              : GridPoint::truncated(points_[i].z, unit));
    }
    Refinement refinement(PreciseHorner(a_), points_, std::move(nodes), out_.size(),
                          std::numeric_limits<W>::digits);
    if (const Status status = refinement.run(report_.sweeps, monitor_); status != Status::converged) {
      for (std::size_t i = 0; i < out_.size(); ++i) points_[i].z = refinement.iterate(i);
      return give_up(status);
    }
    auto next = out_.begin();
    for (const Cluster& cluster : refinement.clusters(!is_complex<T>)) {
      const Disc<Real> disc = rounded(cluster);
      next = std::fill_n(next, cluster.count, disc);
      if (!is_complex<T> && !cluster.centre.im.is_zero())
        next = std::fill_n(next, cluster.count, Disc<Real>{disc.re, -disc.im, disc.radius});
    }
  }

  /// The iterates as they stand, with no claim about them.
  ROOTNET_COLD void give_up(Status status) {
    for (std::size_t i = 0; i < out_.size(); ++i)
      out_[i] = rounded({points_[i].z, std::numeric_limits<double>::infinity()});
    report_.status = status;
  }

  ROOTNET_COLD Disc<Real> rounded(const Point& point) {
    const WideReal rounding = abs(point.z) * std::max(0.5 * static_cast<double>(Limits::epsilon()), 0x1p-600);
    return checked(narrow<Real>(real(point.z)), narrow<Real>(imag(point.z)), point.z,
                   point.radius + rounding);
  }

  ROOTNET_COLD Disc<Real> rounded(const Cluster& cluster) {
    const GridPoint& centre = cluster.centre;
    const Dyadic re = round_to_digits({centre.re, centre.exponent}, Limits::digits);
    const Dyadic im = round_to_digits({centre.im, centre.exponent}, Limits::digits);
    const GridPoint value(re.in_units(centre.exponent), im.in_units(centre.exponent), centre.exponent);
    return checked(narrow<Real>(re), narrow<Real>(im), value.rounded(),
                   cluster.radius + abs((value - centre).rounded()));
  }

  /// Rounds the radius up, and notes a root that the type cannot hold.
  ROOTNET_COLD Disc<Real> checked(const Real& re, const Real& im, const WideComplex& z,
                                  const WideReal& radius) {
    const Real least = Limits::denorm_min() > 0 ? Limits::denorm_min() : Limits::min();
    const bool overflows = !is_finite(re) || !is_finite(im);
    if (overflows || abs(z) < abs(to_wide(least))) report_.status = Status::out_of_range;
    // An infinite real part vouches for its sign, so it needs a disc that clears the imaginary axis.
    if (!is_finite(re) && !(radius * gershgorin_slack < abs(as_complex(real(z)))))
      return {0, im < 0 ? -Limits::infinity() : Limits::infinity(), Limits::infinity()};
    if (overflows || !radius.is_finite()) return {re, im, Limits::infinity()};
    // Parts below the normal range are rounded a second time, and so is the radius.
    return {re, im, narrow<Real>(radius * gershgorin_slack) + 2 * least};
  }

  std::span<const T> a_;
  std::span<Point> points_;
  std::span<const Disc<W>> proved_;
  std::span<Disc<Real>> out_;
  Report& report_;
  Monitor& monitor_;
};

}  // namespace rootnet::detail
