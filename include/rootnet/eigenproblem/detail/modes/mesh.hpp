#pragma once

#include <rootnet/eigenproblem/detail/modes/discontinuity.hpp>
#include <rootnet/eigenproblem/detail/modes/endpoint.hpp>
#include <rootnet/eigenproblem/detail/modes/mode_shapes.hpp>
#include <rootnet/eigenproblem/detail/modes/piece.hpp>
#include <rootnet/eigenproblem/detail/modes/ring_pencil.hpp>
#include <rootnet/eigenproblem/detail/modes/window.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// The pieces that cover a window, and all the ways to refine them. On construction and after every
/// cut, the coefficients are resolved everywhere: a deep well matters even where the known modes are tiny.
template <class T>
class Mesh {
 public:
  /// `checkpoint` is called once per unit of work, and may throw.
  ROOTNET_COLD Mesh(const SturmLiouville<T>& problem, const Scan<T>& scan, const Window<T>& window,
                    const ModeOptions& options, std::size_t max_pieces, std::function<void()> checkpoint)
      : problem_(problem),
        sampler_(problem, scan),
        checkpoint_(std::move(checkpoint)),
        max_pieces_(max_pieces),
        length_(window.interval[1] - window.interval[0]),
        scan_step_(std::min(length_, window.core_length) / T(options.scan_points)),
        smooth_(T(std::clamp(100 * options.tolerance, 1e-9, 1e-5))) {
    std::vector<T> joints = joints_of(window);
    const std::array<T, 2> reach{joints[1] - joints.front(), joints.end()[-2] - joints.back()};
    for (const std::size_t side : {0U, 1U}) {
      const std::vector<T> graded = model_end(side, scan, window, reach[side]);
      if (graded.empty()) continue;
      std::erase(joints, window.interval[side]);
      joints.insert(joints.end(), graded.begin(), graded.end());
      std::ranges::sort(joints);
    }
    count_ = joints.size() - 1;
    cover(joints);
  }

  [[nodiscard]] const std::vector<Piece<T>>& pieces() const { return pieces_; }
  [[nodiscard]] const std::array<EndTerms<T>, 2>& ends() const { return terms_; }
  [[nodiscard]] const Element<T>& element(std::size_t piece) const { return *elements_[piece]; }

  /// Whether a cut was refused for want of pieces.
  [[nodiscard]] bool full() const { return full_; }

  void limit_pieces(std::size_t most) { max_pieces_ = most; }

  /// The factor from one end to the other, if they are joined.
  [[nodiscard]] std::optional<std::complex<T>> bloch() const {
    if (!problem_.periodic) return std::nullopt;
    return bloch_factor<T>(problem_.periodic->bloch_phase);
  }

  /// Builds the elements of the pieces that are new. `unit` is the size of a small eigenvalue.
  RingPencil<T> pencil(T unit) {
    std::vector<const Element<T>*> elements;
    for (std::size_t e = 0; e < pieces_.size(); ++e) {
      if (!elements_[e]) {
        checkpoint_();
        elements_[e] = std::make_unique<Element<T>>(pieces_[e]);
      }
      elements.push_back(elements_[e].get());
    }
    std::array<EndTerms<T>, 2> terms = terms_;
    if (problem_.periodic) {
      // These cancel on the ring. They keep the pivots of a symmetric problem from vanishing at its modes.
      terms[0].stiffness =
          T(1.37) * std::sqrt(unit * pieces_[0].p()[0]) * std::sqrt(pieces_[0].w().maxCoeff());
      terms[1].stiffness = -terms[0].stiffness;
    }
    return {{std::move(elements), terms}, bloch()};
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
  /// Sets the terms of an end. At a singular one, returns the joints that lead up to its cap.
  ROOTNET_COLD std::vector<T> model_end(std::size_t side, const Scan<T>& scan, const Window<T>& window,
                                        T reach) {
    terms_[side].point = window.interval[side];
    if (const std::optional<Tail<T>>& tail = window.tails[side]) {
      terms_[side].stiffness = tail->stiffness;
      terms_[side].truncated = true;
      return {};
    }
    const Endpoint<T>& end = ends_[side].emplace(problem_, side == 0 ? problem_.left : problem_.right,
                                                 window.interval[side], reach);
    if (problem_.periodic) {
      if (!end.is_regular())
        reject_eigenproblem("the end x = ", window.interval[side], " is singular, so it cannot be periodic");
      return {};
    }
    terms_[side] = end.regular_terms();
    if (!end.singular()) return {};
    // Powers of two keep the distance from the end exact. The cap must hide nothing that the scan can see.
    T& cap = cap_lengths_[side] = std::exp2(std::floor(std::log2(std::abs(reach) / 4)));
    std::vector<T> graded{end.at(cap)};
    while ((cap > scan_step_ / 4 || end.hides_feature(scan, cap)) && end.allows_cap(cap / grading)) {
      graded.push_back(end.at(cap /= grading));
    }
    terms_[side] = end.cap_terms(cap);
    return graded;
  }

  /// The ends and the breakpoints, in order, less those that differ from a neighbour only by rounding.
  [[nodiscard]] std::vector<T> joints_of(const Window<T>& window) const {
    const auto [a, b] = window.interval;
    std::vector<T> sorted = problem_.breakpoints;
    sorted.insert(sorted.end(), window.joints.begin(), window.joints.end());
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
    const std::optional<Endpoint<T>>& end = ends_[side];
    if (!end) return joints;
    T& cap = cap_lengths_[side];
    for (; levels > 0 && end->allows_cap(cap / grading) && make_room(1); --levels) {
      joints.push_back(end->at(cap /= grading));
    }
    if (joints.size() > 1) terms_[side] = end->cap_terms(cap);
    std::ranges::sort(joints);
    return joints;
  }

  /// `parent` is the piece that is being cut at these joints, if any.
  void cover(const std::vector<T>& joints, const Piece<T>* parent = nullptr) {
    for (std::size_t i = 1; i < joints.size(); ++i) {
      append(joints[i - 1], joints[i], parent && parent->starts_at_found_break && i == 1, parent);
    }
  }

  /// Appends pieces that resolve the coefficients on [low, high].
  void append(T low, T high, bool from_found_break, const Piece<T>* parent = nullptr) {
    // An element loses the digits by which p varies across it. A double zero at an end is within this.
    constexpr T widest_range = T(1e7);
    checkpoint_();
    Piece<T> piece = sampler_.sample(low, high, parent);
    piece.starts_at_found_break = from_found_break;
    // Below the scan's resolution, only the error estimate knows what is worth cutting.
    const bool coarse = high - low > scan_step_ || piece.hides_well;
    if (piece.roughness > smooth_ && (coarse || high - low > scan_step_ / 64) && cut_at_break(piece, coarse))
      return;
    if (piece.p().maxCoeff() > widest_range * piece.p().minCoeff() && halve(piece)) return;
    if (binds_without_weight(piece) && halve(piece)) return;
    pieces_.push_back(piece);
    elements_.emplace_back();
  }

  /// An element's shift grows with -q / w, so where w nearly vanishes, bending must outweigh a negative q.
  static bool binds_without_weight(const Piece<T>& piece) {
    constexpr T slight = T(1e-4);
    const T bending = piece.p().minCoeff() / piece.half() / piece.half();
    if (piece.q().minCoeff() >= -bending) return false;
    const NodeValues<T> density = piece.w() / piece.p();
    return (density < slight * density.maxCoeff() && piece.q() < -bending).any();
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
    cover(joints, &piece);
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
  std::array<std::optional<Endpoint<T>>, 2> ends_{};  ///< None where the interval is truncated.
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
