#pragma once

#include <rootnet/simd/isa.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace rootnet::detail::simd {

template <class T, std::size_t Bytes>
struct Register {
  using Values [[gnu::vector_size(Bytes)]] = T;
  using Bits [[gnu::vector_size(Bytes)]] = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
};

template <class T>
struct Register<T, 0> {
  using Values = T;
  using Bits = bool;
};

/// One truth value per lane: a bit in AVX-512, and elsewhere a lane of equal bits.
template <class T, class Isa>
struct Mask {
  static constexpr bool is_packed = Isa::bytes == 64;
  using Bits = std::conditional_t<is_packed, std::conditional_t<sizeof(T) == 4, std::uint16_t, std::uint8_t>,
                                  typename Register<T, Isa::bytes>::Bits>;
  Bits bits{};

  Mask() = default;
  ROOTNET_INLINE Mask(const Bits& lanes) : bits(lanes) {}
  ROOTNET_INLINE Mask(const Mask& other) : bits(other.bits) {}  // see Pack
  ROOTNET_INLINE Mask& operator=(const Mask& other) {           // NOLINT(bugprone-unhandled-self-assignment)
    bits = other.bits;
    return *this;
  }

  ROOTNET_INLINE friend Mask operator&(const Mask& a, const Mask& b) { return {Bits(a.bits & b.bits)}; }
  ROOTNET_INLINE friend Mask operator|(const Mask& a, const Mask& b) { return {Bits(a.bits | b.bits)}; }
  ROOTNET_INLINE Mask operator!() const {
    if constexpr (Isa::bytes == 0) {
      return {!bits};
    } else {
      return {Bits(~bits)};
    }
  }

  /// Bit i is lane i.
  ROOTNET_INLINE unsigned lanes() const {
    if constexpr (Isa::bytes == 0 || is_packed) {
      return bits;
    } else {
      return static_cast<unsigned>(Isa::signs(typename Register<T, Isa::bytes>::Values(bits)));
    }
  }
  ROOTNET_INLINE friend bool any(const Mask& mask) { return mask.lanes() != 0; }
  ROOTNET_INLINE friend bool all(const Mask& mask) { return !any(!mask); }
};

/// One register of numbers. Keep packs in local variables, and arrays of `T` in memory.
template <class T, class InstructionSet>
struct Pack {
  using Isa = InstructionSet;
  using Value = T;
  using Values = typename Register<T, Isa::bytes>::Values;
  using Bits = typename Register<T, Isa::bytes>::Bits;
  using Mask = simd::Mask<T, Isa>;
  static constexpr std::size_t size = Isa::bytes == 0 ? 1 : Isa::bytes / sizeof(T);
  static constexpr bool fuses = Isa::template fuses<T>;

  Values values;

  Pack() = default;

  // Left to itself, GCC copies a struct of vectors through the stack in pieces, which stalls the load.
  Pack(const Pack&) = default;
  Pack& operator=(const Pack&) = default;
  ROOTNET_INLINE Pack(const Pack& other)
    requires(size > 1)
      : values(other.values) {}
  ROOTNET_INLINE Pack& operator=(const Pack& other)
    requires(size > 1)
  {  // NOLINT(bugprone-unhandled-self-assignment)
    values = other.values;
    return *this;
  }

  /// Implicit, so that formulas can mix packs and constants.
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_same_v<Number, T>
  ROOTNET_INLINE Pack(const Number& number) {
    if constexpr (requires { Isa::fill(values, T{}); }) {
      Isa::fill(values, static_cast<T>(number));
    } else if constexpr (size == 1) {
      values = static_cast<T>(number);
    } else {
      values = static_cast<T>(number) - Values{};
    }
  }

  ROOTNET_INLINE static Pack of(const Values& values) {
    Pack pack;
    pack.values = values;
    return pack;
  }

  ROOTNET_INLINE static Pack load(const T* from) {
    if constexpr (size == 1) {
      return of(*from);
    } else {
      Values loaded;
      std::memcpy(&loaded, from, sizeof loaded);
      return of(loaded);
    }
  }

