#pragma once

// The real roots of one polynomial in machine arithmetic: cover, isolate, polish, and refine what is left.

#include <rootnet/roots/detail/lanes/quadratic.hpp>
#include <rootnet/roots/detail/real/cover.hpp>
#include <rootnet/roots/detail/real/isolate.hpp>
#include <rootnet/roots/detail/real/one_sign_change.hpp>
#include <rootnet/roots/detail/real/polish.hpp>
#include <rootnet/roots/detail/real/refine.hpp>
#include <rootnet/roots/detail/real/writers.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <span>

namespace rootnet::detail::isolation {

struct Query {
  double low;
  double high;
  Target target;
  bool first_only = false;  ///< All roots but the first may be left out.
};

/// Adds a bracket for each root in the cover.
ROOTNET_INLINE bool isolate_cover(const auto& p, const Cover& cover, const Query& query, Brackets& brackets) {
  Search search{brackets, Search::budget(p.degree), query.first_only ? query.low : infinity};
  for (std::size_t o = 0; o < cover.octets && !search.stopped; ++o) {
    if (!isolate<1>(p, cover.octet[o], search)) return false;
  }
  return true;
}

/// Leaves one bracket per root, with the root itself if the short way proves it.
template <class = void>
bool bracket_and_polish(const Monomials& p, const Query& query, Brackets& brackets) {
  const auto run = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::Pack<double, Isa>;
    Cover cover;
    const double size = needs_size(query.low, query.high) ? typical_size(p.first, p.degree) : 1;
    cover.octets = lay_cover<P, true>(query.low, query.high, size, p.degree, cover.octet);
    if (!isolate_cover(p, cover, query, brackets)) return false;
    const bool narrow = query.target.unit > u && !needs_size(query.low, query.high);
    for (std::size_t i = 0; i < brackets.count; i += P::size) {
      const auto reversed = abs(P::load(brackets.signed_chart() + i)) > 1;
      const auto coefficient = [&](std::size_t k)
                                   ROOTNET_INLINE_LAMBDA { return p.coefficient<2, P>(k, reversed); };
      if (p.degree > 1) {
        polish<P>(p.degree, coefficient, brackets, i, narrow, query.target);
      } else {
        P(nan).store(brackets.root() + i);
      }
    }
    return true;
  };
  return simd::dispatch(run, simd::Wide{});
}

/// Whether every root is proved, stands once, and is in order.
ROOTNET_INLINE bool is_tidy(const Brackets& brackets, const Target& target) {
  double previous = -infinity;
  for (std::size_t i = 0; i < brackets.count; ++i) {
    const double x = brackets.root()[i];
    if (!(x - previous > target.same_root() * std::abs(x))) return false;
    previous = x;
  }
  return true;
}

/// Degrees 1 and 2 by their formulas. A double root stands twice.
template <class = void>
ROOTNET_INLINE bool solve_by_formula(const Coefficients& p, const Target& target, double* roots,
                                     std::size_t& count) {
  if (p.degree == 1) {
    roots[0] = -p.first[0] / p.first[1];
  } else {
    std::complex<double> pair[2];
    double radii[2];
    int multiplicities[2];
    Report report;
    const Destination<double> out{pair, radii, multiplicities, &report};
    if (!simd::dispatch([&]<class Isa>(Isa)
                            ROOTNET_INLINE_LAMBDA { return solve_quadratic<Isa>(p.first, out); }))
      return false;
    if (pair[0].imag() != 0) return true;
    roots[0] = pair[0].real();
    roots[1] = pair[1].real();
  }
  count = p.degree;
  const auto moderate = [&](double x) {
    return std::abs(x) < target.largest && std::abs(x) > target.smallest;
  };
  return moderate(roots[0]) && moderate(roots[p.degree - 1]);
}

/// The roots on the interval, and perhaps some beside it, in ascending order. The first and the last
/// coefficient must not be zero. Equal values are a double root of a quadratic, and all others are simple.
template <class = void>
bool find_roots(const Monomials& p, const Query& query, Brackets& brackets) {
  const bool plain = p.lower == nullptr;
  if (p.degree == 0) return std::isfinite(p.first[0]);
  if (plain && p.degree <= 2) return solve_by_formula(p, query.target, brackets.root(), brackets.count);
  if (plain && p.degree >= long_degree && query.low >= 0) {
    if (const double x = only_positive_root(p, query.target); !std::isnan(x)) {
      brackets.root()[brackets.count++] = x;
      return true;
    }
  }
  return bracket_and_polish(p, query, brackets) &&
         (is_tidy(brackets, query.target) || refine(p, brackets, query.target));
}

/// Calls `add(root, multiplicity)` for what `find_roots` left.
template <class Add>
ROOTNET_INLINE void for_each_root(std::span<const double> roots, const Add& add) {
  if (roots.size() == 2 && roots[0] == roots[1]) return add(roots[0], 2);
  for (const double x : roots) add(x, 1);
}

/// Memory for the brackets of one polynomial, and for a copy of its coefficients. Up to degree 64 it is
/// inside the object.
class SearchMemory {
 public:
  SearchMemory(std::size_t degree, std::size_t words) : capacity_(Brackets::capacity_for(degree)) {
    const std::size_t doubles = Brackets::doubles_for(capacity_) + words * (degree + 1);
    if (doubles > std::size(inline_)) [[unlikely]] {
      heap_ = std::make_unique<double[]>(doubles);
      memory_ = heap_.get();
    }
  }

  Brackets brackets() { return {memory_, capacity_}; }
  double* copy() { return memory_ + Brackets::doubles_for(capacity_); }

 private:
  static constexpr std::size_t inline_degree = 64;
  alignas(64) double inline_[Brackets::doubles_for(Brackets::capacity_for(inline_degree)) +
                             3 * (inline_degree + 1)];
  double* memory_ = inline_;
  std::unique_ptr<double[]> heap_;
  std::size_t capacity_;
};

/// A root that was divided out before the search.
struct KnownRoot {
  double x;
  int multiplicity;
};

/// Merges what `find_roots` left with the known roots, which ascend too.
template <class Real>
ROOTNET_INLINE void write_roots(const Brackets& brackets, std::span<const KnownRoot> known,
                                RootWriter<Real>& writer) {
  const auto add_known_below = [&](double x) ROOTNET_INLINE_LAMBDA {
    for (; !known.empty() && known[0].x < x; known = known.subspan(1))
      writer.add(known[0].x, known[0].multiplicity);
  };
  for_each_root(brackets.roots(), [&](double x, int multiplicity) ROOTNET_INLINE_LAMBDA {
    add_known_below(x);
    writer.add(x, multiplicity);
  });
  add_known_below(infinity);
}

/// Writes the roots of x^zeros p(x). Returns false, and writes nothing, if machine arithmetic is not enough.
template <class Real>
ROOTNET_INLINE bool find_and_write(const Monomials& p, std::size_t zeros, bool first_only, Brackets& brackets,
                                   RootWriter<Real>& writer) {
  if (!find_roots(p, {writer.low, writer.high, Target::of<Real>(), first_only}, brackets)) return false;
  const KnownRoot zero{0, static_cast<int>(zeros)};
  write_roots(brackets, std::span(&zero, zeros > 0 ? 1 : 0), writer);
  return true;
}

}  // namespace rootnet::detail::isolation
