#pragma once

// High degree in near-linear time. The plane is cut into annuli and these into cells. FFTs give each cell a
// short Taylor model of the polynomial, on which its roots are found and proved. The few that are missed cost
// the later stages O(n) each.

#include <rootnet/roots/detail/stages/annuli/annulus.hpp>
#include <rootnet/roots/detail/stages/annuli/cell.hpp>
#include <rootnet/roots/detail/stages/annuli/models.hpp>
#include <rootnet/roots/detail/stages/annuli/proof.hpp>
#include <rootnet/roots/detail/stages/float_sweeps.hpp>
#include <rootnet/roots/detail/stages/polygon.hpp>
#include <rootnet/roots/detail/state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace rootnet::detail {

class AnnulusSearch {
 public:
  /// `worth` is what one root is taken to cost the later stages, in nanoseconds.
  AnnulusSearch(const State& state, double worth) : state_(state), worth_(worth) {}

  /// Discs for `State::certify`, in this search's scratch. There are none if most roots resist the proof.
  ROOTNET_COLD std::span<Disc> run() {
    // The first annulus is at the median root, but not exactly, as structured polynomials have roots there.
    const auto n = static_cast<double>(state_.degree());
    const Corner* const median = &polygon_[first_edge_after(
        polygon_, [&](const Corner&, const Corner& b) { return b.power < n / 2; })];
    const double start = log_modulus_of(median[0], median[1]) + generic / n;
    for (const Corner& corner : polygon_) {
      if (!(std::abs(corner.height) < max_height && std::abs(start) < max_log_radius)) return {};
    }
    const Annulus middle = cover(start, 0, 0);
    for (const double side : {-1.0, 1.0}) {
      Annulus annulus = middle;
      // Going on pays until the time since the last root would have paid for those that may lie beyond.
      for (double idle = 0; is_thriving() && std::abs(annulus.log_radius) < max_log_radius;) {
        const double beyond = side < 0 ? annulus.roots_inside : n - annulus.roots_inside;
        if (idle > (beyond + 2) * worth_) break;
        const double edge = annulus.log_radius + side * annulus.log_half_width();
        const std::size_t before = count_;
        annulus = cover(edge, side, annulus.cells / 2);
        idle = count_ > before ? 0 : idle + nanoseconds(annulus);
      }
    }
    return is_thriving() ? without_repeats({found_, count_}) : std::span<Disc>();
  }

 private:
  static constexpr double generic = 0.381966;  // far from all simple fractions
  static constexpr double max_height = 0x1p21;
  static constexpr double max_log_radius = 200;
  static constexpr std::size_t nanoseconds_per_cell = 1000;
  /// With the polygon and the discs, this stays within `pipeline_bytes`.
  static constexpr std::size_t model_bytes_per_root = 360;

  static constexpr double usual_bits = 64;
  static constexpr double most_bits = 88;  // from here on, rounding errors outweigh the tail

  enum class Step { fold, transform };

  bool is_thriving() const { return failures_ <= count_ && !state_.job.team.cancelled(); }

  static double nanoseconds(const Annulus& annulus) {
    return static_cast<double>(annulus.cells * nanoseconds_per_cell);
  }

  /// Searches the next annulus. If its failures would cost more than a second search, as in a filter's
  /// stopband, it and all later ones get better models.
  ROOTNET_COLD Annulus cover(double edge, double side, std::size_t cells) {
    const std::size_t count = count_;
    const std::size_t failures = failures_;
    for (;; bits_ = most_bits, count_ = count, failures_ = failures) {
      const Annulus annulus = Annulus::beside(polygon_, edge, side, cells, bits_);
      search(annulus);
      if (bits_ == most_bits || static_cast<double>(failures_ - failures) * worth_ <= nanoseconds(annulus))
        return annulus;
    }
  }

  ROOTNET_COLD void search(const Annulus& annulus) {
    // The cells are dealt into classes, each of which fits the scratch. For real coefficients, the later half
    // of the classes are the mirror images of the earlier.
    const bool is_real = state_.input.is_real();
    std::size_t rows = annulus.cells / 2;
    while (rows > Models::lanes &&
           rows * (Models::bytes(annulus.order) + sizeof(Harvest)) > model_bytes_per_root * state_.degree())
      rows /= 2;
    Scratch scratch = scratch_;
    Models models(state_.terms.all, annulus, rows, scratch);
    models_ = &models;
    harvests_ = scratch.take<Harvest>(rows);
    for (std::size_t i = 0; i < annulus.cells / rows / (is_real ? 2 : 1) && is_thriving(); ++i) {
      models.start(2 * annulus.half_side * (static_cast<double>(i) + (is_real ? 0.5 : generic)));
      if (!share(Step::fold, models.fold_tasks())) break;
      error_ = models.error();
      while (models.fft.span > 1 && share(Step::transform, models.fft.tasks())) models.fft.end_pass();
      if (models.fft.span == 1) collect({harvests_, rows});
    }
    models_ = nullptr;
  }

