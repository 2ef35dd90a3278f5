#pragma once

// Many small polynomials at once. Each is isolated by itself, with a cell in each lane. Their brackets are
// then polished together, so that no lane is idle.

#include <rootnet/roots/detail/real/glance.hpp>
#include <rootnet/roots/detail/real/rows.hpp>
#include <rootnet/roots/detail/real/search.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rootnet::detail::isolation {

/// Calls `body(i)` for i below `count`, in a form that compilers vectorise at -O2.
template <class Body>
ROOTNET_INLINE void in_blocks(std::size_t count, const Body& body) {
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    ROOTNET_UNROLL
    for (std::size_t j = 0; j < 8; ++j) body(i + j);
  }
  for (; i < count; ++i) body(i);
}

class Tile {
 public:
  static constexpr std::size_t min_degree = 2;
  static constexpr std::size_t max_degree = 24;
  static constexpr std::size_t max_rows = 64;  // a set of rows is the bits of one word

  Tile(std::size_t degree, const Query& query) : degree_(degree), query_(query) {}

  /// Takes as many of the rows as fit, at least one, and returns their number.
  template <class = void>
  std::size_t solve(const double* rows, std::size_t count) {
    rows_ = rows;
    size_ = std::min(count, max_rows);
    const auto run = [&](auto degree) ROOTNET_INLINE_LAMBDA {
      const auto kernel = [&]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
        using P = simd::Pack<double, Isa>;
        if constexpr (std::is_integral_v<decltype(degree)>) {
          isolate_rows<P>();
        } else if constexpr (takes_a_glance<P>) {
          glance_at_rows<P>(degree);
        } else {
          return false;
        }
        polish_all<P>(degree);
        return true;
      };
      return simd::dispatch(kernel, simd::Wide{});
    };
    const bool glanced = degree_ == 2 ? run(Fixed<2>{}) : with_small_degree(degree_, false, run);
    if (!glanced) run(degree_);
    return size_;
  }

  /// Writes the rows from `first` on. Returns those that it got wrong: their roots are not all proved, in
  /// order and inside the interval.
  template <class Real>
  std::uint64_t write(const RealRows<Real>& rows, std::size_t first) const {
    const std::size_t n = degree_;
    const RealDestination<Real> out = rows.destination(first);
    const auto fill = [](auto* array, std::size_t size, auto value) {
      if (array != nullptr) in_blocks(size, [=](std::size_t i) { array[i] = value; });
    };
    fill(out.roots, size_ * n, std::numeric_limits<Real>::quiet_NaN());
    fill(out.radii, size_ * n, std::numeric_limits<Real>::quiet_NaN());
    fill(out.multiplicities, size_ * n, 0);
    if (rows.statuses != nullptr) std::fill_n(rows.statuses + first, size_, Status::converged);
    for (std::size_t row = 0; rows.counts != nullptr && row < size_; ++row)
      rows.counts[first + row] = start_[row + 1] - start_[row];

    std::uint64_t wrong = alone_;
    const double* const roots = all_.root();
    const double low = query_.low;
    const double high = query_.high;
    double previous = 0;
    constexpr double same_root = Target::of<Real>().same_root();
    for (std::size_t i = 0; i < all_.count; ++i) {
      const double x = roots[i];
      const std::size_t row = owner_[i];
      const std::size_t rank = i - start_[row];
      const bool in_order = (rank == 0) | (x - previous > same_root * std::abs(x));
      previous = x;
      if (in_order & (x >= low) & (x <= high) & (rank < n)) [[likely]] {
        RootWriter<Real>::set_simple(out, row * n + rank, x);
      } else {
        wrong |= std::uint64_t{1} << row;
      }
    }
    return wrong;
  }

  /// If not, the row must be solved alone.
  bool has_brackets(std::size_t row) const { return (alone_ >> row & 1) == 0; }
  Brackets brackets(std::size_t row) const { return all_.part(start_[row], start_[row + 1]); }

 private:
  static constexpr std::size_t most_per_row = 32;
  static constexpr std::size_t capacity = 5 * max_rows + octet_size;  // a glance finds at most five roots
  static constexpr std::size_t enough_brackets = 64;  // for a search, which leaves room for more

  /// In two passes, so that no branch depends on one row.
  template <class P, std::size_t Degree>
  ROOTNET_INLINE void glance_at_rows(Fixed<Degree> /*degree*/) {
    if (query_.low == -infinity && query_.high == infinity &&
        Degree <= 3) {  // higher degrees would crowd these cells too often
      cover_ = {1, {whole_line}};
    } else {
      cover_.octets = lay_cover<P, false>(padded(query_.low, -1, query_.target),
                                          padded(query_.high, 1, query_.target), 1, Degree, cover_.octet);
    }
    const std::size_t cells_per_row = cover_.octets * octet_size;
    const double* const rows = rows_;
    const std::size_t size = size_;
    std::uint16_t found[max_rows]{};
    std::uint64_t alone = 0;
    for (std::size_t i = 0; i < cells_per_row; i += P::size) {
      const auto cells = Cells<P>::load(cover_.octet[i / octet_size], i % octet_size);
      for (std::size_t row = 0; row < size; ++row) {
        const Glance<P, Degree> glance(rows + row * (Degree + 1), cells);
        found[row] = static_cast<std::uint16_t>(found[row] | glance.one_root << i);
        alone |= std::uint64_t{(glance.crowded | glance.blurred) != 0} << row;
      }
    }
    alone_ = alone;
    for (; alone != 0; alone &= alone - 1) found[std::countr_zero(alone)] = 0;

    std::uint16_t places[capacity];  // 16 row + cell
    std::size_t count = 0;
    for (std::size_t row = 0; row < size; ++row) {
      start_[row] = static_cast<std::uint16_t>(count);
      unsigned cells = found[row];
      const std::size_t next = count + static_cast<std::size_t>(std::popcount(cells));
      ROOTNET_UNROLL
      for (std::size_t k = 0; k < Degree; ++k, cells &= cells - 1)
        places[count + k] =
            static_cast<std::uint16_t>(16 * row + static_cast<unsigned>(std::countr_zero(cells | 0x8000)));
      count = next;
    }
    start_[size] = static_cast<std::uint16_t>(all_.count = count);

    const Brackets all(memory_, capacity);
    for (std::size_t i = 0; i < count; ++i) {
      const Octet& octet = cover_.octet[places[i] / octet_size % 2];
      const std::size_t cell = places[i] % octet_size;
      owner_[i] = static_cast<std::uint16_t>(places[i] / 16);
      all.left()[i] = octet.centre[cell] - octet.half[cell];
      all.right()[i] = octet.centre[cell] + octet.half[cell];
      all.signed_chart()[i] = octet.chart[cell];
    }
  }

  template <class P>
  ROOTNET_INLINE void isolate_rows() {
    const std::size_t n = degree_;
    const bool sized = needs_size(query_.low, query_.high);
    all_.count = 0;
    alone_ = 0;
    std::size_t row = 0;
    for (; row < size_ && all_.count < enough_brackets; ++row) {
      const Monomials p{{rows_ + row * (n + 1), n}};
      const std::size_t start = all_.count;
      start_[row] = static_cast<std::uint16_t>(start);
      std::fill_n(owner_ + start, most_per_row, static_cast<std::uint16_t>(row));
      if (p.first[0] != 0 && p.first[n] != 0) {
        if (const double size = sized ? typical_size(p.first, n) : 1; size != cover_size_)
          cover_.octets = lay_cover<P, true>(query_.low, query_.high, cover_size_ = size, n, cover_.octet);
        if (isolate_cover(p, cover_, query_, all_) && all_.count - start <= most_per_row) continue;
      }
      alone_ |= std::uint64_t{1} << row;
      all_.count = start;
    }
    size_ = row;
    start_[row] = static_cast<std::uint16_t>(all_.count);
  }

  template <class P, class Degree>
  ROOTNET_INLINE void polish_all(Degree degree) {
    const std::size_t n = degree;
    // Coefficient k of each bracket.
    const std::size_t stride = std::is_integral_v<Degree> ? enough_brackets + most_per_row : capacity;
    double* const columns = columns_;
    const double* const rows = rows_;
    const Target target = query_.target;
    const bool narrow = one_step_serves(n, target) && query_.high - query_.low <= narrow_interval;
    Brackets all(memory_, capacity);
    all.count = all_.count;
    for (std::size_t i = 0; i < all.count; ++i) {
      const bool reversed = std::abs(all.signed_chart()[i]) > 1;
      const double* const a = rows + owner_[i] * (n + 1) + n * reversed;
      const std::ptrdiff_t direction = 1 - 2 * std::ptrdiff_t{reversed};
      columns[n * stride + i] = a[static_cast<std::ptrdiff_t>(n) * direction];
      count_down(degree, [&](std::size_t k) ROOTNET_INLINE_LAMBDA {
        columns[k * stride + i] = a[static_cast<std::ptrdiff_t>(k) * direction];
      });
    }
    const auto column = [&](std::size_t i) ROOTNET_INLINE_LAMBDA {
      return [=](std::size_t k)
                 ROOTNET_INLINE_LAMBDA { return Compensated<P, 2>(P::load(columns + k * stride + i)); };
    };
    // A glance leaves the guesses to be made in full packs. A loop of their own lets more packs overlap.
    if constexpr (!std::is_integral_v<Degree>) {
      for (std::size_t i = 0; i < all.count; i += P::size) {
        const auto jet = [&](const P& x) ROOTNET_INLINE_LAMBDA {
          return Jet<P>::at(x, degree,
                            [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return column(i)(k).word[0]; });
        };
        const P left = P::load(all.left() + i);
        const P right = P::load(all.right() + i);
        const Cells<P> cells{0.5 * (left + right), 0.5 * (right - left), P::load(all.signed_chart() + i)};
        const P guess = cells.at(parabola_root(jet(left).value, jet(cells.centre).value, jet(right).value));
        (narrow ? guess : guess - jet(guess).halley_step()).store(all.guess() + i);
        select(jet(left).value < 0, -cells.chart, cells.chart).store(all.signed_chart() + i);
      }
    }
    for (std::size_t i = 0; i < all.count; i += P::size)
      polish<P>(degree, column(i), all, i, narrow || !std::is_integral_v<Degree>, target);
  }

  Cover cover_;
  alignas(64) double memory_[Brackets::doubles_for(capacity)]{};
  alignas(64) double columns_[(max_degree + 1) * (enough_brackets + most_per_row)]{};
  Brackets all_{memory_, capacity};
  std::uint16_t start_[max_rows + 1];
  std::uint16_t owner_[capacity];
  std::uint64_t alone_ = 0;
  const double* rows_ = nullptr;
  std::size_t size_ = 0;
  std::size_t degree_;
  Query query_;
  double cover_size_ = 0;
};

}  // namespace rootnet::detail::isolation
