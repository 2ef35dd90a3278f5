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
    std::vector<detail::DenseLayer> layers;
    const double* parameters = model.parameters.data();
    std::size_t inputs = model.input_count();
    for (const std::size_t units : model.units) {
      layers.emplace_back(inputs, units, layers.size() + 1 < model.units.size(), parameters);
      parameters += (inputs + 1) * units;
      inputs = units;
    }
    shared_ = std::make_shared<const Shared>(Shared{std::move(model), std::move(layers)});
  }

  // With these declared a move is a copy, so that no NeuralSeeds is ever empty.
  NeuralSeeds(const NeuralSeeds&) = default;
  NeuralSeeds& operator=(const NeuralSeeds&) = default;

  [[nodiscard]] const SeedModel& model() const { return shared_->model; }
  [[nodiscard]] std::size_t degree() const { return model().degree; }
  [[nodiscard]] const SeedReport& report() const { return model().report; }

  /// Factors are swept here, and their roots go straight to the proof.
  [[nodiscard]] bool suffice(std::size_t /*degree*/) const { return model().outputs == SeedOutputs::factors; }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    using P = typename Lanes::Pack;
    using Complex = typename Lanes::Complex;
    const detail::Layout<P, Lanes::rows_per_pack> local{0};
    using Values = std::array<float, (max_seed_units + detail::max_lanes) * Lanes::rows_per_pack>;
    alignas(P) Values first;
    alignas(P) Values second;
    float* values = first.data();
    float* spare = second.data();

    const SeedModel& own = model();
    if (own.units.empty()) return !lanes.all();  // the solver takes the closed formulas without asking
    auto familiar = fits_family(lanes);
    std::size_t width = 0;
    detail::read_features(lanes, own.complex_family, [&](const P& x) ROOTNET_INLINE_LAMBDA {
      familiar = familiar & (x >= own.ranges[width].low) & (x <= own.ranges[width].high);
      local.put(values, width++, x);
    });
    if (!any(familiar)) return familiar;
    for (std::size_t k = 1; k < detail::parts_of_a_sum; ++k) local.put(values, width++, 0);

    for (const detail::DenseLayer& layer : shared_->layers) {
      layer.apply(local, values, spare);
      std::swap(values, spare);
    }
    const std::size_t count = own.output_count() / 2;
    if (own.outputs == SeedOutputs::roots) {
      for (std::size_t i = 0; i < count; i += Lanes::items_per_pack) {
        const P modulus = exp2(local.load(values, i) * std::numbers::log2e);
        lanes.set(i, unit_vector(local.load(values, count + i) * (std::numbers::inv_pi / 2)) * modulus);
      }
      return familiar;
    }
    const detail::Factors factors(lanes);
    for (std::size_t i = 0; i < count; i += Lanes::items_per_pack)
      factors.set(i, local.load(values, i), local.load(values, count + i));
    if (lanes.may_sweep()) familiar = factors.converge(familiar);
    // Seeds for another iteration are turned a little, since conjugate pairs could stay so for ever.
    factors.set_roots([&](const Complex& z)
                          ROOTNET_INLINE_LAMBDA { return lanes.may_sweep() ? z : z * Complex(1, 0x1p-7); });
    return familiar;
  }

 private:
  struct Shared {
    SeedModel model;
    std::vector<detail::DenseLayer> layers;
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
