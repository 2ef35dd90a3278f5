#pragma once

#include <memory>
#include <string>

namespace rootnet {
class NeuralSeeds;
}

namespace toolkit {

struct Seeds {
  enum class Kind { polygon, cauchy, pretrained, trained };

  Kind kind = Kind::polygon;
  std::shared_ptr<const rootnet::NeuralSeeds> trained{};
};

/// `polygon`, `cauchy`, `pretrained`, or the path of a saved model.
Seeds find_seeds(const std::string& name);

}  // namespace toolkit
