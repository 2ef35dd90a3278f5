#pragma once

#include <rootnet/eigenproblem/detail/modes/pencil.hpp>
#include <rootnet/eigenproblem/detail/modes/discontinuity.hpp>
#include <rootnet/eigenproblem/detail/modes/endpoint.hpp>
#include <rootnet/eigenproblem/detail/modes/piece.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// The pieces that cover the interval, and all the ways to refine them. On construction and after every
/// cut, the coefficients are resolved everywhere: a deep well matters even where the known modes are tiny.
template <class T>
class Mesh {
 public:
  /// `checkpoint` is called once per unit of work, and may throw.
  Mesh(const SturmLiouville<T>& problem, const ModeOptions& options, std::size_t max_pieces,
       std::function<void()> checkpoint)
      : Mesh(problem, options, max_pieces, std::move(checkpoint), joints_of(problem)) {}

  [[nodiscard]] const std::vector<Piece<T>>& pieces() const { return pieces_; }
  [[nodiscard]] const std::array<EndTerms<T>, 2>& ends() const { return terms_; }
  [[nodiscard]] const Element<T>& element(std::size_t piece) const { return *elements_[piece]; }

  /// Whether a cut was refused for want of pieces.
  [[nodiscard]] bool full() const { return full_; }

  /// Builds the elements of the pieces that are new.
  Pencil<T> pencil() {
    std::vector<const Element<T>*> elements;
    for (std::size_t e = 0; e < pieces_.size(); ++e) {
      if (!elements_[e]) {
        checkpoint_();
        elements_[e] = std::make_unique<Element<T>>(pieces_[e]);
      }
      elements.push_back(elements_[e].get());
    }
    return {std::move(elements), terms_};
  }

  /// Pieces shrink by this factor towards a singular point. The units then fit any power to about 1e-7.
  static constexpr T grading = 8;

  /// Makes the cuts, one per piece, and shortens each cap by `levels` steps. False if nothing changed.
  bool refine(const std::vector<Cut<T>>& cuts, const std::array<int, 2>& levels = {}) {
    if (levels == std::array{0, 0} && std::ranges::none_of(cuts, &Cut<T>::wanted)) return false;
    const std::size_t before = count_;
    std::vector<Piece<T>> old_pieces = std::exchange(pieces_, {});
    std::vector<std::unique_ptr<Element<T>>> old_elements = std::exchange(elements_, {});
    pieces_.reserve(2 * before);
    cover(shorten_cap(0, levels[0]));
    for (std::size_t e = 0; e < old_pieces.size(); ++e) {
      if (cuts[e].at_break ? cut_at_break(old_pieces[e], true) : cut_at(old_pieces[e], cuts[e].places))
        continue;
      pieces_.push_back(old_pieces[e]);
      elements_.push_back(std::move(old_elements[e]));
    }
    cover(shorten_cap(1, levels[1]));
    return count_ > before;
  }

 private:
  Mesh(const SturmLiouville<T>& problem, const ModeOptions& options, std::size_t max_pieces,
       std::function<void()> checkpoint, std::vector<T> joints)
      : problem_(problem),
        sampler_(problem, options.scan_points),
        ends_{Endpoint<T>(problem, problem.left, joints.front(), joints[1] - joints.front()),
              Endpoint<T>(problem, problem.right, joints.back(), joints.end()[-2] - joints.back())},
        checkpoint_(std::move(checkpoint)),
        max_pieces_(max_pieces),
        length_(joints.back() - joints.front()),
        scan_step_(length_ / T(options.scan_points)),
        smooth_(T(std::clamp(100 * options.tolerance, 1e-9, 1e-5))) {
    const std::array<T, 2> reach{joints[1] - joints.front(), joints.back() - joints.end()[-2]};
    for (const std::size_t side : {0U, 1U}) {
      terms_[side] = ends_[side].regular_terms();
      if (!ends_[side].singular()) continue;
      // Powers of two keep the distance from the end exact. The cap must hide nothing that the scan can see.
      T& cap = cap_lengths_[side] = std::exp2(std::floor(std::log2(reach[side] / 4)));
      std::vector<T> graded{ends_[side].at(cap)};
      while (cap > scan_step_ / 4 && cap / grading >= ends_[side].shortest_cap()) {
        graded.push_back(ends_[side].at(cap /= grading));
      }
      terms_[side] = ends_[side].cap_terms(cap);
      std::erase(joints, problem.interval[side]);
      joints.insert(joints.end(), graded.begin(), graded.end());
      std::ranges::sort(joints);
    }
    count_ = joints.size() - 1;
    cover(joints);
  }

