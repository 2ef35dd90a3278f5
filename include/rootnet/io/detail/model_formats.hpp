#pragma once

// The members of each kind of model in a file. docs/saving-models.md describes them.

#include <rootnet/io/detail/json_fields.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/scaling.hpp>
#include <rootnet/network/training.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/seed_network.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rootnet::detail {

/// JSON has no NaN or infinity, and a file with one could not be read back.
inline Json finite_list(const Eigen::VectorXd& values) {
  Json list = Json::array();
  for (const double value : values) {
    check_option(std::isfinite(value), "a number of the model", value, "finite");
    list.push_back(value);
  }
  return list;
}

inline Eigen::VectorXd read_vector(const Field& field, Eigen::Index size) {
  return Eigen::Map<const Eigen::VectorXd>(field.numbers(static_cast<std::size_t>(size)).data(), size);
}

template <class Model>
struct Format;

template <>
struct Format<Network> {
  static constexpr std::string_view kind = "network";

  static Json write(const Network& network) {
    check_extent("parameters", network.parameters().size(), network.parameter_count());
    Json layers = Json::array();
    for (std::size_t l = 0; l < network.layers().size(); ++l) {
      const auto [units, activation] = network.layers()[l];
      Json weights = Json::array();
      for (Eigen::Index unit = 0; unit < units; ++unit)
        weights.push_back(finite_list(network.weights(l).row(unit)));
      layers.push_back({{"activation", to_string(activation)},
                        {"weights", std::move(weights)},
                        {"biases", finite_list(network.biases(l))}});
    }
    return {{"inputs", network.inputs()}, {"layers", std::move(layers)}};
  }

  // Sizes come from the lists themselves, so a short file cannot ask for much memory.
  static Network read(const Field& field) {
    const std::size_t inputs = field["inputs"].count();
    std::vector<Layer> layers;
    std::vector<double> parameters;
    for (std::size_t l = 0, fan_in = inputs; l < field["layers"].length(); ++l) {
      const Field layer = field["layers"].item(l);
      const std::size_t units = layer["weights"].length();
      std::vector<std::vector<double>> rows(units);
      for (std::size_t unit = 0; unit < units; ++unit)
        rows[unit] = layer["weights"].item(unit).numbers(fan_in);
      for (std::size_t k = 0; k < fan_in; ++k) {
        for (const std::vector<double>& row : rows) parameters.push_back(row[k]);
      }
      for (const double bias : layer["biases"].numbers(units)) parameters.push_back(bias);
      layers.push_back({static_cast<Eigen::Index>(units), read_activation(layer["activation"])});
      fan_in = units;
    }
    Network network(static_cast<Eigen::Index>(inputs), std::move(layers));
    std::copy(parameters.begin(), parameters.end(), network.parameters().data());
    return network;
  }

 private:
  static Activation read_activation(const Field& field) {
    for (const Activation activation :
         {Activation::linear, Activation::tanh, Activation::logistic, Activation::relu}) {
      if (field.text() == to_string(activation)) return activation;
    }
    field.refuse("linear, tanh, logistic or relu");
  }
};

template <>
struct Format<ScaledNetwork> {
  static constexpr std::string_view kind = "scaled_network";

  static Json write(const ScaledNetwork& model) {
    return {{"input_scaling", write(model.input_scaling, model.network.inputs())},
            {"target_scaling", write(model.target_scaling, model.network.outputs())},
            {"network", Format<Network>::write(model.network)}};
  }

  static ScaledNetwork read(const Field& field) {
    const Network network = Format<Network>::read(field["network"]);
    return {network, read(field["input_scaling"], network.inputs()),
            read(field["target_scaling"], network.outputs())};
  }

 private:
  static Json write(const MinMaxScaling& scaling, Eigen::Index size) {
    check_extent("centers", scaling.centers.size(), size);
    check_extent("half ranges", scaling.half_ranges.size(), size);
    return {{"centers", finite_list(scaling.centers)}, {"half_ranges", finite_list(scaling.half_ranges)}};
  }

  static MinMaxScaling read(const Field& field, Eigen::Index size) {
    return {read_vector(field["centers"], size), read_vector(field["half_ranges"], size)};
  }
};

template <>
struct Format<NeuralSeeds> {
  static constexpr std::string_view kind = "seeds";

  static Json write(const NeuralSeeds& seeds) {
    const SeedModel& model = seeds.model();
    const SeedReport& report = model.report;
    Json ranges = Json::array();
    for (const auto& [low, high] : model.ranges) ranges.push_back(finite_list(Eigen::Vector2d(low, high)));
    Json members{{"degree", model.degree},
                 {"complex_family", model.complex_family},
                 {"report",
                  {{"training_rows", report.training_rows},
                   {"held_out_rows", report.held_out_rows},
                   {"skipped_rows", report.skipped_rows},
                   {"polygon_sweeps", report.polygon_sweeps},
                   {"neural_sweeps", report.neural_sweeps},
                   {"declined_share", report.declined_share},
                   {"cancelled", report.cancelled}}}};
    if (model.network.empty()) return members;
    members["ranges"] = std::move(ranges);
    members["network"] = Format<Network>::write(to_network(model.network, model.inputs()));
    if (!model.factor_network.empty())
      members["factor_network"] = Format<Network>::write(to_network(model.factor_network, model.inputs()));
    return members;
  }

  static NeuralSeeds read(const Field& field) {
    SeedModel model{field["degree"].count(), field["complex_family"].flag()};
    check_seed_degree(model.degree);
    const auto network = [&](const char* key) {
      return to_seed_network(Format<Network>::read(field[key]), model.inputs());
    };
    if (field.has("factor_network")) model.factor_network = network("factor_network");
    if (model.degree > max_closed_form_degree || field.has("network") || field.has("ranges")) {
      model.network = network("network");
      for (std::size_t i = 0; i < field["ranges"].length(); ++i) {
        const std::vector<double> ends = field["ranges"].item(i).numbers(2);
        model.ranges.push_back({static_cast<float>(ends[0]), static_cast<float>(ends[1])});
      }
    }
    const Field report = field["report"];
    model.report = {.training_rows = report["training_rows"].count(),
                    .held_out_rows = report["held_out_rows"].count(),
                    .skipped_rows = report["skipped_rows"].count(),
                    .polygon_sweeps = report["polygon_sweeps"].number(),
                    .neural_sweeps = report["neural_sweeps"].number(),
                    .declined_share = report["declined_share"].number(),
                    .cancelled = report["cancelled"].flag()};
    return NeuralSeeds(std::move(model));
  }
};

}  // namespace rootnet::detail