  ROOTNET_INLINE static Pack widen(const float* from) {
    if constexpr (size == 1) {
      return *from;
    } else {
      Values wide;
      Isa::widen(wide, from);
      return of(wide);
    }
  }

  ROOTNET_INLINE void store(T* to) const {
    if constexpr (size == 1) {
      *to = values;
    } else {
      // Unlike memcpy, a store of this type tells the compiler that only T's can have changed.
      using Unaligned [[gnu::vector_size(Isa::bytes), gnu::aligned(alignof(T))]] = T;
      *reinterpret_cast<Unaligned*>(to) = values;
    }
  }

  /// Stores the lanes whose bits are set, back to back. It may overwrite a whole pack.
  ROOTNET_INLINE void store_lanes(T* to, unsigned lanes) const {
    if constexpr (requires(Values x) { Isa::compress(x, lanes); }) {
      Values chosen = values;
      Isa::compress(chosen, lanes);
      of(chosen).store(to);
    } else {
      for (std::size_t lane = 0; lane < size; to += lanes >> lane++ & 1) *to = (*this)[lane];
    }
  }

  /// Stores the values rounded to float.
  ROOTNET_INLINE void narrow(float* to) const {
    if constexpr (size == 1) {
      *to = static_cast<float>(values);
    } else {
      using Half [[gnu::vector_size(size * sizeof(float)), gnu::aligned(alignof(float))]] = float;
      *reinterpret_cast<Half*>(to) = __builtin_convertvector(values, Half);
    }
  }

  ROOTNET_INLINE T operator[]([[maybe_unused]] std::size_t lane) const {
    if constexpr (size == 1) {
      return values;
    } else {
      return values[lane];
    }
  }