  /// The ends and the breakpoints, in order, less those that differ from a neighbour only by rounding.
  static std::vector<T> joints_of(const SturmLiouville<T>& problem) {
    const auto [a, b] = problem.interval;
    std::vector<T> sorted = problem.breakpoints;
    std::ranges::sort(sorted);
    std::vector<T> joints{a};
    for (const T x : sorted) {
      if (std::min(x - joints.back(), b - x) > shortest_piece(x, b - a)) joints.push_back(x);
    }
    joints.push_back(b);
    return joints;
  }

  static T shortest_piece(T x, T length) { return std::max(16 * spacing_at(x), T(1e-40) * length); }

  bool make_room(std::size_t more) {
    if (count_ + more > max_pieces_) {
      full_ = true;
      return false;
    }
    count_ += more;
    return true;
  }

  /// Returns the joints of the pieces that take over from the cap.
  std::vector<T> shorten_cap(std::size_t side, int levels) {
    std::vector<T> joints{terms_[side].point};
    T& cap = cap_lengths_[side];
    for (; levels > 0 && cap / grading >= ends_[side].shortest_cap() && make_room(1); --levels) {
      joints.push_back(ends_[side].at(cap /= grading));
    }
    if (joints.size() > 1) terms_[side] = ends_[side].cap_terms(cap);
    std::ranges::sort(joints);
    return joints;
  }

  void cover(const std::vector<T>& joints, bool from_found_break = false) {
    for (std::size_t i = 1; i < joints.size(); ++i)
      append(joints[i - 1], joints[i], from_found_break && i == 1);
  }

  /// Appends pieces that resolve the coefficients on [low, high].
  void append(T low, T high, bool from_found_break) {
    // An element loses the digits by which p varies across it. A double zero at an end is within this.
    constexpr T widest_range = T(1e7);
    checkpoint_();
    Piece<T> piece = sampler_.sample(low, high);
    piece.starts_at_found_break = from_found_break;
    // Below the scan's resolution, only the error estimate knows what is worth cutting.
    const bool coarse = high - low > scan_step_;
    if (piece.roughness > smooth_ && high - low > scan_step_ / 64 && cut_at_break(piece, coarse)) return;
    if (coarse && piece.p().maxCoeff() > widest_range * piece.p().minCoeff() && halve(piece)) return;
    pieces_.push_back(piece);
    elements_.emplace_back();
  }

  bool halve(const Piece<T>& piece) { return cut_at(piece, Cut<T>::halve().places); }

  bool cut_at(const Piece<T>& piece, const std::vector<T>& places) {
    constexpr T margin = 64;  // keeps the outermost nodes apart
    if (places.empty()) return false;
    std::vector<T> joints{piece.low};
    for (const T place : places) joints.push_back(piece.low + place * (piece.high - piece.low));
    joints.push_back(piece.high);
    const auto too_close = [&](T low, T high) { return high - low < margin * shortest_piece(low, length_); };
    if (std::ranges::adjacent_find(joints, too_close) != joints.end() || !make_room(places.size()))
      return false;
    cover(joints, piece.starts_at_found_break);
    return true;
  }

  /// Cuts at a break inside the piece. Failing that, and if `anyway`, cuts near a singular edge or halfway.
  bool cut_at_break(const Piece<T>& piece, bool anyway) {
    if (full_) return false;
    const auto [from, to] = sampler_.edges(piece, piece.roughest);
    const std::optional<T> found = find_discontinuity(coefficient(problem_, piece.roughest), from, to);
    const bool inside = found && from < *found && *found < to;
    if (!inside && !anyway) return false;
    if (!found) return halve(piece);
    const T step = (piece.high - piece.low) / grading;
    const T cut = inside ? *found : *found == from ? piece.low + step : piece.high - step;
    if (std::min(cut - piece.low, piece.high - cut) < shortest_piece(cut, length_)) {
      return anyway && halve(piece);
    }
    if (!make_room(1)) return false;
    append(piece.low, cut, piece.starts_at_found_break);
    append(cut, piece.high, inside);
    return true;
  }

  const SturmLiouville<T>& problem_;
  PieceSampler<T> sampler_;
  std::array<Endpoint<T>, 2> ends_;
  std::function<void()> checkpoint_;
  std::size_t max_pieces_;
  T length_;
  T scan_step_;
  T smooth_;  ///< The roughness that is left for the error estimate to judge.

  std::array<EndTerms<T>, 2> terms_{};
  std::array<T, 2> cap_lengths_{};
  std::vector<Piece<T>> pieces_;
  std::vector<std::unique_ptr<Element<T>>> elements_;
  std::size_t count_ = 0;  ///< The pieces that there will be when the cuts under way are done.
  bool full_ = false;
};

}  // namespace rootnet::detail