  /// Returns false if cancelled.
  ROOTNET_COLD bool share(Step step, std::size_t tasks) {
    Team& team = state_.job.team;
    if (!team.keep_going()) return false;
    team.share(tasks, models_->fft.rows * nanoseconds_per_cell / 4,
               [&](std::size_t task) { work(step, task); });
    return !team.cancelled();
  }

  ROOTNET_COLD void work(Step step, std::size_t task) const {
    if (step == Step::fold) return models_->fold(task);
    const Fft& fft = models_->fft;
    fft.run(task);
    if (!fft.is_last_pass()) return;
    for (std::size_t cell = task * fft.span; cell < (task + 1) * fft.span; ++cell) harvest(cell);
  }

  void harvest(std::size_t cell) const {
    const Annulus& annulus = models_->annulus;
    Harvest& harvest = harvests_[cell];
    harvest.count = harvest.failures = 0;
    RoundedModel model(*models_, cell);
    // Cells overlap a little, so that none loses a root on its border.
    const double w = annulus.half_side * (1 + 0x1p-16);
    const CellSearch search(model, w * (1 + 1.1 * w) / annulus.unit);
    Points own;
    for (std::size_t i = 0; i < search.roots.count && own.count < harvest.roots.size(); ++i) {
      // To second order this is the logarithm of z over the centre, and the third order fits in the overlap.
      const ComplexDouble h = search.roots[i] * Double(annulus.unit);
      const ComplexDouble t = mul_add(h * Double(-0.5), h, h);
      if (larger_part(t).values <= w * (1 + w * w)) own.add(search.roots[i]);
    }
    if (own.count == 0) return;
    const CellProof proof(*models_, error_, state_.input.is_real(), cell, model);
    for (int pass = 0; pass < 2 && own.count > 0; ++pass) proof.advance(own, harvest);
    harvest.failures = own.count;
  }

  ROOTNET_COLD void collect(std::span<const Harvest> harvests) {
    for (const Harvest& harvest : harvests) {
      failures_ += harvest.failures;
      for (std::size_t i = 0; i < harvest.count && count_ < room_; ++i)
        found_[count_++] = Disc::simple({harvest.roots[i].centre, 0}, harvest.roots[i].radius);
    }
    const std::size_t settled = count_ * (state_.input.is_real() ? 2 : 1);
    state_.job.team.note_unsettled(state_.degree() - std::min(settled, state_.degree()));
  }

  const State& state_;
  double worth_;
  Scratch scratch_ = state_.scratch;
  std::span<const Corner> polygon_ = polygon_of(state_.terms.all, scratch_);
  std::size_t room_ = state_.degree() + state_.degree() / 4;  ///< A root on a border is found twice.
  Disc* found_ = scratch_.take<Disc>(room_);
  std::size_t count_ = 0;
  std::size_t failures_ = 0;
  double bits_ = usual_bits;
  Models* models_ = nullptr;
  ModelError error_;
  Harvest* harvests_ = nullptr;
};

/// From this degree on, the search is faster than sweeps from polygon seeds.
inline constexpr std::size_t annulus_degree = 2400;

ROOTNET_COLD inline void search_annuli(State& state) {
  const std::size_t n = state.degree();
  // The caller's own seeds may be so good that one sweep is enough.
  const bool has_own_seeds = state.job.first_stage.can_decline;
  if (state.is_seeded || state.open < n || n < (has_own_seeds ? 4 : 1) * annulus_degree) return;
  const std::span<Disc> found = AnnulusSearch(state, 10 * static_cast<double>(n)).run();
  // Many open roots tend to crowd on one arc, which seeds from all around reach only slowly, past the
  // certified ones. It is then faster to start afresh with the tile, which takes all roots or none.
  std::size_t left = n;
  for (const Disc& disc : found) left -= state.input.is_real() && disc.centre.mantissa.im.values > 0 ? 2 : 1;
  if (left > 0 && left > 2 * n / left) return;
  state.certify(found);
  state.job.report.seeds_declined = has_own_seeds;
}

}  // namespace rootnet::detail
