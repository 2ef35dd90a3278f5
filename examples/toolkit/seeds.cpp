#include "seeds.hpp"

#include "text.hpp"

#include <rootnet/io.hpp>

#include <filesystem>

namespace toolkit {

Seeds find_seeds(const std::string& name) {
  if (name == "polygon") return {Seeds::Kind::polygon};
  if (name == "cauchy") return {Seeds::Kind::cauchy};
  if (name == "pretrained") return {Seeds::Kind::pretrained};
  if (!std::filesystem::exists(name)) {
    reject("the seeds ", excerpt(name), " are not polygon, cauchy, pretrained, or a file");
  }
  return {Seeds::Kind::trained,
          std::make_shared<rootnet::NeuralSeeds>(rootnet::load_model<rootnet::NeuralSeeds>(name))};
}

}  // namespace toolkit
