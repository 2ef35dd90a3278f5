#pragma once

#include <string_view>

namespace rootnet {

enum class Activation { linear, tanh, logistic, relu };

constexpr std::string_view to_string(Activation activation) {
  switch (activation) {
    case Activation::linear:
      return "linear";
    case Activation::tanh:
      return "tanh";
    case Activation::logistic:
      return "logistic";
    case Activation::relu:
      return "relu";
  }
  return "unknown";
}

}  // namespace rootnet
