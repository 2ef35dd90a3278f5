#pragma once

#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>

namespace rootnet {

/// Float can hold a polynomial whose first and last coefficients are within this many binary orders of
/// the largest. Its roots are then within as many orders of 1, and their squares are in range.
inline constexpr int float_orders = 50;

/// How the polynomials that a seeder sees relate to the caller's: q(x) = p(2^variable x) / 2^value.
struct Scaling {
  int value = 0;
  int variable = 0;  ///< Not zero only if float cannot hold the polynomial otherwise.
};

namespace detail {

enum class Asked { for_seeds, only_to_screen };

/// The memory behind SeedLanes.
struct SeedArrays {
  static constexpr std::size_t scratch_arrays = 3;

  std::size_t degree;
  Column<float> coefficients;
  const double* value_exponents;  ///< One per row.
  int variable_exponent;
  Column<float> seeds;
  float* scratch;
  float* sweeps;  ///< One count per row.
  Asked asked;
};

}  // namespace detail

/// What a seeder works on: one polynomial with its roots across the lanes, or one polynomial of a batch
/// in each lane. Code that walks the roots in steps of `items_per_pack` serves both. Coefficients are
/// floats, with the largest near 1, and neither the first nor the last below 2^-50.
template <class P, std::size_t Rows, bool IsComplex>
class SeedLanes : public detail::Layout<P, Rows> {
  using Layout = detail::Layout<P, Rows>;

 public:
  using typename Layout::Complex;
  using typename Layout::Mask;
  static constexpr bool is_complex = IsComplex;
  static constexpr std::size_t rows = Rows;
  static constexpr std::size_t scratch_arrays = detail::SeedArrays::scratch_arrays;

  ROOTNET_INLINE SeedLanes(const Layout& layout, const detail::SeedArrays& arrays)
      : Layout(layout), arrays_(arrays) {}

  ROOTNET_INLINE std::size_t degree() const { return arrays_.degree; }

  /// a_k of each lane's polynomial: a `Pack`, or a `Complex` if `is_complex`.
  ROOTNET_INLINE auto coefficient(std::size_t k) const {
    return this->template spread<IsComplex>(arrays_.coefficients, k);
  }

  /// Each lane's own coefficient, for the pack that starts at a_k. Lanes past a_n hold anything.
  ROOTNET_INLINE auto coefficients_from(std::size_t k) const {
    if constexpr (IsComplex) {
      return this->load(arrays_.coefficients, k);
    } else {
      return this->load(arrays_.coefficients.re, k);
    }
  }

  /// The same for every lane, since a row of a batch that needs it is solved alone.
  ROOTNET_INLINE int variable_exponent() const { return arrays_.variable_exponent; }

  /// One of `scratch_arrays` arrays of degree + 1 items, for `load`, `store`, `spread` and `put`.
  ROOTNET_INLINE float* scratch(std::size_t which) const {
    return arrays_.scratch + which * detail::padded<Rows>(degree() + 1);
  }

  /// Sets the pack of seeds that starts at root i. Lanes past the last root are ignored.
  ROOTNET_INLINE void set(std::size_t i, const Complex& z) const { this->store(arrays_.seeds, i, z); }

  /// What a seeder returns if it never declines.
  ROOTNET_INLINE static Mask all() { return !Mask{}; }

  /// For seeders that think of one polynomial at a time. Calls `body(coefficient, set)` for each, where
  /// `coefficient(k)` is the caller's a_k at the precision of float, `set(i, z)` places a seed, both in
  /// `std::complex<double>`, and the body returns false to decline.
  template <class Body>
  ROOTNET_INLINE Mask for_each_row(const Body& body) const {
    std::array<float, Rows> accepted{};
    for (std::size_t row = this->first_row; row < this->first_row + Layout::rows_per_pack; ++row) {
      const Scaling scaling{static_cast<int>(arrays_.value_exponents[row]), variable_exponent()};
      const auto coefficient = [&](std::size_t k) {
        const int exponent = scaling.value - static_cast<int>(k) * scaling.variable;
        const double im = IsComplex ? arrays_.coefficients.im[k * Rows + row] : 0;
        return std::complex(std::ldexp(double{arrays_.coefficients.re[k * Rows + row]}, exponent),
                            std::ldexp(im, exponent));
      };
      const double to_scaled = scaling.variable == 0 ? 1 : std::ldexp(1.0, -scaling.variable);
      const auto set = [&](std::size_t i, const std::complex<double>& z) {
        arrays_.seeds.re[i * Rows + row] = static_cast<float>(z.real() * to_scaled);
        arrays_.seeds.im[i * Rows + row] = static_cast<float>(z.imag() * to_scaled);
      };
      accepted[row] = body(coefficient, set) ? 1 : 0;
    }
    return this->spread(accepted.data(), 0) > 0;
  }

  /// Whether only the mask that `seed` returns will be used, so that it may leave the seeds unset.
  ROOTNET_INLINE bool is_screening() const { return arrays_.asked == detail::Asked::only_to_screen; }

  /// For a seeder that takes sweeps of its own.
  ROOTNET_INLINE void count_sweeps(const P& sweeps) const { this->put(arrays_.sweeps, 0, sweeps); }

 private:
  detail::SeedArrays arrays_;
};

/// A source of starting points. `seed(lanes)` is a const template over SeedLanes, marked ROOTNET_INLINE.
/// It sets one seed per root, and returns the mask of polynomials that it accepts; the others are
/// solved as by default. A seeder made for one degree also has `degree()`, and is asked about no other.
template <class S>
concept Seeder = requires(const S& seeder, const SeedLanes<detail::simd::Single<float>, 1, false>& lanes) {
  seeder.seed(lanes);
};

// A seeder declares what else it can do.

/// Root i of the result is to be the one next to `points()[i]`.
template <class S>
concept OrdersRoots = S::orders_roots;

/// It gives the seeds that a declined polynomial gets anyway.
template <class S>
concept IsFallback = S::is_fallback;

/// One polynomial gives it enough work for the widest registers.
template <class S>
concept FillsWideLanes = S::fills_wide_lanes;

/// `suffice(degree)` tells whether its seeds are as good as sweeps in float could make them. Where that holds
/// up to degree 4, the closed formulas stand in for it.
template <class S>
concept MaySuffice = requires(const S& seeder) { seeder.suffice(std::size_t{}); };

/// If `sweeps_batches()`, it runs an iteration of its own on the rows of a batch, and accepts those that
/// converge.
template <class S>
concept MaySweep = requires(const S& seeder) { seeder.sweeps_batches(); };

namespace detail {

template <class Seeds>
constexpr bool seeds_suffice([[maybe_unused]] const Seeds& seeds, [[maybe_unused]] std::size_t degree) {
  if constexpr (MaySuffice<Seeds>) return seeds.suffice(degree);
  return false;
}

}  // namespace detail

/// An update rule: Aberth or DurandKerner.
template <class M>
concept RootMethod = requires {
  { M::last_step } -> std::convertible_to<double>;
};

}  // namespace rootnet
