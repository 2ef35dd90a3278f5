#pragma once

#include "seeds.hpp"
#include "text.hpp"

#include <rootnet/neural.hpp>
#include <rootnet/roots.hpp>

#include <cstddef>

namespace toolkit {

/// Any seeder as one type, so that the solver is not instantiated for each.
class ChosenSeeds {
 public:
  ChosenSeeds(const Seeds& seeds, std::size_t degree)
      : cauchy_(seeds.kind == Seeds::Kind::cauchy),
        neural_(seeds.kind == Seeds::Kind::pretrained ? &rootnet::pretrained_seeds(degree)
                                                      : seeds.trained.get()) {
    if (neural_ != nullptr && neural_->degree() != degree) {
      reject("the seeds are for degree ", neural_->degree(), ", but the polynomial has degree ", degree);
    }
  }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    if (cauchy_) return rootnet::CauchySeeds{}.seed(lanes);
    if (neural_ == nullptr) return rootnet::NewtonPolygonSeeds{}.seed(lanes);
    // Zeros at either end of a row lower its degree.
    return neural_->degree() == lanes.degree() ? neural_->seed(lanes) : !lanes.all();
  }

 private:
  bool cauchy_;
  const rootnet::NeuralSeeds* neural_;
};

}  // namespace toolkit
