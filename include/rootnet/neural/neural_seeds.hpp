#pragma once

#include <rootnet/neural/detail/features.hpp>
#include <rootnet/neural/detail/inference.hpp>
#include <rootnet/neural/seed_model.hpp>
#include <rootnet/roots/detail/lanes/factors.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/simd.hpp>
#include <rootnet/simd/layout.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

namespace rootnet {

/// Seeds from a network, for one degree. A polynomial unlike those of its training is declined, and solved as
/// by default. Seeding allocates nothing, and copies share one immutable model.
class NeuralSeeds {
 public:
  static constexpr bool fills_wide_lanes = true;

  /// Most callers want `train_seeds`, `pretrained_seeds` or `load_model` instead.
  ROOTNET_COLD explicit NeuralSeeds(SeedModel model) {
    detail::check_seed_model(model);
    auto layers = detail::dense_layers(model.network, model.inputs());
    auto factor_layers = detail::dense_layers(model.factor_network, model.inputs());
    shared_ =
        std::make_shared<const Shared>(Shared{std::move(model), std::move(layers), std::move(factor_layers)});
  }

  // With these declared a move is a copy, so that no NeuralSeeds is ever empty.
  NeuralSeeds(const NeuralSeeds&) = default;
  NeuralSeeds& operator=(const NeuralSeeds&) = default;

  [[nodiscard]] const SeedModel& model() const { return shared_->model; }
  [[nodiscard]] std::size_t degree() const { return model().degree; }
  [[nodiscard]] const SeedReport& report() const { return model().report; }

  [[nodiscard]] bool suffice(std::size_t /*degree*/) const { return model().network.empty(); }
  [[nodiscard]] bool sweeps_batches() const { return !model().factor_network.empty(); }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    using P = typename Lanes::Pack;
    const detail::Layout<P, Lanes::rows_per_pack> local{0};
    using Values = std::array<float, (max_seed_units + detail::max_lanes) * Lanes::rows_per_pack>;
    alignas(P) Values first;
    alignas(P) Values second;
    float* values = first.data();
    float* spare = second.data();

    const SeedModel& own = model();
    if (own.network.empty()) return !lanes.all();  // the solver takes the closed formulas without asking
    auto familiar = fits_family(lanes);
    std::size_t width = 0;
    detail::read_features(lanes, own.complex_family, [&](const P& x) ROOTNET_INLINE_LAMBDA {
      familiar = familiar & (x >= own.ranges[width].low) & (x <= own.ranges[width].high);
      local.put(values, width++, x);
    });
    if (lanes.is_screening() || !any(familiar)) return familiar;
    for (std::size_t k = 1; k < detail::parts_of_a_sum; ++k) local.put(values, width++, 0);

    const bool by_factors = Lanes::rows > 1 && sweeps_batches();
    for (const detail::DenseLayer& layer : by_factors ? shared_->factor_layers : shared_->layers) {
      layer.apply(local, values, spare);
      std::swap(values, spare);
    }
    if constexpr (Lanes::rows > 1) {
      if (by_factors) {
        const auto output = [&](std::size_t k) ROOTNET_INLINE_LAMBDA { return local.load(values, k); };
        return detail::Factors(lanes).solve(output, familiar);
      }
    }
    const std::size_t n = lanes.degree();
    for (std::size_t i = 0; i < n; i += Lanes::items_per_pack) {
      const P modulus = exp2(local.load(values, i) * std::numbers::log2e);
      lanes.set(i, unit_vector(local.load(values, n + i) * (std::numbers::inv_pi / 2)) * modulus);
    }
    return familiar;
  }

 private:
  struct Shared {
    SeedModel model;
    std::vector<detail::DenseLayer> layers;
    std::vector<detail::DenseLayer> factor_layers;
  };

  /// Rules out what the features cannot show: a rescaled variable, and imaginary parts in a real family.
  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask fits_family(const Lanes& lanes) const {
    auto fits = lanes.variable_exponent() == 0 ? lanes.all() : !lanes.all();
    if constexpr (Lanes::is_complex) {
      for (std::size_t k = 0; k <= lanes.degree() && !model().complex_family; ++k) {
        fits = fits & (abs(lanes.coefficient(k).im) <= 0);
      }
    }
    return fits;
  }

  std::shared_ptr<const Shared> shared_;
};

}  // namespace rootnet

#if defined(ROOTNET_SEPARATE_COMPILATION)
#include <rootnet/roots/detail/compiled.hpp>

namespace rootnet::detail {
ROOTNET_COMPILED(double, NeuralSeeds);
}
#endif
