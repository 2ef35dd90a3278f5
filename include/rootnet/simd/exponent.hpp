#pragma once

// The exponent field of doubles, in lanes. Exponents are whole numbers that are held as doubles.

#include <rootnet/simd/pack.hpp>

#include <bit>
#include <cstdint>

namespace rootnet::detail::simd {

/// 2^e, for e from -1022 to 1023.
template <class Isa, class P = Pack<double, Isa>>
ROOTNET_INLINE P power_of_two(const Pack<double, Isa>& e) {
  const P biased = e + (0x1p52 + 1023);  // the sum has e + 1023 in its lowest bits
  if constexpr (P::size == 1) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(biased.values) << 52);
  } else {
    using Words [[gnu::vector_size(Isa::bytes)]] = std::uint64_t;
    return P::of(typename P::Values(Words(biased.values) << 52));
  }
}

/// The e with 2^e <= x < 2^(e+1), for a positive normal x. Zero gives -1023.
template <class Isa, class P = Pack<double, Isa>>
ROOTNET_INLINE P exponent_of(const Pack<double, Isa>& x) {
  if constexpr (P::size == 1) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(x.values) >> 52) - 1023;
  } else {
    using Words [[gnu::vector_size(Isa::bytes)]] = std::uint64_t;
    constexpr auto whole_number = std::bit_cast<std::uint64_t>(0x1p52);
    return P::of(typename P::Values((Words(x.values) >> 52) | whole_number)) - (0x1p52 + 1023);
  }
}

}  // namespace rootnet::detail::simd