  /// Each lane takes the value `By` lanes before it. The first ones keep their own.
  template <std::size_t By>
  ROOTNET_INLINE Pack shifted() const {
    return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) ROOTNET_INLINE_LAMBDA {
#if defined(__clang__)
      return of(__builtin_shufflevector(values, values, (Lane < By ? Lane : Lane - By)...));
#else
      return of(__builtin_shuffle(values, Bits{(Lane < By ? Lane : Lane - By)...}));
#endif
    }(std::make_index_sequence<size>{});
  }

  ROOTNET_INLINE Pack operator-() const { return of(-values); }
  ROOTNET_INLINE friend Pack operator+(const Pack& a, const Pack& b) { return of(a.values + b.values); }
  ROOTNET_INLINE friend Pack operator-(const Pack& a, const Pack& b) { return of(a.values - b.values); }
  ROOTNET_INLINE friend Pack operator*(const Pack& a, const Pack& b) { return of(a.values * b.values); }
  ROOTNET_INLINE friend Pack operator/(const Pack& a, const Pack& b) { return of(a.values / b.values); }
  ROOTNET_INLINE Pack& operator+=(const Pack& other) { return *this = *this + other; }
  ROOTNET_INLINE Pack& operator-=(const Pack& other) { return *this = *this - other; }
  ROOTNET_INLINE Pack& operator*=(const Pack& other) { return *this = *this * other; }

  ROOTNET_INLINE friend Mask operator<(const Pack& a, const Pack& b) {
    if constexpr (Mask::is_packed) {
      return {Isa::less(a.values, b.values)};
    } else {
      return {Bits(a.values < b.values)};
    }
  }
  ROOTNET_INLINE friend Mask operator<=(const Pack& a, const Pack& b) {
    if constexpr (Mask::is_packed) {
      return {Isa::at_most(a.values, b.values)};
    } else {
      return {Bits(a.values <= b.values)};
    }
  }
  ROOTNET_INLINE friend Mask operator>(const Pack& a, const Pack& b) { return b < a; }
  ROOTNET_INLINE friend Mask operator>=(const Pack& a, const Pack& b) { return b <= a; }

  ROOTNET_INLINE friend Pack select(const Mask& mask, const Pack& a, const Pack& b) {
    if constexpr (size == 1) {
      return mask.bits ? a : b;
    } else if constexpr (Mask::is_packed) {
      Values chosen = b.values;
      Isa::blend(chosen, mask.bits, a.values);
      return of(chosen);
    } else {
      return of(mask.bits < 0 ? a.values : b.values);
    }
  }

  /// `a` where the mask holds, else zero.
  ROOTNET_INLINE friend Pack where(const Mask& mask, const Pack& a) {
    if constexpr (size == 1 || Mask::is_packed) {
      return select(mask, a, Pack(0));
    } else {
      return of(Values(mask.bits & Bits(a.values)));
    }
  }

  /// Both give `b` if either is NaN.
  ROOTNET_INLINE friend Pack min(const Pack& a, const Pack& b) {
    if constexpr (Isa::bytes > 16) {
      Values chosen = a.values;
      Isa::min(chosen, b.values);
      return of(chosen);
    } else {
      return of(a.values < b.values ? a.values : b.values);
    }
  }
  ROOTNET_INLINE friend Pack max(const Pack& a, const Pack& b) {
    if constexpr (Isa::bytes > 16) {
      Values chosen = a.values;
      Isa::max(chosen, b.values);
      return of(chosen);
    } else {
      return of(a.values > b.values ? a.values : b.values);
    }
  }

  ROOTNET_INLINE friend Pack abs(const Pack& a) {
    if constexpr (size == 1) {
      using std::abs;
      return of(abs(a.values));
    } else {
      return of(Values(Bits(a.values) & ~Bits(Pack(-0.0).values)));
    }
  }

  ROOTNET_INLINE friend Pack sqrt(const Pack& a) {
    Values root = a.values;
    Isa::sqrt(root);
    return of(root);
  }

  /// 1 / a to 11 bits or more.
  ROOTNET_INLINE friend Pack rough_reciprocal(const Pack& a) {
    Values reciprocal = a.values;
    Isa::invert_roughly(reciprocal);
    return of(reciprocal);
  }

  /// The square root to 11 bits or more. It may be NaN for zero.
  ROOTNET_INLINE friend Pack rough_sqrt(const Pack& a) {
    if constexpr (requires(Values x) { Isa::invert_sqrt_roughly(x); }) {
      Values inverse = a.values;
      Isa::invert_sqrt_roughly(inverse);
      return a * of(inverse);
    } else {
      return sqrt(a);
    }
  }

  /// a b + c, rounded once where the processor can and twice elsewhere.
  ROOTNET_INLINE friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    if constexpr (fuses) {
      Values sum = c.values;
      Isa::fma(sum, a.values, b.values);
      return of(sum);
    } else {
      return a * b + c;
    }
  }

  /// a b + c with the product exact, for a `c` that nearly cancels it. Without a fused instruction,
  /// the factors are split into halves whose products are exact (Dekker, 1971).
  ROOTNET_INLINE friend Pack product_residual(const Pack& a, const Pack& b, const Pack& c) {
    if constexpr (fuses) {
      return mul_add(a, b, c);
    } else {
      const Pack a_high = a.high_half();
      const Pack b_high = b.high_half();
      const Pack a_low = a - a_high;
      const Pack b_low = b - b_high;
      const Pack product = a * b;
      return (product + c) + (a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low);
    }
  }

 private:
  ROOTNET_INLINE Pack high_half() const {
    using std::ldexp;
    const Pack spread = *this * Pack(T(ldexp(T(1), (std::numeric_limits<T>::digits + 1) / 2) + 1));
    return spread - (spread - *this);
  }
};

/// The widest pack of `T` that the instruction set has.
template <class T, class Isa>
using PackOf =
    Pack<T, std::conditional_t<std::is_same_v<T, float> || std::is_same_v<T, double>, Isa, OneLane>>;

template <class T>
using Single = Pack<T, OneLane>;

}  // namespace rootnet::detail::simd
