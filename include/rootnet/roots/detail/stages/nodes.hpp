#pragma once

// Points in lanes, over any range of sizes. Each has an exponent of its own, and sees the others in that
// unit.

#include <rootnet/arithmetic/scaled.hpp>
#include <rootnet/roots/detail/state.hpp>
#include <rootnet/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace rootnet::detail {

/// The centres of all discs, normalised.
inline std::span<ScaledComplex> nodes_of(const State& state, Scratch& scratch) {
  const std::span nodes(scratch.take<ScaledComplex>(state.degree()), state.degree());
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = to_scaled(state.discs[i].centre);
  return nodes;
}

/// The numbers of some nodes.
struct Selection {
  std::uint32_t* numbers;
  std::size_t size = 0;

  Selection(std::size_t room, Scratch& scratch) : numbers(scratch.take<std::uint32_t>(room)) {}

  void add(std::size_t i) { numbers[size++] = static_cast<std::uint32_t>(i); }
  void select_first(std::size_t count) {
    for (size = 0; size < count;) add(size);
  }
};

/// Eight nodes side by side, with room for what a kernel reads and writes about each.
struct Block {
  static constexpr std::size_t lanes = 8;
  using Row = std::array<double, lanes>;

  std::size_t count;
  const std::uint32_t* numbers;
  Row index;
  Row re;
  Row im;
  Row exponent;
  std::array<Row, 5> values;

  ROOTNET_NOINLINE Block(std::span<const ScaledComplex> nodes, const std::uint32_t* first, std::size_t left)
      : count(std::min(left, lanes)), numbers(first) {
    for (std::size_t lane = 0; lane < filled(); ++lane) {
      const std::uint32_t i = number(lane);
      index[lane] = i;
      re[lane] = nodes[i].mantissa.re.values;
      im[lane] = nodes[i].mantissa.im.values;
      exponent[lane] = nodes[i].exponent.values;
    }
  }

  /// Half a block needs no wide registers.
  bool is_wide() const { return count > lanes / 2; }
  std::size_t filled() const { return is_wide() ? lanes : lanes / 2; }

  /// Spare lanes repeat the last node.
  std::uint32_t number(std::size_t lane) const { return numbers[std::min(lane, count - 1)]; }

  /// The values in rows `row` and `row + 1`.
  ComplexDouble complex(std::size_t row, std::size_t lane) const {
    return {values[row][lane], values[row + 1][lane]};
  }
};

/// One pack of a block's nodes.
template <class P>
struct NodePack {
  using Pack = P;
  using Complex = simd::Complex<P>;

  /// Sizes that differ by more binary orders than this are taken as differing by only so many.
  static constexpr double reach = 120;

  Block& block;
  std::size_t lane;
  P index = P::load(&block.index[lane]);
  Scaled<P> z{{P::load(&block.re[lane]), P::load(&block.im[lane])}, P::load(&block.exponent[lane])};

  ROOTNET_INLINE P read(std::size_t row) const { return P::load(&block.values[row][lane]); }
  ROOTNET_INLINE void write(std::size_t row, const P& x) const { x.store(&block.values[row][lane]); }
  ROOTNET_INLINE void write(std::size_t row, const Complex& x) const {
    write(row, x.re);
    write(row + 1, x.im);
  }

  /// What takes lengths from the other node's unit to each lane's own.
  ROOTNET_INLINE P scale_from(const ScaledComplex& other) const {
    return clamped_power_of_two(other.exponent.values - z.exponent, -reach, reach);
  }
  ROOTNET_INLINE static Complex spread(const ComplexDouble& x) { return {x.re.values, x.im.values}; }
  ROOTNET_INLINE Complex gap_to(const ScaledComplex& other, const P& scale) const {
    return mul_add(spread(other.mantissa), -scale, z.mantissa);
  }
  ROOTNET_INLINE typename P::Mask differs_from(const P& number) const { return abs(index - number) > 0; }
};

/// Calls `kernel(pack)` for each NodePack of the block.
template <class Kernel>
void in_lanes(Block& block, const Kernel& kernel) {
  simd::dispatch(
      [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
        using P = simd::Pack<double, Isa>;
        for (std::size_t lane = 0; lane < block.count; lane += P::size) kernel(NodePack<P>{block, lane});
      },
      simd::Wide{block.is_wide()});
}

/// Calls `body(block)` to cover `count` nodes, each of which costs about `nanoseconds`.
template <class Body>
void for_each_block(std::span<const ScaledComplex> nodes, const std::uint32_t* numbers, std::size_t count,
                    std::size_t nanoseconds, Team& team, const Body& body) {
  team.share((count + Block::lanes - 1) / Block::lanes, count * nanoseconds, [&](std::size_t task) {
    Block block(nodes, numbers + task * Block::lanes, count - task * Block::lanes);
    body(block);
  });
}

/// One sweep over the `moving` nodes. `propose(block)` finds their steps, and `take(i)` moves node i and
/// returns whether it goes on. Later nodes see the moves of earlier ones, in waves that are long enough to
/// share among threads, but do not depend on their number.
template <class Propose, class Take>
void sweep(std::span<const ScaledComplex> nodes, Selection& moving, std::size_t nanoseconds, Team& team,
           const Propose& propose, const Take& take) {
  const std::size_t wave = nanoseconds < 500 ? Block::lanes : 64 * Block::lanes;
  const std::size_t count = std::exchange(moving.size, 0);
  team.note_unsettled(count);
  for (std::size_t first = 0; first < count && team.keep_going(); first += wave) {
    const std::size_t last = std::min(first + wave, count);
    for_each_block(nodes, moving.numbers + first, last - first, nanoseconds, team, propose);
    for (std::size_t k = first; k < last && !team.cancelled(); ++k) {
      if (const std::uint32_t i = moving.numbers[k]; take(i)) moving.add(i);
    }
  }
}

/// Neither zero nor so large or small that it could not be normalised.
inline bool is_usable(const ComplexDouble& z) {
  const double size = taxicab(z).values;
  return size > 0x1p-900 && size < 0x1p900;
}

}  // namespace rootnet::detail
